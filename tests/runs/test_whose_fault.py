"""No error may flatter an agent: what it causes is a `fail`, and it gets no second try."""

import asyncio
import json
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import asyncpg
import pytest

from erp_harness import BaseBenchmark, Call, CheckResult, Problem, Stop, main
from erp_harness.core.errors import InstanceLost
from erp_harness.erps.generic.memory_instance import MemoryInstance
from support.commands import results_in
from support.shop import Confirmer, Shop, write
from support.trials import try_agent

pytestmark = pytest.mark.usefixtures("workplace")

SOURCE = """
import asyncio
from pathlib import Path
from erp_harness import *
from support import shop

class Scored(shop.Shop):
    size = 1

    def __init__(self):
        super().__init__()
        self.erp = MockERPClient()

    def _load_problems(self):
        [problem] = super()._load_problems()
        {edit}
        return [problem]

    async def score_problem(self, problem, workdir, answers, container):
        answer = Path(answers, "answer.txt").read_text()
        order = await self.erp.get_entity("order", 1)
        return {score}, None, None

class Mute(Exception):
    def __str__(self):
        raise TypeError

async def work(view):
    with open("tries", "a") as tries:
        tries.write(".")
    await view.step(shop.write(1, state="confirmed"))
    {work}
"""
CONFIRMED = 'float(order["state"] == "confirmed")'


def run(*flags, work="pass", score=CONFIRMED, edit="pass"):
    """Gives the exit status, the one result, and how often the agent ran."""
    Path("mine.py").write_text(SOURCE.format(work=work, score=score, edit=edit))
    status = main(["run", "mine.py:Scored", "--agent", "mine.py:work", "--out", "run", *flags])
    [result] = results_in(Path("run")).values()
    return status, result, len(Path("tries").read_text())


@pytest.mark.parametrize(
    "work",
    [
        'raise BadInput("no such order")',
        'raise ERPError((await view.step(Call(model="x", method="y"))).reply.error)',
        r'raise ValueError("half a character: \ud800")',
        "raise Mute",
        "raise asyncio.CancelledError",
        'raise BaseExceptionGroup("all", [SystemExit(1)])',
        "return Mute()",
        'await view.step("confirm it")',
        "await view.step(Say(None))",
    ],
)
def test_a_python_agents_crash_fails_whatever_its_exception_holds(work):
    status, result, tries = run(work=work)
    assert (status, result["outcome"], tries) == (0, "fail", 1)
    assert result["stop"]["reason"] in ("crashed", "nonsense")


def test_an_answer_that_breaks_a_scorer_which_takes_the_right_one_fails():
    edit = 'problem.answer, problem.solutions = "12", []'
    status, result, tries = run(work='return "a dozen"', score="int(answer) / 12", edit=edit)
    assert (status, result["outcome"], tries) == (0, "fail", 1)
    assert Path("run/trials/confirm_1/0/workdir/answer.txt").read_text() == "a dozen"


def test_work_that_breaks_a_scorer_which_takes_the_solutions_fails():
    work = 'await view.step(shop.write(1, state="sent"))'
    status, result, tries = run(work=work, score='{"confirmed": 1.0}[order["state"]]')
    assert (status, result["outcome"], tries) == (0, "fail", 1)
    assert "KeyError" in json.dumps(result["checks"])
    assert [change["after"] for change in result["changes"]] == [{"state": "sent"}]


def test_a_failed_check_fails_although_another_could_not_be_made():
    edit = 'problem.checks = [{"answer": "TEST_1"}]'
    status, result, tries = run(work='return "TEST_2"', score="1 / 0", edit=edit)
    assert (status, result["outcome"], tries) == (0, "fail", 1)


def test_a_scorer_that_fails_by_chance_grades_again_and_the_agent_does_not_run_again():
    score = '1.0 if Path("asked").exists() else Path("asked").touch()'
    status, result, tries = run(score=score)
    assert (status, result["outcome"], tries) == (0, "pass", 1)


