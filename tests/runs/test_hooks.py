"""A benchmark's own code, on the ERP in memory."""

import json
import sys
import threading
from pathlib import Path

import pytest

from erp_harness import (
    BadInput,
    BaseBenchmark,
    ERPClient,
    ERPProblem,
    MockERPClient,
    OdooERPBenchmark,
    Stop,
)
from erp_harness.agents.reference import IdleAgent
from erp_harness.core.errors import InstanceLost
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from erp_harness.runs.hooks import host
from erp_harness.runs.hooks.runner import Hooks
from support.shop import Confirmer, Shop, write
from support.trials import try_agent

PROBLEM = Shop().problems[0]


@pytest.fixture
def shop():
    return MemoryInstance(Shop().memory)


class Connected(BaseBenchmark):
    def __init__(self, erp_url, api_key, **kwargs):
        super().__init__(**kwargs)
        self.erp_client = ERPClient(erp_url, api_key)


def scoring(returned):
    class Scoring(BaseBenchmark):
        async def score_problem(self, problem, agent_workdir, agent_answer_dir, container_name):
            return returned()

    return Scoring


async def test_the_agent_gets_the_hooks_files_but_none_of_its_credentials(shop):
    seen = {}

    class Leaky(Connected):
        async def setup_problem(self, problem, problem_data_dir, container_name):
            url, key = seen["secrets"] = self.erp_client.url, self.erp_client.api_key
            config = {"api_key": key, "more": {"login": [f"{url}/api", key]}, "password": "admin"}
            (problem_data_dir / "erp_config.json").write_text(json.dumps(config))
            (problem_data_dir / "notes").mkdir()
            (problem_data_dir / "notes" / "access.txt").write_text(f"Hello. {url} {key}")

    async def look(view):
        async with Gateway(ODOO.api) as gateway:
            with gateway.grant_access(view, "http://erp.example") as config:
                seen.update(config=config, documents=view.documents)

    trial = await try_agent(shop, PROBLEM, Confirmer(look), benchmark_class=Leaky)
    assert trial.result.outcome == "pass", trial.result
    config, secrets = seen["config"], seen.pop("secrets")
    assert config["more"] == {"login": ["http://erp.example/api", config["api_key"]]}
    assert config["password"] == config["api_key"]
    assert seen["documents"]["notes/access.txt"].startswith(b"Hello.")
    assert not any(secret in str(seen) for secret in secrets)


async def test_what_setup_writes_is_not_the_agents_doing_and_hooks_may_block(shop):
    order = []

    class Blocking(OdooERPBenchmark):
        async def setup_problem(self, problem, problem_data_dir, container_name):
            problem.extra = self.execute("order", "create", {"name": "TEST_EXTRA"})

        async def score_problem(self, problem, agent_workdir, agent_answer_dir, container_name):
            order.append(Path(agent_answer_dir, "answer.txt").read_text())
            [row] = self.execute("order", "read", ["TEST_1"], {"fields": ["state"]})
            return float(row["state"] == "confirmed"), None, None

        async def cleanup_problem(self, problem):
            order.append(self.execute("order", "unlink", [problem.extra]))

    result = (await try_agent(shop, PROBLEM, Confirmer(), benchmark_class=Blocking)).result
    assert (result.outcome, [change.key for change in result.changes]) == ("pass", [{"id": 1}])
    assert order == ["", True]
    assert not hasattr(PROBLEM, "extra")


@pytest.mark.parametrize(
    ("returned", "outcome", "score"),
    [
        (lambda: (sum([1 / 7] * 7), None, None), "pass", 1),
        (lambda: (0.5, "half is wrong", "why"), "fail", 0.5),
        (lambda: (0.0, "wrong"), "fail", 0),
        (lambda: (100, None, None), "error", None),
        (lambda: (float("nan"), None, None), "error", None),
        (lambda: None, "error", None),
        (lambda: {}["state"], "error", None),
        (sys.exit, "error", None),
    ],
)
async def test_a_score_counts_and_a_broken_scorer_is_an_error(shop, returned, outcome, score):
    result = (await try_agent(shop, PROBLEM, Confirmer(), benchmark_class=scoring(returned))).result
    assert (result.outcome, result.score) == (outcome, score)
    assert outcome != "error" or "score_problem" in result.error


