"""An ERP held in memory as a full instance: it sees every change, and resets exactly."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import Change, Changes
from erp_harness.core.errors import BadInput, InstanceDirty
from erp_harness.core.reader import Capability, Facts, Reader, Record, natural_id
from erp_harness.erps.generic.entity_calls import Entity, reading_call, serve
from erp_harness.erps.generic.memory import MockERPClient, TrackedEntities
from erp_harness.instances.instance import ADMIN, Account, Checkpoint, Reset
from erp_harness.instances.record_changes import (
    CallChanges,
    RecordCheckpoint,
    record_change,
    with_call_numbers,
)
from erp_harness.problems.playing import play
from erp_harness.problems.problem import Problem, seed_steps
from erp_harness.problems.steps import Verbs

_CAPABILITIES = frozenset({Capability.CHANGES, Capability.EXACT_RESET})
_BUNDLE_FORMAT = 1


class MemoryInstance:
    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        if not isinstance(client := make(), MockERPClient):
            raise BadInput(f"A benchmark's memory() must return a MockERPClient, not {client!r}.")
        self.client = client
        self.client.entities = self._entities = TrackedEntities(self.client.entities)
        self.facts = Facts("memory", _CAPABILITIES, self.client.today)
        self.records: Mapping[str, Record] = {}
        self.reader: Reader = self
        self._calls: list[CallChanges] = []

    def account(self, role: str) -> Account:
        return Account(role, 1)

    async def seed(self, problem: Problem) -> Checkpoint:
        await self.reset(RecordCheckpoint({}))
        steps, send = seed_steps(problem), partial(self.call, role=ADMIN)
        self.records = (await play(steps, send, Verbs(), today=self.facts.today)).records
        return await self.checkpoint()

    async def checkpoint(self) -> Checkpoint:
        return RecordCheckpoint(self.records, len(self._calls), self._entities.mark())

    async def call(self, call: Call, role: str, number: int | None = None) -> Reply:
        mark = self._entities.mark()
        # Copies both ways, so that the caller is never left holding live data.
        reply = await self._dispatch(call.model_copy(deep=True), role)
        if number is not None and (changes := list(self._changes_since(mark))):
            self._calls.append((number, changes))
        return Reply(copy.deepcopy(reply.value), reply.error)

    async def changes(self, since: Checkpoint) -> Changes:
        assert isinstance(since, RecordCheckpoint)
        return with_call_numbers(self._changes_since(since.state), self._calls[since.calls :])

    async def reset(self, to: Checkpoint) -> Reset:
        assert isinstance(to, RecordCheckpoint)
        self._entities.rewind(to.state)
        del self._calls[to.calls :]
        return Reset(method="memory")

    async def bundle(self, since: Checkpoint) -> bytes | None:
        assert isinstance(since, RecordCheckpoint)
        by_call = (await self.changes(since)).by_call
        state = {key: after for key, _, after in self._entities.differences(0)}
        trial = list(self._entities.differences(since.state))
        bundle = {
            "format": _BUNDLE_FORMAT,
            "records": {name: record.model_dump() for name, record in since.records.items()},
            "seed": state | {key: before for key, before, _ in trial},
            "trial": {key: after for key, _, after in trial},
            "calls": {n: [c.model_dump() for c in changes] for n, changes in by_call.items()},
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
        await self.reset(RecordCheckpoint({}))
        self._put(stored["seed"])
        self.records = {name: Record(**record) for name, record in stored["records"].items()}
        checkpoint = await self.checkpoint()
        if trial:
            self._put(stored["trial"])
            for number, changes in stored["calls"].items():
                self._calls.append((int(number), [Change(**change) for change in changes]))
        return checkpoint

    async def verify(self) -> None:
        await self.reset(RecordCheckpoint({}))
        if self._entities.data != self._make().entities:
            raise InstanceDirty(
                "The ERP in memory differs from a new one. Change entities only through "
                "`entities`, never through `scan`, and make each ERP from data of its own."
            )

    async def close(self) -> None:
        self._entities.data.clear()

    async def read(self, model: str, method: str, *args: Json, **kwargs: Json) -> Json:
        reply = await self.call(reading_call(model, method, args, kwargs), ADMIN)
        if reply.error:
            raise BadInput(reply.error.message)
        return reply.value

    async def sql(self, query: str, *args: Json) -> list[dict[str, Json]]:
        raise BadInput("An ERP in memory has no SQL. Check its records instead, or use Odoo.")

    async def _dispatch(self, call: Call, role: str) -> Reply:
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

    def _changes_since(self, mark: int) -> Iterator[Change]:
        for key, before, after in self._entities.differences(mark):
            entity_type, _, entity_id = key.partition(":")
            change = record_change(entity_type, {"id": natural_id(entity_id)}, before, after)
            change.name = entity_id if change.name is None else change.name
            yield change

    def _put(self, entities: Mapping[str, Entity | None]) -> None:
        """Store these entities, and delete those that are `None`."""
        for key, entity in entities.items():
            if entity is None:
                self._entities.pop(key, None)
            else:
                self._entities[key] = entity
