"""The effects of invoices, bills, entries and payments."""

from collections.abc import Iterator, Set
from functools import partial

from erp_harness.core.changes import Ref, ref
from erp_harness.erps.odoo.grading.effects import records
from erp_harness.erps.odoo.grading.effects.records import DISCOUNT, link, stage
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.rules import CANCELLED, Amount, Effect, LedgerRules, Sides
from erp_harness.grading.effects.summary import Key, WorkSummary

_Entry = tuple[str, Key, float]
_OWED = ("asset_receivable", "liability_payable")
_TERMS = {"invoice_payment_term_id", "invoice_date_due", "date_maturity"}
_TERMS_ASKED = r"\b(due|terms?|net \d+|\d+ days|payable|immediate)"
_DISCOUNT_ASKED = (
    r"\b(show|shown|visible)\b.*\b(discount|% off)|\bdiscount\b.*\b(show|visible|list price)"
    r"|\bas an? (\w+ )?discount|discount (column|field)|(list|unit) prices?\b.*\bdiscount"
)
_PARTNER_ASKED = r"\bpartner|\blines?\b.*\b(vendor|customer)|\b(vendor|customer)\b.*\blines?\b"


def amounts(state: RowState, rows: Rows) -> Iterator[Amount]:
    """Yield what the entries, bank lines and payments in this state add to each effect."""
    named: dict[Ref, Ref] = {}
    for move in state.rows("account_move"):
        source, payment = ref("account_move", move["id"]), move.get("origin_payment_id")
        if stage(move) == CANCELLED or (payment and stage(move) == "draft"):
            continue
        is_automatic = payment or move.get("statement_line_id")
        by_hand = move.get("move_type") == "entry" and not is_automatic
        for line in state.where("account_move_line", "move_id", move["id"]):
            if line.get("account_id"):
                yield from ((*each, source) for each in _line_amounts(state, rows, move, line))
                partner = records.company_of(rows, line.get("partner_id"))
                if partner and by_hand and not is_debt_line(rows, line):
                    named.setdefault(partner, source)
    yield from (("partner named", (partner,), 1, source) for partner, source in named.items())
    for line in state.rows("account_bank_statement_line"):
        move = state.row("account_move", line.get("move_id"))
        if "journal_id" in line and stage(move) != CANCELLED:
            journal = link("account_journal", line["journal_id"])
            key: Key = (f"{line.get('amount') or 0:,.2f}", move.get("date"), journal)
            yield "bank lines", key, 1, ref("account_move", move.get("id"))
    for row in state.rows("account_payment"):
        if stage(row) == "draft" or (stage(row) == "posted" and not row.get("move_id")):
            key = (
                stage(row),
                "received" if row.get("payment_type") == "inbound" else "sent",
                records.company_of(rows, row.get("partner_id")),
                link("res_currency", row.get("currency_id")),
                link("account_journal", row.get("journal_id")),
                link("account_account", row.get("destination_account_id")),
                row.get("date"),
            )
            yield "payments", key, row.get("amount") or 0, ref("account_payment", row["id"])


def is_debt_line(rows: Rows, line: Row) -> bool:
    return rows.latest("account_account", line["account_id"]).get("account_type") in _OWED


