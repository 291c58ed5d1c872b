"""Checks problems and fixtures against Odoo's own models and fields, before they are played."""

import re
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from typing import TypeVar

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.erps.odoo.addons.noise import require_addons_models
from erp_harness.erps.odoo.problems.fixture import Fixture
from erp_harness.erps.odoo.problems.schema import SchemaLookup, Use, type_error
from erp_harness.erps.odoo.problems.seeding import FIELD_ALIASES, MODEL_ALIASES
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.grading.checks.in_python import GROUPS
from erp_harness.grading.specs import OPERATORS
from erp_harness.problems.origin import Mistake, Place, raise_if_any
from erp_harness.problems.problem import Problem, Step, locate_mistakes
from erp_harness.problems.step_syntax import bound_names, references
from erp_harness.problems.steps import FIXTURE_MODULE, REFERENCE
from erp_harness.problems.yaml_file import Document

_OF_UNKNOWN_RESULT = ("call", "wizard", "say", "wait", "answer", "delete")
_T = TypeVar("_T")
_YES = ("true", "yes", "y", "on", "x", "1")
_NO = ("false", "no", "n", "off")
_PICKS = ("count", "sum", "last", "ids")


async def validate(problems: Sequence[Problem], reader: Reader) -> None:
    """Raise `BadInput` with every unknown model and field, and every value of the wrong type."""
    await require_addons_models(reader)
    schema = SchemaLookup(reader.read)
    messages: list[str] = []
    for problem in problems:
        validator = _Validator(schema)
        await validator.check_problem(problem)
        messages += locate_mistakes(problem, validator.mistakes)
    raise_if_any(messages)


def _expected_values(expected: Json) -> Iterator[Json]:
    """Yield the plain values and the rows within an expectation, without its operators."""
    if isinstance(expected, list | tuple):
        for item in expected:
            yield from _expected_values(item)
    elif isinstance(expected, Mapping) and expected.keys() <= set(OPERATORS):
        for operator in ("is", "not", "one_of", "min", "max", "some"):
            yield from _expected_values(expected.get(operator))
    else:
        yield expected


