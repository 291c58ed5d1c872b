"""Advances an episode's business time, and plays the events, jobs and day ends that are due."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from typing import Protocol

from erp_harness.core.agent import Wait
from erp_harness.core.calls import Call, Reply
from erp_harness.core.check import Check, CheckResult, Finding
from erp_harness.core.concurrency import together
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Record
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.trace import Actor, CallEvent, Event, ScheduleEvent, WaitEvent
from erp_harness.erps.registry import find_erp
from erp_harness.grading.checks.end_of_day import day_end_checks
from erp_harness.grading.shared_reads import SharedReads
from erp_harness.instances.clock import HasClock, Job
from erp_harness.instances.instance import Instance, require_replayable
from erp_harness.instances.postgres.bundles import cut_bundle
from erp_harness.instances.working_days import CannotWait, WorkingDays, as_words
from erp_harness.problems.playing import StepFailed, play, resolve
from erp_harness.problems.problem import Problem
from erp_harness.problems.schedule import Schedule, ScheduledEvent, schedule_of

MOST_JOBS = 1000
"""Of the queued jobs that run while time passes in one episode. Further ones stay queued."""


class StepLog(Protocol):
    """Numbers and traces what a timeline does."""

    trace: list[Event]

    def add(self, event: Event) -> None: ...

    async def scheduled_call(self, role: str, name: str, call: Call) -> Reply: ...

    async def scheduled_job(self, actor: Actor, job: Job) -> Reply: ...


@dataclass(frozen=True)
class _Entry:
    """One thing that a schedule has at a fixed time."""

    moment: datetime
    name: str
    event: ScheduledEvent | None = None
    ends_day: int | None = None
    """With neither this nor an event, it stands for the ERP's daily jobs."""


