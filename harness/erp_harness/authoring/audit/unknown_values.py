"""Finds the values that a solution types, and that an agent has no way to know."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from erp_harness.authoring.audit.call_values import CallParser, CallValue
from erp_harness.authoring.audit.replay import Replay
from erp_harness.authoring.audit.statement import Statement, leaves, numbers_in
from erp_harness.authoring.audit.value_mutants import TEXTS, is_amount, wrong_values
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.trace import CallEvent, Event
from erp_harness.grading.changes.text_formats import DAY
from erp_harness.grading.effects.instructions import Instructions, words
from erp_harness.grading.effects.rows import RowState
from erp_harness.problems.problem import Problem

_Record = tuple[str | None, Json]
_AMOUNTS = ("float", "monetary")
_PLAIN = (*_AMOUNTS, *TEXTS, "integer", "date", "datetime", "many2one")
_MOST_READ = 50
"""The most records of one model that are read."""
_MOST_PAIRED = 200
"""The most numbers that are combined. Among more, almost any amount is the sum of two."""
_LEAST_RARE = 100
"""Smaller whole numbers follow from the ERP's numbers by chance."""
_NAMED_SHARE = 0.66


@dataclass
class UnknownValueFinder:
    """Finds the values in a solution that neither the problem nor the ERP gives the agent.

    Use it before the work begins, since it reads the records as the agent finds them.
    """

    problem: Problem
    statement: Statement
    parser: CallParser
    replay: Replay
    trace: Sequence[Event]
    _in_erp: set[Json] = field(default_factory=set)
    """The texts, days, counts and records that the records concerned hold."""
    _amounts: set[float] = field(default_factory=set)

    async def unknown(self, values: list[CallValue], others: Sequence[Replay]) -> list[CallValue]:
        """Return the unknown ones of the solution's values, each once.

        A value that one of the `others` does without is a choice, and is left out.
        """
        typed = list(filter(self._needs_source, values))
        for replay in others:
            theirs = set(
                map(_comparable, filter(self._needs_source, await self.parser.values(replay)))
            )
            typed = [given for given in typed if _comparable(given) in theirs]
        found, created = dict[Json, CallValue](), self.replay.created
        for given in typed:
            if not (self.statement.opens(given) or _comparable(given) in created):
                found.setdefault((given.field, _comparable(given)), given)
        untold = [given for given in found.values() if not await self._is_told(given)]
        if untold:
            await self._read_replies()
            await self._read_related_records(values, untold)
        return [given for given in untold if not self._is_in_erp(given)]

    def _needs_source(self, given: CallValue) -> bool:
        """Whether the agent must be given this value. Ticks and selections do not count."""
        if not given.field_info or self.statement.free_text_kind(given.value):
            return False
        wrong = given.type in _PLAIN and wrong_values(
            given, self.statement, self.parser.rules.names
        )
        return bool(given.model or wrong)

    @cached_property
    def _text(self) -> str:
        """What the agent is told, with the answer and its discussion."""
        derived = [self.problem.answer_discussion, self.problem.answer]
        return "\n\n".join([self.statement.text, *(str(each) for each in derived if each)])

    @cached_property
    def _told(self) -> Instructions:
        return replace(self.statement.told, request=self._text, documents=tuple)

    @cached_property
    def _numbers(self) -> set[float]:
        """The numbers in the text, also those in words and in comma-separated files."""
        spelt = Instructions(" ".join(word for word in words(self._text) if not word.isdecimal()))
        in_files = (n for part in self._text.split(",") for n in numbers_in(part))
        return {*numbers_in(self._text), *spelt.numbers, *in_files}

    async def _is_told(self, given: CallValue) -> bool:
        """Whether the problem's text gives the value, or it follows from the text's numbers."""
        if given.model:
            return any(map(self._mentions, await self._record_names(given.model, given.value)))
        if not isinstance(given.value, str):
            return given.value in (0, 1) or is_derived(given.value, self._numbers, self._numbers)
        if is_amount(given):
            local = RowState(self._told.today, self.parser.reader.facts.timezone).day(given.value)
            return any(self._told.may_give_day(str(day)[:10]) for day in (given.value, local))
        squeezed = "".join(words(given.value))
        return self._mentions(given.value) or (len(squeezed) > 5 and squeezed in self._squeezed)

    def _mentions(self, text: str) -> bool:
        """Whether the problem has this text's digits, and most of its words in some form."""
        digits = (word for word in words(text) if word.isdecimal())
        return self._told.has_text(text) or (
            self._told.hints_at(text, _NAMED_SHARE) and all(map(self._told.has_text, digits))
        )

    @cached_property
    def _squeezed(self) -> str:
        """The text without spaces and punctuation."""
        return "".join(words(self._text))

    async def _record_names(self, model: str, key: Json) -> list[str]:
        known = await self.parser.fields(model)
        rows = await self._read_rows(
            model, [key], [name for name in self.parser.rules.names.names if name in known]
        )
        read = [value for value in leaves(rows) if isinstance(value, str)]
        return [*self.statement.names(model, key), *read]

    def _is_in_erp(self, given: CallValue) -> bool:
        """Whether the records that were read hold the value, or it follows from their amounts."""
        if _comparable(given) in self._in_erp:
            return True
        if given.model or isinstance(given.value, str):
            return False
        is_rare = abs(given.value) >= _LEAST_RARE or given.value != int(given.value)
        operands = self._numbers | self._amounts if is_rare else self._numbers
        return is_derived(given.value, operands, self._numbers | self._amounts)

    async def _read_replies(self) -> None:
        """Remember what the solution read, and what it found by searching for something given."""
        for event in self.trace:
            if not isinstance(event, CallEvent):
                continue
            call = event.call
            if call.method == "search" and self._is_guided(event):
                self._in_erp |= {(call.model, key) for key in event.value or ()}
            elif call.method in ("read", "search_read"):
                fields = await self.parser.fields(call.model)
                for row in event.value or ():
                    self._remember_row(row, fields)

    def _is_guided(self, search: CallEvent) -> bool:
        """Whether a search uses given terms, and does not just take the first of several."""
        terms = [each for each in (search.call.args or [[]])[0] if isinstance(each, list)]
        if terms and search.call.kwargs.get("limit") and not search.call.kwargs.get("order"):
            return False
        texts = [v for *_, value in terms for v in leaves(value) if isinstance(v, str)]
        return not texts or any(
            self._mentions(each)
            or _normalized_text(each) in self._in_erp
            or self._told.has_day(each[:10])
            for each in texts
        )

    async def _read_related_records(self, values: list[CallValue], untold: list[CallValue]) -> None:
        """Read the records that the solution names or changes, with their lines."""
        named: list[_Record] = [(given.model, given.value) for given in values]
        named += [(change.model, change.key.get("id")) for change in self.replay.changes]
        left_out = self.replay.created | set(map(_comparable, untold))
        lines = await self._read_records([each for each in named if each not in left_out])
        await self._read_records(lines)

    async def _read_records(self, records: Sequence[_Record]) -> list[_Record]:
        """Read and remember these records, and return the records that are their lines."""
        by_model: dict[str, dict[Json, None]] = {}
        for model, key in records:
            if model and key and not model.startswith(self.parser.rules.technical_models):
                by_model.setdefault(model, {})[key] = None
        lines: list[_Record] = []
        known = self.parser.rules.names
        to_many = (*known.related_lines, *known.taxes)
        for model, keys in by_model.items():
            fields = await self.parser.fields(model)
            names = [n for n, f in fields.items() if f["type"] in _PLAIN or n in to_many]
            for row in await self._read_rows(model, list(keys)[:_MOST_READ], names):
                self._remember_row(row, fields)
                lines += _related_records(
                    {n: row[n] for n in known.related_lines if n in row}, fields
                )
        return lines

    def _remember_row(
        self, row: Mapping[str, Json], fields: Mapping[str, Mapping[str, Json]]
    ) -> None:
        self._in_erp.update(_related_records(row, fields))
        for name, value in row.items():
            field_info = fields.get(name, {})
            if isinstance(value, str):
                self._in_erp.add(_normalized_text(value))
            elif field_info.get("type") in _AMOUNTS and name != "id" and value:
                self._amounts.add(round(abs(value), 4))
            elif type(value) is int and name != "id" and not field_info.get("relation"):
                self._in_erp.add(value)

    async def _read_rows(self, model: str, keys: list[Json], names: list[str]) -> list[Json]:
        with suppress(BadInput):
            return list(
                await self.parser.reader.read(model, "read", keys, names or ["id"], load="")
            )
        return []


