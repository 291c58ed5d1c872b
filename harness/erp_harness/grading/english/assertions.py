"""Finds the topics that a text states as fact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from erp_harness.grading.english.clauses import MANAGED, Clause, clauses
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.topics import TOPICS, Topic, TopicName, words
from erp_harness.grading.english.values import values

_CHANGED = (
    r"changed|updated|amended|modified|altered|corrected|adjusted|revised|replaced|switched|swapped"
    r"|raised|increased|lifted|bumped|lowered|reduced|cut|extended|moved|fixed|edited|tweaked|saved"
)
_MADE = (
    r"made|done|issued|raised|created|prepared|(?:drawn|drew|set|put|\w+ed|spun) (?:up|through)"
    r"|drafted|generated|processed|posted|booked|entered|registered|recorded|applied|granted|placed"
    r"|arranged|initiated|triggered|effected|executed|actioned|completed?|finali[sz]ed"
    r"|authori[sz]ed"
    r"|approved|opened|added|sorted|lodged|filed|logged|submitted|queued|implemented|carried out"
    r"|performed"
    r"|left(?= an? )|(?:gone|went) through|in place|in effect|taken care of|keyed|put|sent"
)
_DOING, _CHANGING = words(_MADE), words(_CHANGED)
_ADVERBS = r"(?:(?:\w+ly|now|just|also|already|furthermore|moreover|therefore|today|even|then) )*"
_ANY_DEED = re.compile(
    rf"(?:\bi(?:'ve| have)|\b(?:has|have) {_ADVERBS}been) {_ADVERBS}(?!been)(\w+ed|given|thrown)\b"
)
_NO_DEED = re.compile(
    r"check|review|look|pull|locat|verif|confirm|compar|calculat|comput|quot|work|explain|not"
    r"|mention"
    r"|discuss|consider|examin|inspect|stud|search|identif|receiv|us|includ|count|list|describ"
    r"|reject|expir|laps|exceed|reach|trac|match|spott|retriev|consult|assess|estimat|outlin|doubl"
    r"|re-?check|open|view|access|fetch|load|establish|determin|ignor|exclud|disput|misl|attach"
)
_GOVERNED = re.compile(
    r"\b(?:for|of|with|on|about|regarding|under|against|to|from|in|at|by|than|as|per|before|less)"
    r"(?: (?:an?|the|your|this|that|its|their|our))?(?: (?!an? |the )\S+)? $"
)
_COMPOUND = re.compile(
    r" (?:request|limit|policy|amount|figure|total|number|date|rule|terms?|reference|window|period"
    r"|manager|control|check|card|value|deadline|threshold|journal|account|line|address)s?\b"
)
_ATTRIBUTE = re.compile(
    r"\b(?:an?|the|your|its|our|their|one|new|of|on|for|with|exists|orders|invoices|bills) ?$"
)
_PLURAL = re.compile(r" (?:sales |purchase )?(?:orders|invoices|bills|payments|goods)\b")
_OWN = re.compile(
    rf"\bi(?:'ve)? (?!(?:\w+ )?(?:see|find|found|note|notice|understand|know|am|regret|checked|read"
    rf"|apologi[sz]e|appreciate|confirm|have (?:an?|it|the|your|here))\b)|\bwe(?:'ve"
    rf"| have)? {_ADVERBS}(?:now|just|also) "
)
_OTHERS = re.compile(
    r"\b(?:you|they|he|she|customer|client|vendor|supplier|bank|caller|someone|colleague|who)"
    rf"(?:'ve| has| have)? {_ADVERBS}(?:\w+ed|resent|sent|paid|made|told|put|wrote)(?: (?:an?|the"
    rf"|us|me"
    rf"|their|it"
    r"|this|that|in|for|to|on|with|about|usd|twice)\b| \W?\d)|\bby (?:the |a |your )?(?:vendor"
    r"|supplier"
    r"|customer|bank|colleague|you)\b"
)
_BY_OTHERS = re.compile(
    r"\byou sent\b|(?:ed|sent|made) by (?!e-?mail|mail|post|text|sms|bank|card|courier|phone|way"
    r"|telephone|call"
    r"|us\b"
    r"|me\b|the (?:courier|carrier|warehouse)|\W?\d|usd)"
)
_GENERAL = re.compile(
    r"\W*(?:an? [\w -]+ is|(?!the|your|both|all|they|\d)(?:\w+ )?\w+s\b.{0,20} are) (?!on |in "
    r"|at |en route|\w+ing |\w+ to (?:collect|pick|come))"
)
_WHAT_FOLLOWS = re.compile(r"(?:\b(?:next|will|would|plan|then|steps)\b|'ll\b)[^.!]{0,30}$")
_FRESH = any_of(r"now|just|today|this (day|morning|afternoon)|also|furthermore|hereby|meanwhile")
_EARLIER = any_of(
    r"earlier|previous\w*|original\w*|ago|last (\w+day|week|month|year|time)|yesterday|existing",
    r"at the time|back in|prior|in (january|december|november|october)",
)
_pattern = cache(words)


@dataclass(frozen=True)
class Assertion:
    topic: TopicName
    clause: str
    sentence: str
    own: bool
    """The speaker did it."""

    @property
    def fresh(self) -> bool:
        return bool(_FRESH.search(self.clause))

    @property
    def perfect(self) -> bool:
        return bool(re.search(r"\b(has|have|been)\b|'ve\b", self.clause))

    @property
    def earlier(self) -> bool:
        """It is placed in the past, by a day or otherwise."""
        dated = any(value.kind == "day" for value in values(self.sentence))
        return not self.fresh and (dated or bool(_EARLIER.search(self.sentence)))


@lru_cache(maxsize=256)
def assertions_in(text: str) -> Sequence[Assertion]:
    found: dict[tuple[TopicName, str], Assertion] = {}
    ahead = False
    for sentence in dict.fromkeys(sentences(text)):
        for clause in clauses(sentence):
            by_others = _OTHERS.search(clause.text) or _BY_OTHERS.search(clause.text)
            for topic in TOPICS:
                if by_others and topic.name != "customer's payment":
                    continue
                if end := _asserted(topic, clause):
                    own = _OWN.search(clause.text[:end])
                    # In "I posted the bill that was paid", only the first is the speaker's.
                    apart = own and re.search(
                        r"\b(that|which|is|was|were|has)\b(?! \w+ (for|to|on))",
                        clause.text[own.end() : end],
                    )
                    said = Assertion(topic.name, clause.text, sentence, bool(own and not apart))
                    # "A credit note is issued" tells how things go, as does a list of next steps.
                    general = ahead or _GENERAL.match(clause.text)
                    if not general or said.own or said.perfect or said.fresh:
                        found.setdefault((topic.name, sentence), said)
        ahead |= (
            len(sentence) < 60
            and bool(_WHAT_FOLLOWS.search(sentence))
            and sentence[-1] not in ".!?|"
        )
    return list(found.values())


def _asserted(topic: Topic, clause: Clause) -> int | None:
    """Where the words end with which the clause asserts the topic."""
    text = clause.text
    for state in _pattern(topic.states).finditer(text):
        if state.end() > clause.start and _fits(topic, text):
            denying = re.match(r"no|owe|zero|nil|balance", state[0])
            if clause.is_fact(state.span() if denying else (0, 0)):
                return state.end()
    ends = [end for end in _mentions(topic, text) if end > clause.start]
    return ends[0] if ends and _fits(topic, text) and clause.is_fact() else None


def _fits(topic: Topic, text: str) -> bool:
    excluded = topic.unless and re.search(topic.unless, text)
    return bool(re.search(topic.beside, text)) and not excluded


def _mentions(topic: Topic, text: str) -> Iterator[int]:
    yield from (verb.end() for verb in _verbs(_pattern(topic.verbs), text))
    for stem in _pattern(topic.stems and rf"(?:{topic.stems})(?:l?ing)?").finditer(text):
        lead = text[: stem.start()]
        managed = MANAGED.search(lead[-40:]) and re.search(r"\b(to|of|and|did) $", lead)
        if managed or ("already" in text and re.search(rf"(\bi |already ){_ADVERBS}$", lead)):
            yield stem.end()
    for things, verbs in ((topic.nouns, _DOING), (topic.fields, _CHANGING)):
        for noun in _pattern(things).finditer(text):
            if _GOVERNED.search(text[: noun.start()]) or _COMPOUND.match(text, noun.end()):
                continue
            deeds = list(_verbs(verbs, text))
            if verbs is _DOING:
                deeds += [m for m in _ANY_DEED.finditer(text) if not _NO_DEED.match(m[1])]
            yield from (max(noun.end(), v.end()) for v in deeds if _is_linked(noun, v, text))


def _verbs(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Not the "posted" of "a posted invoice"."""
    for verb in pattern.finditer(text):
        if not _ATTRIBUTE.search(text[: verb.start()]) and not _PLURAL.match(text, verb.end()):
            yield verb


def _is_linked(noun: re.Match[str], verb: re.Match[str], text: str) -> bool:
    """Whether the noun is the verb's object or subject."""
    if verb.end() <= noun.start():
        between = text[verb.end() : noun.start()]
        return len(between.split()) <= 4 and not re.search(r"[:|]|\b(and|is|was)\b", between)
    between = text[noun.end() : verb.start()]
    other = re.search(r"\b(that|which|you|and|return)\b", between)
    return len(between.split()) <= 12 and not other