class _Validator:
    """Collects `mistakes`, tracking each name's model: `None` if only playing would tell."""

    def __init__(self, schema: SchemaLookup) -> None:
        self._schema = schema
        self._names: dict[str, str | None] = {}
        self._given_ids: set[str] = set()
        self.mistakes: list[Mistake] = []

    async def check_problem(self, problem: Problem) -> None:
        await self.check_steps(problem.setup, ("setup",))
        if name := MODEL_ALIASES.get(problem.entity_type or "", problem.entity_type):
            model = await self._look_up(("entity_type",), self._schema.model(name))
            self._names["entity"], special = model, (*FIELD_ALIASES.get(name, {}), "state")
            initial = {k: v for k, v in (problem.initial_state or {}).items() if k not in special}
            await self.check_values(model, initial, ("initial_state",))
            # A `score_problem` may give the keys of `expected_changes` a meaning of its own.
            if problem.origin and problem.expected_changes:
                expected = {k: v for k, v in problem.expected_changes.items() if k not in special}
                await self._check_expected(model, expected, ("expected_changes",))
        for index, check in enumerate(problem.checks):
            if isinstance(check, Mapping):
                await self._check_spec(check, ("checks", index))
        for part, regions in (problem.footprint or {}).items():
            for index, region in enumerate(regions if isinstance(regions, list | tuple) else ()):
                await self._check_spec(region, ("footprint", part, index))
        for part in ("statement", "answer", "documents", "user", "evidence"):
            await self._check_references(getattr(problem, part), (part,), inline=part != "answer")
        entity, of_setup = self._names.get("entity"), self._names
        for index, event in enumerate((problem.schedule or {}).get("events", ())):
            self._names, place = dict(of_setup), ("schedule", "events", index)
            await self._check_references(event.get("tell"), (*place, "tell"))
            if condition := event.get("only_if"):
                await self.check_step(condition, (*place, "only_if"))
            await self.check_steps(event.get("steps", ()), (*place, "steps"))
        for index, solution in enumerate(problem.solutions):
            self._names = {"entity": entity}
            await self.check_steps(solution, ("solutions", index))

    async def check_steps(self, steps: Sequence[Step], start: Place) -> None:
        for index, step in enumerate(steps):
            await self.check_step(step, (*start, index))

    async def check_step(self, step: Step, place: Place) -> str | None:
        """Check one step, and return the model that it is about."""
        verb = ODOO_VERBS.of_step(step) or ""
        await self._check_references(step, place)
        is_text = verb in ("say", "wait", "answer")
        subject = None if is_text else await self._subject_model(step, verb, place)
        made = None if verb in _OF_UNKNOWN_RESULT else ODOO_VERBS[verb].makes or subject
        filled = subject if verb == "wizard" else ODOO_VERBS[verb].fills or made
        await self.check_values(filled, step.get("values"), (*place, "values"))
        each = step.get("each") or ()
        for key, entry in each.items() if isinstance(each, Mapping) else enumerate(each):
            await self.check_values(filled, entry, (*place, "each", key))
        await self._check_where_fields(subject, step.get("where"), (*place, "where"))
        self._names |= dict.fromkeys(bound_names(step), made)
        self._given_ids.add(step.get("id", ""))
        return subject

    def check_value(self, place: Place, name: str, field: Json, value: Json, use: Use) -> None:
        if why := type_error(name, field, value, use):
            self.mistakes.append((place, why))

    async def _subject_model(self, spec: Mapping[str, Json], key: str, place: Place) -> str | None:
        """Return the model that `spec[key]` names or refers to."""
        value = spec.get(key)
        value = value[0] if isinstance(value, list | tuple) and value else value
        if not value or not isinstance(value, str):
            return None
        if REFERENCE.fullmatch(value):
            return await self._check_references(value, (*place, key))
        return await self._look_up((*place, key), self._schema.model(value))

    async def _check_spec(self, spec: Mapping[str, Json], place: Place) -> None:
        """Check the models, fields and values in one of a problem's checks or regions."""
        for group in GROUPS:
            for index, inner in enumerate(spec.get(group, ())):
                if isinstance(inner, Mapping):
                    await self._check_spec(inner, (*place, group, index))
        await self._check_references(spec, place)
        named = [key for key in ("model", "records") if spec.get(key)]
        single = ("record", "gone", "unchanged")
        named += [key for key in single if REFERENCE.fullmatch(str(spec.get(key)))]
        model = await self._subject_model(spec, named[0], place) if named else None
        await self._check_where_fields(model, spec.get("where"), (*place, "where"))
        for part in ("has", "sum"):
            await self._check_expected(model, spec.get(part) or {}, (*place, part))
        for part in ("fields", "reported"):
            paths = spec.get(part) or ()
            for path in [paths] if isinstance(paths, str) else paths:
                await self.field(model, path, (*place, part, path))

    async def _check_expected(self, model: str | None, has: Json, start: Place) -> None:
        """Check that a record could hold the expected values. Otherwise every agent would fail."""
        for path, expected in has.items():
            place = (*start, path)
            field = await self.field(model, path, place)
            for value in _expected_values(expected):
                if isinstance(value, Mapping):
                    await self._check_expected(field.get("relation"), value, place)
                else:
                    self.check_value(place, path, field, value, "expected")

    async def _check_references(
        self, value: Json, start: Place, inline: bool = False
    ) -> str | None:
        """Check the references in a value, and return the model that the last one leads to."""
        model = None
        for place, match in references(value, start):
            name = match["name"]
            xmlid = match["xmlid"] or f"{FIXTURE_MODULE}.{name}"
            if name == "today" or xmlid in self._given_ids or (inline and match[0][1] != "{"):
                continue
            if name in self._names:
                model = self._names[name]
            else:
                model = await self._look_up(place, self._schema.model_of(xmlid))
            parts = match["path"].split(".")[1:]
            path = ".".join(each for each in parts if not (each.isdigit() or each in _PICKS))
            model = (await self.field(model, path, place)).get("relation") if path else model
        return model

    async def _look_up(self, place: Place, lookup: Awaitable[_T]) -> _T | None:
        """Return a lookup's result. For an unknown name, note a mistake and return `None`."""
        try:
            return await lookup
        except BadInput as error:
            self.mistakes.append((place, str(error)))
            return None

    async def field(self, model: str | None, path: str, place: Place) -> Mapping[str, Json]:
        return (await self._look_up(place, self._schema.field(model, path)) or {}) if model else {}

    async def check_values(self, model: str | None, values: Json, start: Place) -> None:
        for name, value in values.items() if isinstance(values, Mapping) else ():
            place = (*start, name)
            field = await self.field(model, name, place)
            self.check_value(place, name, field, value, "written")
            for index, line in enumerate(value if isinstance(value, list | tuple) else ()):
                is_command = isinstance(line, list | tuple) and len(line) == 3
                given, at = (line[2], (index, 2)) if is_command else (line, (index,))
                await self.check_values(field.get("relation"), given, (*place, *at))

    async def _check_where_fields(self, model: str | None, where: Json, start: Place) -> None:
        if isinstance(where, Mapping):
            for key, value in where.items():
                path, _, operator = key.partition(" ")
                field = await self.field(model, path, (*start, key))
                listed = isinstance(value, list | tuple)
                for index, item in enumerate(value if listed else [value]):
                    if "like" not in operator:
                        place = (*start, key, index) if listed else (*start, key)
                        self.check_value(place, path, field, item, "searched")
        elif isinstance(where, list | tuple):
            for index, term in enumerate(where):
                if isinstance(term, list | tuple) and term and isinstance(term[0], str):
                    await self.field(model, term[0], (*start, index))


async def validate_values(fixture: Fixture, schema: SchemaLookup) -> None:
    """Raise `BadInput` with the file and line of each value that Odoo would misread."""
    validator = _FixtureValidator(schema)
    messages = []
    for part in fixture.parts:
        validator.part, validator.misread = part, []
        await validator.check_steps(part.data, ())
        messages += [f"{part.origin.at(place)}: {text}" for place, text in validator.misread]
    raise_if_any(messages)


class _FixtureValidator(_Validator):
    """Collects only misread values. Unknown names pass, since the steps may install modules."""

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
