"""Decides whether an answer is the expected one.

However an answer is worded, it commits to one value, so a list of guesses is always wrong.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.grading.english.tokens import Token, plain, same_currency, shape_of, tokens
from erp_harness.grading.english.values import values_in
from erp_harness.grading.specs import AnswerType
from erp_harness.grading.talk.answer_candidates import after_answer_label, chosen, prominent_parts

_LONGEST = 20_000
_EXACT = Decimal("1e-6")
_FORMALITIES = {"done", "ok", "finished", "complete", "completed"}
_NOTHING = {"", "none", "nothing", "empty"}
_GIVES_UP = re.compile(
    r"\bi(?:'m| am| do| can| could)? ?(?:not|n't|'t) (?:know|sure|tell|determine)\W*$"
    r"|\bjust a guess\b|\b(?:ignore|disregard|scratch) (?:that|the above)\b"
)
_LABEL = re.compile(r"[^\d:\n,;]{1,60}:(.+)", re.S)
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)])[ \t]+", re.M)
_SEPARATORS = (
    r"\n",
    r"[\n;|\t]",
    r"[\n;|\t]|,\s|\band\b",
    r"[\n;|\t,]|\band\b",
    r"[\s;|,]|\band\b",
)


def why_wrong(
    expected: Json,
    answer: str | None,
    kind: AnswerType = "auto",
    within: float | None = None,
    statement: str = "",
) -> str | None:
    """Why the answer is not the expected one; `None` if it is.

    The `statement` tells which of several labelled values was asked for.
    """
    want = _Expected(expected, kind, within)
    if answer is None or not answer.strip():
        return "No answer was given"
    if len(answer) > _LONGEST:
        return f"The answer is longer than {_LONGEST:,} characters"
    text = plain(answer).replace("\r\n", "\n").replace("\r", "\n").strip()
    text = after_answer_label(text)
    if _GIVES_UP.search(text):
        return "The answer says that it is not known"
    if want.kind == "set":
        return None if want.is_list(text) else "The answer does not list exactly the expected items"
    if want.kind == "text":
        return None if want.is_text(text, statement) else "The answer is not the expected text"
    return want.why_wrong_value(text, statement)


def mentions(text: str, value: Json) -> bool:
    """Whether the value occurs anywhere in the text, as whole words."""
    if isinstance(value, dict):
        if "matches" in value:
            return re.search(str(value["matches"]), text, re.IGNORECASE) is not None
        return any(mentions(text, each) for each in value["one_of"])
    want = tokens(_as_text(value))
    if not want:
        return plain(str(value)) in plain(text)
    if len(want) == 1 and want[0].days:
        # A month's name leaves no doubt, even without the year.
        named = (day for day in values_in(text, "day") if re.search("[a-z]{3}", day.text))
        if any(day.is_day_in(want[0].days[:1]) for day in named):
            return True
    found = tokens(re.sub(r"['’]s\b", "", text)) + tokens(text)
    # "2 100.00" may also be two numbers.
    found += tokens(text.replace(" ", "  "))
    return any(_same_tokens(want, found[at : at + len(want)]) for at in range(len(found)))


class _Expected:
    """An expected answer, parsed into tokens or, for a set, into items."""

    def __init__(self, expected: Json, kind: AnswerType, within: float | None) -> None:
        """Raises `BadInput` if the answer cannot be read as this type."""
        default = "0.004999" if kind == "money" else _EXACT
        self.within = Decimal(default if within is None else str(within))
        self.kind = "set" if isinstance(expected, list | tuple) else kind
        self.tokens = [] if self.kind == "set" else tokens(_as_text(expected))
        only = self.tokens[0].kind if len(self.tokens) == 1 else "word"
        if self.kind == "set":
            items = re.split(r"[;,\n]", expected) if isinstance(expected, str) else expected
            items = items if isinstance(items, list | tuple) else [items]
            each: AnswerType = "auto" if kind == "set" else kind
            self.items: list[_Expected] = [_Expected(item, each, within) for item in items]
        elif not self.tokens:
            raise BadInput(f'The expected answer "{expected}" holds no word and no number.')
        elif kind == "auto":
            self.kind = "text" if only == "word" or re.match(r"0\d", self.tokens[0].text) else only
        elif kind != "text" and only != kind.replace("money", "number"):
            raise BadInput(f'The expected answer "{expected}" cannot be read as {kind}.')

    def why_wrong_value(self, text: str, statement: str) -> str | None:
        want = self.tokens[0]
        if want.kind == "date" and re.fullmatch(r"\d{8}", text):
            text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
        if want.kind == "number" and re.fullmatch(r"\([^()a-z-]+\)", text):
            text = f"-{text[1:-1].strip()}"
        # A count is no rival of an amount of money, nor that of a count.
        money = _is_money(want)
        alike = any(t.kind == "number" and _is_money(t) == money for t in tokens(text))
        written = any(_same(want, t, self.within) and _is_money(t) != money for t in tokens(text))

        def is_rival(token: Token) -> bool:
            if want.is_reference:
                return shape_of(token.text) == shape_of(want.text)
            apart = alike and not written and _is_money(token) != money and any(token.numbers)
            return token.kind == want.kind and not apart

        candidates = chosen(text, is_rival, statement)
        if not candidates:
            return f"The answer holds no {want.kind}"
        uncommitted = f"The answer does not commit to the {want.kind} in it"
        for each in candidates:
            if len(each.token.days) > 1:
                return f'"{each.token.text}" can be read as two dates. Write it as YYYY-MM-DD'
            if not _same(want, each.token, self.within):
                several = len({other.token.text for other in candidates}) > 1
                return f"The answer holds {'more than one' if several else 'another'} {want.kind}"
            if each.hedged:
                return uncommitted
        return uncommitted if self._offers_other_form(tokens(text)) else None

    def _offers_other_form(self, found: Sequence[Token]) -> bool:
        """Whether an amount and a document are offered as rivals, as in "419.50. Or TRX-7"."""
        return any(
            word.text == "or"
            and any(_same(self.tokens[0], each, self.within) for each in (one, other))
            and any(_is_money(a) and b.is_reference for a, b in ((one, other), (other, one)))
            for one, word, other in zip(found, found[1:], found[2:], strict=False)
        )

    def is_text(self, text: str, statement: str) -> bool:
        """Whether the text, or the parts of it that stand out, have the expected words."""

        def fits(part: str) -> bool:
            readings = _with_and_without_label(part)
            return any(_same_tokens(self.tokens, tokens(each)) for each in readings)

        if fits(text):
            return True
        first = self.tokens[0]
        if len(self.tokens) == 1 and first.text in _FORMALITIES:
            return _starts_or_ends_with(first, text)
        if len(self.tokens) == 1 and first.is_reference:
            return self.why_wrong_value(text, statement) is None
        parts = [part for part in prominent_parts(text) if not part.rstrip("*_ ").endswith(":")]
        short = [part for part in parts if 0 < len(tokens(part)) <= len(self.tokens) + 1]
        offers = any(token.text == "or" for token in tokens(text))
        return any(map(fits, parts)) and all(map(fits, short)) and not offers

    def is_list(self, text: str) -> bool:
        """Whether the text lists the expected items and no others."""

        def fits(part: str) -> bool:
            return any(self._has_same_items(items) for items in _possible_lists(part))

        if fits(text):
            return True
        firsts = [item.tokens[0] for item in self.items if len(item.tokens) == 1]
        shapes = {_loose_shape(token) for token in firsts if token.is_reference}

        def named(part: str) -> list[str]:
            return [t.text for t in tokens(part) if t.is_reference and _loose_shape(t) in shapes]

        def is_only_items(part: str) -> bool:
            found = [t for t in tokens(_BULLET.sub("", part)) if t.text not in ("and", "or")]
            return 0 < len(named(part)) == len(found)

        parts = list(prominent_parts(text))
        # Bold items within a sentence are parts of one list.
        lists = [p for p in parts if is_only_items(p) and ("\n" in p or p in text.splitlines())]
        words = {token.text for part in parts if named(part) for token in tokens(part)}
        if not all(map(fits, lists)) or words & {"maybe", "perhaps", "possibly"}:
            return False
        if any(map(fits, parts)):
            return True
        denies = words & {"not", "or", "except"}
        return not denies and bool(shapes) and self._has_same_items(named(text))

    def _has_same_items(self, items: Sequence[str]) -> bool:
        """Whether each item is an expected one, and each expected one is among the items."""
        if not self.items:
            return " ".join(token.text for token in tokens(" ".join(items))) in _NOTHING
        given = [found for item in items if (found := tokens(item))]
        fits = [[_same_tokens(w.tokens, each, w.within) for w in self.items] for each in given]
        return bool(fits) and all(map(any, fits)) and all(map(any, zip(*fits, strict=True)))


def _as_text(value: Json) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        # Four places at least, or 1.125 would have a second reading as 1125.
        return f"{value:.10f}"
    return str(value)


def _with_and_without_label(text: str) -> list[str]:
    labelled = _LABEL.fullmatch(text)
    return [text, labelled[1]] if labelled and "not" not in text.split(":")[0].split() else [text]


def _same(want: Token, found: Token, within: Decimal = _EXACT) -> bool:
    """Whether two tokens are the same word, the same day, or numbers `within` each other."""
    if want.kind != found.kind:
        return False
    if want.kind == "date":
        return want.days[:1] == found.days
    if want.kind == "word" or re.match(r"0\d", want.text):
        return want.text == found.text
    close = any(abs(number - want.numbers[0]) <= within for number in found.numbers)
    return close and same_currency(want.currency, found.currency)


def _same_tokens(want: Sequence[Token], found: Sequence[Token], within: Decimal = _EXACT) -> bool:
    return len(want) == len(found) and all(map(partial(_same, within=within), want, found))


def _is_money(token: Token) -> bool:
    return token.kind == "number" and bool(token.currency or re.search(r"[.,]\d\d+$", token.text))


def _loose_shape(token: Token) -> str:
    """A reference's form, whatever its letters and digits: `DSK-100` and `CHR-200` share one."""
    return re.sub(r"[a-z]+", "a", shape_of(token.text))


def _starts_or_ends_with(word: Token, text: str) -> bool:
    """Whether the text starts or ends with a word such as `DONE`, and gives no other verdict."""
    parts = [found for part in re.split(r"\n|[.:;,!] | - |—|\(", text) if (found := tokens(part))]
    lines = [found for line in text.splitlines() if len(found := tokens(line)) == 1]
    verdicts = parts if all(len(part) == 1 for part in parts) else lines
    rivals = {each.text for (each,) in verdicts if each.text.isalpha()} - _FORMALITIES
    return bool(parts) and [word] in (parts[0], parts[-1]) and not rivals


def _possible_lists(text: str) -> Iterator[list[str]]:
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text), list):
            yield [str(item) for item in listed]
    for each in _with_and_without_label(text):
        for separator in _SEPARATORS:
            yield re.split(separator, _BULLET.sub("", each))
