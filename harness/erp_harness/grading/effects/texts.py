"""Compares texts: names and codes by their words, and free text only where it was dictated."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from erp_harness.grading.effects.instructions import Instructions, holds, words
from erp_harness.grading.english.tokens import MONTHS

Severity = Literal["wrong", "doubt"]

NUMBER = "number"
"""The sort of text that holds a counterparty's document number."""
_NOTE = r"(?<!credit )(?<!debit )(?<!delivery )\bnot(e|es|ing)\b(?! that)|\bcomment|\bremark"
CUES: Mapping[str, str] = {
    NUMBER: "",
    "reference": r"\b(reference|ref|memo|communication|source|origin|reason|label|cite|mention)"
    r"|\bquot(e|ing)\b",
    "reason": r"\b(reason|reference|ref)\b",
    "description": r"\b(descri|label|text|word|read|titled?|heading|section)|" + _NOTE,
    "note": r"\b(instruction|descri|terms and|summary|warning|mention|saying|stating)|" + _NOTE,
    "message": r"\b(log|chatter|message|activity|remind|follow[- ]?up|to-?do|attach\b)|" + _NOTE,
}
"""For each sort of free text, the words with which a statement asks for one."""
SAME_AS_BEFORE = r"\b(same|identical|as (before|last time)|unchanged)\b"
_MONTHS = re.compile(rf"\b({'|'.join(map(str.title, MONTHS))}|Q[1-4])\b")
_ABBREVIATIONS = {
    "st": "street",
    "str": "street",
    "ave": "avenue",
    "av": "avenue",
    "rd": "road",
    "blvd": "boulevard",
    "dr": "drive",
    "ln": "lane",
    "ste": "suite",
    "hwy": "highway",
    "pkwy": "parkway",
    "ct": "court",
    "pl": "place",
    "fl": "floor",
    "apt": "apartment",
    "n": "north",
    "s": "south",
    "e": "east",
    "w": "west",
}
_REFERS_BACK = r"\b(it|that|this) (number |code )?(in|as|on|into)\b"
_TOKEN = re.compile(r"\w+(?:[-/.,]\w+)*")
_NO_IDENTIFIER = re.compile(
    r"(19|20)\d\d([-/.]\d\d?){0,2}|(\d\d?[-/.]){1,2}(19|20)?\d\d|[\d,.]*[.,]\d+|\d+(st|nd|rd|th|x|h)"
)


def same_text(column: str, one: str, other: str) -> bool:
    """Whether two names, codes or addresses are equal, apart from how they are written."""
    if "email" in column or column == "login":
        return one.strip().casefold() == other.strip().casefold()
    if "phone" in column or column == "mobile":
        digits = (re.sub(r"\D", "", each).lstrip("0") for each in (one, other))
        short, long = sorted(digits, key=len)
        return short == long or (long.endswith(short) and len(long) - len(short) <= 3 < len(short))
    return _letters_and_digits(column, one) == _letters_and_digits(column, other)


def _letters_and_digits(column: str, text: str) -> str:
    if column == "website":
        text = re.sub(r"^\s*(https?://)?(www\.)?", "", text, flags=re.IGNORECASE)
    short = _ABBREVIATIONS if column.startswith("street") else {}
    return "".join(short.get(word, word) for word in words(text)) or text.strip()


def identifiers(text: str) -> list[str]:
    """Return the document numbers and codes in a text, but not its dates and amounts."""
    numbered = (token for token in _TOKEN.findall(text) if re.search(r"\d", token))
    return [token for token in numbered if len(token) > 2 and not _NO_IDENTIFIER.fullmatch(token)]


def has_identifier(text: str, identifier: str) -> bool:
    """Whether the text holds this number or code, whatever its punctuation."""
    pattern = " ?".join(words(identifier))
    return re.search(rf"\b{pattern}\b", " ".join(words(text))) is not None


