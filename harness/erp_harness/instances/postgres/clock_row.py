"""The logged row that sets a database's clock for one trial. See `clock.sql`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path

import asyncpg

from erp_harness.instances.undo.log import UndoLog

CLOCK_RELATION = "erp_harness.business_clock"
INSTALL_CLOCK = Path(__file__).with_name("clock.sql").read_text("utf-8")
_SET = Path(__file__).with_name("set_clock.sql").read_text("utf-8")
_SKIP_IDS = Path(__file__).with_name("skip_ids.sql").read_text("utf-8")
_RESUME = f"""
    UPDATE {CLOCK_RELATION} SET offset_seconds = extract(epoch FROM set_to - pg_catalog.now())
"""


async def set_clock(log: UndoLog, moment: datetime) -> None:
    """Make the clock tick on from this moment, unless it was set before and shows a later one."""
    await log.execute_logged(_SET, moment)


async def place_clock(connection: asyncpg.Connection, moment: datetime | None) -> None:
    """In a database with no log, set the clock to any moment, or back to the server's own."""
    await connection.execute(f"DELETE FROM {CLOCK_RELATION}")
    if moment:
        await connection.execute(_SET, moment)


async def skip_ids(log: UndoLog, block: int, signal: str) -> None:
    """Make new rows take ids from a numbered block. The sequence `signal` is left alone."""
    sequences = log.origin.sequences
    names = [name for name in sequences if name.endswith("_id_seq") and name != signal]
    await log.connection.execute(_SKIP_IDS, names, [sequences[n].value for n in names], block)


async def resume_clock(log: UndoLog) -> None:
    """Make a clock that a bundle has set tick on from there, however old the bundle is."""
    await log.execute_logged(_RESUME)


@asynccontextmanager
async def clock_set_to(log: UndoLog, moment: datetime) -> AsyncIterator[None]:
    """Set the clock for a while. After an exception it stays so, until the next reset."""
    await set_clock(log, moment)
    yield
    await log.execute_logged(f"DELETE FROM {CLOCK_RELATION}")
