"""Odoo as one role sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import table_of
from erp_harness.grading.rules import TableLayout
from erp_harness.instances.instance import Resettable

_ATTRIBUTES = ["type", "relation", "store", "depends"]


@dataclass
class RoleView:
    instance: Resettable
    role: str
    catalog: TableLayout
    _fields: dict[str, Mapping[str, Json]] = field(default_factory=dict)

    async def ask(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        """`None` if the role may not."""
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        return (await self.instance.call(call, self.role)).value

    async def fields(self, model: str) -> Mapping[str, Json]:
        if model not in self._fields:
            self._fields[model] = await self.ask(model, "fields_get", attributes=_ATTRIBUTES) or {}
        return self._fields[model]

    async def row(self, model: str, key: int, names: list[str]) -> dict[str, Json]:
        """Those of these fields that the model has. Related records are given by their ids."""
        known = await self.fields(model)
        wanted = [name for name in names if name in known]
        rows = await self.ask(model, "read", [key], wanted or ["id"], load="")
        return dict(rows[0]) if rows else {}

    def is_dialog(self, model: str) -> bool:
        return table_of(model) in self.catalog["transient"]

    def owner_fields(self, model: str) -> list[str]:
        """The fields that lead from a line to its document."""
        return list(self.catalog["owners"].get(table_of(model), ()))