def required_phrases(sort: str, wording: str, told: Instructions) -> list[str] | None:
    """What the request says that the text must hold; `None` if it asks for no such text."""
    given = [each for each in identifiers(wording) if told.has_text(each)]
    if sort == NUMBER:
        is_given = told.quotes(wording) or (" " not in wording and told.spells(wording))
        # A sign such as `#` or `$` ends an identifier, but not the number that it is part of.
        rest = re.sub("|".join(map(re.escape, given)), "", wording)
        is_cut = is_given and " " not in wording and re.search(r"\d", rest)
        return [wording] if is_cut else given or ([wording] if is_given else None)
    if told.quotes(wording) and told.asks(CUES[sort]):
        return [wording]
    # The request may refer back to a number: "Their number is R-77. Put it in the memo".
    if asked := [n for n in given if told.asks(CUES[sort], n, int(told.asks(_REFERS_BACK, n, 1)))]:
        return asked
    is_prose = sort in ("note", "message") or told.has_text(wording)
    return [] if is_prose and told.asks(CUES[sort]) and told.hints_at(wording, 0.6) else None


def judge_free_text(
    sort: str,
    ours: str,
    wording: str | None,
    told: Instructions,
    elsewhere: Sequence[str],
    invented: Sequence[str] = (),
) -> Severity | None:
    """Judge the work's text `ours` against `wording`, which the solution typed.

    `elsewhere` are the work's other texts, and `invented` the numbers in `ours` that nothing gives.
    """
    if not wording:
        return "wrong" if sort == NUMBER and invented else None
    wanted = required_phrases(sort, wording, told)

    def is_alike(text: str) -> bool:
        return Instructions(text).hints_at(wording, 0.3)

    if wanted is not None and not _holds_all(ours, wanted):
        moved = any(_holds_all(text, wanted) and (wanted or is_alike(text)) for text in elsewhere)
        return "doubt" if moved and sort not in (NUMBER, "reference") else "wrong"
    if wanted == []:
        mine, theirs, given = _integers_in(ours), _integers_in(wording), told.numbers
        has_other_figures = (theirs - mine) & given and mine - theirs - given - {told.today.year}
        is_dictated = told.asks(CUES[sort], beside=wording)
        if has_other_figures or (is_dictated and not any(map(is_alike, (ours, *elsewhere)))):
            return "wrong"
    if sort != NUMBER or same_text("", ours, wording):
        return None
    return "wrong" if invented else "doubt" if wanted is None else None


def is_outdated(sort: str, copied: str, wording: str, told: Instructions) -> bool:
    """Whether a text that came with a copy should have been written anew."""
    if _other_months(copied, wording):
        return True
    if told.asks(SAME_AS_BEFORE) and not wording:
        return False
    if sort == "note" and not _integers_in(copied) <= told.numbers:
        return True
    is_asked = bool(wording) and required_phrases(sort, wording, told) == []
    return is_asked and not Instructions(copied).hints_at(wording, 0.6)


def names_another(ours: str, theirs: str, own: Iterable[str], told: Instructions) -> bool:
    """Whether the text has another month than the solution's, or another number of its form."""
    months = _other_months(ours, theirs)
    if months and not any(map(told.has_text, months)):
        return True
    ours_ids = [each for each in identifiers(ours) if each not in own]
    return any(
        _digit_pattern(other) == _digit_pattern(right) and not has_identifier(theirs, other)
        for right in identifiers(theirs)
        if not has_identifier(ours, right) and (told.has_text(right) or not right.isdecimal())
        for other in ours_ids
        if told.has_text(right) or right in own or told.has_text(other)
    )


def _integers_in(text: str) -> set[int]:
    return {int(digits) for digits in re.findall(r"\d{1,15}", text)}


def _other_months(text: str, wanted: str) -> set[str]:
    """Return the text's months if `wanted` names months too, and none of the same."""
    ours, theirs = set(_MONTHS.findall(text)), set(_MONTHS.findall(wanted))
    return ours if theirs and not ours & theirs else set()


def _digit_pattern(identifier: str) -> str:
    return re.sub(r"\d", "0", "".join(words(identifier)))


def _holds_all(text: str, wanted: Iterable[str]) -> bool:
    return bool(text) and all(holds(text, each) or has_identifier(text, each) for each in wanted)
