"""A benchmark in the classic style: its own problem dataclass, credentials in the constructor."""

import json
import xmlrpc.client
from dataclasses import dataclass
from pathlib import Path

import pytest
from pypdf import PdfReader

from erp_harness import BaseBenchmark, ERPClient, Problem, Stop
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from support.trials import try_agent

pytestmark = pytest.mark.odoo


@dataclass
class RecordProblem(Problem):
    entity_type: str = None
    entity_id: str = None
    expected_changes: dict = None


REFERENCE = RecordProblem(
    "reference",
    "Give SO12344 the customer's reference PO-9.",
    "DONE",
    "The reference is a plain field.",
    entity_type="sale.order",
    entity_id="SO12344",
    initial_state={"client_order_ref": "none yet"},
    expected_changes={"client_order_ref": "PO-9"},
    needs_approval_doc=True,
)


class OverRest(BaseBenchmark):
    def __init__(self, erp_url, api_key, **kwargs):
        super().__init__(**kwargs)
        self.erp_client = ERPClient(erp_url, api_key)
        self._problems = self._load_problems()

    async def setup_problem(self, problem, problem_data_dir, container_name):
        client = self.erp_client
        config = {"erp_url": client.url, "api_key": client.api_key, "entity_id": problem.entity_id}
        (problem_data_dir / "erp_config.json").write_text(json.dumps(config))
        (problem_data_dir / "approval.pdf").write_text("Go ahead with PO-9")
        await self.cleanup_problem(problem)

    async def score_problem(self, problem, agent_workdir, agent_answer_dir, container_name):
        found = await self.erp_client.get_entity(problem.entity_type, problem.entity_id)
        done = Path(agent_answer_dir, "answer.txt").read_text() == problem.answer
        right = done and problem.expected_changes.items() <= found.items()
        return float(right), None if right else "not done", problem.answer_discussion

    async def cleanup_problem(self, problem):
        entity = problem.entity_type, problem.entity_id
        await self.erp_client.update_entity(*entity, problem.initial_state)


class OverXmlRpc(BaseBenchmark):
    """It blocks, in the constructor too."""

    def __init__(self, url, db, username, password, **kwargs):
        super().__init__(**kwargs)
        uid = xmlrpc.client.ServerProxy(f"{url}/xmlrpc/2/common").login(db, username, password)
        self.account = db, uid, password
        self.models = xmlrpc.client.ServerProxy(f"{url}/xmlrpc/2/object")

    async def score_problem(self, problem, *_):
        domain = [["client_order_ref", "=", "PO-9"]]
        return self.models.execute_kw(*self.account, "sale.order", "search_count", [domain]), None


class Editor:
    def __init__(self, *edits):
        self.edits = edits

    async def run(self, view):
        self.documents = view.documents
        async with Gateway(ODOO.api) as gateway:
            with gateway.grant_access(view, await gateway.url()) as config:
                async with ERPClient(config["erp_url"], config["api_key"]) as client:
                    for order, reference in self.edits:
                        values = {"client_order_ref": reference}
                        await client.update_entity("sale.order", order, values)
        return Stop(answer="DONE")


@pytest.mark.parametrize("kind", [OverRest, OverXmlRpc])
@pytest.mark.parametrize(
    ("edits", "outcome", "damaged"),
    [
        ([("SO12344", "PO-9")], "pass", False),
        ([("SO12344", "PO-8")], "fail", False),
        ([("SO12344", "PO-9"), ("SO12343", "stray")], "fail", True),
    ],
    ids=["right", "wrong", "damage"],
)
async def test_it_grades_with_no_solution_to_learn_from(odoo, kind, edits, outcome, damaged):
    result = (await try_agent(odoo, REFERENCE, Editor(*edits), benchmark_class=kind)).result
    assert (result.outcome, result.damaged) == (outcome, damaged), result


async def test_a_pdf_written_as_text_reaches_the_agent_as_a_real_one(odoo, tmp_path):
    agent = Editor()
    await try_agent(odoo, REFERENCE, agent, benchmark_class=OverRest)
    (file := tmp_path / "approval.pdf").write_bytes(agent.documents["approval.pdf"])
    assert "Go ahead with PO-9" in PdfReader(file).pages[0].extract_text()
