"""What a benchmark's constructor, hooks and checks are given."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from erp_harness import (
    CheckResult,
    ERPClient,
    Evidence,
    Finding,
    OdooClient,
    OdooERPBenchmark,
    Problem,
)
from public.tickets import CLOSE, Tickets, closer, closing, one_ticket


async def idler(view):
    return "DONE"


class WithRest(Tickets):
    def __init__(self, base_url, api_key, **kwargs):
        super().__init__(**kwargs)
        self.client = ERPClient(base_url, api_key)


class WithLogin(Tickets):
    def __init__(self, erp_url, database, login, password, **kwargs):
        super().__init__(**kwargs)
        self.client = OdooClient(erp_url, database, login, password)


class WithOdoo(OdooERPBenchmark, Tickets):
    @property
    def client(self):
        return self.erp_client


@pytest.mark.parametrize("connected", [WithRest, WithLogin, WithOdoo])
def test_the_connection_is_filled_in_under_each_of_its_names(run, connected):
    class Scored(connected):
        async def score_problem(self, problem, agent_workdir, agent_answer_dir, container_name):
            ticket = await self.client.get_entity(problem.entity_type, problem.entity_id)
            return float(ticket["state"] == "closed"), None, None

    assert run(agent=closer, benchmark=Scored)["outcome"] == "pass"
    assert run(agent=idler, benchmark=Scored)["outcome"] == "fail"


def test_an_odoo_benchmark_has_an_account_for_plain_xml_rpc(run):
    counts = []

    class Plain(WithOdoo):
        async def cleanup_problem(self, problem):
            search = ("ticket", "search_count", [[["state", "=", "open"]]])
            counts.append(self.models.execute_kw(self.db, self.uid, self.password, *search))

    run(agent=closer, benchmark=Plain)
    assert counts == [7]


def test_the_seeds_and_the_split_are_filled_in(run):
    given = set()

    class Seeded(Tickets):
        def __init__(self, mine="default", **kwargs):
            super().__init__(**kwargs)
            given.add((mine, self.seed, self.split, self.problem_seed))
            self._problems = [closing(2)]

    flags = ["--seed", 3, "--task-split", "dev", "--problem-seed", 4]
    assert run(*flags, agent=idler, benchmark=Seeded)["problem_id"] == "close_2"
    assert given == {("default", 3, "dev", 4)}


def test_a_benchmarks_name_version_and_role_reach_the_run(run):
    class Named(Tickets):
        name, version, role = "mine", "7", "warehouse"

    async def agent(view):
        return view.config["username"]

    assert run(agent=agent, benchmark=Named)["answer"] == "warehouse"
    stored = json.loads(Path("run1/run.json").read_bytes())
    assert (stored["benchmark"], stored["benchmark_version"]) == ("mine", "7")


def test_attributes_with_aclose_are_closed_after_the_last_hook(run):
    events = []

    class Resource:
        async def aclose(self):
            events.append((self, "closed"))

    class Holding(Tickets):
        def __init__(self, **kwargs):
            super().__init__(**kwargs)
            self.resource = Resource()

        async def cleanup_problem(self, problem):
            events.append((self.resource, "used"))

    run(agent=closer, benchmark=Holding)
    (used,) = [resource for resource, event in events if event == "used"]
    assert [event for resource, event in events if resource is used] == ["used", "closed"]


def test_a_verifying_method_may_begin_with_an_underscore(run):
    class Verified(WithRest):
        def _load_problems(self):
            return [closing(1, expected_changes=None, verification_query="is_closed")]

        async def _is_closed(self, problem):
            return (await self.client.get_entity("ticket", 1))["state"] == "closed"

    result = run(agent=idler, benchmark=Verified)
    assert any("is_closed" in check["name"] for check in result["checks"] if not check["passed"])
    assert run(agent=closer, benchmark=Verified)["outcome"] == "pass"


def test_a_problem_class_may_declare_the_entitys_fields_itself(run):
    @dataclass
    class OwnProblem(Problem):
        entity_type: str = None
        entity_id: str = None
        expected_changes: dict = None

    class Own(Tickets):
        def _load_problems(self):
            about = {"entity_type": "ticket", "entity_id": "TEST_1"}
            work = {"statement": "Close it.", "expected_changes": {"state": "closed"}}
            return [OwnProblem(problem_id="own", **about, **work)]

    assert run(agent=closer, benchmark=Own)["outcome"] == "pass"
    assert run(agent=idler, benchmark=Own)["outcome"] == "fail"


def test_a_check_reads_before_and_after_and_judges_with_the_evidence(run):
    judged = []

    class FewerOpen:
        async def observe(self, reader):
            return await reader.read("ticket", "search_count", [["state", "=", "open"]])

        def judge(self, before, after, evidence):
            judged.append(evidence)
            findings = [Finding(text="Too many are open. Close more.", brief="Too many")]
            return CheckResult(
                name="fewer", passed=after < 7, expected=before, found=after, findings=findings
            )

    result = run(agent=closer, benchmark=one_ticket(checks=[FewerOpen()]))
    (check,) = [check for check in result["checks"] if check["name"] == "fewer"]
    assert (result["outcome"], check["expected"], check["found"]) == ("fail", 8, 7)
    assert check["findings"][0]["brief"] == "Too many"
    evidence = next(each for each in judged if each.changes.net)
    assert isinstance(evidence, Evidence)
    assert (evidence.answer, evidence.stop.reason) == ("DONE", "finished")
    assert [change.after["state"] for change in evidence.changes.net] == ["closed"]
    assert [event.call for event in evidence.trace if event.kind == "call"] == [CLOSE]
