"""Finds the days, amounts, quantities and other values in a sentence of talk."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias

from erp_harness.grading.english.tokens import MONTHS, tokens

Kind: TypeAlias = Literal[
    "day", "amount", "percent", "quantity", "reference", "phone", "street", "other"
]

_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + r"|sept)\b"
_NTH = r"(?:st|nd|rd|th)"
_YEAR = r"(?:,? (?:19|20)\d\d(?![\w]|[.,]\d))?"
_CURRENCY = r"(?:usd|eur|gbp|chf|cad|aud|dollars?|euros?|bucks)"
_FIGURE = r"\d+(?:[.,']\d+| \d{3}(?=[.,]\d\d\b))*"
_VALUE = re.compile(
    r"(?<![\w/@.])(?:"
    r"(?P<email>[\w.+-]+@[\w.-]+)"
    rf"|(?P<day>\d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d)|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)(?!\d)"
    rf"|{_MONTH}\.? (?:the )?\d\d?{_NTH}?(?![\w%]|[.,]\d\d\b){_YEAR}"
    rf"|\d\d?{_NTH}?\.?(?: of |[ -])(?!may (?:be|not|have)){_MONTH}{_YEAR}"
    rf"|\d\d?/\d\d?(?![\w/])|(?<=the )\d\d?{_NTH}\b(?! (?:line|item|floor|attempt|row)))"
    r"|(?P<phone>(?:\+\d{1,3}[ .-]?)?(?:\(?\d{3}\)?[ .-]?)?\d{3}[ -]\d{4}(?!\d)|\+\d{9,})"
    r"|(?P<street>\d{1,5} [a-z]+ (?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd)\b)"
    rf"|(?P<amount>-?(?:(?:us)?[$€£] ?|{_CURRENCY} ?)-?{_FIGURE}(?:k\b)?"
    rf"|-?{_FIGURE}k? ?(?:[$€£](?!\d)|{_CURRENCY}\b)|\d+(?:\.\d)?k\b)"
    r"|(?P<percent>\d+(?:[.,]\d+)? ?(?:%|per ?cent\b|pct\b))"
    r"|(?P<other>\d\d?:\d\d(?::\d\d)?|\d+ ?[ap]m\b|0\d+\b(?![.,]\d)|\d+(?:st|nd|rd|th)\b"
    r"|\d+[ -](?:business |working |calendar )?(?:day|week|month|year|minute|digit)s?\b)"
    r"|(?P<reference>(?!x\d+\b)[a-z]+[-/]?(?:[a-z]+[-/])*\d+(?:[-/]?\w+)*)"
    rf"|x?(?P<figure>-?{_FIGURE})(?=x\b|pcs\b|\b)"
    r")"
)
_LONGEST_FIGURE = 40
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {w: 20 + 10 * n for n, w in enumerate(_TENS)}
_WORD = "(?:" + "|".join([*_WORDS, "hundred", "thousand", "grand"]) + r")\b"
_SPELLED = re.compile(
    rf"\b(?:\d+(?:\.\d)? (?=hundred|thousand|grand\b))?{_WORD}(?:(?:,? and a half|,? and"
    rf"|,)?[ -]{_WORD})*"
)
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", *(f"{word}th" for word in _SMALL[13:]), "twentieth"),
)
_DAYS = {word: n for n, word in enumerate(_ORDINALS, 1)} | {"thirtieth": 30}
_ORDINAL = rf"(?:(?P<tens>twenty|thirty)[ -])?(?P<unit>{'|'.join(_DAYS)})\b"
_SPELLED_DAYS = (
    re.compile(rf"(?P<lead>\b){_ORDINAL}(?= (?:of )?(?!may\b){_MONTH})"),
    re.compile(rf"(?P<lead>\b(?!may\b){_MONTH} (?:the )?|[a-z]{{3}}day,? the ){_ORDINAL}"),
    re.compile(rf"(?P<lead>\b(?:on|for|to) the )(?!first|second|third){_ORDINAL}(?=\W*$|,)"),
)
_DOZENS = re.compile(r"\b(half a|a half|a|one|two|three|four|five)[ -]dozen\b")


@dataclass(frozen=True)
class Value:
    kind: Kind
    text: str
    start: int
    end: int
    numbers: tuple[Decimal, ...] = ()
    """Its readings, without a sign."""

    def is_day(self, day: date) -> bool:
        """In talk the year, and even the month, is often left out."""
        parts = [int(part) for part in re.findall(r"\d+", self.text)]
        if named := re.search(_MONTH, self.text):
            month = [name[:3] for name in MONTHS].index(named[0][:3]) + 1
            return (month, parts[0]) == (day.month, day.day) and parts[1:] in ([], [day.year])
        if len(parts) == 3:
            return any(day in token.days for token in tokens(self.text))
        return parts in ([day.day], [day.month, day.day], [day.day, day.month])

    @property
    def shape(self) -> str:
        """What documents of one kind have in common."""
        return re.sub(r"\d+", "0", self.text)

    @property
    def key(self) -> str:
        """Equal for two spellings of one phone number or street."""
        if self.kind == "phone":
            return re.sub(r"\D", "", self.text)[-7:]
        return self.text.rpartition(" ")[0] if self.kind == "street" else self.text


def values(sentence: str) -> list[Value]:
    """Takes one of `sentences`."""
    return [_value(match) for match in _VALUE.finditer(sentence)]


def in_figures(sentence: str) -> str:
    """With its spelled numbers as figures. "One" is more often a pronoun, and stays."""
    for days in _SPELLED_DAYS:
        sentence = days.sub(_day, sentence)
    sentence = _DOZENS.sub(
        lambda m: str(6 if "half" in m[1] else 12 * _WORDS.get(m[1], 1)), sentence
    )
    return _SPELLED.sub(lambda m: m[0] if m[0] in ("one", "grand") else _figure(m[0]), sentence)


def _day(match: re.Match[str]) -> str:
    return f"{match['lead']}{_WORDS.get(match['tens'], 0) + _DAYS[match['unit']]}th"


def _figure(spelled: str) -> str:
    total, part = 0.0, 0.0
    for word in re.findall(r"[a-z]+|[\d.]+", spelled):
        if word == "hundred":
            part = (part or 1) * 100
        elif word in ("thousand", "grand"):
            total, part = total + (part or 1) * 1000, 0
        else:
            part += float(word) if word[0].isdigit() else {**_WORDS, "half": 0.5}.get(word, 0)
    return f"{total + part:.0f}"


def _value(match: re.Match[str]) -> Value:
    group = match.lastgroup or ""
    text, (start, end) = match[group], match.span(group)
    kinds: dict[str, Kind] = {
        "day": "day",
        "phone": "phone",
        "street": "street",
        "amount": "amount",
        "percent": "percent",
        "reference": "reference",
        "figure": "amount" if re.search(r"[.,]\d\d$|\d[.,]\d{3}", text) else "quantity",
    }
    kind = kinds.get(group, "other")
    if kind not in ("amount", "percent", "quantity"):
        return Value(kind, text, start, end)
    numbers = tuple(_numbers(text)) if len(text) <= _LONGEST_FIGURE else ()
    return Value(kind if numbers else "other", text, start, end, numbers)


def _numbers(text: str) -> Iterator[Decimal]:
    scale = 1000 if re.search(r"\dk\b", text) else 1
    for figure in re.findall(_FIGURE, text)[:1]:
        yield from (number * scale for token in tokens(figure) for number in token.numbers)
