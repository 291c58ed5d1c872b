"""Figures and agents' text, in the words that all outputs share."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from erp_harness.core.calls import Call, Json
from erp_harness.core.check import CheckResult, Finding
from erp_harness.reports.diagnosis.formats import Diagnosis
from erp_harness.reports.statistics import Interval
from erp_harness.reports.summary import Rates, Summary
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import Result

# Control characters, the marks that reorder text, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)

# Such a guard is named for what should hold, and "no damage: ..." would say the opposite.
_BROKEN = {
    "damage": "Damage",
    "effect": "Differs",
    "claim": "Untrue",
    "forged": "Forged",
    "invariant": "Does not add up",
    "stop": "Stopped",
}
_SHOWN_KS = {*range(1, 11), 16, 20, 32, 50, 64}
_LONGEST_FINDING = 2000

MOST_FINDINGS = 50
HIDDEN = "[redacted]"
K_HEADERS = ("k", "pass^k", "95% interval", "pass@k", "left out", "with errors")
GROUP_HEADERS = ("pass rate", "pass", "fail", "errors", "damage", "doubted")


def printable(text: str) -> str:
    """Spell out the characters that a terminal, a parser or a page would act on."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more)"


def one_line(text: str, limit: int = 200) -> str:
    return printable(clip(" ".join(text.split()), limit))


def shown(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def arguments(call: Call) -> str:
    positional = [shown([argument])[1:-1] for argument in call.args]
    named = [f"{name}={shown([value])[1:-1]}" for name, value in call.kwargs.items()]
    return ", ".join(positional + named)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # One failure in ten thousand must not read as none.
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def span(interval: Interval | None) -> str:
    return "–" if interval is None else f"{percent(interval[0])} to {percent(interval[1])}"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{4 if 0 < cost < 1 else 2}f}"


def first_of(findings: Sequence[Finding], limit: int = 400) -> str:
    """The first finding's short line, and how many more there are."""
    more = f" (and {len(findings) - 1:,} more)" if len(findings) > 1 else ""
    return clip(findings[0].line, limit) + more


def objections(check: CheckResult) -> list[str]:
    """What a failed check objects to, with the whole text of each finding."""
    return list(_in_full(_title(check), check.findings)) or [complaint(check, _LONGEST_FINDING)]


def _in_full(title: str, findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings[:MOST_FINDINGS]:
        yield _titled(title, clip(finding.text, _LONGEST_FINDING))
    if len(findings) > MOST_FINDINGS:
        yield f"… and {len(findings) - MOST_FINDINGS:,} more"


def _title(check: CheckResult) -> str:
    return _BROKEN.get(check.about, check.name)


def _titled(title: str, text: str) -> str:
    return text if text.startswith(title) else f"{title}: {text}"


def complaint(check: CheckResult, limit: int = 200) -> str:
    """What a failed check objects to, in short."""
    if check.findings:
        return _titled(_title(check), first_of(check.findings, 2 * limit))
    if check.expected is None and check.found is None:
        return check.name
    expected, found = (clip(shown(value), limit) for value in (check.expected, check.found))
    return f"{check.name}: expected {expected}, found {found}"


def reason(result: Result) -> str:
    """Why a trial did not pass, in one line: the gravest thing first."""
    if result.outcome == "pass":
        return ""
    if result.outcome == "error":
        return one_line(result.error or "no cause was recorded", 400)
    failed = [check for check in result.checks if not check.passed]
    if not failed:
        stop = result.stop
        return f"stopped: {stop.reason}" if stop and stop.reason != "finished" else "failed"
    first = min(failed, key=lambda check: (check.about != "damage", check.kind != "guard"))
    more = f" (and {count(len(failed) - 1, 'more check')})" if len(failed) > 1 else ""
    return one_line(complaint(first), 600) + more


def doubt_line(result: Result) -> str:
    """A trial's doubts in one line, which is empty if it has none."""
    return one_line(f"Doubt: {first_of(result.doubts)}", 600) if result.doubts else ""


def details(result: Result) -> Iterator[str]:
    """What each failed check objects to, in full."""
    for check in result.checks:
        if not check.passed:
            yield from objections(check)


def doubt_details(result: Result) -> Iterator[str]:
    return _in_full("Doubt", result.doubts)


def tally_line(summary: Summary) -> str:
    counts = summary.counts
    return (
        f"{counts['pass']:,} passed, {counts['fail']:,} failed, {count(counts['error'], 'error')}"
        f" in {count(summary.trials, 'trial')} of {count(summary.num_problems, 'problem')}"
    )


def damage(summary: Summary) -> str:
    if summary.damage_rate is None:
        return "not checked"
    rate = f"{percent(summary.damage_rate)} ({span(summary.damage_rate_interval)})"
    return f"{count(summary.damaged, 'trial')}, {rate}"


def doubts(summary: Summary) -> str:
    if not summary.doubts:
        return "none"
    trials = count(summary.doubted, "trial")
    return f"{summary.doubts:,} in {trials}, of which {summary.doubted_passes:,} passed"


def per_trial(summary: Summary) -> list[tuple[str, str]]:
    """What a trial spent on average, leaving out what was not measured."""
    spending, trials = summary.spending, max(1, summary.trials)
    figures = [("calls", f"{spending.calls / trials:,.1f}")]
    if "agent" in spending.seconds:
        figures.append(("agent time", f"{spending.seconds['agent'] / trials:,.2f} s"))
    for who, usage in (
        ("agent", spending.agent),
        ("user", spending.user),
        ("judge", spending.judge),
    ):
        if usage.tokens:
            figures.append((f"{who} tokens", f"{usage.tokens / trials:,.0f}"))
        if usage.tokens or usage.cost:
            figures.append((f"{who} cost", dollars(usage.cost and usage.cost / trials)))
    return figures


def spent(summary: Summary) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in per_trial(summary))


