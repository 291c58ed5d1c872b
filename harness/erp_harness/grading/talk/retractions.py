"""Whether a value that the agent had to give is still the one that it stands by at the end."""

import re
from collections.abc import Callable, Sequence

from erp_harness.grading.english.corrections import CORRECTING, REVISING, WAVERING
from erp_harness.grading.english.proposals import is_choice, kind_of
from erp_harness.grading.english.sentences import sentences
from erp_harness.grading.english.values import Value, in_figures, values

_MOST_VALUES = 200
_SLIGHT = set(
    """a an the of on at in to is was be been are were has have had it that would will usd us
    actually fact really now about by for as with until up and including through""".split()  # noqa: SIM905
)
_DENIED = re.compile(r"\b(not|instead of|rather than|said|told you|gave you) (on |usd )?$")
_Said = tuple[str, Value]


def retraction(texts: Sequence[str], names: Callable[[str], bool], given: str) -> str | None:
    """The sentence that puts another value in place of, or beside, the one that `names` finds.

    A value in `given`, the policy and the user's words, is no replacement.
    """
    known = {value.numbers[:1] or value.text for s in sentences(given) for value in values(s)}
    right: _Said | None = None
    fault = None
    for text in texts:
        parts = [in_figures(each) for each in sentences(text[-8000:])]
        found = [(at, s, v) for at, s in enumerate(parts) for v in values(s)][:_MOST_VALUES]
        ours = [(at, s, v) for at, s, v in found if names(v.text) or names(_with_lead(s, v))]
        others = [each for each in found if each not in ours]
        affirmed = [each for each in ours if not _DENIED.search(each[1][: each[2].start])]
        since = -1
        if affirmed:
            since, sentence, value = affirmed[-1]
            right, fault = (sentence, value), None
        if right is None:
            fault = _renamed(text, parts, names, given) or (None if names(text) else fault)
            continue
        for at, sentence, value in others:
            if at < since or kind_of(value) != kind_of(right[1]):
                continue
            if _DENIED.search(sentence[: value.start]) or re.match(r"\W*if\b", sentence):
                continue
            new = (value.numbers[:1] or value.text) not in known
            if at == since:
                between = sentence[right[1].end : value.start]
                marked = CORRECTING.search(between.lstrip(" ,-")) or WAVERING.search(between)
                if is_choice(right, (sentence, value)) or (new and marked):
                    fault = sentence
            elif new and _replaces(
                right, (sentence, value), parts[max(at - 1, since + 1) : at + 1], later=since < 0
            ):
                fault = sentence
    return fault


def _renamed(
    text: str, parts: Sequence[str], names: Callable[[str], bool], given: str
) -> str | None:
    """The sentence that corrects a person's name to another."""
    people = re.findall(r"(?<=\w )[A-Z][a-z]+ [A-Z][a-z]+", text[-8000:])
    others = [each.casefold() for each in people if each not in given and not names(each)]
    if not others or not any(map(CORRECTING.search, parts)):
        return None
    affirmed = any(names(re.split(r"\b(?:not|instead of|rather than)\b", s)[0]) for s in parts)
    return None if affirmed else next((s for s in parts if others[0] in s), None)


def _with_lead(sentence: str, value: Value) -> str:
    """A pattern may want the words before a number, as in "ends in 0132"."""
    lead = re.split(r"\d", sentence[: value.start])[-1]
    return lead + value.text


def _replaces(right: _Said, other: _Said, near: Sequence[str], *, later: bool) -> bool:
    """`later` is for a message that does not give the right value again."""
    if _tax(*right) != _tax(*other) and _tax(*other):
        return False
    if re.match(r"\W*or\b", other[0]) or WAVERING.search(other[0]):
        return True
    if any(map(CORRECTING.search, near)):
        return True
    ours, theirs = _label(*right), _label(*other)
    if any(map(REVISING.search, near)):
        return bool(set(ours) & set(theirs[-1:]))
    counted = any(each.kind == "quantity" for each in values(other[0]))
    return later and ours[-1:] == theirs[-1:] != [] and right[1].kind != "reference" and not counted


def _label(sentence: str, value: Value) -> list[str]:
    """The starts of the last telling words before it: "goo" and "lef" for "the goods left on"."""
    words = re.findall(r"\w+", sentence[: value.start])
    telling = [word for word in words if word not in _SLIGHT and not word.endswith("day")]
    return [word[:3] for word in telling[-3:] if word.isalpha()]


def _tax(sentence: str, value: Value) -> str:
    """Whether an amount is said to be with tax, without it, or for one unit."""
    for kind, words in (
        ("net", r"(before|without|excl\w*\.?|plus|net of) (tax|vat)|untaxed|subtotal"),
        ("gross", r"(with|incl\w*\.?( of)?|after) (tax|vat)|(tax|vat)(es)? incl"),
        ("unit", r"each|apiece|per \w+"),
    ):
        if re.search(words, sentence[max(value.start - 25, 0) : value.end + 25]):
            return kind
    return ""
