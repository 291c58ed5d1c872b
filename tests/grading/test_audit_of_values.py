"""The audit spoils values, tries honest variants, and looks for values that nothing gives."""

import json
import random
from pathlib import Path

import pytest

from erp_harness import BaseBenchmark, ERPProblem, MockERPClient, main
from erp_harness.authoring.audit.fixed_values import MOST_LINES
from erp_harness.authoring.audit.unknown_values import is_derived
from support.commands import erp_harness

FIND = {"find": "order", "where": {"name": "SO1"}, "as": "order"}


def edit(**values):
    return [FIND, {"write": "$order", "values": values}]


def order_has(**has):
    return {"checks": [{"record": 1, "model": "order", "has": has}]}


def allowing(*fields):
    return {"footprint": {"allow": [{"model": "order", "fields": list(fields)}]}}


VAGUE = "Give SO1 a fair price."
CASES = {
    "stated": ("Price SO1 at 73.", edit(price=73), {}),
    "vague": (VAGUE, edit(price=73), {}),
    "in_a_document": (VAGUE, edit(price=73), {"documents": {"offer.txt": "We offer 73.00."}}),
    "discussed": (VAGUE, edit(price=73), {"answer_discussion": "The median is 73."}),
    "ranged": (VAGUE, edit(price=73), order_has(price={"min": 60, "max": 90})),
    "allowed": (VAGUE, edit(price=73, state="done"), allowing("price")),
    "two_ways": (VAGUE, edit(price=73), {"solutions": [edit(price=73), edit(price=75)]}),
    "a_share_off": ("Take 15% off the price of SO1.", edit(price=340), {}),
    "held": ("Sell SO1 at its cost.", edit(price=310), {}),
    "a_part_of_a_day": ("On 2026-03-17, give SO1 a fair price.", edit(price=17), {}),
    "invented_name": ("Name the buyer of SO1.", edit(buyer="Zephyr Ltd"), {}),
    "stated_but_unchecked": (
        "Set the price of SO1 to 73, and mark it done.",
        edit(price=73, state="done"),
        {**order_has(state="done"), "footprint": {"allow": [{"model": "order", "record": 1}]}},
    ),
    "stated_and_opened": (
        "Set the price of SO1 to 73, and mark it done.",
        edit(price=73, state="done"),
        allowing("price"),
    ),
    "pinned_wording": (
        "Mark SO1 done.",
        edit(state="done", note="Closed for good"),
        order_has(note="Closed for good"),
    ),
    "free_wording": ("Mark SO1 done.", edit(state="done", note="Closed for good"), {}),
    "dictated_wording": (
        'Mark SO1 done, with the note "Closed for good".',
        edit(state="done", note="Closed for good"),
        order_has(note="Closed for good"),
    ),
    "large": (
        "Mark every order done.",
        [
            {"find": "order", "many": True, "as": "all"},
            {"write": "$all", "values": {"state": "done"}},
        ],
        {},
    ),
}
ORDERS = 30


class Shop(BaseBenchmark):
    def memory(self):
        erp, shared = MockERPClient(), {"state": "draft", "price": 400, "cost": 310}
        erp.entities = {f"order:{n}": {"name": f"SO{n}", **shared} for n in range(1, ORDERS + 1)}
        return erp

    def _load_problems(self):
        return [
            ERPProblem(name, statement, **{**order_has(name="SO1"), "solutions": [steps], **more})
            for name, (statement, steps, more) in CASES.items()
        ]


def audited(case):
    main(["audit", f"{__file__}:Shop", "--task-ids", case, "--thorough", "--out", "audit"])
    return json.loads(Path(f"audit/{case}.audit.json").read_text())


def kinds(found, result="fault"):
    return {probe["kind"] for probe in found["probes"] if probe["result"] == result}


@pytest.mark.usefixtures("workplace")
class TestInMemory:
    @pytest.mark.parametrize("case", ["vague", "a_part_of_a_day", "invented_name"])
    def test_a_fixed_value_that_nothing_gives_is_a_fault_with_its_remedies(self, case):
        (fault,) = [probe for probe in audited(case)["probes"] if probe["result"] == "fault"]
        assert fault["kind"] == "not_given"
        assert "answer_discussion" in fault["detail"] and "footprint.allow" in fault["detail"]

    @pytest.mark.parametrize(
        "case",
        [
            *("stated", "in_a_document", "discussed", "a_share_off", "held"),
            *("ranged", "allowed", "two_ways", "free_wording", "dictated_wording"),
        ],
    )
    def test_a_value_that_is_given_or_open_is_no_fault(self, case):
        assert kinds(audited(case)) == set()

    def test_a_stated_value_may_differ_only_if_its_field_is_opened(self):
        assert "changed_amount" in kinds(audited("stated_but_unchecked"))
        opened = audited("stated_and_opened")
        assert kinds(opened) == set()
        assert kinds(opened, "open") == {"changed_amount", "omitted_field"}
        assert opened["solutions"][0]["left_open"] == ["price"]

    def test_a_check_on_wording_that_nobody_asked_for_is_named(self):
        (fault,) = [p for p in audited("pinned_wording")["probes"] if p["result"] == "fault"]
        assert fault["what"] == "free text in other words"
        assert 'the check "order "SO1": note" pins' in fault["detail"]

    def test_dictated_wording_is_spoiled_and_free_wording_is_not(self):
        assert "changed_value" in kinds(audited("dictated_wording"), "as_expected")
        assert "changed_value" not in {p["kind"] for p in audited("free_wording")["probes"]}

    def test_the_list_of_fixed_values_is_bounded(self):
        (listed,) = audited("large")["solutions"]
        assert (len(listed["fixes"]), listed["unlisted"]) == (MOST_LINES, ORDERS - MOST_LINES)


