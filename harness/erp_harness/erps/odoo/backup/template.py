"""Builds a backup's template once: restored, neutralised, masked, given roles, and sealed."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict, dataclass
from datetime import date
from importlib.metadata import version
from pathlib import Path

import asyncpg
import psutil
import structlog

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.fixture import FixtureOptions
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.storage import write_file
from erp_harness.erps.odoo.backup import addons, dates
from erp_harness.erps.odoo.backup.archive import Backup
from erp_harness.erps.odoo.backup.loading import as_plain, load
from erp_harness.erps.odoo.backup.masks import mask
from erp_harness.erps.odoo.backup.statements import DumpSummary, check_dump
from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.erps.odoo.runtimes.site import ServerHosts, Stack
from erp_harness.erps.odoo.runtimes.stack import prepare_stack
from erp_harness.erps.odoo.server.database import ODOO_ROLE
from erp_harness.erps.odoo.server.files import Files
from erp_harness.erps.odoo.server.installing import PREPARE, SEAL
from erp_harness.erps.odoo.server.managed import postgres_errors
from erp_harness.erps.odoo.server.program import OdooProgram
from erp_harness.erps.odoo.server.template_files import Template, TemplateManifest
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.cache import build_once, cache_key
from erp_harness.instances.instance import ADMIN
from erp_harness.instances.local.scratch import scratch
from erp_harness.instances.postgres.clock import REAL_CLOCK, Clock
from erp_harness.instances.postgres.cluster import Cluster
from erp_harness.instances.runtime import choose_runtime
from erp_harness.problems.benchmark import BaseBenchmark

log = structlog.get_logger()

_HERE = Path(__file__).parent
_NEUTRALISE = (_HERE / "neutralise.sql").read_text("utf-8")
# Raise it when the same backup comes to give another template.
_RECIPE = 1
_DATABASE = "restoring"
_ADMIN_LOGIN = "erp_harness"
# The template and its clone, with their indexes.
_MEMORY_PER_DUMP_BYTE = 4
# neutralise.sql adds a new one, and keeps a value that is too short to be a secret.
_DROP_SECRET = "DELETE FROM ir_config_parameter WHERE key = 'database.secret'"
_ACCOUNTS = "SELECT id, login, active AND NOT share AS staff FROM res_users ORDER BY id"


async def backup_template(options: RuntimeOptions, path: Path, wishes: FixtureOptions) -> Template:
    backup, theirs = Backup.at(path), addons.find_addons(wishes.addons)
    if options.runtime != "local" and await choose_runtime(options) == "local":
        raise BadInput(
            "Without Docker, the backup's addons and SQL functions would run as you, with your "
            "files and your network. Start Docker, or allow that with --runtime local."
        )
    stack, templates = await prepare_stack(options), options.cache_dir / "templates"
    today = wishes.business_date
    roles = load_fixture("default").roles
    key = cache_key(
        [version("erp-harness"), _RECIPE, SEAL, _NEUTRALISE, stack.odoo_build, roles, today],
        await asyncio.to_thread(_digest, backup, templates),
        backup.stored_names() if backup.filestore else None,
        await asyncio.to_thread(addons.digest_addons, theirs),
        sorted(set(wishes.mask)),
    )
    recipe = _Recipe(backup, theirs, sorted(set(wishes.mask)), today, roles, key)
    template = Template.read(
        await build_once(templates / key, lambda to: _build(recipe, stack, to))
    )
    if (missing := template.manifest.missing_files) and not wishes.allow_missing_files:
        raise BadInput(
            f"The backup {path} lacks {missing:,} attached files, which an agent would read as "
            "empty. Give the database manager's zip, or put Odoo's filestore in a folder "
            "`filestore` beside the dump. If no problem needs them, add --allow-missing-files."
        )
    return template


def _digest(backup: Backup, templates: Path) -> str:
    """A large backup is read only once, for as long as it stays as it is."""
    state = backup.path.stat()
    same = cache_key(backup.path.resolve(), state.st_size, state.st_mtime_ns, state.st_ctime_ns)
    note = templates / f"{same}.sha256"
    with suppress(OSError):
        return note.read_text()
    write_file(note, digest := backup.digest())
    return digest


@dataclass(frozen=True)
class _Recipe:
    backup: Backup
    addons: Mapping[str, Path]
    masks: list[str]
    today: date | None
    roles: Mapping[str, list[str]]
    key: str


async def _build(recipe: _Recipe, stack: Stack, folder: Path) -> None:
    log.info("restoring the backup as a template, once", backup=str(recipe.backup.path))
    folder.chmod(0o700)
    backup = recipe.backup
    contents = None if backup.form == "custom" else await _read(backup, backup.path)
    async with AsyncExitStack() as exits:
        site = await stack.open(exits, offline=True)
        build = _Build(recipe, stack, site, folder)
        exits.push_async_callback(build.cluster.stop)
        with postgres_errors("while the backup was restored"):
            await build.run(contents)


async def _read(dump: Backup, name: Path) -> DumpSummary:
    contents = await asyncio.to_thread(check_dump, dump, name)
    needed = _MEMORY_PER_DUMP_BYTE * contents.size
    if needed > (free := psutil.virtual_memory().available):
        raise MachineError(
            f"The backup {name} needs about {needed / 2**30:.1f} GiB of memory, and "
            f"{free / 2**30:.1f} are free. Use a larger machine, or a sandbox with --erp-url."
        )
    return contents


class _Build:
    def __init__(self, recipe: _Recipe, stack: Stack, site: ServerHosts, folder: Path) -> None:
        self._recipe, self._stack, self._site = recipe, stack, site
        self._name = recipe.backup.path
        self._clock = REAL_CLOCK
        self.cluster = Cluster(site.postgres, site.postgres_port, REAL_CLOCK, ODOO_ROLE)
        self._manifest = TemplateManifest(
            key=recipe.key,
            fixture=self._name.name,
            odoo_build=stack.odoo_build,
            modules=[],
            today=date.min,
            timezone="UTC",
            offline=True,
        )
        self._template = Template(folder, self._manifest)

    async def run(self, contents: DumpSummary | None) -> None:
        """A custom dump has no `contents` until Postgres's programs have translated it."""
        at_hand = await self._survey()
        with scratch() as folder:
            dump = await as_plain(self._recipe.backup, self._site.postgres, folder)
            contents = contents or await _read(dump, self._name)
            self._require_fit(addons.installed(contents.modules), at_hand)
            await self._restore(dump)
        async with self.cluster.connect(_DATABASE, ODOO_ROLE) as database:
            needed = addons.installed(map(dict, await database.fetch("TABLE ir_module_module")))
            if "base" not in needed:
                raise BadInput(f"The backup {self._name} has tables but no data. Make a whole one.")
            self._require_fit(needed, at_hand)
            self._manifest.modules = sorted(needed)
            await self._set_clock(database)
            await database.execute(_DROP_SECRET)
            await database.execute(_NEUTRALISE)
            accounts = await database.fetch(_ACCOUNTS)
            if self._recipe.masks:
                await mask(database, self._recipe.masks)
            await self._add_roles(database, accounts)
            await database.execute(SEAL)
            await self._copy_files(database)
        await self.cluster.dump(_DATABASE, self._template.dump)
        self._template.write_manifest()

    def _require_fit(self, needed: Mapping[str, str], at_hand: Mapping[str, str]) -> None:
        addons.require_matching(needed, at_hand, self._recipe.addons, self._name)

    async def _survey(self) -> dict[str, str]:
        """The version of each module that this Odoo has."""
        if self._recipe.addons:
            await asyncio.to_thread(addons.pack_addons, self._recipe.addons, self._template.addons)
            await Files(self._site.odoo).load_addons(self._template.addons)
        at_hand: dict[str, str] = await self._in_odoo()
        return at_hand

    async def _restore(self, dump: Backup) -> None:
        await self.cluster.start()
        await self.cluster.create(_DATABASE)
        async with self.cluster.connect(_DATABASE, ODOO_ROLE) as database:
            await database.execute(PREPARE)
            await load(dump, database, self._name)

    async def _set_clock(self, database: asyncpg.Connection) -> None:
        timezone = await dates.usual_timezone(database)
        today = self._recipe.today or await dates.day_after_last_write(database, timezone)
        self._manifest.today, self._manifest.timezone = today, timezone
        log.info("the backup's business date", date=today.isoformat(), timezone=timezone)
        self._clock = Clock.for_populating(today, timezone)
        await self.cluster.execute(
            f"ALTER DATABASE {_DATABASE} "
            f"SET erp_harness.clock_offset = {self._clock.offset_seconds}"
        )

    async def _add_roles(
        self, database: asyncpg.Connection, accounts: list[asyncpg.Record]
    ) -> None:
        """`accounts` are theirs, under the logins that they had before any was masked."""
        logins = {row["id"]: row["login"] for row in await database.fetch(_ACCOUNTS)}
        taken = {*logins.values(), *(row["login"] for row in accounts)}
        admin = _ADMIN_LOGIN
        while admin in taken:
            admin += "_"
        done = await self._in_odoo(
            database=_DATABASE,
            roles={
                role: groups for role, groups in self._recipe.roles.items() if role not in taken
            },
            generalist=BaseBenchmark.role,
            admin=admin,
            timezone=self._manifest.timezone,
        )
        if lacking := done.get("lacking"):
            raise BadInput(
                f"This Odoo's code does not match the backup {self._name}, which has no column "
                f"for {', '.join(lacking[:10])}. Use the addons and the image that it was made "
                "with: see --addons and --odoo-image."
            )
        self._manifest.logins = {
            **{row["login"]: logins[row["id"]] for row in accounts if row["staff"]},
            **{role: role for role in done["roles"]},
            ADMIN: admin,
        }

    async def _copy_files(self, database: asyncpg.Connection) -> None:
        rows = await database.fetch("SELECT store_fname FROM ir_attachment WHERE store_fname > ''")
        names, target = {name for (name,) in rows}, self._template.filestore
        copy = self._recipe.backup.copy_files
        self._manifest.missing_files = await asyncio.to_thread(copy, names, target)

    async def _in_odoo(self, **arguments: Json) -> Json:
        request = json.dumps({**asdict(ODOO_19), "arguments": arguments})
        program = OdooProgram(self._site.odoo, self._site.odoo_port, self.cluster, self._clock)
        try:
            said = await program.run(_HERE / "inside.py", {"ERP_HARNESS_REQUEST": request})
        except MachineError as error:
            last = "\n".join(str(error).strip().splitlines()[-6:])
            raise BadInput(
                f"Odoo cannot load the backup {self._name}. If an addon lacks a Python package, "
                f"name an image that has it with --odoo-image. Odoo's last lines:\n{last}"
            ) from error
        return json.loads(said.splitlines()[-1])
