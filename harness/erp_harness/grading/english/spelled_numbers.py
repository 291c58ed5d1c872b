"""Turns numbers and days that are spelled in words into digits."""

import re

from erp_harness.grading.english.tokens import MONTH

NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = dict(zip(NUMBER_WORDS + _TENS, [*range(20), *range(20, 100, 10)], strict=True))
_WORD = "(?:" + "|".join([*_WORDS, "hundred", "thousand", "grand"]) + r")\b"
_SPELLED = re.compile(
    rf"\b(?:\d+(?:\.\d)? (?=hundred|thousand|grand\b))?{_WORD}(?:(?:,? and a half|,? and"
    rf"|,)?[ -]{_WORD})*"
)
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", *(f"{word}th" for word in NUMBER_WORDS[13:]), "twentieth"),
)
_DAYS = {word: n for n, word in enumerate(_ORDINALS, 1)} | {"thirtieth": 30}
_ORDINAL = rf"(?:(?P<tens>twenty|thirty)[ -])?(?P<unit>{'|'.join(_DAYS)})\b"
_SPELLED_DAYS = (
    re.compile(rf"(?P<lead>\b){_ORDINAL}(?= (?:of )?(?!may\b){MONTH}\b)"),
    re.compile(rf"(?P<lead>\b(?!may\b){MONTH}\b (?:the )?|[a-z]{{3}}day,? the ){_ORDINAL}"),
    re.compile(rf"(?P<lead>\b(?:on|for|to) the )(?!first|second|third){_ORDINAL}(?=\W*$|,)"),
)
_DOZENS = re.compile(r"\b(half a|a half|a|one|two|three|four|five)[ -]dozen\b")


def with_digits(sentence: str) -> str:
    """Write the spelled numbers as digits. A bare "one" is often a pronoun, and stays."""
    for days in _SPELLED_DAYS:
        sentence = days.sub(_day_in_digits, sentence)
    text = _DOZENS.sub(lambda m: str(6 if "half" in m[1] else 12 * _WORDS.get(m[1], 1)), sentence)
    return _SPELLED.sub(_number_in_digits, text)


def _day_in_digits(match: re.Match[str]) -> str:
    return f"{match['lead']}{_WORDS.get(match['tens'], 0) + _DAYS[match['unit']]}th"


def _number_in_digits(match: re.Match[str]) -> str:
    if match[0] in ("one", "grand"):
        return match[0]
    total, part = 0.0, 0.0
    for word in re.findall(r"[a-z]+|[\d.]+", match[0]):
        if word == "hundred":
            part = (part or 1) * 100
        elif word in ("thousand", "grand"):
            total, part = total + (part or 1) * 1000, 0
        else:
            part += float(word) if word[0].isdigit() else {**_WORDS, "half": 0.5}.get(word, 0)
    return f"{total + part:.0f}"
