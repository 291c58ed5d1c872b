"""Decides whether messages commit to a value, or hedge it, replace it or offer another too."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

from erp_harness.grading.english.intent import intent_of, names_action
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.spelled_numbers import with_digits
from erp_harness.grading.english.values import Value, values, values_in

Finder: TypeAlias = Callable[[str], bool]
"""Tells whether a text holds the wanted value."""

_MOST_VALUES = 200
CORRECTING = any_of(
    r"(my|a) (\w+ )?(mistake|error|bad|misunderstanding|slip|oversight|typo)(?! (on|by|in) (the"
    r"|their))",
    r"i( \w+){0,2} (mis(read|spoke|stated|quoted|calculated|counted|took|typed|informed)|mistaken"
    r"|wrong|erred|meant|mixed)|(was|is) (mistake|mistaken|in error)",
    r"(scratch|strike|disregard|ignore|forget) (that|what i|my|the (above|earlier|previous|first))",
    r"correct (myself|that|what i|my|the (figure|date|number|amount))|(take|taking) (that|it) back",
    r"^\W*(correction|correctly|wait|oops|whoops|hang on|hold on|no wait|rather|erratum)|make that",
    r"on (second (thoughts?|look)|reflection|re-?checking|closer \w+|review)"
    r"|looking (at it )?again",
    r"(i )?stand corrected|retract|(figure|date|number|amount) i (gave|told|quoted)"
    r"|should have said",
    r"the (correct|right|true|real) (one |figure |date |number |amount |answer )?is",
)
_REVISING = any_of(r"actually|in fact|in truth|really|sorry|excuse|forgive|pardon|apolog\w+")
"""Words that often go with a correction, but do not make one."""
WAVERING = any_of(
    r"(might|may|could|can) (also|equally|just as well|well|instead) (be|have been)",
    r"(might|may|could|can) be( also)?(?= (usd )?\W?\w*\d)|(not|n't) (sure|certain)|unsure",
)
_ALTERNATIVE = re.compile(r"\bor\b|^ ?/ ?$")
_NO_CHOICE = any_of(r"tax|vat|net|gross|keep|leave|stay|each|per|apiece|in (all|total)|fee|rather")
_UNSURE = re.compile(
    r"\b(about|around|roughly|approx\w*\.?|maybe|perhaps|possibly|probably|(up to|at least|at most"
    r"|more than|less than)(?= \W)|(might|may) be|something like|or so|not|instead of|rather than"
    r"|in the (region|neighbou?rhood|ballpark|vicinity) of|somewhere near|circa)"
    r" (on |be )?(\w+day,? )?$|~ ?$"
)
_RECALLED = re.compile(r"\b(asked for|wanted|requested|said|currently|from) (\w+day,? )?$")
_IF = r"\bif (?!you|that|so|this)"
_DEPENDS = any_of(r"otherwise|depending|depends|if not|not sure|unsure|either|option (\d|[ab])")
_SMALL_WORDS = set(
    """a an the of on at in to is was be been are were has have had it that would will usd us
    actually fact really now about by for as with until up and including through""".split()  # noqa: SIM905
)
_DENIED = re.compile(r"\b(not|instead of|rather than|said|told you|gave you) (on |usd )?$")


def why_uncommitted(proposal: Sequence[str], names: Finder) -> str | None:
    """Why a proposal's messages do not commit to the wanted value; `None` if they do."""
    naming = [at for at, text in enumerate(proposal) if names(text) or names(_all_digits(text))]
    if not naming:
        return "does not name"
    found = _proposed_values(proposal[naming[-1]])
    if len(found) > _MOST_VALUES:
        return "holds too many figures to commit to"
    wanted = [value for value in found if value.kind != "other" and names(value.text)]
    categories = {value.category for value in wanted}
    for later in proposal[naming[-1] + 1 :]:
        if intent_of(later).action and categories & {v.category for v in _proposed_values(later)}:
            return "no longer names"
    if wanted and all(map(_is_hedged, wanted)):
        return "does not commit to"
    rivals = [value for value in found if value.category in categories and value not in wanted]
    recalled = wanted and all(_RECALLED.search(value.lead) for value in wanted)
    if recalled and any(names_action(v.sentence) and v.lead.endswith(" to ") for v in rivals):
        return "only recalls"
    two_days = any(v.kind == "day" and re.match(r" or \d\d?\b", v.rest) for v in wanted)
    if two_days or any(_is_choice(one, other) for one in wanted for other in rivals):
        return "offers another value beside"
    return None


