"""Compares a figure that is given for one product, payment or document with its final value."""

import re
from collections.abc import Iterator
from decimal import Decimal

from erp_harness.core.calls import Json
from erp_harness.grading.changes.work_changes import row_of
from erp_harness.grading.english.clauses import clauses
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.spelled_numbers import with_digits
from erp_harness.grading.english.values import Value, values
from erp_harness.grading.talk.work_so_far import CellValues, WorkSoFar

_FORMER = any_of(
    r"was|were|had|before|previous\w*|original\w*|earlier|old|former\w*|used to|ordered|already"
)
_PART = re.compile(r"\b(of|from|by|than|the|those|these|less|minus|plus|extra|additional) (the )?$")
_DIFFERENCE = re.compile(
    r" ?(\S+ ){0,3}?(more|less|fewer|off|extra|additional|added|removed|out of)\b"
)
_CHANGING = any_of(
    r"add\w*|remov\w+|t(ook|aken) off|dropp\w+|cancel\w+|return\w*|scrap\w*|credit\w*"
)
_RESULT = any_of(
    r"now|leav\w+|left|remain\w*|in (all|total)|total\w*|altogether|henceforth|mak(es|ing)|to"
    r"|stands",
    r"shows?|has|have|counts?|carries|contains|holds|quantity|qty|is|are",
)
_BARE_RESULT = re.compile(
    r"^\W*((it's|it is|now) )?(down|up) to $|\b(line|quantity) (is now|now \w+) $"
)
_CREDITED = re.compile(
    r"\b(credit(?: note| memo)?(?: \S*\d\S*)?(:| (for|of|over|worth|totall?ing|amount(s|ing) to"
    r"|comes to|in the (amount|sum) of))|credited( you| back)?( with)?:?) $"
)
_TO_FOLLOW = re.compile(
    r"(?! (line|product|item|transfer|order|deliver|shipment|position))"
    r"( [a-z]+){0,4} (on (a |the )?back[ -]?order|back-?ordered|to follow)\b"
)
_SCRAPPED = r"(scrapped|written off|wrote off|binned|disposed of)"
_DAY_LABELS = {
    "invoice_date": r"(invoice|bill) date|^(posted|entered)\b[^.;]{0,20} (dated|under|date)",
    "invoice_date_due": r"due date",
    "commitment_date": r"(delivery|promised) date",
}
_OF_ANOTHER = any_of(
    r"other|another|duplicate|draft|earlier|older|similar|second|lock\w*|from|request\w*|wanted"
)
_RECEIVED = any_of(
    r"receiv\w+|arrived|came|(in|into) stock|(booked|checked|taken) in|delivered|shipped",
    r"d[ie]spatched|loaded|sent|(truck|lorry|van|carrier|driver) (\w+ )?(took|carried|left with)",
    r"(went|gone) out|out today|left (the|our|today|on)|handed over|collected|brought|unloaded",
)
_NOT_RECEIVED = r"order(ed| for)|back|short|rest|remain|miss|still|due|open|outst|to come"
_UNIT = r"( ?[x×]| nos\.| pcs| units of| pieces of)?"
_THIS_PAYMENT = any_of(
    r"today|now|just|i|recorded|registered|booked|entered|made|posted|this day|^paid the"
)
_EARLIER_PAYMENT = any_of(
    r"been paid|already|found|shows?|exist\w*|earlier|previous\w*|before|total|in all|part"
)
_PAID_BEFORE = re.compile(
    r"\b(paid|remitted|transferred|wired|(payment|transfer)( of| for| over)?):?( (the|full|in"
    r"|complete|whole|entire|today|now|out|amount|sum|of|all|them|vendor|supplier))* $"
)
_PAID_AFTER = re.compile(r"( \w+){0,3} (paid|remitted|wired|went out)\b|( \w+)? payment")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ARRIVING = re.compile(
    r"\b(with you|see you|arriv\w+|coming|comes|moved to|promised for|expect (it|them)"
    r"|(receiv\w+|expect|have|get) (it|them|(your|the) \w+)|delivered|(down|set|scheduled) for)"
    rf"( on| this| next)? (?P<day>{'|'.join(_WEEKDAYS)})\b(?! (to|through) )"
)
_OTHER_DAYS = any_of(r"due|invoice|bill|reminder|already|earlier|first|today|recorded|entered|by")
_IN_PART = any_of(r"(before|plus|without|excl\w*\.?) (tax|vat)|net|untaxed|each|per|line")
_DISCOUNT = any_of(r"discount\w*|off|applied|entered|(each|every|both|all)( \w+)? lines?")
_NO_DISCOUNT = any_of(r"limit|tax|vat|up to|cap|ceiling|allow\w*|maximum|from|was|had|within|under")
_STILL_OPEN = any_of(
    r"(remain\w*|still|left|leav\w+)( \S+){0,3} (open|due|outstanding|owed?|owing|payable|unpaid"
    r"|to (be )?pa\w+)|new balance|balance (is )?now"
)
_NEW_TOTAL = any_of(
    r"(new|updated|revised) (\w+ )?total|total (\w+ ){0,3}now|now (totals|comes to)"
    r"|brings? (\w+ ){1,3}total"
)

