"""Decisions are counted as right, wrong or omitted, and neither idling nor damage earns credit."""

import json
from dataclasses import replace

import pytest

from erp_harness import BaseBenchmark, Call, CheckResult, Decision, Env, Problem, Record, main
from public import tickets
from support.grading import faults, graded


def closed(number, state="closed"):
    check = {"record": number, "model": "ticket", "has": {"state": state}}
    return {"decision": f"TEST_{number}", "checks": [check]}


class ClosedInPython:
    async def observe(self, reader):
        rows = await reader.read("ticket", "search_read", [])
        return {row["id"]: row["state"] for row in rows}

    def judge(self, before, after, evidence):
        decisions = [
            Decision(
                name=f"TEST_{n}",
                passed=after[n] == wanted,
                found=after[n],
                expected=wanted,
                records=[Record(model="ticket", id=n)],
            )
            for n, wanted in {1: "closed", 2: "closed", 3: "closed", 4: "closed", 5: "open"}.items()
        ]
        return CheckResult(name="tickets", passed=True, decisions=decisions)


WRITTEN = [*map(closed, (1, 2, 3, 4)), closed(5, "open")]


@pytest.fixture
def play(monkeypatch):
    def play(checks, *writes):
        everything = {"find": "ticket", "where": {"id": [1, 2, 3, 4]}, "many": True, "as": "all"}
        solution = [everything, {"write": "$all", "values": {"state": "closed"}}]
        benchmark = tickets.one_ticket(checks=checks, solutions=[solution], expected_changes=None)
        monkeypatch.setattr(tickets, "Chosen", benchmark)
        with Env("public.tickets:Chosen", reward="decisions") as env:
            env.reset()
            for ids, state in writes:
                env.step(Call(model="ticket", method="write", args=[ids, {"state": state}]))
            _, reward, _, _, info = env.step("Finished")
        counts = info["decisions"]
        return info["outcome"], counts["right"], counts["wrong"], counts["omitted"], reward

    return play


@pytest.mark.parametrize("checks", [WRITTEN, [ClosedInPython()]], ids=["written", "Python"])
@pytest.mark.parametrize(
    ("writes", "expected"),
    [
        ([([1, 2, 3, 4], "closed")], ("pass", 5, 0, 0, 1)),
        ([], ("fail", 0, 0, 5, 0)),
        ([([1, 2, 3], "closed")], ("fail", 4, 0, 1, 0.6)),
        ([([1, 2, 3], "closed"), ([4], "lost")], ("fail", 4, 1, 0, 0.4)),
        ([([1, 2, 3, 4], "closed"), ([5], "closed")], ("fail", 4, 1, 0, 0.6)),
        ([([5], "closed")], ("fail", 0, 1, 4, 0)),
        ([([1, 2, 3, 4], "closed"), ([8], "closed")], ("fail", 5, 0, 0, 0)),
        ([([1, 2, 3, 4, 5, 6, 7, 8], "closed")], ("fail", 4, 1, 0, 0)),
    ],
    ids=["right", "idle", "omitted", "wrong", "spoiled", "only spoiled", "damage", "everything"],
)
def test_decisions_are_counted_and_rewarded(play, checks, writes, expected):
    assert play(checks, *writes) == expected


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        ([closed(1), closed(1)], 'two decisions are named "TEST_1"'),
        ([{"any_of": [closed(1)]}], "stands within another check"),
        ([{"all_of": [ClosedInPython()]}], "stands within another check"),
        ([closed(1, "open")], "does nothing would pass"),
        ([{"decision": "empty"}], '"checks" is missing'),
    ],
)
def test_what_cannot_be_counted_is_refused(monkeypatch, capsys, tmp_path, checks, message):
    benchmark = tickets.one_ticket(checks=checks, solutions=[], expected_changes=None)
    monkeypatch.setattr(tickets, "Chosen", benchmark)
    assert main(["run", "public.tickets:Chosen", "--agent", "idle", "--out", str(tmp_path / "r")])
    assert message in " ".join("".join(capsys.readouterr()).split())


def named(name):
    return {"find": "account.move", "where": {"ref": name}, "as": name}


def applying(*pairs):
    steps = (
        [named(f"note{note}"), named(invoice), {"apply": f"$note{note}", "to": f"${invoice}"}]
        for note, invoice in pairs
    )
    return [step for some in steps for step in some]


def settled(name, amount=0):
    return {"record": f"${name}", "has": {"amount_residual": amount}}


