"""Compares a figure that is given for one product, payment or document with its final value."""

import re
from collections.abc import Iterator
from decimal import Decimal

from erp_harness.grading.english.clauses import clauses
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.values import Value, in_figures, values
from erp_harness.grading.progress import Cells, Progress
from erp_harness.grading.work import row_of
from erp_harness.seams.calls import Json

_CENT = Decimal("0.021")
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
_CREDITED = re.compile(r"\b(credit(?: note)?(?: \S*\d\S*)? (for|of)|credited) $")
_RECEIVED = any_of(
    r"receiv\w+|arrived|came|(in|into) stock|(booked|checked|taken) in|delivered|shipped"
)
_THIS_PAYMENT = any_of(r"today|now|just|i|recorded|registered|booked|entered|made|posted|this day")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ARRIVING = re.compile(
    r"\b(with you|see you|arriv\w+|coming|comes|moved to|promised for|expect (it|them))( on| this"
    r"| next)?"
    rf" (?P<day>{'|'.join(_WEEKDAYS)})\b"
)
_OTHER_DAYS = any_of(r"due|invoice|bill|reminder|already|earlier|first|today|recorded|entered|by")
_IN_PART = any_of(r"(before|plus|without|excl\w*\.?) (tax|vat)|net|untaxed|each|per|line")
_DISCOUNT = any_of(r"discount\w*|off|applied|entered|(each|every|both|all)( \w+)? lines?")
_NO_DISCOUNT = any_of(r"limit|tax|vat|up to|cap|ceiling|allow\w*|maximum|from|was|had|within|under")
_STILL_OPEN = any_of(
    r"(remain\w*|still|left|leav\w+)( \S+){0,3} (open|due|outstanding|owed?|owing|payable"
    r"|unpaid|to (be )?pa\w+)|new balance"
    r"|balance (is )?now"
)
_NEW_TOTAL = any_of(
    r"(new|updated|revised) (\w+ )?total|total (\w+ ){0,3}now|now (totals|comes to)"
    r"|brings? (\w+ ){1,3}total"
)


def misstated(text: str, work: Progress) -> Iterator[tuple[str, Value]]:
    """Each wrong figure with its sentence."""
    outcome = _Outcome(work)
    for sentence, plain in _in_words(text):
        if weekday := _other_weekday(sentence, outcome.promised):
            yield sentence, weekday
        for clause in clauses(in_figures(plain).replace("to be paid", "to pay")):
            for value in values(clause.text) if clause.is_fact() else ():
                if value.start >= clause.start and outcome.denies(value, clause.text, sentence):
                    yield sentence, value


class _Outcome:
    """The final values of what the work changed."""

    def __init__(self, work: Progress) -> None:
        self._work = work
        self._lines = _lines(work)
        self._paid = _final(work, "account_payment", "amount")
        self._discounts = _final(work, "sale_order_line", "discount", "update")
        self._totals = _final(work, "", "amount_total|amount_untaxed|price_subtotal|price_total")
        # What was open until the work settled it may be called "still open".
        self._open = _final(work, "account_move", "amount_residual", "update") - {Decimal()}
        self._credits: set[Decimal] = set()
        self._paid_on, self.promised = Cells(), Cells()
        for change in work.changes:
            row = row_of(change)
            if "refund" in str(row.get("move_type")):
                self._credits.add(_decimal(row.get("amount_total")))
            if change.table == "account_payment":
                self._paid_on.add(row.get("date"))
            if "commitment_date" in change.columns:
                self.promised.add(row.get("commitment_date"))

    def denies(self, value: Value, words: str, sentence: str) -> bool:
        if value.kind == "quantity":
            return _miscounts(words, value, self._lines)
        if value.kind == "percent":
            given = _DISCOUNT.search(words) and not _NO_DISCOUNT.search(words)
            return bool(given) and _differs(value, self._discounts)
        if value.kind == "day":
            return _is_replaced(words, value, self._work) or self._misdates(value, words)
        sole = _amounts(words) == [value] and not re.search(r"%|account|overall", words)
        return sole and self._misprices(value, words, sentence)

    def _misprices(self, value: Value, words: str, sentence: str) -> bool:
        whole = len(_amounts(sentence)) == 1 and not _IN_PART.search(sentence)
        labels = (
            (_NEW_TOTAL.search(words), self._totals),
            (_STILL_OPEN.search(words), self._open),
            (whole and _CREDITED.search(words[: value.start]), self._credits),
        )
        wrong = any(named and _differs(value, finals) for named, finals in labels)
        return (wrong and not _FORMER.search(words)) or _mispays(
            words, value, self._paid, self._work
        )

    def _misdates(self, day: Value, words: str) -> bool:
        """Whether it is given for the one payment of this trial, which has another."""
        amounts, days = _amounts(words), self._paid_on.days
        ours = len(amounts) == len(days) == 1 and not _differs(amounts[0], self._paid)
        about = re.search(r"\b(paid|received|payment)\b.* (on|dated) $", words[: day.start])
        if not (ours and about) or _OTHER_DAYS.search(words):
            return False
        return not any(map(day.is_day, days | self._work.read.days))


def _amounts(words: str) -> list[Value]:
    return [value for value in values(words) if value.kind == "amount"]


