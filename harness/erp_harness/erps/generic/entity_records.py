"""Record snapshots of any ERP that has a client. Nothing there says who wrote a record."""

import inspect
import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Self

from pydantic import Field

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import Change
from erp_harness.core.errors import BadInput, ERPError, InstanceLost
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Capability, Facts, natural_id
from erp_harness.core.secret_fields import is_secret_name
from erp_harness.erps.generic.entity_calls import READS, WRITES, serve
from erp_harness.erps.generic.narrowing import Narrowed, identified
from erp_harness.erps.generic.rest import Entity, ERPClient
from erp_harness.instances.instance import ADMIN, Account
from erp_harness.instances.postgres.masking import SecretTables, masked
from erp_harness.instances.sandbox import safety
from erp_harness.instances.sandbox.irreversible import Irreversible, by_its_name, update
from erp_harness.instances.sandbox.prefix import has_prefix
from erp_harness.instances.sandbox.snapshot_store import (
    Edit,
    Row,
    Rows,
    SnapshotStore,
    Stored,
    TrackedWrite,
    differing,
    key_of,
    parts_of,
)
from erp_harness.problems.seeding import seed_steps
from erp_harness.problems.steps import Verbs

_TYPE = re.compile(r"[\w;=-]+(\.[\w;=-]+)*")
_STAMP = re.compile(
    r"last_?(change|update|modif)|(modified|updated|changed)_?(on|at|by|date)|version_?number"
    r"|^etag$|^write_(date|uid)$",
    re.IGNORECASE,
)


class _Unreadable(InstanceLost):
    """The ERP answers, but refuses the read that a snapshot needs."""

    def __init__(self, read: Call, reason: str) -> None:
        super().__init__(f"No snapshot of {read.model} could be taken: {reason}")
        self.read = read


class _Unstamped(Stored):
    """By record, the fields that are named like stamps, but took the value that a call gave."""

    fields: dict[str, set[str]] = Field(default={})


