"""Widens a derived problem's checks, which repeat a clerk's values, to admit an agent's too.

A failed check becomes an exact `any_of` of itself and a copy with the agent's values. A `one_of`,
or an `any_of` that is not exact, would leave open all that may follow from the value, so that a
bill with the accepted vendor could pass on any account.
"""

import re
from collections.abc import Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult
from erp_harness.core.reader import Facts
from erp_harness.grading.checks.kinds import parse_check
from erp_harness.grading.rules import GradingRules
from erp_harness.problems.problem import Problem
from erp_harness.problems.step_syntax import escaped

_Check = Mapping[str, Json]
_NAMED_RECORD = re.compile(r"(.*) \(id \d+\)", re.DOTALL)


def widened_checks(
    problem: Problem, results: Sequence[CheckResult], rules: GradingRules, facts: Facts
) -> dict[int, _Check]:
    """Return by position the failed checks on records, each with what the trial found as a way."""
    if problem.expected_changes:
        return {}  # Their results would come first.
    widened, position = dict[int, _Check](), 0
    for at, check in enumerate(problem.checks):
        if not isinstance(check, Mapping):
            continue
        count = len(list(parse_check(check).checks(rules, facts)))
        own, position = results[position : position + count], position + count
        if all(result.passed for result in own):
            continue
        ways, found = [check], [result.found for result in own]
        if check.get("exact"):
            # The first way is the clerk's. If it is several checks, it has found a list.
            ways, first = check["any_of"], found[0][0]
            is_several = len(list(parse_check(ways[0]).checks(rules, facts))) > 1
            found = first if is_several else [first]
        if way := _as_found(ways[0], found):
            widened[at] = {"exact": True, "any_of": [*ways, way]}
    return widened


def _as_found(check: _Check, found: Sequence[Json]) -> _Check | None:
    """Return a copy of a check that expects what it found, if it is of a kind that can."""
    if "record" in check:
        values = dict(zip(check["has"], map(_expected, found), strict=False))
        return {**check, "has": values}
    if "records" not in check:
        return None
    seen, way = found[0], {key: value for key, value in check.items() if key not in ("has", "sum")}
    rows = seen.get("has", [])
    # Values that differ between the records are left to the comparison with the solution.
    same = [path for path in check.get("has", ()) if len({repr(row[path]) for row in rows}) == 1]
    more = {"has": {path: _expected(rows[0][path]) for path in same}, "sum": seen.get("sum")}
    way |= {"count": seen["count"]} if "count" in check or not seen["count"] else {}
    return way | {key: value for key, value in more.items() if value}


def _expected(value: Json) -> Json:
    """Write a found value as a check states it. A record is named, since its id may vary."""
    if isinstance(value, list):
        return [_expected(each) for each in value]
    if isinstance(value, Mapping):
        return {name: _expected(each) for name, each in value.items() if name != "id"}
    named = _NAMED_RECORD.fullmatch(value) if isinstance(value, str) else None
    return escaped(named[1] if named else value)
