"""Reaches a port in a container through the engine's API alone, so it needs no network."""

import asyncio
import inspect
import socket
from contextlib import AsyncExitStack

from erp_harness.instances.docker import relay_link
from erp_harness.instances.docker.host import ContainerHost
from erp_harness.instances.docker.stdio import Stdio
from erp_harness.instances.host import Port

_FAR_END = """
async def serve(port):
    await Link(await stdio_streams(), partial(asyncio.open_connection, "127.0.0.1", port)).run()

asyncio.run(serve(int(sys.argv[1])))
"""


async def tunnelled(exits: AsyncExitStack, host: ContainerHost, number: int) -> Port:
    """Forward a new port on the harness's loopback to a port in the container."""
    source = inspect.getsource(relay_link) + _FAR_END
    execution = await host.execute(["python3", "-ISc", source, str(number)], {})
    stdio = await Stdio.over(execution.stream)
    exits.callback(stdio.close)
    listener = exits.enter_context(socket.create_server(("127.0.0.1", 0)))
    link = relay_link.Link((stdio.stdout, stdio.stdin))

    async def carry() -> None:
        listening = asyncio.create_task(relay_link.listen(link, listener))
        try:
            await link.run()
        finally:
            # Callers are then refused, and do not wait for a container that has gone.
            listening.cancel()
            await asyncio.wait([listening])
            listener.close()

    async def hang_up() -> None:
        carrying.cancel()
        await asyncio.wait([carrying])

    carrying = asyncio.create_task(carry())
    exits.push_async_callback(hang_up)
    return Port("127.0.0.1", number, f"127.0.0.1:{listener.getsockname()[1]}")
