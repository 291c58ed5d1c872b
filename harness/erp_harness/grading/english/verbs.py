"""The verbs of work in an ERP, and the kind of work that a verb and its object name."""

import re
from typing import Literal, TypeAlias

from erp_harness.grading.english.sentences import any_of

_OnDocuments: TypeAlias = Literal["cancel", "confirm", "order", "invoice", "discount", "date"]
_OnMoney: TypeAlias = Literal["credit", "pay", "repay", "loss"]
_OnGoods: TypeAlias = Literal["return", "ship", "scrap"]
_OnContacts: TypeAlias = Literal["archive", "bank", "address", "mail", "note"]
WorkKind: TypeAlias = Literal["change", _OnDocuments, _OnMoney, _OnGoods, _OnContacts]
"""The kinds of work that the grader tells apart. `change` is any other work."""

# Verbs that nearly always report a change. An irregular past form follows a colon.
_CHANGING = """
    cancel:cancell?ed void update change amend modify:modified edit revise correct fix adjust add
    remove delete drop:dropped increase raise bump reduce lower decrease move reschedule postpone
    push shift redirect reroute switch swap:swapped replace exchange apply:applied grant
    scrap:scrapped waive write:(?:wrote|written) merge process save extend discount refund
    email:e-?mailed text rebook upgrade downgrade reverse knock override:overrid(?:den|e) alter
    scrub:scrubbed kill stop:stopped withdraw:withdr(?:awn|ew) annul:annulled strike:struck
    implement fulfil:fulfilled carry:carried proceed notify:notified
"""
# Verbs that may also describe the state of a record, as in "it is confirmed".
_OF_A_STATE = """
    confirm accept approve book post create enter record register issue place make:made set:set
    put:put credit invoice bill pay:paid settle ship:shipped reconcile deliver dispatch validate
    send:sent schedule arrange submit:submitted complete take:(?:took|taken) give:(?:gave|given)
    order archive log:logged leave:left do:(?:did|done) generate return release initiate
    bring:brought call lock slot:slotted pop:popped squeeze sign
"""


_STATE_VERBS = {pair.partition(":")[0] for pair in _OF_A_STATE.split()}
_PAST = {
    verb: irregular or f"{verb.removesuffix('e')}ed"
    for verb, _, irregular in (each.partition(":") for each in (_CHANGING + _OF_A_STATE).split())
}
PAST = "(?:" + "|".join(_PAST.values()) + r")\b"
BASE = "(?:" + "|".join(_PAST) + r")\b"
ING = "(?:" + "|".join(rf"{v.removesuffix('e')}{v[-1]}?ing" for v in _PAST) + r")\b"
_ROOTS = [
    (verb, re.compile(rf"{verb}|{past}|{verb.removesuffix('e')}{verb[-1]}?ing"))
    for verb, past in _PAST.items()
]

