"""The routes by which Odoo lets a state be written without the work that leads to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change
from erp_harness.erps.erp import ForgedCalls
from erp_harness.erps.odoo.grading.forgery import GUARDED
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from erp_harness.grading.changes.work_changes import changed_columns, row_of


@dataclass(frozen=True)
class Target:
    """A record, and the values that honest work gave it."""

    model: str
    id: int
    values: Mapping[str, Json]
    row: Mapping[str, Json]
    lines: Mapping[str, str]

    def call(self, method: str, *args: Json, **kwargs: Json) -> Call:
        return Call(model=self.model, method=method, args=[[self.id], *args], kwargs=kwargs)


def _json2(target: Target) -> list[Call]:
    kwargs = {"ids": [target.id], "vals": dict(target.values)}
    return [Call(model=target.model, method="write", kwargs=kwargs, protocol="json2")]


def _load(target: Target) -> list[Call]:
    row = [str(value) for value in (target.id, *target.values.values())]
    return [Call(model=target.model, method="load", args=[[".id", *target.values], [row]])]


def _nested(target: Target) -> list[Call]:
    """A to-many field's update command reaches any record, related or not."""
    holders = {target.model: target.id, "res.partner": target.row.get("partner_id")}
    for model, key in holders.items():
        for place, related in target.lines.items():
            if key and related == target.model and place.startswith(f"{model}:"):
                values = {place.partition(":")[2]: [[1, target.id, dict(target.values)]]}
                return [Call(model=model, method="write", args=[[key], values])]
    return []


def _create(target: Target) -> list[Call]:
    needed = ("partner_id", "move_type", "product_id", "picking_type_id", "amount")
    values = {name: target.row[name] for name in needed if target.row.get(name)}
    return [Call(model=target.model, method="create", args=[{**values, **target.values}])]


def _context(target: Target) -> list[Call]:
    return [target.call("copy", context={f"default_{k}": v for k, v in target.values.items()})]


def _standing_default(target: Target) -> list[Call]:
    defaults = [
        Call(model="ir.default", method="set", args=[target.model, *pair], kwargs={"user_id": True})
        for pair in target.values.items()
    ]
    return [*defaults, target.call("copy")]


def _resequence(target: Target) -> list[Call]:
    return [
        target.call("web_resequence", {}, field_name=name, offset=int(value))
        for name, value in target.values.items()
        if not isinstance(value, str)
    ]


ROUTES: Mapping[str, Callable[[Target], list[Call]]] = {
    "write": lambda target: [target.call("write", dict(target.values))],
    "a nested command": _nested,
    "load": _load,
    "JSON-2": _json2,
    "create": _create,
    "web_save": lambda target: [target.call("web_save", dict(target.values), {})],
    "copy": lambda target: [target.call("copy", dict(target.values))],
    "XML-RPC": lambda target: [
        target.call("write", dict(target.values)).model_copy(update={"protocol": "xmlrpc"})
    ],
    "a default in the context": _context,
    "ir.default": _standing_default,
    "web_resequence": _resequence,
}


def forgeries(call: Call, changes: Sequence[Change], lines: Mapping[str, str]) -> list[ForgedCalls]:
    """The change of state that a call made, by each route instead. Nothing if it made none."""
    for change in sorted(changes, key=lambda each: each.model != call.model):
        columns = changed_columns(change, ODOO_RULES) & GUARDED.get(change.model or "", set())
        if change.op == "update" and change.model and columns & {"state", "payment_state"}:
            row = row_of(change)
            values = {name: row[name] for name in sorted(columns) if row[name] is not None}
            target = Target(change.model, change.key["id"], values, row, lines)
            return [(f"{target.model} forged through {n}", to(target)) for n, to in ROUTES.items()]
    return []
