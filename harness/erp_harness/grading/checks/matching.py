"""Compares what a record holds with what is expected, by the type of the field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import TypedDict
from zoneinfo import ZoneInfo

from erp_harness.core.calls import Json, as_list
from erp_harness.core.errors import BadInput
from erp_harness.grading.changes.text_formats import DAY, parse_time, plain_text
from erp_harness.grading.specs import OPERATORS

NAMES = ("display_name", "name", "default_code", "code", "login")
"""A related record may be given by any of these."""
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*")


class Shape(TypedDict, total=False):
    """A field's type, and for a relation the shapes of the fields that were read through it."""

    type: str
    digits: int
    labels: dict[str, str]
    fields: dict[str, "Shape"]


@dataclass(frozen=True)
class FoundValue:
    """A value that was read: a plain one, a record as a mapping, or a list of either."""

    value: Json
    shape: Shape = field(default_factory=Shape)
    timezone: str = "UTC"
    was: Json = None
    """The same value before the trial."""

    def at(self, path: str) -> "FoundValue":
        value, was, shape = self.value, self.was, self.shape
        for name in path.split("."):
            value, was = _field_of_each(value, name), _field_of_each(was, name)
            shape = shape.get("fields", {}).get(name, Shape())
        return FoundValue(value, shape, self.timezone, was)

    @property
    def items(self) -> list["FoundValue"]:
        """The values in a list, or else the value alone, or none if it is empty."""
        values = [] if self.value is None else as_list(self.value)
        return [replace(self, value=value, was=None) for value in values]

    def meets(self, expected: Json) -> bool:
        """Whether the value is what a check expects: a value, a list or a comparison."""
        if is_comparison(expected):
            return all(self._meets_operator(key, expected) for key in expected if key != "within")
        if isinstance(expected, list):
            return len(expected) == len(self.items) and _pair_off(expected, self.items)
        if isinstance(self.value, list):
            if not self.value:
                return expected is None or (expected is False and "fields" in self.shape)
            return all(item.meets(expected) for item in self.items)
        return self._equals(expected)

    def _meets_operator(self, operator: str, comparison: Mapping[str, Json]) -> bool:
        operand, items = comparison[operator], self.items or [replace(self, value=None)]
        match operator:
            case "not" if not isinstance(operand, list) and not is_comparison(operand):
                return not any(item.meets(operand) for item in items)
            case "not":
                return not self.meets(operand)
            case "empty":
                return all(not item.value for item in self.items) == bool(operand)
            case "some":
                return any(item.meets(operand) for item in self.items)
            case "count":
                return FoundValue(len(self.items)).meets(operand)
            case "sum":
                return self.total.meets(operand)
            case "change":
                return replace(self, value=_sum_of(self.value) - _sum_of(self.was)).meets(operand)
            case "contains" if isinstance(self.value, list):
                return _pair_off(as_list(operand), self.items)
            case "is" if "within" not in comparison:
                return self.meets(operand)
        return all(item._item_meets_operator(operator, comparison) for item in items)

    def _item_meets_operator(self, operator: str, comparison: Mapping[str, Json]) -> bool:
        operand = comparison[operator]
        if operator == "one_of":
            return any(map(self.meets, operand))
        if self.value is None:
            return False
        if operator == "matches":
            return re.search(str(operand), self._as_text, re.IGNORECASE) is not None
        if operator == "contains":
            text = self._as_text.casefold()
            return all(_single_spaced(part).casefold() in text for part in as_list(operand))
        if operator == "is":
            within = _require_number(comparison["within"])
            return abs(_require_number(self.value) - _require_number(operand)) <= within + 1e-9
        if self._equals(operand):
            return True
        if isinstance(operand, str) and DAY.match(operand):
            below = self._as_time(str(self.value), operand) < self._as_time(operand, operand)
        else:
            below = _require_number(self.value) < _require_number(operand)
        return below == (operator == "max")

    @property
    def total(self) -> "FoundValue":
        return replace(self, value=_sum_of(self.value), was=_sum_of(self.was))

    @property
    def _as_text(self) -> str:
        if isinstance(self.value, Mapping):
            return _single_spaced(self.value.get("display_name", ""))
        if self.shape.get("type") == "html":
            return plain_text(self.value)
        return _single_spaced(self.value)

    def _equals(self, expected: Json) -> bool:
        """Whether one value equals the expected one, by the rules of its field's type."""
        value, kind = self.value, self.shape.get("type")
        if expected is None or expected is False or expected == "":
            return not value or not self._as_text
        if value is None:
            return False
        if isinstance(value, Mapping):
            return self._is_expected_record(expected)
        if is_record(expected):
            return bool(value == expected["id"])
        if isinstance(value, bool) or expected is True:
            return value is expected
        if isinstance(value, int | float):
            digits = self.shape.get("digits", 2 if kind == "monetary" else 6)
            tolerance = float(0.5 * 10**-digits + 1e-9)
            return _is_number(expected) and abs(value - float(expected)) < tolerance
        if _MOMENT.fullmatch(str(value)) and DAY.match(str(expected)) and kind != "char":
            return self._as_time(value, expected) == self._as_time(expected, expected)
        if kind == "phone":
            return re.sub(r"\D", "", value) == re.sub(r"\D", "", str(expected))
        if kind in ("email", "account"):
            return "".join(value.split()).casefold() == "".join(str(expected).split()).casefold()
        label = self.shape.get("labels", {}).get(str(value))
        return _single_spaced(expected) in (self._as_text, label)

    def _is_expected_record(self, expected: Json) -> bool:
        if is_record(expected):
            return bool(self.value.get("id") == expected["id"])
        if isinstance(expected, Mapping):
            return all(self.at(path).meets(each) for path, each in expected.items())
        names = NAMES if isinstance(expected, str) else ()
        return any(self.value.get(name) == expected for name in ("id", *names))

    def _as_time(self, text: str, like: str) -> str:
        """Convert a time to UTC, or to the business's day if `like` is a day."""
        if not _MOMENT.fullmatch(text):
            return text
        moment = parse_time(text)
        if DAY.fullmatch(like):
            return moment.astimezone(ZoneInfo(self.timezone)).date().isoformat()
        return moment.astimezone(UTC).isoformat()


