"""The stdin, stdout and stderr of a process in a container, as asyncio streams."""

import asyncio
import contextlib
import socket
import struct
import threading
from dataclasses import dataclass
from typing import Any

_FRAME = struct.Struct(">BxxxI")
"""The engine's header on each piece of output: which stream, and how long."""
_STDOUT = 1


@dataclass(frozen=True)
class Stdio:
    stdin: asyncio.StreamWriter
    stdout: asyncio.StreamReader
    stderr: asyncio.StreamReader
    _errors: asyncio.StreamWriter

    @classmethod
    async def over(cls, attached: Any) -> "Stdio":
        """Take over what the Docker SDK returns for an attach or an exec.

        That may be a socket, TLS, SSH or a named pipe, of which asyncio can serve only the first,
        so two threads pass the bytes on.
        """
        (near, far), (near_errors, far_errors) = socket.socketpair(), socket.socketpair()
        engine = socket_of(attached)
        receiver = threading.Thread(
            target=_split_stdout_and_stderr, args=(engine, far, far_errors), daemon=True
        )
        receiver.start()
        threading.Thread(
            target=_copy_input, args=(attached, engine, far, receiver), daemon=True
        ).start()
        stdout, stdin = await asyncio.open_connection(sock=near)
        stderr, errors = await asyncio.open_connection(sock=near_errors)
        return cls(stdin, stdout, stderr, errors)

    def close(self) -> None:
        self.stdin.transport.abort()
        self._errors.transport.abort()


def socket_of(stream: Any) -> Any:
    """The socket, with no timeout, behind what the Docker SDK returns for an attach or an exec."""
    raw = getattr(stream, "_sock", stream)
    with contextlib.suppress(AttributeError):
        raw.settimeout(None)
    return raw


def _split_stdout_and_stderr(engine: Any, stdout: socket.socket, stderr: socket.socket) -> None:
    def exactly(size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := engine.recv(size - len(data))):
                raise EOFError
            data += more
        return data

    with stderr, contextlib.suppress(OSError, EOFError, ValueError):
        while True:
            stream, size = _FRAME.unpack(exactly(_FRAME.size))
            (stdout if stream == _STDOUT else stderr).sendall(exactly(size))
    with contextlib.suppress(OSError):
        stdout.shutdown(socket.SHUT_WR)


def _copy_input(
    attached: Any, engine: Any, stdin: socket.socket, receiver: threading.Thread
) -> None:
    """Copy stdin to the engine until it ends, and then close the connection."""
    with contextlib.suppress(OSError, ValueError):
        while data := stdin.recv(256 * 1024):
            # Once the process has gone, its last output must still be passed on.
            with contextlib.suppress(OSError, ValueError):
                engine.sendall(data)
    with contextlib.suppress(OSError, AttributeError):
        engine.shutdown(socket.SHUT_RDWR)
    receiver.join(timeout=1)
    for end in (stdin, attached, engine):
        with contextlib.suppress(OSError):
            end.close()
