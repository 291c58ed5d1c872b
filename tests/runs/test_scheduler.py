"""Retries, replaced instances, and verdicts withdrawn when a reset proves unclean."""

import errno
import itertools
import json
from pathlib import Path

import pytest

from erp_harness.core.errors import DiskError, InstanceLost
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.reports.files import write_reports
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.run import run
from support.commands import outcomes_in, results_in
from support.shop import Shop


@pytest.fixture
def run_shop(tmp_path):
    async def run_shop(**options):
        options = RunOptions(
            **{"cache_dir": tmp_path / "cache", "agent": "support.shop:Confirmer", **options}
        )
        await run(options, RunFolder(tmp_path / "run"), benchmark_class=Shop)
        return results_in(tmp_path / "run")

    return run_shop


def lose_instance(monkeypatch, *, on_agent_calls):
    """The ERP dies during those of the agent's calls, counted over the whole run."""
    real, calls = MemoryInstance.call, itertools.count(1)

    async def call(self, call, role, number=None):
        by_agent = number == 1 and call.method == "write"
        if by_agent and next(calls) in on_agent_calls:
            raise InstanceLost("Odoo died.")
        return await real(self, call, role, number)

    monkeypatch.setattr(MemoryInstance, "call", call)


async def test_every_trial_runs_once_however_many_workers(run_shop):
    results = await run_shop(num_trials=4, max_concurrency=3)
    assert set(results) == {(f"confirm_{n}", trial) for n in (1, 2, 3) for trial in range(4)}
    assert {(r["outcome"], r["attempt"]) for r in results.values()} == {("pass", 1)}


async def test_a_lost_instance_costs_one_retried_trial(run_shop, monkeypatch, tmp_path):
    lose_instance(monkeypatch, on_agent_calls={2})
    results = await run_shop()
    assert sorted((r["outcome"], r["attempt"]) for r in results.values()) == [
        ("pass", 1),
        ("pass", 1),
        ("pass", 2),
    ]
    earlier = json.loads((tmp_path / "run/trials/confirm_2/0/attempts/1/result.json").read_text())
    assert (earlier["outcome"], earlier["reset"]["method"]) == ("error", "replace")


async def test_a_call_that_kills_the_erp_every_time_is_the_agents_fault(run_shop, monkeypatch):
    lose_instance(monkeypatch, on_agent_calls={1, 2, 3})
    results = await run_shop()
    assert results["confirm_1", 0]["stop"]["reason"] == "broke_erp"
    assert [results[f"confirm_{n}", 0]["outcome"] for n in (1, 2, 3)] == ["fail", "pass", "pass"]


async def test_one_death_without_retries_is_an_error_not_a_fail(run_shop, monkeypatch):
    lose_instance(monkeypatch, on_agent_calls={1})
    assert (await run_shop(retries=0))["confirm_1", 0]["outcome"] == "error"


@pytest.mark.parametrize(("verify_reset", "attempts"), [(False, [2, 2, 2]), (True, [1, 2, 1])])
async def test_trials_that_a_dirty_instance_may_have_spoiled_run_again(
    run_shop, monkeypatch, verify_reset, attempts
):
    real, bundles = MemoryInstance.bundle, itertools.count(1)

    async def bundle(self, since):
        if next(bundles) == 2:
            self.client.entities.data["order:99"] = {"name": "left behind"}
        return await real(self, since)

    monkeypatch.setattr(MemoryInstance, "bundle", bundle)
    results = await run_shop(verify_reset=verify_reset)
    assert [results[f"confirm_{n}", 0]["attempt"] for n in (1, 2, 3)] == attempts
    assert {result["outcome"] for result in results.values()} == {"pass"}


