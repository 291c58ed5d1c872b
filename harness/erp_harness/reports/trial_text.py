"""A trial's failures and doubts in words, for all reports."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from erp_harness.core.calls import Call
from erp_harness.core.check import CheckResult, Finding
from erp_harness.reports.diagnosis.formats import Diagnosis
from erp_harness.reports.formatting import as_text, clip, one_line, plural, printable
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result

# Such a guard is named for what should hold, and "no damage: ..." would say the opposite.
_GUARD_TITLES = {
    "damage": "Damage",
    "effect": "Differs",
    "claim": "Untrue",
    "forged": "Forged",
    "invariant": "Does not add up",
    "stop": "Stopped",
}
_LONGEST_FINDING = 2000

MOST_FINDINGS = 50
HIDDEN = "[redacted]"


def first_finding(findings: Sequence[Finding], limit: int = 400) -> str:
    """Return the first finding's short line, and say how many more there are."""
    more = f" (and {len(findings) - 1:,} more)" if len(findings) > 1 else ""
    return clip(findings[0].line, limit) + more


def _in_full(title: str, findings: Sequence[Finding]) -> Iterator[str]:
    """Yield the whole text of the first `MOST_FINDINGS` findings, each after the title."""
    for finding in findings[:MOST_FINDINGS]:
        yield _titled(title, clip(finding.text, _LONGEST_FINDING))
    if len(findings) > MOST_FINDINGS:
        yield f"… and {len(findings) - MOST_FINDINGS:,} more"


def _titled(title: str, text: str) -> str:
    """Put the title before the text, unless the text begins with it."""
    return text if text.startswith(title) else f"{title}: {text}"


def check_failure(check: CheckResult, limit: int = 200) -> str:
    """Say briefly why a check failed: its first finding, or what it expected and found."""
    if check.findings:
        title = _GUARD_TITLES.get(check.about, check.name)
        return _titled(title, first_finding(check.findings, 2 * limit))
    if check.expected is None and check.found is None:
        return check.name
    expected, found = (clip(as_text(value), limit) for value in (check.expected, check.found))
    return f"{check.name}: expected {expected}, found {found}"


def failure_reason(result: Result) -> str:
    """Say in one line why a trial did not pass. Damage comes first, then other guards."""
    if result.outcome == "pass":
        return ""
    if result.outcome == "error":
        return one_line(result.error or "no cause was recorded", 400)
    failed = [check for check in result.checks if not check.passed]
    if not failed:
        stop = result.stop
        return f"stopped: {stop.reason}" if stop and stop.reason != "finished" else "failed"
    first = min(failed, key=lambda check: (check.about != "damage", check.kind != "guard"))
    more = f" (and {plural(len(failed) - 1, 'more check')})" if len(failed) > 1 else ""
    return one_line(check_failure(first), 600) + more


def doubt_line(result: Result) -> str:
    """Return a trial's doubts in one line, which is empty if it has none."""
    return one_line(f"Doubt: {first_finding(result.doubts)}", 600) if result.doubts else ""


def failure_details(result: Result) -> Iterator[str]:
    """Yield the findings of each failed check in full."""
    for check in result.checks:
        if not check.passed:
            findings = list(_in_full(_GUARD_TITLES.get(check.about, check.name), check.findings))
            yield from findings or [check_failure(check, _LONGEST_FINDING)]


def doubt_details(result: Result) -> Iterator[str]:
    return _in_full("Doubt", result.doubts)


def call_arguments(call: Call) -> str:
    """Write a call's arguments as in Python: `[7], name="Ann"`."""
    positional = [as_text([argument])[1:-1] for argument in call.args]
    named = [f"{name}={as_text([value])[1:-1]}" for name, value in call.kwargs.items()]
    return ", ".join(positional + named)


def diagnosis_line(found: Diagnosis) -> str:
    """Write a diagnosis as `kind (party, call N): why`."""
    where = f", call {found.call}" if found.call else ""
    return f"{found.kind.replace('_', ' ')} ({found.fault}{where}): {one_line(found.why, 400)}"


def accept_command(result: Result, run: Path | None, *, for_doubts: bool = False) -> str:
    """Return the `erp-harness accept` command for a failed trial, or "" if it cannot help.

    With `for_doubts`, also for a pass whose doubts a further solution would settle.
    """
    doubted = {check.about for check in result.checks if check.doubts} & {"effect", "damage"}
    settles = for_doubts and result.outcome == "pass" and doubted
    if run is None or not (result.unlike_solutions or settles):
        return ""
    folder = str(RunFolder(run).trial_dir(result.problem_id, result.trial))
    word = shlex.quote(f"./{folder}" if folder.startswith("-") else folder)
    return printable(f"erp-harness accept {word}")


def accept_hint(command: str) -> str:
    """Introduce an `accept` command with a few words. An empty command gives ""."""
    return command and f"If this work is right: {command}"
