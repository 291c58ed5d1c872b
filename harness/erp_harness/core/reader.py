"""Looking at an ERP with every right, as checks do."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from typing import Protocol, Self

from pydantic import BaseModel

from erp_harness.core.calls import Json


class Capability(StrEnum):
    SQL = "sql"
    CHANGES = "changes"
    EXACT_RESET = "exact_reset"


class Record(BaseModel, frozen=True):
    model: str
    id: int | str


def natural_id(text: str) -> int | str:
    return int(text) if text.isdecimal() and str(int(text)) == text else text


@dataclass(frozen=True)
class Facts:
    """What is the same for every instance of a run. A problem may move `today`."""

    erp: str
    """Either "odoo", "memory", or the name of another ERP's client."""
    capabilities: frozenset[Capability]
    today: date
    timezone: str = "UTC"
    template: str | None = None
    """The key of the template that instances are cloned from."""
    versions: Mapping[str, str] = field(default_factory=dict)
    repeatable: bool = True
    """Whether a set-up leads to the same records, with the same ids, every time."""
    addons: tuple[str, ...] = ()
    """The user's own extensions of the ERP."""
    noise: tuple[str, ...] = ()
    """Models that those write by themselves, as the user has named them."""
    business_date: date | None = None
    """The company's own date, while `today` is a problem's."""

    def on(self, day: date | None) -> Self:
        """Return the facts for a problem with this `today`, or with none of its own."""
        own = self.business_date or self.today
        return replace(self, today=day or own, business_date=own if day else None)

    @property
    def is_sandbox(self) -> bool:
        """Whether it is an ERP that the harness did not start."""
        return not (self.repeatable and Capability.EXACT_RESET in self.capabilities)


class Reader(Protocol):
    """Reads an ERP as the administrator. Independent reads may run concurrently."""

    @property
    def facts(self) -> Facts: ...

    @property
    def records(self) -> Mapping[str, Record]:
        """The records that the seeded problem's set-up named."""

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        """Call a reading method as the administrator. Raises `BadInput` if the ERP refuses."""

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        """Run a query in a read-only transaction. Needs `Capability.SQL`."""


@dataclass
class Schema:
    """Asks an ERP for each model's fields with `fields_get`, and remembers the answers."""

    read: Callable[..., Awaitable[Json]]
    """Called like `Reader.read`. It may return `None` for a model that it may not read."""
    attributes: Sequence[str]
    """What to ask about each field, such as "type" and "relation"."""
    known: dict[str, dict[str, Json]] = field(default_factory=dict)
    """The answers by model. Schemas of one database, with the same attributes, may share it."""

    async def fields(self, model: str, needed: Collection[str] = ()) -> dict[str, Json]:
        """Return a model's fields by name. Ask again if one of `needed` is not among them."""
        if model not in self.known or not self.known[model].keys() >= set(needed):
            found = await self.read(model, "fields_get", attributes=list(self.attributes))
            self.known[model] = found or {}
        return self.known[model]
