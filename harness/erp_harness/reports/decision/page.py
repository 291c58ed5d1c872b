"""`decision.html`: for a finance manager. It needs no script, and prints on two pages."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from erp_harness.reports.decision import wording
from erp_harness.reports.decision.formats import Process
from erp_harness.reports.page.templates import render
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import Summary
from erp_harness.runs.formats import RunInfo

# No printed cell wraps beyond a fixed number of lines, so these limits bound the page's height.
_PROCESS_LINES = 40
_MOST_EXPLAINED = 8
"""With more processes than this, their reasons are only on the screen."""


class DecisionPage:
    foot = ""

    def __init__(self, info: RunInfo, *, redacted: bool = False) -> None:
        self._info, self._redacted = info, redacted

    def row(self, trial: TrialReport) -> str:
        return ""

    def head(self, summary: Summary) -> str:
        decision = summary.decision
        processes = decision.processes
        explained = len(processes) <= _MOST_EXPLAINED
        printed = _printed(processes, explained)
        return render(
            "decision.html",
            info=self._info,
            summary=summary,
            decision=decision,
            redacted=self._redacted,
            explained=explained,
            printed=printed,
            verdicts=Counter(each.verdict for each in processes if each.verdict),
            unprinted=Counter(
                each.verdict for each in processes[printed["processes"] :] if each.verdict
            ),
            words=wording,
        )


def _printed(processes: Sequence[Process], explained: bool) -> dict[str, int]:
    """Return how many rows of each list are printed. Failures get what processes leave."""
    heights = (len(wording.per_1000(each)) + 2 * explained for each in processes)
    ends = [end for end in accumulate(heights) if end <= _PROCESS_LINES]
    failures = 10 + (_PROCESS_LINES - max(ends, default=0)) // 3
    return {"processes": len(ends), "failures": failures, "accounts": 6, "notes": 7}
