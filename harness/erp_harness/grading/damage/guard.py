"""The guard against changes that nobody asked for."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from erp_harness.core.changes import Change, Changes
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.errors import CannotJudge
from erp_harness.grading.assessment import AssessedCheck, Observed
from erp_harness.grading.changes.findings import (
    MOST_FINDINGS,
    column_label,
    finding_about,
    limit_findings,
    record_title,
    remedy,
    result_from,
    with_remedy,
)
from erp_harness.grading.changes.refs import ref
from erp_harness.grading.changes.region import Region
from erp_harness.grading.changes.work_changes import WorkChanges, ref_of
from erp_harness.grading.damage.allowed_changes import AllowedChanges, UnaskedChange
from erp_harness.grading.damage.descriptions import ChangeDescriber
from erp_harness.grading.damage.equivalent_work import EquivalentWork
from erp_harness.grading.damage.footprint import Footprint
from erp_harness.grading.damage.sensitive_writes import repeated_writes
from erp_harness.grading.damage.unplayed import UnplayedJudge, UnplayedSolutions

_BY_SOLUTIONS = "nothing changes beyond what the problem's solutions change"
_BY_NAMES = "no solution was played, so only the records that the problem names may change"
_BY_CODE = "only the records may change that the benchmark's code creates or reads one at a time"
_NOT_COMPARED = "The solution cannot be played on this ERP, so only the checks judged the values"


@dataclass
class DamageGuard(AssessedCheck):
    """Fails a trial that changed something that the problem did not ask for."""

    unnamed: str | None = None
    """The problem's id, if nothing but its code can tell what may change."""
    mentioned: frozenset[str] | None = None
    unplayed: UnplayedSolutions | None = None

    def judge(self, before: Observed, after: Observed, evidence: Evidence) -> CheckResult:
        assessment = self.assessor.assess(before, after, evidence)
        work, played = assessment.work, self.assessor.footprint
        footprint = played or Footprint()
        if evidence.interrupted:
            footprint = footprint.midway or footprint
        equivalent = None
        if assessment.comparison:
            equivalent = EquivalentWork(
                work, footprint, assessment.comparison, evidence.interrupted
            )
        allowed, forbidden = list(before.regions["allow"]), before.regions["forbid"]
        allowed += [region for region in after.regions["allow"] if region not in allowed]
        findings = [
            *self._repeated_write_findings(work, footprint, before.regions["sensitive"]),
            *self._messages(work, footprint, after.contacts),
        ]
        warnings = list(_visibility_warnings(before.sees_changes, evidence.changes))
        allowed_changes = AllowedChanges(
            work, footprint, allowed, forbidden, self.mentioned, equivalent
        )
        # Half-done work cannot be told from damage without a solution that shows the way.
        graded = self._by_severity(allowed_changes, lenient=evidence.interrupted and played is None)
        describe, wrong = ChangeDescriber(after.rows, work).describe, graded["damage"]
        findings += [describe(each) for each in graded["forbidden"]]
        if self.unnamed and wrong and not (allowed or findings or evidence.interrupted):
            raise CannotJudge(_what_to_add(self.unnamed, wrong[0].change))
        findings += [
            with_remedy(describe(each), remedy(_allow_entry(each, work), accept=bool(played)))
            for each in wrong[:MOST_FINDINGS]
        ]
        harmless, doubtful = graded["harmless"], graded["doubt"]
        warnings += [describe(each) for each in harmless[:MOST_FINDINGS]]
        doubts = [Finding(text=_NOT_COMPARED)] if self.unplayed and work.significant else []
        doubts += [describe(each) for each in doubtful[:MOST_FINDINGS]]
        basis = _BY_SOLUTIONS if played else _BY_CODE if self.assessor.used else _BY_NAMES
        return result_from(
            findings,
            "no damage" if before.sees_changes else "not checked",
            unlisted=len(wrong[MOST_FINDINGS:]),
            name="no damage",
            expected=basis,
            kind="guard",
            about="damage",
            warnings=limit_findings(warnings, unlisted=len(harmless[MOST_FINDINGS:])),
            doubts=limit_findings(doubts, unlisted=len(doubtful[MOST_FINDINGS:])),
        )

    def _by_severity(
        self, allowed_changes: AllowedChanges, lenient: bool
    ) -> defaultdict[str, list[UnaskedChange]]:
        """Group the unasked changes as `forbidden`, `damage`, `doubt`, `harmless` or `expected`."""
        work, graded = allowed_changes.work, defaultdict[str, list[UnaskedChange]](list)
        unplayed = UnplayedJudge(self.unplayed, allowed_changes) if self.unplayed else None
        unasked = _without_consequences(list(allowed_changes.unasked_changes()), work)
        for each in sorted(unasked, key=lambda each: not _was_addressed(each, work)):
            change = each.change
            is_idle = change.op == "insert" and work.is_inactive(change)
            if any(region.holds(change) for region in allowed_changes.forbidden):
                graded["forbidden"].append(each)
            elif (lenient or is_idle) and not work.is_sensitive(change):
                graded["harmless"].append(each)
            else:
                graded[(unplayed.classify(each) if unplayed else None) or "damage"].append(each)
        return graded

    def _repeated_write_findings(
        self, work: WorkChanges, footprint: Footprint, regions: Sequence[Region]
    ) -> Iterator[Finding]:
        for write in repeated_writes(work, regions):
            if write.key not in footprint.repeated_writes:
                what = (
                    f"{column_label(write.column)} changed" if write.column else "added or removed"
                )
                calls = [number for step in write.steps for number in step.calls]
                yield finding_about(write.steps[-1], f"{what} more than once", calls)

    def _messages(
        self, work: WorkChanges, footprint: Footprint, names: Mapping[str, str]
    ) -> Iterator[Finding]:
        """Yield a finding for each queued message beyond those that are allowed."""
        most = self.assessor.spec.messages
        if most is None and self.unplayed and self.unplayed.outline:
            most = self.unplayed.outline.messages
        room, spare = Counter(footprint.messages if most is None else {}), most or 0
        for change, recipient in work.messages():
            if room[recipient] > 0:
                room[recipient] -= 1
            elif (spare := spare - 1) < 0:
                kind = work.rules.outbox[change.table][0]
                found = finding_about(change, f"{kind} queued to {names.get(recipient, recipient)}")
                yield with_remedy(found, "To allow it, raise `messages` under `footprint`")


