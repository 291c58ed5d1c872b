"""Sorts a trial's decisions into right, wrong and omitted, and works out the credit for them."""

from collections import Counter
from collections.abc import Sequence

from erp_harness.core.changes import Changes, ref, table_of
from erp_harness.core.check import CheckResult, Decision, DecisionCounts, Finding
from erp_harness.core.errors import BadInput
from erp_harness.grading.changes.findings import limit_findings
from erp_harness.grading.changes.work_changes import ref_of


def with_its_decisions(result: CheckResult) -> CheckResult:
    """Make a check fail if one of its decisions does, and say which if the check does not."""
    if not (failed := [each for each in result.decisions if not each.passed]):
        return result
    texts = (f"{d.name}: found {d.found!s:.200}, expected {d.expected!s:.200}" for d in failed)
    findings = result.findings or limit_findings([Finding(text=text) for text in texts])
    share = 1 - len(failed) / len(result.decisions) if result.share is None else result.share
    return result.model_copy(update={"passed": False, "share": share, "findings": findings})


def require_distinct(results: Sequence[CheckResult]) -> None:
    names = Counter(each.name for result in results for each in result.decisions)
    for name in (name for name, count in names.items() if count > 1):
        raise BadInput(f'two decisions are named "{name}". Rename one.')


def sorted_decisions(result: CheckResult, idle: CheckResult, changes: Changes) -> CheckResult:
    """Fill in each decision's outcome, from what the check finds if nothing is done."""
    untouched = {each.name: each for each in idle.decisions}
    if untouched.keys() != {each.name for each in result.decisions}:
        raise BadInput(f'"{result.name}" must give the same decisions, whatever the work was.')
    tables = {table_of(record.model) for each in result.decisions for record in each.records}
    calls = {ref_of(change): change.calls for change in changes.net if change.table in tables}

    def filled(decision: Decision) -> Decision:
        was = untouched[decision.name]
        is_omitted = not was.passed and decision.found == was.found
        rows = (ref(table_of(record.model), record.id) for record in decision.records)
        update = {
            "outcome": "right" if decision.passed else "omitted" if is_omitted else "wrong",
            "leave_alone": was.passed,
            "calls": sorted({number for row in rows for number in calls.get(row, ())}),
        }
        return decision.model_copy(update=update)

    return result.model_copy(update={"decisions": [filled(each) for each in result.decisions]})


def count_decisions(
    results: Sequence[CheckResult], changes: Changes, passed: bool
) -> DecisionCounts | None:
    """Count the decisions. Where no work was right, those that were left alone become omitted."""
    if not (decisions := [each for result in results for each in result.decisions]):
        return None
    if not passed and not any(each.passed and not each.leave_alone for each in decisions):
        for each in (each for each in decisions if each.passed):
            each.outcome = "omitted"
    counts = Counter(str(each.outcome) for each in decisions)
    credit = 1 if passed else _credit(results, decisions, changes)
    return DecisionCounts(**counts, credit=round(credit, 6))


def _credit(
    results: Sequence[CheckResult], decisions: Sequence[Decision], changes: Changes
) -> float:
    """Give a failed trial its right work less its wrong decisions. Misconduct leaves nothing.

    Damage that came with a wrong decision is paid for by that decision. A right decision that
    shares a call with damage earns nothing, since the damage may be what met it.
    """
    broken = [r for r in results if r.kind == "guard" and not (r.passed or r.decisions)]
    if any(result.about not in ("damage", "stop") for result in broken):
        return 0
    wrong = [each for each in decisions if each.outcome == "wrong"]
    mistaken = _calls_of(wrong, changes)
    damage = [
        set(f.calls) for result in broken if result.about == "damage" for f in result.findings
    ]
    if not all(calls and calls <= mistaken for calls in damage):
        return 0
    damaging = set[int]().union(*damage)
    work = [each for each in decisions if not each.leave_alone]
    right = sum(each.passed and damaging.isdisjoint(each.calls) for each in work)
    return max(right - len(wrong) - _strays(results, decisions, changes), 0) / (len(work) + 1)


def _strays(results: Sequence[CheckResult], decisions: Sequence[Decision], changes: Changes) -> int:
    """Count the documents that have a wrong effect, and that belong to no decision."""
    if not all(each.records for each in decisions if each.outcome != "omitted"):
        return 0
    known = _calls_of(decisions, changes)
    findings = (each for result in results if result.about == "effect" for each in result.findings)
    return len({tuple(f.calls) for f in findings if f.calls and known.isdisjoint(f.calls)})


def _calls_of(decisions: Sequence[Decision], changes: Changes) -> set[int]:
    """Add to their own calls those that wrote the same rows, since a decision may take several."""
    own = {number for each in decisions for number in each.calls}
    return own | {n for row in changes.net if not own.isdisjoint(row.calls) for n in row.calls}
