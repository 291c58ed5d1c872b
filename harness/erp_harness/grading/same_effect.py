"""The check that the work comes to what one of the problem's solutions comes to."""

from collections.abc import Mapping

from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.grading.assessment import AssessedCheck, Observed
from erp_harness.grading.changes.findings import by_calls, limit_findings, remedy, result_from
from erp_harness.grading.changes.refs import Ref
from erp_harness.grading.effects.difference import Difference


class SameEffect(AssessedCheck):
    """Checks that the work has the effects and the entered values of one solution."""

    def judge(self, before: Observed, after: Observed, evidence: Evidence) -> CheckResult:
        assessment = self.assessor.assess(before, after, evidence)
        comparison, footprint = assessment.comparison, self.assessor.footprint
        assert comparison is not None and footprint is not None
        changes = assessment.work.by_ref
        wrong = [_difference_to_finding(each, changes) for each in comparison.wrong]
        doubts = [
            _difference_to_finding(each, changes) for each in comparison.differences if each.doubt
        ]
        which = f"solution {assessment.solution + 1}" if footprint.outcomes[1:] else "the solution"
        return result_from(
            wrong,
            "the same",
            name="the work has the solution's effect",
            expected=f"the effects and the entered values of {which}",
            about="effect",
            doubts=limit_findings(doubts),
        )


def _difference_to_finding(difference: Difference, changes: Mapping[Ref, Change]) -> Finding:
    change = changes.get(difference.record or "")
    sentences = [difference.text, difference.detail]
    if difference.calls:
        sentences.append(f"It was written {by_calls(difference.calls)}")
    if not difference.doubt:
        model = change and (change.model or change.table)
        entry = (
            f"model: {model}, fields: [{difference.allow}]" if model and difference.allow else ""
        )
        sentences.append(remedy(entry))
    return Finding(
        text=". ".join(filter(None, sentences)) + ".",
        brief=difference.text,
        table=change.table if change else None,
        key=change.key if change else None,
        calls=sorted(difference.calls),
    )