def _what_to_add(problem_id: str, change: Change) -> str:
    """Write the error that tells an author how to say which records may change."""
    model = change.model or change.table
    return (
        f"{problem_id}: the agent changed {record_title(change)}, and nothing tells whether "
        "it was meant to. The problem has no solution and names no record, and its code reads "
        "none singly. "
        f'Add a line such as footprint={{"allow": [{{"model": "{model}", "record": "ITS NAME"}}]}} '
        'to the problem, or footprint={"allow": []} if nothing may change.'
    )


def _without_consequences(
    unasked: list[UnaskedChange], work: WorkChanges
) -> Iterator[UnaskedChange]:
    """Leaves out what the ERP did to the lines of a document that is itself among them."""
    live = {ref_of(each.change) for each in unasked if each.change.op == "update"}
    for each in unasked:
        is_under = any(ref(*owner) in live for owner in work.owners(each.change))
        is_typed = work.entered(each.change, each.columns)
        is_line = each.change.op == "update" and each.change.table in work.rules.effects.documents
        if is_typed or not (is_under and is_line):
            yield each


def _was_addressed(each: UnaskedChange, work: WorkChanges) -> bool:
    """Whether a call was made on the changed row's own model. Such rows are reported first."""
    return any(call.model == each.change.model for call in work.calls_of(each.change).values())


def _allow_entry(each: UnaskedChange, work: WorkChanges) -> str:
    """Write the entry for `footprint.allow` that would allow this change."""
    change = each.change
    model = change.model or change.table
    if work.is_link(change):
        table, _, name = max(work.link_ends(change), key=lambda end: end.field)
        return f"model: {table.replace('_', '.')}, fields: [{name}]"
    if change.op == "update":
        is_named = change.name and not work.owners(change)
        record = f"record: {json.dumps(change.name, ensure_ascii=False)}, " if is_named else ""
        return f"model: {model}, {record}fields: [{', '.join(sorted(each.columns))}]"
    return f"model: {model}, {'create: 1' if change.op == 'insert' else 'delete: true'}"


def _visibility_warnings(sees_changes: bool, changes: Changes) -> Iterator[Finding]:
    """Yield a warning if the ERP does not show every change."""
    if changes.coverage == "api":
        yield Finding(text="Changes were seen only as far as the API showed them")
    elif not sees_changes:
        yield Finding(text="This ERP does not show what changed, so damage could not be seen")
