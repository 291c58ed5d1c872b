"""Runs a program of `programs/` with its pinned packages, in a container that has no network."""

import hashlib
import shutil
import tomllib
from pathlib import Path

import pytest
from filelock import FileLock

from erp_harness.agents.program_factory import open_programs
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.core.settings.model import ModelOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from erp_harness.models.run_models import RunModels
from support.packages import agents_python, install
from support.trials import try_agent

HERE = Path(__file__).parent
# Nothing could leave the container, but a client would wait for its uploads to fail.
NO_TELEMETRY = (
    "OPENAI_AGENTS_DISABLE_TRACING=1 LANGSMITH_TRACING=false HF_HUB_OFFLINE=1 "
    "HF_HUB_DISABLE_TELEMETRY=1 LOGFIRE_SEND_TO_LOGFIRE=false FASTMCP_CHECK_FOR_UPDATES=off "
    "LITELLM_LOCAL_MODEL_COST_MAP=True"
)


@pytest.fixture(scope="session")
def pins():
    return tomllib.loads((HERE / "pins.toml").read_text())


@pytest.fixture(scope="session")
async def packages_of(pins, runtime_options, pytestconfig):
    """Gives a client's folder of packages, which is installed once and kept in pytest's cache."""
    python = await agents_python(runtime_options)

    def folder(client):
        key = hashlib.sha256(repr((python, pins[client])).encode()).hexdigest()[:12]
        kept = pytestconfig.cache.mkdir(f"{client}-{key}")
        with FileLock(kept / "lock"):  # pytest's workers share the cache.
            if not (kept / "packages").exists():
                shutil.rmtree(kept / "partial", ignore_errors=True)
                install(pins[client], python, kept / "partial")
                (kept / "partial").rename(kept / "packages")
        return kept / "packages"

    return folder


@pytest.fixture
def passes(odoo, runtime_options, packages_of, tmp_path):
    """Runs `use_CLIENT.py WAY` in a graded trial, requires a `pass`, and gives the trial."""

    async def run(client, way, problem, **model):
        command = f"python3 programs/use_{client}.py {way}"
        options = ContainerOptions(
            **dict(runtime_options),
            agent_command=f"{NO_TELEMETRY} PYTHONPATH=packages {command}",
            agent_files=[HERE / "programs", packages_of(client)],
        )
        async with (
            Gateway(ODOO.api, default_extensions(RunModels(ModelOptions(**model)))) as gateway,
            open_programs(options, "docker", gateway) as programs,
        ):
            trial = await try_agent(odoo, problem, programs.command(), log_dir=tmp_path)
        result = trial.result
        print(*(path.read_text()[-4000:] for path in tmp_path.glob("std*.txt")), sep="\n")
        failed = [check for check in result.checks if not check.passed]
        assert (result.error, result.stop.detail, failed) == (None, None, [])
        assert result.outcome == "pass"
        return trial

    return run
