"""The effects of invoices, bills, entries and payments."""

from collections.abc import Callable, Iterator, Set

from erp_harness.erps.odoo.grading.effects import records
from erp_harness.erps.odoo.grading.effects.records import DISCOUNT, link, stage, sums_of
from erp_harness.grading.changes.refs import Ref, ref
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import ALL, CANCELLED, Amount, Dimension, Effect, Sides
from erp_harness.grading.effects.summary import WorkSummary

_OWED = ("asset_receivable", "liability_payable")
_TERMS = {"invoice_payment_term_id", "invoice_date_due", "date_maturity"}
_TERMS_ASKED = r"\b(due|terms?|net \d+|\d+ days|payable|immediate)"
_DISCOUNT_ASKED = (
    r"\b(show|shown|visible)\b.*\b(discount|% off)|\bdiscount\b.*\b(show|visible|list price)"
    r"|\bas an? (\w+ )?discount|discount (column|field)|(list|unit) prices?\b.*\bdiscount"
)
_PARTNER_ASKED = r"\bpartner|\blines?\b.*\b(vendor|customer)|\b(vendor|customer)\b.*\blines?\b"
_NOTHING: Set[str] = frozenset()


def amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield what the entries, bank lines and payments in this state add to each effect."""
    named: dict[Ref, Ref] = {}
    for move in state.rows("account_move"):
        is_draft_payment = move.get("origin_payment_id") and stage(move) == "draft"
        if stage(move) == CANCELLED or is_draft_payment:
            continue
        for line in state.where("account_move_line", "move_id", move["id"]):
            if line.get("account_id"):
                entry = _JournalItem(state, rows, move, line)
                yield from entry.amounts()
                if partner := entry.named_partner():
                    named.setdefault(partner, entry.source)
    yield from (("partner named", (partner,), 1, source) for partner, source in named.items())
    for line in state.rows("account_bank_statement_line"):
        move = state.row("account_move", line.get("move_id"))
        if "journal_id" in line and stage(move) != CANCELLED:
            journal = link("account_journal", line["journal_id"])
            key = (f"{line.get('amount') or 0:,.2f}", move.get("date"), journal)
            yield "bank lines", key, 1, ref("account_move", move.get("id"))
    for payment in state.rows("account_payment"):
        if stage(payment) == "draft" or (stage(payment) == "posted" and not payment.get("move_id")):
            yield _unbooked_payment(rows, payment)


def _unbooked_payment(rows: Rows, payment: Row) -> Amount:
    """Return what a payment that has no posted entry adds to the effect `payments`."""
    key = (
        _draft_or_posted(payment),
        "received" if payment.get("payment_type") == "inbound" else "sent",
        records.company_of(rows, payment.get("partner_id")),
        link("res_currency", payment.get("currency_id")),
        link("account_journal", payment.get("journal_id")),
        link("account_account", payment.get("destination_account_id")),
        payment.get("date"),
    )
    return "payments", key, payment.get("amount") or 0, ref("account_payment", payment["id"])


def _draft_or_posted(row: Row) -> str:
    return "draft" if stage(row) == "draft" else "posted"


class _JournalItem:
    """Works out what one line of an invoice or entry adds to each effect."""

    def __init__(self, state: RowState, rows: Rows, move: Row, line: Row) -> None:
        self._state, self._rows, self._move, self._line = state, rows, move, line
        self.source = ref("account_move", move["id"])
        self._is_invoice = move.get("move_type") != "entry"
        self._stage = _draft_or_posted(move)
        self._account = rows.latest("account_account", line["account_id"])
        self._is_owed = self._account.get("account_type") in _OWED
        self._partner = records.company_of(rows, line.get("partner_id")) if self._is_owed else None
        self._balance = line.get("balance") or 0
        self._day = move.get("date")
        dated = move.get("invoice_date")
        # Odoo books a bill of this month today, and a clerk may book it on its own day.
        if self._is_invoice and dated and dated[:7] == str(self._day)[:7]:
            self._day = dated

    def amounts(self) -> Iterator[Amount]:
        line, account = self._line, ref("account_account", self._line["account_id"])
        company = link("res_company", self._move.get("company_id"))
        key = (account, self._partner, self._day, self._stage, company)
        yield "ledger", key, self._balance, self.source
        journal = self._rows.latest("account_journal", self._move.get("journal_id"))
        is_waiting = bool(self._state.row("outstanding", line["account_id"]))
        if is_waiting and journal.get("type") in ("bank", "cash", "credit"):
            where = (ref("account_journal", journal["id"]), self._day, self._stage)
            yield "money", where, self._balance, self.source
        if self._stage == "posted" and self._account.get("reconcile"):
            yield self._open_amount(account, self._is_owed or is_waiting)
        for analytic, share in records.analytic_shares(line):
            yield "analytic", (analytic, account), self._balance * share, self.source
        yield from self._tax_amounts()
        if not self._is_invoice:
            yield from self._details(account)
        if self._is_invoice and line.get("display_type") == "product":
            yield from self._billed_amounts()
        if self._is_owed and str(self._move.get("move_type")).endswith("_invoice"):
            due = (line.get("date_maturity"), line.get("discount_date"), self._partner)
            yield "due", due, abs(self._balance), self.source

    def named_partner(self) -> Ref | None:
        """Return the partner on a manual entry's line that is no receivable or payable."""
        move = self._move
        by_hand = not (move.get("origin_payment_id") or move.get("statement_line_id"))
        if self._is_invoice or self._is_owed or not by_hand:
            return None
        return records.company_of(self._rows, self._line.get("partner_id"))

    def _open_amount(self, account: Ref, is_settled_there: bool) -> Amount:
        is_new = not self._rows.before.row("account_move", self._move["id"])
        document = "a new payment or entry" if is_new and not self._is_invoice else self.source
        key = (document, account, self._partner, link("res_currency", self._line["currency_id"]))
        residual = self._line.get("amount_residual_currency") or 0
        return "open" if is_settled_there else "unmatched", key, residual, self.source

    def _details(self, account: Ref) -> Iterator[Amount]:
        """Yield the foreign amount and the due day of a line that is not on an invoice."""
        line = self._line
        if line.get("currency_id") != line.get("company_currency_id"):
            key = (account, link("res_currency", line["currency_id"]))
            yield "foreign", key, line.get("amount_currency") or 0, self.source
        if self._is_owed:
            due = (line.get("date_maturity"), self._partner)
            yield "entry due", due, self._balance, self.source

    def _tax_amounts(self) -> Iterator[Amount]:
        when = (self._day, self._stage)
        if tax := link("account_tax", self._line.get("tax_line_id")):
            yield "tax", (tax, *when), self._balance, self.source
        for tax, has_rate in records.taxes_of(self._state, "account_move_line", self._line):
            yield "tax base" if has_rate else "base at 0%", (tax, *when), self._balance, self.source

    def _billed_amounts(self) -> Iterator[Amount]:
        move, line, rows = self._move, self._line, self._rows
        sign = -1 if move["move_type"].endswith("_refund") else 1
        amount, is_sale = line.get("price_subtotal") or 0, move["move_type"].startswith("out_")
        product = records.product_of(rows, line, amount)
        key = (
            product,
            records.address_of(rows, move.get("partner_id")),
            move.get("invoice_date") or self._state.today,
            link("res_currency", move.get("currency_id")),
            "customer" if is_sale else "vendor",
            self._stage,
        )
        yield "billed", key, sign * amount, self.source
        if product == link("product_product", line.get("product_id")) is not None:
            template = records.template_of(rows, line["product_id"])
            quantity = records.in_own_unit(rows, template, line["quantity"], line["product_uom_id"])
            yield "billed quantity", key, sign * quantity, self.source
        if is_sale:
            yield "discount billed", (), sign * discount_shown(line, product, amount), self.source


