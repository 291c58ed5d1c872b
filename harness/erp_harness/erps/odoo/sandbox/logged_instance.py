"""A sandbox as an instance. Its changes are the rows that its own calls wrote, and no others."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import structlog

from erp_harness.core.calls import Call, Reply
from erp_harness.core.changes import Changes, Refusal
from erp_harness.core.errors import BadInput, InstanceDirty, MachineError
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Facts, Record
from erp_harness.erps.odoo.problems.seeding import odoo_seed_steps
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.sandbox.attribution import (
    CallSummary,
    Transaction,
    conflicting_rows,
    describe_rows,
)
from erp_harness.erps.odoo.sandbox.connection import SandboxConnection
from erp_harness.erps.odoo.sandbox.interference import Interference, InterferenceReader
from erp_harness.erps.odoo.sandbox.irreversible import outside_undo_log
from erp_harness.erps.odoo.sandbox.sandbox_log import SandboxLog, dsn_with_tls
from erp_harness.erps.odoo.server.naming import ChangeNamer
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Reset
from erp_harness.instances.postgres.reader import PostgresReader
from erp_harness.instances.postgres.watchdog import SLOW, Watchdog
from erp_harness.instances.undo.net import Span, net_changes
from erp_harness.instances.undo.shared import BEGINNING, SharedLogState
from erp_harness.instances.undo.states import LogState
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem

log = structlog.get_logger()

RESTORE = "Run `erp-harness restore` with the same --erp settings."
ACCEPT = "Look at those records. Then `erp-harness restore --accept` removes the undo log."


class Stopped(BadInput):
    """No further trial may begin on the sandbox before a person has looked at it."""

    exit_status = MachineError.exit_status


@dataclass(frozen=True)
class _Point:
    moment: SharedLogState
    records: Mapping[str, Record] = field(default_factory=dict)


class LoggedInstance:
    def __init__(
        self, link: SandboxConnection, ledger: SandboxLog, facts: Facts, owner: str, deadline: float
    ) -> None:
        """`owner` is the Postgres role that Odoo uses."""
        self.facts = replace(facts, repeatable=False)
        self._link, self._ledger = link, ledger
        self._watchdog = Watchdog("Odoo", deadline, self._disconnect)
        dsn = dsn_with_tls(link.sandbox)
        self._plain = PostgresReader(
            self.facts, lambda: dsn, self._watchdog, self._read, role=owner
        )
        self.reader = InterferenceReader(self._plain, self._others)
        self._names = ChangeNamer()
        self._spans: list[Span] = []
        self._start = self._quiet = BEGINNING
        """Where the present set-up began, and the last time that a trial could have."""
        self._accounts: dict[int, str] = {}
        self._drift: Mapping[str, object] = {}
        self._effects: list[str] = []
        self._refused: list[Refusal] = []
        self._stopped: str | None = None

    async def begin(self) -> None:
        async def install() -> None:
            self._watchdog.extend_deadline(SLOW)
            log.info("installing the undo log in the sandbox")
            await self._ledger.install()
            self._drift = await self._ledger.log.drift()

        await self._watchdog.run("installing the undo log", install)

    def account(self, role: str) -> Account:
        account = self._link.account(role)
        return Account(account.login, account.uid)

    async def seed(self, problem: Problem) -> Checkpoint:
        async def set_up() -> _Point:
            await self._back_to(self._start)
            if self._stopped:
                raise Stopped(f"The run has stopped. {self._stopped} {ACCEPT}")
            self._start = self._quiet
            played = await play(
                odoo_seed_steps(problem), self._call, ODOO_VERBS, today=self.facts.today
            )
            self.reader.records = played.records
            return await self._here()

        return await self._watchdog.run("setting the problem up", set_up)

    async def checkpoint(self) -> Checkpoint:
        return await self._watchdog.run("taking a checkpoint", self._here)

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        self.reader.begin()
        if not self._link.sandbox.options.erp_with_residue and (found := outside_undo_log(call)):
            if number is not None:
                self._refused.append(Refusal(number, found.what, steps=found.steps))
            return found.reply(call)
        return await self._watchdog.run(
            f"running {call.name}", lambda: self._call(call, role, number)
        )

    async def changes(self, since: Checkpoint) -> Changes:
        async def read() -> Changes:
            self.reader.begin()
            await self._require_undisturbed()
            writes = await self._ledger.log.writes(LogState(_moment(since).position, {}))
            changes = net_changes(writes, self._spans)
            changes = await self._names.of(changes, self._ledger.log.connection)
            return replace(changes, refused=list(self._refused))

        return await self._watchdog.run("reading the changes", read)

    async def reset(self, to: Checkpoint) -> Reset:
        return await self._watchdog.run("resetting", lambda: self._back_to(_moment(to)))

    async def verify(self) -> None:
        async def compare() -> None:
            await self._back_to(self._start)
            self._watchdog.extend_deadline(SLOW)
            now = await self._ledger.log.drift()
            differing = [name for name, was in self._drift.items() if now.get(name) != was]
            if differing and not self._stopped:
                raise InstanceDirty(f"{', '.join(differing[:5])} changed unseen by the undo log.")

        await self._watchdog.run("comparing the sandbox with the log", compare)

    async def close(self) -> None:
        try:
            await self._watchdog.run("removing the undo log", self._leave)
        except MachineError as error:
            log.warning(f"the sandbox has not been put back. {error} {RESTORE}")
        finally:
            self._watchdog.give_up("The sandbox was closed.")
            await self._link.aclose()

    async def _leave(self) -> None:
        self._watchdog.extend_deadline(SLOW)
        if not await self._ledger.log.attach():
            await self._link.release()
            return
        await self._back_to(self._start)
        if self._stopped:
            log.warning(f"the undo log stays in the sandbox. {self._stopped} {ACCEPT}")
            return
        remains = [*self._effects, *await self._ledger.describe_used_numbers()]
        await self._ledger.remove()
        await self._link.release()
        log.info("the sandbox is as it was found", but=remains)

    def _disconnect(self) -> None:
        self._ledger.log.close()
        self._plain.disconnect()

    async def _here(self) -> _Point:
        self.reader.forget()
        self._quiet = await self._ledger.log.moment()
        return _Point(self._quiet, self.reader.records)

    async def _others(self) -> list[Transaction]:
        return await self._watchdog.run("reading the log", lambda: self._ledger.theirs(self._quiet))

    async def _read(self, call: Call) -> Reply:
        if only_reads(call):
            return await self._link.send(call)

        async def watched() -> Reply:
            before = await self._ledger.log.position()
            reply = await self._call(call)
            if await self._ledger.log.ours(before):
                raise BadInput(f"{call.name} writes to the database, which a check must not do.")
            return reply

        return await self._watchdog.run(f"running {call.name}", watched)

    async def _call(self, call: Call, role: str = ADMIN, number: int | None = None) -> Reply:
        if self._stopped:
            raise Interference(self._stopped)
        self._watchdog.extend_deadline()
        account, shared = self._link.account(role), self._ledger.log
        self._accounts[account.uid] = account.login
        intent, start = CallSummary.of(call, account.uid), await shared.position()
        entered = await shared.enter_call(intent.model_dump_json())
        reply = await self._link.send(call, role)
        self._stopped = await self._ledger.settle(entered, intent.answered(reply))
        if self._stopped:
            raise Interference(self._stopped)
        if number is not None and (end := await shared.position()) > start:
            self._spans.append(Span(start, end, number))
        return reply

    async def _require_undisturbed(self) -> None:
        theirs = await self._ledger.theirs(self._start)
        for each in theirs:
            if altered := [text for text in each.statements if " SEQUENCE " not in text]:
                self._stopped = self._stopped or f"Someone else changed the schema: {altered[0]}."
            if not each.is_job and (shared := each.accounts & self._accounts.keys()):
                self._stopped = self._stopped or (
                    f"Someone else wrote {describe_rows(each.written)} "
                    f"as {self._accounts[min(shared)]}, "
                    "so that account's writes cannot be told apart. Use keys of accounts that "
                    "nobody else works in."
                )
        if self._stopped:
            raise Interference(self._stopped)
        if rows := conflicting_rows(await self._ledger.ours(self._start.position), theirs):
            raise Interference(f"Someone else has worked on the trial's {describe_rows(rows)}.")

    async def _back_to(self, moment: SharedLogState) -> Reset:
        effects, left = await self._ledger.undo_calls(moment)
        self._stopped = self._stopped or left
        self._effects += effects
        self._refused = []
        self._spans = [span for span in self._spans if span.end <= moment.position]
        await self._here()
        residue = [*effects, *await self._ledger.log.doubts(), *([left] if left else [])]
        return Reset(method="undo", residue=residue)


def _moment(checkpoint: Checkpoint) -> SharedLogState:
    assert isinstance(checkpoint, _Point)
    return checkpoint.moment
