"""One running Odoo, with every write logged."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Self, TypeVar

import structlog

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.core.changes import Changes
from erp_harness.core.code_digest import code_digest
from erp_harness.core.errors import BadInput, InstanceDirty, InstanceLost, MachineError
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Capability, Facts, Record
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.problems.seeding import odoo_seed_steps
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.server import keys
from erp_harness.erps.odoo.server.database import ODOO_ROLE, SECRET_TABLES, database_rules
from erp_harness.erps.odoo.server.logins import Password, WebLogin, new_password, set_password
from erp_harness.erps.odoo.server.naming import ChangeNamer
from erp_harness.erps.odoo.server.server import Server
from erp_harness.erps.odoo.server.template_files import TemplateManifest
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Reset
from erp_harness.instances.postgres.bundles import make_bundle, replay_bundle
from erp_harness.instances.postgres.history import History, LogCheckpoint
from erp_harness.instances.postgres.reader import PostgresReader
from erp_harness.instances.postgres.seeds import SeedCache, origin_key, seed_key
from erp_harness.instances.postgres.watchdog import SLOW, Watchdog
from erp_harness.instances.undo.net import Span, net_changes
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem, Step

log = structlog.get_logger()

_T = TypeVar("_T")

_PROBE = "erp_harness.self_test"


class OdooInstance:
    def __init__(
        self, server: Server, template: TemplateManifest, seeds: SeedCache, deadline: float
    ) -> None:
        self.server = server
        self.facts = Facts(
            erp="odoo",
            capabilities=frozenset(Capability),
            today=server.today,
            timezone=template.timezone,
            template=template.key,
            versions=server.versions,
        )
        self.watchdog = Watchdog("Odoo", deadline, self._disconnect)
        self.reader = PostgresReader(
            self.facts, lambda: self.dsn, self.watchdog, self._read, ODOO_ROLE
        )
        self.history = History(server, database_rules(ODOO_19), self.watchdog, self._warm)
        self._template = template.key
        self._origin = ""
        self._seeds = seeds
        self._wire = OdooConnection(server.url, server.database, timeout=deadline)
        self._names = ChangeNamer()
        self._spans: list[Span] = []
        self._position = 0
        """Where the log stood when this instance last did something."""
        self._on_the_web = False
        self.disturbed = False
        """Whether anything else wrote between its calls, since the last reset or checkpoint."""
        self.doubted = False
        """Whether it has ever been found dirty."""

    @classmethod
    async def open(
        cls, server: Server, template: TemplateManifest, seeds: SeedCache, deadline: float
    ) -> Self:
        """It begins equal to the template. If it cannot begin, the server is closed."""
        instance = cls(server, template, seeds, deadline)
        try:
            await instance._run("starting", instance._begin)
        except BaseException:
            instance.watchdog.give_up("The instance did not start.")
            await instance.close()
            raise
        return instance

    @property
    def dsn(self) -> str:
        """A superuser's connection, whose writes are logged. It changes with each clone."""
        return self.server.dsn(self.server.database)

    def account(self, role: str) -> Account:
        account = self._account(role)
        return Account(account.login, account.uid)

    async def seed(self, problem: Problem) -> Checkpoint:
        steps = odoo_seed_steps(problem)
        return await self._run("setting the problem up", lambda: self._seed(steps))

    async def checkpoint(self) -> Checkpoint:
        async def take() -> LogCheckpoint:
            point = await self.history.here()
            self._position, self.disturbed = point.state.position, False
            return point

        return await self._run("taking a checkpoint", take)

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        self._account(role)
        return await self._run(f"running {call.name}", lambda: self._call(call, role, number))

    async def changes(self, since: Checkpoint) -> Changes:
        async def read() -> Changes:
            await self._catch_up()
            writes = await self.history.log.writes(self.history.find(since).state)
            changes = await asyncio.to_thread(net_changes, writes, self._spans)
            return await self._names.of(changes, self.history.log.connection)

        return await self._run("reading the changes", read)

    async def require_intact(self) -> None:
        # A crash of any of Postgres's processes ends every connection, and the log has only one.
        await self._run("grading", lambda: self.history.log.position())

    async def reset(self, to: Checkpoint) -> Reset:
        return await self._run("resetting", lambda: self._back_to(self.history.find(to)))

    async def bundle(self, since: Checkpoint) -> bytes | None:
        return await self._run(
            "saving the bundle",
            lambda: make_bundle(
                self.history, self.history.find(since), self._spans, self._template
            ),
        )

    async def replay(self, bundle: bytes, *, trial: bool) -> Checkpoint:
        async def follow() -> LogCheckpoint:
            self.watchdog.extend_deadline(SLOW)
            await self._back_to(self.history.checkpoints[0])
            try:
                self._spans = await replay_bundle(self.history, bundle, self._template, trial=trial)
            finally:
                self._position = await self.history.log.position()
            return self.history.checkpoints[-1]

        return await self._run("replaying a bundle", follow)

    async def verify(self) -> None:
        await self._run("comparing the database with its template", self._verify)

    async def web_login(self, role: str = ADMIN, password: Password | None = None) -> WebLogin:
        """Let a person into Odoo's web pages as this role.

        The password is a change like any other: a checkpoint taken afterwards keeps it out of
        `changes`, and a reset to an earlier one ends the login. What the person writes is logged,
        but tied to no call.
        """
        account, chosen = self._account(role), password or await new_password()

        async def allow() -> None:
            await set_password(self.history.log, account.uid, chosen)
            self._on_the_web = True

        await self._run("setting a password", allow)
        return WebLogin(f"{self.server.url}/odoo", account.login, chosen.text)

    async def detach(self) -> None:
        """Let go of the server, which goes on running."""
        self.watchdog.give_up("The instance was closed.")
        await self._wire.aclose()

    async def close(self) -> None:
        try:
            await self.detach()
        finally:
            await self.server.close()

    async def _run(self, doing: str, operation: Callable[[], Awaitable[_T]]) -> _T:
        try:
            return await self.watchdog.run(doing, operation)
        except InstanceLost as error:
            self.doubted |= isinstance(error, InstanceDirty)
            log.debug("the instance failed", cause=str(error), logs=await self.server.logs())
            raise
        finally:
            if self.history.checkpoints:
                self.reader.records = self.history.checkpoints[-1].records

    def _disconnect(self) -> None:
        self.history.disconnect()
        self.reader.disconnect()

    def _account(self, role: str) -> keys.ApiAccount:
        if role not in self.server.accounts:
            roles = sorted(self.server.accounts)
            # A backup has one for each of its staff.
            hint = f"It has {', '.join(roles)}." if len(roles) <= 30 else did_you_mean(role, roles)
            raise BadInput(f'The fixture has no role "{role}". {hint}')
        return self.server.accounts[role]

    async def _send(self, call: Call, role: str = ADMIN) -> Reply:
        account = self._account(role)
        self._wire.url, self._wire.database = self.server.url, self.server.database
        return await self._wire.send(call, account.uid, account.key)

    async def _call(self, call: Call, role: str = ADMIN, number: int | None = None) -> Reply:
        self.watchdog.extend_deadline()
        self.history.called = True
        start = await self._catch_up()
        reply = await self._send(call, role)
        self._position = await self.history.log.position()
        if number is not None and self._position > start:
            self._spans.append(Span(start, self._position, number))
        return reply

    async def _read(self, call: Call) -> Reply:
        """Known reads run side by side. Any other method must show that it wrote nothing."""
        if only_reads(call) and not self.watchdog.lost:
            try:
                return await self._send(call)
            except InstanceLost as error:
                self.watchdog.give_up(str(error))
                raise

        async def watched() -> Reply:
            before = await self.history.log.position()
            reply = await self._call(call)
            if self._position != before:
                raise BadInput(f"{call.name} writes to the database, which a check must not do.")
            return reply

        return await self._run(f"running {call.name}", watched)

    async def _warm(self) -> None:
        await self._parameter("get_param")

    async def _parameter(self, method: str, *arguments: Json) -> Json:
        call = Call(model="ir.config_parameter", method=method, args=[_PROBE, *arguments])
        reply = await self._send(call)
        if reply.error:
            raise InstanceLost(f"Odoo refused its first calls: {reply.error.message}")
        return reply.value

    async def _begin(self) -> None:
        self.watchdog.extend_deadline(SLOW)
        fresh = await self.history.open()
        code = code_digest("problems", "erps/odoo/problems", "erps/odoo/client")
        self._origin = origin_key(self._template, self.facts.today, self.history.log.origin, code)
        self.history.called = not fresh
        if fresh:
            # Odoo caches parameters, so this tries the log, the undo and the clearing of caches.
            await self._parameter("set_param", "written")
            await self._parameter("get_param")
        await self._back_to(self.history.checkpoints[0])
        if fresh and await self._parameter("get_param"):
            raise MachineError(
                f"This Odoo still shows a value after it was undone. Use {ODOO_19.name}."
            )

    async def _back_to(self, point: LogCheckpoint) -> Reset:
        if self._on_the_web:
            self.history.called = True
            if point is self.history.checkpoints[0] or point.seed:
                await self.server.purge_sessions()
                self._on_the_web = False
        reset = await self.history.reset_to(point)
        self._position, self.disturbed = self.history.checkpoints[-1].state.position, False
        self._spans = [span for span in self._spans if span.end <= self._position]
        if reset.method != "undo":
            self._spans.clear()
        return reset

    async def _catch_up(self) -> int:
        expected, self._position = self._position, await self.history.log.position()
        self.disturbed |= self._position != expected and not self._on_the_web
        return self._position

    async def _require_no_strangers(self) -> None:
        """The cheap proof: nothing has written, or is writing, unasked by this instance."""
        await self._catch_up()
        if self.disturbed or (not self._on_the_web and await self.history.log.has_open_writes()):
            self.disturbed = False
            raise InstanceDirty("Something wrote to the database between two trials.")

    async def _seed(self, steps: Sequence[Step]) -> LogCheckpoint:
        if self.server.expired:
            await self._verify()
            raise InstanceLost("The instance's business day is nearly over.")
        await self._require_no_strangers()
        key = seed_key(self._origin, steps)
        checkpoints = self.history.checkpoints
        seeded = checkpoints[1] if len(checkpoints) > 1 and checkpoints[1].seed == key else None
        await self._back_to(seeded or checkpoints[0])
        if seeded or not steps:
            return seeded or checkpoints[0]
        point = await self._cached_seed(key)
        if point is None:
            self.watchdog.extend_deadline(SLOW)
            async with self._seeds.making(key):
                point = await self._cached_seed(key) or await self._new_seed(key, steps)
        point.seed, self._position = key, point.state.position
        return point

    async def _cached_seed(self, key: str) -> LogCheckpoint | None:
        segment = self._seeds.get(key)
        if segment is None:
            return None
        try:
            return await self.history.advance(segment)
        except InstanceDirty as error:
            # Either the seed is stale, or the database is not clean. This tells which.
            await self._verify()
            log.warning("setting a problem up again: its cached seed is stale", cause=str(error))
            self._seeds.forget(key)
            return None

    async def _new_seed(self, key: str, steps: Sequence[Step]) -> LogCheckpoint:
        async def set_up() -> Mapping[str, Record]:
            return (await play(steps, self._call, ODOO_VERBS, today=self.facts.today)).records

        point = await self.history.here(await set_up())
        point.replay = set_up
        if point.segment and not point.segment.touches(SECRET_TABLES.keys):
            await asyncio.to_thread(self._seeds.put, key, point.segment)
        return point

    async def _verify(self) -> None:
        self.watchdog.extend_deadline(SLOW)
        await self._require_no_strangers()
        await self._back_to(self.history.checkpoints[0])
        if differences := await self.history.log.differences():
            named = ", ".join(name.removeprefix("public.") for name in differences[:5])
            raise InstanceDirty(
                f"After a reset, the database differs from its template in {named}."
            )
