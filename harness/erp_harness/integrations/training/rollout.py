"""One episode as a model sees it: its messages, its tools, its limit of steps and its reward."""

import asyncio
import json
import math
from itertools import groupby
from typing import Any, TypeAlias

from erp_harness.agents.strategies.conversation import system_prompt
from erp_harness.agents.strategies.tool_calling import sendable
from erp_harness.core.agent import Finish, Say, Stop, Wait
from erp_harness.core.calls import Call
from erp_harness.core.concurrency import together
from erp_harness.gateway.tools.toolbox import HARNESS_FAILED
from erp_harness.integrations.training.actions import Move, ToolCall, Turn, Words, arguments_text
from erp_harness.integrations.training.session import Session
from erp_harness.integrations.training.settings import Reward
from erp_harness.models.replies import Message
from erp_harness.problems.problem import Problem
from erp_harness.runs.formats import Result
from erp_harness.runs.open_episode import OpenEpisode

Info: TypeAlias = dict[str, Any]
Step: TypeAlias = tuple[str, float, bool, bool, Info]

_DEFAULT_STEPS = 100
_NOT_UNDERSTOOD = (
    'Error: that held no message and no tool call. An action is text, or {"name": …, '
    '"arguments": {…}}.'
)
_TOO_LATE = "Error: the work is over, so this was not done."
_NOTHING = "(nothing)"
"""Stands for empty text in a message, which providers refuse."""


