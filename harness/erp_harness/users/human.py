"""Whoever is at the terminal plays the user."""

import asyncio
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future

from erp_harness.core.errors import BadInput
from erp_harness.core.trace import MessageEvent
from erp_harness.core.user import Turn
from erp_harness.users.llm import STOP

_TERMINAL = threading.Lock()


class HumanUser:
    def __init__(self, problem_id: str, instruction: str) -> None:
        self._problem_id = problem_id
        self._instruction = instruction

    async def open(self) -> str:
        line = await self._ask(f"Your part:\n{self._instruction}\n(Type {STOP} to leave.)")
        if not line:
            raise BadInput("--user-strategy human reads from standard input, which has ended.")
        return line.replace(STOP, "").strip()

    async def resume(self, messages: Sequence[MessageEvent]) -> None:
        """Nothing to do: the person remembers."""

    async def reply(self, text: str) -> Turn:
        line = await self._ask(f"Agent: {text}")
        return Turn(line.replace(STOP, "").strip(), done=not line or STOP in line)

    async def _ask(self, shown: str) -> str:
        """Show a text on the terminal, and wait for the line that the person types."""
        # An agent's control characters must not drive the terminal.
        plain = "".join(c if c.isprintable() or c == "\n" else " " for c in shown)
        typed: Future[str] = Future()
        # Not asyncio's own threads, which an interrupted program waits for as it exits.
        asking = (f"\n[{self._problem_id}] {plain}\nYou: ", typed)
        threading.Thread(target=_read_line, args=asking, daemon=True).start()
        return await asyncio.wrap_future(typed)


def _read_line(shown: str, typed: Future[str]) -> None:
    """Print a prompt and put the typed line into the future. One trial asks at a time."""
    with _TERMINAL:
        if typed.set_running_or_notify_cancel():
            try:
                print(shown, end="", file=sys.stderr, flush=True)
                typed.set_result(sys.stdin.readline())
            except (OSError, ValueError) as error:
                typed.set_exception(BadInput(f"Cannot read from standard input: {error}"))
