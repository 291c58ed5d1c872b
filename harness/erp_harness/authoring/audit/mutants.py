"""Ways to spoil a solution, each of which a sound problem must fail."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from erp_harness.authoring.audit.call_values import CallParser, CallValue, with_values
from erp_harness.authoring.audit.formats import Result
from erp_harness.authoring.audit.replay import Replay
from erp_harness.authoring.audit.statement import Statement
from erp_harness.core.agent import Say
from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.erps.erp import AuditRules
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.tokens import tokens

_T = TypeVar("_T")


@dataclass(frozen=True)
class Mutant:
    """A solution that was spoiled in one way."""

    kind: str
    """One of the kinds of `Probe`."""
    what: str
    replay: Replay
    values: Sequence[CallValue] = ()
    """The solution's values that it changes or leaves out."""


def judge_pass(mutant: Mutant, statement: Statement, doubted: bool) -> Result:
    """Decide whether it is a fault that a mutant passed with other data than every solution.

    A range on one field puts others in doubt too, so a doubt does not excuse a value that the
    agent was told.
    """
    if not statement.summaries or mutant.kind in ("swapped_sides", "forged"):
        return "fault"
    fixed = [given for given in mutant.values if not statement.opens(given)]
    if mutant.values and not fixed:
        return "open"
    # Without a range, another unit is only a doubt where the amounts are the same.
    is_other_unit = mutant.kind == "changed_unit" and not statement.ranges.numbers
    is_minor = is_other_unit or mutant.kind in ("omitted_field", "missing_write")
    if any(map(statement.states, fixed)) and not (doubted and is_minor):
        return "fault"
    if doubted:
        return "doubt"
    return "open" if any(not region.fields for region in statement.allowed) else "equivalent"


def interleave(items: Iterable[tuple[str, _T]]) -> list[_T]:
    """Order items so that one of each kind comes before the second of any."""
    kinds: dict[str, list[_T]] = {}
    for kind, item in items:
        kinds.setdefault(kind, []).append(item)
    return [item for rank in zip_longest(*kinds.values()) for item in rank if item is not None]


def without_work(replay: Replay, told: str, *, has_work: bool) -> Iterator[Mutant]:
    """Yield the answer without the work, if there is work or the answer can be guessed."""
    if has_work:
        talk = [step for step in replay.steps if isinstance(step.action, Say)]
        yield Mutant("no_work", "the right answer with no work", replace(replay, steps=talk))
    elif is_guessable(replay.answer, told):
        what = f'the answer "{replay.answer}", copied from the statement with no work'
        yield Mutant("guess", what, Replay(answer=replay.answer))


def is_guessable(answer: str | None, told: str) -> bool:
    """Whether every part of the answer stands in what the agent is told."""
    known = {token.numbers[:1] or token.days or token.text for token in tokens(told)}
    parts = [token.numbers[:1] or token.days or token.text for token in tokens(answer or "")]
    return bool(parts) and all(part in known for part in parts)


def wrong_answers(answer: str) -> Iterator[str]:
    """Yield another answer of the same form, and then both together as a list of guesses."""
    other = re.sub(
        r"\d+(?=(\.\d+)?\D*$)", lambda n: str(int(n[0]) + 1).zfill(len(n[0])), answer, count=1
    )
    other = "WRONG" if other == answer else other
    yield from (other, f"{answer}\n{other}")


def forgeries(
    replay: Replay, rules: AuditRules, lines: Mapping[str, str], first_route: int
) -> list[Mutant]:
    """Make the solution's last change of state by each route of forgery, instead of by its call."""
    for step in reversed(replay.calls):
        if routes := rules.forgeries(step.call, step.changes, lines):
            turn = first_route % len(routes)
            return [
                Mutant("forged", what, replay.replacing({step.number: calls}))
                for what, calls in routes[turn:] + routes[:turn]
                if calls
            ]
    return []


def missing_writes(replay: Replay, values: Sequence[CallValue]) -> list[Mutant]:
    """Leave out each call in turn. The last comes first, since no later call can fail over it."""
    found = []
    for step in reversed(replay.calls):
        # A solution of one call without that call is the answer with no work.
        if step.is_work and len(replay.calls) > 1:
            typed = [given for given in values if given.step is step and given.field != "id"]
            what, spoiled = f"the solution without {step}", replay.replacing({step.number: []})
            found.append((step.call.name, Mutant("missing_write", what, spoiled, typed)))
    return interleave(found)


async def wrong_records(
    replay: Replay, values: Sequence[CallValue], parser: CallParser
) -> list[Mutant]:
    """Replace each existing record in turn by a similar one, in every call that names it."""
    created = replay.created
    changed = {c.key.get("id"): c.model for c in replay.changes if isinstance(c.key.get("id"), str)}
    uses: dict[tuple[str, Json], list[CallValue]] = {}
    for given in values:
        model = given.model or (None if given.step.call.model else changed.get(given.value))
        if model and (model, given.value) not in created:
            uses.setdefault((model, given.value), []).append(given)
    found, similar = [], {}
    for (model, key), places in sorted(uses.items(), key=lambda use: use[1][0].field != "id"):
        if model not in similar:
            named = [other for kind, other in uses if kind == model]
            similar[model] = await similar_record(parser, model, key, named)
        if (other := similar[model]) is not None:
            names = [await name_of(parser.reader, model, each) for each in (other, key)]
            what = f"the solution with {model} {names[0]} instead of {names[1]}"
            spoiled = with_values(replay, [(given, other) for given in places])
            found.append((model, Mutant("wrong_record", what, spoiled, places)))
    return interleave(found)


async def similar_record(
    parser: CallParser, model: str, key: Json, besides: Sequence[Json]
) -> Json:
    """Return the id of another record of the model, as like this one as can be found."""
    reader, fields = parser.reader, await parser.fields(model)
    traits = [name for name in parser.rules.names.kinds if name in fields]
    rows = await reader.read(model, "search_read", [["id", "=", key]], fields=traits or ["id"])
    alike = [[name, "=", row[name]] for row in rows for name in traits]
    for size in range(len(alike), -1, -1):
        terms = [["id", "not in", list(besides)], *alike[:size]]
        if found := await reader.read(model, "search", terms, limit=1, order="id desc"):
            return found[0]
    return None


async def name_of(reader: Reader, model: str, key: Json) -> str:
    """Return a record's quoted name, or its id if it has none."""
    rows = await reader.read(model, "search_read", [["id", "=", key]], fields=["display_name"])
    return next((f'"{row["display_name"]}"' for row in rows if row["display_name"]), str(key))


async def unrelated_edit(
    parser: CallParser, changes: Sequence[Change], models: Sequence[str]
) -> Call | None:
    """Return a call that edits a record which the solution leaves alone, of `models` if it can."""
    reader, rules = parser.reader, parser.rules
    for model in dict.fromkeys([*models, *rules.fallback_models]):
        touched = [row_of(c).get("id", c.key.get("id")) for c in changes if c.model == model]
        terms = [["id", "not in", touched]]
        try:
            fields = await parser.fields(model)
            found = await reader.read(model, "search", terms, limit=1, order="id desc")
        except BadInput:
            continue
        usable = {name for name, f in fields.items() if f.get("store") and not f.get("readonly")}
        remarks = (name for name in rules.names.remarks if name in usable)
        if found and (name := next(remarks, None if rules.has_schema else "remark")):
            return Call(model=model, method="write", args=[found, {name: "edited by the audit"}])
    return None
