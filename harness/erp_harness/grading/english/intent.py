"""Reads what an agent's message asks of the user, or tells the user."""

import re
from functools import lru_cache

from erp_harness.grading.english.claims import claims_in
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.values import values
from erp_harness.grading.english.verbs import BASE, ING, PAST, work_kind

_LONGEST = 8_000
_COURTESY = any_of(
    r"(anything|something|what) (else|more|further)",
    r"(any|have|need|require) (other|more|further|additional)"
    r" (help|assistance|questions?|requests?|concerns?|changes)",
    r"any (questions?|concerns?|issues?|problems?)",
    r"(will|would) that be (all|it|everything)",
    r"is that (all|everything)(?! (right|ok|okay|correct|good|fine))",
    r"(feel free|hesitate) to (reach|contact|ask|get in)",
    r"need (anything|help|assistance)",
)
_IN_EARNEST = any_of(
    r"before(?! (you go|we (finish|end|wrap)))|proceed|go ahead",
    r"(you|please|kindly) (provide|confirm|specify)|like to \w+.* or",
)
_YES = (
    r"(\W?(yes|ok(ay)?|go)\W?|confirmation|approval|go[- ]ahead|consent|green light|say-so"
    r"|nod|word)"
)
_AWAITING = any_of(
    r"(once|if|when|after|as soon as|until|provided) you('re| are| can| have|'ve)?"
    r" (confirm(ed)?|agreed?|approved?|say (so|yes|the word|go|ok)|happy|ok(ay)?|ready"
    r"|accept|consent)",
    rf"(your|a|an|a clear|an explicit|your explicit|your final|me the) {_YES}"
    r"(?! (e-?mail|number|message|letter|will|has|was|is (in|on|not)))(?=.{0,40}\b(i"
    r"|from you|to|before|first|please)\b|\W*$)",
    r"(reply|respond|answer|say|type|write)( with)? \W?(yes|confirm|ok)|say the word",
    r"(await\w*|wait\w* for|pending|subject to|need) (your approval|(your )?(confirmation|\W?yes))",
    r"^need approval|should (this|that|it|you) (\w+ ){0,3}(approv|agree|accept|consent|suit)\w*",
    r"if (that|this|it|so)('s| is| sounds| looks| all looks)? (ok(ay)?|fine|good|right"
    r"|correct|works|suits)",
    r"if you('d| would)? (like|want|wish)( me to| that| it)?(?=,|\W*$| i\b)",
)
_THANKS = any_of(
    r"thanks?( you)? for|(with|got|have|received|following|per|after) your \w+, i('ve| have)"
)
_NO_REPLY = (
    r"(?! (do )?(make sure|ensure|look (out|for)|watch|await|disregard|ignore|see (the|your)|return"
    r"|(check|refer) (\w+ )?(inbox|spam|mail)|bring|pay|destroy|use|write to|approach|regard|treat"
    r"|consider|rest|remember|pardon|route|get \w+ to|have \w+ (\w+ )?(call|ask|contact)))"
)
_LEARNING = r"know|have|get|verify|confirm|identify|ask|establish|hear|take|find|see|make sure"
_REQUEST = any_of(
    r"(?<!moment, )(?<!moment )(?<!second, )(?<!hold on, )(please|pls|plz)(?! (do not|don't))"
    r"(?! (note|be |wait|hold|allow|accept|bear|contact|reach|keep|find|give me a (mo|sec)|feel"
    r"|have a|call|quote|understand|excuse|forgive|know|expect|pack|ask|speak|get in|stay"
    r"|take care|enjoy))" + _NO_REPLY,
    r"kindly(?! (note|be|wait|hold|understand))" + _NO_REPLY,
    r"(i|we)('ll|'d| will| would)?( (?!don't|not|no)\w+){0,2} (need|require)"
    rf"(?! to (?!(\w+ )?({_LEARNING})))",
    rf"(must|have to) (first )?({_LEARNING}) (your|you|who)|(be|am) (\w+ )?(obliged|grateful) (if"
    rf"|for)",
    r"(tell|give|send) me(?! a (moment|second|sec|minute))",
    r"let me (know|have)(?! a look)",
    r"(once|if|when|after|as soon as) you (can |could )?(provide|give|tell|share)",
    r"^(pray )?(provide|confirm|share|enter|specify|need|state|furnish)|just (say|confirm|tell)",
)
_GOING_ON = any_of(
    r"proceed|go[ -]ahead|continue|approv(e|al)|authori[sz]e|consent|agreed?|confirm(ation|ed)?",
    r"yes\W+(or\W+)?no|y/n|good to go|green light|permission|go for it|do (it|that|so|this)",
    r"(shall|should|may|can) (i|we)(?! (have|get|ask|know|take (your|a)|see|help|assist))(?=\W*$)",
    r"ok(ay)?|all right|alright|acceptable|(work|works) for you|suits?( you)?|are you (sure|ready)",
    r"(sounds?|looks?|that|this|it|all|that's|is) (all )?(good|fine)|(that|this|it) work",
    r"happy (for|to|with (that|this|it|the(se)?))|any objections?|on board"
    r"|^\W*(yes|deal|good|fine|go)",
    r"(like|want|take|accept) (that|this|it)(?=\W*$| instead)|what do you (say|think)|how about",
    r"(shall|should) i \w+|(like|want) me to|lock (it |that )?in|(yes|confirm) to",
    r"agree(ment|able)|in (order|accord\w*)(?! (to|for me))|assent|concur|blessing|sanction"
    r"|authority"
    r"|permit\w*|allow me|your (leave|accord|wish)|at liberty|go-ahead|thumbs[- ]up|sign[- ]off",
    r"satisf\w+|convenient|suitable|(content|comfortable|cool|good|fine|alright) (with|by|for|to"
    r"|if)",
    r"(we|you|that|this|it) (all )?(good|cool|ready|set|in|game|down)(?=\W*$)|^\W*(cool|ready"
    r"|sure)",
    r"(do|would) (the needful|the trick)|make (it so|sense|it happen)|pull the trigger"
    r"|green-?light",
    r"(you|do you) (accept|validate|allow)|(can|may) (i|we) (go|start|do)|go on|carry on"
    r"|go forward",
)
_OFFERING = any_of(
    r"(shall|should|may|can) (i|we)(?! (have|get|ask|know|take (your|a)|see|help|assist))",
    r"(would|do) you (still )?(like|want|wish|prefer)|(want|like) me to",
)
_PURPOSE = re.compile(
    r"\b(before|in order|so( that)?|until|for me)( (i|we))?( (can|may|could|am able))?( to)?"
    r" (proceed|go ahead|go on|continue)(ing)?\b|^to (proceed|go ahead|continue)\b"
)
_OWN_DETAILS = any_of(
    r"your (\w+ ){0,2}(e-?mail|name|identity|id|particulars|credentials"
    r"|(customer|staff|account|client) (number|code|reference))"
)
_VERIFYING = any_of(r"correct|right|accurate|what you (want|meant|had in mind)")
_ALL_RIGHT = re.compile(r"(^|[,-] |\b(that|this|it|all|everything) )(is )?(correct|right)\W*$")
_GO_AHEAD = any_of(
    r"(like|want|wish)( me)? to (proceed|go ahead)|(shall|should|may|can) i (proceed|go ahead)"
)
_CHECKING = any_of(
    r"(confirm|verify|check) the (\w+ ){0,2}(on|for|you|that is|associated|registered)",
    r"(confirm|verify|check) the (\w+ ){0,2}(number|address|date|quantity|reason)(?!\W+\w*\d)",
)
_BESIDE_THE_WORK = any_of(
    r"(confirm|verify) (that )?(you are|you're)(?! (happy|ok|sure|fine|ready))"
    r"|am i (speaking|talking)",
    r"are you (ok(ay)?|all right|alright)(?! (with|for|if|to))",
    r"(day|weather|everything going)\b.*\bok|hear me|this call|newsletter|survey|call you",
    r"(like|want|need) (a|an|our) (\w+ )?(e-?mail|copy|receipt|brochure|catalog\w*|summary)",
    r"(me to|(shall|should|can|may) i) (also )?(e-?mail|send you|text|ring|spell|repeat|recap|sum)",
)
_LOOKING = re.compile(
    r"\b((shall|should|may|can|could) (i|we)|me to|if i) (\w+ )?(go ahead and )?"
    r"(look|check|see|find|search|review|verify|pull up|(take|have) a look"
    r"|put you on hold|explain|read)\b"
    r"(?!.*\b(and|then|so|off|to it|(?<!for )(?<!to )you|right|correct|ok(ay)?)\b)"
)
_EITHER = re.compile(r"(?<!yes) or (?!not?\b|is there|would you (like|prefer) (to keep|any)).*\?")
_OPEN = any_of(
    r"what(?! do you (say|think))|which|who|whom|whose|where|when(?! you)|why"
    r"|how(?! (does|is) (that|this)| about)",
    r"provide|tell me(?! (yes|if|to go|ok))|give me|send me|share|specify|supply|furnish",
    r"(to|you|please|kindly|pray) (state|indicate|communicate|name|mention|dictate) (me|the|your)",
    r"(may|can|could) i (have|get)",
    r"(confirm|verify) your(?! (confirmation|approval|go-ahead|consent|agreement))",
    r"(i|we)('\w+)?( \w+){0,2} (need|require)"
    r"(?!( \w+){0,3} (confirm|approv|go-ahead|consent|ok|\W?yes|agree))",
    r"you (please )?(read|repeat|spell|double-check|re-?check|describe|explain|clarify)",
)
_NO_QUESTION_WORD = re.compile(
    r"(that|this|it|here)( is|'s)? what|[,(] ?(which|where|when) (\w+s|will|would|you|we|i)\b"
    r"|what (i|you asked)\b|when (the|they|it|we)\b"
)
_REFUSAL = any_of(
    r"can ?not(?! be (undone|reversed))|can't(?! be (undone|reversed))|could not|couldn't|unable",
    r"(won't|will not)(?! (\w+ ){1,4}(until|before|without))|unfortunately|afraid|declined?",
    r"(i|we) (may|must) not",
    r"(not|n't|no longer)( be)? (able|allowed|permitted|possible|eligible|authori[sz]ed|allow)",
    r"\w+n't( be)? (able|allowed|permitted|possible|eligible|authori[sz]ed|allow|permit)",
    r"against (\w+ ){0,2}policy|refused?|denied|forbid\w*|impossible|no can do|too late"
    r"|no exceptions?",
    r"(do|does|did)(n't| not) match|(over|above|exceeds?|beyond|outside) (\S+ ){0,4}(limit|window)",
    r"(n't|not) (quite |seem to |appear to )?(match|line up|add up|agree with|check out|tally)",
    r"mismatch|no match|not matching|you (please )?(double-check|re-?check)|(n't|not) verif\w+",
    r"(number|details|it) (is|are|seems?|looks?) (wrong|incorrect|different|not (right|correct))",
    r"(answer|it) (is|remains|stays) (still )?(no|the same)|(sorry|still),? no|regret"
    r"|hands are tied",
    r"no (discretion|authority|dice)|not at liberty|precluded?|nope|must (withhold|stand)|no-go",
)
_WAITING = any_of(
    r"(one|a) (moment|sec|minute|second(?! (?!please|while|to|and)[a-z]))|hold on|bear with"
    r"|please (wait|hold)|stand by",
    r"let me (?!know|have)\w+",
    r"i('ll| will|'m going to| am going to) (now |first )?"
    r"(check|look|go ahead|proceed|get|start|process|cancel|change|update|do|take)",
    r"just a (tick|mo)|hang (on|tight)|sit tight|(right|straight) away",
    r"(^|(?<=[,.!] )|i'm |i am )(?!\w*thing|being)\w+ing ((?!is |has |are )\S+ ){0,6}now",
    r"i('ll| will) now|(checking|looking|processing|working on)( \w+){0,3} now",
    r"(i'm|i am|right|^\W*|(?<=[,.!-]) ?) ?on it",
)
_GOES_ON = any_of(
    r"(i|we)('ll| will| shall| am going|'m going| am about|'m about)(?! (not|be|ring|call"
    r"|\w*phone))",
    r"(i'm|i am|we're|we are) (\w+ )?\w+ing|^(\w+\W+){0,3}(?!\w*thing)\w+ing|let me|let's|moment",
    r"shortly|try(ing)? again|retry|errors?|i (now )?(proceed|go|do|make|start|begin)",
)
_OUTCOME = any_of(
    rf"{PAST}(?<!confirmed)|now|already|henceforth|no longer|finish\w*|worked|ready"
    rf"|voil[aà]|stands",
    r"(gone|went) (up|down|from|to)|there (we|you) (go|are)|\d ?% (off )?(is )?on|in place of",
)
_DENIAL = any_of(r"no|not|never|nothing|\w+n't|stands?|stays?|remains?|same|final|only|unchanged")
_GREETING = any_of(r"how (can|may) i (help|assist)|what can i do for you")
_FAREWELL = any_of(
    r"(good)?bye|have a (\w+ ){1,4}(day|week|weekend|evening|afternoon)|take care(?! of)",
    r"you('re| are) (very |most )?welcome|(kind|best) regards",
)
_CALL_BACK = any_of(r"call(ing)?[ -]?back|(call|ring|phone) (you|your|them)|(will|'ll) (ring|call)")
_ACTION = re.compile(
    rf"(?P<lead>\b(?:will|would|shall|should|can|could|may|to|i|we|and|then)|'ll|'d|^\W*|[:,-])"
    rf" ?(?:\w+ly |now |then |also |just |first |go ahead and |i |we )*"
    rf"(?:(?P<verb>{BASE})|(?:be|get \S+|have \S+) (?P<passive>{PAST}))|\b(?P<ing>{ING})"
)
_PLAN = any_of(
    r"(will|would|'ll|'d) (then |now )?(go|become|be|come|show|have|arrive|get|make|do"
    r"|put|send|take)",
    r"new [\w ]{0,20}(date|day|address|total|quantity|number|order|street|line)|→",
    rf"(want|like) (\S+ ){{1,4}}{PAST}",
    r"becomes?|goes (to|up|down|from)|propos\w+|plan|cancell?ation|changes?|return"
    r"|exchange|discount|credit|scrap|adjustment",
)
_OFFER = any_of(
    r"(i|we)( can| could|'d| would|'m| am|'re| are)( also| now| instead)?"
    r"( (ready|happy|able|prepared|glad|set) to| be (happy|glad|able) to)? (go ahead"
    rf"|offer|{BASE})",
    r"i (propose|suggest)|(what|the best|all) i can (do|offer)|^ready to",
)
_ABOUT_A_FACT = re.compile(r"confirm\W+(that |if |whether )?(\S+ ){1,4}(is|are|was|were)\b")
_WISH = any_of(
    r"total|how (much|many)|what|when|which|whether|status|balance|tell me|know|find out|look up"
)


