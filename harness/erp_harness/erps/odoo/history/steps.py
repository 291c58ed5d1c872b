"""Builds a list of steps, in which each record is found once and gets a readable name."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.history.master_data import KEYS
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.states import States
from erp_harness.problems.step_syntax import escaped

Reference = Callable[[str, int], Awaitable[str]]
"""Gives the reference to a record of the later state."""


class Skip(Exception):
    """A piece of work gives no fair problem. `reason` is shared by all that are skipped alike."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason, self.detail = reason, detail


@dataclass
class Steps:
    states: States
    company: str | None = None
    """The company in which every step works, if there are several."""
    steps: list[Row] = field(default_factory=list)
    names: dict[tuple[str, int], str] = field(default_factory=dict)
    """For each record of the later state that a step has found or made, its `$name`."""
    _taken: set[str] = field(default_factory=lambda: {"today", "entity"})

    def add(self, step: Row, name: str | None = None) -> str:
        """Append a step. With a `name`, return the reference to its result."""
        if self.company:
            step = {**step, "company": escaped(self.company)}
        name = name and self.free_name(name)
        self.steps.append({**step, "as": name} if name else step)
        return f"${name}"

    def free_name(self, wanted: str) -> str:
        stem = re.sub(r"[^a-z0-9]+", "_", wanted.lower())[:30].strip("_")
        stem = stem if stem[:1].isalpha() else f"record_{stem}".strip("_")
        name, number = stem, 1
        while name in self._taken:
            name = f"{stem}_{(number := number + 1)}"
        self._taken.add(name)
        return name

    async def find(self, model: str, id: int) -> str:
        """Return the reference to a record that exists by now, and find it if no step has."""
        if (model, id) not in self.names:
            was = await self.states.old(model, id)
            row = was or await self.states.later.get(model, id)
            where = _identity(model, row)
            step: Row = {"find": model, "where": await self._with_references(model, where)}
            if not was:
                step |= {"order": "id desc", "limit": 1}
            elif not where or await self._count(model, where) != 1:
                step["where"]["id"] = id
            if row.get("active") is False:
                step["context"] = {"active_test": False}
            self.names[model, id] = self.add(step, label_of(model, row))
        return self.names[model, id]

    async def _count(self, model: str, where: Row) -> int:
        domain = [[name, "=", value] for name, value in where.items()]
        return len(await self.states.earlier.search(model, domain, limit=2))

    async def _with_references(self, model: str, where: Row) -> Row:
        fields, found = await self.states.later.fields(model), dict[str, Json]()
        for name, value in where.items():
            related = fields[name].get("relation")
            found[name] = await self.find(related, value) if related else escaped(value)
        return found


def label_of(model: str, row: Row) -> str:
    """Return what a step calls a record."""
    name, noun = str(row.get("name") or ""), model.rpartition(".")[2]
    return noun if noun == "line" else name if name[:1].isalpha() else f"{noun} {name}"


def _identity(model: str, row: Row) -> Row:
    keys = [name for name in KEYS.get(model, "").split() if row.get(name)]
    return {name: row[name] for name in keys or ["name"] if row.get(name)}
