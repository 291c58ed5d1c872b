"""Keeps a check from taking what a colleague wrote for the agent's work."""

import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from operator import xor

from erp_harness.core.calls import Call, Json, Reply, as_list
from erp_harness.core.changes import table_of
from erp_harness.core.errors import MachineError
from erp_harness.core.reader import Facts, Reader, Record
from erp_harness.erps.odoo.sandbox.attribution import RowId, Transaction, describe_rows
from erp_harness.erps.odoo.sandbox.rows import RowReader, utc_text
from erp_harness.erps.odoo.sandbox.undo import ODOOBOT
from erp_harness.instances.sandbox.record_keys import key_of
from erp_harness.instances.sandbox.snapshot_store import SnapshotStore

_SEARCHES = ("search", "search_read", "search_count", "web_search_read")
_RETURNS_VALUES = ("read", "search_read", "web_read", "web_search_read")
_LISTS_RECORDS = ("read", "search", "search_read", "web_read", "web_search_read")


class Interference(MachineError):
    """Someone else's writes may have affected the trial, so it gets no verdict."""


class InterferenceReader:
    """A `Reader` that raises `Interference` if a changed result rests on others' writes."""

    def __init__(self, reader: Reader, theirs: Callable[[], Awaitable[list[Transaction]]]) -> None:
        self._reader, self._theirs = reader, theirs
        self._first: dict[str, Json] = {}
        self._begun = False
        self.records: Mapping[str, Record] = {}

    @property
    def facts(self) -> Facts:
        return self._reader.facts

    def forget(self) -> None:
        """Forget the earlier results. The next ones count as those from before the trial."""
        self._first.clear()
        self._begun = False

    def begin(self) -> None:
        """Start the trial: from now on, a read that was not made before counts as changed."""
        self._begun = True

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        result = await self._reader.read(model, method, *args, **kwargs)
        if results := self._changed_results([model, method, args, kwargs], result):
            table, lists = table_of(model), [_result_rows(each) for each in results]
            ids = (each.get("id") if isinstance(each, dict) else each for each in chain(*lists))
            own = {one for one in ids if isinstance(one, int)}
            # The nested records that differ between the results. Their tables are unknown.
            related = {one for one, _ in reduce(xor, (set(_nested(each, 0)) for each in lists))}
            whole = method not in _LISTS_RECORDS
            await self._raise_if_others_wrote(
                lambda row: row[1] in related or (row[0] == table and (whole or row[1] in own))
            )
        return result

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        result = await self._reader.sql(query, *args)
        if self._changed_results([query, args], result):
            words = set(re.findall(r"\w+", query.lower()))
            await self._raise_if_others_wrote(lambda row: row[0] in words)
        return result

    def _changed_results(self, request: Json, result: Json) -> Sequence[Json]:
        """Return a read's first result and this one if they differ, or a new read's result."""
        key = json.dumps(request, default=str)
        if key not in self._first and self._begun:
            return [result]
        # As text, since whoever asked may change what it was given.
        first = self._first.setdefault(key, json.dumps(result))
        return [] if first == json.dumps(result) else [json.loads(first), result]

    async def _raise_if_others_wrote(self, matters: Callable[[RowId], bool]) -> None:
        if rows := [row for each in await self._theirs() for row in each.written if matters(row)]:
            raise Interference(
                f"During the trial someone else wrote {describe_rows(rows)}, which a check reads."
            )


def _result_rows(result: Json) -> list[Json]:
    found = result.get("records") if isinstance(result, dict) else result
    return found if isinstance(found, list) else []


def _nested(value: Json, depth: int) -> Iterator[tuple[int, str]]:
    """Yield the id and the JSON text of each record that is nested in another."""
    if isinstance(value, list):
        for item in value:
            yield from _nested(item, depth)
    elif isinstance(value, dict):
        if depth and isinstance(value.get("id"), int):
            yield value["id"], json.dumps(value)
        yield from _nested(list(value.values()), depth + 1)


@dataclass
class IsolatedReads:
    """Serves checks' reads on a snapshot sandbox, without colleagues' new records."""

    rows: RowReader
    _schema_replies: dict[str, Reply] = field(default_factory=dict)

    async def read_for_check(self, call: Call, store: SnapshotStore) -> Reply:
        if call.model == "ir.model.fields":
            if str(call) not in self._schema_replies:
                self._schema_replies[str(call)] = await self.rows.connection.send(call)
            return self._schema_replies[str(call)]
        if not store.since or call.model not in self.rows.stamped:
            return await self.rows.connection.send(call)
        reply = await self.rows.connection.send(await self._without_theirs(call, store))
        # Track what was read. But before a sweep, a record may hold an edit that this would hide.
        if not reply.error and call.method in _RETURNS_VALUES and store.is_swept:
            found = reply.value["records"] if isinstance(reply.value, dict) else reply.value
            untracked = await self._keys(call.model, found) - store.latest.keys()
            for key, row in (await self.rows.read(untracked)).items():
                recent = (row.get("write_date") or "") >= utc_text(store.since)
                if recent and row["write_uid"] not in (*store.accounts, ODOOBOT):
                    raise Interference(f"Someone else changed {key}, which a check reads.")
                store.latest[key] = row
        return reply

    async def _without_theirs(self, call: Call, store: SnapshotStore) -> Call:
        """Narrow a search so that it skips what colleagues created during the trial."""
        if call.method not in _SEARCHES or not call.args:
            return call
        theirs = [
            ["create_date", ">=", utc_text(store.since)],
            ["create_uid", "not in", [*store.accounts, ODOOBOT]],
        ]
        if not (ids := await self.rows.ids(call.model, theirs)):
            return call
        domain = [["id", "not in", ids], *call.args[0]]
        return call.model_copy(update={"args": [domain, *call.args[1:]]})

    async def _keys(self, model: str, found: Json) -> set[str]:
        """Return the keys of the records found, and of nested ones read beyond their names."""
        keys, fields = set(), await self.rows.fields(model)
        for row in as_list(found):
            if isinstance(row, Mapping) and "id" in row:
                keys.add(key_of(model, row["id"]))
                for name, value in row.items():
                    named = isinstance(value, Mapping) and value.keys() <= {"id", "display_name"}
                    if (target := fields.get(name, {}).get("relation")) and not named:
                        keys |= await self._keys(target, value)
        return keys
