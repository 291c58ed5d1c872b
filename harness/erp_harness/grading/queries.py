"""Checks written in SQL."""

from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Evidence
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.grading.answers import wrong
from erp_harness.grading.base_checks import ReadingCheck
from erp_harness.grading.comparing import Found, shown
from erp_harness.grading.lookup import expectation
from erp_harness.problems.checks import SqlSpec
from erp_harness.problems.playing import resolve


@dataclass
class SqlCheck(ReadingCheck):
    spec: SqlSpec
    answer: str | None = None
    """If given, the query's value must be this, read as an answer is."""
    _settled: tuple[list[Json], Json] | None = None

    async def observe(self, reader: Reader) -> Json:
        if self._settled is None:
            given = {key: getattr(self.spec, key) for key in ("value", "rows")}
            given = {k: value for k, value in given.items() if k in self.spec.model_fields_set}
            self._settled = await resolve(self.spec.args, reader), await expectation(reader, given)
        args, want = self._settled
        rows = await reader.sql(self.spec.sql, *args)
        return {"rows": rows, "want": want, "timezone": reader.facts.timezone}

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        want, rows = before["want"], after["rows"]
        value = _cell(rows)
        if "value" in want and rows and len(rows[0]) > 1:
            raise BadInput(
                f"`value` needs a query with one column. Use `rows` for: {self.spec.sql}"
            )
        found = {
            "value": Found(value, {}, after["timezone"], _cell(before["rows"])),
            "rows": Found(rows, {}, after["timezone"], before["rows"]),
        }
        if want:
            passed = all(found[key].meets(expected) for key, expected in want.items())
        elif self.answer is not None and not isinstance(value, bool):
            passed = not wrong(self.answer, None if value is None else str(value))
        else:
            passed = bool(value) and (not isinstance(value, list) or all(value))
        return CheckResult(
            name=self.spec.name or " ".join(self.spec.sql.split())[:80],
            passed=passed,
            expected=shown(want.get("rows", want.get("value"))) if want else self.answer or True,
            found=rows[:20] if "rows" in want else value,
            about="record",
        )


def _cell(rows: list[dict[str, Json]]) -> Json:
    """The first column: one value, or a list if there are several rows."""
    cells = [next(iter(row.values()), None) for row in rows]
    return cells if len(cells) > 1 else next(iter(cells), None)
