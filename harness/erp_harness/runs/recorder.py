"""The agent's side of an episode: carries its calls and messages, and writes the trace."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial

from erp_harness.core.agent import Action, Finish, Observation, Say, Stop
from erp_harness.core.calls import Call, CallError, Gate, Json, Reply, Send
from erp_harness.core.errors import InstanceLost
from erp_harness.core.reader import Capability
from erp_harness.core.secret_fields import secrets_in
from erp_harness.core.trace import CallEvent, Event, FinishEvent, MessageEvent, ModelEvent
from erp_harness.core.usage import Meter
from erp_harness.core.user import OutOfTurns, User
from erp_harness.instances.instance import Instance
from erp_harness.runs.trimming import trim_reply

MOST_CHARACTERS_SENT = 64_000_000

_OVER = Observation(Reply(error=CallError(kind="access", message="The trial is over.")), done=True)


class Recorder:
    """A `Door`. Actions run one at a time, which is what ties each changed row to its call."""

    def __init__(
        self,
        instance: Instance,
        role: str,
        *,
        meter: Meter,
        user: User | None = None,
        gates: Sequence[Gate] = (),
        max_calls: int,
    ) -> None:
        self.meter = meter
        self.trace: list[Event] = []
        self.answer: str | None = None
        self.calls = 0
        self.halted: asyncio.Future[Stop | Exception] = asyncio.get_running_loop().create_future()
        self.fatal_call: Call | None = None
        """The call during which the ERP died or hung."""
        self.secrets: set[str] = set()
        """Those that a sandbox has given the agent. An ERP of our own holds no real one."""
        self._instance = instance
        self._role = role
        self._user = user
        self._gates = gates
        self._max_calls = max_calls
        self._actions = 0
        self._characters = 0
        self._over = False
        self._turn = asyncio.Lock()
        self._began = time.monotonic()

    async def open(self) -> str | None:
        """The user's first message, if there is a user."""
        if self._user is None:
            return None
        text = await self._user.open()
        self.trace.append(MessageEvent(at=self._now(), speaker="user", text=text))
        return text

    async def step(self, action: Action) -> Observation:
        # A call that was cancelled halfway could still commit, after the reset.
        return await asyncio.shield(self._step(action))

    def note(self, message: Mapping[str, Json]) -> None:
        if self._spend(len(str(message))):
            self.trace.append(ModelEvent(at=self._now(), message=dict(message)))

    def halt(self, why: Stop | Exception) -> None:
        self._over = True
        if not self.halted.done():
            self.halted.set_result(why)

    async def drain(self) -> None:
        """Take nothing more, and wait for what is in flight."""
        self._over = True
        async with self._turn:
            pass

    async def _step(self, action: Action) -> Observation:
        async with self._turn:
            if fault := _nonsense(action):
                self.halt(Stop(reason="nonsense", detail=fault))
                return _OVER
            if isinstance(action, Finish):
                return self._finish(None if action.answer is None else str(action.answer))
            if not self._admit(action):
                return _OVER
            try:
                if isinstance(action, Say):
                    return await self._say(action.text)
                return Observation(await self._call(action))
            except Exception as error:
                # Were this handed to the agent, our failure would come back as its crash.
                self.halt(error)
                return _OVER

    def _admit(self, action: Call | Say) -> bool:
        if self._over:
            return False
        self._actions += 1
        if self._actions > self._max_calls:
            detail = f"more than {self._max_calls} calls and messages (--max-calls)"
            self.halt(Stop(reason="steps", detail=detail))
            return False
        return self._spend(len(str(action)))

    def _spend(self, characters: int) -> bool:
        self._characters += characters
        if self._characters > MOST_CHARACTERS_SENT:
            self.halt(
                Stop(reason="output", detail=f"sent over {MOST_CHARACTERS_SENT:,} characters")
            )
        return self._characters <= MOST_CHARACTERS_SENT

    def _finish(self, answer: str | None) -> Observation:
        if not self._over:
            self._over = True
            self.answer = answer
            self.trace.append(FinishEvent(at=self._now(), answer=answer))
        return Observation(done=True)

    async def _say(self, text: str) -> Observation:
        self.trace.append(MessageEvent(at=self._now(), speaker="agent", text=text))
        if self._user is None:
            return Observation(text="Nobody is there to reply. Go on with what you have.")
        try:
            with self.meter.paused():
                turn = await self._user.reply(text)
        except OutOfTurns as limit:
            self.halt(Stop(reason="steps", detail=str(limit)))
            return _OVER
        self.trace.append(
            MessageEvent(at=self._now(), speaker="user", text=turn.text, consent=turn.consent)
        )
        self._over |= turn.done
        return Observation(text=turn.text, done=turn.done)

    async def _call(self, call: Call) -> Reply:
        self.calls += 1
        event = CallEvent(at=self._now(), number=self.calls, call=call, reached=False)
        self.trace.append(event)
        send: Send = partial(self._send, event)
        for gate in reversed(self._gates):
            send = _through(gate, send)
        reply = await send(call)
        event.error, event.fault = reply.error, reply.fault
        event.seconds = round(self._now() - event.at, 4)
        return reply

    async def _send(self, event: CallEvent, call: Call) -> Reply:
        event.reached = True
        # A sandbox's snapshots, which are taken around each call, are not the agent's time.
        exact = Capability.EXACT_RESET in self._instance.facts.capabilities
        try:
            with nullcontext() if exact else self.meter.paused():
                reply = await self._instance.call(call, self._role, event.number)
        except InstanceLost:
            self.fatal_call = call
            raise
        if self._instance.facts.is_sandbox:
            self.secrets.update(secrets_in(reply.value))
        event.value = trim_reply(reply.value)
        return reply

    def _now(self) -> float:
        return round(time.monotonic() - self._began, 4)


def _nonsense(action: object) -> str | None:
    """An agent in Python can pass anything at all."""
    if isinstance(action, Call | Finish) or (
        isinstance(action, Say) and isinstance(action.text, str)
    ):
        return None
    return f"step() takes a Call, a Say with text or a Finish, and was given {action!r:.100}"


def _through(gate: Gate, send: Send) -> Send:
    return lambda call: gate(call, send)