def observed_rows(observed: Json) -> FoundValue:
    return FoundValue(observed["rows" if "rows" in observed else "row"], observed["shape"])


def is_comparison(value: Json) -> bool:
    """Whether an expected value is a mapping of operators, such as `{min: 1}`."""
    return isinstance(value, Mapping) and bool(value) and all(key in OPERATORS for key in value)


def is_record(value: Json) -> bool:
    """Whether this is what a reference to a record was resolved to."""
    return isinstance(value, Mapping) and set(value) == {"id", "display_name"}


def for_report(value: Json) -> Json:
    """Return the value with each related record that was only named shown by its name."""
    if isinstance(value, list):
        return [for_report(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    if "display_name" in value and set(value) <= {"id", *NAMES}:
        return f"{value['display_name']} (id {value['id']})"
    return {key: for_report(item) for key, item in value.items() if key != "display_name"}


def _field_of_each(value: Json, name: str) -> Json:
    """Return one field of a record, or that field of all the records in a list."""
    if not isinstance(value, list):
        return value.get(name) if isinstance(value, Mapping) else None
    found: dict[object, Json] = {}
    for item in value:
        for each in as_list(_field_of_each(item, name)):
            # A record that is reached twice counts once.
            key = (each["id"],) if isinstance(each, Mapping) and "id" in each else len(found)
            found[key] = each
    return list(found.values())


def _pair_off(expected: Sequence[Json], items: Sequence[FoundValue]) -> bool:
    """Whether each expected thing can be given an item of its own."""
    fits = [[at for at, item in enumerate(items) if item.meets(each)] for each in expected]
    taken: dict[int, int] = {}

    def place(which: int, tried: set[int]) -> bool:
        for at in sorted(fits[which], key=taken.__contains__):
            if at not in tried:
                tried.add(at)
                if at not in taken or place(taken[at], tried):
                    taken[at] = which
                    return True
        return False

    return all(place(which, set()) for which in range(len(expected)))


def _single_spaced(value: Json) -> str:
    return " ".join(str(value).split())


def _is_number(value: Json) -> bool:
    return re.fullmatch(r"-?\d+(\.\d*)?(e-?\d+)?", str(value)) is not None


def _require_number(value: Json) -> float:
    if not _is_number(value):
        raise BadInput(f"{value!r} is compared as a number, and is none. Correct the check.")
    return float(value)


def _sum_of(value: Json) -> float:
    return round(sum(_require_number(each) for each in as_list(value) if each is not None), 8)
