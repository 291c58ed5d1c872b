"""The fixture and the named steps on the real Odoo, each as the role whose job it is."""

import pytest
from ruamel.yaml import YAML

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.problems.validation import validate
from erp_harness.problems.files import read_problems
from erp_harness.problems.playing import StepFailed, play, resolve, resolve_texts
from erp_harness.problems.problem import ERPProblem, Problem

pytestmark = pytest.mark.odoo


@pytest.fixture
async def work(odoo):
    """Plays YAML steps as a role, remembers their names, and gives their answer."""
    checkpoint = await odoo.seed(Problem("empty"))
    records = {}

    async def as_role(role, text):
        played = await play(
            YAML(typ="safe").load(text),
            lambda call: odoo.call(call, role),
            ODOO.verbs,
            today=odoo.facts.today,
            records=records,
        )
        records.update(played.records)
        return played.answer

    yield as_role
    await odoo.reset(checkpoint)


async def test_the_company_is_as_the_docs_describe_it(odoo):
    await odoo.seed(Problem("empty"))
    expected = {
        "$seattle_quotation.amount_total": 1955,
        "$draft_invoice.amount_total": 1500,
        "$paid_invoice.payment_state": "paid",
        "$overdue_invoice.invoice_date_due": "2025-12-10",
        "$euro_quotation.amount_total": 1152,
        "$open_order.amount_untaxed": 4212,
        "$paid_bill.invoice_date_due": "2025-12-28",
        "$desk.qty_available": 60,
        "$old_chair.active": False,
    }
    found = await resolve(list(expected), odoo.reader, ODOO.verbs)
    assert dict(zip(expected, found, strict=True)) == expected
    assert await odoo.reader.read("mail.mail", "search_count", []) == 0


async def test_a_sale_goes_from_down_payment_to_return_and_credit(work):
    await work(
        "sales",
        """
        - {find: sale.order, where: {name: SO12345}, as: order}
        - {confirm: $order, date: $today-3}
        - {invoice: $order, down_payment: 10%, as: deposit}
        """,
    )
    await work(
        "warehouse",
        """
        - {deliver: $order, quantities: {DSK-100: 2, Task Chair: 3}, as: first}
        - {deliver: $order, quantities: {$lamp: 5}, backorder: false}
        """,
    )
    await work("billing", "[{post: $deposit}, {invoice: $order, posted: true, as: invoice}]")
    await work("warehouse", "[{return: $first, quantities: {CHR-100: 1}}]")
    answer = await work(
        "accountant",
        """
        - {credit: $invoice, quantities: {CHR-100: 1}, reason: Broken, posted: true, as: note}
        - {pay: $invoice, amount: 1000, date: $today-1, as: payment}
        - answer: [$deposit.amount_total, $note.amount_total, $invoice.amount_residual]
        """,
    )
    assert answer == "195.5, 138, 345.5"
    assert await work("accountant", "[{answer: $payment.date}]") == "2026-01-19"
    lines = "[{answer: '${order.date_order} ${order.order_line.qty_delivered}'}]"
    assert await work("sales", lines) == "2026-01-17 12:00:00 2, 2, 5, 0, 0"
    assert await work("warehouse", "[{answer: $order.picking_ids.state}]") == "done, done, done"


async def test_a_purchase_goes_from_order_to_payment(work):
    await work("buyer", "[{confirm: $draft_purchase}, {cancel: $open_purchase}]")
    await work("warehouse", "[{receive: $draft_purchase, quantities: 4}]")
    answer = await work(
        "payables",
        """
        - {bill: $draft_purchase, date: $today, values: {ref: S-1}, posted: true, as: bill}
        - create: account.payment
          values:
            {payment_type: outbound, partner_type: supplier, partner_id: $summit_supply,
             amount: 200}
          as: payment
        - post: $payment
        - {apply: $payment, to: $bill}
        - answer: ${bill.amount_total} ${bill.amount_residual} ${open_purchase.state}
        """,
    )
    assert answer == "207 7 cancel"


async def test_stock_is_made_counted_scrapped_and_sent_back(work):
    await work(
        "manufacturing",
        """
        - {create: mrp.production, values: {product_id: $desk, product_qty: 5}, as: order}
        - confirm: $order
        - {produce: $order, quantity: 3}
        - {find: mrp.production, where: {state: confirmed, product_qty: 2}, as: rest}
        - produce: $rest
        """,
    )
    answer = await work(
        "warehouse",
        """
        - {count: $lamp, quantity: 140}
        - {scrap: $lamp, quantity: 2}
        - return: $overdue_order
        - {find: [$desk, $bookcase, $lamp, $desk_leg], many: true, order: id, as: products}
        - answer: $products.qty_available
        """,
    )
    assert answer == "65, 44, 138, 180"
    with pytest.raises(StepFailed, match="not that much in stock"):
        await work("warehouse", "[{scrap: $lamp, quantity: 999}]")


