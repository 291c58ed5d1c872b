"""A row's image is Postgres's text for it, such as `(7,"Acme, Inc.",,t)`."""

import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from erp_harness.core.calls import Json

_FIELD = re.compile(r'[(,]("[^"]*(?:""[^"]*)*"|[^,)]*)')
_NEEDS_QUOTES = re.compile(r'["\\(),\s]|\A\Z', re.ASCII)
_LONG = 2**16


def _parse_float(text: str) -> float | str:
    number = float(text)
    return number if math.isfinite(number) else text


DECODERS: dict[str, Callable[[str], Json]] = {
    "bool": lambda text: text == "t",
    **dict.fromkeys(("int2", "int4", "int8"), int),
    **dict.fromkeys(("numeric", "float4", "float8"), _parse_float),
    **dict.fromkeys(("json", "jsonb"), json.loads),
}
"""By column type. Any other type stays text, as in "2026-01-20 09:30:00"."""


def _unquote(field: str) -> str | None:
    if field[:1] != '"':
        return field or None
    return field[1:-1].replace('""', '"').replace("\\\\", "\\")


def _quote(field: str | None) -> str:
    if field is not None and _NEEDS_QUOTES.search(field):
        return '"' + field.replace("\\", "\\\\").replace('"', '""') + '"'
    return field or ""


def raw_fields(image: str) -> list[str]:
    """Split an image into its fields, with their quotes. Joined by commas, they give it again."""
    if len(image) < _LONG:
        return _FIELD.findall(image)
    # The pattern stops all other threads while it reads a large value. `find` is far faster.
    fields, start = [], 1
    while start < len(image):
        end = start
        while image.startswith('"', end):
            end = image.find('"', end + 1) + 1 or len(image)
        end = comma if (comma := image.find(",", end)) >= 0 else len(image) - 1
        fields.append(image[start:end])
        start = end + 1
    return fields


def split(image: str) -> list[str | None]:
    """Split a row's image into its values as text, with `None` for NULL."""
    return [_unquote(field) for field in raw_fields(image)]


def join(fields: Sequence[str | None]) -> str:
    """Join fields into Postgres's text form of a row."""
    return f"({','.join(map(_quote, fields))})"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Layout:
    """A table's columns at one time."""

    table: str
    columns: Sequence[str]
    types: Sequence[str]
    key: Sequence[str]
    """The primary key, which may be empty."""

    @cached_property
    def _decoders(self) -> list[Callable[[str], Json]]:
        return [DECODERS.get(name, str) for name in self.types]

    @cached_property
    def _key_indexes(self) -> list[int]:
        return [self.columns.index(column) for column in self.key]

    def values(self, image: str) -> dict[str, Json]:
        """A row's values by column, decoded to numbers, booleans and JSON."""
        fields = zip(self.columns, self._decoders, raw_fields(image), strict=False)
        return {name: decode(_unquote(raw) or "") if raw else None for name, decode, raw in fields}

    def fields(self, image: str | None) -> dict[str, str | None]:
        """A row's values as text, by column."""
        return dict(zip(self.columns, split(image), strict=True)) if image else {}

    def id_of(self, image: str) -> int | None:
        """A row's id, if the table's primary key is an integer column `id`."""
        has_id = list(self.key) == ["id"] and self.types[self._key_indexes[0]].startswith("int")
        return int(self.identity(image)[0]) if has_id else None

    def identity(self, image: str) -> tuple[str, ...]:
        """A row's primary key as text, or its whole image if the table has no key."""
        if not self.key:
            return (image,)
        head = list(islice(_FIELD.finditer(image), max(self._key_indexes) + 1))
        return tuple(head[place][1] for place in self._key_indexes)
