"""What `run.json` says of a run, and whether a resumed run is still the same one."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Protocol

from erp_harness.core.calls import Json
from erp_harness.core.secret_fields import mask_text
from erp_harness.core.settings.base import VerdictNeutral
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.registry import DEFAULT_ERP
from erp_harness.problems.digest import digest_of, problem_digest
from erp_harness.problems.generated import GeneratedBenchmark
from erp_harness.problems.problem import Problem
from erp_harness.runs.context import RunContext
from erp_harness.runs.formats import ProblemInfo, RunInfo
from erp_harness.runs.limits import OVERRIDING, overriding_flags
from erp_harness.runs.own_data import is_own_data
from erp_harness.runs.stored_options import stored_options


class NamedAgent(Protocol):
    """What `run.json` says of whoever does the work."""

    @property
    def name(self) -> str: ...

    @property
    def versions(self) -> dict[str, str]: ...

    @property
    def runs_code(self) -> bool | None:
        """As far as the harness can tell. --runs-code comes first."""


def describe_run(context: RunContext, agent: NamedAgent, num_trials: int) -> RunInfo:
    benchmark, options, facts = context.config.benchmark, context.config.options, context.facts
    versions = {"erp-harness": version("erp-harness"), "erp": facts.erp, **facts.versions}
    versions["today"] = facts.today.isoformat()
    if facts.template:
        versions["template"] = facts.template
    if flags := overriding_flags(options, context.problems):
        versions[OVERRIDING] = " ".join(flags)
    if context.config.groups:
        versions["group"] = context.config.groups.digest
    planned = benchmark.planned_problems() if isinstance(benchmark, GeneratedBenchmark) else None
    every, selected = (
        Counter(problem.family or "" for problem in some)
        for some in (planned or benchmark.problems, context.problems)
    )
    return RunInfo(
        benchmark=benchmark.name or type(benchmark).__name__,
        benchmark_version=str(benchmark.version),
        agent=mask_text(agent.name),
        runs_code=options.runs_code == "yes" if options.runs_code else agent.runs_code,
        started=datetime.now(UTC),
        num_trials=num_trials,
        problems=[problem_info(p, context.config.hooks.code(p)) for p in context.problems],
        options=stored_options(options.model_dump(mode="json")),
        versions=versions | benchmark_rules(context) | agent.versions,
        own_data=is_own_data(options, benchmark),
        derived=benchmark.derived is not None,
        not_tested=benchmark.derived.not_tested if benchmark.derived else [],
        left_out=dict(every - selected),
    )


def problem_info(problem: Problem, hooks: str | None = None) -> ProblemInfo:
    """Describe a problem for `run.json`. `hooks` is the digest of the benchmark's code."""
    digest = problem_digest(problem)
    return ProblemInfo(
        problem_id=problem.problem_id,
        digest=digest_of([digest, hooks]) if hooks else digest,
        # Stored runs have it in this spelling, whichever ERP they ran on.
        setup=digest_of([*DEFAULT_ERP.seed_steps(problem), *filter(None, [problem.schedule])]),
        family=problem.family,
        difficulty=problem.difficulty,
        weight=problem.weight,
    )


def benchmark_rules(context: RunContext) -> dict[str, str]:
    """What the benchmark lays down for all its problems, as one of a run's versions."""
    benchmark = context.config.benchmark
    tools = [(tool.name, tool.description, tool.parameters) for tool in benchmark.tools or ()]
    shared = [benchmark.role, benchmark.policy, benchmark.guards, tools]
    return {"role, policy and tools": digest_of(shared)}


def option_differences(old: Mapping[str, Json], new: Mapping[str, Json]) -> list[str]:
    """List the changed options that can affect a verdict. One not listed had its default."""
    defaults = RunOptions().model_dump(mode="json")
    if not old.get("model") and not new.get("model"):
        # It has no effect then, and stored runs list 0 where none was given.
        old = {**old, "temperature": new.get("temperature")}
    found = []
    for name, field in RunOptions.model_fields.items():
        values = [options.get(name, defaults[name]) for options in (old, new)]
        if VerdictNeutral not in field.metadata and values[0] != values[1]:
            was, now = ("not given" if value is None else repr(value) for value in values)
            found.append(f"--{name.replace('_', '-')} was {was} and is {now}")
    return found


def differences(old: RunInfo, new: RunInfo) -> list[str]:
    found = option_differences(old.options, new.options)
    if {old.runs_code, new.runs_code} == {True, False}:
        found.append("only one of the agents can run code")
    if old.caller_driven != new.caller_driven:
        found.append(f"it was made by {'`serve` or `Env`' if old.caller_driven else '`run`'}")
    was = {"benchmark version": old.benchmark_version, **old.versions}
    now = {"benchmark version": new.benchmark_version, **new.versions}
    found += [
        "the agent's code has been edited"
        if name == "agent_code" and name in was and name in now
        else f"{name} was {was.get(name)} and is {now.get(name)}"
        for name in was | now
        if was.get(name) != now.get(name)
    ]
    before, after = ({p.problem_id: p.digest for p in run.problems} for run in (old, new))
    if changed := [name for name in before | after if before.get(name) != after.get(name)]:
        found.append(f"{len(changed)} of the problems differ, {changed[0]} among them")
    return found