async def test_contacts_are_merged_and_found_by_external_id(work):
    await work(
        "admin",
        """
        - create: res.partner
          id: mine.twin
          values: {name: Twin, email: owner@quarrycoffee.example, website: twin.example}
        """,
    )
    steps = "[{merge: $ref(mine.twin), into: $quarry}, {answer: $quarry.website}]"
    assert await work("clerk", steps) == "http://twin.example"


@pytest.mark.parametrize(
    ("role", "step"),
    [
        ("sales", "post: $draft_invoice"),
        ("accountant", "confirm: $boston_quotation"),
        ("buyer", "receive: $open_purchase"),
        ("warehouse", "answer: $unpaid_invoice.amount_total"),
        ("clerk", "{write: $clerk_user, values: {group_ids: [[4, $ref(base.group_system)]]}}"),
    ],
)
async def test_a_role_cannot_do_another_job(work, role, step):
    with pytest.raises(StepFailed, match=r"(?i)access|allowed"):
        await work(role, f"- {step}")


@pytest.mark.parametrize(
    ("entity_id", "initial_state", "path", "expected"),
    [
        ("SO12344", {"state": "confirmed"}, "picking_ids.count", 1),
        ("fixture.open_order", {"state": "draft"}, "picking_ids.state", ["cancel"]),
        ("$boston_quotation", {"discount": 50, "state": "draft"}, "amount_untaxed", 265),
        (8, {"delivery_date": "$today+1"}, "commitment_date", "2026-01-21 00:00:00"),
    ],
)
async def test_an_initial_state_comes_with_its_effects(
    odoo, entity_id, initial_state, path, expected
):
    problem = ERPProblem(
        "p", entity_type="sale.order", entity_id=entity_id, initial_state=initial_state
    )
    await odoo.seed(problem)
    assert await resolve(f"$entity.{path}", odoo.reader, ODOO.verbs) == expected


async def test_a_statement_can_quote_what_the_setup_made(odoo):
    setup = [{"create": "sale.order", "values": {"partner_id": "$quarry"}, "as": "order"}]
    problem = Problem("p", "Cancel ${order.name} by ${today+2}.", "$order.name", setup=setup)
    await odoo.seed(problem)
    filled = await resolve_texts(problem, odoo.reader, ODOO.verbs)
    assert (filled.statement, filled.answer) == ("Cancel SO12346 by 2026-01-22.", "SO12346")


async def test_unknown_models_and_fields_are_refused_with_line_and_nearest_name(odoo, tmp_path):
    file = tmp_path / "p.yaml"
    file.write_text("""\
statement: Do it.
setup:
  - create: sale.ordre
  - create: sale.order
    values:
      discount: 10
      order_line: [{product_uom_qyt: 1}]
      locked: no
      client_order_ref: 1.10
      commitment_date: 01/02/2026
      partner_id: Acme
      user_id: $ref(base.user_admn)
    as: order
checks:
  - record: $order
    has: {partner_id.emial: x}
solutions:
  - - {find: sale.order, where: {state: confirmed}, as: order}
    - answer: $order.amount_totl
entity_type: res.partner
expected_changes:
  active: {not: no}
  child_ids: [{emial: x}]
  type: Invoice
""")
    with pytest.raises(BadInput) as refusal:
        await validate(read_problems(file), odoo.reader)
    lines = {int(line.split(":")[1]): line for line in str(refusal.value).splitlines()}
    expected = {
        3: 'Did you mean "sale.order"?',
        6: 'Did you mean "order_line.discount"?',
        7: 'Did you mean "product_uom_qty"?',
        8: "true or false",
        9: "in quotes",
        10: "YYYY-MM-DD",
        11: "takes a record",
        12: 'Did you mean "base.user_admin"?',
        16: 'res.partner has no field "emial". Did you mean "email"?',
        18: "draft, sent, sale, cancel",
        19: 'Did you mean "amount_total"?',
        22: "true or false",
        23: 'Did you mean "email"?',
    }
    assert lines.keys() == expected.keys()
    for number, text in expected.items():
        assert text in lines[number]
