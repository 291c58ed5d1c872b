"""The fields of an ERP's models, read through its API."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field

from erp_harness.core.calls import Json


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