def test_one_step_of_arithmetic_is_derived_and_an_unrelated_amount_is_not():
    draw = random.Random(14)
    for _ in range(200):
        amount, percent = draw.randint(20_000, 90_000) / 100, draw.randint(2, 60)
        given = {amount, percent}
        share = amount * percent / 100
        for value in (amount + percent, amount * percent, share, amount - share, amount + share):
            assert is_derived(round(value, 2), given, given)
        assert not is_derived(amount * 61 + 0.37, given, given)


def bill():
    lines = [{"name": "Flyers", "price_unit": 200, "account_id": "$it", "tax_ids": []}]
    values = {
        "move_type": "in_invoice",
        "partner_id": "$ref(fixture.summit_supply)",
        "ref": "SS-77",
    }
    values |= {"invoice_date": "$today", "invoice_line_ids": lines}
    return [
        {"find": "account.account", "where": {"code": "962000"}, "as": "it"},
        {"create": "account.move", "values": values, "as": "bill"},
        {"post": "$bill"},
    ]


def purchase(name, quantity):
    lines = [{"product_id": "$ref(fixture.monitor_arm)", "product_qty": quantity}]
    values = {"partner_id": "$ref(fixture.summit_supply)", "order_line": lines}
    return [{"create": "purchase.order", "values": values, "as": name}, {"confirm": f"${name}"}]


def new(model, **has):
    return [{"name": "The document", "records": model, "new": True, "has": has, "count": 1}]


def on_odoo(folder, *flags, **problem):
    (folder / "one.yaml").write_text(json.dumps({"problem_id": "one", "role": "admin", **problem}))
    done = erp_harness("audit", "one.yaml", "--json", *flags, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["problems"][0]


def faults(found):
    return [(p["kind"], p["what"]) for p in found["probes"] if p["result"] == "fault"]


@pytest.mark.odoo
class TestOnOdoo:
    def test_a_suitable_account_is_flagged_and_what_the_bill_fixes_is_listed(self, tmp_path):
        found = on_odoo(
            tmp_path,
            statement="Post Summit Supply's bill SS-77 for 200.00, no tax, to a suitable account.",
            checks=new("account.move", state="posted", ref="SS-77"),
            solutions=[bill()],
        )
        ((kind, what),) = faults(found)
        assert kind == "not_given" and "Sales Expenses" in what
        spoiled = {"swapped_sides", "changed_value", "omitted_field", "variant"}
        assert spoiled <= kinds(found, "as_expected")
        fixes = "\n".join(found["solutions"][0]["fixes"])
        assert "200.00 debit booked to 962000 Sales Expenses" in fixes
        assert 'Reference holds "SS-77"' in fixes

    def test_a_range_on_the_total_lets_a_stated_quantity_slip(self, tmp_path):
        found = on_odoo(
            tmp_path,
            statement="Order 40 Monitor Arms from Summit Supply. Spend at most 9,000.",
            checks=new("purchase.order", state="purchase", amount_total={"max": 9000}),
            solutions=[purchase("order", 40)],
        )
        assert kinds(found) == {"changed_amount"}
        assert "changed_unit" in kinds(found, "as_expected")

    def test_a_check_that_pins_one_line_is_named(self, tmp_path):
        found = on_odoo(
            tmp_path,
            statement="Order 40 Monitor Arms from Summit Supply.",
            checks=new("purchase.order", **{"order_line.product_qty": 40}),
            solutions=[purchase("order", 40)],
        )
        (fault,) = [probe for probe in found["probes"] if probe["result"] == "fault"]
        assert fault["what"] == "a line split in two" and '"The document"' in fault["detail"]

    def test_a_check_that_pins_the_order_of_the_work_is_a_fault(self, tmp_path):
        tags = [{"create": "res.partner.category", "values": {"name": n}} for n in ("Gold", "Tin")]
        newest = "SELECT name->>'en_US' FROM res_partner_category ORDER BY id DESC LIMIT 1"
        found = on_odoo(
            tmp_path,
            statement="Add the contact tags Gold and Tin.",
            checks=[{"sql": newest, "value": "Tin"}],
            solutions=[tags],
        )
        assert faults(found) == [("variant", "the steps in another order")]
