"""What depends on Odoo's version or edition."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    series: str
    key_index_length: int
    """How many leading characters of an API key Odoo stores in the clear, to find its row."""


ODOO_19 = Version(series="19.0", key_index_length=8)
"""Community. No other version or edition was tried."""