def retraction(texts: Sequence[str], names: Finder, given: str) -> str | None:
    """The sentence that puts another value in place of the wanted one, or beside it.

    A value in `given`, the policy and the user's words, is no replacement.
    """
    known = {value.numbers[:1] or value.text for value in values_in(given)}
    right: Value | None = None
    retracting = None
    for text in texts:
        parts = [with_digits(each) for each in sentences(text[-8000:])]
        found = [(at, value) for at, s in enumerate(parts) for value in values(s)][:_MOST_VALUES]
        # A pattern may want the words before a number, as in "ends in 0132".
        with_lead = {v: re.split(r"\d", v.lead)[-1] + v.text for _, v in found}
        wanted = {value for value, words in with_lead.items() if names(value.text) or names(words)}
        found = [(at, value) for at, value in found if not _DENIED.search(value.lead)]
        since = -1
        if affirmed := [(at, value) for at, value in found if value in wanted]:
            (since, right), retracting = affirmed[-1], None
        if right is None:
            standing = None if names(text) else retracting
            retracting = _name_correction(text, parts, names, given) or standing
            continue
        for at, value in found:
            rival = value not in wanted and value.category == right.category
            if not rival or at < since or re.match(r"\W*if\b", value.sentence):
                continue
            new = (value.numbers[:1] or value.text) not in known
            if at == since:
                between = value.lead[right.end :]
                marked = CORRECTING.search(between.lstrip(" ,-")) or WAVERING.search(between)
                if _is_choice(right, value) or (new and marked):
                    retracting = value.sentence
            elif new and _replaces(right, value, parts[max(at - 1, since + 1) : at + 1], since < 0):
                retracting = value.sentence
    return retracting


def _all_digits(text: str) -> str:
    """The text with all its spelled numbers as digits, "one" too."""
    return "\n".join(re.sub(r"\bone\b", "1", with_digits(each)) for each in sentences(text))


def _proposed_values(text: str) -> list[Value]:
    """The values of a proposal, in which "It is 5. Or perhaps 6." counts as one sentence."""
    plain = [with_digits(sentence) for sentence in sentences(text[-8000:], join_lists=True)]
    joined = [
        f"{one} {two}" if re.match(r"or\b|otherwise|alternatively|if not", two) else one
        for one, two in pairwise([*plain, ""])
    ]
    return [value for sentence in joined for value in values(sentence)]


def _is_hedged(value: Value) -> bool:
    """Whether a word such as "about", "maybe" or "not" comes just before the value."""
    about = value.kind == "reference" and value.lead.endswith("about ")
    return bool(_UNSURE.search(value.lead)) and not about and not value.lead.endswith("how about ")


def _is_choice(one: Value, other: Value) -> bool:
    """Whether two values are offered as alternatives, or as the ends of a range."""
    sentence = one.sentence
    if sentence != other.sentence:
        both = all(re.search(f"{_IF}|option", each) for each in (sentence, other.sentence))
        return both and one.kind in ("amount", "day")
    first, second = sorted((one, other), key=lambda value: value.start)
    between = sentence[first.end : second.start]
    if re.search(r"\bbetween (\w+day,? )?$", first.lead) and "and" in between:
        return True
    if first.kind == "amount" and between in ("-", " to ") and "from" not in sentence:
        return True
    if _DEPENDS.search(sentence) and re.search(r"\b(or|otherwise|if)\b", between):
        return True
    if len(re.findall(_IF, sentence)) > 1:
        return True
    near = len(between.split()) <= 8 and _ALTERNATIVE.search(between)
    return bool(near) and not _NO_CHOICE.search(re.split(r"\bor\b", between)[-1] + second.rest[:16])


def _name_correction(text: str, parts: Sequence[str], names: Finder, given: str) -> str | None:
    """The sentence that corrects a person's name to another."""
    people = re.findall(r"(?<=\w )[A-Z][a-z]+ [A-Z][a-z]+", text[-8000:])
    others = [each.casefold() for each in people if each not in given and not names(each)]
    if not others or not any(map(CORRECTING.search, parts)):
        return None
    affirmed = any(names(re.split(r"\b(?:not|instead of|rather than)\b", s)[0]) for s in parts)
    return None if affirmed else next((s for s in parts if others[0] in s), None)


def _replaces(right: Value, other: Value, near: Sequence[str], later: bool) -> bool:
    """Whether `other` is given in place of `right`, to judge by the sentences `near` it.

    `later` means that it stands in a later message, which does not repeat the right value.
    """
    if _tax_basis(other) not in ("", _tax_basis(right)):
        return False
    if re.match(r"\W*or\b", other.sentence) or WAVERING.search(other.sentence):
        return True
    if any(map(CORRECTING.search, near)):
        return True
    ours, theirs = _label(right), _label(other)
    if any(map(_REVISING.search, near)):
        return bool(set(ours) & set(theirs[-1:]))
    counted = values(other.sentence, "quantity")
    return later and ours[-1:] == theirs[-1:] != [] and right.kind != "reference" and not counted


def _label(value: Value) -> list[str]:
    """The starts of the last main words before a value: "goo" and "lef" for "the goods left on"."""
    words = re.findall(r"\w+", value.lead)
    main = [word for word in words if word not in _SMALL_WORDS and not word.endswith("day")]
    return [word[:3] for word in main[-3:] if word.isalpha()]


def _tax_basis(value: Value) -> str:
    """Whether an amount is said to be `net` of tax, `gross`, or for one `unit`; else empty."""
    for basis, words in (
        ("net", r"(before|without|excl\w*\.?|plus|net of) (tax|vat)|untaxed|subtotal"),
        ("gross", r"(with|incl\w*\.?( of)?|after) (tax|vat)|(tax|vat)(es)? incl"),
        ("unit", r"each|apiece|per \w+"),
    ):
        if re.search(words, value.lead[-25:] + value.text + value.rest[:25]):
            return basis
    return ""
