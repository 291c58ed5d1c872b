"""Gets the chosen runtime's Odoo and Postgres ready, building or downloading what is missing."""

from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.hosts import Stack
from erp_harness.instances.cache import mark_in_use
from erp_harness.instances.runtime import choose_runtime


async def prepare_stack(options: RuntimeOptions) -> Stack:
    mark_in_use(options.cache_dir)
    if await choose_runtime(options) == "docker":
        from erp_harness.erps.odoo.runtimes.docker import docker_stack

        return await docker_stack(options)
    from erp_harness.erps.odoo.runtimes.local import local_stack

    return await local_stack(options)
