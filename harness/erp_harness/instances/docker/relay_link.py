"""Many TCP connections carried over one byte stream.

Both ends of the relay run this file. The end in the container gets it as `python3 -c`, so it may
import the standard library only.
"""

import asyncio
import contextlib
import socket
import struct
import sys
from collections.abc import Awaitable, Callable
from functools import partial

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Connect = Callable[[], Awaitable[Streams]]

HEADER = struct.Struct(">IBI")
"""A frame starts with its connection's number, its kind and its length."""
HELLO, OPEN, DATA, TAKEN, END, RESET = range(6)

FRAME_BYTES = 64 * 1024
WINDOW = 4
"""Frames that one connection may have under way. A stalled one so never holds up the others."""
LINGER_SECONDS = 1
MAX_CONNECTIONS = 256
"""Further ones wait in the listening socket's queue."""


class _Connection:
    def __init__(self) -> None:
        self.inbox: asyncio.Queue[bytes] = asyncio.Queue()
        self.window = asyncio.Semaphore(WINDOW)


class Link:
    """One end of the stream. `connect` is called for each connection that the other end opens."""

    def __init__(self, streams: Streams, connect: Connect | None = None) -> None:
        self._reader, self._writer = streams
        self._connect = connect
        self._open: dict[int, tuple[_Connection, asyncio.Task[None]]] = {}
        self._count = 0
        self.greeted = asyncio.Event()

    def greet(self) -> None:
        self._send_frame(0, HELLO)

    def carry(self, connect: Connect) -> asyncio.Task[None]:
        """Join a connection at this end to a new one at the other."""
        self._count += 1
        self._send_frame(self._count, OPEN)
        return self._start_connection(self._count, connect)

    async def run(self) -> None:
        """Deliver frames until the stream ends, and then close every connection."""
        try:
            with contextlib.suppress(asyncio.IncompleteReadError, OSError):
                while True:
                    number, kind, size = HEADER.unpack(await self._reader.readexactly(HEADER.size))
                    self._handle_frame(number, kind, await self._reader.readexactly(size))
        finally:
            tasks = [task for _, task in self._open.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _handle_frame(self, number: int, kind: int, data: bytes) -> None:
        if kind == HELLO:
            self.greeted.set()
        elif kind == OPEN and self._connect:
            self._start_connection(number, self._connect)
        elif number in self._open:
            connection, task = self._open[number]
            if kind == TAKEN:
                connection.window.release()
            elif kind == RESET:
                task.cancel()
            else:
                connection.inbox.put_nowait(data)

    def _send_frame(self, number: int, kind: int, data: bytes = b"") -> None:
        if not self._writer.is_closing():
            self._writer.write(HEADER.pack(number, kind, len(data)) + data)

    def _start_connection(self, number: int, connect: Connect) -> asyncio.Task[None]:
        connection = _Connection()
        task = asyncio.create_task(self._join(number, connection, connect))
        self._open[number] = connection, task
        task.add_done_callback(lambda _: self._open.pop(number))
        return task

    async def _join(self, number: int, connection: _Connection, connect: Connect) -> None:
        """Copy one connection's data in both directions until it ends."""
        try:
            reader, writer = await connect()
        except OSError:
            self._send_frame(number, RESET)
            return
        outward = asyncio.create_task(self._outward(number, connection, reader))
        try:
            delivered = await self._inward(number, connection, writer)
            if delivered:
                await outward
            else:
                # What this end said before it hung up, such as a refusal, should still arrive.
                await asyncio.wait([outward], timeout=LINGER_SECONDS)
                self._send_frame(number, RESET)
        finally:
            outward.cancel()
            writer.close()

    async def _outward(
        self, number: int, connection: _Connection, reader: asyncio.StreamReader
    ) -> None:
        """Send a local connection's data to the other end."""
        with contextlib.suppress(OSError):
            while data := await reader.read(FRAME_BYTES):
                await connection.window.acquire()
                self._send_frame(number, DATA, data)
        self._send_frame(number, END)

    async def _inward(
        self, number: int, connection: _Connection, writer: asyncio.StreamWriter
    ) -> bool:
        """Write the other end's data to a local connection. Return False if that has closed."""
        try:
            while data := await connection.inbox.get():
                writer.write(data)
                await writer.drain()
                self._send_frame(number, TAKEN)
            writer.write_eof()
        except OSError:
            return False
        return True


async def listen(link: Link, listener: socket.socket, limit: int = MAX_CONNECTIONS) -> None:
    """Carry the connections that arrive at `listener`, at most `limit` at a time."""
    listener.setblocking(False)
    free = asyncio.Semaphore(limit)
    while True:
        await free.acquire()
        client, _ = await asyncio.get_running_loop().sock_accept(listener)
        task = link.carry(partial(asyncio.open_connection, sock=client))
        task.add_done_callback(lambda _: free.release())


async def stdio_streams() -> Streams:
    """This process's own stdin and stdout."""
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(reader)
    await loop.connect_read_pipe(lambda: protocol, sys.stdin)
    transport, _ = await loop.connect_write_pipe(asyncio.Protocol, sys.stdout)
    return reader, asyncio.StreamWriter(transport, protocol, None, loop)


async def serve(port: int) -> None:
    """Carry connections to a loopback port over stdin and stdout, until stdin closes."""
    link = Link(await stdio_streams())
    with socket.create_server(("127.0.0.1", port), backlog=1024) as listener:
        listening = asyncio.create_task(listen(link, listener))
        link.greet()
        await link.run()
        listening.cancel()
