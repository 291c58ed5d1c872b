"""Odoo keeps query results in memory, and drops them when a row appears in a signalling table."""

from pathlib import Path

import asyncpg

from erp_harness.erps.odoo.versions import Version

_SIGNALS = Path(__file__).with_name("signals.sql")


async def clearing_statement(
    database: "asyncpg.Connection[asyncpg.Record]", version: Version
) -> str:
    """The statement that makes Odoo drop every cache that can hold something from the database."""
    statements = await database.fetch(
        _SIGNALS.read_text(encoding="utf-8"), version.cache_signals, version.series
    )
    return ";".join(statement for (statement,) in statements)
