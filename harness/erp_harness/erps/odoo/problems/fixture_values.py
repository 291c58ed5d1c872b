"""Refuses the values of a fixture that Odoo would take for something else than they say.

Unlike a problem's validation, it lets unknown names pass: a fixture's steps may install modules,
and Odoo refuses an unknown name itself.
"""

import re
from collections.abc import Mapping

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.problems.fixture import Fixture
from erp_harness.erps.odoo.problems.schema import SchemaLookup, Use
from erp_harness.erps.odoo.problems.validation import Validator
from erp_harness.problems.origin import Mistake, Place, raise_if_any
from erp_harness.problems.problem import Step
from erp_harness.problems.step_syntax import references
from erp_harness.problems.yaml_file import Document

_YES = ("true", "yes", "y", "on", "x", "1")
_NO = ("false", "no", "n", "off")


async def validate_values(fixture: Fixture, schema: SchemaLookup) -> None:
    """Raise `BadInput` with the file and line of each value that Odoo would misread."""
    validator = _FixtureValidator(schema)
    messages = []
    for part in fixture.parts:
        validator.part, validator.misread = part, []
        await validator.check_steps(part.data, ())
        messages += [f"{part.origin.at(place)}: {text}" for place, text in validator.misread]
    raise_if_any(messages)


class _FixtureValidator(Validator):
    """Collects the values in a fixture's steps that Odoo would misread."""

    part: Document
    misread: list[Mistake]

    def check_value(self, place: Place, name: str, field: Json, value: Json, use: Use) -> None:
        why = _misread_error(field.get("type"), value, self.part.spelling(*place), use)
        if why and not any(references(value)):
            self.misread.append((place, f"{name} {why}"))

    async def check_step(self, step: Step, place: Place) -> str | None:
        """Check a step's values, and those in its call's arguments, its domain and its context."""
        model = await super().check_step(step, place)
        if step.get("method") in ("create", "write") and "call" in step:
            for key in ("args", "kwargs"):
                await self._check_arguments(model, step.get(key), (*place, key))
        where = step.get("where")
        for index, term in enumerate(where if isinstance(where, list) else ()):
            if isinstance(term, list) and len(term) == 3 and isinstance(term[0], str):
                here = (*place, "where", index, 2)
                field = await self.field(model, term[0], here)
                self.check_value(here, term[0], field, term[2], "searched")
        context = step.get("context")
        for key, value in context.items() if isinstance(context, Mapping) else ():
            here, name = (*place, "context", key), key.removeprefix("default_")
            if name != key:
                self.check_value(here, key, await self.field(model, name, here), value, "written")
            elif str(value).lower() in _NO:
                self.check_value(here, key, {"type": "boolean"}, value, "written")
        return model

    async def _check_arguments(self, model: str | None, given: Json, place: Place) -> None:
        if isinstance(given, list):
            for index, item in enumerate(given):
                await self._check_arguments(model, item, (*place, index))
        elif isinstance(given, Mapping) and place[-1] == "kwargs":
            for key in ("vals", "vals_list"):
                await self._check_arguments(model, given.get(key), (*place, key))
        else:
            await self.check_values(model, given, place)


def _misread_error(kind: str | None, value: Json, typed: str | None, use: Use) -> str | None:
    """Say how Odoo would misread a value, if it would. `typed` is how the file spells it."""
    if kind == "boolean" and isinstance(value, str) and value and value.lower() not in _YES:
        return f'takes true or false. Odoo would take "{value}" for true.'
    if kind in ("char", "text", "html") and value is not False and typed not in (None, str(value)):
        return f'takes text. Odoo would take {typed} for "{value}". Put the value in quotes.'
    if use != "written":
        return None
    if kind == "integer" and isinstance(value, float) and not value.is_integer():
        return f"takes a whole number. Odoo would take {typed} for {int(value)}."
    if kind in ("many2one", "many2many", "one2many"):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and not re.fullmatch(r"\d*", item):
                return f'takes records, not "{item}". Name one with `find`, and write $name.'
    return None
