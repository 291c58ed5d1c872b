"""Finds the values that a solution types, and that an agent has no way to know."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from erp_harness.authoring.audit.call_values import CallParser, CallValue
from erp_harness.authoring.audit.replay import Replay, ReplayStep
from erp_harness.authoring.audit.statement import DAY, Statement, leaves, numbers_in
from erp_harness.authoring.audit.value_mutants import TEXTS, is_amount, others
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.core.trace import CallEvent, Event
from erp_harness.grading.effects.instructions import Instructions, words
from erp_harness.grading.effects.rows import RowState
from erp_harness.problems.problem import Problem

_Record = tuple[str | None, Json]
_NAMES = ("display_name", "name", "code", "default_code", "ref", "full_name", "acc_number", "login")
_AMOUNTS = ("float", "monetary")
_PLAIN = (*_AMOUNTS, *TEXTS, "integer", "date", "datetime", "many2one")
_LINES = ("order_line", "invoice_line_ids", "move_ids", "seller_ids", "bank_ids", "child_ids")
_TAXES = ("tax_ids", "taxes_id", "supplier_taxes_id")
_MOST_READ = 50
"""Records of one model."""
_MOST_PAIRED = 200
"""Numbers. Among more, almost any amount is the sum of two."""
_LEAST_RARE = 100
"""Smaller whole numbers follow from the ERP's numbers by chance."""
_NAMED_SHARE = 0.66


@dataclass
class UnknownValueFinder:
    """Use it before the work begins, since it reads the records as the agent finds them."""

    problem: Problem
    statement: Statement
    reader: Reader
    slots: CallParser
    script: Replay
    trace: Sequence[Event]
    _held: set[Json] = field(default_factory=set)
    """The texts, days, counts and records that the records concerned hold."""
    _amounts: set[float] = field(default_factory=set)

    async def unknown(self, alternatives: Sequence[Replay]) -> list[tuple[ReplayStep, CallValue]]:
        """Each value once. One that another solution does without is a choice, and is left out."""
        typed = await self._typed(self.script)
        for script in alternatives:
            theirs = {_identity(slot) for _, slot in await self._typed(script)}
            typed = [(line, slot) for line, slot in typed if _identity(slot) in theirs]
        found, made = dict[Json, tuple[ReplayStep, CallValue]](), self.script.made
        for line, slot in typed:
            if not (self.statement.opens(slot) or _identity(slot) in made):
                found.setdefault((slot.field, _identity(slot)), (line, slot))
        left = [each for each in found.values() if not await self._is_told(each[1])]
        if left:
            await self._read_replies()
            await self._read_concerned([slot for _, slot in left])
        return [(line, slot) for line, slot in left if not self._is_in_erp(slot)]

    async def _typed(self, script: Replay) -> list[tuple[ReplayStep, CallValue]]:
        """Ticks and selections are left out: a statement gives them in words of its own."""
        return [
            (line, slot)
            for line, call in script.calls
            for slot in await self.slots.of(call)
            if slot.about and not self.statement.sort_of(slot.value)
            if slot.model or (slot.type in _PLAIN and others(slot, self.statement))
        ]

    @cached_property
    def _text(self) -> str:
        """With what the author says follows from the rest."""
        derived = [self.problem.answer_discussion, self.problem.answer]
        return "\n\n".join([self.statement.text, *(str(each) for each in derived if each)])

    @cached_property
    def _told(self) -> Instructions:
        return replace(self.statement.told, request=self._text, documents=tuple)

    @cached_property
    def _numbers(self) -> set[float]:
        """With the counts that are spelt out."""
        spelt = Instructions(" ".join(word for word in words(self._text) if not word.isdecimal()))
        in_files = (n for part in self._text.split(",") for n in numbers_in(part))
        return {*numbers_in(self._text), *spelt.numbers, *in_files}

    async def _is_told(self, slot: CallValue) -> bool:
        if slot.model:
            return any(map(self._mentions, await self._names(slot.model, slot.value)))
        if not isinstance(slot.value, str):
            return slot.value in (0, 1) or is_derived(slot.value, self._numbers, self._numbers)
        if is_amount(slot):
            local = RowState(self._told.today, self.reader.facts.timezone).day(slot.value)
            return any(self._told.may_give_day(str(day)[:10]) for day in (slot.value, local))
        squeezed = "".join(words(slot.value))
        return self._mentions(slot.value) or (len(squeezed) > 5 and squeezed in self._squeezed)

    def _mentions(self, text: str) -> bool:
        """Its words may be inflected, or a few missing. Its digits must all be there."""
        digits = (word for word in words(text) if word.isdecimal())
        return self._told.has_text(text) or (
            self._told.hints_at(text, _NAMED_SHARE) and all(map(self._told.has_text, digits))
        )

    @cached_property
    def _squeezed(self) -> str:
        return "".join(words(self._text))

    async def _names(self, model: str, key: Json) -> list[str]:
        known = await self.slots.fields(model)
        rows = await self._rows(model, [key], [name for name in _NAMES if name in known])
        read = [value for value in leaves(rows) if isinstance(value, str)]
        return [*self.statement.names(model, key), *read]

    def _is_in_erp(self, slot: CallValue) -> bool:
        if _identity(slot) in self._held:
            return True
        if slot.model or isinstance(slot.value, str):
            return False
        is_rare = abs(slot.value) >= _LEAST_RARE or slot.value != int(slot.value)
        operands = self._numbers | self._amounts if is_rare else self._numbers
        return is_derived(slot.value, operands, self._numbers | self._amounts)

    async def _read_replies(self) -> None:
        """A record counts as read if the solution came to it from something that was given."""
        for event in self.trace:
            if not isinstance(event, CallEvent):
                continue
            call = event.call
            if call.method == "search" and self._is_guided(event):
                self._held |= {(call.model, key) for key in event.value or ()}
            elif call.method in ("read", "search_read"):
                fields = await self.slots.fields(call.model)
                for row in event.value or ():
                    self._hold_row(row, fields)

    def _is_guided(self, search: CallEvent) -> bool:
        """Whether its terms are given ones, and it does not just take the first of several."""
        terms = [each for each in (search.call.args or [[]])[0] if isinstance(each, list)]
        if terms and search.call.kwargs.get("limit") and not search.call.kwargs.get("order"):
            return False
        texts = [v for *_, value in terms for v in leaves(value) if isinstance(v, str)]
        return not texts or any(
            self._mentions(each) or _plain(each) in self._held or self._told.has_day(each[:10])
            for each in texts
        )

    async def _read_concerned(self, unknown: Sequence[CallValue]) -> None:
        """The records that the solution names or changes, with their lines."""
        named: list[_Record] = [
            (slot.model, slot.value)
            for _, call in self.script.calls
            for slot in await self.slots.of(call)
        ]
        changes = (change for line in self.script.lines for change in line.changes)
        named += [(change.model, change.key.get("id")) for change in changes]
        left_out = self.script.made | set(map(_identity, unknown))
        lines = await self._read([each for each in named if each not in left_out])
        await self._read(lines)

    async def _read(self, records: Sequence[_Record]) -> list[_Record]:
        """Returns their lines."""
        by_model: dict[str, dict[Json, None]] = {}
        for model, key in records:
            if model and key and not model.startswith(self.slots.rules.technical_models):
                by_model.setdefault(model, {})[key] = None
        lines: list[_Record] = []
        for model, keys in by_model.items():
            fields = await self.slots.fields(model)
            names = [n for n, f in fields.items() if f["type"] in _PLAIN or n in _LINES + _TAXES]
            for row in await self._rows(model, list(keys)[:_MOST_READ], names):
                self._hold_row(row, fields)
                lines += _related({n: row[n] for n in _LINES if n in row}, fields)
        return lines

    def _hold_row(self, row: Mapping[str, Json], fields: Mapping[str, Mapping[str, Json]]) -> None:
        self._held.update(_related(row, fields))
        for name, value in row.items():
            about = fields.get(name, {})
            if isinstance(value, str):
                self._held.add(_plain(value))
            elif about.get("type") in _AMOUNTS and name != "id" and value:
                self._amounts.add(round(abs(value), 4))
            elif type(value) is int and name != "id" and not about.get("relation"):
                self._held.add(value)

    async def _rows(self, model: str, keys: list[Json], names: list[str]) -> list[Json]:
        with suppress(BadInput):
            return list(await self.reader.read(model, "read", keys, names or ["id"], load=""))
        return []


