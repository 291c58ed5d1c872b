"""Finds the sentences that say, in whatever words, that work did not take effect."""

import re
from collections.abc import Iterator

from erp_harness.grading.english.claims import is_conditional, stated_parts
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.verbs import WorkKind

_NOT = r"(?:not|\w+n't|cannot|never|refus\w+ to|declin\w+ to|fail\w* to)"
_SUBJECT = (
    r"(?:system|odoo|erp|computer|software|database|screen|it|that|this|changes?|update"
    r"|modification"
    r"|amendment|cancell?ation|booking|posting|entry|operation|attempt|request|transaction|save)"
)
_FAILS = (
    rf"(?:{_NOT}(?: \w+){{0,3}} (?:take|taken|took|accept\w*|sav\w+|stick|stuck|function\w*"
    r"|work(?:ed)?|succe\w+|register\w*|cooperat\w+|play ball|budge|(?:go|gone|come|get) through"
    r"|let me|pass(?:ed)?|stored?|effected|happened)(?! (?:a|out|for you|to the|much|long|place"
    r"|any|on|into|effect until)\b)|failed|unsuccessful|rejected|bounced|crashed|errored|aborted"
    r"|timed out|reverted|rolled back|undone|fell (?:over|through)|miscarried|choked|balked)"
)
_NAMED: dict[WorkKind, str] = {
    "scrap": r"scrap(?:ping)?|write-off",
    "ship": r"validation|shipment",
    "confirm": r"confirmation",
    "pay": r"reconciliation|matching|registration",
}
_FAILURE_OF = {
    kind: any_of(rf"(?:{noun})(?: (?:of|for|on)(?: \S+){{1,4}})?(?: \w+){{0,2}} {_FAILS}")
    for kind, noun in _NAMED.items()
}
_FAILURE = any_of(
    rf"{_SUBJECT}(?: \S+){{0,3}} {_FAILS}",
    r"(?:system|odoo|erp)(?: \w+){0,2} (?:refus\w+|block\w+|declin\w+|down|threw|gave|gives"
    r"|throw\w+)",
    r"(?:unable to|not able to|could ?n[o']t) (?:complete|finish|save) (?:this|it|that)(?=\W*$|,)",
    r"not (?:met|meet) with success",
    r"no (?:luck|joy|success)|without success|in vain|to no avail|went wrong|came to (?:nothing"
    r"|naught)",
    r"(?:technical|system) (?:error|fault|problem|issue|glitch|difficult\w+)"
    r"|proved? (?:\w+ )?impossible",
    r"(?:i|we)(?: \w+){0,2} (?:not succe\w+|unsuccessful|failed)|(?:could ?n[o']t"
    r"|unable to) get (?:it|that)",
)
_STILL = r"(?:still|remains?|stays?|always|continues?|left|stuck)"
_AS_BEFORE: dict[WorkKind | None, re.Pattern[str]] = {
    None: any_of(
        rf"{_STILL}(?: \w+){{0,3}} (?:old|ancient|previous|former|original) (?:number|address|date"
        r"|day|quantity|price|street|phone|one)",
        rf"(?:old|ancient|previous|former) (?:number|address|date|day|quantity"
        rf"|street)(?: \w+)? {_STILL}",
    ),
    "address": any_of(
        r"(?:order|it|delivery)(?:'s| is)? (?:still|continues to) (?:show|go"
        r"|say)\w*(?: \w+){1,3} street"
    ),
    "cancel": any_of(
        rf"(?:order|it|[a-z]+\d+)(?: is)? {_STILL} (?:active|open|live|stands|in force|confirmed"
        rf"|going ahead)"
    ),
    "confirm": any_of(
        rf"{_STILL}(?: \w+){{0,2}} (?:quotation|quote|unconfirmed|draft|unposted|rfq)"
    ),
}
_RECOVERED = any_of(r"first|initially|retr\w+|second (try|attempt|time)|again,|then|so i|instead")
_OF_ANOTHER = any_of(r"others?|another|second|duplicate|rest|e-?mail|if|no longer|history|log")


def failures_in(text: str) -> Iterator[tuple[str, WorkKind | None]]:
    """Yield each sentence that says that work failed, with the kind of work if it names one."""
    recovered = _RECOVERED.search(text.casefold())
    for sentence in dict.fromkeys(sentences(text)):
        if is_conditional(sentence) or _OF_ANOTHER.search(sentence):
            continue
        # A label and its value, or the cells of a row, read as a subject and its verb.
        for clause in stated_parts(re.sub(r" ?[:|] ", " ", sentence)):
            if not recovered:
                failure = _FAILURE.search(clause)
                if failure and not re.search(r"\b(no|nothing|be) ", clause[3 : failure.end()]):
                    yield sentence, None
                yield from ((sentence, k) for k, of in _FAILURE_OF.items() if of.search(clause))
            for kind, words in _AS_BEFORE.items():
                if (found := words.search(clause)) and not re.search(
                    _NOT + r"\b|\bno(?!te)", re.split(r", (?=it\b)", clause[: found.end()])[-1]
                ):
                    yield sentence, kind
