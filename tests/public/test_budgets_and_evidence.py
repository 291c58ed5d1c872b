"""A problem's own budget, and its evidence."""

import asyncio
import json
from pathlib import Path

import pytest

from erp_harness import Env, main
from public import tickets
from public.tickets import CLOSE, READ, one_ticket


async def slow_closer(view):
    for action in (READ, READ, READ, CLOSE):
        await view.step(action)
    return json.dumps(view.config.get("budget"))


def test_a_budget_limits_calls_unless_the_flag_is_given(run):
    benchmark = one_ticket(budget={"calls": 3, "steps": 400})
    stopped = run(agent=slow_closer, benchmark=benchmark)
    assert (stopped["outcome"], stopped["stop"]["reason"]) == ("fail", "steps")
    assert "Your budget: 400 replies of your model, 3 calls to the ERP." in stopped["statement"]
    passed = run("--max-calls", 2000, agent=slow_closer, benchmark=benchmark)
    assert passed["outcome"] == "pass"
    assert json.loads(passed["answer"]) == {"steps": 400, "calls": 2000}
    assert "--max-calls" in json.loads(Path("run2/run.json").read_text())["versions"].values()


def test_a_budget_limits_time(run):
    async def waiting(view):
        await asyncio.sleep(600)

    stop = run(agent=waiting, benchmark=one_ticket(budget={"seconds": 0.2}))["stop"]
    assert stop["reason"] == "timeout" and "0.2 s" in stop["detail"]


@pytest.mark.parametrize(("settings", "last"), [({}, 120), ({"max_steps": 2}, 2)])
def test_an_environment_takes_the_budgets_steps(monkeypatch, settings, last):
    monkeypatch.setattr(tickets, "Chosen", one_ticket(budget={"steps": 120}))
    with Env("public.tickets:Chosen", **settings) as env:
        env.reset()
        assert [env.step(READ)[3] for _ in range(last)] == [False] * (last - 1) + [True]


@pytest.mark.parametrize(
    ("fields", "flags", "message"),
    [
        ({"budget": {"step": 5}}, [], 'unknown key "step"'),
        ({"budget": {"steps": 0}}, [], "greater than 0"),
        ({"evidence": "one text"}, [], "evidence"),
        ({"evidence": ["See ${nothing.name}."]}, [], 'nothing is named "nothing"'),
        ({}, ["--give-evidence"], 'no problem has "evidence"'),
    ],
)
def test_mistakes_are_refused_before_a_trial(monkeypatch, capsys, fields, flags, message):
    monkeypatch.setattr(tickets, "Chosen", one_ticket(**fields))
    assert main(["run", "public.tickets:Chosen", *flags]) == 2
    assert message in " ".join(capsys.readouterr().err.split())


def test_evidence_is_shown_only_when_asked_for_and_such_runs_compare(run, output_of):
    benchmark = one_ticket(evidence=["The note on ${entity.name} says so."])
    assert "note" not in run(benchmark=benchmark)["statement"]
    assert (
        "- The note on TEST_1 says so." in run("--give-evidence", benchmark=benchmark)["statement"]
    )
    assert json.loads(Path("run2/run.json").read_text())["options"]["give_evidence"] is True
    assert "--give-evidence" in output_of("compare", "run1", "run2")
