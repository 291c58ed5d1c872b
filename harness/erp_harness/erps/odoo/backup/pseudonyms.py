"""Finds values in any text, however they are spaced, cased or escaped, and puts stand-ins there."""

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
    return "".join(_TOKEN.findall(text)).casefold()


def _as_letter(entity: re.Match[str]) -> str:
    return letter if (letter := html.unescape(entity[0])).isalnum() else entity[0]


class Pseudonyms:
    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        """Each value comes with the name of its field. Equal values get one stand-in."""
        self._by_key: dict[str, str] = {}
        self._phones: dict[str, str] = {}
        for field, value in values:
            key = _key(value) or value
            if key not in self._by_key:
                self._by_key[key] = self._stand_in(field, value, key)
        self._sought = sorted(filter(_is_telling, self._by_key))

    def _stand_in(self, field: str, value: str, key: str) -> str:
        number = len(self._by_key) + 1
        if re.fullmatch(r"[^@\s]+@[^@\s]+", value.strip()):
            return f"masked{number:06}@masked.example"
        if re.search("phone|mobile|fax", field) and key.isdigit() and len(key) >= _PHONE_END:
            # No country has the code 999.
            return self._phones.setdefault(key[-_PHONE_END:], f"+999{number:09}")
        # One word in capitals is what Odoo's own sanitising, as of an account number, leaves alone.
        return f"{_key(field).upper()}{number:06}"

    def of(self, value: str) -> str:
        """For a value that was given."""
        return self._by_key.get(_key(value) or value, value)

    def within(self, written: str) -> str:
        text = re.sub(r"&#?\w+;", _as_letter, written)
        tokens = [token for token in _TOKEN.finditer(text) if token[1]]
        parts, done, at = [], 0, 0
        while at < len(tokens):
            end, stand_in = self._longest(text, tokens, at)
            if stand_in:
                if end - at == len(tokens) and "<" not in text:
                    return stand_in
                before = text[done : tokens[at].start()]
                parts += [before.rstrip("+(") if stand_in[0] == "+" else before, stand_in]
                done = tokens[end - 1].end()
                parts += _EMPHASIS.findall(text, tokens[at].start(), done)
            at = end
        return "".join([*parts, text[done:]]) if parts else written

    def _longest(self, text: str, tokens: Sequence[re.Match[str]], start: int) -> tuple[int, str]:
        """Where the longest value that begins at this token ends, and its stand-in."""
        found, key = (start + 1, ""), ""
        for at in range(start, len(tokens)):
            if at > start:
                gap = _EMPHASIS.sub("", text[tokens[at - 1].end() : tokens[at].start()])
                if len(gap) > _WIDEST_GAP or "<" in gap or ">" in gap:
                    break
            key += tokens[at][1].casefold()
            place = bisect_left(self._sought, key)
            nearest = self._sought[place] if place < len(self._sought) else ""
            dialled = key.isdigit() and len(key) <= _LONGEST_PHONE
            if nearest == key:
                found = at + 1, self._by_key[key]
            elif dialled and key[-_PHONE_END:] in self._phones:
                found = at + 1, self._phones[key[-_PHONE_END:]]
            elif not dialled and not nearest.startswith(key):
                break
        return found


def _is_telling(key: str) -> bool:
    """A shorter value would be found in texts that have nothing to do with it."""
    return len(key.encode()) >= (_SHORTEST_NUMBER if key.isdigit() else _SHORTEST_BYTES)
