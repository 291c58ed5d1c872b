"""Waiting for the person at the terminal."""

import asyncio
import os
import termios
import threading
from contextlib import suppress


async def enter_pressed() -> None:
    """Wait for Enter. Where there is no input, as under `nohup`, only a signal ends the wait."""
    loop, pressed = asyncio.get_running_loop(), asyncio.Event()

    if os.isatty(0):
        # An Enter pressed while Odoo was starting is not meant for this.
        termios.tcflush(0, termios.TCIFLUSH)

    def listen() -> None:
        # Not through `sys.stdin`, whose lock would keep Python from exiting.
        with suppress(OSError, RuntimeError):
            if os.read(0, 4096):
                loop.call_soon_threadsafe(pressed.set)

    threading.Thread(target=listen, daemon=True).start()
    await pressed.wait()
