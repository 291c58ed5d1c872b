"""Compares a trial's changes with the solutions, for the checks on its effect and on damage."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Changes, Ref
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.reader import Capability, Reader
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.core.used_records import UsedRecords
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.findings import by_calls, limit_findings, remedy, result_from
from erp_harness.grading.changes.region import Region
from erp_harness.grading.changes.work_changes import WorkChanges, ref_of
from erp_harness.grading.checks.combined import leaves
from erp_harness.grading.checks.mail import MailCheck
from erp_harness.grading.checks.open_checks import chosen_values, open_checks
from erp_harness.grading.damage.footprint import Footprint
from erp_harness.grading.damage.searched_regions import SearchedRegion
from erp_harness.grading.damage.used_by_code import regions_used_by_code
from erp_harness.grading.effects.balances import compare_balances
from erp_harness.grading.effects.comparison import Comparison, compare
from erp_harness.grading.effects.instructions import Instructions
from erp_harness.grading.effects.open_values import OpenValues, open_values
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rows import Rows
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.summarizing import summarize
from erp_harness.grading.effects.summary import Difference, WorkSummary
from erp_harness.grading.rules import GradingRules, TableLayout
from erp_harness.grading.specs import FootprintSpec, RegionSpec

_KINDS = ("allow", "forbid", "sensitive")


@dataclass(frozen=True)
class Observed:
    """What the assessor read from the ERP at one moment."""

    schema: TableLayout
    regions: Mapping[str, Sequence[Region]]
    """Under `allow`, `forbid` and `sensitive`."""
    sees_changes: bool
    rows: Rows
    by_open_checks: Sequence[Json] = ()
    by_mail_checks: Sequence[Json] = ()


@dataclass(frozen=True)
class Compared:
    """The work's comparison with one solution, which is counted from 0."""

    solution: int
    sides: Sides
    comparison: Comparison
    opened_if_out_of_range: OpenValues | None
    """What is still left open, if the work fails a check that allows a range of values."""
    by_balances: bool = False

    @cached_property
    def pairing(self) -> Pairing:
        """Of all the records. A comparison by balances pairs none of the ledger's."""
        own = self.comparison.pairing
        return Pairing.of(*self.sides[:2], own.rules) if self.by_balances else own


