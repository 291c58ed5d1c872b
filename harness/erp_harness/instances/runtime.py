"""Chooses between Docker and child processes."""

import asyncio
import functools
import sys
from typing import Literal

import structlog

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.instances.local.scratch import remove_abandoned_scratch

log = structlog.get_logger()

Runtime = Literal["docker", "local"]


async def choose_runtime(options: RuntimeOptions) -> Runtime:
    """Choose Docker or child processes. The first call also removes what ended runs left."""
    if options.runtime == "local" and options.odoo_image:
        raise BadInput("--odoo-image needs Docker. Leave it out, or leave out --runtime local.")
    return await asyncio.to_thread(_choose, "docker" if options.odoo_image else options.runtime)


@functools.cache
def _choose(wanted: str) -> Runtime:
    reason = "asked for"
    if wanted != "local":
        from erp_harness.instances.docker.engine import connect, engine_address
        from erp_harness.instances.docker.leftovers import remove_leftovers

        try:
            connect()
        except MachineError as error:
            if wanted == "docker" or sys.platform != "linux":
                raise
            reason = str(error)
        else:
            log.info("runtime: docker", engine=engine_address())
            _report(remove_leftovers() + remove_abandoned_scratch())
            return "docker"
    if sys.platform != "linux":
        raise BadInput("--runtime local needs Linux. Start Docker and leave the flag out.")
    log.info("runtime: local", reason=reason)
    _report(remove_abandoned_scratch())
    return "local"


def _report(removed: list[str]) -> None:
    if removed:
        log.info("removed what an earlier run left", removed=removed)
