"""Masks chosen fields of a restored backup, and the copies that Odoo has made of their values."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import asyncpg
import structlog

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.odoo.backup.pseudonyms import Pseudonyms
from erp_harness.instances.postgres.reader import decode_json
from erp_harness.instances.undo.images import quoted

log = structlog.get_logger()

_COLUMNS = Path(__file__).with_name("columns.sql")
_Edit = Callable[[str], str]
_TRACKING = "mail_tracking_value"
# Odoo's technical tables, which a customer called "Sale" must not rewrite.
_TECHNICAL_TABLE = re.compile(
    r"(ir_(?!attachment$|logging$|filters$|mail_server$)|orm_|res_(groups|country|currency|lang)"
    r"|uom_|decimal_precision$|mail_(template|message_subtype)$|account_report)"
)
_TECHNICAL_COLUMN = re.compile(
    r"(.*_)?(model|model_name|domain|formula)|res_field|parent_path|store_fname|checksum|mimetype"
    r"|code|code_store|sequence_prefix|alias_defaults|field_info|.*_definition"
)
_TEXT_KINDS = (None, "char", "text", "html", "json", "properties")
_QUANTITIES = ("integer", "float", "monetary", "date", "datetime", "boolean", "binary")
_BLANK = {"date": "'1970-01-01'", "timestamp": "'1970-01-01'", "bool": "false", "bytea": "''"}
_EMPTY_FILES = """
    UPDATE ir_attachment
    SET store_fname = NULL, db_datas = NULL, index_content = NULL, checksum = NULL, file_size = 0
    WHERE type = 'binary' AND url IS NULL AND coalesce(res_model, '') NOT LIKE 'ir.ui.%'
"""


class Column(NamedTuple):
    table: str
    name: str
    type: str | None
    required: bool
    kind: str | None
    """The type of Odoo's field."""
    model: str | None
    field_id: int | None

    @property
    def is_text(self) -> bool:
        return self.type in ("text", "varchar", "jsonb", "json") and self.kind in _TEXT_KINDS

    @property
    def is_technical(self) -> bool:
        return bool(_TECHNICAL_TABLE.match(self.table) or _TECHNICAL_COLUMN.fullmatch(self.name))


async def mask(database: asyncpg.Connection, fields: Sequence[str]) -> None:
    """Mask the fields given as `model.field`, and every copy of their text in the database."""
    columns = [Column(*row) for row in await database.fetch(_COLUMNS.read_text("utf-8"))]
    chosen = [_column(field, columns) for field in fields]
    tracked = any(column.table == _TRACKING for column in columns)
    await decode_json(database)
    async with database.transaction():
        values = []
        for column in chosen:
            if column.is_text:
                values += [(column.name, text) for text in await _values(database, column, tracked)]
            else:
                await _blank(database, column, tracked)
        pseudonyms = Pseudonyms(values)
        tables: dict[str, dict[Column, _Edit]] = defaultdict(dict)
        for column in columns:
            if column.is_text and (column in chosen or not column.is_technical):
                edit = pseudonyms.of if column in chosen else pseudonyms.within
                tables[column.table][column] = edit
        rows = [await _mask_table(database, edits) for edits in tables.values()]
        # Nothing can tell what a PDF or a photograph shows.
        await database.execute(_EMPTY_FILES)
    log.info("masked the backup", values=len(values), rows=sum(rows))


def _column(field: str, columns: Sequence[Column]) -> Column:
    """Find the column for a value of --mask. Raises `BadInput` if it cannot be masked."""
    owner, _, name = field.strip().rpartition(".")
    siblings = {c.name: c for c in columns if c.table == table_of(owner)}
    if not siblings:
        hint = did_you_mean(owner, {c.model for c in columns if c.model}) if owner else ""
        raise BadInput(
            f"--mask {field}: name a model and its field, as in res.partner.email. {hint}".strip()
        )
    if name not in siblings:
        hint = did_you_mean(name, siblings)
        raise BadInput(f'--mask {field}: {owner} stores no "{name}". {hint}')
    column = siblings[name]
    if not (column.is_text or column.kind in _QUANTITIES) or name == "id":
        raise BadInput(f"--mask {field}: only text, numbers, dates and files can be masked.")
    return column


async def _values(database: asyncpg.Connection, column: Column, tracked: bool) -> list[str]:
    """A column's distinct texts, with the earlier ones that Odoo's chatter has kept."""
    query = f"SELECT {quoted(column.name)} FROM ONLY {quoted(column.table)}"
    rows = await database.fetch(query)
    if tracked:
        rows += await database.fetch(
            "SELECT old_value_char, new_value_char, old_value_text, new_value_text "
            f"FROM {_TRACKING} WHERE field_id = $1",
            column.field_id,
        )
    # In the order of the rows, since that of the alphabet would give something away.
    return [text for text in dict.fromkeys(_strings_in([*map(list, rows)])) if text.strip()]


async def _blank(database: asyncpg.Connection, column: Column, tracked: bool) -> None:
    """Empty a column that holds no text, and delete its earlier values."""
    if column.type is None:
        query = "DELETE FROM ir_attachment WHERE res_model = $1 AND res_field = $2"
        await database.execute(query, column.model, column.name)
        return
    blank = _BLANK.get(column.type, "0") if column.required else "NULL"
    table, name = quoted(column.table), quoted(column.name)
    try:
        await database.execute(f"UPDATE ONLY {table} SET {name} = {blank}")
    except asyncpg.IntegrityConstraintViolationError as error:
        raise BadInput(
            f"--mask: {column.model}.{column.name} cannot be emptied: {error.args[0]}."
        ) from error
    if tracked:
        await database.execute(f"DELETE FROM {_TRACKING} WHERE field_id = $1", column.field_id)


async def _mask_table(database: asyncpg.Connection, edits: Mapping[Column, _Edit]) -> int:
    """Edit the text columns of one table. Return how many rows changed."""
    columns = list(edits)
    table, names = quoted(columns[0].table), [quoted(column.name) for column in columns]
    changed = []
    query = f"SELECT ctid, {', '.join(names)} FROM ONLY {table}"
    async for place, *old in database.cursor(query, prefetch=1000):
        new = [_map_strings(value, edit) for value, edit in zip(old, edits.values(), strict=True)]
        if new != old:
            changed.append((place, *new))
    settings = ", ".join(f"{name} = ${number}" for number, name in enumerate(names, 2))
    if not changed:
        return 0
    try:
        await database.executemany(f"UPDATE ONLY {table} SET {settings} WHERE ctid = $1", changed)
    except (asyncpg.IntegrityConstraintViolationError, asyncpg.DataError) as error:
        raise BadInput(
            f"--mask: the table {table} does not accept the masked values: {error.args[0]}. "
            "Leave out the field whose values it holds."
        ) from error
    return len(changed)


def _strings_in(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)


def _map_strings(value: Json, edit: _Edit) -> Json:
    if isinstance(value, dict):
        return {key: _map_strings(item, edit) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, edit) for item in value]
    return edit(value) if isinstance(value, str) else value
