"""The time zone and the business date that suit a restored backup."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import asyncpg

_ZONES = """
    SELECT tz FROM res_users u JOIN res_partner p ON p.id = u.partner_id
    WHERE u.active AND NOT u.share GROUP BY tz ORDER BY count(*) DESC, tz
"""
_STAMPED = """
    SELECT attrelid::regclass::text FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
      AND attname = 'write_date' AND atttypid = 'timestamp'::regtype
"""


async def business_date(database: asyncpg.Connection, chosen: date | None) -> tuple[date, str]:
    """Return the chosen date or the day after the last write, and most of the staff's time zone.

    On that day, what was due is still due, no record lies in the future, and every run agrees.
    """
    known = available_timezones()
    timezone = next((zone for (zone,) in await database.fetch(_ZONES) if zone in known), "UTC")
    if chosen:
        return chosen, timezone
    tables = await database.fetch(_STAMPED)
    each = " UNION ALL ".join(f"SELECT max(write_date) FROM ONLY {table}" for (table,) in tables)
    last: datetime = await database.fetchval(f"SELECT max(max) FROM ({each}) writes")
    return last.replace(tzinfo=UTC).astimezone(ZoneInfo(timezone)).date() + timedelta(1), timezone