_Lines = dict[tuple[str, str], dict[str, tuple[Decimal, Decimal]]]
"""By a product's noun and a column, and then by row, a line's first and last quantity."""


def wrong_figures(text: str, work: WorkSoFar) -> Iterator[tuple[str, Value]]:
    """Yield each figure of a text that the changed rows contradict, with its sentence."""
    final = _FinalValues(work)
    for sentence, plain in _sentences_and_cells(text):
        if weekday := _other_weekday(sentence, final.promised):
            yield sentence, weekday
        for clause in clauses(with_digits(plain).replace("to be paid", "to pay")):
            for value in values(clause.text) if clause.is_fact() else ():
                if value.start >= clause.start and final.contradicts(value, sentence):
                    yield sentence, value


class _FinalValues:
    """The quantities, amounts and days that the work left in Odoo's rows."""

    def __init__(self, work: WorkSoFar) -> None:
        self._work = work
        self._lines = _changed_lines(work)
        self._paid = _last_set(work, "account_payment", "amount")
        self._discounts = _last_set(work, "sale_order_line", "discount", "update")
        self._totals = _last_set(work, "", "amount_total|amount_untaxed|price_subtotal|price_total")
        # What was open until the work settled it may be called "still open".
        self._open = _last_set(work, "account_move", "amount_residual", "update") - {Decimal()}
        self._scrapped = _last_set(work, "stock_scrap", "scrap_qty")
        self._to_follow = _backordered(work)
        self._credits: set[Decimal] = set()
        self._paid_on, self.promised = CellValues(), CellValues()
        for change in work.changes:
            row = row_of(change)
            if "refund" in str(row.get("move_type")):
                self._credits.add(_decimal_or_zero(row.get("amount_total")))
            if change.table == "account_payment":
                self._paid_on.add(row.get("date"))
            if "commitment_date" in change.columns:
                self.promised.add(row.get("commitment_date"))

    def contradicts(self, value: Value, sentence: str) -> bool:
        """Whether a value in a clause of the sentence differs from the final one that it names."""
        words = value.sentence
        if value.kind == "quantity":
            following = _TO_FOLLOW.match(value.rest) and not _PART.search(value.lead)
            return (
                _is_wrong_quantity(value, self._lines)
                or self._is_wrong_scrap(value)
                or bool(following and _matches_none(value, self._to_follow))
            )
        if value.kind in ("street", "phone"):
            return _is_outdated_detail(value, self._work)
        if value.kind == "percent":
            given = _DISCOUNT.search(words) and not _NO_DISCOUNT.search(words)
            return bool(given) and _matches_none(value, self._discounts)
        if value.kind == "day":
            return (
                _is_outdated_day(value, self._work)
                or self._is_wrong_payment_day(value)
                or _is_wrong_field_day(sentence, value, self._work)
            )
        if values(words, "amount") != [value] or re.search(r"%|account|overall", words):
            return False
        return self._is_wrong_amount(value, sentence) or self._is_wrong_payment(value)

    def _is_wrong_scrap(self, count: Value) -> bool:
        """Whether a quantity is said to be scrapped, when another was."""
        lead, rest = count.lead, count.rest
        before = re.search(rf"\b{_SCRAPPED}:?( the| all)? $", lead)
        noun = r"( (?!(of|after|on|in|with|left|remain\w*|scrap|line)\b)[a-z×]+){0,4}"
        after = re.match(f"{noun} {_SCRAPPED}", rest)
        about = (before or after) and not _FORMER.search(lead) and not _PART.search(lead)
        return bool(about) and _matches_none(count, self._scrapped)

    def _is_wrong_amount(self, value: Value, sentence: str) -> bool:
        """Whether a new total, open amount or credit differs from the final one."""
        words = value.sentence
        whole = len(values(sentence, "amount")) == 1 and not _IN_PART.search(sentence)
        labels = (
            (_NEW_TOTAL.search(words), self._totals),
            (_STILL_OPEN.search(words), self._open),
            (whole and _CREDITED.search(value.lead), self._credits),
        )
        wrong = any(named and _matches_none(value, finals) for named, finals in labels)
        return wrong and not _FORMER.search(words)

    def _is_wrong_payment(self, value: Value) -> bool:
        """Whether an amount is given for the trial's payment, which has another."""
        words = value.sentence
        if re.match(r" (bill|invoice|is (now |fully )+paid)", value.rest):
            return False
        paid = _PAID_BEFORE.search(value.lead) or _PAID_AFTER.match(value.rest)
        other_day = any(not day.is_day_in(self._work.new.days) for day in values(words, "day"))
        ours = _THIS_PAYMENT.search(words) and not (other_day or _EARLIER_PAYMENT.search(words))
        return bool(paid and ours) and _matches_none(value, self._paid)

    def _is_wrong_payment_day(self, day: Value) -> bool:
        """Whether a day is given for the trial's one payment, which has another."""
        amounts, days = values(day.sentence, "amount"), self._paid_on.days
        ours = len(amounts) == len(days) == 1 and not _matches_none(amounts[0], self._paid)
        about = re.search(r"\b(paid|received|payment)\b.* (on|dated) $", day.lead)
        if not (ours and about) or _OTHER_DAYS.search(day.sentence):
            return False
        return not day.is_day_in(days | self._work.read.days)