@dataclass(frozen=True)
class Assessment:
    work: WorkChanges
    comparison: Comparison | None
    """With the nearest solution, if any was played."""
    solution: int = 0
    compared: Sequence[Compared] = ()
    """With each solution up to the first that is the same, the nearest first."""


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
    solutions: Sequence[WorkSummary] = ()
    """What the solutions did, even if the work is not compared with them."""
    _regions: dict[str, list[Region]] = field(default_factory=dict)
    _observed: tuple[Reader, "asyncio.Future[Observed]"] | None = None
    _assessed: dict[bool, tuple[Evidence, Assessment]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._open = list(open_checks(self.checks)) if self.footprint else []
        self._searched = [
            (kind, SearchedRegion(self.rules, each))
            for kind in _KINDS
            for each in getattr(self.spec, kind)
            if each.where is not None
        ]

    def __getstate__(self) -> dict[str, object]:
        """A fork's copy keeps the regions, but not the latest observation or assessments."""
        return vars(self) | {"_observed": None, "_assessed": {}}

    async def observe(self, reader: Reader, changes: Changes) -> Observed:
        """Read what the assessment needs. Checks that share a reader share the result."""
        if self._observed is None or self._observed[0] is not reader:
            self._observed = reader, asyncio.ensure_future(self._observe(reader, changes))
        return await self._observed[1]

    async def _observe(self, reader: Reader, changes: Changes) -> Observed:
        rules, schema = self.rules, await self.rules.schema(reader)
        if not self._regions:
            specs = {k: [s for s in getattr(self.spec, k) if s.where is None] for k in _KINDS}
            specs["allow"] += () if self.footprint else self.entity_regions
            found = {kind: await rules.resolve_regions(reader, specs[kind]) for kind in specs}
            for check in self.checks:
                found["allow"] += await check.allowed(reader)
            self._regions = found
        regions = {kind: list(some) for kind, some in self._regions.items()}
        for kind, searched in self._searched:
            regions[kind] += await searched.regions(reader, changes)
        allowed = regions["allow"]
        if self.footprint is None:
            allowed += chain(*await asyncio.gather(*(check.named(reader) for check in self.checks)))
        if self.used:
            allowed += await regions_used_by_code(self.used, reader, rules, changes)
        on_mail = [check for check in leaves(self.checks) if isinstance(check, MailCheck)]
        return Observed(
            schema,
            regions,
            Capability.CHANGES in reader.facts.capabilities,
            await load_rows(reader, WorkChanges(changes, {}, rules, schema)),
            await asyncio.gather(*(check.observe(reader) for check in self._open)),
            await asyncio.gather(*(check.observe(reader) for check in on_mail)),
        )

    def assess(self, before: Observed, after: Observed, evidence: Evidence) -> Assessment:
        """Compare the trial's changes with the solutions, once for the same evidence."""
        if (assessment := self.known(evidence)) is None:
            assessment = self._assess(before, after, evidence)
            self._assessed[_is_idle(evidence)] = evidence, assessment
        return assessment

    def known(self, evidence: Evidence) -> Assessment | None:
        """Return the assessment of this evidence, if it is the latest that was made."""
        known = self._assessed.get(_is_idle(evidence))
        return known[1] if known and (_is_idle(evidence) or known[0] is evidence) else None

    def _assess(self, before: Observed, after: Observed, evidence: Evidence) -> Assessment:
        calls = {e.number: e.call for e in evidence.trace if isinstance(e, CallEvent)}
        work = WorkChanges(evidence.changes, calls, self.rules, before.schema)
        if self.footprint is None or not self.footprint.outcomes:
            return Assessment(work, None)
        if evidence.changes.net and not evidence.observed:
            # With no rows to compare, only changes to records that no solution changes are certain.
            changed, cells = {ref_of(c): c for c in work.business}, self.footprint.cells
            new = {record for record, change in changed.items() if change.op == "insert"}
            excused = {r: set(c.columns) for r, c in changed.items() if r in cells and c.columns}
            return Assessment(work, Comparison(expected=new, excused=excused))
        outcome = summarize(work, after.rows)
        outcome.choices = chosen_values(self._open, before.by_open_checks, after.by_open_checks)
        said = (event for event in evidence.trace if isinstance(event, MessageEvent))
        told = self.told.extended((e.text for e in said if e.speaker == "user"), evidence.policy)
        footprint = (evidence.interrupted and self.footprint.midway) or self.footprint
        # A forbidden field is left to the guard on damage, even if a solution writes it.
        forbidden = before.regions["forbid"]
        banned = [Region(r.model, r.where, r.columns) for r in forbidden if r.columns]
        compared, unjudged = [], [*after.regions["allow"], *banned]
        by_balances = self.spec.compare == "balances"
        coarsely = partial(compare_balances, within=self.spec.within)
        how: Callable[..., Comparison] = coarsely if by_balances else compare
        ranges = zip(self._open, before.by_open_checks, after.by_open_checks, strict=True)
        in_range = all(check.judge(was, now, evidence).passed for check, was, now in ranges)
        for number, solution in enumerate(self.footprint.outcomes):
            sides = Sides(outcome, solution, told)
            comparison = how(sides, self.rules, unjudged, footprint.cells)
            unchosen = sides._replace(work=replace(outcome, choices={}))
            opened = None if in_range else open_values(unchosen, self.rules.effects, unjudged)
            compared.append(Compared(number, sides, comparison, opened, by_balances))
            if comparison.distance == (0, 0):
                break
        compared.sort(key=lambda each: each.comparison.distance)
        return Assessment(work, compared[0].comparison, compared[0].solution, compared)


def _is_idle(evidence: Evidence) -> bool:
    return not (evidence.changes.net or evidence.trace)


@dataclass
class AssessedCheck(BuiltInCheck):
    """The base of checks that judge from the shared `Assessor`."""

    assessor: Assessor

    async def observe(self, reader: Reader) -> Json:
        return await self.assessor.observe(reader, Changes())


async def load_rows(reader: Reader, work: WorkChanges) -> Rows:
    """Read the changed rows, except logs and dialogs, with the rows around them."""
    return await work.rules.effects.load(reader, work.stored, work.schema["links"])


class SameEffect(AssessedCheck):
    def judge(self, before: Observed, after: Observed, evidence: Evidence) -> CheckResult:
        assessment = self.assessor.assess(before, after, evidence)
        comparison, footprint = assessment.comparison, self.assessor.footprint
        assert comparison is not None and footprint is not None
        changes = assessment.work.by_ref
        wrong = [_as_finding(each, changes) for each in comparison.differences if not each.doubt]
        doubts = [_as_finding(each, changes) for each in comparison.differences if each.doubt]
        which = f"solution {assessment.solution + 1}" if footprint.outcomes[1:] else "the solution"
        by_balances = self.assessor.spec.compare == "balances"
        what = (
            "the balances and the open items"
            if by_balances
            else "the effects and the entered values"
        )
        return result_from(
            wrong,
            "the same",
            name="the work has the solution's effect",
            expected=f"{what} of {which}",
            about="effect",
            doubts=limit_findings(doubts),
        )


def _as_finding(difference: Difference, changes: Mapping[Ref, Change]) -> Finding:
    change = changes.get(difference.record or "")
    sentences = [difference.text, difference.detail]
    if difference.calls:
        sentences.append(f"It was written {by_calls(difference.calls)}")
    if not difference.doubt:
        entry = change and f"model: {change.model or change.table}, fields: [{difference.allow}]"
        sentences.append(remedy(entry if entry and difference.allow else ""))
    return Finding(
        text=". ".join(filter(None, sentences)) + ".",
        brief=difference.text,
        table=change.table if change else None,
        key=change.key if change else None,
        calls=sorted(difference.calls),
    )
