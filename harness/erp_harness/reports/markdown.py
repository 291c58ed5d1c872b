"""`summary.md`: short enough for a comment on a pull request."""

import re
from collections.abc import Iterable, Iterator, Sequence

from erp_harness.reports import summary_text as text
from erp_harness.reports.exposure import REFUSALS, VERBS, RunExposure
from erp_harness.reports.formatting import (
    agent_kind,
    decision_counts,
    first_few,
    one_line,
    percent,
    percent_range,
    plural,
)
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import Summary
from erp_harness.reports.trial_text import accept_hint, first_finding

MOST_ROWS = 20

_LOOK_ALIKES = str.maketrans({"`": "ˋ", "|": "¦", "<": "‹", ">": "›"})
_PLAIN = re.compile(r"[A-Za-z0-9]+([ _-][A-Za-z0-9]+)*")


def escape(value: str, limit: int = 240) -> str:
    """Put untrusted text in a code span, so that it makes no link, mention, image or table cell."""
    line = one_line(value, limit)
    return line if not line or _PLAIN.fullmatch(line) else f"`{line.translate(_LOOK_ALIKES)}`"


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write a Markdown table. The cells must be escaped already."""
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


class Markdown:
    """Renders `summary.md`: the totals, and the first trials that went wrong."""

    foot = ""

    def __init__(self) -> None:
        self._damage: dict[str, list[object]] = {}
        self._others: dict[str, list[object]] = {}
        self._doubted: dict[str, list[object]] = {}

    def row(self, trial: TrialReport) -> str:
        """Keep one trial of each of the first problems that went wrong, or passed in doubt."""
        result = trial.result
        kept = self._damage if result.damaged else self._others
        if result.outcome != "pass" and len(kept) < MOST_ROWS:
            outcome = "**damage**" if result.damaged else result.outcome
            cells = [escape(result.problem_id), result.trial, outcome]
            remedy = accept_hint(trial.accept_command and escape(trial.accept_command, 1000))
            why = " ".join(filter(None, [escape(trial.why), remedy]))
            kept.setdefault(result.problem_id, [*cells, why])
        if result.outcome == "pass" and result.doubts and len(self._doubted) < MOST_ROWS:
            cells = [escape(result.problem_id), result.trial]
            doubt = escape(first_finding(result.doubts, 200))
            self._doubted.setdefault(result.problem_id, [*cells, doubt])
        return ""

    def head(self, summary: Summary) -> str:
        parts = [
            f"### {escape(summary.agent)} on {escape(summary.benchmark)}"
            + agent_kind(summary.runs_code),
            f"**Pass rate {percent(summary.pass_rate)}**"
            f" ({percent_range(summary.pass_rate_interval)}): {text.outcome_totals(summary)}.",
            f"Damage: {text.damage_totals(summary)}. Doubts: {text.doubt_totals(summary)}."
            f" Per trial: {text.spending_line(summary)}.",
            *([f"Decisions: {decision_counts(summary.decisions)}."] if summary.decisions else []),
            *(f"> {caution}" for caution in text.cautions(summary)),
        ]
        if summary.pass_hat_k:
            parts.append(table(text.K_HEADERS, text.k_rows(summary)))
        if len(summary.by_family) > 1:
            families = summary.weakest_families()[:MOST_ROWS]
            rows = ([escape(name), *text.group_row(rates)] for name, rates in families)
            parts.append(table(["weakest families", *text.GROUP_HEADERS], rows))
        others = (row for problem, row in self._others.items() if problem not in self._damage)
        if wrong := [*self._damage.values(), *others][:MOST_ROWS]:
            parts.append(table(["problem", "trial", "outcome", "why"], wrong))
            rest = summary.trials - summary.counts["pass"] - len(wrong)
            parts += [f"{rest:,} more did not pass: see report.html."] if rest else []
        if self._doubted:
            parts.append(table(["problem", "trial", "passed with a doubt"], self._doubted.values()))
        return "\n\n".join([*parts, *_exposure_parts(summary.exposure)]) + "\n"


def _exposure_parts(exposure: RunExposure) -> Iterator[str]:
    if exposure.remarked:
        trials = plural(exposure.remarked, "trial")
        yield f"**Exposure:** the agent used sensitive data, or was refused access, in {trials}."
    sensitive = [
        [
            *(row.kind, VERBS[row.how], escape(row.model)),
            *(
                escape(", ".join(first_few(row.fields, 4))),
                row.calls,
                row.records or "–",
                row.trials,
            ),
        ]
        for row in exposure.sensitive[:MOST_ROWS]
    ]
    if sensitive:
        headers = ["sensitive data", "the agent", "model", "fields", "calls", "records", "trials"]
        yield table(headers, sensitive)
    refused = [
        [escape(f"{row.model}.{row.method}"), REFUSALS.get(row.kind, ""), row.calls, row.trials]
        for row in exposure.refused[:MOST_ROWS]
    ]
    if refused:
        yield table(["refused call", "why", "calls", "trials"], refused)
    for verb, uses in (("read", exposure.read), ("written", exposure.written)):
        if names := [f"{escape(use.model)} ({use.records:,})" for use in uses]:
            yield f"Models {verb}, with their records: {', '.join(first_few(names, MOST_ROWS))}."
