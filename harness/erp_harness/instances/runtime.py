"""Chooses between Docker and child processes."""

import asyncio
import functools
import sys
from typing import Literal

import structlog

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.instances.ownership import remove_abandoned_scratch

log = structlog.get_logger()

Runtime = Literal["docker", "local"]


async def choose_runtime(options: RuntimeOptions) -> Runtime:
    """Choose Docker or child processes. The first call also removes what ended runs left."""
    if options.runtime == "local" and options.odoo_image:
        raise BadInput("--odoo-image needs Docker. Leave it out, or leave out --runtime local.")
    return await asyncio.to_thread(_detect, "docker" if options.odoo_image else options.runtime)


@functools.cache
def _detect(wanted: str) -> Runtime:
    if wanted != "local":
        from erp_harness.instances.docker.engine import connect, engine_address, remove_leftovers

        try:
            connect()
        except MachineError as error:
            if wanted == "docker" or sys.platform != "linux":
                raise
            return _use("local", [], reason=str(error))
        return _use("docker", remove_leftovers(), engine=engine_address())
    if sys.platform != "linux":
        raise BadInput("--runtime local needs Linux. Start Docker and leave the flag out.")
    return _use("local", [], reason="asked for")


def _use(runtime: Runtime, removed: list[str], **details: str) -> Runtime:
    """Announce the chosen runtime, and finish removing what ended runs left."""
    log.info(f"runtime: {runtime}", **details)
    if removed := removed + remove_abandoned_scratch():
        log.info("removed what an earlier run left", removed=removed)
    return runtime
