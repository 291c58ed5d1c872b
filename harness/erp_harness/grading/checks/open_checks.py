"""Finds the checks that leave a value open, and what they find."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from erp_harness.core.calls import Json
from erp_harness.core.check import Evidence
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.checks.combined import Combined, leaves
from erp_harness.grading.checks.matching import FoundValue, is_comparison, observed_rows
from erp_harness.grading.checks.records import FieldCheck, Gone, RecordsCheck, Unchanged
from erp_harness.grading.checks.sql import SqlCheck
from erp_harness.grading.effects.summary import Choice

_RANGES = {"min", "max", "one_of", "contains", "matches"}
_ROUNDING = 0.05
"""A `within` of no more than this allows for rounding, and leaves nothing open."""
_ON_RECORDS = (FieldCheck, RecordsCheck, Gone, Unchanged, SqlCheck)


def open_checks(checks: Sequence[BuiltInCheck]) -> Iterator[BuiltInCheck]:
    """Yield the checks that accept several values, such as a range or `any_of`."""
    for check in checks:
        if isinstance(check, Combined) and (check.exact or not check.any_will_do):
            yield from open_checks(check.parts)
        elif isinstance(check, Combined):
            if all(isinstance(leaf, _ON_RECORDS) for leaf in leaves([check])):
                yield check
        elif _ranges(check):
            yield check


def chosen_values(
    checks: Sequence[BuiltInCheck], before: Sequence[Json], after: Sequence[Json]
) -> dict[str, Choice]:
    return {
        f"{at}.{number}": choice
        for at, (check, earlier, later) in enumerate(zip(checks, before, after, strict=True))
        for number, choice in enumerate(_choices_seen_by(check, earlier, later))
    }


def _choices_seen_by(check: BuiltInCheck, before: Json, after: Json) -> Iterator[Choice]:
    if isinstance(check, Combined):
        ways = list(zip(check.parts, before, after, strict=True))
        yield Choice("", "any", str([way.judge(a, b, Evidence()).passed for way, a, b in ways]))
        yield from chain(*(_choices_seen_by(*way) for way in ways))
        return
    for path, is_sum in _ranges(check):
        if isinstance(check, SqlCheck):
            found = FoundValue([cell for row in after["rows"] for cell in row.values()])
        else:
            found = observed_rows(after).at(path)
        values = [found.total.value] if is_sum else [item.value for item in found.items]
        is_number = any(type(value) in (int, float) for value in values)
        kind = found.shape.get("type", "float" if is_number else "char")
        plain = sorted({_comparable_text(value, kind) for value in values})
        yield Choice(path.rpartition(".")[2], kind, str(plain))


def _comparable_text(value: Json, kind: str) -> str:
    if type(value) in (int, float):
        return f"{value:.2f}"
    text = str(value.get("id") if isinstance(value, Mapping) else value)
    return text[:10] if kind == "datetime" else text


def _ranges(check: BuiltInCheck) -> list[tuple[str, bool]]:
    """Return each path that may have a range of values, and whether it is their sum that may."""
    if isinstance(check, FieldCheck):
        rules, paths = check.subject.rules, [*_paths(check.path, check.subject.wanted[check.path])]
    elif isinstance(check, RecordsCheck):
        sums = [(path, True) for path, _ in _paths("", check.spec.sum, as_record=True)]
        rules, paths = check.rules, [*_paths("", check.spec.has, as_record=True), *sums]
    else:
        return list(_paths("value", check.spec.value)) if isinstance(check, SqlCheck) else []
    return [(path, is_sum) for path, is_sum in paths if not path.endswith(rules.flag_columns)]


def _paths(path: str, want: Json, as_record: bool = False) -> Iterator[tuple[str, bool]]:
    """Yield each path in `want` that has a range, and whether the range is on a sum."""
    if isinstance(want, list | tuple):
        yield from (each for item in want for each in _paths(path, item))
    elif isinstance(want, Mapping) and (as_record or not is_comparison(want)):
        for name, item in want.items():
            yield from _paths(f"{path}.{name}".lstrip("."), item)
    elif isinstance(want, Mapping):
        within = want.get("within", 0)
        is_wide = not isinstance(within, int | float) or within > _ROUNDING
        if want.keys() & _RANGES or is_wide:
            yield path, False
        yield from _paths(path, [want.get("some"), want.get("change")])
        yield from ((each, True) for each, _ in _paths(path, want.get("sum")))
