"""The reads behind those web routes that return records or their files."""

import re
from collections.abc import Iterator

from erp_harness.core.calls import Call, Json, as_list

_FILE = re.compile(r"/web/(?:content|image)(?:/([a-z_][\w.]*)/(\d{1,18})/(\w+)|/(\d{1,18}))")
_VIEW = re.compile(r"/json(?:/1)?/(?:.*/)?([a-z_]\w*\.[\w.]+)(/\d+)?/?$")


def reads_behind(call: Call, value: Json) -> Iterator[tuple[Call, Json]]:
    path, given = call.method.partition(" ")[2], call.kwargs
    if call.request is None:
        return
    if file := _FILE.match(path):
        model, record = file[1] or "ir.attachment", int(file[2] or file[4])
        yield Call(model=model, method="read"), [{"id": record, file[3] or "raw": True}]
    elif path.rstrip("/") in ("/web/content", "/web/image") and str(given.get("id")).isdecimal():
        values = {"id": int(str(given["id"])[:18]), str(given.get("field", "raw")): True}
        yield Call(model=str(given.get("model", "ir.attachment")), method="read"), [values]
    elif (view := _VIEW.match(path)) and isinstance(value, dict):
        method = "web_read_group" if "groups" in value else "web_search_read"
        yield Call(model=view[1], method="read" if view[2] else method), value
    elif path.startswith(("/mail/", "/discuss/")) and isinstance(value, dict):
        # These reply with lists of records by model.
        store = value["data"] if isinstance(value.get("data"), dict) else value
        for model, records in store.items():
            if "." in model:
                yield Call(model=model, method="read"), as_list(records)
