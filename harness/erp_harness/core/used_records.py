"""Notes the records that a benchmark's own code creates, or reads or writes one at a time.

Where a problem has no solution and names no record, those are the ones that may change.
"""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, Json
from erp_harness.core.reader import natural_id

_SEARCHES = ("search", "search_read", "search_count", "web_search_read")
_thread = threading.local()


@dataclass
class UsedRecords:
    ids: dict[str, set[Json]] = field(default_factory=dict)
    """By model."""
    found: dict[str, set[Json]] = field(default_factory=dict)
    """Those among the several results of a search. They may be new, but may not be changed."""
    counted: list[tuple[str, Json]] = field(default_factory=list)
    """Searches of which it is only known that they found one record."""
    sought: list[tuple[str, dict[str, Json]]] = field(default_factory=list)
    """Values that a search looked for in vain. A record that had them may have been deleted."""

    def add(self, model: str, *ids: Json) -> None:
        keys = (natural_id(key) if isinstance(key, str) else key for key in ids)
        self.ids.setdefault(model, set()).update(k for k in keys if type(k) in (int, str))

    def note(self, call: Call, value: Json) -> None:
        """Note the records that a call used. `value` is the reply, or `None` if it failed."""
        first = call.args[0] if call.args else call.kwargs.get("ids", call.kwargs.get("domain"))
        if call.method in _SEARCHES:
            self._note_search(call.model, first or [], value)
        elif call.method in ("create", "copy"):
            self.add(call.model, *(value if isinstance(value, list) else [value]))
        elif type(first) is int or (isinstance(first, list) and len(first) == 1):
            self.add(call.model, first[0] if isinstance(first, list) else first)

    def _note_search(self, model: str, domain: Json, value: Json) -> None:
        terms = [t for t in domain if isinstance(t, list | tuple) and t[0] != "active"]
        if not terms or value is None:
            return
        rows = value.get("records", ()) if isinstance(value, Mapping) else value
        if not rows and all(len(term) == 3 and term[1] == "=" for term in domain):
            self.sought.append((model, {term[0]: term[2] for term in terms}))
        elif rows == 1:
            self.counted.append((model, domain))
        elif isinstance(rows, list):
            ids = [row.get("id") if isinstance(row, Mapping) else row for row in rows]
            is_listed = any(term[0] in ("id", "name") and term[1] == "in" for term in terms)
            if len(ids) == 1 or is_listed:
                self.add(model, *ids)
            else:
                self.found.setdefault(model, set()).update(ids)

    def use_on_this_thread(self) -> None:
        _thread.used = self


def note_used(model: str, key: Json) -> None:
    """Note a record that a client used without a call. It does nothing outside a hook."""
    if used := getattr(_thread, "used", None):
        used.add(model, key)
