"""Reads what a trial changed and compares it with the solutions, once for all checks."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import Evidence
from erp_harness.core.reader import Capability, Reader
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.core.used_records import UsedRecords
from erp_harness.grading.base_checks import BuiltInCheck, ChangesCheck
from erp_harness.grading.changes.region import Region
from erp_harness.grading.changes.region_lookup import resolve_region
from erp_harness.grading.changes.work_changes import WorkChanges, ref_of
from erp_harness.grading.checks.open_checks import chosen_values, open_checks
from erp_harness.grading.damage.footprint import Footprint
from erp_harness.grading.damage.used_by_code import regions_used_by_code
from erp_harness.grading.effects.comparison import Comparison, compare
from erp_harness.grading.effects.instructions import Instructions
from erp_harness.grading.effects.rows import Rows
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.summarizing import summarize
from erp_harness.grading.rules import GradingRules, TableLayout
from erp_harness.grading.specs import FootprintSpec, RegionSpec


@dataclass(frozen=True)
class Observed:
    """What the assessor read from the ERP at one moment."""

    schema: TableLayout
    regions: Mapping[str, Sequence[Region]]
    """Under `allow`, `forbid` and `sensitive`."""
    sees_changes: bool
    rows: Rows
    by_open_checks: Sequence[Json] = ()
    contacts: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Assessment:
    """A trial's changes, and how they compare with the nearest solution."""

    work: WorkChanges
    comparison: Comparison | None
    """With the nearest solution, if any was played."""
    solution: int = 0


@dataclass
class Assessor:
    """Reads and compares a trial's changes once, for `SameEffect` and `DamageGuard`."""

    rules: GradingRules
    spec: FootprintSpec
    footprint: Footprint | None
    checks: Sequence[BuiltInCheck] = ()
    entity_regions: Sequence[RegionSpec] = ()
    told: Instructions = field(default_factory=Instructions)
    used: UsedRecords | None = None
    """The records that the benchmark's code used. Given only if the problem names none."""
    _regions: dict[str, list[Region]] = field(default_factory=dict)
    _observed: tuple[Reader, "asyncio.Future[Observed]"] | None = None
    _assessed: dict[bool, tuple[Evidence, Assessment]] = field(default_factory=dict)

    async def observe(self, reader: Reader, changes: Changes) -> Observed:
        """Read what the assessment needs. Checks that share a reader share the result."""
        if self._observed is None or self._observed[0] is not reader:
            self._observed = reader, asyncio.ensure_future(self._observe(reader, changes))
        return await self._observed[1]

    async def _observe(self, reader: Reader, changes: Changes) -> Observed:
        rules, schema = self.rules, await self.rules.schema(reader)
        if not self._regions:
            self._regions = await self._resolve_regions(reader)
        regions, opened = dict(self._regions), self._open_checks
        if self.footprint is None:
            named = await asyncio.gather(*(c.named(reader) for c in self.checks))
            regions["allow"] = regions["allow"] + [region for each in named for region in each]
        if self.used:
            regions["allow"] = regions["allow"] + await regions_used_by_code(
                self.used, reader, rules, changes
            )
        queued = any(change.table in rules.outbox for change in changes.net)
        return Observed(
            schema,
            regions,
            Capability.CHANGES in reader.facts.capabilities,
            await load_rows(reader, WorkChanges(changes, {}, rules, schema)),
            await asyncio.gather(*(check.observe(reader) for check in opened)),
            await rules.contacts(reader) if queued else {},
        )

    async def _resolve_regions(self, reader: Reader) -> dict[str, list[Region]]:
        """Find the records that the problem allows, forbids or marks as sensitive."""
        allow = [*self.spec.allow, *(() if self.footprint else self.entity_regions)]
        specs = {"allow": allow, "forbid": self.spec.forbid, "sensitive": self.spec.sensitive}
        regions = {
            kind: [
                region for each in some for region in await resolve_region(reader, self.rules, each)
            ]
            for kind, some in specs.items()
        }
        for check in self.checks:
            regions["allow"] += await check.allowed(reader)
        return regions

    def assess(self, before: Observed, after: Observed, evidence: Evidence) -> Assessment:
        """Compare the trial's changes with the solutions, once for the same evidence."""
        is_idle = not (evidence.changes.net or evidence.trace)
        known = self._assessed.get(is_idle)
        if known is None or not (is_idle or known[0] is evidence):
            known = self._assessed[is_idle] = evidence, self._assess(before, after, evidence)
        return known[1]

    def _assess(self, before: Observed, after: Observed, evidence: Evidence) -> Assessment:
        calls = {e.number: e.call for e in evidence.trace if isinstance(e, CallEvent)}
        work = WorkChanges(evidence.changes, calls, self.rules, before.schema)
        if self.footprint is None or not self.footprint.outcomes:
            return Assessment(work, None)
        if evidence.changes.net and not evidence.observed:
            return Assessment(work, _comparison_without_rows(work, self.footprint))
        outcome = summarize(work, after.rows)
        outcome.choices = chosen_values(
            self._open_checks, before.by_open_checks, after.by_open_checks
        )
        heard = [
            e.text for e in evidence.trace if isinstance(e, MessageEvent) and e.speaker == "user"
        ]
        told = replace(
            self.told,
            request="\n\n".join([self.told.request, *heard]),
            documents=lambda: [evidence.policy, *self.told.documents()],
        )
        footprint = (evidence.interrupted and self.footprint.midway) or self.footprint
        # A forbidden field is left to the guard on damage, even if a solution writes it.
        banned = [
            replace(region, create=False, delete=False) for region in before.regions["forbid"]
        ]
        compared, unjudged = [], [*before.regions["allow"], *(z for z in banned if z.columns)]
        for solution in self.footprint.outcomes:
            sides = Sides(outcome, solution, told)
            compared.append(compare(sides, self.rules, unjudged, footprint.cells))
            if compared[-1].distance == (0, 0):
                break
        nearest = min(range(len(compared)), key=lambda at: compared[at].distance)
        return Assessment(work, compared[nearest], nearest)

    @property
    def _open_checks(self) -> list[BuiltInCheck]:
        return list(open_checks(self.checks)) if self.footprint else []


@dataclass
class AssessedCheck(ChangesCheck):
    """The base of checks that judge from the shared `Assessor`."""

    assessor: Assessor

    async def observe_changes(self, reader: Reader, changes: Changes) -> Json:
        return await self.assessor.observe(reader, changes)


def _comparison_without_rows(work: WorkChanges, footprint: Footprint) -> Comparison:
    """Excuse new records and the solutions' records, since their rows could not be read."""
    changed = {ref_of(change): change for change in work.business}
    return Comparison(
        expected={record for record, change in changed.items() if change.op == "insert"},
        excused={
            r: set(c.columns) for r, c in changed.items() if r in footprint.cells and c.columns
        },
    )


async def load_rows(reader: Reader, work: WorkChanges) -> Rows:
    """Read the changed rows, except logs and dialogs, with the rows around them."""
    return await work.rules.effects.load(reader, work.stored, work.schema["links"])