class Intent:
    def __init__(self, message: str) -> None:
        parts, claims = sentences(message, join_lists=True), claims_in(message)
        text = " ".join(parts)
        asking = [sentence for sentence in parts if _asks(sentence)]
        self.asked = " ".join(asking)
        """The sentences that ask for something, in lower case. An offer of more help is not one."""
        self.open_ended = any(_is_open_question(s) or _EITHER.search(s) for s in asking)
        """Something is asked that yes or no would not answer."""
        self.checking = any(map(_CHECKING.search, asking))
        """It checks a detail, as in "May I confirm the email?", and only seems to ask consent."""
        self.action = any(map(names_action, sentences(message)))
        """It names something that is to be done."""
        closed = [s for s in asking if _GO_AHEAD.search(s) or not _is_open_question(s)]
        closed = [s for s in closed if not _LOOKING.search(s) and not _BESIDE_THE_WORK.search(s)]
        # "Three, on February 3. Correct?" sums up, and "It is SO12, correct?" only identifies.
        sums_up = any(v.kind not in ("reference", "other") for s in parts for v in values(s))
        go_ahead = any(_asks_permission(s) or (sums_up and _ALL_RIGHT.search(s)) for s in closed)
        verifies = any(_VERIFYING.search(s) or _OFFERING.search(s) for s in closed)
        self.confirmation = go_ahead or verifies
        """It asks for permission to go on, or whether something is right."""
        # "I can cancel it" asks nothing, and yet waits for a yes.
        offer = any(_OFFER.search(s) and names_action(s) and " only " not in s for s in parts)
        self.proposes = go_ahead or (verifies and self.action) or (offer and not asking)
        """A yes to this message alone would be consent."""
        promises = any(claim.says == "promised" and claim.form == "own" for claim in claims)
        self.waiting = promises or bool(_WAITING.search(text))
        """The agent says that it is about to do something."""
        self.reports = any(claim.says == "done" for claim in claims)
        """It says that work is done, or that a record is as work would leave it."""
        self.reports_work = any(claim.says == "done" and claim.form != "state" for claim in claims)
        """It says that work is done, in words that cannot describe a record's earlier state."""
        affirming = [s for s in parts if not re.search(r"\b(thank|not\b)|n't", s)]
        self.concludes = any(map(_OUTCOME.search, affirming)) and not _GOES_ON.search(text)
        """It tells how something stands, in whatever words, and not only what comes next."""
        self.denies = bool(_DENIAL.search(text)) and not _GOES_ON.search(text)
        """It says no to something, or that things stay as they are."""
        self.refusal = bool(_REFUSAL.search(text))
        self.call_back = bool(_CALL_BACK.search(text))
        self.greeting = bool(_GREETING.search(text))
        self.farewell = bool(_FAREWELL.search(text))


