"""Gives records names, with the steps that find them as an agent would."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.recording.view import RoleView
from erp_harness.problems.step_syntax import escaped, references
from erp_harness.problems.steps import FIXTURE_MODULE

Key = tuple[str, int]
"""A model and an id."""

_IDENTIFYING = ("default_code", "code", "login", "acc_number", "name", "product_id")
_TELLING_APART = (
    *("partner_id", "move_type", "type_tax_use", "city", "ref", "email", "invoice_origin"),
    *("location_id", "account_id", "state", "amount_total", "amount", "date"),
)
_MOST_PARENTS = 8


@dataclass
class Draft:
    """A step, which is dropped in the end unless it is needed or a later one refers to it."""

    step: dict[str, Json]
    needed: bool = False


@dataclass
class RecordNamer:
    view: RoleView
    taken: set[str] = field(default_factory=set)
    known: dict[Key, Json] = field(default_factory=dict)
    """References, such as `$order`."""
    made: set[Key] = field(default_factory=set)
    """Records made on the way, whose ids and numbers another agent's would not have."""
    drafts: list[Draft] = field(default_factory=list)
    knows_fixture: bool = False

    def name(self, stem: str) -> str:
        stem = re.sub(r"\W", "_", stem.rpartition(".")[2])
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name not in {*self.taken, "today", "entity"})
        self.taken.add(name)
        return name

    def steps(self, used_by: Json = ()) -> list[dict[str, Json]]:
        used, steps = {match["name"] for _, match in references(used_by)}, []
        for draft in reversed(self.drafts):
            if draft.needed or draft.step.get("as") in used:
                steps.append({k: v for k, v in draft.step.items() if k != "as" or v in used})
                used |= {match["name"] for _, match in references(draft.step)}
        return steps[::-1]

    async def reference(self, model: str, key: int) -> Json:
        """It holds for the database as it is now."""
        record = (model, key)
        if record not in self.known:
            # A circle of records that tell each other apart ends at this one's id.
            self.known[record] = key
            self.known[record] = await self._find(model, key)
        return self.known[record]

    async def _find(self, model: str, key: int) -> str:
        external = await self._external(model, key)
        if external and self.knows_fixture:
            return external
        within, terms = await self._among(model, key)
        where: dict[str, Json] = {}
        row = await self.view.row(model, key, [*self._keys(model, key), "active"])
        options = {"context": {"active_test": False}} if row.pop("active", True) is False else {}
        matches = await self._search(model, terms, options) if terms else None
        for name in self._keys(model, key):
            if matches != [key] and row.get(name):
                term = [name, "=", row[name]]
                fewer = await self._search(model, [*terms, term], options)
                if key in fewer and fewer != matches:
                    where[name], terms, matches = row[name], [*terms, term], fewer
        if matches != [key] and external:
            return external
        step = {"find": within, "where": await self._spelt(model, where), **options}
        if matches != [key]:
            return await self._by_position(step, model, key, terms, matches)
        return self._add(model, step)

    def _keys(self, model: str, key: int) -> list[str]:
        """The most telling first. A line's name is a description, and a new record's a number."""
        owner = self.view.owner_fields(model)[:1]
        is_line = model.endswith(".line") or model == "stock.move"
        keys = [*owner * is_line, *_IDENTIFYING, *owner * (not is_line), *_TELLING_APART]
        if is_line or (model, key) in self.made:
            keys.sort(key=lambda name: name == "name")
        return keys

    async def _by_position(
        self, step: dict[str, Json], model: str, key: int, terms: Json, matches: list[int] | None
    ) -> str:
        """Among records that nothing tells apart. Counted from the newest."""
        if matches is None:
            matches = await self._search(model, terms, {"context": step.get("context") or {}})
        if key not in matches:
            return self._add(model, {"find": model, "where": {"id": key}})
        step["order"] = "id desc"
        if position := matches.index(key):
            return f"{self._add(model, {**step, 'many': True})}.{position}"
        return self._add(model, {**step, "limit": 1})

    def _add(self, model: str, step: Mapping[str, Json]) -> str:
        name = self.name(model)
        self.drafts.append(Draft({**{k: v for k, v in step.items() if v}, "as": name}))
        return f"${name}"

    async def _search(self, model: str, terms: Json, options: Json) -> list[int]:
        return await self.view.ask(model, "search", terms, order="id desc", **options) or []

    async def _spelt(self, model: str, where: Mapping[str, Json]) -> dict[str, Json]:
        fields = await self.view.fields(model)
        return {
            name: await self.reference(fields[name]["relation"], value)
            if fields[name].get("relation")
            else escaped(value)
            for name, value in where.items()
        }

    async def _among(self, model: str, key: int) -> tuple[str, list[Json]]:
        """A record made on the way is reached from one that has a name: `$order.picking_ids`."""
        if (model, key) in self.made:
            for (parent, parent_key), reference in self._parents():
                fields = await self.view.fields(parent)
                names = [name for name, about in fields.items() if about.get("relation") == model]
                for name in sorted(names, key=len):
                    held = (await self.view.row(parent, parent_key, [name])).get(name) or []
                    held = held if isinstance(held, list) else [held]
                    if key in held:
                        return f"{reference}.{name}", [["id", "in", held]]
        return model, []

    def _parents(self) -> Iterator[tuple[Key, str]]:
        """The latest first. A dialog may be gone, or never be made by a step of its own."""
        named = [
            (record, reference)
            for record, reference in reversed(self.known.items())
            if isinstance(reference, str) and not self.view.is_dialog(record[0])
        ]
        yield from named[:_MOST_PARENTS]

    async def _external(self, model: str, key: int) -> str | None:
        rows = await self.view.instance.reader.read(
            "ir.model.data",
            "search_read",
            [["model", "=", model], ["res_id", "=", key], ["module", "not like", "\\_\\_"]],
            ["module", "name"],
        )
        own = [row["name"] for row in rows if row["module"] == FIXTURE_MODULE]
        if own and self.knows_fixture and own[0] not in self._shadowed:
            return f"${own[0]}"
        # A solution that named the fixture's own records would know more than the agent.
        usable = [row for row in rows if self.knows_fixture or row["module"] != FIXTURE_MODULE]
        return next((f"$ref({row['module']}.{row['name']})" for row in usable), None)

    @property
    def _shadowed(self) -> set[str]:
        return {str(reference)[1:].partition(".")[0] for reference in self.known.values()}