def _other_weekday(sentence: str, promised: Cells) -> Value | None:
    """A day of the week on which goods are said to come, when the work promised another."""
    found = _ARRIVING.search(sentence)
    if not (found and promised.days) or re.search(r"\b(not|no|if|was|instead)\b|n't", sentence):
        return None
    right = any(_WEEKDAYS[day.weekday()] == found["day"] for day in promised.days)
    return None if right else Value("other", found["day"], *found.span("day"))


def _in_words(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence as it is, and each cell of a table as "heading: cell row"."""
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


def _final(work: Progress, table: str, columns: str, op: str | None = None) -> set[Decimal]:
    """What those columns hold in the rows where the work set them, and their sum."""
    latest = {
        (change.table, str(change.key), column): cell
        for change in work.changes
        for column in change.columns
        if table in ("", change.table) and op in (None, change.op) and re.fullmatch(columns, column)
        if (cell := (change.after or {}).get(column)) is not None
    }
    cells = [abs(_decimal(cell)) for cell in latest.values()]
    return {*cells, sum(cells, Decimal())} if cells else set()


def _decimal(cell: Json) -> Decimal:
    return Decimal(str(cell)) if isinstance(cell, int | float | Decimal) else Decimal()


def _differs(value: Value, finals: set[Decimal]) -> bool:
    within = _CENT if re.search(r"[.,]\d\d\b", value.text) else 1
    return bool(finals) and all(abs(n - each) >= within for n in value.numbers for each in finals)


def _is_replaced(words: str, day: Value, work: Progress) -> bool:
    """As in "It still shows January 30", when the work moved it from that day."""
    still = re.search(r"\b(still|continues to|remains|stays)( \w+){0,3},? $", words[: day.start])
    chosen = work.typed.days & work.new.days
    moved = any(map(day.is_day, work.old.days)) and not any(map(day.is_day, work.new.days))
    return bool(still and chosen and moved)


def _mispays(words: str, value: Value, paid: set[Decimal], work: Progress) -> bool:
    lead = words[: value.start]
    near = re.search(
        r"\b(paid|remitted|transferred|(payment|transfer)( of| for)?:?)( the| full| in full)* $",
        lead,
    )
    near = near or re.match(r"( \w+){0,3} (paid|remitted)\b|( \w+)? payment", words[value.end :])
    days = [each for each in values(words) if each.kind == "day"]
    other_day = any(not any(map(day.is_day, work.new.days)) for day in days)
    earlier = other_day or re.search(
        r"\b(been paid|already|found|shows?|exist\w*|earlier|previous\w*|before|total|in all"
        r"|part)\b",
        words,
    )
    return bool(near and _THIS_PAYMENT.search(words) and not earlier) and _differs(value, paid)


def _lines(work: Progress) -> dict[tuple[str, str], list[tuple[Decimal, Decimal]]]:
    """By product's noun and column, the first and last quantity of each order line that changed."""
    rows: dict[tuple[str, str, str], tuple[Decimal, Decimal]] = {}
    for change in work.changes:
        name = re.sub(r"\[.*?\]|\(.*", "", str(row_of(change).get("name")).partition("\n")[0])
        nouns = re.findall(r"[a-z]{3,}", name.casefold())[-1:]
        if not (change.table.endswith("_order_line") and "name" in row_of(change) and nouns):
            continue
        for column in {"product_uom_qty", "qty_received", "qty_delivered"} & set(change.columns):
            was, now = (_decimal((row or {}).get(column)) for row in (change.before, change.after))
            key = (nouns[0], column, str(change.key))
            if change.op == "update" and (was or column != "product_uom_qty" or now):
                rows[key] = (rows.get(key, (was, now))[0], now)
    found: dict[tuple[str, str], list[tuple[Decimal, Decimal]]] = {}
    for (noun, column, _), pair in rows.items():
        found.setdefault((noun, column), []).append(pair)
    return found


def _miscounts(
    words: str, value: Value, lines: dict[tuple[str, str], list[tuple[Decimal, Decimal]]]
) -> bool:
    lead, rest = words[: value.start], words[value.end :]
    if _PART.search(lead) and not re.search(r"(total|quantity) of $", lead):
        return False
    for (noun, column), pairs in lines.items():
        follows = re.match(
            rf"( ?[x×]| nos\.| pcs| units of| pieces of)?( [a-z]+)? {noun}(e?s)?\b", rest
        )
        leads = re.search(rf"\b{noun}(e?s)?\b\D*(\b(now|to|is|at)|[:→|]) $", lead) and re.match(
            r"\W*$| (in all|in total|units|pieces|pcs|now|on)\b", rest
        )
        # With one line changed, "down to 3" needs no product.
        if len(lines) == len(pairs) == 1 and column == "product_uom_qty" and not rest.strip(" .!"):
            leads = leads or _BARE_RESULT.search(lead)
        if not (follows or leads) or _DIFFERENCE.match(rest):
            continue
        allowed = {last for _, last in pairs} | {sum((last for _, last in pairs), Decimal())}
        if column == "product_uom_qty":
            sure = bool(leads or _RESULT.search(words)) and not _FORMER.search(words)
            sure = sure and (bool(leads) or not _CHANGING.search(lead[-25:] + rest[:30]))
        else:
            sure = bool(_RECEIVED.search(words)) and not re.search(
                r"order(ed| for)|back|short|rest|remain|miss|still|due|open|outst|to come", words
            )
            allowed |= {last - first for first, last in pairs}
        if sure and not allowed.intersection(value.numbers):
            return True
    return False
