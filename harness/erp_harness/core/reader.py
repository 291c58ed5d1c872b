"""Looking at an ERP with every right, as checks do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Protocol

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
    """What stays the same for every instance of a run."""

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
