"""An agent written in Python, which runs in the harness's own process."""

import asyncio
import inspect
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

from erp_harness.core.agent import Agent, AgentView, Stop
from erp_harness.core.errors import BadInput
from erp_harness.core.storage import write_file
from erp_harness.gateway.server import Gateway
from erp_harness.problems.loading import import_source


class _NotAnAgent(BadInput):
    """The factory made something that cannot run."""


@dataclass(frozen=True)
class _PythonAgent:
    factory: Callable[..., Any]
    gateway: Gateway | None

    async def run(self, view: AgentView) -> Stop:
        gateway = self.gateway
        with (
            gateway.grant_access(view, await gateway.url()) if gateway else nullcontext() as config
        ):
            try:
                outcome = await self._work(replace(view, config=config or view.config))
                if isinstance(outcome, Stop):
                    return outcome
                return Stop(answer=None if outcome is None else str(outcome))
            except (_NotAnAgent, KeyboardInterrupt, GeneratorExit):
                raise
            except BaseException as error:
                # Failures of ours halt the trial, and never reach the agent as exceptions.
                if isinstance(error, asyncio.CancelledError) and _is_being_cancelled():
                    raise
                return _crash_stop(error, view, config["api_key"] if config else None)

    async def _work(self, view: AgentView) -> object:
        if inspect.iscoroutinefunction(self.factory):
            return await self.factory(view)
        agent = self.factory()
        if not inspect.iscoroutinefunction(getattr(agent, "run", None)):
            raise _NotAnAgent(
                f"--agent: the factory returned a {type(agent).__name__}. Return an object that "
                "has `async def run(self, view)`."
            )
        return await agent.run(view)


def _is_being_cancelled() -> bool:
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


def python_agent(spec: str, gateway: Gateway | None = None) -> Agent:
    """Load the agent that `module_or_file:name` names: a factory, or an `async def (view)`.

    Each trial calls a factory anew. With a gateway, `view.config` is all of `erp_config.json`.
    """
    source, _, name = spec.rpartition(":")
    if (factory := getattr(import_source(source), name, None)) is None:
        raise BadInput(f'--agent: {source} has no "{name}". Name a class or function of it.')
    try:
        inspect.signature(factory).bind(*[None] * inspect.iscoroutinefunction(factory))
    except (TypeError, ValueError) as error:
        raise BadInput(
            f"--agent {spec} must be a class or a function without arguments that makes an agent, "
            f"or an `async def` that takes the view ({error})."
        ) from error
    return _PythonAgent(factory, gateway)


def _crash_stop(error: BaseException, view: AgentView, token: str | None) -> Stop:
    """Save an agent's traceback with its token masked, and return a `crashed` stop."""

    def shown(lines: list[str]) -> str:
        text = "".join(lines).encode(errors="backslashreplace").decode()
        return text.replace(token, "[masked]") if token else text

    if view.log_dir:
        write_file(view.log_dir / "stderr.txt", shown(traceback.format_exception(error)))
    try:
        message = str(error)
    except Exception:
        message = "(its message cannot be shown)"
    return Stop(reason="crashed", detail=shown([f"{type(error).__name__}: {message}"])[:500])