def is_derived(value: float, firsts: set[float], seconds: set[float]) -> bool:
    """Whether a value is one of the `seconds`, or one step of arithmetic from one of each set."""
    value = abs(value)

    def is_near(other: float) -> bool:
        return abs(abs(other) - value) < 0.0051

    if any(is_near(each) or (0 < value < 1 and is_near(each / 100)) for each in seconds):
        return True
    if len(firsts) > _MOST_PAIRED:
        return False
    if any(
        any(map(is_near, _arithmetic_results(a, b))) for a in firsts for b in seconds - {0, a} if a
    ):
        return True
    sums = (a + b for a, b in combinations(firsts, 2)) if value >= _LEAST_RARE else ()
    return any(round(value - each, 4) in seconds for each in sums)


def _arithmetic_results(a: float, b: float) -> Iterator[float]:
    yield from (a + b, a - b, a * b, a / b, b / a, a * b / 100)
    for amount, percent in ((a, b), (b, a)):
        if percent <= 100:
            factors = (1 + percent / 100, 1 - percent / 100)
            yield from (*(amount * each for each in factors), amount / factors[0])


def _comparable(given: CallValue) -> Json:
    """Return a value in a form that is equal for its different spellings."""
    if given.model:
        return given.model, given.value
    return _normalized_text(given.value) if isinstance(given.value, str) else given.value


def _normalized_text(text: str) -> str:
    return text[:10] if DAY.match(text) else "".join(words(text))


def _related_records(
    row: Mapping[str, Json], fields: Mapping[str, Mapping[str, Json]]
) -> Iterator[_Record]:
    for name, value in row.items():
        if model := fields.get(name, {}).get("relation"):
            yield from ((model, key) for key in leaves(value) if type(key) is int)