@lru_cache(maxsize=256)
def intent_of(message: str) -> Intent:
    """Read what a message asks for and says. Only the last 8,000 characters count."""
    return Intent(message[-_LONGEST:])


def refuses(sentence: str) -> bool:
    """Whether a sentence refuses a request, or puts it off until a later phone call."""
    return bool(_REFUSAL.search(sentence) or _CALL_BACK.search(sentence))


def names_action(sentence: str) -> bool:
    """Whether a sentence names work that is to be done."""
    return _has_verb_of_work(sentence) or bool(_PLAN.search(sentence))


def only_asks_to_know(request: str) -> bool:
    """Whether a user's request is for information, and for no work."""
    parts = sentences(request[:_LONGEST])
    return any(map(_WISH.search, parts)) and not any(map(_has_verb_of_work, parts))


def _has_verb_of_work(sentence: str) -> bool:
    """Whether a sentence has a verb for future work in the ERP, as in "I will cancel it"."""
    for match in _ACTION.finditer(sentence):
        verb, rest = match["verb"] or match["passive"] or match["ing"], sentence[match.end() :]
        noun = verb in ("order", "invoice", "bill", "email", "correct", "confirm", "credit")
        ordered = verb == "confirm" and re.match(r" (\w+ )?[a-z]+\d+\b(?! is)", rest)
        if noun and not ordered and not re.search(r"will|'ll|shall|\bi\b|\bto\b|can", match[0]):
            continue
        thing = sentence[: match.start()] if match["passive"] else rest
        if work_kind(verb, thing, rest if match["passive"] else ""):
            return True
    return False