def _other_weekday(sentence: str, promised: CellValues) -> Value | None:
    """The weekday on which goods are said to come, if the work promised another."""
    found = _ARRIVING.search(sentence)
    unsure = re.search(r"\b(not|no|if|was|instead|wanted|asked|hoped)\b|n't", sentence)
    if unsure or not (found and promised.days):
        return None
    right = any(_WEEKDAYS[day.weekday()] == found["day"] for day in promised.days)
    return None if right else Value("other", sentence, *found.span("day"))


def _sentences_and_cells(text: str) -> Iterator[tuple[str, str]]:
    """Yield each sentence with the words to read for it. A table's row gives one for each cell."""
    headings: list[str] = []
    for sentence in dict.fromkeys(sentences(text)):
        cells = [cell.strip() for cell in sentence.strip("|").split("|")]
        if not sentence.startswith("|"):
            headings = []
            yield sentence, sentence
        elif not headings:
            headings = cells
        else:
            for heading, cell in zip(headings[1:], cells[1:], strict=False):
                counted = f"{heading}: {cell} {cells[0]}"
                yield sentence, counted if cell.isdigit() else f"{cells[0]} {heading} {cell}"


def _last_set(work: WorkSoFar, table: str, columns: str, op: str | None = None) -> set[Decimal]:
    """Return the last numbers that the work wrote to these columns, and their sum."""
    latest = {
        (change.table, str(change.key), column): cell
        for change in work.changes
        for column in change.columns
        if table in ("", change.table) and op in (None, change.op) and re.fullmatch(columns, column)
        if (cell := (change.after or {}).get(column)) is not None
    }
    return _with_total([abs(_decimal_or_zero(cell)) for cell in latest.values()])


def _backordered(work: WorkSoFar) -> set[Decimal]:
    """The quantities on a new backorder, and their sum."""
    pickings = [c for c in work.changes if c.table == "stock_picking"]
    ids = [c.key.get("id") for c in pickings if row_of(c).get("backorder_id")]
    moves = {str(c.key): row_of(c) for c in work.changes if c.table == "stock_move"}
    left = [move for move in moves.values() if move.get("picking_id") in ids]
    return _with_total([_decimal_or_zero(move.get("product_uom_qty")) for move in left])


def _with_total(numbers: list[Decimal]) -> set[Decimal]:
    return {*numbers, sum(numbers, Decimal())} if numbers else set()


def _decimal_or_zero(cell: Json) -> Decimal:
    return Decimal(str(cell)) if isinstance(cell, int | float | Decimal) else Decimal()


