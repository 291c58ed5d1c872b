"""What an agent is told: `problem.md` and the addressless part of `erp_config.json`."""

from collections.abc import Iterator
from datetime import date, timedelta
from textwrap import dedent

from erp_harness.core.calls import Json
from erp_harness.core.reader import Facts
from erp_harness.core.settings.run import RunOptions
from erp_harness.instances.instance import Checkpoint, Instance
from erp_harness.problems.problem import Problem
from erp_harness.problems.schedule import schedule_of
from erp_harness.runs.limits import budget_in_force


def statement(problem: Problem, facts: Facts, opening: str | None, options: RunOptions) -> str:
    """Return the text that the agent is given: the task, the date and the user's opening."""
    last = _last_day(problem, facts)
    notes = [*_evidence(problem, options), *_budget(problem, options)]
    if opening and not problem.statement.strip() and not last and not notes:
        return opening
    span = "The work goes on until the end of {0:%A}, {0}. Time passes only when you wait."
    parts = [
        dedent(problem.statement).strip(),
        f"Today is {facts.today:%A}, {facts.today}. The time zone is {facts.timezone}.",
        span.format(last) if last else "",
        *notes,
        f"The user says: {opening}" if opening else "",
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def _evidence(problem: Problem, options: RunOptions) -> Iterator[str]:
    if options.give_evidence and problem.evidence:
        items = (f"- {dedent(each).strip()}" for each in problem.evidence)
        yield "\n".join(["This evidence bears on the work:", *items])


def _budget(problem: Problem, options: RunOptions) -> Iterator[str]:
    units = {"steps": "replies of your model", "calls": "calls to the ERP", "seconds": "seconds"}
    if limits := budget_in_force(options, problem):
        listed = ", ".join(f"{value:,.10g} {units[key]}" for key, value in limits.items())
        yield f"Your budget: {listed}."


def agent_config(
    problem: Problem, instance: Instance, role: str, checkpoint: Checkpoint
) -> dict[str, Json]:
    account = instance.account(role)
    entity, last = checkpoint.records.get("entity"), _last_day(problem, instance.facts)
    return {
        "entity_type": problem.entity_type,
        "entity_id": problem.entity_id,
        "record_id": entity.id if entity else None,
        "erp_version": instance.facts.versions.get(instance.facts.erp),
        "username": account.username,
        "uid": account.uid,
        "today": instance.facts.today.isoformat(),
        "timezone": instance.facts.timezone,
        **({"last_day": last.isoformat()} if last else {}),
    }


def _last_day(problem: Problem, facts: Facts) -> date | None:
    schedule = schedule_of(problem)
    return facts.today + timedelta(schedule.days - 1) if schedule else None
