"""The two states of a company, and what tells the records of one from those of the other."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo

from erp_harness.erps.odoo.history.state import Row, State

_STATE_CHANGES = Path(__file__).with_name("state_changes.sql").read_text("utf-8")


def is_role(row: Row) -> bool:
    """Whether a contact or an account is that of one of the harness's roles."""
    return str(row.get("email")).endswith("@agents.example")


@dataclass(frozen=True)
class States:
    """Moments are text in UTC, such as `2026-03-02 09:15:00.25`, which sorts by time."""

    earlier: State
    later: State

    def in_company(self, company: int) -> Self:
        earlier, later = (each.in_company(company) for each in (self.earlier, self.later))
        return replace(self, earlier=earlier, later=later)

    async def old(self, model: str, id: int) -> Row:
        """Return a record of the later state as the earlier one has it, or `{}` if it is new."""
        was = await self.earlier.get(model, id) if await self.earlier.has_model(model) else {}
        # The accounts that the harness adds to a backup take ids that later records have too.
        if was and is_role(was) and not is_role(await self.later.get(model, id)):
            return {}
        return was

    async def as_seen(self, model: str, id: int) -> Row:
        """Return a record as an agent will find it: the old one, or else the new one."""
        return await self.old(model, id) or await self.later.get(model, id)

    async def posted_at(self, move: Row) -> str:
        """Return the moment at which an entry was first posted."""
        (found,) = await self.later.sql(_STATE_CHANGES, "account.move", move["id"])
        return str(found["first"] or move["create_date"])

    async def validated_at(self, picking: Row) -> str:
        """Return the moment at which a transfer was validated. Its own date can be edited."""
        (found,) = await self.later.sql(_STATE_CHANGES, "stock.picking", picking["id"])
        # Its chatter may have only an earlier change, if the last was made without tracking.
        return str(max(found["last"] or "", min(picking["date_done"], picking["write_date"])))

    def day_of(self, moment: str) -> date:
        zone = ZoneInfo(self.earlier.reader.facts.timezone)
        return datetime.fromisoformat(moment).replace(tzinfo=UTC).astimezone(zone).date()