def is_derived(value: float, firsts: set[float], seconds: set[float]) -> bool:
    """Whether it is one of the `seconds`, or one step of arithmetic from one of each."""
    value = abs(value)

    def is_near(other: float) -> bool:
        return abs(abs(other) - value) < 0.0051

    if any(is_near(each) or (0 < value < 1 and is_near(each / 100)) for each in seconds):
        return True
    if len(firsts) > _MOST_PAIRED:
        return False
    if any(any(map(is_near, _results(a, b))) for a in firsts for b in seconds - {0, a} if a):
        return True
    sums = (a + b for a, b in combinations(firsts, 2)) if value >= _LEAST_RARE else ()
    return any(round(value - each, 4) in seconds for each in sums)


def _results(a: float, b: float) -> Iterator[float]:
    yield from (a + b, a - b, a * b, a / b, b / a, a * b / 100)
    for amount, percent in ((a, b), (b, a)):
        if percent <= 100:
            factors = (1 + percent / 100, 1 - percent / 100)
            yield from (*(amount * each for each in factors), amount / factors[0])


def _identity(slot: CallValue) -> Json:
    if slot.model:
        return slot.model, slot.value
    return _plain(slot.value) if isinstance(slot.value, str) else slot.value


def _plain(text: str) -> str:
    return text[:10] if DAY.match(text) else "".join(words(text))


def _related(
    row: Mapping[str, Json], fields: Mapping[str, Mapping[str, Json]]
) -> Iterator[_Record]:
    for name, value in row.items():
        if model := fields.get(name, {}).get("relation"):
            yield from ((model, key) for key in leaves(value) if type(key) is int)
