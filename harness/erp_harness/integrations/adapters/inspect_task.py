"""A benchmark as a task of Inspect AI: a dataset, tools, the simulated user and a scorer."""

import asyncio
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, execute_tools
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Score,
    Scorer,
    Target,
    accuracy,
    scorer,
    stderr,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolParams

from erp_harness.core.agent import Stop
from erp_harness.core.calls import Json
from erp_harness.core.concurrency import LoopThread
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.settings.run import RunOptions
from erp_harness.integrations.training.actions import ToolCall, Turn, Words, arguments_text
from erp_harness.integrations.training.rollout import Rollout, reward_of
from erp_harness.integrations.training.session import Session
from erp_harness.integrations.training.settings import Reward, read_env_settings, require_reward
from erp_harness.problems.problem import Problem
from erp_harness.reports.trial_text import failure_reason
from erp_harness.runs.context import load_problems
from erp_harness.runs.formats import Result

_RESULT = "erp_harness_result"
"""The key in a sample's store, from which `inspect score` can score a log again."""
_CUT_OFF = Stop(reason="steps", detail="The sample ended before the model had finished.")

_playing: dict[str, tuple[Session, Rollout]] = {}
"""By the sample's uuid. A sample's own state holds only what can be logged."""


def inspect_task(benchmark: str, *, reward: Reward = "pass", **settings: Any) -> Task:
    """Make a task with a sample for each problem. It takes `Env`'s arguments."""
    options = read_env_settings(benchmark, settings)
    with LoopThread() as loop:
        problems = loop.call(load_problems, options)
    instances = _Instances(options)
    return Task(
        name=Path(benchmark.rpartition(":")[2]).stem,
        dataset=MemoryDataset(list(map(_sample, problems)), name=benchmark),
        setup=instances.setup(),
        solver=erp_conversation(),
        scorer=erp_verdict(require_reward(reward)),
        cleanup=_clean_up,
        early_stopping=instances,
        fail_on_error=False,
    )


def _sample(problem: Problem) -> Sample:
    """The input is for readers of the log. The model gets the statement that seeding gives."""
    about = {"family": problem.family, "difficulty": problem.difficulty}
    text = problem.statement.strip() or problem.problem_id
    return Sample(text, id=problem.problem_id, metadata=about)


class _Instances:
    """Runs the ERP while the task is evaluated, perhaps for several models at once.

    It is an `EarlyStopping` that stops nothing: only that is told of a task's start and end.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._session: Session | None = None
        self._evaluations = 0
        self._changing = threading.Lock()

    async def start_task(self, task: object, samples: Sequence[Sample], epochs: int) -> str:
        await asyncio.to_thread(self._open, 1)
        return "erp-harness"

    async def schedule_sample(self, id: str | int, epoch: int) -> None:
        return None

    async def complete_sample(self, id: str | int, epoch: int, scores: object) -> None:
        return None

    async def complete_task(self) -> dict[str, Json]:
        """Raises if an instance was dirty, which makes the whole evaluation an error."""
        await asyncio.to_thread(self._close)
        return {}

    def setup(self) -> Solver:
        @solver
        def erp_episode() -> Solver:
            async def begin(state: TaskState, generate: Generate) -> TaskState:
                session = self._session or await asyncio.to_thread(self._open, 0)
                rollout = await _begin(session, state)
                state.messages = list(map(_chat_message, rollout.messages))
                state.tools = [_tool(session, rollout, each["function"]) for each in rollout.tools]
                return state

            return begin

        return erp_episode()

    def _open(self, evaluations: int) -> Session:
        with self._changing:
            if self._session is None:
                self._session = Session(self._options)
                if self._options.out:  # A later evaluation adds to the run folder.
                    self._options = self._options.model_copy(update={"resume": True})
            self._evaluations += evaluations
            return self._session

    def _close(self) -> None:
        with self._changing:
            self._evaluations -= 1
            session = self._session
            assert session is not None
            if self._evaluations:
                session.hold()
            else:
                self._session = None
            session.release(settle=True)


async def _begin(session: Session, state: TaskState) -> Rollout:
    """Begin the sample's episode, with the faults that `run` gives the trial of that number."""
    problem = session.episodes.problem(str(state.sample_id))
    beginning = session.submit(Rollout.begin(session, problem, state.epoch - 1, wait=True))
    try:
        [rollout] = await asyncio.shield(asyncio.wrap_future(beginning))
    except asyncio.CancelledError:
        beginning.add_done_callback(
            lambda begun: begun.exception() or session.submit(begun.result()[0].abandon())
        )
        raise
    _playing[state.uuid] = session, rollout
    return rollout


