"""One environment's episodes, taken a step at a time by a caller that is itself the agent."""

import math
import random
import tempfile
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, TypeAlias

from erp_harness.core.agent import Finish, Say, Stop
from erp_harness.core.errors import (
    BadInput,
    HarnessError,
    InstanceDirty,
    InstanceLost,
    MachineError,
)
from erp_harness.gateway.tools.toolbox import Toolbox
from erp_harness.models.run_models import RunModels
from erp_harness.problems.problem import Problem
from erp_harness.runs.context import RunContext
from erp_harness.runs.diagnosis import blame_for_breaking_erp, breaks_erp_again
from erp_harness.runs.episode import Episode
from erp_harness.runs.judge import Judge
from erp_harness.runs.trial import store_and_reset
from erp_harness.users.factory import make_user

Info: TypeAlias = dict[str, Any]
Action: TypeAlias = str | Mapping[str, Any]
Step: TypeAlias = tuple[str, float, bool, bool, Info]

_DEFAULT_STEPS = 100


class Stepper:
    """Runs one environment's episodes. It holds an instance from `reset` until one ends."""

    def __init__(self, context: RunContext, models: RunModels) -> None:
        self._context = context
        self._models = models
        self._random = random.Random()
        self._held = AsyncExitStack()
        self.running: tuple[Episode, Toolbox] | None = None
        self._episodes = 0
        self._steps = 0
        self.found_dirty = False
        """Whether it has had to replace an instance that was not clean."""

    async def reset(self, seed: int | None, options: Mapping[str, Any] | None) -> tuple[str, Info]:
        if seed is not None:
            self._random.seed(seed)
            self._episodes = 0
        problem = self._choose_problem(options or {})
        await self.abandon()
        for _ in range(self._context.config.options.retries):
            try:
                return await self._begin_episode(problem)
            except InstanceLost as error:
                self.found_dirty |= isinstance(error, InstanceDirty)
        return await self._begin_episode(problem)

    async def step(self, action: Action) -> Step:
        if self.running is None:
            raise BadInput("No episode is under way. Call reset() first.")
        episode, toolbox = self.running
        self._steps += 1
        try:
            text = await _act(toolbox, action)
        except HarnessError as error:
            episode.recorder.halt(error)
            text = ""
        limit = episode.config.options.max_steps or _DEFAULT_STEPS
        if not toolbox.done and self._steps >= limit:
            episode.recorder.halt(Stop(reason="steps", detail=f"Not finished in {limit} steps."))
        cut_short = episode.recorder.halted.done()
        if not (toolbox.done or cut_short):
            return text, 0.0, False, False, {}
        info = await self._end_episode(episode)
        # A failure of ours must not teach a policy that it did badly.
        reward = {"pass": 1.0, "fail": 0.0, "error": math.nan}[info["outcome"]]
        return text, reward, not cut_short, cut_short, info

    async def abandon(self) -> None:
        if self.running:
            await self._end_episode(self.running[0])

    def _choose_problem(self, options: Mapping[str, Any]) -> Problem:
        if options.keys() - {"problem_id"}:
            raise BadInput(f'reset() has one option, "problem_id". It was given {list(options)}.')
        if "problem_id" not in options:
            return self._random.choice(self._context.problems)
        for problem in self._context.problems:
            if problem.problem_id == str(options["problem_id"]):
                return problem
        raise BadInput(f"There is no problem {options['problem_id']!r}. See `problem_ids`.")

    async def _begin_episode(self, problem: Problem) -> tuple[str, Info]:
        async with AsyncExitStack() as held:
            instance = await held.enter_async_context(self._context.pool.lease())
            episode = await Episode.begin(
                self._context.config,
                instance,
                problem,
                trial=self._episodes,
                log_dir=Path(held.enter_context(tempfile.TemporaryDirectory())),
                make_user=lambda meter: make_user(self._models, problem, meter),
                judge=Judge(model) if (model := self._models.judge) else None,
            )
            self._held = held.pop_all()
        toolbox = Toolbox(episode.view)
        self.running, self._steps = (episode, toolbox), 0
        self._episodes += 1
        view = episode.view
        info = {"problem_id": view.problem_id, "policy": view.policy, "tools": toolbox.schemas()}
        return view.statement, info

    async def _end_episode(self, episode: Episode) -> Info:
        self.running = None
        trial = await store_and_reset(episode, await episode.finish())
        with suppress(InstanceLost):
            async with self._held:
                if isinstance(trial.failure, InstanceLost):
                    raise trial.failure
        if trial.fatal_call and trial.result.outcome == "error":
            # Repeat the calls that lost the ERP, so that a policy cannot escape a 0 by hanging it.
            config, problem, trace = episode.config, episode.problem, trial.trace
            with suppress(MachineError), tempfile.TemporaryDirectory() as files:
                async with self._context.pool.lease() as instance:
                    if call := await breaks_erp_again(
                        config, instance, problem, trace, Path(files)
                    ):
                        blame_for_breaking_erp(trial.result, call)
                        raise InstanceLost(f"{call.name} hung or killed the ERP again.")
        return trial.result.model_dump(mode="json")


async def _act(toolbox: Toolbox, action: Action) -> str:
    """Plain text goes to the user, or is the answer where there is none."""
    if isinstance(action, str):
        said = Finish(action) if toolbox.view.opening is None else Say(action)
        return (await toolbox.view.step(said)).text
    call = action.get("function", action) if isinstance(action, Mapping) else None
    if not isinstance(call, Mapping) or "name" not in call:
        return 'Error: an action is text, or {"name": …, "arguments": {…}}.'
    return (await toolbox.call(str(call["name"]), call.get("arguments"))).text
