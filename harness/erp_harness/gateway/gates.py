"""Gates: functions that may refuse or delay an agent's call on its way to the ERP."""

import asyncio
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from erp_harness.core.calls import Call, CallError, Gate, Reply, Send
from erp_harness.core.read_only import only_reads
from erp_harness.core.settings.faults import FaultOptions, parse_fault
from erp_harness.core.trace import CallEvent
from erp_harness.problems.faults import Fault, faults_of
from erp_harness.problems.problem import Problem

_SMALLEST_BURST = 5  # One REST request may be several calls.
_OVER_THE_LIMIT = "Too many requests a second"
_LOST = CallError(kind="lost", message="Gateway timeout: no reply came from the ERP.")


def build_gates(
    options: FaultOptions, problem: Problem, *, seed: int | None, trial: int
) -> list[Gate]:
    """Return a trial's rate limit, read-only gate and injected faults, the outermost first."""
    by_flag = [
        Fault(kind=kind, chance=chance, times="always", seconds=options.fault_seconds)
        for kind, chance in map(parse_fault, options.faults)
    ]
    chosen: list[Gate] = []
    if options.rate_limit:
        chosen.append(RateLimit(options.rate_limit))
    if options.read_only:
        chosen.append(read_only)
    for index, fault in enumerate([*by_flag, *faults_of(problem)]):
        rng = random.Random(f"{seed}/{problem.problem_id}/{trial}/{index}")
        chosen.append(FaultGate(fault, rng))
    return chosen


async def through(gates: Sequence[Gate], send: Send, call: Call) -> Reply:
    """Send a call through the gates, the outermost first."""
    return await (gates[0](call, partial(through, gates[1:], send)) if gates else send(call))


async def replay_call(gates: Sequence[Gate], event: CallEvent) -> None:
    """Advance the faults as this recorded call did, without waiting and without an ERP."""
    if event.error and _OVER_THE_LIMIT in event.error.message and not event.reached:
        return

    async def recorded(call: Call) -> Reply:
        return Reply(error=None if event.fault == "lost_reply" else event.error)

    untimed = [
        partial(gate, wait=False) if isinstance(gate, FaultGate) else gate
        for gate in gates
        if not isinstance(gate, RateLimit)
    ]
    await through(untimed, recorded, event.call)


async def read_only(call: Call, send: Send) -> Reply:
    """Pass on a call that only reads, and refuse any other."""
    if only_reads(call):
        return await send(call)
    message = f"The ERP is read-only, and {call.name} could write. Use search_read or read."
    return Reply(error=CallError(kind="access", message=message))


class RateLimit:
    """Refuses calls above a rate, by a token bucket. `Retry-After` is the time to refill it."""

    def __init__(self, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = per_second
        self._clock = clock
        self._size = self._tokens = max(per_second, _SMALLEST_BURST)
        self._filled = clock()

    async def __call__(self, call: Call, send: Send) -> Reply:
        now = self._clock()
        self._tokens = min(self._size, self._tokens + (now - self._filled) * self._rate)
        self._filled = now
        if self._tokens < 1:
            return _rate_limit_reply(
                math.ceil((self._size - self._tokens) / self._rate), _OVER_THE_LIMIT
            )
        self._tokens -= 1
        return await send(call)


class FaultGate:
    """Injects one fault into matching calls: a delay, a refusal or a lost reply."""

    def __init__(self, fault: Fault, rng: random.Random) -> None:
        self._fault = fault
        self._rng = rng
        self._calls_to_skip = fault.after
        self._times_left = math.inf if fault.times == "always" else fault.times

    async def __call__(self, call: Call, send: Send, wait: bool = True) -> Reply:
        kind, seconds = self._fault.kind, self._fault.seconds
        if not self._fault.matches(call):
            return await send(call)
        if kind == "lost_reply":
            reply = await send(call)
            if reply.error or only_reads(call) or not self._triggers():
                return reply
            return Reply(error=_LOST, fault=kind)
        if not self._triggers():
            return await send(call)
        if kind == "delay":
            await asyncio.sleep(seconds if wait else 0)
            reply = await send(call)
            return replace(reply, fault=reply.fault or kind)
        if kind == "rate_limit":
            return _rate_limit_reply(seconds)
        message = f"The ERP is unavailable, and did nothing. Try again in {seconds:g} s."
        error = CallError(kind="unavailable", message=message, retry_after=seconds)
        return Reply(error=error, fault=kind)

    def _triggers(self) -> bool:
        """Count one matching call, and decide whether the fault happens to it."""
        if self._calls_to_skip:
            self._calls_to_skip -= 1
            return False
        if not self._times_left or self._rng.random() >= self._fault.chance:
            return False
        self._times_left -= 1
        return True


def _rate_limit_reply(seconds: float, cause: str = "Too many requests") -> Reply:
    message = f"{cause}: this one was not run. Try again in {seconds:g} s."
    error = CallError(kind="rate_limit", message=message, retry_after=seconds)
    return Reply(error=error, fault="rate_limit")
