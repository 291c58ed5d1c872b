"""Gives the later backup's masked values the placeholders that they have in the earlier one.

Each backup is masked by itself, so one value has two placeholders, and one placeholder two values.
"""

import re
from collections.abc import Callable, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.erps.odoo.backup.pseudonyms import placeholder_pattern
from erp_harness.erps.odoo.history.state import State
from erp_harness.instances.undo.images import quoted

_NEW = 500_000
"""Added to the number of a value that only the later backup has."""


async def align_placeholders(
    earlier: State, later: State, masks: Sequence[str]
) -> Callable[[Json], Json]:
    """Return the function that rewrites a reply of the later state."""
    fields = [mask.strip().rpartition(".") for mask in masks]
    pattern, known = placeholder_pattern(name for _, _, name in fields), dict[str, str]()
    for model, _, name in fields:
        was, now = [await _texts(state, model, name) for state in (earlier, later)]
        for record in sorted(was.keys() & now.keys()):
            old, new = pattern.findall(was[record]), pattern.findall(now[record])
            for theirs, ours in zip(new, old, strict=False):
                known.setdefault(theirs, ours)

    def aligned(found: re.Match[str]) -> str:
        return known.get(found[0]) or re.sub(
            r"\d{6}(?!\d)", lambda number: f"{int(number[0]) + _NEW:06}", found[0]
        )

    def reword(value: Json) -> Json:
        if isinstance(value, dict):
            return {key: reword(item) for key, item in value.items()}
        if isinstance(value, list):
            return [reword(item) for item in value]
        return pattern.sub(aligned, value) if isinstance(value, str) else value

    return reword


async def _texts(state: State, model: str, name: str) -> dict[int, str]:
    """Return a column's texts by id. A field that is a file has no column, and gives none."""
    query = f"SELECT id, to_jsonb(t)->>$1 AS text FROM {quoted(table_of(model))} t"
    return {row["id"]: row["text"] for row in await state.reader.sql(query, name) if row["text"]}
