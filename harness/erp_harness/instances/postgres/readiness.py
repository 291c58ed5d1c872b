"""Waits for a real reply: a published port accepts connections before its server listens."""

import asyncio
from collections.abc import Awaitable, Callable

from erp_harness.core.errors import MachineError
from erp_harness.instances.host import Process

_PATIENCE_SECONDS = 300


async def wait_until_ready(
    name: str,
    process: Process,
    probe: Callable[[], Awaitable[object]],
    not_yet: tuple[type[Exception], ...],
) -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + _PATIENCE_SECONDS
    while process.running:
        try:
            await probe()
            return
        except not_yet as error:
            if loop.time() > deadline:
                raise MachineError(
                    f"{name} did not answer within {_PATIENCE_SECONDS} s ({error!r}). "
                    f"Its last lines:\n{process.output.text()}"
                ) from error
        await asyncio.wait([process.status], timeout=0.05)
    raise MachineError(
        f"{name} ended with status {process.status.result()} as it started. "
        f"Its last lines:\n{process.output.text()}"
    )
