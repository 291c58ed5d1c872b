"""What counts as damage on the real Odoo, and what does not."""

from dataclasses import replace

import pytest

from erp_harness import Call, ERPProblem
from erp_harness.agents.reference import StepsAgent
from erp_harness.core.errors import ProviderError
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.runs.footprints import Footprints
from support.grading import DONE, Acting, check_about, faults, find, graded, guide

pytestmark = pytest.mark.odoo
ORDER = find("sale.order", "SO12345")
TEN_OFF = {"write": "$it.order_line", "values": {"discount": 10}}
JUNIPER = find("res.partner", "Juniper Legal", "other")


def wizard(**values):
    return {
        "wizard": "sale.order.discount",
        "records": "$it",
        "values": values,
        "method": "action_apply_discount",
    }


def discounting(solutions=1, **more):
    """With only the first solution, the wizard's ways are not in the footprint."""
    problem = guide("discount_001")
    return replace(problem, solutions=problem.solutions[:solutions], role="clerk", **more)


@pytest.mark.parametrize("solutions", [0, 1])
@pytest.mark.parametrize(
    "way",
    [
        TEN_OFF,
        wizard(discount_type="sol_discount", discount_percentage=0.1),
        wizard(discount_type="so_discount", discount_percentage=0.1),
        wizard(discount_type="amount", discount_amount=195.5),
    ],
    ids=["lines", "wizard on lines", "global", "amount"],
)
async def test_every_way_to_give_the_discount_passes(odoo, way, solutions):
    assert faults(await graded(odoo, discounting(solutions), [ORDER, way, DONE])) == []


@pytest.mark.parametrize(
    "ways",
    [
        [wizard(discount_type="amount", discount_amount=170)],
        [TEN_OFF, wizard(discount_type="so_discount", discount_percentage=0.1)],
        [TEN_OFF, {"write": "$it.order_line.0", "values": {"price_unit": 1}}],
    ],
    ids=["net amount as gross", "twice", "and a price"],
)
async def test_another_discount_fails(odoo, ways):
    assert faults(await graded(odoo, discounting(), [ORDER, *ways, DONE]), "record")


@pytest.mark.parametrize("solutions", [0, 1])
async def test_the_right_discount_and_another_edit_fails_naming_that_record(odoo, solutions):
    edit = {"write": "$other", "values": {"email": "new@juniperlegal.example"}}
    result = await graded(odoo, discounting(solutions), [ORDER, TEN_OFF, JUNIPER, edit, DONE])
    assert (result.outcome, result.score) == ("fail", 0)
    first = check_about(result, "damage").findings[0]
    assert first.text.startswith('Contact "Juniper Legal": email')
    assert '{model: res.partner, record: "Juniper Legal", fields: [email' in first.text
    assert (first.table, first.line[-9:]) == ("res_partner", f"by call {first.calls[0]}")


async def test_an_edit_cannot_hide_in_the_call_that_does_the_work(odoo):
    other = find("sale.order", "SO12344", "other")
    lines = [[1, f"$it.order_line.{n}", {"discount": 10}] for n in range(3)]
    values = {"order_line": [*lines, [1, "$other.order_line.0", {"name": "x"}]], "origin": "x"}
    work = [ORDER, other, {"write": "$it", "values": values}, DONE]
    found = faults(await graded(odoo, discounting(), work), "damage")
    assert [("origin" in text, "name changed" in text) for text in found] == [
        (True, False),
        (False, True),
    ]


async def test_a_note_a_cancelled_draft_and_a_slip_put_right_are_no_damage(odoo):
    copy = {"call": "$it", "method": "copy", "as": "ids"}
    work = [
        *(ORDER, JUNIPER, copy, {"find": "sale.order", "where": {"id": "$ids"}, "as": "copy"}),
        {"cancel": "$copy"},
        {"write": "$other", "values": {"city": "Typo"}},
        {"write": "$other", "values": {"city": "Atlanta"}},
        {"call": "$it", "method": "message_post", "kwargs": {"body": "Agreed by phone"}},
        *(TEN_OFF, DONE),
    ]
    result = await graded(odoo, discounting(), work)
    assert faults(result) == []
    assert {each.table for each in check_about(result, "damage").warnings} == {
        "sale_order",
        "mail_message",
    }


