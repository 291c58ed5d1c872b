"""The settings of `derive`."""

from pathlib import Path
from typing import Annotated

from pydantic import PositiveInt

from erp_harness.core.settings.base import NotShared, Positional
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.runtime import RuntimeOptions


class DeriveOptions(FixtureOptions, RuntimeOptions):
    earlier: Annotated[str, Positional]
    """The state on which the problems run: a backup, or a fixture's name or path."""

    later: Annotated[str, Positional]
    """A later state of the same company."""

    out: Annotated[Path, NotShared] = Path("derived")
    """The benchmark's new folder."""

    kinds: Annotated[tuple[str, ...], NotShared] = ()
    """Of bills, orders, invoices, payments, bank_lines, receipts and credit_notes, or your own as
    `file.py:Class`. Default: all built-in ones."""

    sample: Annotated[PositiveInt | None, NotShared] = None
    """Draw so many problems across kinds, partners and amounts, and weight them."""

    seed: Annotated[int, NotShared] = 0
    """Another number draws another sample."""

    role: Annotated[str | None, NotShared] = None
    """The agent's account for all problems, such as a clerk's login. Default: each kind's own."""

    instances: PositiveInt | None = None
    """Servers that play the problems. Default: one for each core, as memory allows."""