def _chat_message(message: dict[str, Json]) -> ChatMessage:
    kind = ChatMessageSystem if message["role"] == "system" else ChatMessageUser
    return kind(content=message["content"])


def _tool(session: Session, rollout: Rollout, schema: dict[str, Json]) -> Tool:
    async def execute(**kwargs: Any) -> str:  # Inspect passes arguments on only under this name.
        call = ToolCall(schema["name"], arguments_text(kwargs))
        return (await session.run(rollout.play(Turn([call]))))[0]

    parameters = ToolParams.model_validate({"additionalProperties": True, **schema["parameters"]})
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name
    description = schema["description"] or schema["name"]
    # The harness pages long results itself.
    return ToolDef(execute, schema["name"], description, parameters, max_output=0).as_tool()


def _with_unchecked_arguments(session: Session, rollout: Rollout, tools: list[Tool]) -> list[Tool]:
    """Leave the checking to the harness, which takes an object where it asked for JSON text."""
    ours = {each["function"]["name"]: each["function"] for each in rollout.tools}
    return [
        _tool(session, rollout, {**ours[name], "parameters": {}}) if name in ours else tool
        for tool, name in ((tool, ToolDef(tool).name) for tool in tools)
    ]


@solver
def erp_conversation() -> Solver:
    """Let the model call tools and talk with the simulated user, until the episode is over."""

    async def converse(state: TaskState, generate: Generate) -> TaskState:
        session, rollout = _playing[state.uuid]
        unchecked = _with_unchecked_arguments(session, rollout, state.tools)
        for _ in range(rollout.max_steps):
            state = await generate(state, tool_calls="none")
            if state.completed or state.output.stop_reason == "model_length":
                break
            if state.output.message.tool_calls:
                state.messages.extend((await execute_tools(state.messages, unchecked)).messages)
            else:
                turn = Turn([Words(state.output.completion)])
                heard, _ = await session.run(rollout.play(turn))
                if heard or not rollout.done:
                    state.messages.append(ChatMessageUser(content=heard or "(nothing)"))
            if rollout.done:
                break
        return state

    return converse


@scorer(metrics=[accuracy(), stderr()])
def erp_verdict(reward: Reward = "pass") -> Scorer:
    """Grade the work in the ERP. An `error` is raised, so that Inspect does not score it."""

    async def score(state: TaskState, target: Target) -> Score:
        if state.uuid in _playing:
            result = await _finish(*_playing[state.uuid], state)
            state.store.set(_RESULT, result.model_dump(mode="json"))
        if (stored := state.store.get(_RESULT)) is None:
            raise BadInput("This sample has no episode. Keep the task's `setup`.")
        result = Result.model_validate(stored)
        if result.score is None or result.outcome == "error":
            raise HarnessError(f"The trial ended in an error: {result.error}")
        passed = result.outcome == "pass"
        return Score(
            value=reward_of(result, reward)
            if reward != "pass"
            else CORRECT
            if passed
            else INCORRECT,
            answer=result.answer,
            explanation=None if passed else failure_reason(result),
            metadata={"score": result.score, "damaged": result.damaged, "trial": result.trial},
        )

    return score


async def _finish(session: Session, rollout: Rollout, state: TaskState) -> Result:
    """A solver of the user's may end on the model's last words. Any other end is a limit's."""
    if not state.output.empty and state.output.stop_reason == "model_length":
        return await session.run(rollout.finish(Stop(reason="context")))
    last = state.messages[-1]
    if last.role == "assistant" and not last.tool_calls:
        return await session.run(rollout.finish_with(last.text))
    return await session.run(rollout.finish(_CUT_OFF))


async def _clean_up(state: TaskState) -> None:
    if playing := _playing.pop(state.uuid, None):
        session, rollout = playing
        await session.run(rollout.abandon("Inspect ended the sample with an error."))
