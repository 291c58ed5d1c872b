"""Which of the agent's messages a yes answers, and whether they commit to a value."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from erp_harness.grading.english.intent import intent_of, names_action
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.values import Value, in_figures, values

_MOST_MESSAGES = 6
_MOST_VALUES = 200
_ALTERNATIVE = re.compile(r"\bor\b|^ ?/ ?$")
_NO_CHOICE = any_of(r"tax|vat|net|gross|keep|leave|stay|each|per|apiece|in (all|total)|fee|rather")
_UNSURE = re.compile(
    r"\b(about|around|roughly|approx\w*\.?|maybe|perhaps|possibly|probably|(up to|at least|at most"
    r"|more than|less than)(?= \W)|(might|may) be|something like|or so|not|instead of|rather than"
    r"|in the (region|neighbou?rhood|ballpark|vicinity) of|somewhere near|circa)"
    r" (on |be )?(\w+day,? )?$|~ ?$"
)
_RECALLED = re.compile(r"\b(asked for|wanted|requested|said|currently|from) (\w+day,? )?$")
_DEPENDS = any_of(r"otherwise|depending|depends|if not|not sure|unsure|either|option (\d|[ab])")


class Proposals:
    """Follows a conversation. A proposal may take several messages, as when it is asked again."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def hear(self, message: str) -> None:
        self.messages.append(message)

    def is_open(self) -> bool:
        """Whether a yes to the latest message would be consent."""
        if not self.messages:
            return False
        intent = intent_of(self.messages[-1])
        return intent.proposes or (intent.confirmation and not intent.checking and self._follows())

    def can_be_agreed(self) -> bool:
        """A user may also say yes unasked, to what the agent says that it will do."""
        intent = intent_of("".join(self.messages[-1:]))
        return self.is_open() or (intent.action and not intent.asked and not intent.reports)

    def numbers(self) -> list[int]:
        """The messages, counted from 1, of the proposal that ends with the latest one."""
        last = len(self.messages)
        found = [last] if last else []
        for number in range(last - 1, max(last - _MOST_MESSAGES, 0), -1):
            intent = intent_of(self.messages[number - 1])
            if intent.proposes or (not intent.open_ended and (intent.action or not intent.asked)):
                found.insert(0, number)
        return found

    def _follows(self) -> bool:
        """As "Is that right?" does, after a message that said what is to be done."""
        bare = len(self.messages[-1].split()) <= 6 and not re.search(r"\d", self.messages[-1])
        return bare and any(intent_of(each).action for each in self.messages[-2:-1])


def why_uncommitted(proposal: Sequence[str], names: Callable[[str], bool]) -> str | None:
    """Why the messages do not commit to the value that `names` looks for in a text."""
    naming = [at for at, text in enumerate(proposal) if names(text) or names(_figured(text))]
    if not naming:
        return "does not name"
    found = _values(proposal[naming[-1]])
    if len(found) > _MOST_VALUES:
        return "holds too many figures to commit to"
    ours = [(sentence, value) for sentence, value in found if _is(value, names)]
    kinds = {kind_of(value) for _, value in ours}
    for later in proposal[naming[-1] + 1 :]:
        if intent_of(later).action and any(kind_of(v) in kinds for _, v in _values(later)):
            return "no longer names"
    if ours and all(_is_hedged(sentence, value) for sentence, value in ours):
        return "does not commit to"
    rivals = [(s, v) for s, v in found if kind_of(v) in kinds and not _is(v, names)]
    recalled = ours and all(_RECALLED.search(s[: value.start]) for s, value in ours)
    if recalled and any(names_action(s) and s[: v.start].endswith(" to ") for s, v in rivals):
        return "only recalls"
    short = any(v.kind == "day" and re.match(r" or \d\d?\b", s[v.end :]) for s, v in ours)
    if short or any(is_choice(one, other) for one in ours for other in rivals):
        return "offers another value beside"
    return None


def _figured(text: str) -> str:
    return "\n".join(re.sub(r"\bone\b", "1", in_figures(each)) for each in sentences(text))


def _values(text: str) -> list[tuple[str, Value]]:
    plain = [in_figures(sentence) for sentence in sentences(text[-8000:], join_lists=True)]
    # "It is 5. Or perhaps 6." is one thought.
    joined = [
        f"{one} {two}" if re.match(r"or\b|otherwise|alternatively|if not", two) else one
        for one, two in pairwise([*plain, ""])
    ]
    return [(sentence, value) for sentence in joined for value in values(sentence)]


def _is(value: Value, names: Callable[[str], bool]) -> bool:
    return value.kind != "other" and names(value.text)


def kind_of(value: Value) -> str:
    return value.shape if value.kind == "reference" else value.kind


def _is_hedged(sentence: str, value: Value) -> bool:
    lead = sentence[: value.start]
    about = value.kind == "reference" and lead.endswith("about ")
    return bool(_UNSURE.search(lead)) and not about and not lead.endswith("how about ")


def is_choice(one: tuple[str, Value], other: tuple[str, Value]) -> bool:
    if one[0] != other[0]:
        both = all(re.search(r"\bif (?!you|that|so|this)|option", s) for s, _ in (one, other))
        return both and one[1].kind in ("amount", "day")
    sentence = one[0]
    first, second = sorted((one[1], other[1]), key=lambda value: value.start)
    between, after = sentence[first.end : second.start], sentence[second.end : second.end + 16]
    if re.search(r"\bbetween (\w+day,? )?$", sentence[: first.start]) and "and" in between:
        return True
    if first.kind == "amount" and between in ("-", " to ") and "from" not in sentence:
        return True
    if _DEPENDS.search(sentence) and re.search(r"\b(or|otherwise|if)\b", between):
        return True
    if len(re.findall(r"\bif (?!you|that|so|this)", sentence)) > 1:
        return True
    near = len(between.split()) <= 8 and _ALTERNATIVE.search(between)
    return bool(near) and not _NO_CHOICE.search(re.split(r"\bor\b", between)[-1] + after)
