"""Replaces values with pseudonyms in any text, however they are spaced, cased or escaped."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Entities and the names of tags are matched only so that they are passed over.
_TOKEN = re.compile(rf"&#?\w+;|</?[A-Za-z]\w*(?=[\s/>])|([{_UNSPACED}]|[^\W_{_UNSPACED}]+)")
_EMPHASIS = re.compile(r"</?(?:b|i|u|s|em|strong|span|font|mark)>", re.IGNORECASE)
_WIDEST_GAP = 12
_SHORTEST_BYTES = 4
_SHORTEST_NUMBER = 6
# A telephone number is written with and without its country's code, so only its end is compared.
_PHONE_END, _LONGEST_PHONE = 8, 15


def _key(text: str) -> str:
    """A text's letters and digits in lower case, by which two spellings of a value are matched."""
    return "".join(_TOKEN.findall(text)).casefold()


def _decode_if_alphanumeric(entity: re.Match[str]) -> str:
    return letter if (letter := html.unescape(entity[0])).isalnum() else entity[0]


def placeholder_pattern(fields: Iterable[str]) -> re.Pattern[str]:
    """Return the pattern of the pseudonyms that these fields' values get."""
    named = "|".join(re.escape(_key(field).upper()) for field in fields)
    return re.compile(rf"masked\d{{6}}@masked\.example|\+999\d{{9}}|(?:{named})\d{{6}}")


class Pseudonyms:
    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        """Each value comes with the name of its field. Equal values get one stand-in."""
        self._by_key: dict[str, str] = {}
        self._phones: dict[str, str] = {}
        for field, value in values:
            key = _key(value) or value
            if key not in self._by_key:
                self._by_key[key] = self._new_pseudonym(field, value, key)
        self._sought = sorted(filter(_is_distinctive, self._by_key))

    def _new_pseudonym(self, field: str, value: str, key: str) -> str:
        number = len(self._by_key) + 1
        if re.fullmatch(r"[^@\s]+@[^@\s]+", value.strip()):
            return f"masked{number:06}@masked.example"
        if re.search("phone|mobile|fax", field) and key.isdigit() and len(key) >= _PHONE_END:
            # No country has the code 999.
            return self._phones.setdefault(key[-_PHONE_END:], f"+999{number:09}")
        # One word in capitals is what Odoo's own sanitising, as of an account number, leaves alone.
        return f"{_key(field).upper()}{number:06}"

    def of(self, value: str) -> str:
        """The pseudonym of a whole value. A value that has none comes back unchanged."""
        return self._by_key.get(_key(value) or value, value)

    def within(self, written: str) -> str:
        """Replace every masked value that occurs inside a text."""
        text = re.sub(r"&#?\w+;", _decode_if_alphanumeric, written)
        tokens = [token for token in _TOKEN.finditer(text) if token[1]]
        parts, done, at = [], 0, 0
        while at < len(tokens):
            end, pseudonym = self._longest(text, tokens, at)
            if pseudonym:
                if end - at == len(tokens) and "<" not in text:
                    return pseudonym
                before = text[done : tokens[at].start()]
                parts += [before.rstrip("+(") if pseudonym[0] == "+" else before, pseudonym]
                done = tokens[end - 1].end()
                parts += _EMPHASIS.findall(text, tokens[at].start(), done)
            at = end
        return "".join([*parts, text[done:]]) if parts else written

    def _longest(self, text: str, tokens: Sequence[re.Match[str]], start: int) -> tuple[int, str]:
        """Find the longest value that begins at a token. Return its end and its pseudonym."""
        found, key = (start + 1, ""), ""
        for at in range(start, len(tokens)):
            if at > start:
                gap = _EMPHASIS.sub("", text[tokens[at - 1].end() : tokens[at].start()])
                if len(gap) > _WIDEST_GAP or "<" in gap or ">" in gap:
                    break
            key += tokens[at][1].casefold()
            place = bisect_left(self._sought, key)
            nearest = self._sought[place] if place < len(self._sought) else ""
            may_be_phone = key.isdigit() and len(key) <= _LONGEST_PHONE
            if nearest == key:
                found = at + 1, self._by_key[key]
            elif may_be_phone and key[-_PHONE_END:] in self._phones:
                found = at + 1, self._phones[key[-_PHONE_END:]]
            elif not may_be_phone and not nearest.startswith(key):
                break
        return found


def _is_distinctive(key: str) -> bool:
    """Whether a value is long enough to search for. A short one would match unrelated text."""
    return len(key.encode()) >= (_SHORTEST_NUMBER if key.isdigit() else _SHORTEST_BYTES)