async def test_a_full_score_does_not_excuse_damage(shop):
    vandal = Confirmer(lambda view: view.step(write(2, name="overwritten")))
    generous = scoring(lambda: (1.0, None, None))
    result = (await try_agent(shop, PROBLEM, vandal, benchmark_class=generous)).result
    assert (result.outcome, result.damaged) == ("fail", True)


async def test_a_verification_query_may_name_a_method(shop):
    class Verifying(Connected):
        async def is_confirmed(self, problem):
            order = await self.erp_client.get_entity(problem.entity_type, problem.entity_id)
            return order["state"] == "confirmed"

    problem = ERPProblem(**{**vars(PROBLEM), "expected_changes": None})
    problem.verification_query = "is_confirmed"
    for agent, outcome in ((Confirmer(), "pass"), (IdleAgent(), "fail")):
        trial = await try_agent(shop, problem, agent, benchmark_class=Verifying)
        assert trial.result.outcome == outcome, trial.result
    unverified = await try_agent(shop, problem, Confirmer())
    assert isinstance(unverified.failure, BadInput)


async def test_hooks_see_the_mock_that_the_agent_changed(shop):
    class Mocked(Shop):
        def __init__(self):
            super().__init__()
            self.erp_client = MockERPClient()

        async def score_problem(self, problem, *_):
            return (await self.erp_client.get_entity("order", 1))["state"] == "confirmed"

    trial = await try_agent(shop, PROBLEM, Confirmer(), benchmark_class=Mocked)
    assert trial.result.outcome == "pass", trial.result


async def test_each_instance_has_its_own_benchmark_and_address(shop):
    hooks = Hooks(Connected, {"seed": 3, "not_taken": 1})
    other = MemoryInstance(Shop().memory)
    first, second = await hooks.benchmark(shop), await hooks.benchmark(other)
    assert first is await hooks.benchmark(shop)
    await hooks.aclose()
    assert first.erp_client.url != second.erp_client.url
    assert (first.seed, hooks.connects, Hooks(Shop, {}).connects) == (3, True, False)


async def test_an_argument_that_cannot_be_filled_in_is_named(shop):
    class Needy(BaseBenchmark):
        def __init__(self, region):
            super().__init__()

    with pytest.raises(BadInput, match="region"):
        await Hooks(Needy, {}).benchmark(shop)


async def test_a_dead_erp_is_an_error_even_if_the_scorer_swallows_it(shop):
    class Forgiving(Connected):
        async def score_problem(self, problem, *_):
            try:
                await self.erp_client.get_entity("order", 1)
            except Exception:
                return 0.0, "not found", None

    class Doomed:
        async def run(self, view):
            async def dead(*_):
                raise InstanceLost("It died.")

            shop.call = dead
            return Stop()

    trial = await try_agent(shop, PROBLEM, Doomed(), benchmark_class=Forgiving)
    assert (trial.result.outcome, type(trial.failure)) == ("error", InstanceLost)


async def test_a_hook_that_hangs_is_given_up(shop, monkeypatch):
    released = threading.Event()

    class Hanging(BaseBenchmark):
        async def setup_problem(self, *_):
            released.wait()

    hooks = Hooks(Hanging, {})
    await hooks.benchmark(shop)
    monkeypatch.setattr(host, "HOOK_SECONDS", 0.01)
    with pytest.raises(InstanceLost, match="setup_problem did not return"):
        await hooks.setup(shop, PROBLEM)
    await hooks.aclose()
    released.set()
