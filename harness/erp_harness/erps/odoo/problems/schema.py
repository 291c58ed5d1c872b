"""An Odoo's models and fields, and what may be written in each field."""

import re
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from typing import Literal, TypeAlias

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Schema
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.odoo.problems.seeding import FIELD_ALIASES, MODEL_ALIASES
from erp_harness.problems.step_syntax import references
from erp_harness.problems.steps import FIXTURE_MODULE

Use: TypeAlias = Literal["written", "searched", "expected"]

_NUMBERS = ("integer", "float", "monetary")
_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")


class SchemaLookup:
    """Looks up models, fields and external ids. An unknown one raises `BadInput` with advice."""

    def __init__(self, read: Callable[..., Awaitable[Json]]) -> None:
        self._read = read
        self._models: list[str] = []
        self._schema = Schema(read, ["type", "relation", "selection"])
        self._external: dict[str, str] = {}
        self._read_fixture = False

    async def model(self, name: str) -> str | None:
        """Return the model's name, or `None` for a custom model that a set-up may create."""
        if not self._models:
            rows = await self._read("ir.model", "search_read", [], fields=["model"])
            self._models = [row["model"] for row in rows]
        if name in self._models:
            return name
        if name.startswith("x_"):
            return None
        advice = did_you_mean(MODEL_ALIASES.get(name, name), self._models)
        raise BadInput(f'there is no model "{name}". {advice}')

    async def model_of(self, xmlid: str) -> str:
        """Return the model of the record that has this external id."""
        if xmlid.startswith(f"{FIXTURE_MODULE}.") and not self._read_fixture:
            # Problems may use thousands of these.
            own = [["module", "=", FIXTURE_MODULE]]
            rows = await self._read("ir.model.data", "search_read", own, fields=["name", "model"])
            self._external |= {f"{FIXTURE_MODULE}.{row['name']}": row["model"] for row in rows}
            self._read_fixture = True
        if xmlid not in self._external:
            module, name = xmlid.split(".", 1)
            find = ("ir.model.data", "search_read")
            where = [["module", "=", module], ["name", "=", name]]
            if not (rows := await self._read(*find, where, fields=["model"])):
                rows = await self._read(*find, where[:1], fields=["name"])
                advice = did_you_mean(xmlid, [f"{module}.{row['name']}" for row in rows])
                raise BadInput(f'there is no external id "{xmlid}". {advice}')
            self._external[xmlid] = rows[0]["model"]
        return self._external[xmlid]

    async def field(self, model: str, path: str) -> Mapping[str, Json]:
        """Return the description of the field at the end of a path, or `{}` for a custom one."""
        fields = await self._schema.fields(model)
        name, _, rest = path.partition(".")
        if name not in fields:
            if name.startswith("x_") or "*" in name:
                return {}
            alias = FIELD_ALIASES.get(model, {}).get(name)
            advice = f'Did you mean "{alias}"?' if alias else did_you_mean(name, fields)
            raise BadInput(f'{model} has no field "{name}". {advice}')
        field: Mapping[str, Json] = fields[name]
        if rest and field.get("relation"):
            return await self.field(field["relation"], rest)
        if rest and field["type"] not in ("properties", "json", "date", "datetime"):
            raise BadInput(f'{model}.{name} leads to no other record, so it has no "{rest}".')
        return {} if rest else field


def type_error(name: str, field: Mapping[str, Json], value: Json, use: Use) -> str | None:
    """Say why Odoo would refuse a value for this field, or take it for something else."""
    kind = field.get("type")
    is_empty = value is None or value is False or value == ""
    if is_empty or isinstance(value, Mapping) or any(references(value)):
        return None
    if kind == "boolean" and isinstance(value, str):
        return f'{name} takes true or false. Odoo would take "{value}" for true.'
    if kind in _NUMBERS and isinstance(value, str) and not re.fullmatch(r"-?\d+(\.\d+)?", value):
        return f'{name} takes a number such as 1500.5, not "{value}".'
    if kind in ("char", "text") and isinstance(value, float | bool):
        return f"{name} takes text. Put the value in quotes, so that it stays as you wrote it."
    if kind in ("date", "datetime") and not _is_date(str(value), use):
        return f'{name} takes YYYY-MM-DD, YYYY-MM-DD HH:MM:SS in UTC or $today+N, not "{value}".'
    if kind == "many2one" and isinstance(value, str) and use == "written":
        return f'{name} takes a record, not "{value}". Name one with `find`, and write $name.'
    choices = [str(choice[0]) for choice in field.get("selection") or ()]
    labels = [choice[1] for choice in field.get("selection") or () if use == "expected"]
    if choices and str(value) not in (*choices, *labels):
        return f'{name} cannot be "{value}". {did_you_mean(value, choices)}'
    return None


def _is_date(text: str, use: Use) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return bool(_DATE.match(text) if use == "expected" else _DATE.fullmatch(text))