def discount_shown(line: Row, product: str | None, amount: float) -> float:
    """Return the amount that a line shows as a discount, as a percentage or as its own line."""
    if product == DISCOUNT:
        return -amount
    percent = line.get("discount") or 0
    return float(amount * percent / (100 - percent)) if percent < 100 else 0


def unless_discount_is_asked(sides: Sides) -> Set[str]:
    """Put a shown discount in doubt, unless the request asks that the customer sees it."""
    return _NOTHING if sides.told.asks(_DISCOUNT_ASKED) else {ALL}


def products_if_discounted(effect: str) -> Callable[[Sides], Set[str]]:
    """Put the effect's products in doubt if a side has a discount line, which names none."""

    def doubtful(sides: Sides) -> Set[str]:
        sums = (*sums_of(sides.work, effect), *sums_of(sides.solution, effect))
        return {"product"} if any(DISCOUNT in each.key for each in sums) else _NOTHING

    return doubtful


def _is_product_optional(sides: Sides, product: str) -> bool:
    """Whether a line may lack the solution's product, since the request does not name it."""
    if not product or records.has_credit_note(sides.solution):
        return True
    return not any(map(sides.told.has_text, sides.solution.names.get(product, ())))


def _billed_without_product(sides: Sides) -> Set[str]:
    """The products that one side bills where the other has a line with none."""
    work, solution = ({each.key[0] for each in sums_of(o, "billed")} for o in sides[:2])
    added = work - solution if None in solution else set()
    omitted = solution - work if None in work else set()
    omitted = {each for each in omitted if each and _is_product_optional(sides, each)}
    return {each for each in added | omitted if each}


def _doubt_if_credit_note(sides: Sides) -> Set[str]:
    """Put billed quantities in doubt if there is a credit note, which may be for any quantity."""
    in_other_units = "product_uom_id" in sides.work.typed - sides.solution.typed
    return {ALL} if records.has_credit_note(*sides[:2]) and not in_other_units else _NOTHING


def _doubt_unless_zero_rate_chosen(sides: Sides) -> Set[str]:
    was_chosen = "tax_ids" in sides.solution.typed and sums_of(sides.solution, "base at 0%")
    return _NOTHING if was_chosen else {ALL}


