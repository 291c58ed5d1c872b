"""Keys such as "sale.order 41", by which snapshots name records, and the calls' arguments."""

from collections.abc import Iterable
from typing import TypeAlias

from erp_harness.core.calls import Call, Json
from erp_harness.core.reader import natural_id

Row: TypeAlias = dict[str, Json]
Rows: TypeAlias = dict[str, Row]
"""Records' values by their keys."""


def key_of(model: str, record_id: Json) -> str:
    """Return a record's key, such as `sale.order 7`."""
    return f"{model} {record_id}"


def model_of(key: str) -> str:
    return key.partition(" ")[0]


def id_of(key: str) -> int | str:
    return natural_id(key.partition(" ")[2])


def ids_by_model(keys: Iterable[str]) -> dict[str, list[int | str]]:
    grouped: dict[str, list[int | str]] = {}
    for key in keys:
        grouped.setdefault(model_of(key), []).append(id_of(key))
    return grouped


def argument(call: Call, position: int, name: str) -> Json:
    """Return a call's argument, whether it was given by position or by name."""
    return call.args[position] if len(call.args) > position else call.kwargs.get(name)
