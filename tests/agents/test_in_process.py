"""Agents that run in the harness's own process."""

import pytest

from erp_harness.agents.python import python_agent
from erp_harness.agents.reference import StepsAgent
from erp_harness.core.agent import AgentView, Stop
from erp_harness.core.calls import CallError, Reply
from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from support.doors import RecordingDoor

AGENTS = """
import sys
from erp_harness.core.errors import ProviderError

class Counter:
    trials = 0
    async def run(self, view):
        self.trials += 1
        return self.trials

async def leaks(view):
    raise KeyError(view.config["api_key"])

async def exits(view):
    sys.exit(4)

async def outage(view):
    raise ProviderError("down")

def blocking(view):
    return "DONE"

def nothing():
    return None
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    return tmp_path / "mine.py"


def view_of(door=None, log_dir=None, **config):
    config = {"today": "2026-01-20", **config}
    return AgentView("test", 0, "", door or RecordingDoor(), config, log_dir=log_dir)


async def test_each_trial_gets_a_new_agent(source):
    agent = python_agent(f"{source}:Counter")
    assert [await agent.run(view_of()) for _ in range(2)] == [Stop(answer="1")] * 2


@pytest.mark.parametrize(("name", "detail"), [("leaks", "'[masked]'"), ("exits", "SystemExit: 4")])
async def test_an_exception_is_the_agents_crash(source, tmp_path, name, detail):
    async with Gateway(ODOO.api) as gateway:
        stop = await python_agent(f"{source}:{name}", gateway).run(view_of(log_dir=tmp_path))
    assert stop.reason == "crashed"
    assert detail in stop.detail
    assert detail in (tmp_path / "stderr.txt").read_text()


async def test_so_is_one_of_the_harnesss_own_types(source):
    assert (await python_agent(f"{source}:outage").run(view_of())).reason == "crashed"


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", 'no "absent"'), ("blocking", "async def"), ("nothing", "returned a NoneType")],
)
async def test_what_is_no_agent_is_refused(source, name, message):
    with pytest.raises(BadInput, match=message):
        await python_agent(f"{source}:{name}").run(view_of())


async def test_a_solution_knows_its_entity_and_waits_out_an_outage():
    replies = [Reply(error=CallError(kind="unavailable", message="", retry_after=0)), Reply(True)]

    async def send(call):
        return replies.pop(0)

    door = RecordingDoor(send=send)
    agent = StepsAgent([{"delete": "$entity"}, {"answer": "$today+1"}], ODOO.verbs)
    stop = await agent.run(view_of(door, entity_type="sale.order", record_id=9))
    assert stop == Stop(answer="2026-01-21")
    assert [(call.name, call.args) for call in door.calls] == [("sale.order.unlink", [[9]])] * 2
