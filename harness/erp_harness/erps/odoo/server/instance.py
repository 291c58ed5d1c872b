"""One running Odoo, with every write logged."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Self, TypeVar

import structlog

from erp_harness.core.calls import Call, Json, Reply
from erp_harness.core.changes import Changes
from erp_harness.core.code_digest import code_digest
from erp_harness.core.errors import BadInput, InstanceDirty, InstanceLost, MachineError
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Capability, Facts, Record
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.odoo.addons.logged_reads import without_logging
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.problems.seeding import odoo_seed_steps
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.runtimes.printing import CANNOT_PRINT, NOT_FOUND
from erp_harness.erps.odoo.server.addon_link import OdooAddonLink
from erp_harness.erps.odoo.server.base_instance import BaseOdooInstance, operation
from erp_harness.erps.odoo.server.database import ODOO_ROLE, SECRET_TABLES, database_rules
from erp_harness.erps.odoo.server.jobs import Jobs
from erp_harness.erps.odoo.server.server import (
    ApiAccount,
    Server,
    ServerOrigin,
    WebLogin,
    hash_password,
)
from erp_harness.erps.odoo.server.template_files import TemplateManifest
from erp_harness.instances.addon_link import AddonLink
from erp_harness.instances.cache import cache_key
from erp_harness.instances.clock import Job, QueuedJob, ScheduledJob
from erp_harness.instances.instance import ADMIN, Checkpoint, Reset
from erp_harness.instances.postgres.bundles import make_bundle, replay_bundle
from erp_harness.instances.postgres.clock import set_up_time
from erp_harness.instances.postgres.clock_row import clock_set_to, resume_clock, set_clock, skip_ids
from erp_harness.instances.postgres.history import History, LogCheckpoint
from erp_harness.instances.postgres.reader import PostgresReader
from erp_harness.instances.postgres.segments import SeedCache, origin_key
from erp_harness.instances.postgres.suspension import SuspendedTrial, Suspender
from erp_harness.instances.postgres.watchdog import SLOW
from erp_harness.instances.undo.net import Span
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem, Step

log = structlog.get_logger()

_T = TypeVar("_T")
_PROBE = "erp_harness.self_test"
_MOST_PEEKS = 8


class OdooInstance(BaseOdooInstance):
    """An Odoo that the harness runs itself, on a clone of a template. It can be reset exactly."""

    def __init__(self, server: Server, template: TemplateManifest, options: RuntimeOptions) -> None:
        theirs = {"addons": template.addons, "noise": template.noise}
        facts = Facts(
            erp="odoo",
            capabilities=frozenset(Capability),
            today=server.today,
            timezone=template.timezone,
            template=template.key,
            versions={**server.versions, **{k: " ".join(v) for k, v in theirs.items() if v}},
            addons=template.addons,
            noise=template.noise,
        )
        super().__init__(facts, options.erp_timeout)
        self.server, self.version = server, template.version
        self.reader = PostgresReader(facts, lambda: self.dsn, self.watchdog, self._read, ODOO_ROLE)
        self.history = History(server, database_rules(self.version), self.watchdog, self._parameter)
        self.origin: ServerOrigin = server.origin
        link = OdooAddonLink(server.url, self.origin.addons_key, self.watchdog)
        self.addon_link: AddonLink | None = link if template.addons else None
        self._suspender = Suspender(self.history)
        self._template = template.key
        self._seed_origin = ""
        self._seeds = SeedCache(options.cache_dir / "seeds")
        self._connection = OdooConnection(
            server.url, server.database, timeout=options.erp_timeout, version=self.version
        )
        self._position = 0
        """Where the log stood when this instance last did something."""
        self._has_web_login = False
        self._others_wrote = False
        """Whether anything else wrote between its calls, since the last reset or checkpoint."""
        self._was_dirty = False
        self._peeks: set[asyncio.Task[Reply]] = set()
        self._peek_slots = asyncio.Semaphore(_MOST_PEEKS)

    async def open(self) -> Self:
        """Bring the server to the template's state. If that fails, close the server."""
        try:
            await self._begin()
        except BaseException:
            self.watchdog.give_up("The instance did not start.")
            await self.close()
            raise
        return self

    @property
    def dsn(self) -> str:
        """The DSN of a superuser, whose writes are logged. It changes with each clone."""
        return self.server.dsn(self.server.database)

    async def seed(self, problem: Problem) -> Checkpoint:
        # A cancelled trial may have left a call that is waiting for its model.
        await self._close_addon_link()
        self.facts = self.reader.facts = self.facts.on(problem.today)
        return await self._seed(odoo_seed_steps(problem, self.version))

    @operation("taking a checkpoint")
    async def checkpoint(self) -> Checkpoint:
        checkpoint = await self.history.checkpoint()
        self._position, self._others_wrote = checkpoint.state.position, False
        return checkpoint

    @operation("reading the changes")
    async def changes(self, since: Checkpoint) -> Changes:
        await self._read_position()
        return await self._changes_after(self.history.log, self.history.find(since).state.position)

    @operation("grading")
    async def require_intact(self) -> None:
        # A crash of any of Postgres's processes ends every connection, and the log has only one.
        await self.history.log.position()

    @operation("resetting")
    async def reset(self, to: Checkpoint) -> Reset:
        return await self._reset_to(self.history.find(to))

    @operation("saving the bundle")
    async def bundle(self, since: Checkpoint) -> bytes | None:
        start = self.history.find(since)
        return await make_bundle(self.history, start, self._spans, self._template)

    @operation("replaying a bundle")
    async def replay(self, bundle: bytes, *, trial: bool) -> Checkpoint:
        self.watchdog.extend_deadline(SLOW)
        await self._reset_to(self.history.checkpoints[0])
        try:
            self._spans = await replay_bundle(self.history, bundle, self._template, trial=trial)
            await resume_clock(self.history.log)
        finally:
            self._position = await self.history.log.position()
        return self.history.checkpoints[-1]

    @operation("comparing the database with its template")
    async def verify(self) -> None:
        await self._verify()

    @operation("setting the clock")
    async def set_clock(self, moment: datetime) -> None:
        await self._read_position()
        await set_clock(self.history.log, moment)
        self._position = await self.history.log.position()

    @operation("skipping ids")
    async def skip_ids(self, block: int) -> None:
        await skip_ids(self.history.log, block, self.history.rules.models)

    @operation("listing the scheduled jobs")
    async def scheduled_jobs(self) -> list[ScheduledJob]:
        return await self._jobs.scheduled()

    @operation("looking for queued jobs")
    async def next_job(self, until: datetime) -> QueuedJob | None:
        return await self._jobs.first(0, until, self._spans)

    @operation("running a job")
    async def run_job(self, job: Job, number: int | None) -> Reply:
        self.history.called = True
        start = await self._read_position()
        reply = await self._with_jobs(Reply(error=await self._jobs.run(job)), start)
        if number is not None:
            self._spans.append(Span(start, self._position, number))
        return reply

    @operation("suspending a trial")
    async def suspend(self) -> SuspendedTrial | None:
        trial = None if self._has_web_login else await self._suspender.suspend(self._spans)
        if trial and (self._others_wrote or trial.state.position != self._position):
            raise InstanceDirty("Something wrote to the database between two calls.")
        return trial

    @operation("resuming a trial")
    async def resume(self, trial: SuspendedTrial | None, present: SuspendedTrial | None) -> None:
        if present is None:
            await self._reset_to(self.history.checkpoints[0])
        now = present.state if present else self.history.log.origin
        trial = await self._suspender.resume(trial, now)
        self._position, self._spans = trial.state.position, list(trial.spans)

    async def peek(self, call: Call, role: str) -> Reply | None:
        async def send() -> Reply:
            async with self._peek_slots:
                return await self._send(call, role, read_only=True)

        task = asyncio.create_task(send())
        self._peeks.add(task)
        task.add_done_callback(self._peeks.discard)
        reply = await asyncio.shield(task)
        return None if reply.error and reply.error.kind == "server" else reply

    @operation("setting a password")
    async def web_login(self, role: str = ADMIN, password: str = "") -> WebLogin:
        """Let a person into Odoo's web pages as this role.

        The password is a change like any other: a checkpoint taken afterwards keeps it out of
        `changes`, and a reset to an earlier one ends the login. What the person writes is logged,
        but tied to no call.
        """
        account, password = self._api_account(role), password or secrets.token_hex(8)
        hashed = await asyncio.to_thread(hash_password, password)
        # By SQL, since Odoo would also queue a mail about it.
        statement = "UPDATE public.res_users SET password = $2 WHERE id = $1"
        await self.history.log.execute_logged(statement, account.uid, hashed)
        self._has_web_login = True
        return WebLogin(f"{self.server.url}/odoo", account.login, password)

    async def detach(self) -> None:
        """Close the connections to the server, and leave it running."""
        self.watchdog.give_up("The instance was closed.")
        await self._close_addon_link()
        await self._connection.aclose()

    async def close(self) -> None:
        try:
            await self.detach()
        finally:
            await self.server.close()

    async def _run(self, doing: str, work: Callable[[], Awaitable[_T]]) -> _T:
        try:
            return await super()._run(doing, work)
        except InstanceLost as error:
            self._was_dirty |= isinstance(error, InstanceDirty)
            log.debug("the instance failed", cause=str(error), logs=await self.server.logs())
            raise
        finally:
            if self.history.checkpoints:
                self.reader.records = self.history.checkpoints[-1].records

    async def _close_addon_link(self) -> None:
        if self.addon_link:
            await self.addon_link.close()

    def _disconnect(self) -> None:
        self.history.disconnect()
        self.reader.disconnect()

    def _api_account(self, role: str) -> ApiAccount:
        if role not in self.server.accounts:
            roles = sorted(self.server.accounts)
            # A backup has one for each of its staff.
            hint = f"It has {', '.join(roles)}." if len(roles) <= 30 else did_you_mean(role, roles)
            raise BadInput(f'The fixture has no role "{role}". {hint}')
        return self.server.accounts[role]

    async def _send(self, call: Call, role: str = ADMIN, *, read_only: bool = False) -> Reply:
        account = self._api_account(role)
        self._connection.database = self.server.database
        # The watchdog's deadline stands still while an addon waits for the model.
        how = {"read_only": read_only, "timed": not self.watchdog.watches_caller}
        reply = await self._connection.send(call, account.uid, account.key, **how)
        # The same work would pass where Odoo can print, so the agent is not to blame.
        if self.server.versions.get("wkhtmltopdf") == "missing" and NOT_FOUND in repr(reply):
            raise MachineError(CANNOT_PRINT)
        return reply

    async def _send_and_clear(self, call: Call, role: str = ADMIN) -> Reply:
        reply = await self._send(call, role)
        if not only_reads(call):
            await self.history.clear_written_caches()
        return reply

    async def _send_logged(self, call: Call, role: str) -> tuple[Reply, int, int]:
        self.history.called = True
        start = await self._read_position()
        reply = await self._send_and_clear(call, role)
        self._position = await self.history.log.position()
        if self._position != start:
            reply = await self._with_jobs(reply, start)
        return reply, start, self._position

    @property
    def _jobs(self) -> Jobs:
        return Jobs(self.history.log, self._send_and_clear, self.server.database)

    async def _with_jobs(self, reply: Reply, start: int) -> Reply:
        """Run the jobs that were queued after a position of the log, and add them to a reply."""
        self.watchdog.extend_deadline()
        jobs = await self._jobs.run_queued(start)
        self._position = await self.history.log.position()
        return replace(reply, jobs=jobs)

    async def _read(self, call: Call) -> Reply:
        """Make a check's call. Known reads need not wait for each other."""
        if self.facts.addons:
            call = without_logging(call)
        if self.watchdog.lost or not only_reads(call):
            return await self._call_without_writes(call)
        try:
            return await self._send(call)
        except InstanceLost as error:
            self.watchdog.give_up(str(error))
            raise

    async def _parameter(self, method: str = "get_param", *arguments: Json) -> Json:
        """Get or set the system parameter with which the instance tests itself."""
        call = Call(model="ir.config_parameter", method=method, args=[_PROBE, *arguments])
        reply = await self._send(call)
        if reply.error:
            raise InstanceLost(f"Odoo refused its first calls: {reply.error.message}")
        return reply.value

    @operation("starting")
    async def _begin(self) -> None:
        """Install or take over the undo log, and test that a reset clears Odoo's caches."""
        self.watchdog.extend_deadline(SLOW)
        fresh = await self.history.open()
        code = code_digest("problems", "erps/odoo/problems", "erps/odoo/client")
        self._seed_origin = origin_key(
            self._template, self.server.today, self.history.log.origin, code
        )
        self.history.called = not fresh
        if fresh:
            # Odoo caches parameters, so this tries the log, the undo and the clearing of caches.
            await self._parameter("set_param", "written")
            await self._parameter("get_param")
        await self._reset_to(self.history.checkpoints[0])
        if fresh and await self._parameter("get_param"):
            advice = f"Use an unchanged {self.version.name}."
            raise MachineError(f"This Odoo still shows a value after it was undone. {advice}")

    async def _reset_to(self, checkpoint: LogCheckpoint) -> Reset:
        if self._peeks:
            # One that ended later could fill Odoo's caches with what is undone here.
            await asyncio.wait(self._peeks)
        if self._has_web_login:
            self.history.called = True
            if checkpoint is self.history.checkpoints[0] or checkpoint.seed:
                await self.server.purge_sessions()
                self._has_web_login = False
        reset = await self.history.reset_to(checkpoint)
        self._position, self._others_wrote = self.history.checkpoints[-1].state.position, False
        kept = self._spans if reset.method == "undo" else []
        self._spans = [span for span in kept if span.end <= self._position]
        return reset

    async def _read_position(self) -> int:
        """Read the log's position, and note whether something else has written."""
        expected, self._position = self._position, await self.history.log.position()
        self._others_wrote |= self._position != expected and not self._has_web_login
        return self._position

    async def _require_no_other_writes(self) -> None:
        await self._read_position()
        writing = not self._has_web_login and await self.history.log.has_open_writes()
        if self._others_wrote or writing:
            self._others_wrote = False
            raise InstanceDirty("Something wrote to the database between two trials.")

    @operation("setting the problem up")
    async def _seed(self, steps: Sequence[Step]) -> LogCheckpoint:
        """Reach the state after these set-up steps: by a reset, from the cache, or by calls."""
        if self.origin.expired:
            await self._verify()
            raise InstanceLost("The instance's business day is nearly over.")
        await self._require_no_other_writes()
        # Unsorted, since the order of a mapping's keys decides the order in which records are made.
        key = cache_key(self._seed_origin, repr(list(steps)), self.facts.today)
        checkpoints = self.history.checkpoints
        seeded = checkpoints[1] if len(checkpoints) > 1 and checkpoints[1].seed == key else None
        await self._reset_to(seeded or checkpoints[0])
        if seeded or not steps:
            return seeded or checkpoints[0]
        checkpoint = await self._cached_seed(key)
        if checkpoint is None:
            self.watchdog.extend_deadline(SLOW)
            async with self._seeds.lock(key):
                checkpoint = await self._cached_seed(key) or await self._new_seed(key, steps)
        checkpoint.seed, self._position = key, checkpoint.state.position
        return checkpoint

    async def _cached_seed(self, key: str) -> LogCheckpoint | None:
        """Apply the cached rows of a set-up. Return `None` if there are none that fit."""
        segment = self._seeds.get(key)
        try:
            return await self.history.advance(segment) if segment else None
        except InstanceDirty as error:
            # Either the seed is stale, or the database is not clean. This tells which.
            await self._verify()
            log.warning("setting a problem up again: its cached seed is stale", cause=str(error))
            self._seeds.remove(key)
            return None

    async def _new_seed(self, key: str, steps: Sequence[Step]) -> LogCheckpoint:
        """Play a set-up through Odoo, and cache its rows unless they hold keys."""

        async def set_up() -> Mapping[str, Record]:
            today = self.facts.today
            # At a fixed hour, or a cached set-up could lie in the future of a younger instance.
            async with clock_set_to(self.history.log, set_up_time(today, self.facts.timezone)):
                self._position = await self.history.log.position()
                return (await play(steps, self._call, ODOO_VERBS, today=today)).records

        checkpoint = await self.history.checkpoint(await set_up())
        checkpoint.replay = set_up
        if checkpoint.segment and not checkpoint.segment.touches(SECRET_TABLES.keys):
            await asyncio.to_thread(self._seeds.put, key, checkpoint.segment)
        return checkpoint

    async def _verify(self) -> None:
        """Undo everything. Raises `InstanceDirty` if the data then differs from the template."""
        self.watchdog.extend_deadline(SLOW)
        await self._require_no_other_writes()
        await self._reset_to(self.history.checkpoints[0])
        if differences := await self.history.log.differences():
            named = ", ".join(name.removeprefix("public.") for name in differences[:5])
            raise InstanceDirty(
                f"After a reset, the database differs from its template in {named}."
            )
