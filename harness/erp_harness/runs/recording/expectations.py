"""Checks that describe what the recorded work brought about, in a business's own terms."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from erp_harness.grading.odoo.profile import ODOO, TEXT_LINES
from erp_harness.grading.work import Work, differing, row_of
from erp_harness.grading.writes import Write
from erp_harness.problems.grammar import quoted
from erp_harness.runs.recording.finder import Finder
from erp_harness.runs.recording.view import View
from erp_harness.seams.calls import Json
from erp_harness.seams.changes import Change
from erp_harness.seams.reader import Record

# Checked wherever they are set or changed, whether the person entered them or Odoo did.
_TELLING = (
    *("move_type", "payment_type", "partner_id", "product_id", "state", "active", "locked"),
    *("product_uom_qty", "product_qty", "quantity", "price_unit", "discount"),
    *("qty_delivered", "qty_received", "qty_invoiced", "amount", "amount_total"),
    *("amount_residual", "payment_state", "invoice_status", "delivery_status", "receipt_status"),
)
_TELLING_IN = {
    "account.payment": ("date", "journal_id"),
    "account.move": ("invoice_date", "invoice_line_ids"),
    "sale.order": ("order_line",),
    "purchase.order": ("order_line",),
    "stock.picking": ("move_ids",),
    "stock.quant": ("location_id",),
}
_NEVER = ODOO.stamps | {"sequence", "technical_price_unit", "product_template_id", "display_type"}
_UNCOMPARED = ("binary", "json", "properties", "properties_definition", "reference")
_PLAIN = (str, int, float, Record)


@dataclass
class Expectations:
    """Made while the database is as the work left it. Related records stand as `Record`s."""

    view: View
    work: Work

    async def checks(self) -> list[dict[str, Json]]:
        changes = [each for each in self.work.significant if self._is_the_job(each)]
        edited = {(c.model, c.key["id"]): c for c in changes if c.op == "update"}
        for change in self._relinked():
            edited.setdefault((change.model, change.key["id"]), change)
        checks = [await self._edited(change) for change in edited.values()]
        checks += [{"gone": _record(change)} for change in changes if change.op == "delete"]
        new = [change for change in changes if change.op == "insert"]
        checks += [await self._new(change) for change in new if self.work.is_live(change)]
        return [check for at, check in enumerate(checks) if check and check not in checks[:at]]

    def _is_the_job(self, change: Change) -> bool:
        """Odoo's own workings differ between honest ways, and the invariants see to them."""
        if not change.model or "id" not in change.key or change.table in ODOO.remarks:
            return False
        if change.table == "account_move_line" and row_of(change).get("display_type") != "product":
            return bool(self._entered(change)) and change.op == "update"
        if change.table in ("stock_move", "stock_quant"):
            return change.op == "update" and bool(
                {"quantity", "product_uom_qty"} & differing(change, ODOO)
            )
        return change.table not in ODOO.bookkeeping

    def _relinked(self) -> Iterable[Change]:
        """Records of which only a many-to-many field changed have no changed row of their own."""
        models = {
            write.model.replace(".", "_"): write.model for write in self._writes if write.model
        }
        for link in filter(self.work.is_link, self.work.significant):
            for table, key in self.work.owners(link):
                if table in models:
                    yield Change(
                        table=table,
                        key={"id": key},
                        op="update",
                        model=models[table],
                        calls=link.calls,
                    )

    @cached_property
    def _writes(self) -> list[Write]:
        return [write for number in self.work.calls for write in self.work.writes(number)]

    @cached_property
    def _born(self) -> dict[Record, Change]:
        net = self.work.changes.net
        return {_record(c): c for c in net if c.op == "insert" and c.model and "id" in c.key}

    def _entered(self, change: Change) -> list[str]:
        """The fields that calls set on the row, and those that took a value from a dialog."""
        own = [
            write.field
            for number in change.calls
            for write in self.work.writes(number)
            if write.model == change.model
        ]
        typed = [w for w in self._writes if w.model and self.view.is_dialog(w.model) and w.value]
        row = row_of(change)
        return own + [
            column
            for column in sorted(differing(change, ODOO))
            if self.work.was_set(change, column)
            or any(
                w.field == column or (type(w.value) is str and w.value == row[column])
                for w in typed
            )
        ]

    async def _edited(self, change: Change) -> dict[str, Json]:
        changed = self.work.columns(change)
        names = [*self._entered(change), *(name for name in _TELLING if name in changed)]
        has = await self._has(_record(change), names, lines=False)
        return {"record": _record(change), "has": has} if has else {}

    async def _new(self, change: Change) -> dict[str, Json]:
        has = await self._described(change, lines=True)
        owners = self.view.owner_fields(str(change.model))
        has = (
            await self._has(_record(change), [n for n in owners if row_of(change).get(n)], False)
            | has
        )
        alike = [
            await self.view.row(other.model, int(other.id), list(has))
            for other, born in self._born.items()
            if other.model == change.model and row_of(born).get("active") is not False
        ]
        where, own = {}, await self.view.row(str(change.model), change.key["id"], list(has))
        fields = await self.view.fields(str(change.model))
        for name in list(has):
            searchable = fields[name].get("store") and fields[name]["type"] not in (
                "html",
                "datetime",
            )
            by_name = fields[name].get("relation") and isinstance(has[name], str)
            fewer = [row for row in alike if row[name] == own[name]]
            if searchable and isinstance(has[name], _PLAIN) and len(fewer) < len(alike):
                where[f"{name}.name" if by_name else name], alike = has.pop(name), fewer
        has = {
            name: value for name, value in has.items() if all(r[name] == own[name] for r in alike)
        }
        check = {
            "name": f"New {change.label}",
            "records": change.model,
            "where": where,
            "new": True,
        }
        return {k: v for k, v in {**check, "count": len(alike), "has": has}.items() if v}

    async def _described(self, change: Change, lines: bool) -> dict[str, Json]:
        row, model = row_of(change), str(change.model)
        telling = [name for name in _TELLING if row.get(name) and name != "active"]
        if not lines:
            telling = [name for name in telling if name not in ("partner_id", "state")]
        # A document's name is its number, and a line's is a description.
        named = ["name"] if lines and not {"state", "product_id"} & row.keys() else []
        names = [*named, *telling, *_TELLING_IN.get(model, ()), *self._entered(change)]
        return await self._has(_record(change), names, lines)

    async def _has(self, record: Record, names: Sequence[str], lines: bool) -> dict[str, Json]:
        fields = await self.view.fields(record.model)
        names = [name for name in dict.fromkeys(names) if name in fields and name not in _NEVER]
        row, has = await self.view.row(record.model, int(record.id), names), {}
        for name in names if row else ():
            about, value = fields[name], row[name]
            if about["type"] == "one2many":
                if lines and (found := await self._lines(about["relation"], value)):
                    has[name] = found
            elif about.get("relation") and value:
                related = [self._related(about["relation"], key) for key in _listed(value)]
                if None not in related:
                    has[name] = related if isinstance(value, list) else related[0]
            elif about["type"] not in _UNCOMPARED:
                has[name] = self._plain(about["type"], value)
        return has

    async def _lines(self, model: str, ids: Sequence[int]) -> list[Json]:
        born = [self._born.get(Record(model=model, id=key)) for key in ids]
        lines = [c for c in born if not c or row_of(c).get("display_type") not in TEXT_LINES]
        described = [line and await self._described(line, lines=False) for line in lines]
        return described if all(described) else []

    def _related(self, model: str, key: int) -> Json:
        """The set-up cannot name a new record. It goes by its own name, but not by a number."""
        record = Record(model=model, id=key)
        if born := self._born.get(record):
            return None if "state" in row_of(born) else quoted(born.name)
        return record

    def _plain(self, kind: str, value: Json) -> Json:
        facts = self.view.instance.facts
        if not value:
            return value if kind in ("boolean", "integer", "float", "monetary") else None
        if kind == "datetime":
            moment = datetime.fromisoformat(value).replace(tzinfo=UTC)
            value = moment.astimezone(ZoneInfo(facts.timezone)).date().isoformat()
        if kind in ("date", "datetime") and value == facts.today.isoformat():
            return "$today"
        if kind == "html":
            inline = re.sub(r"</?(?:a|b|i|u|em|strong|span)\b[^>]*>", "", value)
            value = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inline)).split())
        return round(value, 6) if isinstance(value, float) else quoted(value)


async def with_references(checks: list[dict[str, Json]], finder: Finder) -> list[dict[str, Json]]:
    """While the database is as the agent finds it. The finder's steps go into the set-up."""

    async def spelt(value: Json) -> Json:
        if isinstance(value, Record):
            return await finder.reference(value.model, int(value.id))
        if isinstance(value, Mapping):
            return {key: await spelt(item) for key, item in value.items()}
        return [await spelt(item) for item in value] if isinstance(value, list) else value

    return [await spelt(check) for check in checks]


def _record(change: Change) -> Record:
    return Record(model=str(change.model), id=change.key["id"])


def _listed(value: Json) -> list[int]:
    return value if isinstance(value, list) else [value]