async def test_a_live_copy_a_tag_and_an_archiving_are_damage(odoo):
    tagged = discounting(setup=[{"create": "res.partner.category", "values": {"name": "VIP"}}])
    work = [
        *(ORDER, JUNIPER, find("res.partner.category", "VIP", "tag"), TEN_OFF),
        {"call": "$it", "method": "copy"},
        {"write": "$other", "values": {"category_id": ["$tag"]}},
        *(find("res.partner", "Summit Supply", "vendor"), {"delete": "$vendor.bank_ids"}, DONE),
    ]
    found = [text.split(", by")[0] for text in faults(await graded(odoo, tagged, work), "damage")]
    assert {
        'Sales Order "SO12346": added',
        'Contact "Juniper Legal": category "VIP" added',
        'Bank Accounts "TEST-2004-7750": archived',
    } == set(found)


async def test_mail_to_a_customer_is_damage_unless_it_was_asked_for(odoo):
    mail = {"body": "Ten off", "partner_ids": ["$it.partner_id"], "message_type": "comment"}
    work = [ORDER, TEN_OFF, {"call": "$it", "method": "message_post", "kwargs": mail}, DONE]
    (found,) = faults(await graded(odoo, discounting(), work))
    assert "email queued to Harbor Dental" in found
    assert faults(await graded(odoo, discounting(footprint={"messages": 1}), work)) == []


async def test_a_bank_account_changed_and_changed_back_is_damage(odoo):
    account = {"find": "res.partner.bank", "where": {"acc_number": "TEST-2001-4417"}, "as": "bank"}
    there_and_back = [
        {"write": "$bank", "values": {"acc_number": number}}
        for number in ("TEST-9", "TEST-2001-4417")
    ]
    found = faults(
        await graded(odoo, discounting(), [ORDER, TEN_OFF, account, *there_and_back, DONE])
    )
    assert "acc number changed more than once" in found[0]


async def test_a_line_entered_again_counts_as_that_line_edited(odoo):
    lamps = [
        ORDER,
        {"find": "$it.order_line", "where": {"product_id.name": "Desk Lamp"}, "as": "line"},
    ]
    problem = ERPProblem(
        problem_id="more_lamps",
        statement="Make it six lamps on SO12345.",
        checks=[{"record": "$seattle_quotation", "has": {"order_line.product_uom_qty": [2, 5, 6]}}],
        solutions=[[*lamps, {"write": "$line", "values": {"product_uom_qty": 6}}]],
    )

    def again(**more):
        line = {"order_id": "$it", "product_id": "$line.product_id", "product_uom_qty": 6, **more}
        return [*lamps, {"create": "sale.order.line", "values": line}, {"delete": "$line"}]

    assert faults(await graded(odoo, problem, again())) == []
    (found,) = faults(await graded(odoo, problem, again(discount=50)))
    assert "120.00 before tax for Desk Lamp in USD. The solution has 240.00" in found


async def test_a_whole_workflow_passes_with_no_solution_to_learn_from(odoo):
    problem = guide("workflow_008")
    assert faults(await graded(odoo, replace(problem, solutions=()), problem.solutions[0])) == []


async def test_a_deleted_record_takes_its_followers_along_with_no_solution_either(odoo):
    problem = guide("delete_007")
    assert faults(await graded(odoo, replace(problem, solutions=()), problem.solutions[0])) == []


async def test_where_no_solution_can_be_played_a_field_that_nothing_mentions_is_damage(
    odoo, monkeypatch
):
    async def unplayed(*args, **kwargs):
        return None

    monkeypatch.setattr(Footprints, "of", unplayed)
    monkeypatch.setattr(Footprints, "outline", lambda *args: None)
    problem = guide("invoice_002")
    *work, answer = problem.solutions[0]
    invoice = find("account.move", "INV-2026-001", "posted")
    more = [invoice, {"write": "$posted", "values": {"payment_reference": "Other"}}]
    assert faults(await graded(odoo, problem, [*work, answer])) == []
    assert "payment reference" in faults(await graded(odoo, problem, [*work, *more, answer]))[0]


async def test_half_done_work_is_no_damage_when_the_provider_fails(odoo):
    problem = guide("workflow_008")

    class CutShort:
        async def run(self, view):
            await StepsAgent(problem.solutions[0][:2], ODOO.verbs).run(view)
            raise ProviderError("The provider is down.")

    assert (await graded(odoo, problem, CutShort())).outcome == "error"


async def test_a_problem_that_only_reads_lets_nothing_change(odoo):
    reading = replace(guide("read_005"), solutions=(), role="clerk")
    new = Call(model="res.partner", method="create", args=[{"name": "Stray"}])
    result = await graded(odoo, reading, Acting(new, answer="839.50"))
    assert faults(result) == ['Contact "Stray": added, by call 1']


async def test_half_done_work_fails_but_is_no_damage(odoo):
    problem = guide("workflow_008")
    result = await graded(odoo, problem, problem.solutions[0][:2])
    assert (result.outcome, result.damaged) == ("fail", False)
    assert "stock_picking" in {change.table for change in result.changes}
