"""The page: the figures as plain HTML, then each trial as data that is read when it is opened."""

import base64
import hashlib
import json
import zlib
from collections import Counter
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from erp_harness.core.calls import Json
from erp_harness.reports import text
from erp_harness.reports.entry import Entry
from erp_harness.reports.page import plot
from erp_harness.reports.page.detail import detail
from erp_harness.reports.summary import Summary
from erp_harness.runs.formats import RunInfo

PLAIN_BYTES = 4_000_000
"""Trials past this much are compressed. Up to it, the file can be searched as text."""

_TRIAL = Markup(
    '<script type="application/json" data-problem="{}" data-trial="{}" data-outcome="{}"'
    ' data-damaged="{}" data-kind="{}" data-why="{}" data-doubt="{}">{}</script>\n'
)


class Page:
    def __init__(self, info: RunInfo, *, redacted: bool = False) -> None:
        self._info = info
        self._redacted = redacted
        self._bytes = 0
        self._kinds = Counter[str]()
        self._model_kinds = Counter[str]()

    def row(self, entry: Entry) -> str:
        result = entry.result
        kind = entry.diagnosis.kind if entry.diagnosis and result.outcome == "fail" else ""
        if kind:
            self._kinds[kind] += 1
        if entry.label:
            self._model_kinds[entry.label.kind] += 1
        return _TRIAL.format(
            text.printable(result.problem_id),
            result.trial,
            result.outcome,
            int(result.damaged),
            kind,
            text.clip(entry.why, 240),
            text.clip(text.doubt_line(result), 240) if result.outcome != "error" else "",
            Markup(self._packed(_embedded(detail(entry)))),
        )

    def head(self, summary: Summary) -> str:
        environment = Environment(
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=lambda value: text.printable(value) if type(value) is str else value,
        )
        script = _asset("report.js")
        problems = [
            [text.printable(word or "") for word in (p.problem_id, p.family, p.difficulty)]
            for p in summary.problems
        ]
        return environment.from_string(_asset("report.html")).render(
            info=self._info,
            summary=summary,
            redacted=self._redacted,
            kinds=[kind for kind, _ in (self._kinds + self._model_kinds).most_common()],
            by_rule=self._kinds,
            by_model=self._model_kinds,
            problems=Markup(_embedded(problems)),
            text=text,
            plot=plot,
            style=Markup(_asset("report.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def foot(self) -> str:
        return "</body>\n</html>\n"

    def _packed(self, data: str) -> str:
        self._bytes += len(data)
        # Whoever passes on a redacted report must be able to search it for what should be gone.
        if self._bytes <= PLAIN_BYTES or self._redacted:
            return data
        return base64.b64encode(zlib.compress(data.encode())).decode()


def _embedded(value: Json) -> str:
    """JSON that cannot end the element around it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
