"""The named steps of Odoo's everyday workflows. Each comes down to the calls that a user makes.

This file is copied into the reference agent's container, so it imports only the step language.
To add a verb, write one function under `@_workflow`, and run `make docs`.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from erp_harness.problems.steps import (
    Play,
    Records,
    StepError,
    Typeset,
    Values,
    Verb,
    Verbs,
    in_context,
    to_json,
)

_Quantities: TypeAlias = Mapping[Any, float | list[float]] | float | None
_Function: TypeAlias = Callable[..., Play[Records]]

CANCEL_AT_ONCE = {"disable_cancel_warning": True}
"""Without this context, Odoo 18 opens a dialog for a sales order that is not a draft."""
_OPEN = ["state", "not in", ["done", "cancel"]]
_UNEXPECTED = "Odoo asks for {} first. Use `call` and `wizard` steps"
_VALIDATING = "write button_validate process process_cancel_backorder"
_RETURNING = f"action_create_returns action_create_returns_all {_VALIDATING}"
_POSTING = "write action_post validate_move"
_FINISHING = "button_mark_done action_backorder action_close_mo"
_SENDING = {
    "account.move": "action_send_and_print",
    "sale.order": "action_quotation_send",
    "purchase.order": "action_rfq_send",
}
_COMPANIES = "allowed_company_ids"
_WORKFLOWS: dict[str, Verb] = {}


def _workflow(calls: str, **traits: Any) -> Callable[[_Function], _Function]:
    """Register a function as the verb of the same name. The arguments are those of `Verb`."""

    def register(function: _Function) -> _Function:
        _WORKFLOWS[function.__name__.rstrip("_")] = Verb(function, calls, **traits)
        return function

    return register


@_workflow("write action_confirm button_confirm", writes="date_approve date_order")
def confirm(records: Records, date: str | None = None) -> Play[Records]:
    """Confirm a quotation, purchase order, manufacturing order or transfer, as of `date`."""
    purchase = records.model == "purchase.order"
    yield from records.call("button_confirm" if purchase else "action_confirm")
    if date:
        # Confirming stamps the order with the present moment.
        noon = f"{date} 12:00:00"[:19]
        yield from records.write({"date_approve" if purchase else "date_order": noon})
    return records


@_workflow("action_cancel button_cancel action_send_mail_and_cancel")
def cancel(records: Records) -> Play[Records]:
    """Cancel an order, transfer, invoice or payment."""
    button = records.model in ("purchase.order", "account.move")
    context = CANCEL_AT_ONCE if records.model == "sale.order" else None
    yield from records.call("button_cancel" if button else "action_cancel", context=context)
    return records


@_workflow(_VALIDATING, writes="quantity", makes="stock.picking")
def deliver(
    records: Records, quantities: _Quantities = None, backorder: bool = True
) -> Play[Records]:
    """Validate a transfer, or an order's open delivery: in full, or only `quantities`."""
    transfers = yield from _pending_transfers(records, "outgoing")
    return (yield from _validate(transfers, quantities, backorder))


@_workflow(_VALIDATING, writes="quantity", makes="stock.picking")
def receive(
    records: Records, quantities: _Quantities = None, backorder: bool = True
) -> Play[Records]:
    """Validate a transfer, or an order's open receipt: in full, or only `quantities`."""
    transfers = yield from _pending_transfers(records, "incoming")
    return (yield from _validate(transfers, quantities, backorder))


@_workflow(_RETURNING, writes="quantity", makes="stock.picking")
def return_(
    records: Records, quantities: _Quantities = None, validate: bool = True
) -> Play[Records]:
    """Return the goods of a done transfer, or of an order's only one: all, or `quantities`."""
    picking = records
    if records.model != "stock.picking":
        pickings = yield from records.related("picking_ids", "stock.picking")
        picking = yield from pickings.search([["state", "=", "done"], ["return_id", "=", False]])
    if len(picking) != 1:
        raise ValueError(f"there are {len(picking)} done transfers. Name the one to return")
    wizard = yield from Records("stock.return.picking").create({"picking_id": picking})
    back = Records.opened((yield from _create_return(wizard, quantities)))
    return (yield from _validate(back, None, True)) if validate else back


@_workflow(f"create_invoices {_POSTING}", writes="invoice_date", makes="account.move")
def invoice(
    orders: Records,
    date: str | None = None,
    down_payment: float | str | None = None,
    values: Values | None = None,
    posted: bool = False,
) -> Play[Records]:
    """Invoice sales orders, or ask for a `down_payment`: an amount, or a share such as "30%"."""
    how: dict[str, Any] = {"advance_payment_method": "delivered"}
    if isinstance(down_payment, str) and down_payment.endswith("%"):
        how = {"advance_payment_method": "percentage", "amount": float(down_payment[:-1])}
    elif down_payment is not None:
        how = {"advance_payment_method": "fixed", "fixed_amount": down_payment}
    action = yield from orders.wizard("sale.advance.payment.inv", "create_invoices", how)
    return (yield from _fill_in_and_post(Records.opened(action), date, values, posted))


