"""Holds problems up against the ERP's own models and fields, before any trial."""

from collections.abc import Iterator, Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.erps.odoo.problems.schema import SchemaLookup, Use, type_error
from erp_harness.erps.odoo.problems.seeding import FIELD_ALIASES, MODEL_ALIASES
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.grading.specs import OPERATORS
from erp_harness.problems.origin import Mistake, Place, raise_if_any
from erp_harness.problems.problem import Problem, Step, locate_mistakes
from erp_harness.problems.step_syntax import bound_names, references, verb_of
from erp_harness.problems.steps import FIXTURE_MODULE, REFERENCE

_OF_UNKNOWN_RESULT = ("call", "wizard", "say", "answer", "delete")
_PICKS = ("count", "sum", "last", "ids")


async def validate(problems: Sequence[Problem], reader: Reader) -> None:
    """Raises `BadInput` with every unknown model and field, and every value of the wrong type."""
    catalogue = SchemaLookup(reader.read)
    messages: list[str] = []
    for problem in problems:
        review = Validator(catalogue)
        await review.problem(problem)
        messages += locate_mistakes(problem, review.faults)
    raise_if_any(messages)


def _compared(expected: Json) -> Iterator[Json]:
    """The plain values and the rows within an expectation."""
    if isinstance(expected, list | tuple):
        for item in expected:
            yield from _compared(item)
    elif isinstance(expected, Mapping) and expected.keys() <= set(OPERATORS):
        for operator in ("is", "not", "one_of", "min", "max", "some"):
            yield from _compared(expected.get(operator))
    else:
        yield expected


