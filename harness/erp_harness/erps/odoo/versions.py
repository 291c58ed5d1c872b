"""All that differs between versions of Odoo, in one record for each version."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    series: str
    image: str
    """The official Docker image."""
    newest_python: tuple[int, int]
    key_index_length: int
    """How many leading characters of an API key Odoo stores in the clear, to find its row."""
    cache_signals: str
    """A pattern for the tables in which a new row makes Odoo drop a cache.

    Odoo compares their last id with the one it saw, so they may never go back.
    """
    routing_signal: str
    """The one of those tables that drops the cache of URL routes, which is slow to fill."""
    registry_signal: str
    """The table in which a new row means that the models in Odoo's memory have changed."""
    groups_field: str
    """The field of an account that holds its groups."""
    privilege_field: str
    """The field that is set on a group which grants rights, and not on a feature's switch."""

    @property
    def name(self) -> str:
        return f"Odoo {self.series.removesuffix('.0')}"


ODOO_19 = Version(
    series="19.0",
    image="odoo:19",
    newest_python=(3, 13),
    key_index_length=8,
    cache_signals="^orm_signaling_(?!registry)",
    routing_signal="orm_signaling_routing",
    registry_signal="public.orm_signaling_registry",
    groups_field="group_ids",
    privilege_field="privilege_id",
)
"""Community. No other version or edition was tried."""
