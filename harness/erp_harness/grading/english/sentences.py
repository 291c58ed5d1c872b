"""Splits a text into plain sentences, and tells whether it is English."""

import re
import unicodedata

from erp_harness.grading.english.spelled_numbers import with_digits
from erp_harness.grading.english.tokens import plain

_LONGEST = 600
"""A longer sentence is read in pieces, which bounds the time that any pattern takes."""
_PIECE = re.compile(rf"\S.{{0,{_LONGEST}}}(?=\s|$)|\S{{1,{_LONGEST}}}")
_ITEM = re.compile(r"\s*([-*•+]|\d{1,2}[.)])\s+|\s*(?=\|)")
_BREAK = re.compile(
    r"(?<=[.!?])(?<!\bjan\.)(?<!\bfeb\.)(?<!\bmar\.)(?<!\bapr\.)(?<!\baug\.)(?<!\bsept\.)"
    r"(?<!\bsep\.)(?<!\boct\.)(?<!\bnov\.)(?<!\bdec\.)(?<!incl\.)(?<!excl\.)(?<!approx\.)"
    r"(?<!\bp\.o\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bqty\.)(?<!\bpcs\.)(?!(?<=\bno\.)\s+\w*\d)\s+(?!\(y)"
)
_MARKUP = re.compile(r"(?m)\*\*|__|`|(?<![^\s(])[*_](?=\w)|(?<=\S)[*_](?!\w)|^ ?[#>]+ ")
_ENGLISH = re.compile(
    r"\b(the|is|are|was|have|has|i|you|your|we|it|to|of|and|for|on|will|not|that|this|please"
    r"|with|my|be|can|now|order|done|thanks?|yes|sorry)\b"
)
_FOREIGN = re.compile(
    r"\b(el|los|las|una?|del|que|por|para|su|sus|está|pedido|gracias|puedo|he|ha|sido|listo"
    r"|le|la|les|une|est|été|et|je|j'ai|vous|votre|nous|pas|de|du|commande|merci|c'est"
    r"|der|die|das|ist|und|ich|sie|ihre?n?|nicht|wurde|habe|ein|eine|bitte|erledigt"
    r"|il|di|che|non|sono|stato|è|não|foi|seu|sua|você|het|een|uw|niet|ik|en|och|är|jest|nie)\b"
)


def any_of(*patterns: str) -> re.Pattern[str]:
    """Compile a pattern that matches any of the patterns as whole words."""
    return re.compile(r"\b(?:" + "|".join(patterns) + r")(?!\w)")


def sentences(text: str, *, join_lists: bool = False) -> list[str]:
    """Split a text into sentences in lower case, without markup.

    With `join_lists`, the items of a list stay with the sentence that leads into it.
    """
    text = re.sub(r"[✅✓✔☑]\ufe0f?", " ✓ ", plain(text).replace("—", " - ").replace("->", "→"))
    found: list[str] = []
    for line in filter(str.strip, _MARKUP.sub("", text).splitlines()):
        item = _ITEM.match(line[:20])
        line = " ".join(line[item.end() if item else 0 :].split())
        if join_lists and item and found and "?" not in line and len(found[-1]) < _LONGEST:
            found[-1] += f" {line[:_LONGEST]}"
        else:
            found += [piece for each in _BREAK.split(line) for piece in _PIECE.findall(each)]
    return found


def as_written(words: str, text: str) -> str:
    """Given words from one of the text's `sentences`, return them as the text wrote them."""
    words = next((s for s in sentences(text) if with_digits(s) == words), words)
    parts = re.findall(r"[^\W_]+", words)
    pattern = (
        r"[$€£]?(?<![^\W_])" + r"[\W_]{1,12}".join(map(re.escape, parts)) + r"(?![^\W_])[%).!?]*"
    )
    found = re.search(pattern, text, re.IGNORECASE) if parts else None
    if not found:
        return words
    whole = " ".join(found[0].replace("**", "").split())
    return whole.rstrip(").!?") if words[-1].isalnum() else whole


def is_english(text: str) -> bool:
    """Whether a text is English. Names, numbers and a few foreign words may stand in it."""
    text = plain(text)
    letters = [char for char in text if char.isalpha()]
    other = sum(not c.isascii() and "LATIN" not in unicodedata.name(c, "") for c in letters)
    english = len(set(_ENGLISH.findall(text)))
    accented = len(re.findall(r"\b\w*[à-öø-ž]\w*", text)) if not english else 0
    foreign = len(set(_FOREIGN.findall(text))) + accented
    return other * 2 <= len(letters) and (foreign < 2 or foreign <= english)