class Timeline:
    """One episode's time. Its state follows from the trace, so it goes wherever that goes."""

    def __init__(
        self,
        instance: Instance,
        problem: Problem,
        records: Mapping[str, Record],
        checks: Sequence[Check] = (),
    ) -> None:
        self.schedule = schedule_of(problem)
        self._instance, self._records, self._id = instance, records, problem.problem_id
        self._checks = list(day_end_checks(checks))
        self._today, facts = problem.today, instance.facts.on(problem.today)
        self.days = WorkingDays(facts.today, getattr(self.schedule, "days", 1), facts.timezone)
        self.now = self.days.opening(1) if self.schedule else None
        """Only waits move it. The ERP's clock ticks on from it in real time."""
        self._entries = sorted(self._list_entries(), key=lambda entry: entry.moment)
        self._played = 0
        self._jobs_run = 0
        self._daily: list[Job] | None = None

    async def require_playable(self) -> None:
        """Raise `BadInput` if the instance has no clock, lacks a role or a job, or is too late."""
        if self._today and self._today < (own := self._instance.facts.on(None).today):
            raise BadInput(
                f'{self._id}: its "today" is {self._today}, but the company has records up to '
                f"its business date, {own}. Use the earlier backup that the problem was made "
                "for, or a later day."
            )
        if self.schedule is None:
            return
        await self._daily_jobs()
        opening = self.days.opening(1)
        for entry in self._entries:
            if entry.event and entry.moment <= opening:
                raise BadInput(
                    f'{self._id}: the event "{entry.name}" is due before the agent begins, at '
                    f'{opening:%H:%M} on day 1. Give it a later "at", or move it to "setup".'
                )
            try:
                if entry.event:
                    self._instance.account(entry.event.role)
            except BadInput as error:
                raise BadInput(f'{self._id}: the event "{entry.name}": {error}') from None

    async def begin(self) -> None:
        """Set the clock to the first morning, however long the instance has been running."""
        if self.now or self._today:
            await self._clock.set_clock(self.days.opening(1))

    def resume(self, trace: Sequence[Event]) -> None:
        """In place of `begin`: go on from a trace, on an instance that holds its rows."""
        times = [event.until if isinstance(event, WaitEvent) else event.time for event in trace]
        if self.now:
            self.now = self.days.local(max([self.now, *filter(None, times)]))
        self._played = sum(isinstance(event, ScheduleEvent) for event in trace)
        jobs = (e for e in trace if isinstance(e, CallEvent) and e.scheduled and e.actor != "event")
        self._jobs_run = sum(1 + len(job.jobs) for job in jobs)

    async def wait(self, wait: Wait, log: StepLog) -> tuple[datetime, list[str]]:
        """Let time pass. Give the new time and what the agent is told, or raise `CannotWait`."""
        if self.now is None:
            raise CannotWait("No time passes in this problem. Go on with what you have.")
        until = self.days.end_of_wait(wait, self.now)
        told = await self._advance(until, log)
        await self._move_to(until)
        return until, told

    async def run_out(self, log: StepLog) -> None:
        """Play all that is due by the end of the last day, after the agent has stopped."""
        if isinstance(self._instance, HasClock):
            await self._advance(self.days.at(self.days.count, time.max), log)

    async def observe_past_days(self, bundle: bytes, trace: Sequence[Event]) -> None:
        """Replay a bundle up to each day's end that has checks, so that today's checks see it."""
        last_call, checked = 0, {check.day for check in self._checks}
        for event in trace:
            if isinstance(event, CallEvent):
                last_call = event.number
            elif isinstance(event, ScheduleEvent) and (day := event.ends_day or 0) in checked:
                until_then = await asyncio.to_thread(cut_bundle, bundle, last_call)
                await require_replayable(self._instance).replay(until_then, trial=True)
                await self._observe_day_end(day)

    async def _observe_day_end(self, day: int) -> None:
        """Let the checks for the end of this day look at the ERP."""
        await self._clock.set_clock(self.days.closing(day))
        reader = SharedReads(self._instance.reader)
        await together(check.look(reader) for check in self._checks if check.day == day)

    @property
    def _clock(self) -> HasClock:
        if not isinstance(self._instance, HasClock):
            raise BadInput(
                f'{self._id} has a "schedule", and the harness cannot set the clock of this ERP. '
                "Run it on an ERP that the harness starts, or leave it out with --task-ids."
            )
        return self._instance

    def _list_entries(self) -> Iterator[_Entry]:
        """Yield the entries, in the order that those of the same moment have."""
        if (schedule := self.schedule) is None:
            return
        days = self.days
        for day in range(2, schedule.days + 1):
            yield _Entry(days.opening(day), f"Day {day} begins")
        for number, event in enumerate(schedule.events, 1):
            moment = days.opening(event.day) if event.at is None else days.at(event.day, event.at)
            yield _Entry(moment, event.name or f"event {number}", event)
        for day in range(1, schedule.days + 1):
            yield _Entry(days.at(day, time.max), f"Day {day} ends", ends_day=day)

    async def _advance(self, until: datetime, log: StepLog) -> list[str]:
        told = []
        for entry in self._entries[self._played :]:
            if entry.moment > until:
                break
            await self._run_queued_jobs(entry.moment, log)
            told += await self._play(entry, log)
        await self._run_queued_jobs(until, log)
        return told

    async def _play(self, entry: _Entry, log: StepLog) -> list[str]:
        self._played, self.now = self._played + 1, entry.moment
        log.add(mark := ScheduleEvent(name=entry.name, ends_day=entry.ends_day))
        if entry.ends_day:
            await self._observe_day_end(entry.ends_day)
            return []
        await self._move_to(entry.moment)
        daily = [] if entry.event else await self._daily_jobs()
        if daily or (entry.event and entry.event.steps):
            # Its records get the ids that they get beside a solution, whatever the agent has made.
            await self._clock.skip_ids(self._played)
        for job in daily:
            self._jobs_run += 1 + len((await log.scheduled_job("job", job)).jobs)
        if (event := entry.event) is None:
            return []
        verbs, today = find_erp(self._instance.facts.erp).verbs, entry.moment.date()
        send = partial(log.scheduled_call, event.role, entry.name)
        playing = partial(play, send=send, verbs=verbs, today=today, records=self._records)
        try:
            if event.only_if:
                found = await playing([{**event.only_if, "many": True, "as": "found"}])
                if found.records.get("found.0") is None:
                    return []
            await playing(event.steps)
            text = event.tell and await resolve(event.tell, self._instance.reader, verbs, today)
        except StepFailed as error:
            # The agent may have taken away what the event needs, so this is no `error`.
            mark.error = str(error)
            return []
        return [f"{as_words(entry.moment)}: {text}"] if text else []

    async def _run_queued_jobs(self, until: datetime, log: StepLog) -> None:
        """Run the jobs that calls have queued. Those that follow from the agent's are its work."""
        while self._jobs_run < MOST_JOBS and (job := await self._clock.next_job(until)):
            calls = (event for event in log.trace if isinstance(event, CallEvent))
            is_agents = any(each.number == job.call and each.actor == "agent" for each in calls)
            if self.now:
                self.now = max(self.now, self.days.local(job.due))
            reply = await log.scheduled_job("agent" if is_agents else "job", job)
            self._jobs_run += 1 + len(reply.jobs)

    async def _move_to(self, moment: datetime) -> None:
        self.now = moment
        await self._clock.set_clock(moment)

    async def _daily_jobs(self) -> list[Job]:
        if self._daily is None:
            assert self.schedule is not None
            self._daily = await self._find_jobs(self.schedule)
        return self._daily

    async def _find_jobs(self, schedule: Schedule) -> list[Job]:
        known = {job.external_id: job for job in await self._clock.scheduled_jobs()}
        if schedule.jobs is None:
            return [job for job in known.values() if job.nightly]
        for name in schedule.jobs:
            if name not in known:
                hint = did_you_mean(name, [key for key, job in known.items() if not job.refusal])
                raise BadInput(f'{self._id}: the ERP has no scheduled job "{name}". {hint}')
            if why := known[name].refusal:
                raise BadInput(f'{self._id}: the job "{name}" never runs, as {why}. Leave it out.')
        return [known[name] for name in schedule.jobs]


def failed_events(trace: Sequence[Event]) -> list[str]:
    """Say for each event that could not be played why not."""
    marks = (event for event in trace if isinstance(event, ScheduleEvent))
    return [f'the event "{mark.name}" failed: {mark.error}' for mark in marks if mark.error]


def doubts_about_events(trace: Sequence[Event]) -> list[CheckResult]:
    """Give a result that shows the events which failed, if there are any."""
    doubts = [Finding(text=f"{text[0].upper()}{text[1:]}") for text in failed_events(trace)]
    name = "the problem's events took place"
    return [CheckResult(name=name, passed=True, kind="guard", doubts=doubts)] if doubts else []
