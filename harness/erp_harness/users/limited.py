"""Holds any user to `max_turns`."""

from erp_harness.core.user import OutOfTurns, Turn, User


class LimitedUser:
    def __init__(self, user: User, max_turns: int) -> None:
        self._user = user
        self._max_turns = max_turns
        self._turns = 0

    async def open(self) -> str:
        return await self._user.open()

    async def reply(self, text: str) -> Turn:
        self._turns += 1
        if self._turns > self._max_turns:
            raise OutOfTurns(f"more than {self._max_turns} messages to the user (max_turns)")
        return await self._user.reply(text)
