"""Ways to spoil a solution's calls, each of which a sound problem must fail."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import zip_longest
from typing import TypeVar

from erp_harness.authoring.audit.call_values import (
    OMITTED,
    CallParser,
    CallValue,
    RecordValues,
    with_values,
)
from erp_harness.authoring.audit.formats import Result
from erp_harness.authoring.audit.replay import Replay
from erp_harness.authoring.audit.statement import Statement
from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change
from erp_harness.core.errors import BadInput
from erp_harness.grading.changes.work_changes import row_of

_T = TypeVar("_T")
TEXTS = ("char", "text", "html")
_NO_VALUE = re.compile(r"(^|_)(ids?|rank|sequence|color)$")


@dataclass(frozen=True)
class Mutant:
    """A solution that was spoiled in one way."""

    kind: str
    """One of the kinds of `Probe`."""
    what: str
    replay: Replay
    values: Sequence[CallValue] = ()
    """The solution's values that it changes or leaves out."""

    def judge_pass(self, statement: Statement, doubted: bool) -> Result:
        """Decide whether it is a fault that it passed with other data than every solution."""
        if not statement.summaries or self.kind in ("swapped_sides", "forged"):
            return "fault"
        fixed = [given for given in self.values if not statement.opens(given)]
        if statement.compare != "effects":
            # Other records, days and routes are meant to pass. An amount that is told is not.
            amounts = (given for given in fixed if not isinstance(given.value, str))
            is_told = self.kind == "changed_amount" and any(map(statement.states, amounts))
            return "fault" if is_told else "open"
        if self.values and not fixed:
            return "open"
        # Without a range, another unit is only a doubt where the amounts are the same.
        is_other_unit = self.kind == "changed_unit" and not statement.ranges.numbers
        is_minor = is_other_unit or self.kind in ("omitted_field", "missing_write")
        # A range on one field puts others in doubt too, so a doubt does not excuse a told value.
        if any(map(statement.states, fixed)) and not (doubted and is_minor):
            return "fault"
        if doubted:
            return "doubt"
        return "open" if any(not region.fields for region in statement.allowed) else "equivalent"


