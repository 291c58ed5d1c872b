"""Reads the sentences of `inbox` back into their purposes and values, from the words alone."""

import re
from datetime import date
from functools import cache
from types import SimpleNamespace

from support.operations import module

days, prose = map(module, ("company/days", "company/prose"))
TAILS = ("week_later", "day_later", "doubled", "taken_back")
_PARTS = ("by_", "to_", "same_", "as_sent", "one_each", "proviso")
_MONTHS = [days.month_name(each)[:3] for each in days.months()]
_DATES = ("day", "first", "last")
_PATTERNS = {
    **dict.fromkeys(_DATES, r"\d+ \w+ 2026|\w+ \d+, 2026"),
    **dict.fromkeys(("count", "percent"), r"\d+"),
    **dict.fromkeys(("number", "order"), r"PO-\d+"),
    **dict.fromkeys(("goods", "finish", "project", "team", "old", "new", "city"), r"\w+"),
    **dict.fromkeys(("product", "buyer", "month"), r"\w+ \w+"),
    "site": r"\w+ (?:office|branch|annex|training center|showroom)",
    "where": r"(?:our|the|one of|whichever|wherever) .+?",
    "firm": r"\w+ \w+ \w+",
    "price": r"[\d,]+\.\d\d",
}
_NAMES = {"works": "works", "keeper": "keepers", "occasion": "occasions", "thing": "awaited"}


def _pattern(phrase):
    seen = []

    def part(match):
        if not (name := match[1]):
            return {"[": "(?:", "]": ")", "|": "|"}.get(match[0], re.escape(match[0]))
        seen.append(name)
        names = "|".join(prose.phrases("common").get(f"inbox_{_NAMES.get(name)}", ()))
        own = f"(?P<{name}>{names or _PATTERNS.get(name, '.+?')})"
        return f"(?P={name})" if seen.count(name) > 1 else own

    return re.sub(r"{(\w+)}|.", part, phrase)


@cache
def _patterns(split, purpose):
    key = purpose if purpose == "taken_back" else f"inbox_{purpose}"
    return [re.compile(_pattern(e), re.I) for e in prose.Voice(split, None).bank(key)]


def _value(name, text):
    if name in _DATES:
        month = _MONTHS.index(re.search(r"[A-Z]\w\w", text)[0]) + 1
        return date(2026, month, int(re.search(r"\d+", text)[0]))
    return int(text) if text.isdigit() else text.lower()


def matched(split, purpose, text, how="fullmatch"):
    """The values in a text, if it is a phrase of this purpose."""
    for pattern in _patterns(split, purpose):
        if match := getattr(pattern, how)(text):
            values = {name: _value(name, each) for name, each in match.groupdict().items()}
            return SimpleNamespace(**values, start=match.start())
    return None


def parsed(split, gist):
    """A sentence's values, with its `purpose` and its `tail`. Idle plans give `None`."""
    tail = ""
    for purpose in TAILS:
        if (found := matched(split, purpose, gist, "search")) and found.start:
            tail, gist = purpose, gist[: found.start - 1]
    if any(matched(split, f"idle_{each}", gist) for each in ("event", "errand")):
        return None
    purposes = [each[6:] for each in prose.phrases(split) if each.startswith("inbox_")]
    purposes = [each for each in purposes if not each.startswith(_PARTS) and each not in TAILS]
    [fact] = (
        SimpleNamespace(**vars(found), purpose=each, tail=tail)
        for each in purposes
        if (found := matched(split, each, gist))
    )
    if hasattr(fact, "span"):
        fact.days = [
            days.later(each, 5 * (tail == "week_later")) for each in _days(split, fact.span)
        ]
    return fact


def _days(split, words):
    words = words.title()
    if one := matched(split, "one_day", words):
        return [one.day]
    span = vars(matched(split, "span", words))
    first = span.get("first") or days.later(span["last"], 1 - span["count"])
    return days.workdays(first, span.get("last") or days.later(first, span["count"] - 1))