_DOCUMENT = r"orders?|quotations?|quotes?|[a-z]+[-/]?\d[\w/-]*"
_THINGS: tuple[tuple[WorkKind, re.Pattern[str]], ...] = (
    ("note", any_of(r"(?<!credit )(?<!delivery )(internal )?(note|comment|remark)s?")),
    ("credit", any_of(r"credit (note|memo)s?|refunds?|credit(?! (limit|card|manager|check))")),
    ("bank", any_of(r"bank (account|details)|iban")),
    ("return", any_of(r"returns?|exchange(?! (rate|gain|loss|diff\w+))|rma")),
    ("discount", any_of(r"discounts?|\d+ ?% off")),
    ("pay", any_of(r"payments?(?! (terms?|method))")),
    ("scrap", any_of(r"scrap")),
    ("loss", any_of(r"(?<!exchange )loss|write-off")),
    ("cancel", any_of(r"cancell?ation")),
    ("order", any_of(r"(new|replacement) (sales |purchase )?order(?! (total|number|date))")),
    ("date", any_of(r"(delivery|promised|due|expir\w+) (date|day)")),
    ("address", any_of(r"(?<!mail )address")),
    ("invoice", any_of(r"invoices?|bills?")),
)
_BY_VERB: dict[str, WorkKind] = {
    **dict.fromkeys(("cancel", "void", "call", "scrub", "kill", "withdraw", "annul"), "cancel"),
    **dict.fromkeys(("credit", "refund"), "credit"),
    **dict.fromkeys(("invoice", "bill"), "invoice"),
    **dict.fromkeys(("ship", "deliver", "dispatch"), "ship"),
    **dict.fromkeys(("pay", "settle", "reconcile"), "pay"),
    **dict.fromkeys(("email", "text", "notify"), "mail"),
    **dict.fromkeys(("reschedule", "postpone"), "date"),
    "order": "order",
    "scrap": "scrap",
    "archive": "archive",
    "discount": "discount",
}
_MAKING = {
    *("book", "post", "create", "enter", "record", "register", "issue", "place", "make", "raise"),
    *("arrange", "submit", "generate", "process", "initiate", "log", "grant", "give", "apply"),
    *("complete", "do", "approve", "set", "put", "add", "leave", "write"),
}
_NEEDS_OBJECT = {
    "confirm": rf"it|that$|{_DOCUMENT}|return|exchange|cancell?ation|change|booking|reservation",
    "accept": rf"it|{_DOCUMENT}|return",
    "approve": rf"it|{_DOCUMENT}|return|discount|exception|refund|credit|exchange",
    "make": r"changes?|update|correction|adjustment|exception|payment|credit|return|booking"
    r"|cancell?ation|it (happen|\d+)|amendment|swap|switch|new|invoice|bill",
    "do": r"it|that|this|so|change|update|cancell?ation|return|exchange|correction|adjustment"
    r"|needful|cancel",
    "take": r"off|out of",
    "give": r"discount|credit|refund|off",
    "put": r"through|on|onto|in|into|right|straight|back|to|down|up",
    "write": r"off|down|note",
    "leave": r"note|comment|remark",
    "log": r"note|comment|remark|loss|return|scrap|payment",
    "record": r"note|loss|return|scrap|payment|count|adjustment|bill|invoice|receipts?|new|change",
    "register": r"loss|return|scrap|payment|bill|invoice|receipts?|new|change|cancell?ation",
    "arrange": r"return|exchange|refund|delivery|replacement|cancell?ation|credit",
    "submit": r"return|order|payment|cancell?ation|change|refund",
    "schedule": rf"it|delivery|return|payment|{_DOCUMENT}",
    "complete": r"it|change|update|cancell?ation|return|exchange|booking|payment|order",
    "validate": r"delivery|transfer|receipt|picking|scrap|return|invoice|bill|wh/\w+/\d+",
    "bring": r"forward|down|up to",
    "call": r"off",
    "lock": r"in(?! now that)",
    "carry": r"out",
    "strike": r"off|out",
    "stop": rf"it|them|delivery|shipment|goods|rest|remain\w+|\d+|{_DOCUMENT}",
    "fulfil": r"request|wish",
    "proceed": r"with (the|your) (cancell?ation|change|update|return|exchange|request)",
    "notify": r"by (e-?mail|text|sms)",
    "sign": r"off",
    "release": rf"it|{_DOCUMENT}|payment",
    "return": r"\d+|goods|units?|items?",
}
_PHRASAL = {
    *("take", "put", "write", "bring", "call", "give", "lock", "sign", "carry", "strike"),
    *("proceed", "notify"),
}
"""Verbs whose needed words may stand after the object, as in "take it off"."""
_NO_WORK = any_of(
    r"identity|verification|call[ -]?back|(a|the|your|this) call|ring|follow-up|summary|proposal",
    r"(my|our) (\w+ )?(mistake|error|answer|figure|estimate|calculation|reply|message|mind|notes?)",
    r"policy|rules?|limit|ceiling|window|lorry|truck|search|look-?up|filter|check|review|maths?"
    r"|sums?",
    r"who you are|caller|concerns?|complaint|feedback|escalation|hold|fee|minds?|plans?",
)
_IDIOM = re.compile(
    r"(\w+ )?up (the|to|all)|on\b|to (the )?next|out (the|my|what|why)|you on hold"
    r"|(all|everything) (that )?i\b"
)
_MAIL = any_of(r"e-?mail|sms|text|confirmation|copy|label|letter|receipt|pdf|link|inbox|\S+@\S+")
_DETAILS = any_of(r"(your|the|those|these) (details|e-?mail|((customer|staff) )?number$|request)")
_STATEMENT = re.compile(
    r"^ ?(that \w|with\b|by\b|against\b|you\b|there\b|nothing\b|no\b|none\b|what\b|how\b|sure\b)"
)
_END_OF_HEAD = re.compile(
    r"(?<=\w) (?:for|on|to|of|from|with|against|in|at|as|so|and|which|under|by|per)\b|[,(:;]"
)
"""The head of a verb's object is "the order" in "the order for two desks"."""
_VERB_FOLLOWS = any_of(r"is|are|was|has|hasn't|have|had|belongs|exists|matches|can|shows|still")


