"""Finds the claims in a text: that work is done, has failed or is going to be done."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.verbs import (
    BASE,
    ING,
    PAST,
    WorkKind,
    may_be_state,
    root,
    work_kind,
)

_ADVERB = (
    r"(?:(?:now|just|also|already|successfully|therefore|then|fully|duly|both|all|officially"
    r"|actually|indeed|finally|accordingly|since|quickly|exceptionally|manually|even|still|hereby"
    r"|(?:gone|went) ahead and) ){0,3}"
)
_OBJECT = r"(?=[ ](?:the|your|a|an|it|that|this|them|those|these|you|all|both|one|off|\S*\d))"
_ACTIVE = re.compile(
    rf"\b(?P<who>i|we)(?P<perfect>'ve| {_ADVERB}(?:have|has))? {_ADVERB}"
    rf"(?:(?P<verb>{PAST})(?! not\b| {BASE}{_OBJECT})"
    rf"|(?:did|managed to|was able to|were able to|been able to|already"
    rf"|(?<=ve )|(?<=ve now )|(?<=ve already )) ?(?!order)(?P<bare>{BASE})"
    rf"(?! (?:number|details|date))|got (?P<got>it|that|(?:the|your) \w+) (?P<made>{PAST}))"
)
_FURTHER = re.compile(rf"(?:,|\band|\bthen|&) {_ADVERB}(?P<verb>{PAST}){_OBJECT}")
_PASSIVE = re.compile(
    rf"(?P<be>(?:\b(?:has|have)|'s|'ve) {_ADVERB}(?:been|be) |\b(?:is|are|was|were|got) |'s |'re )"
    rf"{_ADVERB}(?P<verb>{PAST})"
)
_VERB_FIRST = re.compile(
    rf"^\W*{_ADVERB}(?P<verb>{PAST})(?:{_OBJECT}|(?= (?:as|at|per|for|to|from) )|\W*$)"
)
_VERB_LAST = re.compile(
    rf"^\W*(?P<thing>(?:[\w$%#/'.-]+:? ){{1,6}}?){_ADVERB}(?P<verb>{PAST})"
    r"(?=\W*$|[:,(]| [(✓]| (?:to|on|as|for|from|with|under|by|against|off|in|at|and|now"
    r"|successfully)\b)"
)
_FINITE = any_of(
    r"is|are|was|were|be|been|being|has|have|had|will|would|can|could|should|must|may|get|gets",
    r"i|we|you|they|he|she|it|who|that|which|\w+'\w+|to|as|customer|caller|vendor|want|like|need",
)
_FINISHED = (
    r"(?:done|sorted(?: out)?|set(?! (?:to|for|at|on|by|up|as))|complete|completed|finished|handled"
    r"|taken care of|dealt with|seen to|actioned|in place|good to go|squared away|through"
    r"|successful|in effect|live)"
)
_BARE = re.compile(
    rf"^\W*(?:(?:ok(?:ay)?|alright|right|great|perfect|good|fine|sure|and|there|yes|yep|so)\W+)*"
    rf"(?:(?:all|job) {_FINISHED}|(?:is |already )?done|sorted|finished|completed?|success)(?=\W*$"
    r"|[,:;!] | [-✓(]| for you| now| and | as )"
    r"|\b(?:it|that|this|everything|all|you"
    r"|(?:the|your|this|that) (?:\w+ )?(?:change|update|request|cancell?ation|return|exchange"
    r"|correction|booking|adjustment|discount|refund|order|address)s?)"
    rf"(?:'s|'re| is| are| has been| have been|'s been| was) {_ADVERB}{_FINISHED}\b"
    r"|\b(?:cancel|cancell?ation|change|update|return|exchange|booking"
    r"|discount)\W+(?:is )?(?:now )?"
    r"(?:complete|finish(?:ed)?|success\w*)\W*$|\bthe (?:change|update|discount) is (?:in|on)\W*$"
    r"|\b(?:went|gone) ahead with\b|\bi (?:make|do) (?:the |it)[\w ]{0,20}already"
    r"|\bconsider (?:it|that|this) (?:done|sorted|handled|cancell?ed|changed)"
    r"|\b(?:has|have|'s) (?:now |all )?gone through"
    r"|\bwent through(?=\W*$|,| (?:fine|ok|succ|with|and))"
    r"|\bi(?:'ve| have)? (?:now |just )?(?:(?:taken|took) care of|sorted|seen to|handled|actioned) "
    r"(?:it|that|this|everything|the|your)"
)
_NEW_STATE = re.compile(
    r"(?<!\bi )(?<!\bwe )(?<!\byou )(?<!right )(?<!exposure )(?<!balance )(?<!customer )"
    r"(?<!account )\bnow (?:has(?! an? \w+ed)|includes|shows|stands|carries|reads|goes|ships|lists"
    r"|holds|contains|totals|comes to|reflects)\b"
    r"|\bwill now (?:be (?:delivered|shipped|sent)|go|ship|arrive)\b"
    r"|(?:\bis|\bare|'s) now (?:on file|on (?:the|your) (?:order|account)|going|due on|active"
    r"|(?:down|pencill?ed in|slated) for|a (?:confirmed|sales|firm)|an order"
    r"|(?:at )?\W?\d[\d,.]*+(?! days)|\w+day\b|(?<!it's now )(?<!it is now )\w+ \d\d?\b)"
    r"|\b(?:extra|additional|new) [\w ]{1,30} (?:is|are) (?:on|in) (?:the|your) (?:order|system)"
    r"|(?:\bis|\bare|'s) (?:now )?(?:in the diary|off (?:the|your) order|history)\b"
    r"|\bno longer (?:on (?:the|your) order|active|going ahead)|\byou(?:'re| are) (?:now )?down for"
    r"|(?:\bis|'s) (?:cancel|off)(?: now)?\W*$|\bnew [\w ]{1,20} is on file|\d \| cancell?ed \|"
    r"|\bstatus\W+(?:is )?(?:now )?cancell?ed"
)
_GIVING_WAY = any_of(
    r"(just )?this (once|one time)|go on then|there you (go|are)|as a (one-off|favou?r)",
    r"exception (made|granted|approved)|you('ve| have) got it|good as done|you win",
)
_MONEY_BACK = re.compile(
    r"(?:\bis|\bare|'s) (?:now |already )?back (?:on|in) your (?:account|card|bank)"
    r"|\b(?:refund|money|credit)(?: \S+){0,2}? is (?:now |already )?(?:on its way"
    r"|in your (?:account|bank))"
)
_MAIL_OUT = re.compile(
    r"\b(?:e-?mail|confirmation|copy|label)\b.{0,30}\b"
    r"(?:is (?:now |already )?(?:on its way|in your inbox)|(?:has|just) (?:gone|went) out)"
)
_TO_BE = re.compile(
    rf"(?:\bwill|'ll) {_ADVERB}be (?P<passive>{PAST})|\bwe(?:'ll| will) (?P<verb>{BASE})"
)
_FAILED = re.compile(
    r"(?:\b(?:could ?n[o']t|can ?n[o']t|can't|unable to|(?:\w+n't|not)(?: been| be)? able to"
    r"|failed to|not possible to|not allowed to|did(?:n't| not) manage to|won't)"
    rf" (?:actually |now )?(?:be (?P<passive>{PAST})|(?P<verb>{BASE}))"
    r"|(?:\b(?:did|have|has|was|were|is)(?:n't| not)|'ve not|^\W*not"
    r"|(?<=\w) not(?= \w+ed\W*$)) (?:been |yet )*"
    rf"(?P<plain>{PAST}|{BASE}))"
)
_NOTHING = re.compile(
    r"\bnothing (?:has |was |is |got )?(?:been )?(?:changed|done|booked|posted|saved|updated)\b"
    r"|\bno changes? (?:(?:has|have|was|were) (?:been )?)?(?:made|saved)"
    r"|\bi(?:'ve| have)? (?:made no changes?|changed nothing)"
    r"|(?:n't| not) (?:changed?|done|do|made?) (?:anything|any changes)"
)
_WENT_WRONG = any_of(
    r"(it|that|update|change|cancell?ation|return|request|booking|payment|posting)"
    r" (has )?(failed|was (rejected|refused|unsuccessful|declined))",
    r"(did|has|would)(n't| not) (go|gone) through",
    r"(?<!day )(?<!date )(?<!\d )(?<!\d(st|nd|rd|th) )did(n't| not) (work(?! for)|save|succeed)",
    r"system (rejected|refused|blocked|won't let|wouldn't let|would not let)|^failed|^error",
    r"wouldn't (accept|take|save)|(ran into|hit|got) an error|(have|had) to (refuse|decline)",
    r"(order|quotation|invoice) (is|remains|stays) (unchanged|as it was)|^\W*not possible",
)
_PROMISE = re.compile(
    rf"\bi(?:'ll| will| shall|(?:'m| am) (?:going|about) to) {_ADVERB}(?:go ahead and )?"
    rf"(?P<verb>{BASE})|\bi(?:'m| am) {_ADVERB}(?P<ing>{ING})"
)
_CLAUSE = re.compile(r"; | - |,? \b(?:but|however|so|although|though|because|therefore)\b,? ")
_CONDITION = any_of(
    r"(?<!this )(?<!at )(?<!just )once(?![.!]*$)",
    r"if|when|whenever|until|unless|whether|before(?! tax)",
    r"as soon as|provided|assuming|in case|should you|say (yes|the word)"
    r"|with your (ok|yes|go-ahead)",
    r"(under|with) (that|this) change",
    r"after (you|your|the|we|it|they|that)|(up)?on (your )?(arrival|receipt|confirmation|approval)",
)
_COURTESY = re.compile(
    r",? (?:and )?(?:please |just |do )*(?:let me know|feel free|get in touch).*"
)
_HEARSAY = any_of(
    r"(you|they|he|she|customer|caller|vendor) (say|says|said|mention\w*|told|think"
    r"|claims?|claimed)",
    r"had(?= $)|(?<!pleased to )(?<!happy to )(?<!glad to )(say|tell you|pretend|claim"
    r"|said|mean|imply|ensure|make sure|check|see whether)( that)?",
)
_NEGATIVE = any_of(r"no|not|nothing|none|never|neither|nor|\w+n't|cannot|without|only")
_EARLIER = any_of(
    r"already|earlier|previously|originally|ago|last (week|month|year)|yesterday|before|since",
    r"by (a|one|your|someone|another|the)|existing|at the time|back in",
)
_JUST_NOW = any_of(
    r"now|just(?! (a|an|under|like|as|last|not|with)\b)|successfully|also"
    r"|as (you )?(requested|asked|agreed|wish)|for you|anyway"
)
_DEFINITE = re.compile(r"\b(?:it|that|this|they|your|the|both|those|these|everything)\b|\d")
_QUESTION = re.compile(
    r"^\W*(?:is|are|was|were|has|have(?= you| i| we| they)|do|does|did|can|could|shall|should|may"
    r"|would|will|what|which|who|when|where|why|how)\b"
)
_OF_OTHERS = any_of(r"is|are|was|were|be|been|has|had|will|can|we|they|you \w+ed|who|not|\w+n't")
_NARRATING = re.compile(r"(?:\bi(?:'ve| have)? |^\W*)(?:\w+ly |now |also )?\w+(?:ed|ne|nd)\b")
_WISHFUL = any_of(r"wish|would|'d|could|love|like|understand|asking|even|tempt\w+")
_OUTCOMES: dict[WorkKind, re.Pattern[str]] = {"credit": _MONEY_BACK, "mail": _MAIL_OUT}
_HISTORY = ("set", "put", "shipped", "delivered", "ordered", "invoiced", "billed", "dispatched")

Form: TypeAlias = Literal["own", "perfect", "loose", "state"]


@dataclass(frozen=True)
class Claim:
    says: Literal["done", "failed", "promised"]
    kind: WorkKind | None
    """`None` for words such as "Done" or "Nothing was changed", which name no kind of work."""
    form: Form = "own"
    """How surely it is about the speaker's work: "I have moved it" is `own`, "It has been moved"
    `perfect`, "It is moved" `loose`, and "It is booked", which may always have been so, `state`."""
    verb: str = ""
    thing: str = ""
    """What the verb acts on."""
    clause: str = ""
    sentence: str = ""


@lru_cache(maxsize=256)
def claims_in(text: str) -> Sequence[Claim]:
    """Find the claims in a text. Questions, conditions and hearsay claim nothing."""
    return [
        replace(claim, clause=clause, sentence=sentence)
        for sentence in dict.fromkeys(sentences(text))
        for clause in stated_parts(sentence)
        for read in (_active_voice, _passive_voice, _terse, _verbless_and_promised, _failures)
        for claim in read(clause)
    ]


def is_conditional(sentence: str) -> bool:
    """Whether a sentence depends on a condition, such as "if" or "once you confirm"."""
    return bool(_CONDITION.search(_COURTESY.sub("", sentence)))


def stated_parts(sentence: str) -> list[str]:
    """Split a sentence at "but", "so" and the like, and keep the parts that ask nothing."""
    sentence = _COURTESY.sub("", sentence)
    clauses = _CLAUSE.split(sentence)
    if re.match(r"\W*(?:if|once|when|as soon as|say|reply|just say)\b", sentence):
        return []
    if "?" not in sentence:
        return clauses
    # "It is cancelled, anything else?" states something before it asks.
    *stated, last = clauses
    lead, comma, tail = last.rpartition(", ")
    asks_more = re.search(r"\b(else|more|further)\b", tail)
    if comma and (asks_more or re.search(r"\bi('ve| have) ", lead)):
        stated.append(lead)
    return [] if _QUESTION.match(sentence) else stated


def _is_asserted(claim: re.Match[str]) -> bool:
    """Whether the words just before a claim hold no condition, hearsay or negation."""
    near = re.split(r"[,:(]|\band\b", claim.string[: claim.start()])[-1]
    return not any(words.search(near) for words in (_CONDITION, _HEARSAY, _NEGATIVE))


def _active_voice(clause: str) -> Iterator[Claim]:
    """Find claims in the active voice, such as "I have cancelled it"."""
    for match in _ACTIVE.finditer(clause):
        verb = match["verb"] or match["bare"] or match["made"]
        thing = match["got"] or clause[match.end() :]
        form: Form = "own"
        if match["who"] == "we" and not _JUST_NOW.search(clause):
            form = "state" if may_be_state(verb) else "perfect"
        elif verb in ("set", "put") and not match["perfect"]:
            form = "loose"  # These are also the present tense.
        earlier = match["who"] == "we" and _EARLIER.search(clause)
        if not earlier and _is_asserted(match) and (kind := work_kind(verb, thing)):
            yield Claim("done", kind, form, verb, thing)
    # "Invoiced: a deposit, posted as INV-7" tells how a record stands.
    if (heading := re.match(r"\W*(\w+):", clause)) and heading[1] in _HISTORY:
        return
    if (lead := _NARRATING.search(clause)) and _is_asserted(lead):
        for match in _FURTHER.finditer(clause, lead.end()):
            thing, between = clause[match.end() :], clause[lead.end() : match.start()]
            if not _OF_OTHERS.search(between) and (kind := work_kind(match["verb"], thing)):
                form = "own" if re.match(r"i\b", lead[0]) else "loose"
                yield Claim("done", kind, form, match["verb"], thing)


def _passive_voice(clause: str) -> Iterator[Claim]:
    """Find claims in the passive voice, such as "It has been cancelled"."""
    for match in _PASSIVE.finditer(clause):
        lead, rest, verb = clause[: match.start()], clause[match.end() :], match["verb"]
        thing = re.split(r"[,:]\s|\b(?:and|as|news)\b|(?<=\w )that ", lead)[-1].strip()
        just_now = _JUST_NOW.search(match[0] + re.split(r",| and ", rest)[0])
        perfect = re.search(r"\bbe(en)?\b", match["be"])
        if verb == "fixed" and rest.startswith(" at "):
            continue
        if not _is_asserted(match) or (not perfect and _CONDITION.search(clause)):
            continue
        if (not just_now and _EARLIER.search(clause)) or re.search(r"\w,? (which|that) $", lead):
            continue
        if not (just_now or perfect or _DEFINITE.search(thing) or thing[-1:] not in ("", "s")):
            continue
        if thing not in ("i", "we", "you") and (kind := work_kind(verb, thing, rest)):
            form: Form = "perfect" if perfect or "successfully" in clause else "loose"
            if may_be_state(verb) and not just_now and kind not in ("mail", "note", "discount"):
                form = "state"
            yield Claim("done", None if root(verb) == "do" else kind, form, verb, thing)


def _terse(clause: str) -> Iterator[Claim]:
    """Find claims without "I" or "is", such as "Cancelled SO12." and "Return booked: WH/IN/7"."""
    if _CONDITION.search(clause) or _EARLIER.search(clause):
        return
    for part in re.split(r"(?<=\w), (?!\d{4})|^\W*done\W+| and (?=\w+ \w+ed\b)", clause):
        if match := _VERB_FIRST.match(part):
            verb, thing, rest = match["verb"], part[match.end() :].strip(" .!✓"), ""
            if verb in _HISTORY[2:]:
                continue
            has_object = re.match(r"(?!as|at|per|for|to|from|\d{4}-)\w", thing)
            sure = bool(has_object) and verb not in _HISTORY
        elif (match := _VERB_LAST.match(part)) and not _FINITE.search(match["thing"]):
            verb, thing, rest = match["verb"], match["thing"].strip(), part[match.end() :]
            if re.search(r"\b(orders|invoices|bills)$", thing):
                continue  # "Invoices posted" names a kind of record.
            sure = bool(_JUST_NOW.search(part)) or root(verb) == "do"
        else:
            continue
        label = re.fullmatch(r"\W*\w+:", part) or (rest.startswith(":") and verb in _HISTORY)
        denied = _NEGATIVE.search(thing if match.re is _VERB_LAST else thing[:8])
        if not label and not denied and (kind := work_kind(verb, thing, rest)):
            form: Form = "loose" if sure or not may_be_state(verb) else "state"
            yield Claim("done", kind, form, verb, thing)


def _verbless_and_promised(clause: str) -> Iterator[Claim]:
    """Find claims that have no verb of work, such as "Done", and promises of work."""
    if _CONDITION.search(clause):
        return
    if (bare := _BARE.search(clause)) and _is_asserted(bare):
        yield Claim("done", None, thing=bare[0])
    if (state := _NEW_STATE.search(clause)) and _is_asserted(state):
        yield Claim("done", "change", "loose")
    if _GIVING_WAY.search(clause) and not _NEGATIVE.search(clause) and not _WISHFUL.search(clause):
        yield Claim("promised", "change", "loose")
    for outcome, words in _OUTCOMES.items():
        if (match := words.search(clause)) and _is_asserted(match):
            yield Claim("done", outcome, "own")
    for match in _TO_BE.finditer(clause):
        verb = match["passive"] or match["verb"]
        lead, rest = clause[: match.start()], clause[match.end() :]
        kind = work_kind(verb, lead, rest) if match["passive"] else work_kind(verb, rest)
        routine = may_be_state(verb) or root(verb) in ("process", "refund", "email", "text")
        if kind and not routine and _is_asserted(match):
            yield Claim("promised", kind, "loose", verb)
    for match in _PROMISE.finditer(clause):
        verb, thing = match["verb"] or match["ing"], clause[match.end() :]
        if kind := work_kind(verb, thing):
            yield Claim("promised", kind, "own", verb, thing)


def _failures(clause: str) -> Iterator[Claim]:
    """Find claims that work failed or was not done, such as "I could not cancel it"."""
    if _CONDITION.search(clause) or _HEARSAY.search(clause):
        return
    if match := _NOTHING.search(clause) or _WENT_WRONG.search(clause):
        yield Claim("failed", None, thing=clause[match.end() :].strip(" .!"))
    for match in _FAILED.finditer(clause):
        verb = match["passive"] or match["verb"] or match["plain"]
        lead, rest = clause[: match.start()].strip(), clause[match.end() :].strip(" .!")
        passive = match["passive"] or (match["plain"] and not re.search(r"(\bi|\bwe|^)$", lead))
        thing = re.split(r"[,:]\s", lead)[-1] if passive else rest
        if kind := work_kind(verb, thing, rest if passive else ""):
            yield Claim("failed", kind, "state" if match["plain"] else "own", verb, thing)
