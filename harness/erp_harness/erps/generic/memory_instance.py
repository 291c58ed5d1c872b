"""An ERP held in memory as a full instance: it sees every change, and resets exactly."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import Change, Changes
from erp_harness.core.errors import BadInput, InstanceDirty
from erp_harness.core.reader import Capability, Facts, Reader, Record, natural_id
from erp_harness.erps.generic.entity_calls import READS, serve
from erp_harness.erps.generic.memory import Entity, MockERPClient
from erp_harness.erps.generic.watched import Watched
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Instance, Reset
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem
from erp_harness.problems.seeding import seed_steps
from erp_harness.problems.steps import Verbs

_CAPABILITIES = frozenset({Capability.CHANGES, Capability.EXACT_RESET})
_BUNDLE_FORMAT = 1


@dataclass(frozen=True)
class _Mark:
    layer: int
    records: Mapping[str, Record] = field(default_factory=dict)


class MemoryInstance:
    """It is its own `Reader`."""

    def __init__(self, make: Callable[[], MockERPClient]) -> None:
        self._make = make
        self.client = make()
        self.client.entities = self._entities = Watched(self.client.entities)
        self.facts = Facts("memory", _CAPABILITIES, self.client.today)
        self.records: Mapping[str, Record] = {}
        self._by_call: dict[int, list[Change]] = {}

    @property
    def reader(self) -> Reader:
        return self

    def account(self, role: str) -> Account:
        return Account(role, 1)

    async def seed(self, problem: Problem) -> Checkpoint:
        await self.reset(_Mark(0))
        steps = seed_steps(problem)
        played = await play(
            steps, lambda call: self.call(call, ADMIN), Verbs(), today=self.facts.today
        )
        self.records = played.records
        return await self.checkpoint()

    async def checkpoint(self) -> Checkpoint:
        return _Mark(self._entities.mark(), self.records)

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        mark = self._entities.mark()
        # Copies both ways, so that the caller is never left holding live data.
        reply = await self._answer(call.model_copy(deep=True), role)
        if number is not None and (changes := list(self._changes(mark))):
            self._by_call[number] = [c.model_copy(update={"calls": [number]}) for c in changes]
        return Reply(copy.deepcopy(reply.value), reply.error)

    async def changes(self, since: Checkpoint) -> Changes:
        net = list(self._changes(_layer(since)))
        calls: dict[tuple[str, Json], list[int]] = {}
        for number, changes in self._by_call.items():
            for change in changes:
                calls.setdefault((change.table, change.key["id"]), []).append(number)
        for change in net:
            change.calls = calls.get((change.table, change.key["id"]), [])
        return Changes(net, dict(self._by_call))

    async def reset(self, to: Checkpoint) -> Reset:
        self._entities.rewind(_layer(to))
        self._by_call.clear()
        return Reset(method="memory")

    async def bundle(self, since: Checkpoint) -> bytes | None:
        state = {key: after for key, _, after in self._entities.differences(0)}
        trial = list(self._entities.differences(_layer(since)))
        bundle = {
            "format": _BUNDLE_FORMAT,
            "records": {name: record.model_dump() for name, record in since.records.items()},
            "seed": state | {key: before for key, before, _ in trial},
            "trial": {key: after for key, _, after in trial},
            "calls": {n: [c.model_dump() for c in changes] for n, changes in self._by_call.items()},
        }
        try:
            return json.dumps(bundle).encode()
        except TypeError:
            return None

    async def replay(self, bundle: bytes, *, trial: bool) -> Checkpoint:
        try:
            stored = json.loads(bundle)
        except ValueError as error:
            raise BadInput(f"The trial's bundle is damaged: {error}.") from None
        await self.reset(_Mark(0))
        self._put(stored["seed"])
        self.records = {name: Record(**record) for name, record in stored["records"].items()}
        checkpoint = await self.checkpoint()
        if trial:
            self._put(stored["trial"])
            for number, changes in stored["calls"].items():
                self._by_call[int(number)] = [Change(**change) for change in changes]
        return checkpoint

    async def verify(self) -> None:
        await self.reset(_Mark(0))
        if self._entities.unwatched != self._make().entities:
            raise InstanceDirty(
                "The ERP in memory differs from a new one. Change entities only through "
                "`entities`, never through `scan`, and make each ERP from data of its own."
            )

    async def close(self) -> None:
        self._entities.unwatched.clear()

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        if method not in READS:
            raise BadInput(f"A check can only read, and {method} is none of {sorted(READS)}.")
        call = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        reply = await self.call(call, ADMIN)
        if reply.error:
            raise BadInput(reply.error.message)
        return reply.value

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        raise BadInput("An ERP in memory has no SQL. Check its records instead, or use Odoo.")

    async def _answer(self, call: Call, role: str) -> Reply:
        operations = self.client.operations
        if not call.model and call.method in operations:
            try:
                return Reply(getattr(self.client, call.method)(**call.kwargs))
            except Exception as error:
                return Reply(error=CallError(kind="user", message=str(error)))
        if operations and role != ADMIN:
            message = f"{call.name} is not offered. There are: {', '.join(sorted(operations))}."
            return Reply(error=CallError(kind="missing", message=message))
        return await serve(self.client, call)

    def _changes(self, mark: int) -> Iterator[Change]:
        for key, before, after in self._entities.differences(mark):
            entity_type, _, entity_id = key.partition(":")
            yield Change(
                table=entity_type,
                key={"id": natural_id(entity_id)},
                op="insert" if before is None else "delete" if after is None else "update",
                before=before,
                after=after,
                model=entity_type,
                label=entity_type,
                name=name
                if isinstance(name := (after or before or {}).get("name"), str)
                else entity_id,
            )

    def _put(self, entities: Mapping[str, Entity | None]) -> None:
        for key, entity in entities.items():
            if entity is None:
                self._entities.pop(key, None)
            else:
                self._entities[key] = entity


def _layer(checkpoint: Checkpoint) -> int:
    assert isinstance(checkpoint, _Mark)
    return checkpoint.layer


@dataclass(frozen=True)
class MemorySource:
    make: Callable[[], object]

    def capacity(self) -> int:
        return 256

    async def open(self) -> Instance:
        return MemoryInstance(self._client)

    def _client(self) -> MockERPClient:
        client = self.make()
        if not isinstance(client, MockERPClient):
            raise BadInput(f"A benchmark's memory() must return a MockERPClient, not {client!r}.")
        return client
