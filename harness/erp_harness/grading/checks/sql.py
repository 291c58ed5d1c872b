"""Checks written in SQL."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Evidence
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Capability, Facts, Reader
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.checks.matching import FoundValue, for_report
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import CheckSpec, Expected
from erp_harness.grading.talk.answers import why_wrong


class SqlSpec(CheckSpec):
    """A query. With neither `value` nor `rows`, its first cell must be true or not zero."""

    sql: str
    args: list[Json] = Field(default=[])
    """For $1, $2 and so on."""
    value: Expected = None
    """Its only cell."""
    rows: Expected = None
    """Its rows as mappings, in any order, or a comparison such as `{count: 0}`."""

    def checks(
        self, rules: GradingRules, facts: Facts, answer: str | None = None
    ) -> Iterator[BuiltInCheck]:
        if Capability.SQL not in facts.capabilities:
            raise BadInput(
                "a check is written in SQL, and this ERP gives no access to its database. "
                "Check records instead, or leave this problem out."
            )
        yield SqlCheck(self, rules, answer)


@dataclass
class SqlCheck(BuiltInCheck):
    spec: SqlSpec
    rules: GradingRules
    answer: str | None = None
    """If given, the query's value must be this, read as an answer is."""
    _settled: tuple[list[Json], Json] | None = None

    async def observe(self, reader: Reader) -> Json:
        if self._settled is None:
            given = self.spec.model_fields_set
            wanted = {key: getattr(self.spec, key) for key in ("value", "rows") if key in given}
            erp = self.rules.lookup(reader)
            self._settled = await erp.resolve(self.spec.args), await erp.expectation(wanted)
        args, want = self._settled
        rows = await reader.sql(self.spec.sql, *args)
        return {"rows": rows, "want": want, "timezone": reader.facts.timezone}

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        want, rows = before["want"], after["rows"]
        value = _first_column(rows)
        if "value" in want and rows and len(rows[0]) > 1:
            raise BadInput(
                f"`value` needs a query with one column. Use `rows` for: {self.spec.sql}"
            )
        found = {
            "value": FoundValue(value, {}, after["timezone"], _first_column(before["rows"])),
            "rows": FoundValue(rows, {}, after["timezone"], before["rows"]),
        }
        if want:
            passed = all(found[key].meets(expected) for key, expected in want.items())
        elif self.answer is not None and not isinstance(value, bool):
            passed = not why_wrong(self.answer, None if value is None else str(value))
        else:
            passed = bool(value) and (not isinstance(value, list) or all(value))
        wanted = want.get("rows", want.get("value"))
        return CheckResult(
            name=self.spec.name or " ".join(self.spec.sql.split())[:80],
            passed=passed,
            expected=for_report(wanted) if want else self.answer or True,
            found=rows[:20] if "rows" in want else value,
            about="record",
        )


def _first_column(rows: list[dict[str, Json]]) -> Json:
    """Return the first column: one value, or a list if there are several rows."""
    cells = [next(iter(row.values()), None) for row in rows]
    return cells if len(cells) > 1 else next(iter(cells), None)
