"""Runs the two states of a company: a pool of the earlier one, and one server of the later."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from erp_harness.core.concurrency import both
from erp_harness.core.errors import BadInput, InstanceDirty
from erp_harness.core.settings.derive import DeriveOptions
from erp_harness.erps.odoo.history.lineage import require_succession
from erp_harness.erps.odoo.history.placeholders import align_placeholders
from erp_harness.erps.odoo.history.state import State
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.erps.odoo.source import odoo_source
from erp_harness.instances.instance import Instance
from erp_harness.instances.pool import Pool
from erp_harness.instances.sharing.pool import usable_cores
from erp_harness.problems.fixture_paths import fixture_file, is_backup
from erp_harness.problems.problem import Problem


@dataclass(frozen=True)
class TwoStates:
    pool: Pool
    _states: States

    @asynccontextmanager
    async def lease(self) -> AsyncIterator[tuple[Instance, States]]:
        """Lend an instance of the earlier state, with states that read the earlier one from it."""
        async with self.pool.lease() as instance:
            await instance.seed(Problem())
            earlier = replace(self._states.earlier, reader=instance.reader)
            yield instance, replace(self._states, earlier=earlier)

    async def require_clean(self) -> None:
        """Raise `InstanceDirty` if one problem's rows may have been there for another."""
        if "dirty" in (await self.pool.verify()).values():
            raise InstanceDirty("A database was not clean after a reset. Run the command again.")


async def open_states(options: DeriveOptions, stack: AsyncExitStack) -> TwoStates:
    """Build and start both states. Raises `BadInput` unless the later follows from the earlier."""
    names = options.earlier, options.later
    continued = _is_continued(*names)
    first, last = await both(*(odoo_source(options, name) for name in names))
    if first.template.key == last.template.key:
        raise BadInput(f"{names[0]} and {names[1]} are the same state. Name a later one second.")
    versions = [source.template.manifest.version.name for source in (first, last)]
    if versions[0] != versions[1]:
        raise BadInput(
            f"{names[0]} is of {versions[0]}, and {names[1]} of {versions[1]}. Take two states "
            "from the same side of the upgrade."
        )
    size = options.instances or usable_cores()
    pool = await stack.enter_async_context(Pool(first, size))

    async def start_later() -> State:
        instance = await last.start()
        stack.push_async_callback(instance.close)
        return await State.of(instance.reader)

    async def start_earlier() -> State:
        async with pool.lease() as instance:
            return await State.of(instance.reader)

    earlier, later = await both(start_earlier(), start_later())
    if options.mask:
        later = replace(later, reword=await align_placeholders(earlier, later, options.mask))
    states = States(earlier, later)
    await require_succession(states, *names, continued)
    return TwoStates(pool, states)


def _is_continued(earlier: str, later: str) -> bool:
    """Whether both are fixtures, and the later one begins with the steps of the earlier."""
    for name in (earlier, later):
        if not is_backup(name):
            fixture_file(name, Path())
    if is_backup(earlier) or is_backup(later):
        return False
    first, last = load_fixture(earlier).steps, load_fixture(later).steps
    if len(last) < len(first) and first[: len(last)] == last:
        raise BadInput(
            f"The states are in the wrong order: {earlier} has the steps of {later}, and more. "
            "Name the earlier one first."
        )
    return last[: len(first)] == first
