"""References to records, written `table:id`."""

from typing import TypeAlias

from erp_harness.core.calls import Json

Ref: TypeAlias = str
"""A record, as `table:id`."""


def ref(table: str, key: Json) -> Ref:
    return f"{table}:{key}"


def table_in(record: Ref) -> str:
    return record.partition(":")[0]
