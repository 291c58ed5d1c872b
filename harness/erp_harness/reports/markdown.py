"""`summary.md`: short enough for a comment on a pull request."""

import re
from collections.abc import Iterable, Sequence

from erp_harness.reports import text
from erp_harness.reports.entry import Entry
from erp_harness.reports.summary import Summary

MOST_ROWS = 20

_LOOK_ALIKES = str.maketrans({"`": "ˋ", "|": "¦", "<": "‹", ">": "›"})
_PLAIN = re.compile(r"[A-Za-z0-9]+([ _-][A-Za-z0-9]+)*")


def literal(value: str, limit: int = 240) -> str:
    """Other people's text, in a code span: no link, mention, image or table cell comes of it."""
    line = text.one_line(value, limit)
    return line if not line or _PLAIN.fullmatch(line) else f"`{line.translate(_LOOK_ALIKES)}`"


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


class Markdown:
    def __init__(self) -> None:
        self._damage: dict[str, list[object]] = {}
        self._others: dict[str, list[object]] = {}
        self._doubted: dict[str, list[object]] = {}

    def row(self, entry: Entry) -> str:
        """Keep one trial of each of the first problems that went wrong, or passed in doubt."""
        result = entry.result
        kept = self._damage if result.damaged else self._others
        if result.outcome != "pass" and len(kept) < MOST_ROWS:
            outcome = "**damage**" if result.damaged else result.outcome
            cells = [literal(result.problem_id), result.trial, outcome]
            remedy = text.remedy_line(entry.remedy and literal(entry.remedy, 1000))
            why = " ".join(filter(None, [literal(entry.why), remedy]))
            kept.setdefault(result.problem_id, [*cells, why])
        if result.outcome == "pass" and result.doubts and len(self._doubted) < MOST_ROWS:
            cells = [literal(result.problem_id), result.trial]
            self._doubted.setdefault(
                result.problem_id, [*cells, literal(text.first_of(result.doubts, 200))]
            )
        return ""

    def head(self, summary: Summary) -> str:
        parts = [
            f"### {literal(summary.agent)} on {literal(summary.benchmark)}",
            f"**Pass rate {text.percent(summary.pass_rate)}**"
            f" ({text.span(summary.pass_rate_interval)}): {text.tally_line(summary)}.",
            f"Damage: {text.damage(summary)}. Doubts: {text.doubts(summary)}."
            f" Per trial: {text.spent(summary)}.",
            *(f"> {caution}" for caution in text.cautions(summary)),
        ]
        if summary.pass_hat_k:
            parts.append(table(text.K_HEADERS, text.k_rows(summary)))
        if len(summary.by_family) > 1:
            families = summary.weakest_families()[:MOST_ROWS]
            rows = ([literal(name), *text.group_row(rates)] for name, rates in families)
            parts.append(table(["weakest families", *text.GROUP_HEADERS], rows))
        others = (row for problem, row in self._others.items() if problem not in self._damage)
        if wrong := [*self._damage.values(), *others][:MOST_ROWS]:
            parts.append(table(["problem", "trial", "outcome", "why"], wrong))
            rest = summary.trials - summary.counts["pass"] - len(wrong)
            parts += [f"{rest:,} more did not pass: see report.html."] if rest else []
        if self._doubted:
            parts.append(table(["problem", "trial", "passed with a doubt"], self._doubted.values()))
        return "\n\n".join(parts) + "\n"

    def foot(self) -> str:
        return ""
