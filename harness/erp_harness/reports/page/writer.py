"""The page: the figures as plain HTML, then each trial as data that is read when it is opened."""

import base64
import hashlib
import json
import zlib
from collections import Counter
from urllib.parse import quote

from markupsafe import Markup

from erp_harness.core.calls import Json
from erp_harness.reports import exposure, summary_text
from erp_harness.reports.formatting import clip, printable
from erp_harness.reports.page import plot
from erp_harness.reports.page.detail import detail
from erp_harness.reports.page.templates import asset, render
from erp_harness.reports.stored_run import TrialReport
from erp_harness.reports.summary import Summary
from erp_harness.reports.trial_text import doubt_line
from erp_harness.runs.formats import RunInfo

PLAIN_BYTES = 4_000_000
"""Trials past this much are compressed. Up to it, the file can be searched as text."""

_TRIAL = Markup(
    '<script type="application/json" data-problem="{}" data-trial="{}" data-outcome="{}"'
    ' data-damaged="{}" data-kind="{}" data-why="{}" data-doubt="{}">{}</script>\n'
)


class HtmlPage:
    foot = "</body>\n</html>\n"

    def __init__(self, info: RunInfo, *, redacted: bool = False, alone: bool = False) -> None:
        """With `alone`, the other pages are not written, so it has no links to them."""
        self._info = info
        self._alone = alone
        self._redacted = redacted
        self._bytes = 0
        self._kinds = Counter[str]()
        self._model_kinds = Counter[str]()

    def row(self, trial: TrialReport) -> str:
        result = trial.result
        kind = trial.diagnosis.kind if trial.diagnosis and result.outcome == "fail" else ""
        if kind:
            self._kinds[kind] += 1
        if trial.label:
            self._model_kinds[trial.label.kind] += 1
        reviewed = result.is_for_review and not (self._redacted or self._alone)
        link = f"review.html#{quote(printable(result.problem_id))}/{result.trial}"
        data = _script_json(detail(trial) | {"review": link if reviewed else None})
        self._bytes += len(data)
        # Whoever passes on a redacted report must be able to search it for what should be gone.
        if self._bytes > PLAIN_BYTES and not self._redacted:
            data = base64.b64encode(zlib.compress(data.encode())).decode()
        return _TRIAL.format(
            printable(result.problem_id),
            result.trial,
            result.outcome,
            int(result.damaged),
            kind,
            clip(trial.why, 240),
            clip(doubt_line(result), 240) if result.outcome != "error" else "",
            Markup(data),
        )

    def head(self, summary: Summary) -> str:
        script = asset("report.js")
        problems = [
            [printable(word or "") for word in (p.problem_id, p.family, p.difficulty)]
            for p in summary.problems
        ]
        return render(
            "report.html",
            alone=self._alone,
            info=self._info,
            summary=summary,
            redacted=self._redacted,
            kinds=[kind for kind, _ in (self._kinds + self._model_kinds).most_common()],
            by_rule=self._kinds,
            by_model=self._model_kinds,
            problems=Markup(_script_json(problems)),
            text=summary_text,
            plot=plot,
            exposure=summary.exposure,
            words=exposure,
            style=Markup(asset("report.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _script_json(value: Json) -> str:
    """Encode a value as JSON that cannot close the `<script>` element around it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