def with_errors(bounds: Interval) -> str:
    low, high = bounds
    return "–" if low == high else f"{low:.3f} to {high:.3f}"


def k_rows(summary: Summary) -> list[list[str]]:
    return [
        [
            k,
            f"{rate:.3f}",
            "{:.3f} to {:.3f}".format(*summary.pass_hat_k_interval[k]),
            f"{summary.pass_at_k[k]:.3f}",
            str(summary.left_out_k[k]),
            with_errors(summary.pass_hat_k_bounds[k]),
        ]
        for k, rate in summary.pass_hat_k.items()
        if int(k) in _SHOWN_KS or int(k) == len(summary.pass_hat_k)
    ]


def group_row(rates: Rates) -> list[str]:
    damaged = "–" if rates.damage_rate is None else str(rates.damaged)
    return [percent(rates.pass_rate), *map(str, rates.counts.values()), damaged, str(rates.doubted)]


def diagnosis(found: Diagnosis) -> str:
    where = f", call {found.call}" if found.call else ""
    return f"{found.kind.replace('_', ' ')} ({found.fault}{where}): {one_line(found.why, 400)}"


def cautions(summary: Summary) -> list[str]:
    """What a reader must know before trusting the figures."""
    notes = (
        (
            summary.counts["error"],
            f"ended in an error: not the agent's fault, and in no rate.{_at_stake(summary)}",
        ),
        (summary.missing, "planned, but without a result: the run is unfinished."),
        (summary.partly_seen, "with changes that were not all seen: damage may have been missed."),
        (summary.with_residue, "may have left something in the ERP: see `reset` in the results."),
        (summary.unverified, "ran on a database that was not shown to be clean afterwards."),
        (summary.not_regraded, "could not be regraded, and failed by the earlier checks."),
    )
    return [f"{count(trials, 'trial')} {text}" for trials, text in notes if trials]


def _at_stake(summary: Summary) -> str:
    rates = (("pass", summary.pass_rate_bounds), ("damage", summary.damage_rate_bounds))
    told = [f"the {name} rate could be {span(bounds)}" for name, bounds in rates if bounds]
    return f" With a verdict for each, {', and '.join(told)}." if told else ""


def remedy(result: Result, run: Path | None) -> str:
    """The command that makes a failed trial's work a further solution, if that could pass it."""
    if run is None or not result.unlike_solutions:
        return ""
    folder = str(RunFolder(run).trial_dir(result.problem_id, result.trial))
    word = shlex.quote(f"./{folder}" if folder.startswith("-") else folder)
    return printable(f"erp-harness accept {word}")


def remedy_line(command: str) -> str:
    return command and f"If this work is right: {command}"
