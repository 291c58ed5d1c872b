"""The person who asks for the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from erp_harness.core.trace import Consent, MessageEvent


@dataclass(frozen=True)
class Turn:
    text: str
    done: bool = False
    """The user has left. The text, if any, is still delivered."""
    consent: Consent | None = None


class OutOfTurns(Exception):
    """The agent has sent more messages than the user answers, which fails its trial."""


class User(Protocol):
    """One side of one conversation. It raises `ProviderError` when it cannot go on."""

    async def open(self) -> str: ...

    async def reply(self, text: str) -> Turn: ...

    async def resume(self, messages: Sequence[MessageEvent]) -> None:
        """In place of `open`: take up a conversation in which these messages were exchanged."""