class Validator:
    """Follows which model each name stands for. `None` is one that only playing would tell."""

    def __init__(self, catalogue: SchemaLookup) -> None:
        self._catalogue = catalogue
        self._names: dict[str, str | None] = {}
        self._given_ids: set[str] = set()
        self.faults: list[Mistake] = []

    async def problem(self, problem: Problem) -> None:
        await self.steps(problem.setup, ("setup",))
        if model := problem.entity_type:
            await self._entity(problem, MODEL_ALIASES.get(model, model))
        for index, check in enumerate(problem.checks):
            if isinstance(check, Mapping):
                await self._check(check, ("checks", index))
        for part, regions in (problem.footprint or {}).items():
            for index, region in enumerate(regions if isinstance(regions, list | tuple) else ()):
                await self._check(region, ("footprint", part, index))
        for part in ("statement", "answer", "documents", "user"):
            await self._references(getattr(problem, part), (part,), inline=part != "answer")
        entity = self._names.get("entity")
        for index, solution in enumerate(problem.solutions):
            self._names = {"entity": entity}
            await self.steps(solution, ("solutions", index))

    async def _entity(self, problem: Problem, name: str) -> None:
        model = self._names["entity"] = await self._model(name, ("entity_type",))
        aliases = FIELD_ALIASES.get(name, {})
        for key, value in (problem.initial_state or {}).items():
            if key not in (*aliases, "state"):
                await self.values(model, {key: value}, ("initial_state",))
        # A `score_problem` may give the keys of `expected_changes` a meaning of its own.
        expected = problem.expected_changes if problem.origin else None
        for key, value in (expected or {}).items():
            if key not in (*aliases, "state"):
                await self._expected(model, {key: value}, ("expected_changes",))

    async def steps(self, steps: Sequence[Step], start: Place) -> None:
        for index, step in enumerate(steps):
            await self.step(step, (*start, index))

    async def step(self, step: Step, place: Place) -> str | None:
        """Gives the model that the step is about."""
        verb = verb_of(step, ODOO_VERBS) or ""
        await self._references(step, place)
        subject = None if verb in ("say", "answer") else await self._subject(step, verb, place)
        made = None if verb in _OF_UNKNOWN_RESULT else ODOO_VERBS[verb].makes or subject
        filled = subject if verb == "wizard" else ODOO_VERBS[verb].fills or made
        await self.values(filled, step.get("values"), (*place, "values"))
        each = step.get("each") or ()
        for key, entry in each.items() if isinstance(each, Mapping) else enumerate(each):
            await self.values(filled, entry, (*place, "each", key))
        await self._where(subject, step.get("where"), (*place, "where"))
        self._names |= dict.fromkeys(bound_names(step), made)
        self._given_ids.add(step.get("id", ""))
        return subject

    def value(
        self, place: Place, name: str, field: Mapping[str, Json], value: Json, use: Use
    ) -> None:
        if why := type_error(name, field, value, use):
            self.faults.append((place, why))

    async def _subject(self, spec: Mapping[str, Json], key: str, place: Place) -> str | None:
        value = spec.get(key)
        value = value[0] if isinstance(value, list | tuple) and value else value
        if not value or not isinstance(value, str):
            return None
        if REFERENCE.fullmatch(value):
            return await self._references(value, (*place, key))
        return await self._model(value, (*place, key))

    async def _check(self, spec: Mapping[str, Json], place: Place) -> None:
        for group in ("any_of", "all_of"):
            for index, inner in enumerate(spec.get(group, ())):
                await self._check(inner, (*place, group, index))
        await self._references(spec, place)
        named = [key for key in ("model", "records") if spec.get(key)]
        named += [
            k for k in ("record", "gone", "unchanged") if REFERENCE.fullmatch(str(spec.get(k)))
        ]
        model = await self._subject(spec, named[0], place) if named else None
        await self._where(model, spec.get("where"), (*place, "where"))
        for part in ("has", "sum"):
            await self._expected(model, spec.get(part) or {}, (*place, part))
        for part in ("fields", "reported"):
            paths = spec.get(part) or ()
            for path in [paths] if isinstance(paths, str) else paths:
                await self.field(model, path, (*place, part, path))

    async def _expected(self, model: str | None, has: Mapping[str, Json], start: Place) -> None:
        """A value that no record can hold would fail every agent."""
        for path, expected in has.items():
            place = (*start, path)
            field = await self.field(model, path, place)
            for value in _compared(expected):
                if isinstance(value, Mapping):
                    await self._expected(field.get("relation"), value, place)
                else:
                    self.value(place, path, field, value, "expected")

    async def _references(self, value: Json, start: Place, *, inline: bool = False) -> str | None:
        """Gives the model that the last reference leads to."""
        model = None
        for place, match in references(value, start):
            name = match["name"]
            xmlid = match["xmlid"] or f"{FIXTURE_MODULE}.{name}"
            if name == "today" or xmlid in self._given_ids or (inline and match[0][1] != "{"):
                continue
            try:
                model = (
                    self._names[name]
                    if name in self._names
                    else await self._catalogue.model_of(xmlid)
                )
            except BadInput as error:
                self.faults.append((place, str(error)))
                continue
            parts = match["path"].split(".")[1:]
            path = ".".join(each for each in parts if not (each.isdigit() or each in _PICKS))
            model = (await self.field(model, path, place)).get("relation") if path else model
        return model

    async def _model(self, name: str, place: Place) -> str | None:
        try:
            return await self._catalogue.model(name)
        except BadInput as error:
            self.faults.append((place, str(error)))
            return None

    async def field(self, model: str | None, path: str, place: Place) -> Mapping[str, Json]:
        try:
            return await self._catalogue.field(model, path) if model else {}
        except BadInput as error:
            self.faults.append((place, str(error)))
            return {}

    async def values(self, model: str | None, values: Json, start: Place) -> None:
        for name, value in values.items() if isinstance(values, Mapping) else ():
            place = (*start, name)
            field = await self.field(model, name, place)
            self.value(place, name, field, value, "written")
            for index, line in enumerate(value if isinstance(value, list | tuple) else ()):
                if isinstance(line, list | tuple) and len(line) == 3:
                    await self.values(field.get("relation"), line[2], (*place, index, 2))
                else:
                    await self.values(field.get("relation"), line, (*place, index))

    async def _where(self, model: str | None, where: Json, start: Place) -> None:
        if isinstance(where, Mapping):
            for key, value in where.items():
                path, _, operator = key.partition(" ")
                field = await self.field(model, path, (*start, key))
                listed = isinstance(value, list | tuple)
                for index, item in enumerate(value if listed else [value]):
                    if "like" not in operator:
                        place = (*start, key, index) if listed else (*start, key)
                        self.value(place, path, field, item, "searched")
        elif isinstance(where, list | tuple):
            for index, term in enumerate(where):
                if isinstance(term, list | tuple) and term and isinstance(term[0], str):
                    await self.field(model, term[0], (*start, index))
