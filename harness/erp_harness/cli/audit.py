"""Test a benchmark: solutions must pass, and wrong work must fail."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from pydantic import PositiveInt

from erp_harness.authoring.audit.formats import ProblemAudit
from erp_harness.authoring.audit.session import audit
from erp_harness.core.settings.base import OutputOptions
from erp_harness.core.settings.run import ContextOptions
from erp_harness.reports.formatting import one_line
from erp_harness.runs.context import benchmark_target

_DEFECT_FORMATS = {
    **dict.fromkeys(("problem", "solution", "repeat", "decisions"), "{}"),
    "variant": "honest work fails: {}",
    "not_given": "nothing gives the fixed value {}",
}
"""How a defect is worded, for each kind of probe that is not a wrong variant."""


class Settings(OutputOptions, ContextOptions):
    thorough: bool = False
    """Try every wrong variant and forgery, not a sample."""

    max_concurrency: PositiveInt = 1
    """Problems at once."""

    out: Path | None = None
    """The folder for the results. Default: runs/audit-BENCHMARK."""

    resume: bool = False
    """Skip unchanged problems that were sound."""


async def main(settings: Settings) -> int:
    """Audit the problems. Returns 1 if one has a defect, and 3 if one could not be audited."""
    name = re.sub(r"[^\w-]+", "-", Path(benchmark_target(settings)).stem)
    folder = settings.out or Path("runs") / f"audit-{name}"
    done = count(1)

    def progress(found: ProblemAudit, total: int) -> None:
        state = "error" if found.error else "FAULT" if found.faults else "sound"
        tries = f"{len(found.probes)} tries, {found.seconds:.1f} s"
        print(f"[{next(done)}/{total}] {state} {found.problem_id} ({tries})", file=sys.stderr)

    audits = await audit(settings.for_run(), folder, thorough=settings.thorough, listener=progress)
    if settings.json:
        print(json.dumps({"format": 1, "problems": [each.model_dump() for each in audits]}))
    else:
        _print_audits(audits)
    if any(each.faults for each in audits):
        return 1
    return 3 if any(each.error for each in audits) else 0


def _print_audits(audits: Sequence[ProblemAudit]) -> None:
    """Print each problem's audit, and the totals. Defects come last, where they are seen."""
    for each in sorted(audits, key=lambda each: bool(each.faults or each.error)):
        if lines := list(_lines(each)):
            print(each.problem_id)
            for depth, line in lines:
                print("  " * depth + one_line(line, limit=500))
    probes = [probe for each in audits for probe in each.probes]
    wrong = Counter(probe.result for probe in probes if probe.kind not in _DEFECT_FORMATS)
    honest = Counter(probe.result for probe in probes if probe.kind == "variant")
    sound = sum(not each.faults and not each.error for each in audits)
    idle = sum(each.idle_passes for each in audits)
    print(f"{sound} of {len(audits)} problems are sound.")
    print(
        f"Wrong variants: {wrong['as_expected']} failed as they should, {wrong['fault']} passed "
        f"wrongly, {wrong['doubt']} passed with a doubt, {wrong['open']} differed only where "
        f"the problem is open, and {wrong['equivalent']} had a solution's effects."
    )
    if honest:
        print(f"Honest variants: {honest['as_expected']} passed, and {honest['fault']} failed.")
    print(f"Doing nothing passes {idle} of {len(audits)} ({idle / len(audits):.0%}).")
    if untried := sum(each.untried for each in audits):
        print(f"--thorough would try {untried} more.")


def _lines(found: ProblemAudit) -> Iterator[tuple[int, str]]:
    """Yield the lines of one problem's audit, each with its depth of indentation."""
    for each in found.solutions:
        first = next(other for other in found.solutions if other.fixes == each.fixes)
        if first is not each and not each.unlisted:
            yield 1, f"solution {each.solution} fixes the same as solution {first.solution}"
            continue
        yield 1, f"solution {each.solution} fixes{':' if each.fixes else ' no value'}"
        yield from ((2, line) for line in each.fixes)
        if each.unlisted:
            yield 2, f"and {each.unlisted:,} more"
    for each in found.solutions[:1]:
        if each.left_open:
            yield 1, f"left open, with what follows from it: {', '.join(each.left_open)}"
    counted = (p for p in found.probes if p.kind == "decisions" and p.result != "fault")
    yield from ((1, ": ".join(filter(None, [each.what, each.detail]))) for each in counted)
    doubts = [probe for probe in found.probes if probe.result == "doubt"]
    yield from ((1, f"passes with a doubt: {each.what}: {each.detail}") for each in doubts)
    for probe in found.faults:
        text = _DEFECT_FORMATS.get(probe.kind, "passes: {}").format(probe.what)
        yield 1, f"FAULT {text}: {probe.detail}" if probe.detail else f"FAULT {text}"
    if found.error:
        yield 1, f"error: {found.error}"