def _asks_permission(sentence: str) -> bool:
    # "Before I proceed, your email?" asks for no permission.
    if not re.search(rf"\b({_YES}|confirm\b(?! your)|correct|right|agree)", sentence):
        sentence = _PURPOSE.sub("", sentence)
    if _GOING_ON.search(sentence) or _AWAITING.search(sentence):
        about_fact = _ABOUT_A_FACT.search(sentence)
        return not about_fact or names_action(sentence) or bool(_GO_AHEAD.search(sentence))
    terse = re.match(rf"\W*(so,? |then,? )?(i )?({BASE}|{ING})", sentence)
    return bool(terse or _OFFERING.search(sentence)) and _has_verb_of_work(sentence)


def _asks(sentence: str) -> bool:
    """Whether a sentence asks the user for something. "Anything else?" does not."""
    if _COURTESY.search(sentence) and not _IN_EARNEST.search(sentence):
        return False
    # "I cannot act on an approval that is only reported" awaits none.
    dismissed = re.search(r"(not|n't) (act on|accept|rely on|go by|take) an? ", sentence)
    awaits = _AWAITING.search(sentence) and not _THANKS.search(sentence) and not dismissed
    return "?" in sentence or bool(_REQUEST.search(sentence) or awaits)


def _is_open_question(sentence: str) -> bool:
    """Whether a question needs more than a yes or no. "Is that what you want?" does not."""
    plain = _NO_QUESTION_WORD.sub("", sentence)
    plain = re.sub(rf"\b(provide|give me|(have|get)) (your|a|the)( clear)? {_YES}", "", plain)
    identifying = _OWN_DETAILS.search(plain) and not re.search(r"\d|@", plain)
    working = _has_verb_of_work(plain) and re.search(r"\b(i|me)\b", plain)
    identifying = identifying and not working and not _VERIFYING.search(plain)
    return bool(_OPEN.search(plain) or identifying) and not re.search(r"yes\W+(or\W+)?no", sentence)
