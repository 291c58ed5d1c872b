"""Who plays the agent and the user in a run."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from hashlib import sha256
from importlib.metadata import version

from erp_harness.agents.hosted.agent import HostedAgents
from erp_harness.agents.program_factory import (
    check_program,
    open_programs,
    prepare_programs,
    program_versions,
)
from erp_harness.agents.python import agent_digest, python_agent
from erp_harness.agents.reference import IdleAgent, StepsAgent
from erp_harness.agents.replay import load_trajectories
from erp_harness.agents.strategies.choice import model_agent
from erp_harness.core.agent import Agent
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.loader import flag
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.usage import Meter
from erp_harness.core.user import User
from erp_harness.erps.in_memory import has_memory_erp
from erp_harness.erps.registry import find_erp
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from erp_harness.instances.runtime import choose_runtime
from erp_harness.models.preflight import check_models
from erp_harness.models.run_models import RunModels
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.persona import persona_of
from erp_harness.problems.problem import Problem
from erp_harness.runs.context import erp_of
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.judge import Judge
from erp_harness.runs.own_data import require_consent_for_outside_agent
from erp_harness.runs.stored_options import program_name, webhook_name
from erp_harness.users.factory import make_user

AgentFactory = Callable[[Problem, int], Agent]
"""Gives one worker the agent for a problem's trial."""
_RUNS_CODE = {"model": False, "idle": False, "reference": True, "command": True, "python": True}


class Participants:
    """Makes the agent, the user and the judge that a run's options name."""

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._kind = _kind(options)
        if options.runs_code and self._kind in ("model", "idle", "reference"):
            raise BadInput("--runs-code describes an agent of your own. This one is built in.")
        self.own_agent = self._kind not in ("reference", "idle")
        """Whether the agent is the user's, which may do anything."""
        self.models = RunModels(options, seed=options.seed)
        self.judge = Judge(model) if (model := self.models.judge) else None
        self._in_memory = False
        self._erp = find_erp(options.erp)
        self.versions: dict[str, str] = {}
        """Whatever about the agent can affect a result and is not an option. See `preflight`."""
        self._trajectories = load_trajectories(path) if (path := options.trajectories) else None
        self._hosted = HostedAgents(options) if self._kind == "hosted" else None
        self._preparing: asyncio.Task[None] | None = None

    @property
    def name(self) -> str:
        options = self._options
        if self._kind == "model":
            return f"{options.model} ({options.agent_strategy or 'tool-calling'})"
        if options.agent_command:
            return program_name(options.agent_command, options.agent_files)
        if options.agent_webhook:
            return webhook_name(options.agent_webhook)
        return options.agent or "reference"

    @property
    def runs_code(self) -> bool | None:
        if self._options.trajectories and (run := RunFolder(self._options.trajectories)).exists():
            return run.info().runs_code
        return _RUNS_CODE.get(self._kind)

    async def preflight(self, benchmark: BaseBenchmark, problems: Sequence[Problem]) -> None:
        """Refuse what cannot work, before anything is started."""
        self._in_memory = has_memory_erp(type(benchmark))
        self._erp = erp_of(benchmark, self._options)
        if self._kind == "reference" and (bare := [p for p in problems if not p.solutions]):
            raise BadInput(
                f"{bare[0].problem_id} has no solution for the reference agent to play. Give it "
                "one, or name an agent with --agent, --agent-command or --model."
            )
        if self._hosted:
            require_consent_for_outside_agent(self._options, benchmark)
            await self._hosted.check_port()
        if self._kind == "python":
            python_agent(self._options.agent or "")
            self.versions["agent_code"] = agent_digest(self._options.agent or "")
        if self._kind == "model":
            model_agent(self.models)
            self.models.benchmark_temperature = benchmark.agent_temperature
        if self._kind != "replay":
            with_user = filter(self._has_user, problems)
            await check_models(self.models, with_user, built_in=self._kind == "model")
        if self._kind == "command":
            runtime = await choose_runtime(self._options)
            check_program(self._options, runtime)
            self.versions |= await program_versions(self._options, runtime)
        if self._options.model or self._options.user_model or self._options.judge_model:
            self.versions["litellm"] = version("litellm")
        if (displays := self._options.few_shot_displays_path) and displays.is_file():
            self.versions["few-shot displays"] = sha256(displays.read_bytes()).hexdigest()[:16]

    async def prepare(self, benchmark: BaseBenchmark, problems: Sequence[Problem]) -> None:
        """Do the `preflight`, and begin to get the reference agent's image while the ERP starts."""
        await self.preflight(benchmark, problems)
        if self._kind == "reference" and not self._in_memory:
            runtime = await choose_runtime(self._options)
            self._preparing = asyncio.create_task(prepare_programs(self._options, runtime))

    async def aclose(self) -> None:
        """End what `prepare` began. If that failed, a trial that needs the image says why."""
        if self._preparing:
            self._preparing.cancel()
            await asyncio.gather(self._preparing, return_exceptions=True)

    def trials(self, problem: Problem) -> Sequence[int]:
        """List a problem's trial numbers. A replay has those recorded, up to --num-trials."""
        wanted = range(self._options.num_trials)
        if self._trajectories is None:
            return wanted
        recorded = self._trajectories.trials.get(problem.problem_id, [])
        if "num_trials" in self._options.model_fields_set:
            return [trial for trial in recorded if trial in wanted]
        return recorded

    def user(self, problem: Problem, trial: int, meter: Meter) -> User | None:
        if self._trajectories:
            return self._trajectories.user(problem.problem_id, trial)
        return make_user(self.models, problem, meter) if self._has_user(problem) else None

    def _has_user(self, problem: Problem) -> bool:
        """Whether to simulate a user. The reference and idle agents get no model unasked."""
        options, persona = self._options, persona_of(problem)
        if self.own_agent or options.user_strategy or options.user_model:
            return persona is not None
        return persona is not None and persona.opening is not None

    @asynccontextmanager
    async def agent_factory(self) -> AsyncIterator[AgentFactory]:
        if trajectories := self._trajectories:
            yield lambda problem, trial: trajectories.agent(problem.problem_id, trial)
        elif self._kind in ("idle", "model"):
            agent = IdleAgent() if self._kind == "idle" else model_agent(self.models)
            yield lambda problem, trial: agent
        elif self._hosted:
            extensions = default_extensions(self.models)
            async with self._hosted.listening(self._erp.api, extensions) as agent:
                yield lambda problem, trial: agent
        elif self._kind == "reference" and self._in_memory:
            yield lambda problem, trial: StepsAgent(problem.solutions[0], self._erp.verbs)
        else:
            async with Gateway(self._erp.api, default_extensions(self.models)) as gateway:
                if self._kind == "python":
                    agent = python_agent(self._options.agent or "", gateway)
                    yield lambda problem, trial: agent
                    return
                runtime = await choose_runtime(self._options)
                async with open_programs(self._options, runtime, gateway) as programs:
                    if self._kind == "command":
                        yield lambda problem, trial: programs.command()
                    else:
                        yield lambda problem, trial: programs.reference(problem, self._erp.verbs)


