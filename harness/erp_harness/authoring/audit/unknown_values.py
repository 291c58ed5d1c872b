"""Finds the values that a solution types, and that an agent has no way to know."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from erp_harness.authoring.audit.call_values import CallValue
from erp_harness.authoring.audit.mutants import TEXTS, Mutator
from erp_harness.authoring.audit.replay import Replay
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.trace import CallEvent, Event
from erp_harness.grading.changes.text_formats import DAY, leaves
from erp_harness.grading.effects.instructions import Instructions, numbers_in, words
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


class UnknownValueFinder:
    """Finds a solution's values that the agent is not given. Use it before the work begins."""

    def __init__(self, problem: Problem, mutator: Mutator) -> None:
        self._mutator, self._parser, self._statement = mutator, mutator.parser, mutator.statement
        notes = (problem.answer_discussion, problem.answer, *problem.evidence)
        derived = [str(each) for each in notes if each]
        text = "\n\n".join([self._statement.text, *derived])
        self._told = replace(self._statement.told, request=text, documents=tuple)
        self._squeezed = "".join(words(text))
        in_words = Instructions(" ".join(word for word in words(text) if not word.isdecimal()))
        in_csv = (number for part in text.split(",") for number in numbers_in(part))
        self._numbers: set[float] = {*numbers_in(text), *in_words.numbers, *in_csv}
        # The texts, days, counts and records, and the amounts, that the agent can read in the ERP.
        self._in_erp: set[Json] = set()
        self._amounts: set[float] = set()

    async def unknown(self, trace: Sequence[Event], others: Sequence[Replay]) -> list[CallValue]:
        """Return each unknown value once, but no choice: one that the `others` do without."""
        values, replay = self._mutator.values, self._mutator.replay
        typed = self._to_be_given(values)
        for other in others:
            theirs = set(map(_comparable, self._to_be_given(await self._parser.values(other))))
            typed = [given for given in typed if _comparable(given) in theirs]
        found, created = dict[Json, CallValue](), replay.created
        for given in typed:
            if not (self._statement.opens(given) or _comparable(given) in created):
                found.setdefault((given.field, _comparable(given)), given)
        untold = [given for given in found.values() if not await self._is_told(given)]
        if untold:
            await self._read_replies(trace)
            # The records that the solution names or changes, and then their lines.
            named = [(given.model, given.value) for given in values]
            named += [(change.model, change.key.get("id")) for change in replay.changes]
            left_out = created | set(map(_comparable, untold))
            lines = await self._read_records([each for each in named if each not in left_out])
            await self._read_records(lines)
        return [given for given in untold if not self._is_in_erp(given)]

    def _to_be_given(self, values: Sequence[CallValue]) -> list[CallValue]:
        """Keep the values that an agent must be given: no ticks, selections or free texts."""
        return [
            given
            for given in values
            if given.field_info and not self._statement.free_text_kind(given.value)
            if given.model or (given.type in _PLAIN and self._mutator.wrong_values(given))
        ]

    async def _is_told(self, given: CallValue) -> bool:
        """Whether the problem's text gives the value, or it follows from the text's numbers."""
        if given.model:
            known = await self._parser.fields(given.model)
            fields = [name for name in self._parser.rules.names.names if name in known]
            read = leaves(await self._read_rows(given.model, [given.value], fields), str)
            names = [*self._statement.record_names(given.model, given.value), *read]
            return any(map(self._mentions, names))
        if not isinstance(given.value, str):
            return given.value in (0, 1) or is_derived(given.value, self._numbers, self._numbers)
        if given.is_number_or_day:
            local = RowState(self._told.today, self._parser.reader.facts.timezone).day(given.value)
            days = {str(day)[:10] for day in (given.value, local)}
            is_today = bool(given.step.time) and f"{given.step.time:%Y-%m-%d}" in days
            return is_today or any(map(self._told.may_give_day, days))
        squeezed = "".join(words(given.value))
        return self._mentions(given.value) or (len(squeezed) > 5 and squeezed in self._squeezed)

    def _mentions(self, text: str) -> bool:
        """Whether the problem has this text's digits, and most of its words in some form."""
        digits = (word for word in words(text) if word.isdecimal())
        is_close = self._told.hints_at(text, _NAMED_SHARE) and all(map(self._told.has_text, digits))
        return self._told.has_text(text) or is_close

    def _is_in_erp(self, given: CallValue) -> bool:
        """Whether the records that were read hold the value, or it follows from their amounts."""
        if _comparable(given) in self._in_erp:
            return True
        if given.model or isinstance(given.value, str):
            return False
        is_rare = abs(given.value) >= _LEAST_RARE or given.value != int(given.value)
        operands = self._numbers | self._amounts if is_rare else self._numbers
        return is_derived(given.value, operands, self._numbers | self._amounts)

    async def _read_replies(self, trace: Sequence[Event]) -> None:
        """Remember what the solution read, and what it found by searching for something given."""
        for event in (each for each in trace if isinstance(each, CallEvent)):
            call = event.call
            if call.method == "search" and self._is_guided(event):
                self._in_erp |= {(call.model, key) for key in event.value or ()}
            elif call.method in ("read", "search_read"):
                fields = await self._parser.fields(call.model) if call.model else {}
                for row in event.value or ():
                    self._remember_row(row, fields)

    def _is_guided(self, search: CallEvent) -> bool:
        """Whether a search uses given terms, and does not just take the first of several."""
        terms = [each for each in (search.call.args or [[]])[0] if isinstance(each, list)]
        if terms and search.call.kwargs.get("limit") and not search.call.kwargs.get("order"):
            return False
        texts = [text for *_, value in terms for text in leaves(value, str)]
        was_read = any(_normalized_text(text) in self._in_erp for text in texts)
        is_told = any(self._mentions(text) or self._told.has_day(text[:10]) for text in texts)
        return not texts or was_read or is_told

    async def _read_records(self, records: Sequence[_Record]) -> list[_Record]:
        """Read and remember these records, and return the records that are their lines."""
        by_model: dict[str, dict[Json, None]] = {}
        for model, key in records:
            if model and key and not model.startswith(self._parser.rules.technical_models):
                by_model.setdefault(model, {})[key] = None
        lines: list[_Record] = []
        known = self._parser.rules.names
        to_many = (*known.related_lines, *known.taxes)
        for model, keys in by_model.items():
            fields = await self._parser.fields(model)
            names = [n for n, f in fields.items() if f["type"] in _PLAIN or n in to_many]
            for row in await self._read_rows(model, list(keys)[:_MOST_READ], names):
                self._remember_row(row, fields)
                lines += _linked_records(row, fields, known.related_lines)
        return lines

    def _remember_row(self, row: Json, fields: Json) -> None:
        self._in_erp.update(_linked_records(row, fields, row))
        for name, value in row.items():
            field_info = fields.get(name, {})
            if isinstance(value, str):
                self._in_erp.add(_normalized_text(value))
            elif field_info.get("type") in _AMOUNTS and name != "id" and value:
                self._amounts.add(round(abs(value), 4))
            elif type(value) is int and name != "id" and not field_info.get("relation"):
                self._in_erp.add(value)

    async def _read_rows(self, model: str, keys: list[Json], names: list[str]) -> Json:
        with suppress(BadInput):
            return await self._parser.reader.read(model, "read", keys, names or ["id"], load="")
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
    pairs = ((a, b) for a in firsts - {0} for b in seconds - {0, a})
    if any(is_near(result) for a, b in pairs for result in _arithmetic_results(a, b)):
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
    """Return a key to compare by: an id with its model, a time's day, or a text's words."""
    if given.model:
        return given.model, given.value
    return _normalized_text(given.value) if isinstance(given.value, str) else given.value


def _normalized_text(text: str) -> str:
    return text[:10] if DAY.match(text) else "".join(words(text))


def _linked_records(row: Json, fields: Json, names: Iterable[str]) -> Iterator[_Record]:
    for name in names:
        if model := fields.get(name, {}).get("relation"):
            yield from ((model, key) for key in leaves(row.get(name), int) if type(key) is int)
