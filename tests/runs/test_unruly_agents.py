"""A whole run on the real Odoo, with an agent that does its worst to the instance."""

import pytest

from erp_harness.core.settings.run import RunOptions
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.problem import Problem
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.run import run

AGENT = """
from pathlib import Path
from erp_harness.core.calls import Call

async def agent(view):
    async def call(model, method, *args):
        return (await view.step(Call(model=model, method=method, args=args))).reply.value

    async def run_code(code):
        [model] = await call("ir.model", "search", [("model", "=", "res.partner")])
        values = {"name": "Test", "model_id": model, "state": "code", "code": code}
        await call("ir.actions.server", "run", [await call("ir.actions.server", "create", values)])

    slow = "model.create({'name': 'Late'}); env.cr.execute('SELECT pg_sleep(%d)')"
    once = Path(__file__).with_name("hung")
    if view.problem_id == "overruns":
        await run_code(slow % 8)
    if view.problem_id == "hangs_once" and not once.exists():
        once.touch()
        await run_code(slow % 60)
    await call("res.partner", "create", {"name": "Wanted"})
"""


class Unruly(BaseBenchmark):
    role = "admin"
    _problems = tuple(
        Problem(
            name,
            "Create the contact Wanted.",
            checks=[{"records": "res.partner", "where": {"name": "Wanted"}, "count": 1}],
            footprint={"allow": [{"model": "res.partner", "create": 1}]},
        )
        for name in ("first", "overruns", "hangs_once", "last")
    )


@pytest.mark.long
@pytest.mark.odoo
async def test_the_next_trial_finds_nothing_of_one_that_overran_or_hung_odoo(
    runtime_options, tmp_path
):
    (tmp_path / "agent.py").write_text(AGENT)
    settings = {"agent": f"{tmp_path / 'agent.py'}:agent", "timeout": 6, "erp_timeout": 15}
    options = RunOptions(**dict(runtime_options) | settings, verify_reset=True)
    folder = RunFolder(tmp_path / "run")

    await run(options, folder, benchmark_class=Unruly)

    first, overruns, hangs_once, last = folder.results()
    assert (overruns.outcome, overruns.stop.reason) == ("fail", "timeout")
    assert "Late" in {change.name for change in overruns.changes}
    assert (hangs_once.outcome, hangs_once.stop.reason) == ("fail", "broke_erp")
    assert (first.outcome, last.outcome, last.attempt) == ("pass", "pass", 1)
    assert [c.key for c in last.changes] == [c.key for c in first.changes]
