"""Run the order desk for a week, in which old mail bears on each day's orders and deliveries."""

from collections.abc import Iterator

from erp_harness import Draw, Problem

from ..company.days import weekday
from ..company.handbook import handbook
from ..company.history import company
from ..inbox.grading import checks, described, footprint
from ..inbox.orders import WEEK, Thread
from ..inbox.setup import schedule, setup_steps
from ..inbox.solution import Solution
from ..inbox.week import LEVELS, THEMES, Week, draw_week

CASES = tuple(THEMES)


def problem(draw: Draw) -> Problem:
    return posed(draw_week(draw, company()), draw.level)


def posed(week: Week, level: str) -> Problem:
    return Problem(
        difficulty=LEVELS[level].difficulty,
        role="service",
        today=WEEK[0],
        statement="Run the order desk from Monday 2 to Friday 6 March 2026, as handbook.txt "
        "requires.",
        documents=handbook("inbox"),
        budget={"steps": 1000, "calls": 20_000, "seconds": 7200},
        setup=list(setup_steps(week)),
        schedule=schedule(week),
        checks=list(checks(week)),
        footprint=footprint(),
        solutions=[list(Solution(week).steps())],
        evidence=list(_evidence(week)),
        answer_discussion=" ".join(_outcome(week, each) for each in week.world.threads),
    )


def _evidence(week: Week) -> Iterator[str]:
    yield (
        "Below is every order of the week, with every letter and note that bears on it. The list "
        "is complete: whatever else is written changes nothing. It includes the letters that are "
        "still to come, and each of those counts only from its own day."
    )
    for thread in week.world.threads:
        state = "in Odoo as first worded" if thread.is_entered else "not in Odoo"
        title = f"Order {thread.number} of {thread.customer.name} ({state}):"
        yield "\n    ".join((title, *week.sources(thread)))


def _outcome(week: Week, thread: Thread) -> str:
    states = week.states[thread.number]
    days = [weekday(day) for day, state in zip(WEEK, states, strict=True) if state.shipped]
    end = "; ".join(described(thread, states[-1])) or "nothing is booked"
    leaves = f"leaves on {days[0]}" if days else "does not leave"
    return f"{thread.number} ({', '.join(thread.kinds)}) {leaves}: {end}."