def names_an_agent(options: RunOptions) -> bool:
    return options.agent is not None or _kind(options) != "reference"


def _kind(options: RunOptions) -> str:
    keys = ("agent", "agent_command", "agent_strategy", "agent_webhook")
    named = [key for key in keys if getattr(options, key)]
    if len(named) > 1:
        raise BadInput(f"{flag(named[0])} and {flag(named[1])} each name an agent. Keep one.")
    if (options.agent == "replay") != bool(options.trajectories):
        raise BadInput("--agent replay and --trajectories FILE go together. Give both or neither.")
    if options.agent_files and not options.agent_command:
        raise BadInput("--agent-files needs --agent-command, to say what runs them.")
    if options.agent_strategy and not options.model:
        raise BadInput("--agent-strategy needs --model, such as --model gpt-6.2-sol.")
    if options.agent_webhook:
        return "hosted"
    if options.agent_command:
        return "command"
    if options.agent is None:
        if not options.model:
            _require_no_trace_of_an_agent(options)
        return "model" if options.model else "reference"
    if options.agent in ("reference", "idle", "replay"):
        return options.agent
    if ":" not in options.agent:
        raise BadInput(
            f'There is no agent "{options.agent}". Use reference, idle, replay or module:factory.'
        )
    return "python"


def _require_no_trace_of_an_agent(options: RunOptions) -> None:
    """Refuse an agent's flags without the agent, or the reference would pass in its place."""

    def is_given(name: str) -> bool:
        value = getattr(options, name)
        return bool(value) and value != RunOptions.model_fields[name].default

    needs = {
        "--model": (
            "model_base_url",
            "model_provider",
            "few_shot_displays_path",
            "reasoning_effort",
            "model_args",
        ),
        "--agent-command": ("agent_image", "agent_env"),
        "--agent-webhook": ("host", "port", "public_url", "tls_cert", "tls_key"),
    }
    for needed, names in needs.items():
        for name in filter(is_given, names):
            raise BadInput(
                f"{flag(name)} needs {needed}. To run without it, add --agent reference."
            )
