"""Starts both states, derives a problem from each piece of work, and writes the benchmark."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from erp_harness.authoring.deriving.folder import BenchmarkFolder, require_free, writing_benchmark
from erp_harness.authoring.deriving.outcome import Derived
from erp_harness.authoring.deriving.proving import Prover
from erp_harness.authoring.deriving.sampling import draw
from erp_harness.authoring.deriving.two_states import TwoStates, open_states
from erp_harness.core.concurrency import work_through
from erp_harness.core.errors import BadInput, InstanceLost
from erp_harness.core.settings.derive import DeriveOptions
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.storage import write_file
from erp_harness.erps.odoo.history.catalogue import Work, find_kinds, list_work
from erp_harness.erps.odoo.history.drafting import Drafter
from erp_harness.erps.odoo.history.steps import Skip
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.derivation import Derivation
from erp_harness.problems.fixture_paths import is_backup, is_built_in
from erp_harness.problems.problem import Problem
from erp_harness.runs.footprints import Footprints
from erp_harness.runs.hooks.runner import Hooks
from erp_harness.runs.seeding import EpisodeConfig

MOST_PROBLEMS = 20_000
SKIPPED_FILE = "skipped.txt"
_ATTEMPTS = 2

Listener = Callable[[Work, Skip | None, int], None]
"""Hears of each piece of work that was tried, and how many are still waiting."""


async def derive(options: DeriveOptions, listener: Listener = lambda *_: None) -> Derived:
    """Write the benchmark to `options.out`. If no problem is kept, nothing is written."""
    kinds = find_kinds(options.kinds)
    require_free(options.out)
    if options.sample and options.sample < len(kinds) and options.kinds:
        raise BadInput(f"--sample {options.sample} cannot cover {len(kinds)} kinds. Raise it.")
    async with AsyncExitStack() as stack:
        two = await open_states(options, stack)
        async with two.lease() as (instance, states):
            instance.account(options.role or "admin")
            work = [each for kind in kinds for each in await list_work(states, kind)]
        derived = Derived([kind.name for kind in kinds], work)
        _require_workable(derived, options)
        with writing_benchmark(options.out) as folder:
            await _Deriving(options, two, folder, derived, listener).run()
            if not derived.kept:
                lines = "\n".join(f"  {line}" for line in [*derived.skipped_lines()][:20])
                raise BadInput(f"None of the work gave a problem, so nothing was written:\n{lines}")
            folder.write_settings(_settings(options, folder, derived))
            text = "".join(f"{line}\n" for line in derived.skipped_lines())
            write_file(folder.path / SKIPPED_FILE, text or "Nothing was skipped.\n")
    return derived


def _require_workable(derived: Derived, options: DeriveOptions) -> None:
    if not derived.work:
        raise BadInput(
            f"No work of these kinds was done between {options.earlier} and {options.later}: "
            f"{', '.join(derived.kinds)}. Name other --kinds, or states that lie further apart."
        )
    if min(len(derived.work), options.sample or len(derived.work)) > MOST_PROBLEMS:
        raise BadInput(
            f"There are {len(derived.work):,} pieces of work, and the limit is {MOST_PROBLEMS:,} "
            "problems. Draw some with --sample."
        )


@dataclass
class _Deriving:
    options: DeriveOptions
    two: TwoStates
    folder: BenchmarkFolder
    derived: Derived
    listener: Listener
    _proved: dict[Work, Problem | None] = field(default_factory=dict)
    """Each problem that was written. Only those of a sample are held, to be given their weights."""
    _queue: deque[Work] = field(default_factory=deque)

    async def run(self) -> None:
        """Try the work. Where a drawn piece is skipped, the sample is drawn again without it."""
        derived, size = self.derived, self.options.sample
        while True:
            usable = [work for work in derived.work if work not in derived.skipped]
            chosen = draw(usable, size, self.options.seed) if size else dict.fromkeys(usable, 1)
            self._queue.extend(work for work in chosen if work not in self._proved)
            if not self._queue:
                break
            await work_through(self._queue, self.two.pool.size, self._worker)
        await self.two.require_clean()
        derived.kept = chosen
        for work, problem in self._proved.items():
            if work not in chosen:
                self.folder.remove(work.kind.name, work.problem_id)
            elif problem:
                self.folder.write(replace(problem, weight=chosen[work]))

    @asynccontextmanager
    async def _worker(self) -> AsyncIterator[Callable[[Work], Awaitable[None]]]:
        benchmark = BaseBenchmark()
        benchmark.fixture = self.options.earlier
        options = RunOptions(cache_dir=self.options.cache_dir)
        config = EpisodeConfig(
            benchmark, options, Hooks(BaseBenchmark, {}), Footprints(options.cache_dir)
        )

        async def try_work(work: Work) -> None:
            try:
                await self._prove(config, work)
            except Skip as skip:
                self.derived.skipped[work] = skip
            self.listener(work, self.derived.skipped.get(work), len(self._queue))

        try:
            yield try_work
        finally:
            await config.hooks.aclose()

    async def _prove(self, config: EpisodeConfig, work: Work) -> None:
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                async with self.two.lease() as (instance, states):
                    drafter = Drafter(states, instance, self.options.role, bool(self.options.mask))
                    drafted = await Prover(config, instance, drafter, self.folder).derive(work)
                break
            except InstanceLost:
                if not attempts_left:
                    raise
        self._proved[work] = drafted.problem if self.options.sample else None
        if drafted.has_written_source:
            self.derived.written_sources.add(work)
        if drafted.problem.footprint:
            self.derived.with_open_values.add(work)


def _settings(
    options: DeriveOptions, folder: BenchmarkFolder, derived: Derived
) -> dict[str, object]:
    """Return `benchmark.yaml`, with all that `run` needs to build the earlier state again."""
    flags = options.model_dump(
        include=set(Derivation.model_fields), exclude_defaults=True, mode="json"
    )
    if options.addons:
        flags["addons"] = [folder.reach(path) for path in options.addons]
    names: Sequence[str] = [Path(each).name for each in (options.earlier, options.later)]
    own_data = is_backup(options.earlier) or is_backup(options.later)
    return {
        "name": options.out.resolve().name,
        "description": f"The work that was done between {names[0]} and {names[1]}.",
        "fixture": options.earlier
        if is_built_in(options.earlier)
        else folder.reach(Path(options.earlier)),
        "derived": {"own_data": own_data, **flags, "not_tested": derived.not_tested()},
    }
