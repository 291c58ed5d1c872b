"""A problem's `schedule`: the days that it spans, and what happens in them without the agent."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import time
from typing import Annotated

from pydantic import BeforeValidator, Field

from erp_harness.core.calls import Json
from erp_harness.problems.origin import Mistake, Place
from erp_harness.problems.problem import Problem
from erp_harness.problems.specs import Spec, spec_mistakes, validated
from erp_harness.problems.step_syntax import name_mistakes, step_mistakes
from erp_harness.problems.steps import WAIT_KEYS, Verbs

MOST_DAYS = 366
MOST_EVENTS = 1000
TIME_OF_DAY = r"([01]?[0-9]|2[0-3]):([0-5][0-9])"


def _time_of_day(given: Json) -> Json:
    if isinstance(given, time) and given.tzinfo is None:
        return given
    if not (match := isinstance(given, str) and re.fullmatch(TIME_OF_DAY, given)):
        raise ValueError(f'write the time of day as "14:30", not {given!r}')
    return time(int(match[1]), int(match[2]))


def _day_number(given: Json) -> Json:
    if not str(given).strip().lstrip("-").isdecimal():
        raise ValueError(f"write the day as a number, counted from 1 for today, not {given}")
    return given


_Time = Annotated[time, BeforeValidator(_time_of_day, json_schema_input_type=str)]


class ScheduledEvent(Spec):
    """Something that happens without the agent, such as a customer's message."""

    day: Annotated[int, Field(ge=1), BeforeValidator(_day_number)]
    """Counted from 1, which is today."""
    at: _Time | None = None
    """The time of day in the company's time zone, such as "14:30". By default, when work begins."""
    name: str | None = None
    """What reports call it."""
    role: str = "admin"
    """The account that plays the steps."""
    only_if: dict[str, Json] | None = None
    """A `find` step. If it finds no record at that time, the event does not happen."""
    steps: list[Json] = Field(default=[])
    """They may use the names of the set-up. `$today` is the event's day."""
    tell: str | None = None
    """What the agent is told of it when its wait ends. By default, nothing."""


class Schedule(Spec):
    """The days that a problem spans, and what happens in them without the agent."""

    days: Annotated[int, Field(ge=1, le=MOST_DAYS)]
    """How many calendar days, today included."""
    events: list[ScheduledEvent] = Field(default=[], max_length=MOST_EVENTS)
    jobs: list[str] | None = None
    """The external ids of the ERP's scheduled jobs that run before work on each further day."""


def schedule_of(problem: Problem) -> Schedule | None:
    if problem.schedule is None:
        return None
    schedule: Schedule = validated(Schedule, problem.schedule, f"{problem.problem_id}: schedule")
    return schedule


def schedule_mistakes(problem: Problem, verbs: Verbs, names: Collection[str]) -> Iterator[Mistake]:
    """Yield the mistakes in a schedule and in misplaced steps. `names` are the set-up's."""
    yield from _misplaced_steps(problem, verbs)
    if problem.schedule is not None:
        mistakes = list(spec_mistakes(Schedule, problem.schedule, ("schedule",)))
        yield from mistakes or _event_mistakes(Schedule(**problem.schedule), verbs, names)


def _misplaced_steps(problem: Problem, verbs: Verbs) -> Iterator[Mistake]:
    for place, _ in _steps_with("wait", problem.setup, verbs, ("setup",)):
        yield place, 'a set-up cannot wait. Put later steps under "schedule", as an event.'
    for index, solution in enumerate(problem.solutions):
        for place, _ in _steps_with("attach", solution, verbs, ("solutions", index)):
            yield place, 'only a set-up, an event or a fixture can "attach". Use "create".'
        for place, step in _steps_with("wait", solution, verbs, ("solutions", index)):
            if problem.schedule is None:
                yield place, 'a solution can only wait if the problem has a "schedule".'
            elif not isinstance(step["wait"], Mapping) or step["wait"].keys() - set(WAIT_KEYS):
                yield place, f'"wait" takes a mapping with these keys: {", ".join(WAIT_KEYS)}.'


def _event_mistakes(schedule: Schedule, verbs: Verbs, names: Collection[str]) -> Iterator[Mistake]:
    for index, event in enumerate(schedule.events):
        here: Place = ("schedule", "events", index)
        if event.day > schedule.days:
            yield (*here, "day"), f'day {event.day} is after the last day. Raise "days".'
        if not (event.steps or event.tell):
            yield here, 'an event needs "steps" or "tell".'
        if event.only_if is not None:
            yield from _condition_mistakes(event.only_if, verbs, names, (*here, "only_if"))
        yield from step_mistakes(event.steps, verbs, names, (*here, "steps"))
        yield from name_mistakes(event.tell, names, (*here, "tell"))
        for verb in ("wait", "say", "answer"):
            for place, _ in _steps_with(verb, event.steps, verbs, (*here, "steps")):
                yield place, f'"{verb}" is a step of the agent, and an event cannot take it.'


def _condition_mistakes(
    step: Json, verbs: Verbs, names: Collection[str], place: Place
) -> Iterator[Mistake]:
    if verbs.of_step(step) != "find" or "as" in step:
        yield place, '"only_if" takes one "find" step, without "as".'
        return
    for where, text in step_mistakes([step], verbs, names, ()):
        yield (*place, *where[1:]), text


def _steps_with(verb: str, steps: Json, verbs: Verbs, start: Place) -> Iterator[tuple[Place, Json]]:
    for index, step in enumerate(steps if isinstance(steps, Sequence) else ()):
        if verbs.of_step(step) == verb:
            yield (*start, index), step