def _line_amounts(state: RowState, rows: Rows, move: Row, line: Row) -> Iterator[_Entry]:
    """Yield what one line of an invoice or entry adds to each effect."""
    is_invoice, is_owed = move.get("move_type") != "entry", is_debt_line(rows, line)
    account, balance = ref("account_account", line["account_id"]), line.get("balance") or 0
    partner = records.company_of(rows, line.get("partner_id")) if is_owed else None
    currency = link("res_currency", line.get("currency_id"))
    day, dated = move.get("date"), move.get("invoice_date")
    # Odoo books a bill of this month today, and a clerk may book it on its own day.
    if is_invoice and dated and dated[:7] == str(day)[:7]:
        day = dated
    status = "draft" if stage(move) == "draft" else "posted"
    company = link("res_company", move.get("company_id"))
    yield "ledger", (account, partner, day, status, company), balance
    journal = rows.latest("account_journal", move.get("journal_id"))
    is_waiting = bool(state.row("outstanding", line["account_id"]))
    if is_waiting and journal.get("type") in ("bank", "cash", "credit"):
        yield "money", (ref("account_journal", journal["id"]), day, status), balance
    if status == "posted" and rows.latest("account_account", line["account_id"]).get("reconcile"):
        is_known = is_invoice or rows.before.row("account_move", move["id"])
        document = ref("account_move", move["id"]) if is_known else "a new payment or entry"
        effect = "open" if is_owed or is_waiting else "unmatched"
        residual = line.get("amount_residual_currency") or 0
        yield effect, (document, account, partner, currency), residual
    for analytic, share in records.analytic_shares(line):
        yield "analytic", (analytic, account), balance * share
    if tax := link("account_tax", line.get("tax_line_id")):
        yield "tax", (tax, day, status), balance
    for tax, has_rate in records.taxes_of(state, "account_move_line", line):
        yield "tax base" if has_rate else "base at 0%", (tax, day, status), balance
    if not is_invoice and line.get("currency_id") != line.get("company_currency_id"):
        yield "foreign", (account, currency), line.get("amount_currency") or 0
    if not is_invoice and is_owed:
        yield "entry due", (line.get("date_maturity"), partner), balance
    if is_owed and str(move.get("move_type")).endswith("_invoice"):
        yield "due", (line.get("date_maturity"), line.get("discount_date"), partner), abs(balance)
    if is_invoice and line.get("display_type") == "product":
        yield from _billed_amounts(state, rows, move, line)


def _billed_amounts(state: RowState, rows: Rows, move: Row, line: Row) -> Iterator[_Entry]:
    sign = -1 if move["move_type"].endswith("_refund") else 1
    amount, is_sale = line.get("price_subtotal") or 0, move["move_type"].startswith("out_")
    product, side = records.product_of(rows, line, amount), "customer" if is_sale else "vendor"
    address = records.address_of(rows, move.get("partner_id"))
    billed_in = link("res_currency", move.get("currency_id"))
    status = "draft" if stage(move) == "draft" else "posted"
    dated = move.get("invoice_date") or state.day_of_work(move)
    key = (product, address, dated, billed_in, side, status)
    yield "billed", key, sign * amount
    if product == link("product_product", line.get("product_id")) is not None:
        yield "billed quantity", key, sign * records.quantity_of(rows, line, "quantity")
    if is_sale:
        yield "discount billed", (), sign * discount_shown(line, product, amount)


def discount_shown(line: Row, product: str | None, amount: float) -> float:
    """Return the amount that a line shows as a discount, as a percentage or as its own line."""
    if product == DISCOUNT:
        return -amount
    percent = line.get("discount") or 0
    return float(amount * percent / (100 - percent)) if percent < 100 else 0


def discount_must_show(sides: Sides) -> bool:
    """Whether the customer is to see the discount. Otherwise a lower price comes to the same."""
    return sides.told.asks(_DISCOUNT_ASKED)


def has_no_discount_line(effect: str, sides: Sides) -> bool:
    """Whether neither side has a line of discount, which does not say what products it is for."""
    return not any(DISCOUNT in each.key for side in sides[:2] for each in side.sums_of(effect))


def _is_product_optional(sides: Sides, product: str) -> bool:
    """Whether a line may lack the solution's product, since the request does not name it."""
    if not product or records.has_credit_note(sides.solution):
        return True
    return not any(map(sides.told.has_text, sides.solution.names.get(product, ())))


def _billed_without_product(sides: Sides) -> Set[str]:
    """The products that one side bills where the other has a line with none."""
    work, solution = ({each.key[0] for each in o.sums_of("billed")} for o in sides[:2])
    added = work - solution if None in solution else set()
    omitted = solution - work if None in work else set()
    omitted = {each for each in omitted if each and _is_product_optional(sides, each)}
    return {each for each in added | omitted if each}


def _is_quantity_fixed(sides: Sides) -> bool:
    """Whether billed quantities count. A credit for part of a price may be for any quantity."""
    in_other_units = bool(records.UNIT_COLUMNS & (sides.work.typed - sides.solution.typed))
    return in_other_units or not records.has_credit_note(*sides[:2])


def _is_zero_rate_chosen(sides: Sides) -> bool:
    is_typed = {"tax_ids", "tax_id", "taxes_id"} & sides.solution.typed
    return bool(is_typed and sides.solution.sums_of("base at 0%"))


