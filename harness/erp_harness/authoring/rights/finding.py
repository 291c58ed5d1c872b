"""From a run folder to a group for each role, under which its passing trials were graded again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import structlog

from erp_harness.authoring.rights.replays import Case, Replays
from erp_harness.authoring.rights.search import Search, representatives
from erp_harness.core.errors import BadInput, InstanceLost
from erp_harness.core.settings.faults import FaultOptions
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.trace import CallEvent, WaitEvent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.rights.writing import addon_files
from erp_harness.instances.instance import ADMIN, require_replayable
from erp_harness.problems.digest import digest_of
from erp_harness.runs.configuration import problem_info
from erp_harness.runs.context import RunContext, open_context
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import RunInfo
from erp_harness.runs.regrade import remaining_problems, require_same_erp

log = structlog.get_logger()

_NO_LIMITS = {"max_calls": 10**9, "timeout": 86_400}


@dataclass
class FoundGroups:
    searches: dict[str, Search] = field(default_factory=dict)
    """By role."""
    passing: int = 0
    """The run's passing trials."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Those that the groups do not serve, each with why."""
    problem_ids: set[str] = field(default_factory=set)
    """The run's problems whose role has a group."""
    replays: int = 0
    files: dict[str, str] = field(default_factory=dict)
    """The addon's."""


async def find_groups(
    run: RunFolder, options: RunOptions, addon: str, ignored: Collection[str]
) -> FoundGroups:
    """Find the groups. Reads of the `ignored` models need not work under them."""
    info = run.info()
    passes = _passing_trials(run, info)
    ids = await remaining_problems(info, options)
    if passes.keys().isdisjoint(ids):
        raise BadInput("The benchmark has no problem that passed. Name another with --benchmark.")
    stored = {
        name: info.options[name] for name in FaultOptions.model_fields if name in info.options
    }
    found = FoundGroups(passing=sum(len(alike) for each in passes.values() for alike in each))
    options = options.model_copy(update={"task_ids": ids, **stored, **_NO_LIMITS})
    async with open_context(options) as context:
        require_same_erp(info, context.facts)
        async with context.pool.lease() as instance:
            replays = Replays(context.config, require_replayable(instance), run, ignored)
            cases = await _learn_cases(context, info, passes, replays, found)
            for role, own in cases.items():
                if search := await _search_role(own, replays, found):
                    found.searches[role] = search
            await replays.release()
            groups = {role: search.group for role, search in found.searches.items()}
            found.files = await addon_files(instance.reader, addon, groups)
        if "dirty" in (await context.pool.verify()).values():
            raise InstanceLost("The database differed from its template. Run the command again.")
        roles = {problem.problem_id: context.config.role(problem) for problem in context.problems}
    for problem_id, kinds in passes.items():
        for first, *others in kinds:
            if why := found.left_out.get(f"{problem_id}/{first}"):
                found.left_out |= {f"{problem_id}/{trial}": why for trial in others}
    if not found.searches:
        name, why = next(iter(found.left_out.items()))
        raise BadInput(f"No passing trial can be replayed under a group. {name}: {why}")
    found.problem_ids = {name for name, role in roles.items() if role in found.searches}
    found.replays = replays.count
    return found


def _passing_trials(run: RunFolder, info: RunInfo) -> dict[str, list[list[int]]]:
    """List each problem's passing trials, with those that made the same calls together."""
    if info.versions.get("erp") != ODOO.name or "template" not in info.versions:
        raise BadInput(
            f"{run.path} did not run on an Odoo that the harness started, so its trials cannot be "
            "replayed under other rights. Run the agent on a fixture or a backup."
        )
    if info.options.get("group"):
        raise BadInput(f"{run.path} ran under a group already. Name a run without --group.")
    passes = defaultdict[str, dict[str, list[int]]](dict)
    for result in run.results():
        if result.outcome == "pass":
            steps = [
                event.model_dump_json(include={"call", "asked", "reached"})
                for event in run.trace(result.problem_id, result.trial)
                if isinstance(event, CallEvent | WaitEvent)
            ]
            passes[result.problem_id].setdefault(digest_of(steps), []).append(result.trial)
    if not passes:
        raise BadInput(f"No trial passed in {run.path}, so it shows no rights to be enough.")
    return {problem_id: list(alike.values()) for problem_id, alike in passes.items()}


async def _learn_cases(
    context: RunContext,
    info: RunInfo,
    passes: dict[str, list[list[int]]],
    replays: Replays,
    found: FoundGroups,
) -> dict[str, list[Case]]:
    """Replay the passing trials with their roles' own rights, and return them by role."""
    log.info("replaying the passing trials to see which rights Odoo checks", trials=found.passing)
    problems = {problem.problem_id: problem for problem in context.problems}
    setups = {each.problem_id: each.setup for each in info.problems}
    cases = defaultdict[str, list[Case]](list)
    for problem_id, kinds in passes.items():
        problem = problems.get(problem_id)
        for trial, *_ in kinds:
            if problem is None:
                why = "The benchmark no longer has this problem."
            elif setups[problem_id] not in (None, problem_info(problem).setup):
                why = "The problem's set-up has changed. Run the agent again."
            elif context.config.role(problem) == ADMIN:
                why = "It ran as the administrator, who also grades. Give the problem a role."
            else:
                case, outcome = await replays.learn(problem, trial)
                if not outcome.difference:
                    cases[case.role].append(case)
                    continue
                why = _not_repeatable(outcome.difference)
            found.left_out[f"{problem_id}/{trial}"] = why
    return cases


async def _search_role(
    cases: Sequence[Case], replays: Replays, found: FoundGroups
) -> Search | None:
    """Search on a few cases and grade them all, and go on with those that fail until none does."""
    search, pending = Search(cases, replays.attempt), representatives(cases)
    passed_under = dict.fromkeys(cases)
    retried = set[tuple[Case, bool]]()
    while pending:
        role = cases[0].role
        log.info("taking rights away", role=role, trials=[case.name for case in pending][:10])
        for case, why in (await search.add(pending)).items():
            found.left_out[case.name] = f"With the rights that the other trials need, {why}."
        cases = [case for case in cases if case.name not in found.left_out]
        log.info("grading the trials under the group", role=role, trials=len(cases))
        pending, group = [], search.group
        for case in (case for case in cases if passed_under[case] != group):
            outcome = await replays.grade(case, group)
            if not outcome.difference:
                passed_under[case] = group
            elif unconfined := (await replays.grade(case, None)).difference:
                found.left_out[case.name] = _not_repeatable(unconfined)
            elif (case, outcome.in_verdict) in retried:
                found.left_out[case.name] = f"Under the group, {outcome.difference}."
            else:
                retried.add((case, outcome.in_verdict))
                case.graded |= outcome.in_verdict
                pending.append(case)
        served = [case for case in search.cases if case.name not in found.left_out]
        if not any(case.name not in found.left_out for case in cases):
            return None
        if served != search.cases:
            # Or the group would keep what only a trial that is left out needs.
            search.cases = served
            pending = pending or representatives(c for c in cases if c.name not in found.left_out)
    return search


def _not_repeatable(difference: str) -> str:
    return f"Even with the role's own rights, {difference} in a replay. Run the agent again."
