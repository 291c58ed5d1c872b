"""Finds the days, amounts, quantities and other values in a sentence of talk."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias, cast

from erp_harness.grading.english.sentences import sentences
from erp_harness.grading.english.spelled_numbers import with_digits
from erp_harness.grading.english.tokens import MONTH, month_in, shape_of, tokens

Kind: TypeAlias = Literal[
    "day", "amount", "percent", "quantity", "reference", "phone", "street", "other"
]

_MONTH = rf"{MONTH}\b"
_NTH = r"(?:st|nd|rd|th)"
_YEAR = r"(?:,? (?:19|20)\d\d(?![\w]|[.,]\d))?"
_CURRENCY = r"(?:usd|eur|gbp|chf|cad|aud|dollars?|euros?|bucks)"
_FIGURE = r"\d+(?:[.,']\d+| \d{3}(?=[.,]\d\d\b))*"
_VALUE = re.compile(
    r"(?<![\w/@.])(?:(?P<email>[\w.+-]+@[\w.-]+)|(?P<day>\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)"
    rf"|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)(?!\d)|{_MONTH}\.? (?:the )?\d\d?{_NTH}?(?![\w%]"
    rf"|[.,]\d\d\b){_YEAR}|\d\d?{_NTH}?\.?(?: of |[ -])(?!may (?:be|not|have)){_MONTH}{_YEAR}"
    rf"|\d\d?/\d\d?(?![\w/])|(?<=the )\d\d?{_NTH}\b(?! (?:line|item|floor|attempt|row)))|(?P<phone>"
    r"(?:\+\d{1,3}[ .-]?)?(?:\(?\d{3}\)?[ .-]?)?\d{3}[ -]\d{4}(?!\d)|\+\d{9,})"
    r"|(?P<street>\d{1,5} [a-z]+ (?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd)\b)"
    rf"|(?P<amount>-?(?:(?:us)?[$€£] ?|{_CURRENCY} ?)-?{_FIGURE}(?:k\b)?|-?{_FIGURE}k? ?(?:[$€£]"
    rf"(?!\d)|{_CURRENCY}\b)|\d+(?:\.\d)?k\b)|(?P<percent>\d+(?:[.,]\d+)? ?(?:%|per ?cent\b|pct\b))"
    r"|(?P<other>\d\d?:\d\d(?::\d\d)?|\d+ ?[ap]m\b|0\d+\b(?![.,]\d)|\d+(?:st|nd|rd|th)\b"
    r"|\d+[ -](?:business |working |calendar )?(?:day|week|month|year|minute|digit)s?\b)"
    r"|(?P<reference>(?!x\d+\b)[a-z]+[-/]?(?:[a-z]+[-/])*\d+(?:[-/]?\w+)*)"
    rf"|x?(?P<figure>-?{_FIGURE})(?=x\b|pcs\b|\b))"
)
_LONGEST_FIGURE = 40


@dataclass(frozen=True)
class Value:
    """A day, amount, quantity or other value, with its place in a sentence."""

    kind: Kind
    sentence: str
    start: int
    end: int
    numbers: tuple[Decimal, ...] = ()
    """The numbers that it may stand for, without a sign, the likelier one first."""

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def lead(self) -> str:
        """The part of the sentence before the value."""
        return self.sentence[: self.start]

    @property
    def rest(self) -> str:
        """The part of the sentence after the value."""
        return self.sentence[self.end :]

    @property
    def category(self) -> str:
        """Equal for values that can replace each other, such as two days or two orders' numbers."""
        return shape_of(self.text) if self.kind == "reference" else self.kind

    @property
    def key(self) -> str:
        """A text that is equal for two spellings of one phone number or street."""
        if self.kind == "phone":
            return re.sub(r"\D", "", self.text)[-7:]
        return self.text.rpartition(" ")[0] if self.kind == "street" else self.text

    @property
    def tolerance(self) -> Decimal:
        """How far an amount may be off: two cents if it is written with cents, and else one."""
        return Decimal("0.021" if re.search(r"[.,]\d\d\b", self.text) else 1)

    def is_day_in(self, days: Iterable[date]) -> bool:
        """Whether this is one of the days. Its year, and even its month, may be left out."""
        parts = [int(part) for part in re.findall(r"\d+", self.text)]
        if month := month_in(self.text):
            return any(parts in ([d.day], [d.day, d.year]) for d in days if d.month == month)
        if len(parts) == 3:
            return not {day for token in tokens(self.text) for day in token.days}.isdisjoint(days)
        return any(parts in ([d.day], [d.month, d.day], [d.day, d.month]) for d in days)


def values(sentence: str, kind: Kind | None = None) -> list[Value]:
    """The values, of any kind or of one, in a sentence as `sentences` gives it."""
    found = map(_parse_value, _VALUE.finditer(sentence))
    return [value for value in found if kind in (None, value.kind)]


def values_in(text: str, kind: Kind | None = None, *, spelled: bool = False) -> list[Value]:
    """The values in all sentences of a text. With `spelled`, numbers in words count too."""
    parts = map(with_digits, sentences(text)) if spelled else sentences(text)
    return [value for sentence in parts for value in values(sentence, kind)]


def references(sentence: str) -> set[str]:
    return {value.text for value in values(sentence, "reference")}


def numbers_of(found: Iterable[Value]) -> set[Decimal]:
    return {number for value in found for number in value.numbers}


def _parse_value(match: re.Match[str]) -> Value:
    group = cast(str, match.lastgroup)
    text, kind = match[group], cast(Kind, "other" if group == "email" else group)
    if group == "figure":
        kind = "amount" if re.search(r"[.,]\d\d$|\d[.,]\d{3}", text) else "quantity"
    numbers: tuple[Decimal, ...] = ()
    if kind in ("amount", "percent", "quantity"):
        scale = 1000 if re.search(r"\dk\b", text) else 1
        figure = re.findall(_FIGURE, text)[0] if len(text) <= _LONGEST_FIGURE else ""
        numbers = tuple(number * scale for token in tokens(figure) for number in token.numbers)
        kind = kind if numbers else "other"
    return Value(kind, match.string, *match.span(group), numbers)
