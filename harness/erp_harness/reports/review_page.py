"""`review.html`: each failed or doubted trial beside the solution, with its source documents."""

import os
from pathlib import Path
from urllib.parse import quote

from erp_harness.core.review import Review, Source
from erp_harness.reports.decision import wording
from erp_harness.reports.decision.builder import money_in
from erp_harness.reports.formatting import first_few, one_line
from erp_harness.reports.page.templates import render
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import Summary
from erp_harness.reports.trial_text import accept_command, check_failure
from erp_harness.runs.folder import DOCUMENTS
from erp_harness.runs.formats import Result, RunInfo

_MOST_FINDINGS = 8


class ReviewPage:
    foot = "</main>\n</body>\n</html>\n"

    def __init__(self, info: RunInfo, folder: Path) -> None:
        self._info, self._folder = info, folder

    def head(self, summary: Summary) -> str:
        return render("review.html", info=self._info, summary=summary)

    def row(self, trial: TrialReport) -> str:
        result = trial.result
        if not result.is_for_review:
            return ""
        review = result.review or Review()
        is_clerks = self._info.derived and review.solution == 1
        return render(
            "review_trial.html",
            result=result,
            review=review,
            other="Clerk" if is_clerks else "Solution",
            money=money_in(result),
            findings=_findings(result),
            doubts=first_few([one_line(each.line, 400) for each in result.doubts], _MOST_FINDINGS),
            sources=[(source, self._link(source, trial.run)) for source in review.sources],
            command=accept_command(result, trial.run, for_doubts=True),
            words=wording,
        )

    def _link(self, source: Source, run: Path | None) -> str | None:
        """Return the address of a kept document, relative to the page."""
        file = run and run / DOCUMENTS / Path(source.file).name
        if not (file and file.is_file()):
            return None
        return quote(os.fsencode(os.path.relpath(file.resolve(), self._folder.resolve())))


def _findings(result: Result) -> list[str]:
    """List why the trial failed, beginning with the differences from the solution."""
    # The check on the effect may have found its differences from another solution.
    differences = result.review.differences if result.review else []
    failed = (c for c in result.checks if not (c.passed or (differences and c.about == "effect")))
    others = (
        line
        for check in failed
        for line in [finding.line for finding in check.findings] or [check_failure(check)]
    )
    lines = dict.fromkeys(one_line(line, 400) for line in (*differences, *others))
    return first_few(list(lines), _MOST_FINDINGS)
