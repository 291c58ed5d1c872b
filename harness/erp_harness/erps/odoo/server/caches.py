"""Odoo keeps query results in memory, and drops them when a row appears in a signalling table."""

from pathlib import Path

import asyncpg

UNLOGGED = "^orm_signaling_(?!registry)"
"""Odoo compares their last id with the one it saw, so they may never go back."""

REGISTRY = "public.orm_signaling_registry"
"""A row here means that the models in Odoo's memory have changed."""

_SIGNALS = Path(__file__).with_name("signals.sql")


async def clearing_statement(database: "asyncpg.Connection[asyncpg.Record]") -> str:
    """The statement that makes Odoo drop every cache that can hold something from the database."""
    statements = await database.fetch(_SIGNALS.read_text(encoding="utf-8"), UNLOGGED)
    return ";".join(statement for (statement,) in statements)
