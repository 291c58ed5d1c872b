"""Checks that read the real Odoo."""

from dataclasses import replace

import pytest

from erp_harness import ERPProblem
from support.grading import Acting, faults, find, graded

pytestmark = pytest.mark.odoo
ORDER = find("sale.order", "SO12345")


def problem(*checks, **more):
    return ERPProblem(problem_id="p", statement="See the checks.", checks=checks, **more)


async def test_paths_rows_days_and_queries(odoo):
    has = {
        "commitment_date": "$today+10",
        "partner_id": "$harbor_seattle",
        "partner_id.country_id": "US",
        "state": "Quotation",
        "amount_untaxed": {"change": 40},
        "order_line": [
            {"product_id": "LMP-100", "product_uom_qty": 6},
            {"product_id": "$desk", "tax_ids": ["$sales_tax"]},
            {"product_id.name": "Task Chair"},
        ],
    }
    query = "SELECT sum(product_uom_qty) AS pieces FROM sale_order_line WHERE order_id = $1"
    checked = problem(
        {"record": "SO12345", "model": "sale.order", "has": has},
        {"records": "sale.order", "where": {"commitment_date": "$today+10"}, "count": 1},
        {"sql": query, "args": ["$seattle_quotation"], "value": 13},
        {"sql": query, "args": ["$seattle_quotation"], "rows": [{"pieces": {"min": 13}}]},
        {"unchanged": "fixture.harbor_seattle"},
    )
    lines = [
        [1, "$it.order_line.last", {"product_uom_qty": 6}],
        {"display_type": "line_note", "name": "n"},
    ]
    values = {"commitment_date": "2026-01-30 23:59:00", "order_line": lines}
    assert faults(await graded(odoo, checked, [ORDER, {"write": "$it", "values": values}])) == []
    idle = await graded(odoo, checked, Acting())
    assert sum(not check.passed for check in idle.checks) == 6
    assert all(check.expected is not None for check in idle.checks)


async def test_a_record_stays_the_same_one_when_it_is_renamed_archived_or_deleted(odoo):
    solution = [ORDER, {"write": "$it", "values": {"name": "SO1"}}]
    copy = find("res.partner", "Copy")
    checked = problem(
        {"record": "SO12345", "model": "sale.order", "has": {"name": "SO1"}},
        {"gone": "$copy", "or_archived": True},
        setup=[{"create": "res.partner", "values": {"name": "Copy"}, "as": "copy"}],
        solutions=[[*solution, copy, {"delete": "$it"}]],
    )
    archive = {"call": "$it", "method": "action_archive"}
    assert faults(await graded(odoo, checked, [*solution, copy, archive])) == []
    result = await graded(odoo, replace(checked, role="admin"), [ORDER, {"delete": "$it"}])
    assert faults(result, "record")[0] == 'sale.order "SO12345": deleted'


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"checks": [{"records": "sale.order", "where": {"state": "confirmed"}}]},
            'never "confirmed"',
        ),
        ({"checks": [{"record": "$desk", "has": {"categ_id.nmae": "x"}}]}, 'Did you mean "name"?'),
        ({"footprint": {"forbid": [{"model": "res.partner", "fields": "emial"}]}}, '"email"?'),
        ({"checks": [{"sql": "DELETE FROM res_partner"}]}, "read-only"),
        ({"expected_changes": {"state": "done"}}, "Say what is meant"),
    ],
)
async def test_a_check_that_would_silently_match_nothing_is_refused(odoo, given, message):
    entity = {"entity_type": "sale.order", "entity_id": "SO12345"}
    refused = ERPProblem(problem_id="p", statement="x", answer="4711", **entity, **given)
    result = await graded(odoo, refused, Acting(answer="4711"))
    assert result.outcome == "error"
    assert message in result.error
