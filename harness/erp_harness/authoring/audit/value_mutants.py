"""Ways to spoil the values that a solution types."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from erp_harness.authoring.audit.call_values import (
    OMITTED,
    CallParser,
    CallValue,
    Path,
    RecordValues,
    filled,
)
from erp_harness.authoring.audit.mutants import Mutant, varied
from erp_harness.authoring.audit.replay import Replay, ReplayStep
from erp_harness.authoring.audit.statement import DAY, Statement
from erp_harness.core.calls import Call, Json
from erp_harness.core.reader import Reader

TEXTS = ("char", "text", "html")
QUANTITIES = ("quantity", "product_qty", "product_uom_qty", "scrap_qty")
_NO_VALUE = re.compile(r"(^|_)(ids?|rank|sequence|color)$")
_SIDES = (("debit", "credit"), ("location_id", "location_dest_id"))
_OPPOSITES = {
    one: other
    for pair in (
        ("out_invoice", "out_refund"),
        ("in_invoice", "in_refund"),
        ("inbound", "outbound"),
    )
    for one, other in (pair, pair[::-1])
}


@dataclass
class ValueMutator:
    """Each list begins with the values that the agent is told, since those must be fixed."""

    script: Replay
    slots: CallParser
    statement: Statement
    reader: Reader

    async def changed(self) -> dict[str, list[Mutant]]:
        found: dict[str, list[tuple[str, Mutant]]] = {"changed_amount": [], "changed_value": []}
        for line, call in self.script.calls:
            for slot in await self.slots.of(call):
                for other in others(slot, self.statement)[:1]:
                    kind = "changed_amount" if is_amount(slot) else "changed_value"
                    found[kind].append((slot.field, with_value(self.script, line, slot, other)))
        return {kind: self._ranked(some) for kind, some in found.items()}

    async def omitted(self) -> list[Mutant]:
        """A write without its only field is a missing write, and so is left out here."""
        found = []
        for line, call, forms in await self._forms():
            if call.method == "write" and sum(len(form.values) for form in forms) == 1:
                continue
            for form in forms:
                for slot in map(form.slot, form.values):
                    has_lines = any(each.path[: len(slot.path)] == slot.path for each in forms)
                    is_free = self.statement.sort_of(slot.value) is not None
                    is_asked = not is_free or self.statement.dictated(slot.value) is not None
                    if slot.about and is_asked and not has_lines:
                        found.append((slot.field, with_value(self.script, line, slot, OMITTED)))
        # The ERP itself mostly refuses a record that lacks a required field.
        return sorted(
            self._ranked(found), key=lambda m: bool((m.slots[0].about or {}).get("required"))
        )

    async def swapped_sides(self) -> list[Mutant]:
        found = []
        for line, call, forms in await self._forms():
            swaps: dict[str, dict[Path, Json]] = {}
            for form in forms:
                for what, values in _swaps(form):
                    swaps.setdefault(what, {}).update(values)
            for what, values in swaps.items():
                spoiled = self.script.replacing({line.number: [filled(call, values)]})
                found.append((what, Mutant(f"{what} in {line}", spoiled)))
        return varied(found)

    async def changed_units(self) -> list[Mutant]:
        if not (packs := self.slots.rules.packs):
            return []
        found = []
        for line, call, forms in await self._forms():
            for form in forms:
                typed = [form.slot(name) for name in QUANTITIES if form.values.get(name)]
                names = (
                    name
                    for name, about in form.fields.items()
                    if about.get("relation") == packs[0] and about["type"] == "many2one"
                    if not about.get("readonly")
                )
                # On a line without a product, the unit is only a word.
                has_product = "product_id" in form.values or call.method == "write"
                if typed and has_product and (name := next(names, None)):
                    found += [
                        (form.model, m)
                        for m in await self._in_packs(line, form, name, typed, *packs)
                    ]
        return self._ranked(found)

    async def _in_packs(
        self,
        line: ReplayStep,
        form: RecordValues,
        name: str,
        typed: list[CallValue],
        model: str,
        packs: Sequence[Json],
    ) -> list[Mutant]:
        terms = [["id", "!=", form.values.get(name, 0)], *packs]
        units = await self.reader.read(
            model, "search_read", terms, fields=["name"], limit=1, order="id"
        )
        return [
            Mutant(
                f'{typed[0].field} {typed[0].value} in the unit "{unit["name"]}" in {line}',
                with_value(self.script, line, form.slot(name), unit["id"]).script,
                typed,
            )
            for unit in units
        ]

    async def _forms(self) -> list[tuple[ReplayStep, Call, list[RecordValues]]]:
        calls = self.script.calls
        return [(line, call, await self.slots.forms(call)) for line, call in calls if call.model]

    def _ranked(self, found: list[tuple[str, Mutant]]) -> list[Mutant]:
        return sorted(varied(found), key=lambda each: not self.statement.states(each.slots[0]))


def with_value(script: Replay, line: ReplayStep, slot: CallValue, value: Json) -> Mutant:
    assert isinstance(line.action, Call)
    what = f"{slot.field} {value!s:.60} instead of {slot.value!s:.60}"
    what = f"{slot.field} left out" if value is OMITTED else what
    spoiled = script.replacing({line.number: [filled(line.action, {slot.path: value})]})
    return Mutant(f"{what} in {line}", spoiled, [slot])


def is_amount(slot: CallValue) -> bool:
    """Whether it is a number or a day."""
    is_day = isinstance(slot.value, str) and DAY.match(slot.value) is not None
    return not slot.model and (is_day or type(slot.value) in (int, float))


def others(slot: CallValue, statement: Statement) -> list[Json]:
    """Values that a careless agent might type in its place. None for records and free text."""
    value = slot.value
    if slot.model or _NO_VALUE.search(slot.field):
        return []
    if type(value) in (int, float):
        if value == int(value):
            return [value + 1, value - 1]
        return [round(value * share, 4) for share in (1.1, 0.9)]
    if is_amount(slot):
        try:
            return [f"{date.fromisoformat(value[:10]) + timedelta(n)}{value[10:]}" for n in (-1, 1)]
        except (ValueError, OverflowError):
            return []
    if slot.type == "boolean":
        return [not value]
    if slot.type == "selection" and slot.about and value not in _OPPOSITES:
        return [key for key, _ in slot.about.get("selection") or () if key != value]
    if statement.sort_of(value):
        return [
            value.replace(part, _mistyped(part))
            for part in statement.dictated(value) or ()
            if part in value
        ]
    return [_mistyped(value)] if slot.type in TEXTS and value and isinstance(value, str) else []


def _mistyped(text: str) -> str:
    """With another last digit, or else another first letter."""
    changed = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), text)
    return changed if changed != text else ("Z" if text[0] in "xX" else "X") + text[1:]


def _swaps(form: RecordValues) -> Iterator[tuple[str, Mapping[Path, Json]]]:
    values = form.values
    for one, other in _SIDES:
        typed = [name for name in (one, other) if values.get(name)]
        if {one, other} <= form.fields.keys() and len(typed) >= (1 if one == "debit" else 2):
            pairs = ((one, other), (other, one))
            yield (
                f"{one} and {other} swapped",
                {(*form.path, a): values.get(b, OMITTED) for a, b in pairs},
            )
    for name, value in values.items():
        if name in ("balance", "amount_currency") and type(value) in (int, float):
            yield "debit and credit swapped", {(*form.path, name): -value}
        elif isinstance(value, str) and value in _OPPOSITES and form.slot(name).type == "selection":
            yield f"{_OPPOSITES[value]} instead of {value}", {(*form.path, name): _OPPOSITES[value]}
