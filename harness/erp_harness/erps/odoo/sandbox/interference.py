"""Keeps a check from taking what a colleague wrote for the agent's work."""

import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import xor

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.core.errors import MachineError
from erp_harness.core.reader import Facts, Reader, Record
from erp_harness.erps.odoo.sandbox.attribution import RowId, Transaction, describe_rows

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
            table, lists = table_of(model), [_records(each) for each in results]
            ids = (each.get("id") if isinstance(each, dict) else each for each in chain(*lists))
            own = {one for one in ids if isinstance(one, int)}
            # The nested records that differ between the results. Their tables are unknown.
            related = {one for one, _ in reduce(xor, (set(_nested(each, 0)) for each in lists))}
            whole = method not in _LISTS_RECORDS
            await self._raise_if_theirs(
                lambda row: row[1] in related or (row[0] == table and (whole or row[1] in own))
            )
        return result

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        result = await self._reader.sql(query, *args)
        if self._changed_results([query, args], result):
            words = set(re.findall(r"\w+", query.lower()))
            await self._raise_if_theirs(lambda row: row[0] in words)
        return result

    def _changed_results(self, request: Json, result: Json) -> Sequence[Json]:
        """Return a read's first result and this one if they differ, or a new read's result."""
        key = json.dumps(request, default=str)
        if key not in self._first and self._begun:
            return [result]
        # As text, since whoever asked may change what it was given.
        first = self._first.setdefault(key, json.dumps(result))
        return [] if first == json.dumps(result) else [json.loads(first), result]

    async def _raise_if_theirs(self, matters: Callable[[RowId], bool]) -> None:
        if rows := [row for each in await self._theirs() for row in each.written if matters(row)]:
            raise Interference(
                f"During the trial someone else wrote {describe_rows(rows)}, which a check reads."
            )


def _records(result: Json) -> list[Json]:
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