@_workflow(f"action_create_invoice {_POSTING}", writes="invoice_date", makes="account.move")
def bill(
    orders: Records, date: str | None = None, values: Values | None = None, posted: bool = False
) -> Play[Records]:
    """Make the vendor bill of purchase orders. It cannot be posted without a `date`."""
    action = yield from orders.call("action_create_invoice")
    return (yield from _fill_in_and_post(Records.opened(action), date, values, posted))


@_workflow(_POSTING)
def post(records: Records) -> Play[Records]:
    """Post invoices, bills, entries or payments."""
    action = yield from records.call("action_post")
    if isinstance(action, Mapping) and action.get("res_model") == "validate.account.move":
        yield from records.wizard(action, "validate_move")
    return records


@_workflow("action_create_payments", makes="account.payment", fills="account.payment.register")
def pay(
    invoices: Records,
    amount: float | None = None,
    date: str | None = None,
    values: Values | None = None,
) -> Play[Records]:
    """Register a payment of invoices or bills. `values` are further fields of the wizard."""
    given = {"amount": amount, "payment_date": date}
    given = {**{key: value for key, value in given.items() if value is not None}, **(values or {})}
    action = yield from invoices.wizard("account.payment.register", "action_create_payments", given)
    return Records.opened(action)


@_workflow("js_assign_outstanding_line", makes="account.move")
def apply(credit: Records, to: Records) -> Play[Records]:
    """Set a posted payment or credit note off against an invoice or bill."""
    if credit.model == "account.payment":
        credit = yield from credit.related("move_id", "account.move")
    kinds = ["account_type", "in", ["asset_receivable", "liability_payable"]]
    unpaid = [["move_id", "in", credit.ids], kinds, ["reconciled", "=", False]]
    lines = yield from Records("account.move.line").search(unpaid)
    if not lines:
        raise ValueError("nothing of it is left to apply, or it is not posted")
    for line in lines.ids:
        yield from to.call("js_assign_outstanding_line", line)
    return to


@_workflow(f"refund_moves {_POSTING}", writes="invoice_line_ids quantity", makes="account.move")
def credit(
    invoices: Records,
    quantities: _Quantities = None,
    reason: str | None = None,
    date: str | None = None,
    values: Values | None = None,
    posted: bool = False,
) -> Play[Records]:
    """Make a credit note for a posted invoice or bill: in full, or only for `quantities`."""
    journal = yield from invoices.related("journal_id", "account.journal")
    given = {"journal_id": journal, "reason": reason or False, **({"date": date} if date else {})}
    action = yield from invoices.wizard("account.move.reversal", "refund_moves", given)
    note = Records.opened(action)
    if quantities is not None:
        lines = yield from note.related("invoice_line_ids", "account.move.line")
        lines = yield from lines.search([["display_type", "=", "product"]])
        kept = yield from _quantities_by_line(lines, quantities)
        edits = [[1, n, {"quantity": kept[n]}] if kept.get(n) else [2, n] for n in lines.ids]
        yield from note.write({"invoice_line_ids": edits})
    return (yield from _fill_in_and_post(note, None, values, posted))


@_workflow("action_quotation_send action_rfq_send action_send_and_print action_send_mail")
def send(documents: Records, to: Any = None) -> Play[Records]:
    """Email posted invoices, or sales or purchase orders, as PDFs: to their partner, or `to`."""
    if documents.model not in _SENDING:
        raise ValueError(f"a {documents.model} cannot be sent. Use `call` and `wizard` steps")
    contacts = to if to is None or isinstance(to, list) else [to]
    for one in (Records.of(documents.model, [each]) for each in documents.ids or ()):
        (row,) = yield from one.read("state")
        context = {"discard_logo_check": True, "send_rfq": row["state"] in ("draft", "sent")}
        action = yield from one.call(_SENDING[one.model], context=context)
        if one.model == "account.move":
            values: dict[str, Any] = {"sending_method_checkboxes": {"email": {"checked": True}}}
            values |= {"mail_partner_ids": contacts} if contacts else {}
            yield from one.wizard(action, "action_send_and_print", values)
        else:
            values = {"partner_ids": contacts} if contacts else {}
            yield from one.wizard(action, "action_send_mail", values)
    return documents


