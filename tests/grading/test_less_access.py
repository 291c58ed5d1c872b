"""Guards say what they could not see."""

from datetime import date
from types import SimpleNamespace

from erp_harness import Call, Evidence, Problem
from erp_harness.core.changes import Change, Changes
from erp_harness.core.reader import Capability, Facts
from erp_harness.core.trace import CallEvent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.grading.plan import checks_for
from erp_harness.grading.verdict import judge, observe
from support.grading import check_about, faults

POSTING = Call(model="account.move", method="write", args=[[7], {"state": "posted"}])
TRACE = [CallEvent(number=1, call=POSTING)]


async def no_records(*_):
    return []


async def verdict(capabilities, evidence):
    facts = Facts("odoo", frozenset(capabilities), date(2026, 1, 20))
    checks = checks_for(
        Problem(answer="4711"), ODOO.rules, ODOO.verbs, guards=True, facts=facts, footprint=None
    )
    seen = await observe(checks, SimpleNamespace(facts=facts, records={}, read=no_records))
    return judge(checks, seen, seen, evidence)


async def test_with_no_view_of_changes_a_written_state_is_taken_to_have_worked():
    result = await verdict([], Evidence(trace=TRACE, answer="4711"))
    assert faults(result) == ["account.move: state was set directly, by call 1"]
    assert check_about(result, "damage").found == "not checked"
    assert check_about(result, "invariant").found == "not checked"


async def test_changes_seen_through_the_api_are_judged_with_a_warning():
    states = {"before": {"state": "draft"}, "after": {"state": "posted"}}
    change = Change(table="account_move", key={"id": 7}, op="update", calls=[1], **states)
    evidence = Evidence(Changes([change], coverage="api"), TRACE, "4711")
    result = await verdict([Capability.CHANGES], evidence)
    assert faults(result, "forged")
    assert faults(result, "damage")
    assert "API" in check_about(result, "damage").warnings[0].text
