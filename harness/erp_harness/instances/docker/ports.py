"""Reaches a port in a container: published if that works, or else tunnelled through the engine.

A port is only ever published on the loopback of the engine's machine. That is not the harness's
own if the engine is remote, or if the harness runs in a container beside the engine's socket.
"""

import asyncio
import inspect
import secrets
import socket
from contextlib import AsyncExitStack, closing
from urllib.parse import urlsplit

import structlog

from erp_harness.core.errors import MachineError
from erp_harness.instances.docker import relay_link
from erp_harness.instances.docker.engine import ask_engine, engine_address
from erp_harness.instances.docker.host import ContainerHost
from erp_harness.instances.docker.stdio import Stdio
from erp_harness.instances.host import Port

log = structlog.get_logger()

_ANSWER_ONCE = """
import socket, sys
with socket.create_server(("0.0.0.0", int(sys.argv[1]))) as server:
    print("listening", flush=True)
    client = server.accept()[0]
    client.sendall(sys.argv[2].encode())
    client.recv(1)
"""
_PROBE_SECONDS = 3
# Whether published ports were found to be reachable, by the engine's address.
_reachable: dict[str, bool] = {}
_FAR_END = """
async def serve(port):
    await Link(await stdio_streams(), partial(asyncio.open_connection, "127.0.0.1", port)).run()

asyncio.run(serve(int(sys.argv[1])))
"""


def may_be_reachable() -> bool:
    """Whether it is worth publishing ports: the engine is local, and no test has failed."""
    address = engine_address()
    nearby = urlsplit(address).hostname in (None, ".", "localhost", "127.0.0.1")
    return _reachable.get(address, nearby and not address.startswith("ssh:"))


async def published_port(host: ContainerHost, number: int) -> Port:
    bindings = await ask_engine("publish a port", lambda api: api.port(host.id, number))
    if not bindings:
        raise MachineError("A container ended as it started. See `docker events` for why.")
    return Port("0.0.0.0", number, f"127.0.0.1:{bindings[0]['HostPort']}")


async def reachable(host: ContainerHost, port: Port) -> bool:
    """Whether the harness reaches this container at a published port. It is tested only once."""
    address = engine_address()
    if address not in _reachable:
        _reachable[address] = await _is_port_reachable(host, port)
        if not _reachable[address]:
            log.info("published ports cannot be reached from here, so calls go through the engine")
    return _reachable[address]


async def _is_port_reachable(host: ContainerHost, port: Port) -> bool:
    word = secrets.token_hex(8)
    probe = await host.start(["python3", "-ISc", _ANSWER_ONCE, str(port.number), word], {}, "KILL")
    try:
        while probe.running and not probe.output.text():
            await asyncio.sleep(0.01)
        async with asyncio.timeout(_PROBE_SECONDS):
            reader, writer = await asyncio.open_connection(*port.address.split(":"))
            with closing(writer):
                return await reader.readexactly(len(word)) == word.encode()
    except (OSError, EOFError):
        return False
    finally:
        await probe.stop()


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

    carrying = asyncio.create_task(carry())
    exits.push_async_callback(asyncio.wait, [carrying])
    exits.callback(carrying.cancel)
    return Port("127.0.0.1", number, f"127.0.0.1:{listener.getsockname()[1]}")