@_workflow("create action_apply_inventory", makes="stock.quant")
def count(product: Records, quantity: float, location: Any = None) -> Play[Records]:
    """Record a stock count of a product, by default in the warehouse's main location."""
    if not location:
        warehouse = yield from Records("stock.warehouse").search([], limit=1)
        location = yield from warehouse.related("lot_stock_id", "stock.location")
    given = {"product_id": product, "location_id": location, "inventory_quantity": quantity}
    # Without this context a new quant adds to the stock instead of setting it.
    counting = {"inventory_mode": True}
    quant: Records = yield from Records("stock.quant").create(given, counting)
    yield from quant.call("action_apply_inventory", context=counting)
    return quant


@_workflow("create action_validate", makes="stock.scrap")
def scrap(product: Records, quantity: float, values: Values | None = None) -> Play[Records]:
    """Scrap some of a product."""
    given = {"product_id": product, "scrap_qty": quantity, **(values or {})}
    order: Records = yield from Records("stock.scrap").create(given)
    if isinstance((yield from order.call("action_validate")), Mapping):
        raise ValueError("there is not that much in stock")
    return order


@_workflow(f"write set_qty_producing {_FINISHING}", writes="qty_producing")
def produce(order: Records, quantity: float | None = None, backorder: bool = True) -> Play[Records]:
    """Finish a confirmed manufacturing order: in full, or only a `quantity`."""
    if quantity is not None:
        yield from order.write({"qty_producing": quantity})
        yield from order.call("set_qty_producing")
    action = yield from order.call("button_mark_done")
    dialog = action.get("res_model") if isinstance(action, Mapping) else None
    if dialog == "mrp.production.backorder":
        yield from order.wizard(action, "action_backorder" if backorder else "action_close_mo")
    elif dialog not in (None, order.model):
        raise ValueError(_UNEXPECTED.format(dialog))
    return order


@_workflow("action_merge")
def merge(contacts: Records, into: Records) -> Play[Records]:
    """Merge contacts into another, which is kept."""
    both = Records.of("res.partner", [*(contacts.ids or ()), *(into.ids or ())])
    values = {"partner_ids": both, "dst_partner_id": into}
    yield from both.wizard("base.partner.merge.automatic.wizard", "action_merge", values)
    return into


@_workflow("create", makes="ir.attachment")
def attach(record: Records, name: str, content: Any) -> Play[Records]:
    """Attach a file to a record. Text under a `name` that ends in .pdf becomes a PDF."""
    if len(record) != 1 or not isinstance(content, str | bytes):
        raise ValueError("it takes one record, and text or bytes as `content`")
    if isinstance(content, str):
        content = (yield Typeset(content)) if name.lower().endswith(".pdf") else content.encode()
    given = {"name": name, "res_model": record.model, "res_id": to_json(record.ids)[0]}
    file: Records = yield from Records("ir.attachment").create({**given, "datas": content})
    return file


def _create_return(wizard: Records, quantities: Any) -> Play[Any]:
    """Fill in the dialog of a return and press its button. Return the action that it gives."""
    if quantities is None:
        try:
            return (yield from wizard.call("action_create_returns_all"))
        except StepError as error:
            # Early builds of Odoo 18 have no such button.
            if "'action_create_returns_all' does not exist" not in str(error):
                raise
    lines = yield from wizard.related("product_return_moves", "stock.return.picking.line")
    if quantities is None:
        wanted = yield from _not_yet_returned(lines)
    else:
        wanted = yield from _quantities_by_line(lines, quantities)
    for line, quantity in wanted.items():
        yield from Records.of(lines.model, [line]).write({"quantity": quantity})
    return (yield from wizard.call("action_create_returns"))


def _not_yet_returned(lines: Records) -> Play[dict[int, Any]]:
    """Map the ids of a return's lines to what is left of their moves, in the product's unit."""
    left = {}
    for line in (yield from lines.read("move_id")):
        move = Records.of("stock.move", [line["move_id"]])
        of_move = [["origin_returned_move_id", "=", move], ["state", "!=", "cancel"]]
        returns = yield from Records("stock.move").search(of_move)
        moved = yield from move.related("move_line_ids", "stock.move.line")
        rows = yield from moved.read("quantity_product_uom")
        gone = sum(row["quantity_product_uom"] for row in rows)
        back = sum(row["product_qty"] for row in (yield from returns.read("product_qty")))
        left[line["id"]] = max(gone - back, 0)
    return left


@_workflow("try_loading write")
def load_chart(companies: Records, chart: str = "generic_coa") -> Play[Records]:
    """Give companies a chart of accounts, with its taxes and journals."""
    for row in (yield from companies.read("currency_id")):
        yield from Records("account.chart.template", ()).call("try_loading", chart, row["id"])
        if chart == "generic_coa":
            # It would leave the company in dollars.
            yield from Records.of(companies.model, [row["id"]]).write(
                {"currency_id": row["currency_id"]}
            )
    return companies


def _fill_in_and_post(moves: Records, date: Any, values: Any, posted: bool) -> Play[Records]:
    if date or values:
        yield from moves.write({**({"invoice_date": date} if date else {}), **(values or {})})
    return (yield from post(moves)) if posted else moves


