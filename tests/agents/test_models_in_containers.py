"""Agents in containers that use mcp_url, user_url and llm_url."""

from importlib.metadata import version
from pathlib import Path

import pytest

from erp_harness.agents.program_factory import open_programs
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.core.settings.model import ModelOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from erp_harness.models.run_models import RunModels
from support.commands import erp_harness, results_in
from support.modelled import CONFIRM, NEW_PHONE, phone_problem
from support.packages import agents_python, install
from support.provider import TOKENS_IN, Fails, Provider, calls
from support.trials import try_agent

pytestmark = pytest.mark.docker

TESTS = Path(__file__).parents[1]
EXAMPLE = TESTS.parent / "examples" / "model_agent.py"
# Not of the form sk-..., which litellm hides by itself.
KEY = "planted5f1d0c9e7b3a"

MCP_AGENT = f"""
import asyncio, json, sys
sys.path.insert(0, "packages")
from mcp import Client

async def main():
    async with Client(json.load(open("erp_config.json"))["mcp_url"]) as client:
        on = {{"model": "res.partner"}}
        found = await client.call_tool("search", {{**on, "domain": [["ref", "=", "C1003"]]}})
        ids = [json.loads(found.content[0].text)["id"]]
        await client.call_tool("write", {{**on, "ids": ids, "values": {{"phone": "{NEW_PHONE}"}}}})

asyncio.run(main())
"""


@pytest.fixture
async def mcp_package(runtime_options, tmp_path):
    """The official SDK, in a folder, for the Python of the default image."""
    wanted = [f"{name}=={version(name)}" for name in ("mcp", "pydantic", "httpx2")]
    install(wanted, await agents_python(runtime_options), target := tmp_path / "packages")
    return target


@pytest.mark.odoo
async def test_the_official_mcp_client_solves_a_problem_from_a_container(
    odoo, runtime_options, mcp_package, tmp_path
):
    (tmp_path / "agent.py").write_text(MCP_AGENT)
    options = ContainerOptions(
        **dict(runtime_options),
        agent_command="python3 agent.py",
        agent_files=[tmp_path / "agent.py", mcp_package],
    )
    async with (
        Gateway(ODOO.api, default_extensions(RunModels(ModelOptions()))) as gateway,
        open_programs(options, "docker", gateway) as programs,
    ):
        result = (await try_agent(odoo, phone_problem(), programs.command())).result
    assert (result.error, result.stop.detail, result.outcome) == (None, None, "pass")


def test_the_example_agent_works_and_the_providers_key_is_found_nowhere(tmp_path):
    """The agent prints all that its container holds of the harness, and the provider quotes the
    key in a failure that is retried and in one that is passed on to the agent."""
    (tmp_path / "talk.py").write_text(
        "from support.shop import Shop\n"
        "class Talk(Shop):\n"
        "    def _load_problems(self):\n"
        "        problems = super()._load_problems()[:2]\n"
        "        problems[0].user = {'opening': 'Hello.'}\n"
        "        return problems\n"
    )
    quoted = f"Trouble with the key {KEY}."
    script = [Fails(500, quoted), "Shall I?", calls(CONFIRM), "Done.", Fails(400, quoted)]
    command = "env; cat erp_config.json /proc/[0-9]*/environ; python3 model_agent.py"
    with Provider(agent=script) as provider:
        run = erp_harness(
            *("run", f"{tmp_path}/talk.py:Talk", "--out", tmp_path / "run", "--verbose"),
            *("--agent-command", command, "--agent-files", EXAMPLE),
            *provider.flags("anthropic"),
            env={"ERP_HARNESS_MODEL_KEY": KEY, "PYTHONPATH": str(TESTS)},
        )
    first, second = (result for _, result in sorted(results_in(tmp_path / "run").items()))
    assert (first["outcome"], first["usage"]["input_tokens"]) == ("pass", 3 * TOKENS_IN), run.stderr
    assert (second["outcome"], second["stop"]["reason"]) == ("fail", "crashed")
    assert provider.keys == {KEY}

    files = [path.read_bytes() for path in (tmp_path / "run").rglob("*") if path.is_file()]
    everything = b"".join([run.stdout.encode(), run.stderr.encode(), *files])
    assert b"llm_url" in everything
    assert b"PATH=" in everything
    assert b"OPENAI_BASE_URL=http://127.0.0.1" in everything
    assert everything.count(b"Trouble with the key [ERP_HARNESS_MODEL_KEY]") >= 2
    assert KEY.encode() not in everything
