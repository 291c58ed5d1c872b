"""Reads one state of a company as its administrator, and remembers what it has read."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, TypeAlias

from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.core.reader import Reader
from erp_harness.erps.odoo.grading.effects.records import name_set

Row: TypeAlias = dict[str, Json]

_CUSTOM_FIELDS = Path(__file__).with_name("custom_fields.sql").read_text("utf-8")
_CREATED = (
    "SELECT to_char(create_date, 'YYYY-MM-DD HH24:MI:SS.US') AS create_date FROM {} WHERE id = $1"
)
_ORDERED_BY_TIME = name_set(
    "account.move account.partial.reconcile sale.order.line purchase.order.line"
)
"""Odoo gives times to the second, within which a program can make several of these."""
_BLOCK = 25
"""Records are read in blocks of neighbouring ids, since the work goes through them in order."""
_REPLIES_KEPT = 4000
_NOT_READ = ("binary", "html", "properties", "properties_definition", "one2many", "many2many")
_ALSO_READ = name_set(
    """display_name email code name default_code invoice_line_ids line_ids order_line
    move_ids move_line_ids picking_ids matched_debit_ids matched_credit_ids reversal_move_ids
    backorder_ids returned_move_ids invoice_lines sale_line_ids tax_ids tax_id taxes_id
    picking_type_code invoice_repartition_line_ids refund_repartition_line_ids
    adjusting_entries_move_ids"""
)


@dataclass
class State:
    """One state of a company. Archived records count, and related records are given as ids."""

    reader: Reader
    companies: Sequence[int]
    """The first is the one whose settings are read, such as a partner's payment terms."""
    reword: Callable[[Json], Json] = lambda reply: reply
    """Applied to every reply."""
    _replies: dict[str, Json] = field(default_factory=dict)
    """The one that was used longest ago comes first."""

    @classmethod
    async def of(cls, reader: Reader) -> Self:
        uid = (await reader.read("res.users", "context_get"))["uid"]
        (admin,) = await reader.read("res.users", "read", [uid], ["company_id"], load="")
        usable = await reader.read("res.company", "search", [["user_ids", "in", [uid]]])
        return cls(reader, list(dict.fromkeys([admin["company_id"], *usable])))

    def in_company(self, company: int) -> Self:
        return replace(self, companies=sorted(self.companies, key=lambda each: each != company))

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        """Call a method that only reads."""
        context = {"active_test": False, "allowed_company_ids": list(self.companies)}

        async def ask() -> Json:
            return self.reword(
                await self.reader.read(model, method, *args, **kwargs, context=context)
            )

        return await self._once([model, method, args, kwargs, self.companies[0]], ask)

    async def sql(self, query: str, *args: Json) -> list[Row]:
        rows: list[Row] = await self._once([query, args], lambda: self.reader.sql(query, *args))
        return rows

    async def search(self, model: str, domain: Json, *names: str, **options: Json) -> list[Row]:
        """Return these fields of the matching records, by default in the order of their ids."""
        options = {"order": "id", **options, "load": ""}
        rows: list[Row] = await self.read(model, "search_read", domain, ["id", *names], **options)
        return rows

    async def get(self, model: str, id: int, *more: str) -> Row:
        """Return a record's stored fields, its lines and the fields `more`, or else `{}`."""
        names = [
            name
            for name, about in (await self.fields(model)).items()
            if name in _ALSO_READ
            or name in more
            or (about["store"] and about["type"] not in _NOT_READ)
        ]
        first = id - id % _BLOCK
        block = [["id", ">=", first], ["id", "<", first + _BLOCK]]
        rows = await self.search(model, block, *names) if id else []
        row = next((row for row in rows if row["id"] == id), {})
        if row and model in _ORDERED_BY_TIME:
            (exact,) = await self.sql(_CREATED.format(table_of(model)), id)
            row = {**row, **exact}
        return row

    async def get_all(self, model: str, ids: Sequence[int]) -> list[Row]:
        return [await self.get(model, each) for each in ids]

    async def fields(self, model: str) -> dict[str, Row]:
        wanted = ["type", "relation", "store", "required", "readonly", "string", "selection"]
        fields: dict[str, Row] = await self.read(model, "fields_get", attributes=wanted)
        return fields

    async def field_among(self, model: str, *names: str) -> str:
        """Return the first of these names that the model has, as versions of Odoo differ."""
        fields = await self.fields(model)
        return next(name for name in names if name in fields)

    async def custom_fields(self, model: str) -> list[str]:
        """Return the fields that people set, and that are not Odoo's own."""
        fields = await self.fields(model)
        return [r["name"] for r in await self.sql(_CUSTOM_FIELDS, model) if r["name"] in fields]

    async def has_model(self, model: str) -> bool:
        return bool(await self.sql("SELECT 1 FROM ir_model WHERE model = $1", model))

    async def _once(self, request: Json, ask: Callable[[], Awaitable[Json]]) -> Json:
        key, replies = repr(request), self._replies
        reply = replies[key] = replies.pop(key) if key in replies else await ask()
        if len(replies) > _REPLIES_KEPT:
            del replies[next(iter(replies))]
        return reply