class EntityRecords:
    verbs = Verbs()
    seed_steps = staticmethod(seed_steps)

    def __init__(self, client: type[ERPClient], sandbox: safety.Sandbox, timeout: float) -> None:
        self._sandbox = sandbox
        self._timeout = timeout
        self._class = client
        self._clients: dict[str, ERPClient] = {}
        self._blind: tuple[Call, _Unreadable] | None = None
        self._unstamped_path = sandbox.folder / "unstamped.json"
        self._unstamped = _Unstamped.load(self._unstamped_path) or _Unstamped()

    @property
    def facts(self) -> Facts:
        today = datetime.now(UTC).date()
        return Facts(self._sandbox.options.erp, frozenset({Capability.CHANGES}), today)

    async def open(self, *, take_over: bool = False) -> Self:
        for model in self._sandbox.options.erp_watch:
            if error := (await self.send(Call(model=model, method="search"), ADMIN)).error:
                raise BadInput(f"--erp-watch {model}: {error.message}")
        return self

    def account(self, role: str) -> Account:
        self._client(role)
        return Account(role, 1)

    async def send(self, call: Call, role: str) -> Reply:
        if not _TYPE.fullmatch(call.model):
            return Reply(error=CallError(kind="missing", message="That is no entity type."))
        if self._blind and self._blind[0] == call:
            # It is not sent. If its own key is refused the read too, that is the caller's doing.
            (_, unreadable), self._blind = self._blind, None
            if (reply := await self.send(unreadable.read, role)).error:
                return reply
            raise unreadable
        try:
            return await self._answer(self._client(role), call)
        except ERPError as error:
            self._require_service(error, role)
            return Reply(error=error.error)
        except (BadInput, TypeError, ValueError) as error:
            return Reply(error=CallError(kind="user", message=str(error)))

    async def look(self, call: Call, journal: SnapshotStore) -> Reply:
        return await self.send(call, ADMIN)

    async def begin(self) -> SnapshotStore:
        self._unstamped = _Unstamped()
        self._unstamped_path.unlink(missing_ok=True)
        return SnapshotStore()

    def now(self) -> float:
        return 0

    async def addressed(self, call: Call) -> list[str]:
        """By the ids that the ERP gives them, which may be spelt otherwise."""
        self._blind = None
        if call.method == "create" or not _TYPE.fullmatch(call.model):
            return []
        try:
            return list(await self.read([key_of(call.model, each) for each in _ids(call)]))
        except _Unreadable as unreadable:
            self._blind = call, unreadable
            return []

    async def outside(self, write: TrackedWrite, made: Collection[str], prefix: str) -> str | None:
        rows = write.snapshot or {}
        keys = (key for key in write.addressed if key not in made)
        return next((key for key in keys if not has_prefix(rows.get(key, {}), prefix)), None)

    async def irreversible(
        self, write: TrackedWrite, journal: SnapshotStore
    ) -> Irreversible | None:
        call, snapshot, made = write.call, write.snapshot or {}, journal.made
        old = {key: snapshot[key] for key in write.addressed if key in snapshot and key not in made}
        if call and (found := by_its_name(call.method, old)):
            return found
        # An ERP takes a password, and gives back nothing or a row of asterisks.
        hidden = [name for name in _written(call) if is_secret_name(name)]
        return update(f"overwrite {hidden[0]} of", old, hidden) if hidden else None

    async def read(self, keys: Collection[str]) -> Rows:
        rows: Rows = {}
        for model, entity_id in map(parts_of, keys):
            try:
                entity = await self._client(ADMIN).get_entity(model, entity_id)
            except ERPError as error:
                self._require_service(error, ADMIN)
                if error.kind != "missing":
                    read = Call(model=model, method="read", args=[[entity_id]])
                    raise _Unreadable(read, str(error)) from None
            else:
                if entity and (row := identified(entity, entity_id)):
                    rows[key_of(model, row["id"])] = row
        return rows

    async def around(self, write: TrackedWrite) -> Rows:
        rows = await self._named(write)
        try:
            return rows | await self._alike(write)
        except _Unreadable as unreadable:
            # The journal forgets it, or records that were there would later be taken for its own.
            self._blind = (write.call, unreadable) if write.call else None
            write.call = None
            return rows

    async def observe(
        self, write: TrackedWrite, reply: Reply | None, journal: SnapshotStore
    ) -> Rows:
        snapshot, call = write.snapshot or {}, write.call
        alike = await self._alike(write)
        rows = await self._named(write) | alike
        rows |= await self.read(snapshot.keys() - rows.keys())
        ours = {*write.addressed}
        if call and call.method == "create" and reply and not reply.error:
            ids = reply.value if isinstance(reply.value, list) else [reply.value]
            rows |= (made := await self.read([key_of(call.model, each) for each in ids]))
            ours |= made.keys()
        elif call and call.method == "create":
            ours |= alike.keys() - snapshot.keys()
        for key in snapshot | rows:
            if snapshot.get(key) == rows.get(key):
                continue
            # A record that the trial made or names is taken to follow from its own writes.
            if key in ours or key in journal.latest:
                write.edits[key] = Edit(before=snapshot.get(key), after=rows.get(key))
                self._unstamp(key, write)
            else:
                journal.doubts.setdefault(key, snapshot.get(key, {}))
                if parts_of(key)[0] in self._sandbox.options.erp_watch:
                    write.watched[key] = Edit(before=snapshot.get(key), after=rows.get(key))
        if call and call.method not in WRITES and not (reply and reply.error):
            journal.note(f"What {call.name} did to other records was seen only under --erp-watch.")
        return rows

    async def sweep(self, journal: SnapshotStore) -> None:
        pass

    async def undo(self, edits: Mapping[str, Edit], journal: SnapshotStore) -> Mapping[str, str]:
        reasons = {}
        for key, edit in reversed(list(edits.items())):
            model, entity_id = parts_of(key)
            if edit.before is None:
                calls = [Call(model=model, method="unlink", args=[[entity_id]])]
            elif edit.after is None:
                calls = []
                reasons[key] = "a copy would lack its lines and links"
            else:
                now = (await self.read([key])).get(key, edit.before)
                names = self.fields(key, edit.before, edit.after) & differing(edit.before, now)
                earlier = {name: edit.before.get(name) for name in sorted(names)}
                # Some fields go only together, as an amount and its currency. Others are read-only.
                together = Call(model=model, method="write", args=[[entity_id], earlier])
                if len(names) > 1 and not (await self.send(together, ADMIN)).error:
                    continue
                values = [{name: value} for name, value in earlier.items()]
                calls = [Call(model=model, method="write", args=[[entity_id], v]) for v in values]
            for call in calls:
                if error := (await self.send(call, ADMIN)).error:
                    reasons[key] = error.message[:200]
        return reasons

    def fields(self, key: str, before: Row, after: Row) -> set[str]:
        return {name for name in differing(before, after) if not self._is_stamp(key, name)}

    def harmless(self, key: str, edit: Edit) -> bool:
        return False

    def shown(self, key: str, edit: Edit) -> Change:
        model, entity_id = parts_of(key)
        before, after = (
            row and {name: value for name, value in row.items() if not self._is_stamp(key, name)}
            for row in (edit.before, edit.after)
        )
        name = (after or before or {}).get("name")
        change = Change(
            table=model,
            key={"id": entity_id},
            op="insert" if before is None else "delete" if after is None else "update",
            before=before,
            after=after,
            model=model,
            label=model,
            name=name if isinstance(name, str) else None,
        )
        return masked(change, SecretTables())

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()

    def _is_stamp(self, key: str, name: str) -> bool:
        return bool(_STAMP.search(name)) and name not in self._unstamped.fields.get(key, ())

    def _unstamp(self, key: str, write: TrackedWrite) -> None:
        call, edit = write.call, write.edits[key]
        if not (edit.before and edit.after):
            return
        for name, sent in _written(call).items():
            # The ERP may add a time to a date.
            was, now = (str(r.get(name)).split("T00:00")[0] for r in (edit.before, edit.after))
            if self._is_stamp(key, name) and was != now == str(sent).split("T00:00")[0]:
                self._unstamped.fields.setdefault(key, set()).add(name)
                self._unstamped.save(self._unstamped_path)

    def _client(self, role: str) -> ERPClient:
        variable, key = safety.key_of(role)
        if variable not in self._clients:
            options = self._sandbox.options
            more = {"token_url": options.erp_token_url} if options.erp_token_url else {}
            if more and "token_url" not in inspect.signature(self._class).parameters:
                raise BadInput(f"--erp {options.erp} has no use for --erp-token-url.")
            self._clients[variable] = self._class(
                options.erp_url or "", key, timeout=self._timeout, tls=self._sandbox.tls, **more
            )
        return self._clients[variable]

    def _require_service(self, error: ERPError, role: str) -> None:
        """Neither an ERP that is down nor a wrong key is the agent's fault."""
        if error.status == 401:
            raise BadInput(f"The ERP rejects the key in {safety.key_of(role)[0]}. {error}")
        if error.transient:
            hint = " Name its authority with --erp-ca-file." * ("CERTIFICATE" in str(error))
            raise InstanceLost(f'The sandbox "{self._sandbox.name}" does not answer. {error}{hint}')

    async def _answer(self, client: ERPClient, call: Call) -> Reply:
        if call.method == "get_available_models":
            return Reply([{"model": n, "display_name": n} for n in await client.entity_types()])
        if call.method in READS | WRITES or only_reads(call) or len(_ids(call)) != 1:
            return await serve(Narrowed(client, call), call)
        if len(call.args) > 1:
            raise ValueError(f"{call.name} takes its arguments by name.")
        named = {name: v for name, v in call.kwargs.items() if name not in ("ids", "context")}
        return Reply(await client.call_action(call.model, _ids(call)[0], call.method, **named))

    async def _named(self, write: TrackedWrite) -> Rows:
        rows = await self.read(write.addressed)
        for model in self._sandbox.options.erp_watch:
            rows |= await self._search(model, [])
        return rows

    async def _search(self, model: str, domain: list[Json]) -> Rows:
        reply = await self.send(
            read := Call(model=model, method="search_read", args=[domain]), ADMIN
        )
        # A failed read must not be taken for a deleted record.
        if reply.error and reply.error.kind not in ("missing", "user"):
            raise _Unreadable(read, reply.error.message)
        return {key_of(model, row["id"]): row for row in reply.value or ()}

    async def _alike(self, write: TrackedWrite) -> Rows:
        """The records with a create's texts, among which its own is found if no reply comes."""
        rows: Rows = {}
        if (call := write.call) and call.method == "create":
            given = call.args[0] if call.args else call.kwargs.get("vals_list")
            for values in given if isinstance(given, list) else [given]:
                if terms := _texts(values):
                    rows |= await self._search(call.model, terms)
        return rows


def _ids(call: Call) -> list[int | str]:
    given = call.args[0] if call.args else call.kwargs.get("ids")
    listed = given if isinstance(given, list) else [given]
    return [natural_id(str(each)) for each in listed if each not in (None, "", ".", "..")]


def _written(call: Call | None) -> Mapping[str, Json]:
    if call is None or call.method != "write":
        return {}
    given = call.args[1] if len(call.args) > 1 else call.kwargs.get("vals")
    return given if isinstance(given, Mapping) else {}


def _texts(values: Entity | Json) -> list[Json]:
    items = values.items() if isinstance(values, Mapping) else ()
    return [[n, "=", v] for n, v in items if isinstance(v, str) and v and n.isidentifier()]