def test_resuming_grades_again_where_only_grading_broke():
    score = 'float(Path("judge").read_text())'
    status, result, tries = run(score=score)
    assert (status, result["outcome"], tries) == (3, "error", 1)
    Path("judge").write_text("1")
    status, result, tries = run("--resume", score=score)
    assert (status, result["outcome"], result["calls"], tries) == (0, "pass", 1, 1)


@pytest.mark.parametrize(("slip", "outcome"), [({"name": "overwritten"}, "fail"), ({}, "error")])
async def test_damage_stands_if_the_erp_dies_while_it_is_graded(tmp_path, slip, outcome):
    instance = MemoryInstance(Shop().memory)

    async def dead(*_, **__):
        raise InstanceLost("Postgres died.")

    async def work(view):
        await view.step(write(2, **slip))
        instance.read = dead

    trial = await try_agent(instance, Shop().problems[0], Confirmer(work), cache_dir=tmp_path)
    assert (trial.result.outcome, trial.result.damaged) == (outcome, outcome == "fail")


@pytest.mark.parametrize("name", ["is_confirmd", "is confirmed", "SELCT true"])
def test_a_verification_query_that_names_nothing_is_refused_before_any_trial(name, capsys):
    Path("mine.py").write_text(
        f"""
from support import shop

class Verified(shop.Shop):
    def _load_problems(self):
        problems = super()._load_problems()
        problems[2].verification_query = {name!r}
        return problems

    def is_confirmed(self, problem):
        return False
"""
    )
    assert main(["run", "mine.py:Verified", "--out", "run"]) == 2
    assert "is_confirmed" in capsys.readouterr().err
    assert not Path("run").exists()


class CrashingPostgres:
    """Once the work is done, one of Postgres's processes dies, and the work seems undone."""

    def __init__(self, instance):
        self._instance = instance

    async def observe(self, reader):
        if not await reader.read("res.partner", "search_count", [["name", "=", "Test New"]]):
            return False
        with suppress(asyncpg.PostgresError, asyncpg.InterfaceError, OSError):
            connection = await asyncpg.connect(self._instance.dsn)
            pid = await connection.fetchval("SELECT pg_backend_pid()")
            await connection.execute(f"COPY (SELECT 1) TO PROGRAM 'kill -9 {pid}'")
        while not self._instance.history.log.connection.is_closed():
            await asyncio.sleep(0.05)
        return False

    def judge(self, before, after, evidence):
        return CheckResult(name="created", passed=after)


@pytest.mark.odoo
async def test_postgres_crashing_during_grading_is_an_error(odoo_source, tmp_path):
    class Unguarded(BaseBenchmark):
        guards = False

    class Creator:
        async def run(self, view):
            await view.step(Call(model="res.partner", method="create", args=[{"name": "Test New"}]))
            return Stop()

    instance = await odoo_source.start()
    try:
        problem = Problem("p", "Add it.", role="admin", checks=[CrashingPostgres(instance)])
        trial = await try_agent(
            instance, problem, Creator(), benchmark_class=Unguarded, cache_dir=tmp_path
        )
    finally:
        await instance.close()
    assert (trial.result.outcome, type(trial.failure)) == ("error", InstanceLost)


async def test_other_trials_go_on_while_one_is_judged(tmp_path):
    judging, went_on = threading.Event(), threading.Event()

    class Slow:
        async def observe(self, reader):
            return None

        def judge(self, before, after, evidence):
            if evidence.trace:
                judging.set()
            return CheckResult(name="waits", passed=not evidence.trace or went_on.wait(10))

    async def neighbour():
        await asyncio.to_thread(judging.wait, 60)
        went_on.set()

    problem = replace(Shop().problems[0], checks=[Slow()])
    attempt = try_agent(MemoryInstance(Shop().memory), problem, Confirmer(), cache_dir=tmp_path)
    trial, _ = await asyncio.gather(attempt, neighbour())
    assert trial.result.outcome == "pass"