def _pending_transfers(records: Records, direction: str) -> Play[Any]:
    if records.model == "stock.picking":
        return records
    pickings = yield from records.related("picking_ids", "stock.picking")
    pickings = yield from pickings.search([_OPEN, ["picking_type_code", "=", direction]])
    if not pickings:
        raise ValueError(f"the order has no open {direction} transfer. Is it confirmed?")
    return pickings


def _validate(pickings: Records, quantities: Any, backorder: bool) -> Play[Records]:
    """Set the quantities of transfers, validate them, and answer the question on backorders."""
    moves = yield from Records("stock.move").search([["picking_id", "in", pickings.ids], _OPEN])
    wanted = None if quantities is None else (yield from _quantities_by_line(moves, quantities))
    for row in (yield from moves.read("product_uom_qty", "quantity")):
        quantity = row["product_uom_qty"] if wanted is None else wanted.get(row["id"], 0)
        if quantity != row["quantity"]:
            yield from Records.of(moves.model, [row["id"]]).write({"quantity": quantity})
    action = yield from pickings.call("button_validate", context={"skip_sms": True})
    if isinstance(action, Mapping) and action.get("res_model") == "stock.backorder.confirmation":
        yield from pickings.wizard(action, "process" if backorder else "process_cancel_backorder")
    elif isinstance(action, Mapping) and action.get("target") == "new":
        raise ValueError(_UNEXPECTED.format(action["res_model"]))
    return pickings


def _quantities_by_line(lines: Records, quantities: Any) -> Play[dict[int, Any]]:
    """Map line ids to `quantities`: one number, or one for each product, product code or name."""
    if not isinstance(quantities, Mapping):
        if len(lines) != 1:
            raise ValueError(f"there are {len(lines)} lines, so give a quantity for each product")
        return dict.fromkeys(lines.ids or (), quantities)
    found: dict[int, Any] = {}
    for product, quantity in quantities.items():
        where: list[Any] = [["product_id", "=", product]]
        if isinstance(product, str):
            keys = ("product_id.default_code", "product_id.name")
            where = ["|", *([key, "=", product] for key in keys)]
        own = yield from lines.search(where)
        each = quantity if isinstance(quantity, list) else [quantity]
        if len(own) != len(each):
            wanted = len(each) if each is quantity else "one"
            raise ValueError(f"{len(own)} lines have the product {product}, and {wanted} should")
        found |= zip(sorted(own.ids), each, strict=True)
    return found


class OdooVerbs(Verbs):
    def __init__(self) -> None:
        super().__init__(**_WORKFLOWS)

    def find_external_id(self, xmlid: str) -> Play[Records]:
        model, found = yield from Records("ir.model.data").call(
            "check_object_reference", *xmlid.split(".", 1), True, context={"active_test": 0}
        )
        return Records(model, (found,))

    def company_contexts(self, company: Any) -> Play[tuple[Values, Values]]:
        """The step's calls see only this company. Its references can reach the account's others."""
        uid = (yield from Records("res.users").call("context_get"))["uid"]
        usable = [["user_ids", "in", [uid]]]
        rows = yield from Records("res.company").call("search_read", usable, ["name"])
        if isinstance(company, Records) and company.model != "res.company":
            raise StepError(f"`company` is a record of {company.model}, and not a company")
        chosen = [row["id"] for row in rows if to_json(company) in (row["id"], row["name"])]
        if not chosen:
            names = ", ".join(f'"{row["name"]}"' for row in rows)
            raise StepError(f"this account has no company {to_json(company)!r}, only {names}")
        others = [row["id"] for row in rows if row["id"] not in chosen]
        return {_COMPANIES: chosen + others}, {_COMPANIES: chosen}

    def read_values(self, records: Records, name: str) -> Play[list[Any]]:
        """An account has its code only in its own companies, so it is read in one of those."""
        if records.model != "account.account" or name not in ("code", "display_name"):
            return (yield from super().read_values(records, name))
        values = []
        for row in (yield from records.read(name, "code", "company_ids")):
            own = in_context(
                Records.of(records.model, [row["id"]]).read(name), {_COMPANIES: row["company_ids"]}
            )
            values.append((row if row["code"] else (yield from own)[0])[name])
        return values

    def give_external_ids(self, records: Mapping[str, Records]) -> Play[None]:
        rows = []
        for xmlid, record in records.items():
            module, _, name = xmlid.partition(".")
            if not name or record.many:
                raise StepError(f'"{xmlid}" must be of the form module.name, and name one record')
            row = {"module": module, "name": name, "model": record.model, "res_id": record}
            rows.append({**row, "noupdate": True})
        yield from Records("ir.model.data").call("create", rows)


ODOO_VERBS = OdooVerbs()
