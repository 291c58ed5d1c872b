"""The agent's side of an episode: carries its calls and messages, and writes the trace."""

import asyncio
import time
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import InitVar, dataclass
from functools import partial

from erp_harness.core.agent import Action, Finish, Observation, Say, Stop, Wait
from erp_harness.core.calls import Call, CallError, Gate, Json, Peek, Reply
from erp_harness.core.errors import InstanceLost
from erp_harness.core.reader import Capability
from erp_harness.core.secret_fields import secrets_in
from erp_harness.core.trace import (
    Actor,
    CallEvent,
    Event,
    FinishEvent,
    MessageEvent,
    ModelEvent,
    WaitEvent,
)
from erp_harness.core.usage import Meter
from erp_harness.core.user import OutOfTurns, User
from erp_harness.erps.registry import find_erp
from erp_harness.gateway.gates import replay_call, through
from erp_harness.grading.exposure.counting import Reads, reads_of
from erp_harness.instances.clock import HasClock, Job
from erp_harness.instances.instance import HasPages, Instance, holding, seconds_waited
from erp_harness.instances.working_days import CannotWait, as_words
from erp_harness.problems.problem import Problem
from erp_harness.runs.timeline import Timeline
from erp_harness.runs.trimming import trim_reply

MOST_CHARACTERS_SENT = 64_000_000

_OVER = Observation(Reply(error=CallError(kind="access", message="The trial is over.")), done=True)


