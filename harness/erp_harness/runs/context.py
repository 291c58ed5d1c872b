"""Sets a benchmark up to be worked on: its problems, and a pool of instances."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Facts
from erp_harness.core.settings.run import ContextOptions, RunOptions
from erp_harness.core.settings.selection import SelectionOptions
from erp_harness.erps.erp import Erp, Groups
from erp_harness.erps.in_memory import MemorySource, has_memory_erp
from erp_harness.erps.registry import IN_MEMORY, find_erp
from erp_harness.erps.sandboxes import sandbox_access, sandbox_source
from erp_harness.instances.instance import Instance, InstanceSource
from erp_harness.instances.pool import Pool
from erp_harness.instances.sandbox.safety import (
    require_own_accounts,
    require_own_keys,
    require_prefix,
)
from erp_harness.instances.sharing.pool import make_pool
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.generated import GeneratedBenchmark, PlannedProblem
from erp_harness.problems.loading import builtin_names, find_benchmark
from erp_harness.problems.problem import Problem
from erp_harness.runs.erp_version import require_version, require_version_to_start
from erp_harness.runs.footprints import Footprints
from erp_harness.runs.hooks.runner import Hooks
from erp_harness.runs.own_data import is_own_data, require_consent, with_settings_of
from erp_harness.runs.seeding import EpisodeConfig
from erp_harness.runs.selection import select_problems
from erp_harness.runs.static_checks import require_sound
from erp_harness.runs.timeline import Timeline

Preflight = Callable[[BaseBenchmark, Sequence[Problem]], Awaitable[None]]


@dataclass(frozen=True)
class RunContext:
    """A loaded benchmark, its selected problems, and the pool that they run on."""

    config: EpisodeConfig
    problems: Sequence[Problem]
    pool: Pool
    facts: Facts


def benchmark_target(options: SelectionOptions) -> str:
    if options.benchmark and options.env and options.benchmark != options.env:
        raise BadInput(f'Both "{options.benchmark}" and --env {options.env} are named. Keep one.')
    if target := options.benchmark or options.env:
        return target
    raise BadInput(f"Name a benchmark: {', '.join(builtin_names())}, or a file or folder of yours.")


def erp_of(benchmark: BaseBenchmark, options: ContextOptions) -> Erp:
    return IN_MEMORY if has_memory_erp(type(benchmark)) else find_erp(options.erp)


@asynccontextmanager
async def open_context(
    options: RunOptions,
    benchmark_class: type[BaseBenchmark] | None = None,
    preflight: Preflight | None = None,
    own_agent: bool = False,
) -> AsyncIterator[RunContext]:
    """Load the benchmark, check its problems, and start the pool.

    `preflight` sees the problems before anything is started, if they can be had without.
    `own_agent` says that an agent of the user's will work, and not only a built-in one.
    """
    benchmark_class = benchmark_class or find_benchmark(benchmark_target(options))
    in_memory = has_memory_erp(benchmark_class)
    _refuse_unusable_flags(options, in_memory)
    groups = _read_groups(options, in_memory)
    hooks = _build_hooks(benchmark_class, options)
    async with AsyncExitStack() as stack:

        async def open_pool(source: InstanceSource) -> Pool:
            trials = options.max_concurrency
            alone = hooks.uses_database or options.agent_image == "browser"
            pool = Pool(source, trials) if alone else make_pool(source, trials, options.instances)
            await stack.enter_async_context(pool)
            stack.push_async_callback(hooks.aclose)
            return pool

        pool = None
        if hooks.connects and not in_memory:
            fixture = options.fixture or benchmark_class.fixture
            pool = await open_pool(await _open_source(benchmark_class, options, fixture, stack))
            async with pool.lease() as instance:
                benchmark = await hooks.benchmark(instance)
        else:
            benchmark = await hooks.benchmark(None)
        problems = _selected_problems(benchmark, options)
        for problem in problems:
            hooks.verifier(problem)
        if options.external or in_memory:
            _refuse_schedules(problems)
        if is_own_data(options, benchmark):
            require_consent(options, options.model or options.user_model or options.judge_model)
        if options.erp_url:
            numbers = sandbox_access(options).numbers_documents
            require_prefix(problems, options.erp_prefix, numbers_documents=numbers)
        roles = {problem.role or benchmark.role for problem in problems}
        if own_agent and options.erp_url:
            require_own_keys(roles, options.agent_env)
        if preflight:
            await preflight(benchmark, problems)
        pool = pool or await open_pool(
            MemorySource(benchmark.memory)
            if in_memory
            else await _open_source(benchmark_class, options, benchmark.fixture, stack)
        )
        config = EpisodeConfig(benchmark, options, hooks, Footprints(options.cache_dir), groups)
        async with pool.lease() as instance:
            require_version(benchmark_class, instance.facts.erp, instance.facts.versions)
            for problem in problems:
                await Timeline(instance, problem, {}).require_playable()
            await erp_of(benchmark, options).validate(problems, instance.reader)
            await _require_roles(instance, roles, groups)
            if own_agent and options.erp_url:
                require_own_accounts(roles, instance)
            facts = instance.facts
        yield RunContext(config, problems, pool, facts)


async def load_problems(options: ContextOptions) -> Sequence[Problem]:
    """Load the selected problems. It starts an ERP only if the benchmark needs one for that."""
    hooks = _build_hooks(find_benchmark(benchmark_target(options)), options)
    if not hooks.connects:
        return _selected_problems(await hooks.benchmark(None), options)
    async with open_context(options.for_run()) as context:
        return context.problems


async def list_problems(options: ContextOptions) -> Sequence[Problem]:
    """Do as `load_problems`, but give only the outlines of problems that are costly to make."""
    kind = find_benchmark(benchmark_target(options))
    hooks = _build_hooks(kind, options)
    if issubclass(kind, GeneratedBenchmark) and kind.costly and not hooks.connects:
        return _planned_problems(await hooks.benchmark(None), options) or await load_problems(
            options
        )
    return await load_problems(options)


async def _open_source(
    benchmark: type[BaseBenchmark], options: RunOptions, fixture: str, stack: AsyncExitStack
) -> InstanceSource:
    if options.external:
        return await stack.enter_async_context(sandbox_source(options))
    options = with_settings_of(benchmark, options)
    await require_version_to_start(benchmark, options, fixture)
    return await find_erp(options.erp).require_server().source(options, fixture)


def _refuse_unusable_flags(options: ContextOptions, in_memory: bool) -> None:
    if options.external or in_memory:
        where = "on a sandbox" if options.external else "in memory"
        for name in filter(lambda name: getattr(options, name), ("fixture", "addons", "noise")):
            raise BadInput(f"--{name} is for an Odoo that the harness starts. This runs {where}.")
        options.reject_backup_flags()
    if options.external and in_memory:
        raise BadInput("This benchmark runs in memory, not on a sandbox. Leave out --erp-url.")


def _read_groups(options: RunOptions, in_memory: bool) -> Groups | None:
    if options.group is None:
        return None
    if options.external or in_memory or not (rights := find_erp(options.erp).rights):
        raise BadInput(
            "--group is for an Odoo that the harness starts. On a sandbox, install the addon, and "
            "give its group to the agent's account."
        )
    return rights.read_groups(options.group)


async def _require_roles(instance: Instance, roles: set[str], groups: Groups | None) -> None:
    for role in roles:
        instance.account(role)
    if groups:
        await groups.require_usable(instance, roles)


def _refuse_schedules(problems: Sequence[Problem]) -> None:
    if timed := [each.problem_id for each in problems if each.schedule is not None or each.today]:
        raise BadInput(
            f'{", ".join(timed[:20])}: a problem with a "schedule" or a "today" needs an ERP whose '
            "clock the harness can set. A sandbox or an ERP in memory has none. Choose other "
            "problems with --task-ids."
        )


def _selected_problems(benchmark: BaseBenchmark, options: ContextOptions) -> Sequence[Problem]:
    if options.fixture:
        benchmark.fixture = options.fixture
    planned = _planned_problems(benchmark, options)
    problems = benchmark.problems if planned is None else [each.make() for each in planned]
    require_sound(problems, erp_of(benchmark, options), benchmark.fixture)
    if getattr(options, "give_evidence", False) and not any(each.evidence for each in problems):
        raise BadInput('--give-evidence would change nothing: no problem has "evidence".')
    return select_problems(problems, options) if planned is None else problems


def _planned_problems(
    benchmark: BaseBenchmark, options: ContextOptions
) -> list[PlannedProblem] | None:
    """Select among a generated benchmark's problems before any is made."""
    if options.level and options.level not in benchmark.levels:
        advice = f"Take {', '.join(benchmark.levels)}." if benchmark.levels else "Leave it out."
        raise BadInput(f'--level: this benchmark has no level "{options.level}". {advice}')
    if options.level and benchmark.level != options.level:
        raise BadInput(f"--level: {type(benchmark).__name__}() must pass `level` on to its parent.")
    planned = benchmark.planned_problems() if isinstance(benchmark, GeneratedBenchmark) else None
    return None if planned is None else select_problems(planned, options)


def _build_hooks(benchmark_class: type[BaseBenchmark], options: ContextOptions) -> Hooks:
    given = {name: getattr(options, name) for name in ("seed", "problem_seed", "level", "tau_dir")}
    return Hooks(benchmark_class, {**given, "split": options.task_split})