LINE = {"name": "Work", "price_unit": 100, "tax_ids": []}
DOCUMENTS = {
    **{name: {"ref": name, "move_type": "out_invoice"} for name in ("a", "b", "c", "twin")},
    **{f"note{n}": {"ref": f"note{n}", "move_type": "out_refund"} for n in range(4)},
}
RIGHT = [(0, "a"), (1, "b"), (2, "c")]
CREDITS = Problem(
    "credits",
    "Apply note0 to a, note1 to b, and note2 to c.",
    role="accountant",
    setup=[
        {
            "create": "account.move",
            "values": {"partner_id": "$quarry", "invoice_line_ids": [LINE]},
            "each": DOCUMENTS,
            "as": "all",
        },
        {"post": "$all"},
    ],
    checks=[
        *(
            {"decision": f"note{n}", "checks": [settled(f"note{n}"), settled(to)]}
            for n, to in RIGHT
        ),
        {"decision": "note3", "checks": [settled("note3", 100)]},
    ],
    solutions=[applying(*RIGHT)],
)


class Credits(BaseBenchmark):
    def _load_problems(self):
        return [CREDITS]


@pytest.mark.odoo
async def test_a_wrong_twin_is_damage_and_costs_only_its_decision(odoo):
    result = await graded(odoo, CREDITS, applying((0, "a"), (1, "b"), (2, "twin")))
    assert result.damaged and result.score == 0
    assert dict(result.decisions) == {"right": 3, "wrong": 1, "omitted": 0, "credit": 0.25}
    [wrong] = [d for check in result.checks for d in check.decisions if d.outcome == "wrong"]
    assert (wrong.name, wrong.calls) == ("note2", [result.calls])


class NoteApplied:
    async def observe(self, reader):
        key = reader.records["note1"].id
        return (await reader.read("account.move", "read", [key], ["amount_residual"]))[0]

    def judge(self, before, after, evidence):
        left = after["amount_residual"]
        decision = Decision(name="note1", passed=not left, found=left)
        return CheckResult(name="note1", passed=True, decisions=[decision])


@pytest.mark.odoo
async def test_decisions_are_judged_at_the_end_of_their_day(odoo):
    first, _, third, _ = CREDITS.checks
    inside = {"decision": "note2", "checks": [{"end_of_day": 1, "checks": third["checks"]}]}
    checks = [{"end_of_day": 1, "checks": [first, NoteApplied()]}, inside]
    problem = replace(CREDITS, schedule={"days": 2}, checks=checks)
    assert (await graded(odoo, problem, applying(*RIGHT))).decisions.right == 3
    late = [*applying(RIGHT[0]), {"wait": {"days": 1}}, *applying(*RIGHT[1:])]
    counts = (await graded(odoo, problem, late)).decisions
    assert (counts.right, counts.wrong, counts.omitted) == (1, 0, 2)


@pytest.mark.odoo
async def test_150_decisions_take_a_few_reads(odoo, monkeypatch):
    people = {f"p{n}": {"name": f"Test {n}"} for n in range(150)}
    problem = Problem(
        "many",
        "Move every Test contact to Boston.",
        role="master_data",
        setup=[{"create": "res.partner", "each": people}],
        checks=[
            {"decision": name, "checks": [{"record": f"${name}", "has": {"city": "Boston"}}]}
            for name in people
        ],
    )
    reads, read = [], odoo.reader.read
    monkeypatch.setattr(odoo.reader, "read", lambda *a, **k: reads.append(a[:2]) or read(*a, **k))
    found = {"find": "res.partner", "where": {"name =like": "Test 1%"}, "many": True, "as": "some"}
    result = await graded(odoo, problem, [found, {"write": "$some", "values": {"city": "Boston"}}])
    assert (result.decisions.right, result.decisions.omitted) == (61, 89), faults(result)
    assert reads.count(("res.partner", "web_search_read")) <= 8


@pytest.mark.odoo
@pytest.mark.long
def test_the_audit_counts_decisions(tmp_path, capsys):
    status = main(["audit", f"{__file__}:Credits", "--out", str(tmp_path), "--json"])
    [audit] = json.loads(capsys.readouterr().out)["problems"]
    told = [each["what"] for each in audit["probes"] if each["kind"] == "decisions"]
    assert (status, told) == (0, ["decisions: 3 need work, and 1 are to be left alone"]), audit