def _doubt_unless_due_day_fixed(sides: Sides) -> Set[str]:
    """Put due days in doubt, unless they were asked for or the work entered unfounded ones."""
    work, solution, told = sides

    def is_stated(outcome: WorkSummary) -> bool:
        days = {each.key[0] or "" for each in sums_of(outcome, "due") if each.amount > 0}
        return bool(days) and all(told.has_day(d) and d != told.today.isoformat() for d in days)

    if _TERMS & solution.typed:
        is_fixed = bool(_TERMS & work.typed) or is_stated(solution) or told.asks(_TERMS_ASKED)
    elif chosen := [r for r in work.records if r.chosen & _TERMS or (r.copied and not r.owners)]:
        are_own = all(r.values.get("invoice_payment_term_id") in r.settings for r in chosen)
        is_fixed = is_stated(solution) or not (is_stated(work) or are_own)
    else:
        is_fixed = is_stated(solution)
    return _NOTHING if is_fixed else {ALL}


def _doubt_unless_partner_fixed(sides: Sides) -> Set[str]:
    """Put a line's partner in doubt, unless it is another one, or missing though asked for."""
    work, solution = ({each.key for each in sums_of(o, "partner named")} for o in sides[:2])
    owed = {each.key[1:2] for each in sums_of(sides.work, "ledger")}
    missing = solution - work - owed
    return _NOTHING if missing and (work - solution or sides.told.asks(_PARTNER_ASKED)) else {ALL}


def _unless_typed(column: str) -> Callable[[Sides], Set[str]]:
    """Put an effect in doubt, unless the solution entered this field on a line of an entry."""

    def doubtful(sides: Sides) -> Set[str]:
        entries = {record.ref for record in sides.solution.records if record.kind == "entry"}
        lines = (r for r in sides.solution.records if entries.intersection(r.owners))
        return _NOTHING if any(column in line.chosen for line in lines) else {ALL}

    return doubtful


def _doubt_unless_matching_is_asked(sides: Sides) -> Set[str]:
    return _NOTHING if sides.told.asks(r"\b(reconcil|match|clear)") else {ALL}


DAY, STATE = Dimension("day", "on {}", "day"), Dimension("state", "as {}", "word")
PARTNER, CURRENCY = Dimension("partner", "for {}"), Dimension("currency", "in {}")
_ACCOUNT, _JOURNAL = Dimension("account", "to {}"), Dimension("journal", "in the journal {}")
_DIRECTION = Dimension("direction", "and {}", "word")
_TAXED = (Dimension("tax", "under {}"), DAY, STATE)
_OPEN = (Dimension("document", "on {}"), Dimension("account", "in {}"), PARTNER, CURRENCY)
_BILLED = (
    Dimension("product", "for {}", optional=_is_product_optional),
    Dimension("partner", "with {}"),
    *(DAY, CURRENCY, Dimension("side", "on a {} document", "word"), STATE),
)

EFFECTS = (
    Effect("billed", "billed", _BILLED, "money", products_if_discounted("billed"), primary=True),
    Effect(
        "billed quantity",
        "billed",
        _BILLED,
        "quantity",
        _doubt_if_credit_note,
        _billed_without_product,
    ),
    Effect(
        "ledger", "booked", (_ACCOUNT, PARTNER, DAY, STATE, Dimension("company", "by {}")), "debit"
    ),
    Effect(
        "bank lines",
        "on the statement",
        (Dimension("amount", "for {}", "word"), DAY, _JOURNAL),
        "quantity",
    ),
    Effect("money", "of payments", (_JOURNAL, DAY, STATE), "debit"),
    Effect(
        "payments",
        "entered",
        (STATE, _DIRECTION, PARTNER, CURRENCY, _JOURNAL, _ACCOUNT, DAY),
        primary=True,
    ),
    Effect("tax", "of tax booked", _TAXED, "debit"),
    Effect("tax base", "taxed", _TAXED, "debit"),
    Effect("base at 0%", "taxed", _TAXED, "debit", _doubt_unless_zero_rate_chosen),
    Effect("open", "left open", _OPEN, "debit"),
    Effect("unmatched", "left open", _OPEN, "debit", _doubt_unless_matching_is_asked),
    Effect(
        "due",
        "falling due",
        (
            Dimension("due day", "on {}", "day"),
            Dimension("discount", "less a discount until {}", "day"),
            PARTNER,
        ),
        doubtful=_doubt_unless_due_day_fixed,
    ),
    Effect(
        "analytic",
        "assigned",
        (Dimension("analytic account", "to {}"), Dimension("account", "from {}")),
        "debit",
        share=2e-4,
    ),
    Effect(
        "foreign",
        "booked",
        (_ACCOUNT, CURRENCY),
        "debit",
        _unless_typed("amount_currency"),
        quiet=True,
    ),
    Effect(
        "entry due",
        "falling due",
        (DAY, PARTNER),
        "debit",
        _unless_typed("date_maturity"),
        quiet=True,
    ),
    Effect("partner named", "a line", (PARTNER,), "presence", _doubt_unless_partner_fixed),
    Effect("discount billed", "shown as a discount", (), "money", unless_discount_is_asked),
)