class Rollout:
    """An open episode with its conversation. Its coroutines run on the session's loop, in turn."""

    def __init__(self, session: Session, episode: OpenEpisode) -> None:
        self.view = episode.view
        self.messages: list[Message] = []
        """The conversation so far, in OpenAI's chat format."""
        self.steps = 0
        self.max_steps = self.view.max_steps or _DEFAULT_STEPS
        self.over = False
        """Whether it has been finished or abandoned."""
        self._session = session
        self._episode = episode
        self._turn = asyncio.Lock()

    @classmethod
    async def begin(
        cls, session: Session, problem: Problem, faults_of: int, size: int = 1, wait: bool = False
    ) -> list["Rollout"]:
        """Begin `size` rollouts from one state, with the same opening and the same faults."""
        session.take_places(size, wait=wait)
        try:
            episode = await session.episodes.begin(problem, faults_of=faults_of)
        except BaseException:
            session.free_places(size)
            raise
        first = cls(session, episode)
        if system := system_prompt(first.view):
            first.messages.append({"role": "system", "content": system})
        first.messages.append({"role": "user", "content": first.view.statement})
        copies = [asyncio.ensure_future(first._copy()) for _ in range(size - 1)]
        try:
            group = [first, *await together(copies)]
        except Exception:
            made = [first, *(copy.result() for copy in copies if not copy.exception())]
            await together(rollout.abandon() for rollout in made)
            raise
        return group

    @property
    def tools(self) -> list[Message]:
        """The tools in OpenAI's format. The caller may change them."""
        return list(json.loads(json.dumps(self._episode.toolbox.schemas())))

    @property
    def done(self) -> bool:
        """Whether it takes no more steps."""
        return self._episode.done

    async def fork(self) -> "Rollout":
        async with self._turn:
            self._session.take_places(1)
            return await self._copy()

    async def step(self, turn: Turn, reward: Reward) -> Step:
        """Play a turn, and grade the episode if that was its last."""
        text, tool_messages = await self.play(turn)
        info: Info = {"tool_messages": tool_messages}
        if not self.done:
            return text, 0.0, False, False, info
        cut_short = self._episode.cut_short
        result = await self.finish()
        truncated = cut_short or result.outcome == "error" or _was_stopped(result)
        info |= result.model_dump(mode="json")
        return text, reward_of(result, reward), not truncated, truncated, info

    async def play(self, turn: Turn) -> tuple[str, list[Message]]:
        """Make a turn's moves, as one step. Gives all that came back, and the `tool` messages."""
        async with self._turn:
            if self.done:
                return _TOO_LATE, []
            self.steps += 1
            start = len(self.messages)
            try:
                if self.steps == 1:
                    self._store_opening()
                texts = await self._make_moves(turn)
            except Exception as error:
                # A trainer may show what a tool raises to the model, and grade it as usual.
                self._episode.halt(error)
                texts = [HARNESS_FAILED]
            if not self.done and self.steps >= self.max_steps:
                detail = f"Not finished in {self.max_steps} steps."
                self._episode.halt(Stop(reason="steps", detail=detail))
            added = [dict(each) for each in self.messages[start:] if each["role"] == "tool"]
            return "\n\n".join(filter(None, texts)), added

    async def finish(self, stop: Stop | None = None, answer: str | None = None) -> Result:
        """Grade the work. `stop` fails an episode that was not done, for that reason."""
        async with self._turn:
            if stop and not self.done:
                self._episode.halt(stop)
            self._leave()
            return await self._episode.finish(None if self.done else answer)

    async def finish_with(self, text: str) -> Result:
        """Grade the work after a model's last words, which are its answer or go to the user."""
        await self.play(Turn([Words(text)]))
        return await self.finish(answer=text)

    async def abandon(self, cause: str | None = None) -> None:
        """Give the episode up: a `fail`, or with the `cause` of a failure outside it an `error`.

        It is not stored unless a step was taken.
        """
        async with self._turn:
            self._leave()
            if cause and self.steps:
                await self._episode.cut_off(cause)
            else:
                await self._episode.abandon()

    def _leave(self) -> None:
        if not self.over:
            self.over = True
            self._session.free_places(1)

    async def _copy(self) -> "Rollout":
        """Fork into a place that has been taken, and free it if that fails."""
        try:
            episode = await self._episode.fork()
        except BaseException:
            self._session.free_places(1)
            raise
        if not self.steps:
            episode.forked_from = None  # The two share none of the agent's work.
        fork = Rollout(self._session, episode)
        fork.messages, fork.steps = list(self.messages), self.steps
        if self.steps:
            episode.toolbox.store_schemas()
        return fork

    def _store_opening(self) -> None:
        """Not done at the start, so that an episode without a step leaves no trace."""
        self._episode.toolbox.store_schemas()
        for message in self.messages:
            self.view.door.note(message)

    async def _make_moves(self, turn: Turn) -> list[str]:
        """Calls that follow each other share an assistant message, as they would from a model."""
        extra: Message = {"reasoning_content": turn.reasoning} if turn.reasoning else {}
        if not turn.moves:
            self._add({"role": "assistant", "content": _NOTHING, **extra})
            self._add({"role": "user", "content": _NOT_UNDERSTOOD})
            return [_NOT_UNDERSTOOD]
        texts, remark = [], turn.remark or None
        for spoken, moves in groupby(turn.moves, lambda m: isinstance(m, Words | Say | Finish)):
            if spoken:
                texts += [await self._speak(move, extra) for move in moves]
            else:
                texts += await self._call(list(moves), {"content": remark, **extra})
                remark = None
            extra = {}
        return texts

    async def _speak(self, move: Move, extra: Message) -> str:
        if self.done:
            return _TOO_LATE
        if isinstance(move, Words):
            move = Finish(move.text) if self.view.opening is None else Say(move.text)
        assert isinstance(move, Say | Finish)
        said = move.text if isinstance(move, Say) else move.answer
        content = _NOTHING if said in (None, "") else str(said)
        self._add({"role": "assistant", "content": content, **extra})
        heard = await self._episode.step(move)
        if heard.text or not heard.done:
            self._add({"role": "user", "content": heard.text or _NOTHING})
        return heard.text

    async def _call(self, moves: list[Move], members: Message) -> list[str]:
        calls = list(map(_as_tool_call, moves))
        requests = [
            {
                "id": call.id or f"call_{len(self.messages)}_{place}",
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for place, call in enumerate(calls)
        ]
        message = {"role": "assistant", **members, "tool_calls": requests}
        self.view.door.note(message)
        self.messages.append({**message, "tool_calls": list(map(sendable, requests))})
        texts = []
        for move, sent in zip(moves, self.messages[-1]["tool_calls"], strict=True):
            texts.append(await self._observe(move))
            about = {"tool_call_id": sent["id"], "name": sent["function"]["name"]}
            self._add({"role": "tool", **about, "content": texts[-1]})
        return texts

    async def _observe(self, move: Move) -> str:
        if self.done:
            return _TOO_LATE
        if isinstance(move, ToolCall):
            return await self._episode.call_tool(move.name, move.arguments)
        assert isinstance(move, Call | Wait)
        seen = await self._episode.step(move)
        if seen.reply.error:
            return f"Error: {seen.reply.error.message}"
        return seen.text or json.dumps(seen.reply.value, ensure_ascii=False, default=str)

    def _add(self, message: Message) -> None:
        self.view.door.note(message)
        self.messages.append(message)


def _as_tool_call(move: Move) -> ToolCall:
    """Give a move as the conversation shows it."""
    if isinstance(move, ToolCall):
        return move
    if isinstance(move, Wait):
        asked = {name: value for name, value in vars(move).items() if value}
        return ToolCall("wait", json.dumps(asked, default=str))
    assert isinstance(move, Call)
    arguments = {"args": move.args, **move.kwargs} if move.args else move.kwargs
    return ToolCall(move.name.replace(".", "_"), arguments_text(arguments))


def _was_stopped(result: Result) -> bool:
    return result.stop is not None and result.stop.reason != "finished"


def reward_of(result: Result, reward: Reward) -> float:
    """Give NaN for an `error`: a failure of ours must not teach a policy that it did badly."""
    if result.outcome == "error" or result.score is None:
        return math.nan
    if reward == "decisions" and result.decisions:
        return result.decisions.credit
    return result.score if reward == "score" else float(result.outcome == "pass")
