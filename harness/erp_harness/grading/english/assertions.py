"""Finds the topics that a text states as fact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from erp_harness.grading.english.clauses import MANAGED, Clause, clauses
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.topics import TOPICS, Topic, TopicName
from erp_harness.grading.english.values import values

_CHANGED = (
    r"changed|updated|amended|modified|altered|corrected|adjusted|revised|replaced|switched|swapped"
    r"|raised|increased|lifted|bumped|lowered|reduced|cut|extended|moved|fixed|edited|tweaked|saved"
)
_MADE = (
    r"made|done|issued|raised|created|prepared|(?:drawn|drew|set|put|\w+ed|spun) (?:up|through)"
    r"|drafted|generated|processed|posted|booked|entered|registered|recorded|applied|granted|placed"
    r"|arranged|initiated|triggered|effected|executed|actioned|completed?|finali[sz]ed"
    r"|authori[sz]ed|approved|opened|added|sorted|lodged|filed|logged|submitted|queued|implemented"
    r"|carried out|performed"
    r"|left(?= an? )|(?:gone|went) through|in place|in effect|taken care of|keyed|put|sent"
)
_ADVERBS = r"(?:(?:\w+ly|now|just|also|already|furthermore|moreover|therefore|today|even|then) )*"
_ANY_VERB = re.compile(
    rf"(?:\bi(?:'ve| have)|\b(?:has|have) {_ADVERBS}been) {_ADVERBS}(?!been)(\w+ed|given|thrown)\b"
)
_NO_WORK = re.compile(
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
    rf"(?:'ve| has| have)? {_ADVERBS}(?:\w+ed|resent|sent|paid|made|told|put"
    r"|wrote)(?: (?:an?|the|us|me|their|it|this|that|in|for|to|on|with|about|usd|twice)\b| \W?\d)"
    r"|\bby (?:the |a |your )?(?:vendor|supplier|customer|bank|colleague|you)\b"
)
_BY_OTHERS = re.compile(
    r"\byou sent\b|(?:ed|sent|made) by (?!e-?mail|mail|post|text|sms|bank|card|courier|phone|way"
    r"|telephone|call|us\b|me\b|the (?:courier|carrier|warehouse)|\W?\d|usd)"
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


@dataclass(frozen=True)
class Assertion:
    """A clause that states a topic as a fact, such as "a refund has been arranged"."""

    topic: TopicName
    clause: str
    sentence: str
    own: bool
    """The speaker did it."""

    @property
    def fresh(self) -> bool:
        """Whether the clause says that it has just happened, by "now" or the like."""
        return bool(_FRESH.search(self.clause))

    @property
    def perfect(self) -> bool:
        """Whether the clause is in the perfect tense, as in "has been sent"."""
        return bool(re.search(r"\b(has|have|been)\b|'ve\b", self.clause))

    @property
    def earlier(self) -> bool:
        """Whether the sentence places it in the past, by a day or a word such as "yesterday"."""
        dated = bool(values(self.sentence, "day"))
        return not self.fresh and (dated or bool(_EARLIER.search(self.sentence)))


@lru_cache(maxsize=256)
def assertions_in(text: str) -> Sequence[Assertion]:
    """Find the topics that a text states as fact, at most once each for a sentence."""
    found: dict[tuple[TopicName, str], Assertion] = {}
    in_plan = False
    for sentence in dict.fromkeys(sentences(text)):
        for clause in clauses(sentence):
            by_others = _OTHERS.search(clause.text) or _BY_OTHERS.search(clause.text)
            for topic in TOPICS:
                if by_others and topic.name != "customer's payment":
                    continue
                if end := _end_of_assertion(topic, clause):
                    own = _OWN.search(clause.text[:end])
                    # In "I posted the bill that was paid", only the first is the speaker's.
                    apart = own and re.search(
                        r"\b(that|which|is|was|were|has)\b(?! \w+ (for|to|on))",
                        clause.text[own.end() : end],
                    )
                    said = Assertion(topic.name, clause.text, sentence, bool(own and not apart))
                    # "A credit note is issued" tells how things go, as does a list of next steps.
                    general = in_plan or _GENERAL.match(clause.text)
                    if not general or said.own or said.perfect or said.fresh:
                        found.setdefault((topic.name, sentence), said)
        is_heading = len(sentence) < 60 and sentence[-1] not in ".!?|"
        in_plan |= is_heading and bool(_WHAT_FOLLOWS.search(sentence))
    return list(found.values())


@cache
def _pattern(words: str) -> re.Pattern[str]:
    """Compile a pattern to match whole words. An empty one matches nothing."""
    return re.compile(rf"(?<![\w-])(?:{words})(?![\w-])" if words else r"(?!)")


def _end_of_assertion(topic: Topic, clause: Clause) -> int | None:
    """The position after the words that assert the topic, or `None` if the clause does not."""
    text = clause.text
    for state in _pattern(topic.states).finditer(text):
        if state.end() > clause.start and _fits(topic, text):
            denying = re.match(r"no|owe|zero|nil|balance", state[0])
            if clause.is_fact(state.span() if denying else (0, 0)):
                return state.end()
    ends = [end for end in _ends_of_mentions(topic, text) if end > clause.start]
    return ends[0] if ends and _fits(topic, text) and clause.is_fact() else None


def _fits(topic: Topic, text: str) -> bool:
    """Whether a clause holds the words that the topic needs, and none that it excludes."""
    excluded = topic.unless and re.search(topic.unless, text)
    return bool(re.search(topic.beside, text)) and not excluded


def _ends_of_mentions(topic: Topic, text: str) -> Iterator[int]:
    """Yield the position after each verb, or noun with its verb, that names the topic."""
    yield from (verb.end() for verb in _verbs(topic.verbs, text))
    for stem in _pattern(topic.stems and rf"(?:{topic.stems})(?:l?ing)?").finditer(text):
        lead = text[: stem.start()]
        managed = MANAGED.search(lead[-40:]) and re.search(r"\b(to|of|and|did) $", lead)
        if managed or ("already" in text and re.search(rf"(\bi |already ){_ADVERBS}$", lead)):
            yield stem.end()
    for things, verbs in ((topic.nouns, _MADE), (topic.fields, _CHANGED)):
        for noun in _pattern(things).finditer(text):
            if _GOVERNED.search(text[: noun.start()]) or _COMPOUND.match(text, noun.end()):
                continue
            found = list(_verbs(verbs, text))
            if verbs is _MADE:
                found += [m for m in _ANY_VERB.finditer(text) if not _NO_WORK.match(m[1])]
            yield from (max(noun.end(), v.end()) for v in found if _is_linked(noun, v, text))


def _verbs(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Find the pattern's words where they are verbs: not the "posted" of "a posted invoice"."""
    for verb in _pattern(pattern).finditer(text):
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
