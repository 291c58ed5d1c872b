"""What checkpoints and bundles have to know of the ERP that keeps its data in Postgres."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import asyncpg

from erp_harness.instances.postgres.masking import SecretTables
from erp_harness.instances.postgres.references import ForeignKeys, Label
from erp_harness.instances.postgres.segments import Segment
from erp_harness.instances.undo.log import UndoLog


class ClonedServer(Protocol):
    """An ERP's process, Postgres and files. It serves one clone of a template at a time."""

    database: str
    """The clone that the ERP serves now."""

    def dsn(self, database: str) -> str:
        """A superuser's DSN for a database. The ERP itself connects as a plain role."""

    async def clone(self) -> None:
        """Serve a new clone of the template, filestore included, and drop the last one."""

    async def restart(self) -> None: ...

    async def restore_files(self, names: Collection[str]) -> None:
        """Copy these files of the template's filestore back into the clone's, if it has them."""

    async def read_files(self, names: Collection[str]) -> dict[str, bytes]:
        """Those of these files that the clone's filestore has."""

    async def write_files(self, files: Mapping[str, bytes]) -> None: ...


@dataclass(frozen=True)
class DatabaseRules:
    """The tables of an ERP that resets and bundles must treat in a special way."""

    erp: str
    """What messages call the ERP."""

    unlogged: str
    """A pattern for the tables that are neither logged nor undone."""

    clearing: Callable[[asyncpg.Connection], Awaitable[str]]
    """Gives the statement that makes the ERP drop its caches."""

    models: str
    """A write to this relation has changed the models in the ERP's memory."""

    modules: str
    """A write to this relation may have loaded code, which only a restart unloads."""

    files: tuple[str, str]
    """The relation and the column that name the files of the filestore."""

    secrets: SecretTables
    label: Label
    freeing_ids: Callable[[Sequence[Segment], UndoLog, ForeignKeys], Awaitable[Segment]]
    """The writes that free the ids of a bundle's new rows, on a template that has taken them."""