@dataclass
class Mutator:
    """Spoils the calls of one solution, whose `values` the parser found."""

    replay: Replay
    values: list[CallValue]
    parser: CallParser
    statement: Statement

    async def mutants(self) -> list[Mutant]:
        """Return the mutants of values, records and calls: one of each kind in turn."""
        by_call = [await self.parser.records(step) for step in self.replay.calls if step.call.model]
        records = [record for some in by_call for record in some]
        omitted = self._told_first([pair for some in by_call for pair in self._omitted(some)])
        # The ERP itself mostly refuses a record that lacks a required field.
        omitted.sort(key=lambda each: bool(each.values[0].field_info.get("required")))
        kinds = [
            self._swapped_sides(records),
            self._mutate("changed_amount", [v for v in self.values if v.is_number_or_day]),
            await self._wrong_records(),
            self._mutate("changed_value", [v for v in self.values if not v.is_number_or_day]),
            self._missing_writes(),
            omitted,
            self._told_first([pair for each in records for pair in await self._in_packs(each)]),
        ]
        return interleave((each.kind, each) for some in kinds for each in some)

    def with_value(self, kind: str, given: CallValue, value: Json) -> Mutant:
        """Return the solution with one value replaced, or with `OMITTED` left out."""
        how = "left out" if value is OMITTED else f"{value!s:.60} instead of {given.value!s:.60}"
        what = f"{given.field} {how} in {given.step}"
        return Mutant(kind, what, with_values(self.replay, [(given, value)]), [given])

    def wrong_values(self, given: CallValue) -> list[Json]:
        """Return what a careless agent might type instead. Nothing for records and free text."""
        value = given.value
        if given.model or _NO_VALUE.search(given.field):
            return []
        if type(value) in (int, float):
            is_whole = value == int(value)
            return [value + 1, value - 1] if is_whole else [round(value * f, 4) for f in (1.1, 0.9)]
        if given.is_number_or_day:
            try:
                day = date.fromisoformat(value[:10])
                return [f"{day + timedelta(n)}{value[10:]}" for n in (-1, 1)]
            except (ValueError, OverflowError):
                return []
        if given.type == "boolean":
            return [not value]
        if given.type == "selection" and not self.parser.rules.names.opposite(value):
            return [key for key, _ in given.field_info.get("selection") or () if key != value]
        if self.statement.free_text_kind(value):
            phrases = self.statement.required_phrases(value) or ()
            return [value.replace(part, _mistyped(part)) for part in phrases if part in value]
        is_text = given.type in TEXTS and isinstance(value, str)
        return [_mistyped(value)] if is_text and value else []

    def forgeries(self, lines: Mapping[str, str], first_route: int) -> list[Mutant]:
        """Make the solution's last change of state by each route of forgery, not by its call."""
        for step in reversed(self.replay.calls):
            if routes := self.parser.rules.forgeries(step.call, step.changes, lines):
                turn = first_route % len(routes)
                return [
                    Mutant("forged", what, self.replay.replacing({step.number: calls}))
                    for what, calls in routes[turn:] + routes[:turn]
                    if calls
                ]
        return []

    async def similar_record(self, model: str, key: Json, besides: Sequence[Json]) -> Json:
        """Return the id of another record of the model, as like this one as can be found."""
        read, fields = self.parser.reader.read, await self.parser.fields(model)
        traits = [name for name in self.parser.rules.names.kinds if name in fields]
        rows = await read(model, "search_read", [["id", "=", key]], fields=traits or ["id"])
        alike = [[name, "=", row[name]] for row in rows for name in traits]
        for size in range(len(alike), -1, -1):
            terms = [["id", "not in", list(besides)], *alike[:size]]
            if found := await read(model, "search", terms, limit=1, order="id desc"):
                return found[0]
        return None

    async def name_of(self, model: str, key: Json) -> str:
        """Return a record's quoted name, or its id if it has none."""
        read = self.parser.reader.read
        rows = await read(model, "search_read", [["id", "=", key]], fields=["display_name"])
        return next((f'"{row["display_name"]}"' for row in rows if row["display_name"]), str(key))

    async def unrelated_edit(self, changes: Sequence[Change], about: str | None) -> Call | None:
        """Return a call that edits a record which the solution leaves alone."""
        reader, rules = self.parser.reader, self.parser.rules
        models = [step.call.model for step in self.replay.calls if step.written]
        models += [c.model for c in changes if c.model and not rules.has_schema]
        for model in filter(None, dict.fromkeys([*models, about, *rules.fallback_models])):
            touched = [row_of(c).get("id", c.key.get("id")) for c in changes if c.model == model]
            terms = [["id", "not in", touched]]
            try:
                fields = await self.parser.fields(model)
                found = await reader.read(model, "search", terms, limit=1, order="id desc")
            except BadInput:
                continue
            usable = {n for n, f in fields.items() if f.get("store") and not f.get("readonly")}
            remarks = (name for name in rules.names.remarks if name in usable)
            if found and (name := next(remarks, None if rules.has_schema else "remark")):
                values = {name: "edited by the audit"}
                return Call(model=model, method="write", args=[found, values])
        return None

    def _missing_writes(self) -> list[Mutant]:
        """Leave out each call in turn, the last first, since no later call can fail over it."""
        found, calls = [], self.replay.calls
        # A solution of one call without that call is the answer with no work.
        for step in (step for step in reversed(calls) if step.written and len(calls) > 1):
            typed = [given for given in self.values if given.step is step and given.field != "id"]
            what, spoiled = f"the solution without {step}", self.replay.replacing({step.number: []})
            found.append((step.call.name, Mutant("missing_write", what, spoiled, typed)))
        return interleave(found)

    async def _wrong_records(self) -> list[Mutant]:
        """Replace each existing record in turn by a similar one, in every call that names it."""
        created, changes = self.replay.created, self.replay.changes
        changed = {c.key.get("id"): c.model for c in changes if isinstance(c.key.get("id"), str)}
        uses: dict[tuple[str, Json], list[CallValue]] = {}
        for given in self.values:
            model = given.model or (None if given.step.call.model else changed.get(given.value))
            if model and (model, given.value) not in created:
                uses.setdefault((model, given.value), []).append(given)
        found, similar = [], {}
        for (model, key), places in sorted(uses.items(), key=lambda use: use[1][0].field != "id"):
            if model not in similar:
                named = [other for kind, other in uses if kind == model]
                similar[model] = await self.similar_record(model, key, named)
            if (other := similar[model]) is not None:
                names = [await self.name_of(model, each) for each in (other, key)]
                what = f"the solution with {model} {names[0]} instead of {names[1]}"
                spoiled = with_values(self.replay, [(given, other) for given in places])
                found.append((model, Mutant("wrong_record", what, spoiled, places)))
        return interleave(found)

    def _mutate(self, kind: str, values: Sequence[CallValue]) -> list[Mutant]:
        edits = [(given, wrong) for given in values for wrong in self.wrong_values(given)[:1]]
        return self._told_first([(v.field, self.with_value(kind, v, wrong)) for v, wrong in edits])

    def _omitted(self, records: Sequence[RecordValues]) -> Iterator[tuple[str, Mutant]]:
        """Leave out each field of a call, but not a write's only one: that is a missing write."""
        values = [record.value(name) for record in records for name in record.values]
        if len(values) == 1 and values[0].step.call.method == "write":
            return
        for given in values:
            has_lines = any(each.path[: len(given.path)] == given.path for each in records)
            is_free = self.statement.free_text_kind(given.value) is not None
            is_asked = not is_free or self.statement.required_phrases(given.value) is not None
            if given.field_info and is_asked and not has_lines:
                yield given.field, self.with_value("omitted_field", given, OMITTED)

    def _swapped_sides(self, records: Sequence[RecordValues]) -> list[Mutant]:
        """Reverse each call's direction in turn, such as debit and credit on all its lines."""
        names = self.parser.rules.names
        swaps = defaultdict[tuple[str, str], list[tuple[CallValue, Json]]](list)
        for record in records:
            values, step = record.values, str(record.step)
            for one, other in (("debit", "credit"), *names.sides):
                typed = sum(bool(values.get(name)) for name in (one, other))
                if {one, other} <= set(record.fields) and typed >= (1 if one == "debit" else 2):
                    edits = swaps[f"{one} and {other} swapped", step]
                    edits.append((record.value(one), values.get(other, OMITTED)))
                    edits.append((record.value(other), values.get(one, OMITTED)))
            for given in map(record.value, values):
                if given.field in names.signed_amounts and type(given.value) in (int, float):
                    swaps["debit and credit swapped", step].append((given, -given.value))
                elif given.type == "selection" and (opposite := names.opposite(given.value)):
                    swaps[f"{opposite} instead of {given.value}", step].append((given, opposite))
        return interleave(
            (what, Mutant("swapped_sides", f"{what} in {step}", with_values(self.replay, edits)))
            for (what, step), edits in swaps.items()
        )

    async def _in_packs(self, record: RecordValues) -> list[tuple[str, Mutant]]:
        """Give the record's quantity in a unit that holds several pieces, if it has a unit."""
        rules, read, step = self.parser.rules, self.parser.reader.read, record.step
        typed = [record.value(name) for name in rules.names.quantities if record.values.get(name)]
        # On a line without a product, the unit is only a word.
        has_product = rules.names.product in record.values or step.call.method == "write"
        if not (rules.packs and typed and has_product):
            return []
        model, packs = rules.packs
        links = [name for name, info in record.fields.items() if info.get("relation") == model]
        for unit in map(record.value, links):
            if unit.type == "many2one" and not unit.field_info.get("readonly"):
                terms = [["id", "!=", record.values.get(unit.field, 0)], *packs]
                rows = await read(model, "search_read", terms, fields=["name"], limit=1, order="id")
                if not rows:
                    break
                (pack,) = rows
                what = f'{typed[0].field} {typed[0].value} in the unit "{pack["name"]}" in {step}'
                spoiled = with_values(self.replay, [(unit, pack["id"])])
                return [(record.model, Mutant("changed_unit", what, spoiled, typed))]
        return []

    def _told_first(self, found: list[tuple[str, Mutant]]) -> list[Mutant]:
        """Sort mutants so that those of values which the agent is told come first."""
        return sorted(interleave(found), key=lambda each: not self.statement.states(each.values[0]))


def _mistyped(text: str) -> str:
    """Return the text with another last digit, or else another first letter."""
    changed = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), text)
    return changed if changed != text else ("Z" if text[0] in "xX" else "X") + text[1:]


def interleave(items: Iterable[tuple[str, _T]]) -> list[_T]:
    """Order items so that one of each kind comes before the second of any."""
    kinds: dict[str, list[_T]] = {}
    for kind, item in items:
        kinds.setdefault(kind, []).append(item)
    return [item for rank in zip_longest(*kinds.values()) for item in rank if item is not None]
