"""Reads an Odoo's stored fields through its API, and knows how its models hang together."""

import asyncio
from collections.abc import Awaitable, Collection, Iterable
from datetime import UTC, datetime
from typing import TypeVar

from erp_harness.core.calls import Call, Json
from erp_harness.core.errors import ERPError, InstanceLost
from erp_harness.erps.odoo.sandbox.connection import SandboxConnection
from erp_harness.instances.sandbox.snapshot_store import Row, Rows, by_model, key_of

_T = TypeVar("_T")
TO_MANY = ("one2many", "many2many")
EVERYTHING = {"active_test": False}
_AT_ONCE = 4
_PAGE = 2000
_ATTRIBUTES = ["type", "store", "relation", "relation_field", "readonly", "required"]


class OdooRows:
    def __init__(self, link: SandboxConnection) -> None:
        self.link = link
        self.labels: dict[str, str] = {}
        self.dialogs: set[str] = set()
        self.stamped: set[str] = set()
        """The models that say who wrote a record, and when."""
        self.owners: dict[str, dict[str, str]] = {}
        """For a model of lines, the fields that point to their documents, and those models."""
        self.referrers: dict[str, set[str]] = {}
        """For a model, those that can point to it."""
        self.closed: set[str] = set()
        """The models that the harness's account may not read."""
        self._fields: dict[str, dict[str, Json]] = {}
        self._all_fields: dict[str, dict[str, Json]] = {}
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def load(self) -> None:
        ask = self.link.ask
        for model in await ask(
            "ir.model", "search_read", [["abstract", "=", False]], ["model", "name", "transient"]
        ):
            self.labels[model["model"]] = model["name"]
            self.dialogs.update([model["model"]] * model["transient"])
        wanted = [["store", "=", True], ["ttype", "in", ["many2one", "many2many"]]]
        names = ["model", "name", "relation", "on_delete"]
        for field in await ask("ir.model.fields", "search_read", wanted, names):
            model = field["model"]
            self.referrers.setdefault(field["relation"], set()).add(model)
            if field["on_delete"] == "cascade":
                self.owners.setdefault(model, {})[field["name"]] = field["relation"]
            if field["name"] == "write_uid" and model in self.labels and model not in self.dialogs:
                self.stamped.add(model)

    async def all_fields(self, model: str) -> dict[str, Json]:
        if model in self.labels and model not in self._all_fields:
            described = await self.ask(model, "fields_get", attributes=_ATTRIBUTES)
            self._all_fields[model] = described or {}
        return self._all_fields.get(model, {})

    async def fields(self, model: str) -> dict[str, Json]:
        """The stored ones, without files."""
        if model in self.labels and model not in self._fields:
            self._fields[model] = {
                name: about
                for name, about in (await self.all_fields(model)).items()
                if about.get("store") and about["type"] != "binary" and not _is_chatter(about)
            }
        return self._fields.get(model, {})

    async def files_in(self, call: Call) -> list[str]:
        """The fields for files that a call writes."""
        names = [n for v in (*call.args, *call.kwargs.values()) if isinstance(v, dict) for n in v]
        fields = await self.all_fields(call.model) if call.method == "write" else {}
        return [name for name in names if fields.get(name, {}).get("type") == "binary"]

    async def ids(self, model: str, domain: list[Json], limit: int | None = None) -> list[int]:
        found = await self.ask(
            model, "search", domain, limit=limit, order="id desc", context=EVERYTHING
        )
        return list(found or ())

    async def read(self, keys: Collection[str], *, lines: bool = False) -> Rows:
        """With `lines`, rows also list the ids of their lines."""
        read = await together(
            self._read(model, ids[start : start + _PAGE], lines)
            for model, ids in by_model(keys).items()
            for start in range(0, len(ids), _PAGE)
        )
        return {key: row for rows in read for key, row in rows.items()}

    async def without_lines(self, model: str, row: Row) -> Row:
        fields = await self.fields(model)
        return {name: value for name, value in row.items() if fields[name]["type"] != "one2many"}

    async def _read(self, model: str, ids: list[Json], lines: bool) -> Rows:
        fields = await self.fields(model)
        if not fields:
            return {}
        names = [name for name, about in fields.items() if lines or about["type"] != "one2many"]
        domain = [["id", "in", ids]]
        rows = await self.ask(model, "search_read", domain, names, load=None, context=EVERYTHING)
        if rows is None and (shut := await self._unreadable(fields)):
            self._fields[model] = {name: fields[name] for name in fields if name not in shut}
            self.closed.discard(model)
            return await self._read(model, ids, lines)
        return {key_of(model, row["id"]): _plain(row, fields) for row in rows or ()}

    async def _unreadable(self, fields: dict[str, Json]) -> set[str]:
        """Reading a to-many field takes the right to read what it leads to."""
        leads = {name: f["relation"] for name, f in fields.items() if f["type"] in TO_MANY}
        await together(self.ids(model, [], 1) for model in set(leads.values()))
        return {name for name, model in leads.items() if model in self.closed}

    async def ask(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        """Gives `None` if the harness's account lacks the right."""
        async with self._places:
            try:
                return await self.link.ask(model, method, *args, **kwargs)
            except ERPError as error:
                # A failed read must not be taken for a deleted record.
                if error.kind != "access":
                    raise InstanceLost(f"No snapshot of {model} could be taken: {error}") from None
                self.closed.add(model)
                return None


async def together(jobs: Iterable[Awaitable[_T]]) -> list[_T]:
    """Like `gather`, but nothing is left running when one fails."""
    results = await asyncio.gather(*jobs, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return [result for result in results if not isinstance(result, BaseException)]


def as_stamp(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S}"


def _is_chatter(about: Json) -> bool:
    return about["type"] == "one2many" and str(about["relation"]).startswith(("mail.", "rating."))


def _plain(row: Row, fields: dict[str, Json]) -> Row:
    """As in the database: Odoo says False for nothing, and lists links in their model's order."""
    plain = {}
    for name, value in row.items():
        kind = fields[name]["type"]
        value = sorted(value) if kind in TO_MANY else value
        plain[name] = None if value is False and kind != "boolean" else value
    return plain
