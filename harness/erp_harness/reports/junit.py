"""`junit.xml`: one test case for each trial."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from erp_harness.reports.formatting import clip, one_line, printable
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import Summary
from erp_harness.reports.trial_text import (
    accept_hint,
    diagnosis_line,
    doubt_details,
    failure_details,
)


class JUnit:
    foot = "</testsuite>\n</testsuites>\n"

    def __init__(self, benchmark: str) -> None:
        self._benchmark = benchmark

    def head(self, summary: Summary) -> str:
        totals = (
            f'name={quoteattr(one_line(self._benchmark))} tests="{summary.trials}"'
            f' failures="{summary.counts["fail"]}" errors="{summary.counts["error"]}"'
            f' time="{summary.spending.seconds.get("total", 0):.3f}"'
        )
        counted = f'<property name="doubts" value="{summary.doubts}"/>'
        counted += f'<property name="doubted" value="{summary.doubted}"/>'
        properties = counted if summary.doubts else ""
        if summary.runs_code is not None:
            properties += f'<property name="runs_code" value="{str(summary.runs_code).lower()}"/>'
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<testsuites {totals}>\n<testsuite {totals} skipped="0">\n'
            + (f"<properties>{properties}</properties>\n" if properties else "")
        )

    def row(self, trial: TrialReport) -> str:
        result = trial.result
        case = Element(
            "testcase",
            classname=one_line(".".join(filter(None, [self._benchmark, result.family]))),
            name=f"{printable(result.problem_id)}[{result.trial}]",
            time=f"{result.timings.get('total', 0):.3f}",
        )
        if result.outcome != "pass":
            tag = "error" if result.outcome == "error" else "failure"
            label = "damage" if result.damaged else result.outcome
            problem = SubElement(case, tag, message=trial.why, type=label)
            problem.text = printable("\n".join(_failure_lines(trial)))
        if doubts := "\n".join(doubt_details(result)):
            SubElement(case, "system-out").text = printable(doubts)
        return tostring(case, encoding="unicode") + "\n"


def _failure_lines(trial: TrialReport) -> Iterator[str]:
    result = trial.result
    if result.error:
        yield clip(result.error, 4000)
    elif trial.diagnosis:
        yield diagnosis_line(trial.diagnosis)
    yield from failure_details(result)
    if trial.accept_command:
        yield accept_hint(trial.accept_command)
    if result.answer is not None:
        yield f"Answer: {clip(result.answer, 2000)}"
