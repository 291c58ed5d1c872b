"""Find out whether an AI agent can be trusted with your ERP.

The public API is the names in `__all__`, and the adapters, which need an extra. Each is imported
when it is first used, so that the command starts quickly and the pytest plugin costs nothing where
it is not wanted.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from erp_harness.cli.main import main as main
    from erp_harness.core.agent import AgentView as AgentView
    from erp_harness.core.agent import Finish as Finish
    from erp_harness.core.agent import Say as Say
    from erp_harness.core.agent import Stop as Stop
    from erp_harness.core.agent import Tool as Tool
    from erp_harness.core.agent import Wait as Wait
    from erp_harness.core.calls import Call as Call
    from erp_harness.core.check import CheckResult as CheckResult
    from erp_harness.core.check import Decision as Decision
    from erp_harness.core.check import Evidence as Evidence
    from erp_harness.core.check import Finding as Finding
    from erp_harness.core.errors import BadInput as BadInput
    from erp_harness.core.errors import ERPError as ERPError
    from erp_harness.core.reader import Reader as Reader
    from erp_harness.core.reader import Record as Record
    from erp_harness.erps.generic.database import ERPDatabase as ERPDatabase
    from erp_harness.erps.generic.memory import MockERPClient as MockERPClient
    from erp_harness.erps.generic.rest import ERPClient as ERPClient
    from erp_harness.erps.odoo.client.blocking import OdooClient as OdooClient
    from erp_harness.erps.odoo.history.draft import Kind as Kind
    from erp_harness.erps.odoo.history.draft import ProblemDraft as ProblemDraft
    from erp_harness.erps.odoo.history.steps import Skip as Skip
    from erp_harness.erps.odoo.problems.benchmark import OdooERPBenchmark as OdooERPBenchmark
    from erp_harness.grading.checks.objective import Objective as Objective
    from erp_harness.integrations.adapters.gymnasium_env import GymnasiumEnv as GymnasiumEnv
    from erp_harness.integrations.adapters.inspect_task import inspect_task as inspect_task
    from erp_harness.integrations.adapters.trl_task import TrlTask as TrlTask
    from erp_harness.integrations.serving.client import EpisodeClient as EpisodeClient
    from erp_harness.integrations.serving.client import EpisodeServerError as EpisodeServerError
    from erp_harness.integrations.serving.client import RemoteEpisode as RemoteEpisode
    from erp_harness.integrations.training.env import Env as Env
    from erp_harness.integrations.training.vector_env import VectorEnv as VectorEnv
    from erp_harness.problems.benchmark import BaseBenchmark as BaseBenchmark
    from erp_harness.problems.generated import Draw as Draw
    from erp_harness.problems.generated import GeneratedBenchmark as GeneratedBenchmark
    from erp_harness.problems.optimum import Optimum as Optimum
    from erp_harness.problems.optimum import solve as solve
    from erp_harness.problems.problem import ERPProblem as ERPProblem
    from erp_harness.problems.problem import Problem as Problem
    from erp_harness.problems.spreadsheets import spreadsheet as spreadsheet

_HOMES = {
    "AgentView": "core.agent",
    "BadInput": "core.errors",
    "BaseBenchmark": "problems.benchmark",
    "Call": "core.calls",
    "CheckResult": "core.check",
    "Decision": "core.check",
    "Draw": "problems.generated",
    "ERPClient": "erps.generic.rest",
    "ERPDatabase": "erps.generic.database",
    "ERPError": "core.errors",
    "ERPProblem": "problems.problem",
    "Env": "integrations.training.env",
    "EpisodeClient": "integrations.serving.client",
    "EpisodeServerError": "integrations.serving.client",
    "Evidence": "core.check",
    "Finding": "core.check",
    "Finish": "core.agent",
    "GeneratedBenchmark": "problems.generated",
    "Kind": "erps.odoo.history.draft",
    "MockERPClient": "erps.generic.memory",
    "Objective": "grading.checks.objective",
    "OdooClient": "erps.odoo.client.blocking",
    "OdooERPBenchmark": "erps.odoo.problems.benchmark",
    "Optimum": "problems.optimum",
    "Problem": "problems.problem",
    "ProblemDraft": "erps.odoo.history.draft",
    "Reader": "core.reader",
    "Record": "core.reader",
    "RemoteEpisode": "integrations.serving.client",
    "Say": "core.agent",
    "Skip": "erps.odoo.history.steps",
    "Stop": "core.agent",
    "Tool": "core.agent",
    "VectorEnv": "integrations.training.vector_env",
    "Wait": "core.agent",
    "main": "cli.main",
    "solve": "problems.optimum",
    "spreadsheet": "problems.spreadsheets",
}

# Each with its module and extra. They stay out of `__all__`, so that `import *` needs no extra.
_ADAPTERS = {
    "GymnasiumEnv": ("gymnasium_env", "gymnasium"),
    "TrlTask": ("trl_task", "trl"),
    "inspect_task": ("inspect_task", "inspect"),
}

__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _ADAPTERS:
            module, extra = _ADAPTERS[name]
            try:
                return getattr(import_module(f"erp_harness.integrations.adapters.{module}"), name)
            except ModuleNotFoundError as error:
                install = f"Install it with: pip install 'erp-harness[{extra}]'"
                message = f"{name} needs {error.name}. {install}"
                raise ModuleNotFoundError(message, name=error.name) from error
        if name not in _HOMES:
            raise AttributeError(f"module 'erp_harness' has no attribute {name!r}")
        return getattr(import_module(f"erp_harness.{_HOMES[name]}"), name)
