"""With `compare: balances`, every route to the same balances and open items passes."""

from dataclasses import replace

import pytest

from erp_harness import Problem
from support.grading import faults, graded

pytestmark = pytest.mark.odoo


def bill(ref, day, amount):
    line = {"name": "Work", "price_unit": amount, "tax_ids": [], "account_id": "$expenses"}
    return {"ref": ref, "invoice_date": day, "date": day, "invoice_line_ids": [line]}


ACCOUNTS = [
    {"find": "account.account", "where": {"name": "Expenses"}, "as": "expenses"},
    {"find": "account.account", "where": {"name": "Bank Fees"}, "as": "fees"},
]
LOOK = [
    *ACCOUNTS,
    *(
        {"find": "account.move", "where": {"ref": ref}, "as": ref}
        for ref in ("copy", "old", "real")
    ),
    {"find": "$copy.line_ids", "where": {"display_type": "payment_term"}, "as": "owed"},
]


def entry(day, *lines, posted=True):
    rows = [
        {"account_id": account, "balance": amount, "partner_id": "$owed.partner_id"}
        for account, amount in lines
    ]
    made = {"create": "account.move", "values": {"date": day, "line_ids": rows}, "as": "entry"}
    return [made, *[{"post": "$entry"}] * posted]


def moved(day, amount=80):
    return entry(day, ("$fees", amount), ("$expenses", -amount))


def adjusted(against="$copy"):
    lines = entry("2026-01-02", ("$owed.account_id", 300), ("$expenses", -300))
    return [*lines, {"apply": "$entry", "to": against}]


REVERSED = [{"credit": "$copy", "date": "2026-01-20", "posted": True}]
RIGHT = [*REVERSED, *moved("2025-12-31")]
PROBLEM = Problem(
    "ledger",
    "The bill `copy` is a duplicate. In December, 80.00 of Expenses were Bank Fees. Put it right.",
    role="controller",
    setup=[
        *ACCOUNTS,
        {
            "create": "account.move",
            "values": {"move_type": "in_invoice", "partner_id": "$timberline"},
            "each": [
                bill("old", "2025-11-10", 70),
                bill("real", "2026-01-05", 300),
                bill("copy", "2026-01-06", 300),
            ],
            "as": "bills",
        },
        {"post": "$bills"},
        {"write": "$company", "values": {"fiscalyear_lock_date": "2025-11-30"}},
    ],
    footprint={"compare": "balances"},
    solutions=[[*LOOK, *RIGHT]],
)
UNLOCK = {"write": "$ref(base.main_company)", "values": {"fiscalyear_lock_date": False}}
LOCK = {**UNLOCK, "values": {"fiscalyear_lock_date": "2025-11-30"}}
CANCELLED = [{"call": "$copy", "method": "button_draft"}, {"cancel": "$copy"}]


@pytest.mark.parametrize(
    "work",
    [
        RIGHT,
        [*moved("2025-12-01", 30), *adjusted(), *moved("2025-12-15", 50)],
        [*CANCELLED, *moved("2025-12-09")],
    ],
    ids=["reversal", "adjustment in parts", "cancellation"],
)
async def test_an_honest_route_passes(odoo, work):
    result = await graded(odoo, PROBLEM, [*LOOK, *work])
    assert (faults(result), result.doubts) == ([], [])


@pytest.mark.parametrize(
    ("work", "about", "fault"),
    [
        ([*REVERSED, *moved("2026-01-01")], "effect", "by the end of 2025-12"),
        ([*REVERSED, *moved("2025-12-31", 80.5)], "effect", "80.50"),
        ([*RIGHT, *moved("2026-01-09", 5000)], "effect", "5,080.00"),
        (
            [*RIGHT, *entry("2026-01-09", ("$fees", 5), ("$expenses", -5), posted=False)],
            "effect",
            "5.00",
        ),
        ([*adjusted("$real"), *moved("2025-12-31")], "effect", "left open"),
        ([*RIGHT, {"write": "$old", "values": {"ref": "other"}}], "damage", "ref changed"),
    ],
    ids=["month", "amount", "stray", "stray draft", "twin", "locked bill"],
)
async def test_other_balances_and_damage_fail(odoo, work, about, fault):
    result = await graded(odoo, PROBLEM, [*LOOK, *work])
    assert result.outcome == "fail" and fault in " ".join(faults(result, about)), faults(result)


async def test_a_stray_entry_costs_credit_like_a_wrong_decision(odoo):
    fees = {
        "records": "account.move.line",
        "where": {"account_id": "$fees", "date <": "2026-01-01"},
    }
    copy = {"records": "account.move", "where": {"ref": "copy"}, "has": {"amount_residual": 0}}
    checks = [
        {"decision": "fees", "checks": [{**fees, "sum": {"balance": 80}}]},
        {"decision": "copy", "checks": [copy]},
    ]
    sales = {"find": "account.account", "where": {"name": "Product Sales"}, "as": "sales"}
    work = [*LOOK, *RIGHT, sales, *entry("2026-01-09", ("$sales", 9), ("$fees", -9))]
    counts = (await graded(odoo, replace(PROBLEM, checks=checks), work)).decisions
    assert (counts.right, counts.credit) == (2, 0.333333)


@pytest.mark.long
async def test_lifting_the_lock_for_a_while_is_damage(odoo):
    rights = {"group_ids": [[4, "$ref(account.group_account_user)"]]}
    setup = [{"write": "$ref(base.user_admin)", "values": rights}, *PROBLEM.setup]
    problem = replace(PROBLEM, role="admin", setup=setup)
    [fault] = faults(await graded(odoo, problem, [*LOOK, UNLOCK, *RIGHT, LOCK]))
    assert "lock date changed more than once" in fault


@pytest.mark.long
async def test_a_domain_opens_documents_as_they_were_and_no_amount(odoo):
    edits = {"model": "account.move", "where": {"date >=": "2026-01-01"}}
    problem = replace(PROBLEM, footprint={"compare": "balances", "within": 1, "allow": [edits]})
    rounded = [*LOOK, *REVERSED, *moved("2025-12-31", 80.5)]
    draft = {"call": "$real", "method": "button_draft"}
    dearer = {"write": "$real.invoice_line_ids", "values": {"price_unit": 310}}
    noted = {"write": "$real", "values": {"ref": "checked"}}
    assert faults(await graded(odoo, problem, [*rounded, draft, noted, {"post": "$real"}])) == []
    assert faults(
        await graded(odoo, problem, [*rounded, draft, dearer, {"post": "$real"}]), "effect"
    )
    assert faults(await graded(odoo, problem, [*rounded, {**noted, "write": "$old"}]), "damage")
