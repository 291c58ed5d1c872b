"""`junit.xml`: one test case for each trial."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from erp_harness.reports import text
from erp_harness.reports.entry import Entry
from erp_harness.reports.summary import Summary


class JUnit:
    def __init__(self, benchmark: str) -> None:
        self._benchmark = benchmark

    def head(self, summary: Summary) -> str:
        totals = (
            f'name={quoteattr(text.one_line(self._benchmark))} tests="{summary.trials}"'
            f' failures="{summary.counts["fail"]}" errors="{summary.counts["error"]}"'
            f' time="{summary.spending.seconds.get("total", 0):.3f}"'
        )
        counted = "".join(
            f'<property name="{name}" value="{getattr(summary, name)}"/>'
            for name in ("doubts", "doubted")
        )
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<testsuites {totals}>\n<testsuite {totals} skipped="0">\n'
            + (f"<properties>{counted}</properties>\n" if summary.doubts else "")
        )

    def row(self, entry: Entry) -> str:
        result = entry.result
        case = Element(
            "testcase",
            classname=text.one_line(".".join(filter(None, [self._benchmark, result.family]))),
            name=f"{text.printable(result.problem_id)}[{result.trial}]",
            time=f"{result.timings.get('total', 0):.3f}",
        )
        if result.outcome != "pass":
            tag = "error" if result.outcome == "error" else "failure"
            label = "damage" if result.damaged else result.outcome
            problem = SubElement(case, tag, message=entry.why, type=label)
            problem.text = text.printable("\n".join(_details(entry)))
        if doubts := "\n".join(text.doubt_details(result)):
            SubElement(case, "system-out").text = text.printable(doubts)
        return tostring(case, encoding="unicode") + "\n"

    def foot(self) -> str:
        return "</testsuite>\n</testsuites>\n"


def _details(entry: Entry) -> Iterator[str]:
    result = entry.result
    if result.error:
        yield text.clip(result.error, 4000)
    elif entry.diagnosis:
        yield text.diagnosis(entry.diagnosis)
    yield from text.details(result)
    if entry.remedy:
        yield text.remedy_line(entry.remedy)
    if result.answer is not None:
        yield f"Answer: {text.clip(result.answer, 2000)}"