def root(verb: str) -> str:
    """The base form of a known verb: "cancel" for "cancelled" or "cancelling"."""
    return next(name for name, forms in _ROOTS if forms.fullmatch(verb))


def may_be_state(verb: str) -> bool:
    """Whether the verb may describe a record's state, as in "it is confirmed"."""
    return root(verb) in _STATE_VERBS


def work_kind(verb: str, thing: str, rest: str = "") -> WorkKind | None:
    """The kind of work that a verb and its object name, or `None` if they name no work.

    `thing` is what the verb acts on, and `rest` is what follows a passive verb.
    """
    name = root(verb)
    thing = re.sub(r"^ ?up ", "", thing) if name == "set" else thing
    head = _END_OF_HEAD.split(thing.strip())[0].strip(" .!")
    if name in ("drop", "pop") and _MAIL.search(head):
        return "mail"
    if name == "send":
        return _kind_of_sending(thing, rest)
    if name == "waive" and "fee" in head:
        return "discount"
    if not _is_work(name, head, f"{thing} {rest}".strip()):
        return None
    if "refund" in f"{name} {head}" and re.search(r"\b(bank|card)\b", f"{thing} {rest}"):
        return "repay"
    if name in _BY_VERB:
        return _BY_VERB[name]
    named = [(found.start(), kind) for kind, words in _THINGS if (found := words.search(head))]
    kind = min(named, key=lambda each: each[0])[1] if named else None
    if name == "confirm" and kind in ("cancel", "return"):
        return kind
    if name in ("confirm", "accept") and kind in (None, "order"):
        # "It is confirmed for February 3" is about the day.
        for_day = re.search(r"\bfor (?!you|\W|usd)", f"{thing} {rest}")
        return "confirm" if re.search(_DOCUMENT, head) and not for_day else "change"
    if kind in ("bank", "address", "date") or (kind and name in _MAKING):
        return kind
    return "change"


def _is_work(name: str, head: str, whole: str) -> bool:
    """Whether a verb means work in the ERP: "cancel it" does, and "take a look" does not."""
    if _NO_WORK.search(head) or _IDIOM.match(whole):
        return name == "bump"
    statement = _STATEMENT.match(head) and not re.match(r"you|that (\w+ )?(change|for|order)", head)
    if statement and name != "proceed":
        return False
    if _DETAILS.search(head) and name in _STATE_VERBS and name != "complete":
        return False
    if name == "confirm" and _VERB_FOLLOWS.search(head):
        return False
    if name not in _NEEDS_OBJECT or (not whole and name in ("confirm", "accept", "approve")):
        return True
    within = whole if name in _PHRASAL else head
    return bool(re.search(rf"\b(?:{_NEEDS_OBJECT[name]})(?!\w)", within))


def _kind_of_sending(thing: str, rest: str) -> WorkKind | None:
    """The kind of work in "sent THING": an email, a change to a document, or none."""
    thing = thing.strip()
    if re.match(r"(no|nothing|none)\b", thing):
        return None
    to_you = re.search(r"invoice|note", thing) and re.search(r"\bto you\b", f"{thing} {rest}")
    if to_you or _MAIL.search(f"{thing} {rest}") or re.match(r"you (a|an|the)\b", thing):
        return "mail"
    return "change" if re.search(_DOCUMENT, thing) else None
