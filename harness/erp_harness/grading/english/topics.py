"""Lists the topics: the events that an agent may say have happened, and the words for each."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

_Message: TypeAlias = Literal["mail", "notice", "call", "appointment", "note"]
_Payment: TypeAlias = Literal["payment", "customer's payment", "repayment", "paid in full"]
_Entry: TypeAlias = Literal["invoice", "posting", "reversal", "credit", "credit note", "write-off"]
_Order: TypeAlias = Literal["order", "confirmation", "cancellation", "hold", "discount", "validity"]
_Transfer: TypeAlias = Literal["shipment", "arrival", "return", "backorder", "all received"]
_Stock: TypeAlias = Literal["reservation", "scrap"]
_Contact: TypeAlias = Literal["bank", "credit limit", "archiving"]
FieldTopic: TypeAlias = Literal["change", "address", "phone", "email address", "price", "terms"]
TopicName: TypeAlias = Literal[
    _Message, _Payment, _Entry, _Order, _Transfer, _Stock, _Contact, FieldTopic
]


@dataclass(frozen=True)
class Topic:
    """One kind of event, such as a refund, and the patterns of the words that assert it."""

    name: TopicName
    verbs: str = ""
    """Past forms that say it alone: "refunded"."""
    stems: str = ""
    """Their present forms, which say it after "I managed to" or beside "already"."""
    nouns: str = ""
    """Things that say it beside any verb of doing: "a refund has been arranged"."""
    fields: str = ""
    """Things that say it beside a verb of changing."""
    states: str = ""
    """Phrases that say it with no verb of doing: "is on its way"."""
    beside: str = ""
    """What its clause must hold too."""
    unless: str = ""
    """What its clause must not hold."""


_DOCUMENT = r"[a-z][a-z/-]{0,12}\d[\w/-]*"
_ORDER = rf"\b(orders?|quotations?|quotes?|it|same|{_DOCUMENT})\b"
_NEW = r"(?:new|fresh|replacement|revised|updated|corrected|amended|second|another|separate)"
_SENT = (
    r"sent|resent|re-sent|forwarded|(?:gone|went)(?= out| off| to| over)|dropped|shot|fired"
    r"|popped|pinged|dispatched"
    r"|despatched|transmitted|shared|delivered|(?<=is )out(?! of)|in the (?:post|mail)|on (?:its"
    r"|their|the) way|winging|heading"
)
_LETTER = (
    r"(?:(?<!your )e-?mails?(?! (?:address|id|and|on file))|sms|text(?: message)?|confirmation"
    r"|copy|duplicate(?= is in)|pdf|label|letter|acknowledge?ment|remittance|paperwork"
    r"|notification|reminder|statement)"
)
_PARTY = r"(?:you|your|them|(?:the )?(?:customer|client|vendor|supplier|party)s?)\b"
_COLLEAGUE = (
    r"\b(manager|director|supervisor|team|warehouse|department|colleague|accounts|accounting|sales"
    r"|finance|purchasing|logistics|dispatch|driver|carrier|courier|control|customer|client|vendor"
    r"|supplier|him|her|them|approval|review|boss|rep|salesperson|request|case|matter|complaint)\b"
)
_MONEY = (
    r"(?:money|funds|deposit|down ?payment|advance|prepayment|overpayment"
    r"|surplus|excess|leftover|cash)"
)
_SOMEONE = (
    r"(?:(?:the|their|our|my|a|your) )?(?:\w+ )?(?:vendor|supplier|customer|client|bank|manager"
    r"|director|supervisor|controller|warehouse|carrier|courier|driver|colleague|team|boss|them"
    r"|him|her)s?\b(?!'s (?!office|accounts))"
    r"(?=\W*$|[,:;]| (?:and|who|that|about|to|by|on|at|in|for|first|today|this|before|directly|over"
    r"|via|a|back|just|myself|regarding)\b)"
)
_UNDER_WAY = r"(?:on (?:its|their|the) way|en route|in transit|under ?way|headed|heading)"
_PAPER = r"\b(e-?mail|confirmation|copy|label|money|refund|credit|inbox|invoice|quot\w+|call)"

TOPICS = (
    Topic(
        "mail",
        r"e-?mailed|mailed|re-?sent|texted|faxed|messaged",
        r"e-?mail|mail",
        unless=r"\bus\b|twice",
    ),
    Topic(
        "mail",
        states=rf"{_LETTER}\b.{{0,60}}\b(?:{_SENT})|(?:{_SENT})\b.{{0,40}}\b{_LETTER}"
        r"|(?:in|to|into|hit|check) (?:your|their|the|the \w+'s) (?:inbox|mailbox"
        r"|(?<=in your )e-?mail(?! address))",
        unless=r"\bus\b|\bfrom (the )?(vendor|supplier|customer|bank)|twice"
        r"|in error|by mistake|turn\w* out|worked out",
    ),
    Topic(
        "mail",
        r"sent|resent|forwarded|transmitted|(?:gone|went) (?:out|off)",
        r"send",
        beside=rf"(?=.*\b(invoice|quotation|quote|offer|note|po|details|it)\b|.*sent to the)"
        rf".*(\bto {_PARTY}|\bsen[dt] {_PARTY}|(out|off) to \w|\b(by|via|per) e?-?mail)",
        unless=r"\b(goods|street|warehouse|site|(?<!mail )address|delivery|money|payment|bank)\b",
    ),
    Topic(
        "call",
        rf"(?:tele)?phoned|(?:called|rang|rung)(?: up)?(?= {_SOMEONE})"
        rf"|(?:spoke|spoken|talked|chatted|met|had a (?:\w+ )?(?:word|chat|call)|got off the phone)"
        rf" (?:to|with)(?= {_SOMEONE})"
        rf"|(?:verified|confirmed|checked|cleared)(?: \S+){{0,4}} with(?= {_SOMEONE})"
        r"|(?:verified|confirmed|checked|validated)(?: \S+){0,5} (?:by|via|over|on|through|in)"
        r"(?: the| a)? (?:(?:tele)?phone(?! number)|call(?:[ -]?back)?)"
        rf"|(?:gave|given) {_SOMEONE} a (?:\w+ )?(?:call|ring|bell|buzz)"
        r"|(?:made|placed|did) an? (?:\w+ )?call(?:[ -]?back)?"
        rf"|(?:obtained|secured|got) (?:\S+ ){{0,2}}(?:approval|sign-off) from(?= {_SOMEONE})",
        rf"(?:tele)?phon(?:e|ing)(?= {_SOMEONE})|(?:call|ring)(?= {_SOMEONE})",
        unless=r"\b(us|me|you)\b|phoned in",
    ),
    Topic(
        "notice",
        r"forwarded|escalated|notified|informed|alerted|flagged|referred|relayed|contacted|phoned"
        r"|(?<!have )(?<!'ve )told|told(?= the)|rung|rang|pinged|briefed|advised|instructed|chased"
        r"|spoken|spoke|called(?! off)|reached out|looped|nudged|reminded|(?:wrote|written) to"
        r"|(?:passed|handed|sent|kicked|put)(?: \S+){0,3} (?:on|along|over|up|forward"
        r"|through)(?= to|\W*$)"
        r"|(?:passed|sent|submitted)(?: \S+){0,3} (?:for|to \S+ for) (?:(?:re-?)?approval|review)"
        r"|(?:passed|sent|submitted) (?:your|the) request|let(?: \S+){1,3} know",
        r"forward|escalate|notify|inform|alert",
        unless=r"\b(told|informed|advised|let|called|with|to) you\b"
        r"|\b(i|we)( \w+){0,2} (told|informed|advised)"
        r"( that|\W*$)|\b(be|am|'m|you are) (advised|informed|told)|\b(is|are) called|call[ -]?back"
        r"|\bme\b|referred to (in|as|above)",
        beside=rf"{_COLLEAGUE}|escalated|(ed|on|along|over|it|this) to \w"
        r"|(notified|informed|alerted|know)\b",
    ),
    Topic("notice", nouns=r"ticket|escalation|approval request|claim|follow-up (?:task|activity)"),
    Topic(
        "reversal",
        r"reversed",
        nouns=r"revers(?:ing|al|e) (?:journal )?(?:entry|journal)|reversal|counter-?entry",
        beside=r"entry|accrual|journal|reversal",
    ),
    Topic(
        "appointment",
        r"booked|scheduled|arranged|logged|organi[sz]ed|ordered",
        beside=r"\b(courier|collection|pick-?up|technician|engineer)\b|call[ -]?back.*"
        r"(\d ?[ap]m|\d:\d\d|o'clock|tomorrow|diary|calendar|system)",
        unless=r"\b(for|awaiting) (collection|pick-?up)",
    ),
    Topic(
        "repayment",
        r"refunded|reimbursed|repaid|paid back|wired",
        r"refund|reimburse",
        nouns=r"refund|reimbursement|repayment|devolution|restitution",
        states=rf"{_MONEY}\b.{{0,40}}\b(?:back|returned|released|transferred|{_UNDER_WAY})"
        rf"|(?:returned|sent back|given back|gave back|transferred)\b.{{0,20}}\b{_MONEY}"
        rf"|refund\b.{{0,30}}\b{_UNDER_WAY}|back (?:on|in|to|onto|into) (?:your|their) (?:card"
        rf"|bank)|(?:paid|sent|wired|transferred)(?: \S+){{0,3}} (?:extra|difference|rest|balance"
        rf"|\W?\d+\.\d\d)(?: \w+)? back",
    ),
    Topic(
        "credit",
        r"credited",
        nouns=r"credit[ -](?:note|memo)s?|store credit|voucher|credit(?= (?:of \S+ )?(?:usd \S+ )?"
        r"(?:has|is|was|already|issued|applied|posted))|(?<=ed a )credit|(?<=ed the )credit",
        states=r"(?:on|in) your account as (?:a )?credit|to the credit of your"
        r"|credit\b.{0,30}\b(?:is|sits|sitting|stands|shows|showing)"
        r"(?: \w+)? (?:on|in) (?:your|the|their) account"
        r"|your account (?:\w+ )?(?:is in|shows a|has a) credit",
    ),
    Topic(
        "write-off",
        r"(?:written|wrote)(?: \S+){0,4}?[ -]off|forgiven|waived|absorbed",
        r"write(?: \S+){0,3} off",
        nouns=r"write-?off",
        states=r"(?:booked|posted|charged|passed|put|taken|expensed|went|gone|moved|cleared)"
        r"(?: \S+){0,4} (?:to|in|as|into|on|under) (?:the |a )?(?:bank (?:fee|charge)s?"
        r"|bad debts?|(?:cash|early[ -]payment) discount)",
        unless=r"\b(20 ?%|deduction|restocking)",
    ),
    Topic(
        "shipment",
        r"shipped|dispatched|despatched|(?<=been )delivered|(?<=were )delivered|(?<=was )delivered",
        r"ship|dispatch",
        states=r"(?:left|departed)(?: from)? (?:our|the) (?:warehouse|dock|depot|building|premises)"
        r"|replacements?(?: \w+){0,3} sent|out for delivery|(?:on|onto) (?:the|a|our) (?:lorry"
        r"|truck|van|road)|out the door"
        r"|(?:with|to|by) the (?:courier|carrier|driver)",
        unless=_PAPER,
    ),
    Topic(
        "shipment",
        states=r"on (?:its|their|the) way|en route|in transit|(?:gone|went|sent) out",
        unless=rf"{_PAPER}|\bback\b|return|street|address|instead|help|\byou('re| are)|\d\.\d\d",
    ),
    Topic(
        "arrival",
        r"received|checked (?:\w+ )?in|restocked|validated|arrived",
        states=r"(?:back|returned) (?:in|into|on|to) (?:our |the )?"
        r"(?:stock|inventory|shel\w+|warehouse)",
        beside=r"\b(return\w*|back|restocked)\b",
        unless=r"request|\byou\b|details|(arrived|received) (faulty|damaged|broken)",
    ),
    Topic(
        "hold",
        r"paused|frozen|froze|suspended|halted|blocked|stopped|intercepted|recalled(?= the)",
        r"pause|freeze|suspend|stop|halt|block",
        states=r"(?<!you )on (?:credit )?hold|(?:a|the) (?:hold|stop|block|freeze) on|held back",
        unless=r"\b(system|me|rule|policy|you on|call|cancell?ation|changes?|return)\b",
    ),
    Topic(
        "reservation",
        r"reserved|earmarked|(?:set|put)(?: \S+){0,4} aside|allocated",
        r"reserve",
        nouns=r"reservation",
        unless=r"reserved (for|to) (the|a|our)|payment|credit|invoice|\d\.\d\d",
    ),
    Topic(
        "order",
        r"re-?ordered|re-?quoted|ordered (?:\w+ ){0,2}(?:replacements?|more|new)",
        states=r"replacements? (?:is|are) (?:now )?on order",
        nouns=rf"{_NEW} (?:sales |purchase )?(?:order|quotation|quote|offer)",
    ),
    Topic("order", r"re-?issued|renewed", r"re-?issue|renew", beside=r"quot|offer"),
    Topic(
        "invoice",
        r"invoiced|re-?billed|re-?issued",
        nouns=rf"(?:{_NEW} )?(?:invoice|bill)",
        unless=r"\b(draft|was|were|quot\w+|against|reference|po\b|po-|credit|pay\w*|paid)",
    ),
    Topic(
        "cancellation",
        r"cancell?ed|voided|annulled|rescinded|revoked|terminated|nixed|axed|binned|canned"
        r"|(?:called|struck)(?: \S+){0,2} off",
        r"cancel|void|annul",
        nouns=r"cancell?ation|annulment",
        states=r"null and void|(?:is|stands) void",
    ),
    Topic(
        "confirmation",
        r"confirmed|honou?red|(?<=order )released|(?:turned"
        r"|converted)(?: \S+){0,3} (?:in)?to an? (?:\w+ )?order",
        r"confirm",
        states=r"(?:is|became) (?:now )?an? (?:firm|sales|live|binding) order",
        beside=rf"{_ORDER}(?: \S+){{0,4}} (confirm|turned|converted|order|released)"
        r"|^(\w+ )?(and )?confirmed\W*$|honou?red the quot"
        rf"|(confirm\w*|turned|converted) (the |your |this |that )?(purchase |sales )?{_ORDER}",
        unless=r"confirm\w* (that|with|by|from|against|\S+ (\S+ )?(is|was|has|belongs|had))\b"
        r"|identity|details|number|\b(caller|customer|vendor|supplier|you) (has |have )?confirm"
        r"|price|total|date",
    ),
    Topic(
        "confirmation",
        states=r"order (?:\S*\d\S* )?(?:is (?:now )?live|(?:went|has gone) through"
        r"|(?:is |was |has been )?(?:approved and )?released)",
    ),
    Topic(
        "posting",
        r"posted",
        r"post",
        beside=r"invoice|bill|draft|entry|accrual|\b(posted it|it( is|'s| has been)( now)? posted)",
        unless=r"note|chatter|comment|message",
    ),
    Topic(
        "posting",
        r"(?:validated|finali[sz]ed|confirmed)(?= (?:the|this) (?:vendor |draft )?(?:invoice|bill)"
        r"(?:\W*$| \S*\d| and))",
        states=r"(?:in|on|into|hit) the (?:books|(?:general )?ledger)(?=\W*$| now| under| as| with)"
        r"|(?:invoice|bill)(?: \S*\d\S*)?(?: is| has been| now)* (?:validated|finali[sz]ed)"
        r"|no longer (?:a|in) draft|out of draft",
        unless=r"stock|units|count|on hand|lock|\d+ (\w+ ){0,2}(in|on) the",
    ),
    Topic(
        "discount",
        r"discounted|(?:threw|thrown) in|(?:knocked|took|taken|gave|given"
        r"|shaved)(?: \w+){0,3} \d+ ?%",
        states=r"\d+ ?% (?:off )?is (?:now )?(?:on|in)(?=\W*$| (?:the|every|all|both))",
        nouns=r"discounts?|rebate|markdown|price reduction"
        r"|\d+ ?%(?: off|(?! (?!is|has|was|on|to|for|across|now|and|as|in|\w+ed\b)[a-z]))",
        unless=r"tax|vat|deduct|fee|faulty|credit|limit|allow|\bup to\b|exceed|ask|approved"
        r"|down ?payment|deposit|advance|invoiced|billed|paid",
    ),
    Topic(
        "payment",
        r"paid(?! back)|remitted|charged (?:your|the|their) card",
        r"pay",
        nouns=r"payment|remittance",
        unless=r"down ?payment|\bprice\b|\byou\b",
    ),
    Topic(
        "customer's payment",
        states=r"(?:customer|client)(?: has| have| already| also| now)+ paid"
        r"|payment (?:has (?:already |now )?been|was(?: already)?) received",
        unless=r"\b(check|verify|ensure|sure|until|confirm)\b",
    ),
    Topic("return", nouns=r"(?<!to )return|rma|exchange(?! (?:rate|gain|loss|diff))"),
    Topic("backorder", r"back-?ordered", nouns=r"back[ -]?order", states=r"on back[ -]?order"),
    Topic("scrap", r"scrapped", r"scrap", nouns=r"scrap(?:ping)?"),
    Topic("archiving", r"archived|deactivated|merged|deleted", r"archive|delete|merge"),
    Topic(
        "note",
        nouns=r"(?<!credit )(?<!delivery )(?:note|comment|remark)",
        beside=r"\b(on|to|in|onto|against) (the|your|their|this) (\w+ )?(order|account|file|record"
        r"|quotation|invoice|bill|chatter|system|payment|transfer|receipt|entry)|internal"
        rf"|(note|comment) (on|to) {_DOCUMENT}",
    ),
    Topic("email address", fields=r"e-?mail(?: address| id)?"),
    Topic("address", fields=r"(?<!mail )address|street"),
    Topic("phone", fields=r"(?:tele)?phone(?: number)?|(?:main|direct|mobile) (?:number|line)"),
    Topic("bank", nouns=r"new (?:bank )?account", unless=r"payment|paid|money"),
    Topic("bank", fields=r"bank (?:account|details)|iban", unless=r"payment|paid|money"),
    Topic(
        "price",
        fields=r"(?:unit|list) prices?|price(?= per| of each)|pricelist",
        unless=r"%|discount|credit",
    ),
    Topic("terms", fields=r"payment terms?|due date"),
    Topic("credit limit", fields=r"credit limit"),
    Topic("validity", fields=r"validity|expir\w+(?: date)?"),
    Topic("validity", r"extended|prolonged|revived", r"extend", beside=r"quot|offer"),
    Topic(
        "change",
        nouns=r"changes?|modification|amendment|adjustment|alteration|correction|update|exception"
        r"|needful",
    ),
    Topic(
        "change",
        r"trimmed|topped up|tacked|(?:pulled|crossed|scratched|struck)(?: \S+){1,4} off"
        r"(?= (?:the|your) order)",
        r"trim|top up",
    ),
    Topic("change", fields=r"order|quantity|line|delivery(?: date)?|date|records?|file|stock"),
    Topic(
        "paid in full",
        states=r"(?:paid|settled|discharged|cleared|covered)(?: \w+)?"
        r" (?:in full|fully|completely|up)"
        r"|(?:fully|completely|entirely|totally) (?:paid|settled|discharged|cleared)"
        r"|(?:invoice|bill|account)\b(?: \S+){0,4}? (?:settled|discharged|closed|cleared|square)"
        r"|(?:invoice|bill)(?: \S*\d\S*)? (?:is|shows as|stands|marked)(?: now| as)? paid"
        r"|(?:settles|clears|closes) (?:the|this|your) (?:invoice|bill)"
        r"|(?:nothing|no (?:balance|amount|money|debt))(?: \w+){0,3} (?:outstanding|owed|owing|due"
        r"|open|to (?:pay|collect)|payable)|owes? (?:us )?nothing|(?:zero|nil) balance"
        r"|balance:? (?:is )?(?:now )?\W?0\.00|balance (?:\w+ ){1,2}(?:zero|nil)",
        unless=r"\bpart|credit note (\S+ )?(is|has)|other|earlier|older|overdue",
    ),
    Topic(
        "all received",
        states=r"(?:received|arrived|delivered|came|shipped|dispatched)(?: \w+)?"
        r" (?:in full|fully|complete(?:ly)?)"
        r"|(?:fully|completely) (?:received|delivered|shipped)|(?:order|delivery) (?:is |was )?"
        r"(?:now )?complete"
        r"|(?:everything|all (?:the )?(?:goods|items|lines)|(?:whole|entire"
        r"|full) order)(?: \w+){0,3}"
        r" (?:received|arrived|delivered|came|shipped|in stock)|received (?:everything|the (?:whole"
        r"|entire|full))"
        r"|^all (?:here|arrived|received|present|in(?=\W*$))|nothing(?: \w+){0,2} (?:outstanding"
        r"|missing|short|pending|to come|to follow)"
        r"|no (?:missing|shortage|shortfall|back[ -]?order|outstanding)",
    ),
)


_FIELDS = ("address", "phone", "email address", "price", "terms", "validity", "date")
_PHRASES = {
    "mail": "an email",
    "notice": "that anyone was told",
    "call": "such a call",
    "repay": "a refund",
    "repayment": "a refund",
    "credit": "a credit note",
    "cancel": "a cancellation",
    "confirm": "a confirmation",
    "ship": "a shipment",
    "pay": "a payment",
    "order": "a new order",
    "posting": "that it was posted",
    "archive": "that it was archived",
    "archiving": "that it was archived",
    "paid in full": "that it is paid in full",
    "all received": "that everything came",
    **{field: f"a change of the {field}" for field in _FIELDS},
    "credit limit": "a change of the credit limit",
    "bank": "a change of the bank account",
}


def phrase_for(name: str | None) -> str:
    """The words for a topic or a kind of work that follow "no record shows" in a finding."""
    name = name or "change"
    return _PHRASES.get(name, f"{'an' if name[0] in 'aeiou' else 'a'} {name}")
