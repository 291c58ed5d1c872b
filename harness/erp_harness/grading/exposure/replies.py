"""Reduces a reply to the fields and the records that it showed, without their values."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import count
from typing import TypeAlias

from erp_harness.core.calls import Call, Json, as_list
from erp_harness.core.read_only import only_reads

Path: TypeAlias = tuple[str, ...]
"""Field names that lead from a call's model, through relations, to a field."""
Shown: TypeAlias = dict[Path, set[Hashable]]
"""For each field, the records for which it had a value. Every record is under its `id`."""

NAME = "display_name"
_ALSO_READ = ("copy_data", "export_data", "onchange", "web_save", "web_save_multi")
_NO_RECORDS = (
    *("check_object_reference", "context_get", "fields_get", "get_available_models"),
    *("get_horizon_days", "get_views", "has_access", "has_group", "retrieve_dashboard"),
)
_WRAPPERS = {
    "onchange": "value",
    "search_panel_select_multi_range": "values",
    "search_panel_select_range": "values",
    "web_read_group": "groups",
    "web_search_read": "records",
}
_CUT = re.compile(r"… (\d{1,7}) more")
_DEEPEST = 20


def reads_records(call: Call) -> bool:
    known = call.method in _ALSO_READ or only_reads(call.model_copy(update={"request": None}))
    return known and call.method not in _NO_RECORDS


def split_path(text: str) -> Path:
    """Split `partner_id.name`, `partner_id/name`, `date:month` or `name desc` into field names."""
    return tuple(re.split(r"[./]", re.split(r"[: ]", text.strip().lstrip("-"))[0]))[:_DEEPEST]


def shown_by(call: Call, value: Json, number: int) -> Shown:
    """Return what the reply to the call with this number showed."""
    if not reads_records(call):
        return {}
    reply = _Reply(number)
    if isinstance(value, dict) and call.method in _WRAPPERS:
        value = value.get(_WRAPPERS[call.method], [])
    if call.method == "export_data":
        value = list(_exported_rows(call, value))
    if call.method == "search":
        value = [each if _CUT.fullmatch(str(each)) else {"id": each} for each in as_list(value)]
    if isinstance(value, list | dict):
        reply.add((), value)
    return dict(reply.shown)


class _Reply:
    def __init__(self, number: int) -> None:
        self.shown = defaultdict[Path, set[Hashable]](set)
        self._unnumbered = ((number, position) for position in count())

    def add(self, path: Path, value: Json) -> None:
        """Note the records in a value that is at the end of a path."""
        match value:
            case _ if len(path) > _DEEPEST:
                pass
            case dict():
                self._add_record(path, value)
            case [int(record), str()] if not _CUT.fullmatch(value[1]):
                self.shown[*path, NAME].add(record)
                self.shown[*path, "id"].update(() if path else [record])
            case list() | tuple():
                for item in value:
                    if isinstance(item, dict | list | tuple):
                        self.add(path, item)
                if not path and value and (cut := _CUT.fullmatch(str(value[-1])[:20])):
                    self.shown["id",].update(next(self._unnumbered) for _ in range(int(cut[1])))

    def _add_record(self, path: Path, values: dict[str, Json]) -> None:
        own = values.get("id")
        record = own if isinstance(own, int | str) and own else next(self._unnumbered)
        self.shown[*path, "id"].add(record)
        for name, value in values.items():
            if name == "__records":
                self.add(path, value)
            elif name == "__groups" and isinstance(value, dict):
                self.add(path, value.get("groups"))
            elif value and not str(name).startswith("__"):
                inner = (*path, *((name,) if str(name).isidentifier() else split_path(str(name))))
                self.shown[inner].add(record)
                if isinstance(value, dict | list | tuple):
                    self.add(inner, value)


def _exported_rows(call: Call, value: Json) -> Iterator[Json]:
    """Yield an export's rows as records. A relation is exported as its records' names."""
    names = as_list(call.kwargs.get("fields_to_export") or (call.args[1:2] and call.args[1]))
    if isinstance(value, dict):
        rows = as_list(value.get("datas", []))
    else:
        # A file. Its rows are counted by the ids that were asked for, or else by its lines.
        asked = len(as_list(call.args[0])) if call.args else 0
        rows = [[True] * len(names)] * (asked or max(1, str(value).count("\n") - 1))
    for row in rows:
        if isinstance(row, list):
            cells = [(str(name), cell) for name, cell in zip(names, row, strict=False) if cell]
            yield {path: True for name, _ in cells for path in (name, f"{name}/{NAME}")}
        else:
            yield row