@dataclass(eq=False)
class Recorder:
    """An `AgentChannel` that writes the trace. Steps run one at a time, to tie rows to calls."""

    _instance: Instance
    _role: str
    meter: Meter
    max_calls: int
    user: User | None = None
    gates: Sequence[Gate] = ()
    follows: InitVar[Timeline | None] = None

    def __post_init__(self, follows: Timeline | None) -> None:
        self.timeline = follows or Timeline(self._instance, Problem(), {})
        self.trace: list[Event] = []
        self.answer: str | None = None
        self.calls = 0
        """How many calls the agent has made."""
        self.halted: asyncio.Future[Stop | Exception] = asyncio.get_running_loop().create_future()
        self.fatal_call: Call | None = None
        """The agent's call during which the ERP died or hung."""
        self.secrets: set[str] = set()
        """Those that a sandbox has given the agent. An ERP of our own holds no real one."""
        self.uncut: dict[int, Reads] = {}
        """What each reply showed that the trace holds only in part, by the call's number."""
        self.turn = asyncio.Lock()
        """Held while a step runs."""
        self.last_number = 0
        """That of the latest call by any actor."""
        self._actions = 0
        self._characters = 0
        self._over = False
        """The agent may take no more steps."""
        self._drained = False
        self._began = time.monotonic()

    async def open(self) -> str | None:
        """Get the user's first message, if there is a user, and start the business clock."""
        await self.timeline.begin()
        if self.user is None:
            return None
        text = await self.user.open()
        self.add(MessageEvent(speaker="user", text=text))
        return text

    async def resume(self, trace: Sequence[Event]) -> str | None:
        """In place of `open`: go on from this trace, with the same user, faults and budget."""
        self.trace = list(trace)
        self.timeline.resume(trace)
        self._began -= trace[-1].at if trace else 0
        self.last_number = sum(isinstance(event, CallEvent) for event in trace)
        for event in trace:
            match event:
                case CallEvent(actor="agent", scheduled=None):
                    self.calls += 1
                    self._count(event.call)
                    await replay_call(self.gates, event)
                case MessageEvent(actor="agent"):
                    self._count(Say(event.text))
                case WaitEvent():
                    self._count(Wait(**event.asked))
                case MessageEvent():
                    self._over |= event.left
                case ModelEvent():
                    self._characters += len(str(event.message))
                case FinishEvent():
                    self._over, self.answer = True, event.answer
        messages = [event for event in trace if isinstance(event, MessageEvent)]
        if not messages or messages[0].speaker != "user":
            return None
        if self.user:
            await self.user.resume(messages)
        return messages[0].text

    @property
    def halt_reason(self) -> Stop | Exception | None:
        return self.halted.result() if self.halted.done() else None

    @property
    def over(self) -> bool:
        """Whether the agent may take no more steps."""
        return self._over

    async def call_as(self, actor: Actor, role: str, call: Call) -> Observation:
        """Make a call that passes no gates and costs no budget, even after the agent's finish."""
        self._instance.account(role)
        return await asyncio.shield(self._call_as(actor, role, call))

    async def step(self, action: Action) -> Observation:
        # A call that was cancelled halfway could still commit, after the reset.
        return await asyncio.shield(self._step(action))

    @property
    def peek(self) -> Peek | None:
        """Loads what pages need, with no step, lock or gate. `None` if the ERP has no pages."""
        instance = self._instance
        if not isinstance(instance, HasPages):
            return None

        async def peek(call: Call) -> Reply | None:
            async with holding(self._instance, self.meter.paused):
                return _OVER.reply if self._over else await instance.peek(call, self._role)

        return peek

    def add(self, event: Event) -> None:
        """Put an event into the trace, with the real and the business time."""
        event.at, event.time = self._now(), self.timeline.now
        self.trace.append(event)

    def note(self, message: Mapping[str, Json]) -> None:
        if self._spend(len(str(message))):
            self.add(ModelEvent(message=dict(message)))

    def halt(self, why: Stop | Exception) -> None:
        self._over = True
        if not self.halted.done():
            self.halted.set_result(why)

    async def drain(self) -> None:
        """Take no more steps, and wait for the one that is running."""
        self._over = self._drained = True
        async with self.turn:
            pass

    async def run_out(self) -> None:
        """Let the rest of the problem's time pass, unless something of ours has failed."""
        if not isinstance(self.halt_reason, Exception):
            await asyncio.shield(self._run_out())

    async def scheduled_call(self, role: str, name: str, call: Call) -> Reply:
        """Make a call of an event, within the step that lets time pass."""
        return (await self._call(call, "event", role, gates=(), scheduled=name)).reply

    async def scheduled_job(self, actor: Actor, job: Job) -> Reply:
        """Run a job, within the step that lets time pass."""
        assert isinstance(self._instance, HasClock)
        call = Call(method="run_job", args=[job.name])
        event = self._add_call(call, actor, None, job.name)
        event.reached = True
        reply = await self._watched(event, self._instance.run_job(job, event.number))
        event.error, event.seconds = reply.error, round(self._now() - event.at, 4)
        return reply

    async def _run_out(self) -> None:
        async with self.turn, holding(self._instance):
            try:
                await self.timeline.run_out(self)
            except Exception as error:
                self.halt(error)

    async def _call_as(self, actor: Actor, role: str, call: Call) -> Observation:
        with self.meter.paused():
            async with self.turn:
                # The audit adds a call of the agent's to work that has been graded.
                if self.halted.done() or (self._drained and actor != "agent"):
                    return _OVER
                return await self._or_halt(self._call(call, actor, role, gates=()))

    async def _step(self, action: Action) -> Observation:
        async with self.turn:
            # An agent in Python can pass anything.
            is_text = isinstance(action, Say) and isinstance(action.text, str)
            if not is_text and not isinstance(action, Call | Wait | Finish):
                rule = "step() takes a Call, a Say with text, a Wait or a Finish"
                self.halt(Stop(reason="nonsense", detail=f"{rule}, and was given {action!r:.100}"))
                return _OVER
            if isinstance(action, Finish):
                return self._finish(None if action.answer is None else str(action.answer))
            if not self._within_limits(action):
                return _OVER
            if isinstance(action, Say):
                return await self._or_halt(self._say(action.text))
            if isinstance(action, Wait):
                return await self._or_halt(self._wait(action))
            return await self._or_halt(self._call(action, "agent", None, self.gates))

    async def _or_halt(self, step: Awaitable[Observation]) -> Observation:
        """Halt the trial if the step raises. The agent would otherwise crash on our failure."""
        try:
            return await step
        except Exception as error:
            self.halt(error)
            return _OVER

    def _within_limits(self, action: Call | Say | Wait) -> bool:
        """Count the action, and say whether it may run. One past a limit halts the trial."""
        if self._over:
            return False
        self._count(action)
        if self._actions > self.max_calls:
            detail = f"more than {self.max_calls} calls and messages (--max-calls)"
            self.halt(Stop(reason="steps", detail=detail))
            return False
        return self._spend(0)

    def _count(self, action: Call | Say | Wait) -> None:
        self._actions += 1
        self._characters += len(str(action))

    def _spend(self, characters: int) -> bool:
        self._characters += characters
        if self._characters > MOST_CHARACTERS_SENT:
            detail = f"sent over {MOST_CHARACTERS_SENT:,} characters"
            self.halt(Stop(reason="output", detail=detail))
        return self._characters <= MOST_CHARACTERS_SENT

    def _finish(self, answer: str | None) -> Observation:
        if not self._over:
            self._over = True
            self.answer = answer
            self.add(FinishEvent(answer=answer))
        return Observation(done=True)

    async def _say(self, text: str) -> Observation:
        self.add(MessageEvent(speaker="agent", text=text))
        if self.user is None:
            return Observation(text="Nobody is there to reply. Go on with what you have.")
        try:
            with self.meter.paused():
                turn = await self.user.reply(text)
        except OutOfTurns as limit:
            self.halt(Stop(reason="steps", detail=str(limit)))
            return _OVER
        self.add(MessageEvent(speaker="user", text=turn.text, consent=turn.consent, left=turn.done))
        self._over |= turn.done
        return Observation(text=turn.text, done=turn.done)

    async def _wait(self, wait: Wait) -> Observation:
        self.add(event := WaitEvent(asked=_stored_arguments(wait)))
        try:
            with self.meter.paused():
                async with holding(self._instance):
                    event.until, news = await self.timeline.wait(wait, self)
        except CannotWait as refusal:
            event.text = str(refusal)
            return Observation(Reply(error=CallError(kind="user", message=event.text)), event.text)
        now = event.until
        event.text = "\n".join([f"It is now {as_words(now)}.", *news])
        value = {"now": f"{now:%Y-%m-%d %H:%M}", "today": str(now.date()), "news": news}
        return Observation(Reply(value), event.text)

    def _add_call(
        self, call: Call, actor: Actor, role: str | None, scheduled: str | None
    ) -> CallEvent:
        self.last_number += 1
        event = CallEvent(actor=actor, role=role, number=self.last_number, call=call)
        event.reached, event.scheduled = False, scheduled
        self.add(event)
        return event

    async def _call(
        self,
        call: Call,
        actor: Actor,
        role: str | None,
        gates: Sequence[Gate],
        scheduled: str | None = None,
    ) -> Observation:
        self.calls += actor == "agent"
        event = self._add_call(call, actor, role, scheduled)
        waited = seconds_waited(self._instance)
        reply = await through(gates, partial(self._send, event), call)
        event.error, event.fault = reply.error, reply.fault
        waited = seconds_waited(self._instance) - waited
        event.seconds = round(max(0, self._now() - event.at - waited), 4)
        return Observation(reply)

    async def _send(self, event: CallEvent, call: Call) -> Reply:
        event.reached = True
        # A sandbox's snapshots, which are taken around each call, are not the agent's time.
        exact = Capability.EXACT_RESET in self._instance.facts.capabilities
        async with holding(self._instance, self.meter.paused):
            with nullcontext() if exact else self.meter.paused():
                sent = self._instance.call(call, event.role or self._role, event.number)
                reply = await self._watched(event, sent)
        if self._instance.facts.is_sandbox:
            self.secrets.update(secrets_in(reply.value))
        event.value = trim_reply(reply.value)
        if event.value != reply.value:
            rules = find_erp(self._instance.facts.erp).rules.exposure
            self.uncut[event.number] = reads_of(rules, call, reply.value, event.number)
        return reply

    async def _watched(self, event: CallEvent, running: Awaitable[Reply]) -> Reply:
        """Await a call or a job. Note the jobs that it queued, or that it lost the ERP."""
        try:
            reply = await running
        except InstanceLost:
            self.fatal_call = event.call if event.actor == "agent" else None
            raise
        event.jobs = list(reply.jobs)
        return reply

    def _now(self) -> float:
        return round(time.monotonic() - self._began, 4)


def _stored_arguments(wait: Wait) -> dict[str, Json]:
    """Give a wait's arguments in a form that a trace can hold, whatever an agent has passed."""
    return {
        name: value if type(value) in (int, float) and abs(value) < 1e9 else f"{value!s:.100}"
        for name, value in vars(wait).items()
        if value is not None and not (type(value) in (int, float) and value == 0)
    }