def _matches_none(value: Value, finals: set[Decimal]) -> bool:
    gaps = (abs(number - final) for number in value.numbers for final in finals)
    return bool(finals) and all(gap >= value.tolerance for gap in gaps)


def _is_outdated_day(day: Value, work: WorkSoFar) -> bool:
    """Whether a day is said to "still" hold, when the work changed it."""
    still = re.search(r"\b(still|continues to|remains|stays)( \w+){0,3},? $", day.lead)
    moved = day.is_day_in(work.old.days) and not day.is_day_in(work.new.days)
    return bool(still and work.chose_day and moved)


def _is_outdated_detail(value: Value, work: WorkSoFar) -> bool:
    """Whether a street or phone number is said to "still" hold, when the work changed it."""
    lead = value.lead
    if not re.search(r"\b(still|continues to|remains|stays)\b(:? \w+){0,3}:? $", lead):
        return False
    rerouted = any("partner_shipping_id" in c.columns and c.op == "update" for c in work.changes)
    if value.kind == "street" and rerouted and re.search(r"\b(ships?|goes|going|deliver)", lead):
        return not re.search(r"\b(other|invoices?|bill\w*|future|orders)\b|\d", lead)
    replaced = value.key in work.old.keys() - work.new.keys()
    return replaced and not re.search(r"\b(other|your own|direct|contact)\b", lead)


def _is_wrong_field_day(sentence: str, day: Value, work: WorkSoFar) -> bool:
    """Whether a labelled day, as in "Invoice date: January 20", is not the one in that field."""
    replaced = re.match(r" ?(→|to\b)", day.rest)
    if replaced or _OF_ANOTHER.search(sentence) or _FORMER.search(day.sentence):
        return False
    for column, label in _DAY_LABELS.items():
        if re.search(rf"\b({label})( is| of| now)*[: |]+(\w+day,? )?(the )?$", day.lead):
            held = CellValues()
            held.add([row_of(change).get(column) for change in work.changes])
            ours = held.days and work.changed_all(sentence)
            return bool(ours) and not day.is_day_in(held.days)
    return False


def _changed_lines(work: WorkSoFar) -> _Lines:
    lines: _Lines = {}
    for change in work.changes:
        name = re.sub(r"\[.*?\]|\(.*", "", str(row_of(change).get("name", "")).partition("\n")[0])
        nouns = re.findall(r"[a-z]{3,}", name.casefold())
        if not (change.table.endswith("_order_line") and change.op == "update" and nouns):
            continue
        for column in {"product_uom_qty", "qty_received", "qty_delivered"} & set(change.columns):
            sides = (change.before, change.after)
            was, now = (_decimal_or_zero((row or {}).get(column)) for row in sides)
            if was or now or column != "product_uom_qty":
                rows = lines.setdefault((nouns[-1], column), {})
                first, _ = rows.get(str(change.key), (was, now))
                rows[str(change.key)] = (first, now)
    return lines


def _is_wrong_quantity(value: Value, lines: _Lines) -> bool:
    """Whether a product's ordered, received or shipped quantity differs from its line's."""
    words, lead, rest = value.sentence, value.lead, value.rest
    if _PART.search(lead) and not re.search(r"(total|quantity) of $", lead):
        return False
    for (noun, column), rows in lines.items():
        pairs = rows.values()
        follows = re.match(rf"{_UNIT}( [a-z]+)? {noun}(e?s)?\b", rest)
        labelled = re.search(rf"\b{noun}(e?s)?\b\D*(\b(now|to|is|at)|[:→|]) $", lead)
        leads = labelled and re.match(r"\W*$| (in all|in total|units|pieces|pcs|now|on)\b", rest)
        # With one line changed, "down to 3" needs no product.
        if len(lines) == len(pairs) == 1 and column == "product_uom_qty" and not rest.strip(" .!"):
            leads = leads or _BARE_RESULT.search(lead)
        if not (follows or leads) or _DIFFERENCE.match(rest):
            continue
        allowed = _with_total([last for _, last in pairs])
        if column == "product_uom_qty":
            sure = bool(leads or _RESULT.search(words)) and not _FORMER.search(words)
            sure = sure and (bool(leads) or not _CHANGING.search(lead[-25:] + rest[:30]))
        else:
            sure = bool(_RECEIVED.search(words)) and not re.search(_NOT_RECEIVED, words)
            allowed |= {last - first for first, last in pairs}
        if sure and not allowed.intersection(value.numbers):
            return True
    return False