def _is_due_day_fixed(sides: Sides) -> bool:
    """Whether due days were asked for, or the work entered some that nothing gives."""
    work, solution, told = sides

    def is_stated(summary: WorkSummary) -> bool:
        days = {each.key[0] or "" for each in summary.sums_of("due") if each.amount > 0}
        return bool(days) and all(told.has_day(d) and d != told.today.isoformat() for d in days)

    if _TERMS & solution.typed:
        return bool(_TERMS & work.typed) or is_stated(solution) or told.asks(_TERMS_ASKED)
    chosen = [r for r in work.records if r.chosen & _TERMS or (r.copied and not r.owners)]
    are_own = all(r.values.get("invoice_payment_term_id") in r.settings for r in chosen)
    return is_stated(solution) or not (is_stated(work) or are_own)


def _is_partner_fixed(sides: Sides) -> bool:
    """Whether an entry's line names another partner, or none where the request speaks of one."""
    work, solution = ({each.key for each in o.sums_of("partner named")} for o in sides[:2])
    missing = solution - work - {each.key[1:2] for each in sides.work.sums_of("ledger")}
    return bool(missing and (work - solution or sides.told.asks(_PARTNER_ASKED)))


def _is_typed_on_entry(column: str, sides: Sides) -> bool:
    """Whether the solution entered this field on a line of an entry."""
    entries = {record.ref for record in sides.solution.records if record.kind == "entry"}
    return any(column in r.chosen and entries & {*r.owners} for r in sides.solution.records)


_WHEN = "on {day:day}, as {state:word}"
_OPEN = "left open, on {document}, in {account}, for {partner}, in {currency}"
_BILLED = (
    "billed, for {product}, with {partner}, on {day:day}, in {currency}, "
    "on a {side:word} document, as {state:word}"
)
_PAYMENTS = (
    "entered, as {state:word}, and {direction:word}, for {partner}, in {currency}, "
    "in the journal {journal}, to {account}, on {day:day}"
)
_STATEMENT = "on the statement, for {amount:word}, on {day:day}, in the journal {journal}"
_DUE = "falling due, on {due day:day}, less a discount until {discount:day}, for {partner}"
_BOOKED = Effect(
    "ledger", "booked, to {account}, for {partner}, " + _WHEN + ", by {company}", "debit"
)
_LEFT_OPEN = Effect("open", _OPEN, "debit")

EFFECTS = (
    Effect(
        "billed",
        _BILLED,
        is_fixed=partial(has_no_discount_line, "billed"),
        in_doubt="product",
        optional=_is_product_optional,
        primary=True,
    ),
    Effect(
        "billed quantity",
        _BILLED,
        "quantity",
        _is_quantity_fixed,
        optional=_is_product_optional,
        ignored=_billed_without_product,
    ),
    _BOOKED,
    Effect("bank lines", _STATEMENT, "quantity"),
    Effect("money", "of payments, in the journal {journal}, " + _WHEN, "debit"),
    Effect("payments", _PAYMENTS, primary=True),
    Effect("tax", "of tax booked, under {tax}, " + _WHEN, "debit"),
    Effect("tax base", "taxed, under {tax}, " + _WHEN, "debit"),
    Effect("base at 0%", "taxed, under {tax}, " + _WHEN, "debit", _is_zero_rate_chosen),
    _LEFT_OPEN,
    Effect("unmatched", _OPEN, "debit", lambda sides: sides.told.asks(r"\b(reconcil|match|clear)")),
    Effect("due", _DUE, is_fixed=_is_due_day_fixed),
    Effect("analytic", "assigned, to {analytic account}, from {account}", "debit", share=2e-4),
    Effect(
        "foreign",
        "booked, to {account}, in {currency}",
        "debit",
        partial(_is_typed_on_entry, "amount_currency"),
        quiet=True,
    ),
    Effect(
        "entry due",
        "falling due, on {day:day}, for {partner}",
        "debit",
        partial(_is_typed_on_entry, "date_maturity"),
        quiet=True,
    ),
    Effect("partner named", "a line, for {partner}", "presence", _is_partner_fixed),
    Effect("discount billed", "shown as a discount", is_fixed=discount_must_show),
)
LEDGER = LedgerRules(
    records.name_set("account_move account_move_line account_payment"),
    _BOOKED,
    _LEFT_OPEN,
    # A reversal lowers an order's invoiced quantity, and an adjusting entry does not.
    frozenset({"invoiced", *(each.name for each in EFFECTS)} - {"bank lines", "payments"}),
)
