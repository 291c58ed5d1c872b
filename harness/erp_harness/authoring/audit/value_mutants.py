"""Ways to spoil the values that a solution types."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from erp_harness.authoring.audit.call_values import (
    OMITTED,
    CallParser,
    CallValue,
    RecordValues,
    with_values,
)
from erp_harness.authoring.audit.mutants import Mutant, interleave
from erp_harness.authoring.audit.replay import Replay
from erp_harness.authoring.audit.statement import Statement
from erp_harness.core.calls import Json
from erp_harness.erps.erp import FieldNames
from erp_harness.grading.changes.text_formats import DAY

TEXTS = ("char", "text", "html")
_NO_VALUE = re.compile(r"(^|_)(ids?|rank|sequence|color)$")


@dataclass
class ValueMutator:
    """Spoils a solution's values. Those that the agent is told come first: they must be fixed."""

    replay: Replay
    parser: CallParser
    statement: Statement

    async def mutants(self, values: Sequence[CallValue]) -> list[Mutant]:
        """Return the solution with values changed, left out, swapped, and in other units."""
        by_call = [await self.parser.records(step) for step in self.replay.calls if step.call.model]
        records = [record for some in by_call for record in some]
        amounts = [given for given in values if is_amount(given)]
        return [
            *self._changed("changed_amount", amounts),
            *self._changed("changed_value", [given for given in values if not is_amount(given)]),
            *self._omitted(by_call),
            *self._swapped_sides(records),
            *self._told_first(
                [pair for record in records for pair in await self._in_packs(record)]
            ),
        ]

    def _changed(self, kind: str, values: Sequence[CallValue]) -> list[Mutant]:
        found = [
            (given.field, with_value(kind, self.replay, given, wrong))
            for given in values
            for wrong in wrong_values(given, self.statement, self.parser.rules.names)[:1]
        ]
        return self._told_first(found)

    def _omitted(self, by_call: Sequence[Sequence[RecordValues]]) -> list[Mutant]:
        """Leave out each field in turn, but not a write's only one: that is a missing write."""
        found = []
        for records in by_call:
            values = [record.value(name) for record in records for name in record.values]
            if len(values) == 1 and values[0].step.call.method == "write":
                continue
            for given in values:
                has_lines = any(each.path[: len(given.path)] == given.path for each in records)
                is_free = self.statement.free_text_kind(given.value) is not None
                is_asked = not is_free or self.statement.required_phrases(given.value) is not None
                if given.field_info and is_asked and not has_lines:
                    mutant = with_value("omitted_field", self.replay, given, OMITTED)
                    found.append((given.field, mutant))
        # The ERP itself mostly refuses a record that lacks a required field.
        ranked = self._told_first(found)
        return sorted(ranked, key=lambda m: bool((m.values[0].field_info or {}).get("required")))

    def _swapped_sides(self, records: Sequence[RecordValues]) -> list[Mutant]:
        """Reverse each call's direction in turn, such as debit and credit on all its lines."""
        swaps: dict[tuple[str, str], list[tuple[CallValue, Json]]] = {}
        for record in records:
            for what, given, value in _swaps(record, self.parser.rules.names):
                swaps.setdefault((what, str(record.step)), []).append((given, value))
        return interleave(
            (what, Mutant("swapped_sides", f"{what} in {step}", with_values(self.replay, edits)))
            for (what, step), edits in swaps.items()
        )

    async def _in_packs(self, record: RecordValues) -> list[tuple[str, Mutant]]:
        """Give the record's quantity in a unit that holds several pieces, if it has a unit."""
        rules = self.parser.rules
        typed = [record.value(name) for name in rules.names.quantities if record.values.get(name)]
        # On a line without a product, the unit is only a word.
        has_product = rules.names.product in record.values or record.step.call.method == "write"
        if not (rules.packs and typed and has_product):
            return []
        model, packs = rules.packs
        unit_fields = (
            name
            for name, info in record.fields.items()
            if info.get("relation") == model and info["type"] == "many2one"
            if not info.get("readonly")
        )
        if not (name := next(unit_fields, None)):
            return []
        terms = [["id", "!=", record.values.get(name, 0)], *packs]
        read = self.parser.reader.read
        for unit in await read(model, "search_read", terms, fields=["name"], limit=1, order="id"):
            what = (
                f'{typed[0].field} {typed[0].value} in the unit "{unit["name"]}" in {record.step}'
            )
            spoiled = with_values(self.replay, [(record.value(name), unit["id"])])
            return [(record.model, Mutant("changed_unit", what, spoiled, typed))]
        return []

    def _told_first(self, found: list[tuple[str, Mutant]]) -> list[Mutant]:
        """Sort mutants so that those of values which the agent is told come first."""
        return sorted(interleave(found), key=lambda each: not self.statement.states(each.values[0]))


def with_value(kind: str, replay: Replay, given: CallValue, value: Json) -> Mutant:
    """Return the solution with one value replaced, or with `OMITTED` left out."""
    how = "left out" if value is OMITTED else f"{value!s:.60} instead of {given.value!s:.60}"
    what = f"{given.field} {how} in {given.step}"
    return Mutant(kind, what, with_values(replay, [(given, value)]), [given])


def is_amount(given: CallValue) -> bool:
    """Whether the value is a number or a day."""
    is_day = isinstance(given.value, str) and DAY.match(given.value) is not None
    return not given.model and (is_day or type(given.value) in (int, float))


def wrong_values(given: CallValue, statement: Statement, names: FieldNames) -> list[Json]:
    """Return what a careless agent might type instead. Nothing for records and free text."""
    value = given.value
    if given.model or _NO_VALUE.search(given.field):
        return []
    if type(value) in (int, float):
        if value == int(value):
            return [value + 1, value - 1]
        return [round(value * share, 4) for share in (1.1, 0.9)]
    if is_amount(given):
        try:
            return [f"{date.fromisoformat(value[:10]) + timedelta(n)}{value[10:]}" for n in (-1, 1)]
        except (ValueError, OverflowError):
            return []
    if given.type == "boolean":
        return [not value]
    if given.type == "selection" and given.field_info and not names.opposite(value):
        return [key for key, _ in given.field_info.get("selection") or () if key != value]
    if statement.free_text_kind(value):
        return [
            value.replace(part, _mistyped(part))
            for part in statement.required_phrases(value) or ()
            if part in value
        ]
    return [_mistyped(value)] if given.type in TEXTS and value and isinstance(value, str) else []


def _mistyped(text: str) -> str:
    """Return the text with another last digit, or else another first letter."""
    changed = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), text)
    return changed if changed != text else ("Z" if text[0] in "xX" else "X") + text[1:]


def _swaps(record: RecordValues, names: FieldNames) -> Iterator[tuple[str, CallValue, Json]]:
    """Yield the edits that reverse a record's direction: a description, a value, its new value."""
    values = record.values
    for one, other in (("debit", "credit"), *names.sides):
        typed = [name for name in (one, other) if values.get(name)]
        if {one, other} <= record.fields.keys() and len(typed) >= (1 if one == "debit" else 2):
            for target, source in ((one, other), (other, one)):
                yield (
                    f"{one} and {other} swapped",
                    record.value(target),
                    values.get(source, OMITTED),
                )
    for given in map(record.value, values):
        if given.field in names.signed_amounts and type(given.value) in (int, float):
            yield "debit and credit swapped", given, -given.value
        elif given.type == "selection" and (opposite := names.opposite(given.value)):
            yield f"{opposite} instead of {given.value}", given, opposite