async def test_a_full_disk_stops_the_run_and_leaves_no_half_written_result(
    run_shop, monkeypatch, tmp_path
):
    real, traces = Path.write_bytes, itertools.count(1)

    def write_bytes(self, data):
        if self.name == "trace.jsonl" and next(traces) == 2:
            real(self, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(self, data)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    with pytest.raises(DiskError, match="the disk is full"):
        await run_shop()
    assert outcomes_in(tmp_path / "run") == {("confirm_1", 0): "pass"}
    assert len(list((tmp_path / "run").rglob("trace.jsonl"))) == 1


async def test_a_broken_solution_is_its_own_problems_error_and_is_not_retried(tmp_path):
    class Broken(Shop):
        def _load_problems(self):
            problems = super()._load_problems()
            problems[0].solutions[0][0]["where"] = {"name": "TEST_99"}
            return problems

    options = RunOptions(cache_dir=tmp_path / "cache", agent="support.shop:Confirmer")
    await run(options, RunFolder(tmp_path / "run"), benchmark_class=Broken)
    broken, *others = (result for _, result in sorted(results_in(tmp_path / "run").items()))
    assert (broken["outcome"], broken["attempt"]) == ("error", 1)
    assert "solution 1 fails" in broken["error"]
    assert [result["outcome"] for result in others] == ["pass", "pass"]


async def test_an_agent_that_kills_the_erp_at_its_first_try_gets_no_second(
    run_shop, monkeypatch, tmp_path
):
    real = MemoryInstance.call

    async def call(self, call, role, number=None):
        if call.method == "explode":
            raise InstanceLost("Odoo died.")
        return await real(self, call, role, number)

    monkeypatch.setattr(MemoryInstance, "call", call)
    agent = at_first_try(tmp_path, 'Call(model="order", method="explode")')
    for result in (await run_shop(agent=agent)).values():
        assert (result["outcome"], result["attempt"]) == ("fail", 1)
        assert result["stop"]["reason"] == "broke_erp"


def at_first_try(folder, call):
    """An agent that makes this call the first time it meets a problem, and always does the work."""
    (folder / "once.py").write_text(
        f"""
from erp_harness import Call
from support.shop import write

met = set()

async def work(view):
    if view.problem_id not in met:
        met.add(view.problem_id)
        await view.step({call})
    await view.step(write(view.config["record_id"], state="confirmed"))
"""
    )
    return f"{folder / 'once.py'}:work"


def leave_behind(monkeypatch, key, entity):
    """The first trial's reset leaves this, where only the full comparison sees it."""
    real, resets = MemoryInstance.bundle, itertools.count(1)

    async def bundle(self, since):
        made = await real(self, since)
        if next(resets) == 1:
            self.client.entities.data[key] = entity
        return made

    monkeypatch.setattr(MemoryInstance, "bundle", bundle)


async def test_damage_is_not_withdrawn_with_a_dirty_instance(run_shop, monkeypatch, tmp_path):
    leave_behind(monkeypatch, "order:99", {"name": "left behind"})
    results = await run_shop(agent=at_first_try(tmp_path, 'write(4, name="overwritten")'))
    assert {(r["outcome"], r["attempt"]) for r in results.values()} == {("fail", 1)}


async def test_a_verdict_from_a_lost_instance_must_hold_on_another(monkeypatch, tmp_path):
    class Counting(Shop):
        def _load_problems(self):
            problems = super()._load_problems()
            problems[1].checks = [{"records": "order", "where": {"state": "draft"}, "count": 3}]
            return problems

    leave_behind(monkeypatch, "order:99", {"name": "left behind", "state": "draft"})
    lose_instance(monkeypatch, on_agent_calls={3})
    options = RunOptions(cache_dir=tmp_path / "cache", agent="support.shop:Confirmer")
    await run(options, RunFolder(tmp_path / "run"), benchmark_class=Counting)
    results = [result for _, result in sorted(results_in(tmp_path / "run").items())]
    assert [(r["outcome"], r["attempt"]) for r in results] == [("pass", n) for n in (1, 2, 2)]
    assert not list((tmp_path / "run").glob("trials/*/*/unverified"))


async def test_what_retried_attempts_spent_stays_in_the_totals(run_shop, monkeypatch, tmp_path):
    lose_instance(monkeypatch, on_agent_calls={2})
    await run_shop()
    assert write_reports(tmp_path / "run").spending.calls == 4
