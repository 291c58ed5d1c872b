"""Finds the words, numbers and dates in what an agent wrote, however it spelled them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

_CODES = ("USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "CNY", "MXN", "SEK")
_CURRENCIES = {
    **{code.casefold(): code for code in _CODES},
    **dict.fromkeys(("€", "euro", "euros"), "EUR"),
    **dict.fromkeys(("$", "dollar", "dollars"), "$"),
    "£": "GBP",
    "₹": "INR",
}
_DOLLARS = {"$", "USD", "CAD", "AUD", "MXN"}
_CODE = "|".join(name for name in _CURRENCIES if len(name) == 3)
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept)"
_TIME = r"(?:[t ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z|[+-]\d\d:?\d\d)?)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_END = r"(?![\w@]|[-/.:,']\d|[-/.]\w)"
_DATE = (
    rf"(?P<date>\d{{4}}([-/.])\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)|{_DAY}(?: of "
    rf"|\.? |-){MONTH}(?:\.?,? \d{{4}}|-\d{{4}}|-\d\d)|{MONTH}\.? {_DAY},? \d{{4}}){_TIME}{_END}"
)
_DIGITS = (
    r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?"
    r"|\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+(?:[.,]\d+)?(?:e[-+]?\d{1,2})?|\.\d+"
)
_NUMBER = (
    rf"(?P<minus>-)?(?P<lead>(?:us)?[$€£₹] ?|(?:{_CODE}) ?)?(?P<inner>-)?(?P<digits>{_DIGITS})"
    rf"(?P<trail>-(?![\w-]))?(?:(?P<unit> ?(?:[$€£₹]|(?:{_CODE}|euros?|dollars?)\b))|{_END})"
)
_TOKEN = re.compile(rf"{_DATE}|{_NUMBER}|(?P<word>\w+(?:(?:[-/.@+&']|[,:](?=\d))\w+)*|[<>~≈≠])")
_LOOKALIKES = str.maketrans("−‐‑–’‘", "----''")


@dataclass(frozen=True)
class Token:
    kind: Literal["word", "number", "date"]
    text: str
    numbers: tuple[Decimal, ...] = ()
    """The likelier reading first: `1,500` is also one and a half."""
    days: tuple[date, ...] = ()
    """Two for `01/02/2026`."""
    currency: str | None = None

    @property
    def is_reference(self) -> bool:
        """Whether this is a document's number, such as `SO12345` or `INV/2026/00001`."""
        return self.kind == "word" and any(map(str.isdigit, self.text))


def plain(text: str) -> str:
    """The text in lower case, without invisible characters and typographic forms."""
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).casefold()
    return "".join(char for char in text if unicodedata.category(char) != "Cf")


def tokens(text: str) -> list[Token]:
    """Split a text into words, numbers and dates. Punctuation between them is dropped."""
    unmarked = re.sub(r"(?<!\w)_+|_+(?!\w)", "", plain(text))
    return [_parse_token(match) for match in _TOKEN.finditer(unmarked)]


def month_in(text: str) -> int | None:
    """The number of the month that a written date names, from 1 to 12."""
    named = re.search(MONTH, text)
    return [name[:3] for name in MONTHS].index(named[0][:3]) + 1 if named else None


def shape_of(reference: str) -> str:
    """The reference with a 0 for each run of digits, so that `so12` and `so345` are equal."""
    return re.sub(r"\d+", "0", reference)


def same_currency(one: str | None, other: str | None) -> bool:
    """Whether two currencies may be the same: none fits any, and `$` any dollar."""
    if one is None or other is None or one == other:
        return True
    return "$" in (one, other) and {one, other} <= _DOLLARS


def _parse_token(match: re.Match[str]) -> Token:
    if match["date"] and (days := tuple(dict.fromkeys(_possible_days(match["date"])))):
        return Token("date", match["date"], days=days)
    if not match["digits"]:
        return Token("word", match[0])
    sign = -1 if match["minus"] or match["inner"] or match["trail"] else 1
    unit = (match["unit"] or match["lead"] or "").strip().replace("us$", "usd")
    numbers = tuple(sign * number for number in _possible_numbers(match["digits"]))
    return Token("number", match[0], numbers, currency=_CURRENCIES.get(unit))


def _possible_numbers(digits: str) -> list[Decimal]:
    """The numbers that digits with commas and points may stand for, the likelier one first."""
    digits = re.sub(r"[ ']", "", digits)
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return [Decimal(digits)]
    head, _, tail = digits.rpartition(marks[-1])
    fraction = Decimal(f"{re.sub('[.,]', '', head)}.{tail}")
    if len(set(marks)) == 2 or not re.fullmatch(r"[1-9]\d{0,2}([.,]\d{2,3})*[.,]\d{3}", digits):
        return [fraction]
    whole = Decimal(re.sub("[.,]", "", digits))
    if len(marks) > 1:
        return [whole]
    return [whole, fraction] if marks == [","] else [fraction, whole]


def _possible_days(text: str) -> Iterator[date]:
    """The days that a written date may stand for: two if day and month can be swapped."""
    parts = [int(part) for part in re.findall(r"\d+", text)]
    if month := month_in(text):
        orders = [(parts[1], month, parts[0])]
    elif re.match(r"\d{4}", text):
        orders = [(parts[0], parts[1], parts[2])]
    else:
        orders = [(parts[2], parts[1], parts[0])]
        if "." not in text:
            orders.append((parts[2], parts[0], parts[1]))
    for year, month, day in orders:
        with suppress(ValueError):
            yield date(year + 2000 * (year < 100), month, day)
