"""Splits a sentence into clauses, and tells which of them state a fact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from erp_harness.grading.english.claims import is_conditional, stated_parts
from erp_harness.grading.english.sentences import any_of

_ASIDE = re.compile(
    r"\b(?:just )?as (?:you |per (?:your |the )?)?(?:\w+ )?(?:request|ask|agree|wish|want|promise"
    r"|instruct|discuss)\w*|\b(?:by|at|on|per) (?:\S+ ){0,3}request\b|\b(?:asked|requested) by\b"
    r"|\b(?:no|not to|don't|do not) (?:worry|worries|problem|fear)\b|\bnot only\b"
    r"|\b(?:just )?to be (?:safe|sure|on the safe side)\b|\bafter all\b|\bfrom (?:my"
    r"|our) (?:side|end)\b"
    r"|\b(?:at no|without(?: any)?|free of) (?:extra )?(?:charge|cost|delay|fee)\b"
    r"|\b(?:please |kindly )?(?:note|be (?:advised|informed|assured)|rest assured) that\b"
    r"|\b(?:i can|(?:pleased|happy|glad) to) (?:confirm|say|report|tell you|inform you"
    r"|advise)(?: that)?"
    r"(?= (?:the|your|an?|it|we|i|\S*\d\S*) .*\b(?:is|are|has|have|was|were)\b)"
    r"|\byou(?:'ll| will) be (?:pleased|glad|happy|delighted) to (?:learn|hear|know)(?: that)?"
    r"|\b(?:just )?this once\b|\bat once\b|\byou(?:'ll| will) (?:find|see)\b"
    r"|\b(?:should|will) (?:already|now)(?= be in your)|\bshould(?= have .*inbox)|\bwhile i was\b"
)
_ASKED_OTHERS = re.compile(
    r"\b(i've|i have|(?<!i )(?<!you )ha(?:s|ve) been)(?: \w+)? (?:asked|requested)"
    r"(?! (?:you|for (?:your|it|the)|already|before)|.*(?:call[ -]?back|\bring|\?))(?= \w).*"
)
_BREAK = re.compile(
    r",(?! ?\d{3})\s*|\s*[()]\s*| (?=(?:and|plus|which|whereby|while|as|since|then) )"
)
_GOES_ON = re.compile(
    r"(?:(?:and|which|then|also|now|already|just|duly) )*(?:has|have|is|are|was|were|been|\w+ed"
    r"|sent|as(?= (?:an? )?(?:bank (?:fee|charge)|bad debt|cash discount|early[ -]payment))"
    r"|(?:usd )?[$€£]?\d[\d,]*\.\d\d(?=\W*$| ?[|:]| (?:is|has|was|\w+ed)\b)|[a-z]+[-/]?\d[\w/-]*"
    r"(?= ?[|:])|in|of|for|to|with|at|on|under|or|nor|\d+(?= [a-z]+( [a-z]+)?\W*$))\b"
)
_FURTHER_WORK = re.compile(
    r"(?:and |then )+(?P<kind>(?:\w+ly |also |then )?(?:\w+ed|sent|left|wrote|written|paid|made|put"
    r"|gave|told|took|rang|spoke) (?:an?|the|their|off|up)\b.*)"
)
_SPEAKER = re.compile(r"i(?:'ve| have)? (?=(?:\w+ly |also |just |now )?(?:\w+ed|sent|paid|made)\b)")
_REASON = re.compile(r"(?:since|as|because|given|seeing|while|although|though)\b")
_SETTING = re.compile(r"(?:on|at|upon|after|next|later|in case|normally|usually)\b")
_FINITE = any_of(r"i|we|is|are|was|were|has|have|stands|got|went|\w+'(s|ve|re)")
_NEGATION = any_of(
    r"no(?!\.? ?\d)|not|nothing|none|never|neither|nor|nobody|\w+n't|cannot|without|nil|zero|0|n/a",
    r"unable|impossible|refrain\w*|refus\w+|declin\w+|den(y|ied)|instead of|rather than|fail\w*",
    r"yet|pending|await\w*|wait\w*|unchanged|untouched|too late|avoid\w*|prevent\w*|skipped|✗|❌",
)
_UNREAL = any_of(
    r"will|shall|would|could|can|may(?! \d)|might|must|should|\w+'(ll|d)|going to|gonna|about to",
    r"needs?|requires?|required|due to be|(has|have|is|are) to|follows?|comes? (after|later)|later",
    r"upon|after|next|afterwards?|soon|shortly|(?<![ap]m )(?<!for )tomorrow|expect\w*|plan\w*"
    r"|propos\w+|intend\w*|try",
    r"gets?|(?<!refund is )being|please|kindly|possible|eligible|allowed|permitted|able|ready (to"
    r"|for)|(on|at) (arrival|receipt)",
    r"ask\w*|request(s|ed|ing)|want\w*|wish\w*|like|hope\w*|say|says|said|mention\w*|claim(s|ed)",
    r"think|thought|believe\w*|assum\w+|suppos\w+|according to|states?|reports?|reported"
    r"|had(?= \w+ed| been)",
    r"^with \S+( \S+)? \w+ed$",
    r"only|policy|rules?|always|usually|normally|generally|automatically|typically|any|anything",
    r"^(had|were|should) (i|we|it|you)|whatever|otherwise|in case|for (goods|orders|items) (that"
    r"|which)",
)
_INFINITIVE = any_of(r"to (be|have|get)")
MANAGED = re.compile(
    r"\b(?:managed|(?:seen|saw|thought it) (?:fit|best)|proceeded|(?:was|were|been) able|decided"
    r"|caused|arranged for|(?:taken|took) the (?:liberty|step|opportunity|precaution|trouble"
    r"|initiative)|made (?:sure|a point)|(?:gone|went) ahead|did)\b"
)


@dataclass(frozen=True)
class Clause:
    text: str
    """With the earlier words that it depends on, such as its subject."""
    start: int
    """Where its own words begin."""

    def is_fact(self, ignoring: tuple[int, int] = (0, 0)) -> bool:
        """Whether the clause states a fact, and no denial, future, offer, rule or hearsay.

        The words within the span `ignoring` are not looked at.
        """
        text = f"{self.text[: ignoring[0]]} {self.text[ignoring[1] :]}".strip()
        if MANAGED.search(text):
            text = _INFINITIVE.sub("", MANAGED.sub("", text))
        return not any(each.search(text) for each in (_NEGATION, _UNREAL, _INFINITIVE))


def clauses(sentence: str) -> Iterator[Clause]:
    """Split a sentence into clauses, and leave out those of a question or a condition."""
    sentence = _ASKED_OTHERS.sub(r"\1 notified", sentence)
    for part in stated_parts(" ".join(_ASIDE.sub("", sentence).split())):
        if is_conditional(part):
            continue
        last: Clause | None = None
        for piece in filter(None, _BREAK.split(part)):
            # In "I paid the bill and issued a credit note", the second verb stands by itself.
            speaker = last and last.is_fact() and _SPEAKER.match(last.text)
            if speaker and (further := _FURTHER_WORK.match(piece)):
                yield (last := Clause(speaker[0] + further["kind"], 0))
                continue
            listed = (
                last is not None
                and not (_REASON.match(last.text) and not re.match("(and|or|nor) ", piece))
                and not last.is_fact()
                and (not _FINITE.search(piece) or _SETTING.match(last.text) is not None)
            )
            lead = f"{last.text[-200:]} " if last and (listed or _GOES_ON.match(piece)) else ""
            yield (last := Clause(lead + piece, len(lead)))
