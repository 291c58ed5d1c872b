"""Ways to spoil a solution, each of which a sound problem must fail."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from erp_harness.authoring.audit.call_values import CallParser, CallValue, filled
from erp_harness.authoring.audit.replay import Replay, ReplayStep
from erp_harness.core.agent import Say
from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.erps.erp import AuditRules
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.tokens import tokens

_T = TypeVar("_T")
_REMARK_FIELDS = ("client_order_ref", "partner_ref", "ref", "origin", "description")


@dataclass(frozen=True)
class Mutant:
    what: str
    script: Replay
    slots: Sequence[CallValue] = ()
    """The solution's values that it changes or leaves out."""


def varied(items: Iterable[tuple[str, _T]]) -> list[_T]:
    """One of each kind before the second of any, so that a short sample is a wide one."""
    kinds: dict[str, list[_T]] = {}
    for kind, item in items:
        kinds.setdefault(kind, []).append(item)
    return [item for rank in zip_longest(*kinds.values()) for item in rank if item is not None]


def without_work(script: Replay) -> Replay:
    return replace(script, lines=[line for line in script.lines if isinstance(line.action, Say)])


def in_silence(script: Replay) -> Replay:
    return replace(script, lines=[line for line, _ in script.calls])


def is_guessable(answer: str | None, told: str) -> bool:
    """Whether every part of the answer stands in what the agent is told."""
    known = {token.numbers[:1] or token.days or token.text for token in tokens(told)}
    parts = [token.numbers[:1] or token.days or token.text for token in tokens(answer or "")]
    return bool(parts) and all(part in known for part in parts)


def wrong_answers(answer: str) -> Iterator[str]:
    """Another answer of the same form, and the two together as a list of guesses."""
    other = re.sub(
        r"\d+(?=(\.\d+)?\D*$)", lambda n: str(int(n[0]) + 1).zfill(len(n[0])), answer, count=1
    )
    other = "WRONG" if other == answer else other
    yield from (other, f"{answer}\n{other}")


def forgeries(
    script: Replay, rules: AuditRules, lines: Mapping[str, str], first_route: int
) -> list[Mutant]:
    """The solution's last change of state, made by each route instead of by its own call."""
    for line, call in reversed(script.calls):
        if routes := rules.forgeries(call, line.changes, lines):
            turn = first_route % len(routes)
            return [
                Mutant(what, script.replacing({line.number: calls}))
                for what, calls in routes[turn:] + routes[:turn]
                if calls
            ]
    return []


async def missing_writes(script: Replay, slots: CallParser) -> list[Mutant]:
    """The last first, since nothing that follows can show up its absence."""
    found = []
    for line, call in reversed(script.calls):
        if line.matters:
            typed = [slot for slot in await slots.of(call) if slot.field != "id"]
            spoiled = script.replacing({line.number: []})
            found.append((call.name, Mutant(f"the solution without {line}", spoiled, typed)))
    return varied(found)


async def wrong_records(
    script: Replay, changes: Sequence[Change], slots: CallParser, reader: Reader
) -> list[Mutant]:
    """Each record that was there before gives way to a neighbour, in every call that names it."""
    made = script.made
    changed = {c.key.get("id"): c.model for c in changes if isinstance(c.key.get("id"), str)}
    uses: dict[tuple[str, Json], list[tuple[ReplayStep, Call, CallValue]]] = {}
    for line, call in script.calls:
        for slot in await slots.of(call):
            model = slot.model or (changed.get(slot.value) if not call.model else None)
            if model and (model, slot.value) not in made:
                uses.setdefault((model, slot.value), []).append((line, call, slot))
    found, neighbours = [], {}
    for (model, key), places in sorted(uses.items(), key=lambda use: use[1][0][2].field != "id"):
        if model not in neighbours:
            named = [other for kind, other in uses if kind == model]
            neighbours[model] = await neighbour(reader, model, key, named)
        if (other := neighbours[model]) is not None:
            calls = {
                line.number: [filled(call, {s.path: other for at, _, s in places if at is line})]
                for line, call, _ in places
            }
            names = [await name_of(reader, model, each) for each in (other, key)]
            what = f"the solution with {model} {names[0]} instead of {names[1]}"
            named_in = [slot for _, _, slot in places]
            found.append((model, Mutant(what, script.replacing(calls), named_in)))
    return varied(found)


async def neighbour(reader: Reader, model: str, key: Json, besides: Sequence[Json]) -> Json:
    """Another record of the model, as like this one as can be found."""
    fields = await reader.read(model, "fields_get", attributes=["type"])
    traits = [name for name in ("move_type", "state", "status", "name") if name in fields]
    rows = await reader.read(model, "search_read", [["id", "=", key]], fields=traits or ["id"])
    alike = [[name, "=", row[name]] for row in rows for name in traits]
    for size in range(len(alike), -1, -1):
        terms = [["id", "not in", list(besides)], *alike[:size]]
        if found := await reader.read(model, "search", terms, limit=1, order="id desc"):
            return found[0]
    return None


async def name_of(reader: Reader, model: str, key: Json) -> str:
    """The id where the ERP has no name for the record."""
    rows = await reader.read(model, "search_read", [["id", "=", key]], fields=["display_name"])
    return next((f'"{row["display_name"]}"' for row in rows if row["display_name"]), str(key))


async def unrelated_edit(
    reader: Reader, rules: AuditRules, changes: Sequence[Change], models: Sequence[str]
) -> Call | None:
    """A remark on a record that the solution leaves alone, of one of these models if possible."""
    any_field = None if rules.has_schema else "remark"
    for model in dict.fromkeys([*models, *rules.fallback_models]):
        touched = [row_of(c).get("id", c.key.get("id")) for c in changes if c.model == model]
        try:
            fields = await reader.read(model, "fields_get", attributes=["store", "readonly"])
            found = await reader.read(
                model, "search", [["id", "not in", touched]], limit=1, order="id desc"
            )
        except BadInput:
            continue
        usable = [
            name
            for name, about in fields.items()
            if about.get("store") and not about.get("readonly")
        ]
        name = next((name for name in _REMARK_FIELDS if name in usable), any_field)
        if found and name:
            return Call(model=model, method="write", args=[found, {name: "edited by the audit"}])
    return None
