"""Compares what a record holds with what is expected, by the type of the field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import TypedDict
from zoneinfo import ZoneInfo

from erp_harness.core.calls import Json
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
            value, was = _step(value, name), _step(was, name)
            shape = shape.get("fields", {}).get(name, Shape())
        return FoundValue(value, shape, self.timezone, was)

    @property
    def items(self) -> list["FoundValue"]:
        values = self.value if isinstance(self.value, list) else [self.value]
        return [] if self.value is None else [replace(self, value=v, was=None) for v in values]

    def meets(self, expected: Json) -> bool:
        if is_comparison(expected):
            return all(self._holds(name, expected) for name in expected if name != "within")
        if isinstance(expected, list):
            return len(expected) == len(self.items) and _pair_off(expected, self.items)
        if isinstance(self.value, list):
            if not self.value:
                return expected is None or (expected is False and "fields" in self.shape)
            return all(item.meets(expected) for item in self.items)
        return self._equals(expected)

    def _holds(self, operator: str, comparison: Mapping[str, Json]) -> bool:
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
                return replace(self, value=_total(self.value) - _total(self.was)).meets(operand)
            case "contains" if isinstance(self.value, list):
                return _pair_off(operand if isinstance(operand, list) else [operand], self.items)
            case "is" if "within" not in comparison:
                return self.meets(operand)
        return all(item._holds_alone(operator, comparison) for item in items)

    def _holds_alone(self, operator: str, comparison: Mapping[str, Json]) -> bool:
        operand = comparison[operator]
        if operator == "one_of":
            return any(map(self.meets, operand))
        if self.value is None:
            return False
        if operator == "matches":
            return re.search(str(operand), self._text, re.IGNORECASE) is not None
        if operator == "contains":
            parts = operand if isinstance(operand, list) else [operand]
            return all(_squeezed(part).casefold() in self._text.casefold() for part in parts)
        if operator == "is":
            within = _number(comparison["within"])
            return abs(_number(self.value) - _number(operand)) <= within + 1e-9
        if self._equals(operand):
            return True
        if isinstance(operand, str) and DAY.match(operand):
            below = self._as_time(str(self.value), operand) < self._as_time(operand, operand)
        else:
            below = _number(self.value) < _number(operand)
        return below == (operator == "max")

    @property
    def total(self) -> "FoundValue":
        return replace(self, value=_total(self.value), was=_total(self.was))

    @property
    def _text(self) -> str:
        if isinstance(self.value, Mapping):
            return _squeezed(self.value.get("display_name", ""))
        if self.shape.get("type") == "html":
            return plain_text(self.value)
        return _squeezed(self.value)

    def _equals(self, expected: Json) -> bool:
        value, kind = self.value, self.shape.get("type")
        if expected is None or expected is False or expected == "":
            return not value or not self._text
        if value is None:
            return False
        if isinstance(value, Mapping):
            return self._is_record(expected)
        if is_record(expected):
            return bool(value == expected["id"])
        if isinstance(value, bool) or expected is True:
            return value is expected
        if isinstance(value, int | float):
            return _is_number(expected) and abs(value - float(expected)) < self._tolerance
        if _MOMENT.fullmatch(str(value)) and DAY.match(str(expected)) and kind != "char":
            return self._as_time(value, expected) == self._as_time(expected, expected)
        if kind == "phone":
            return re.sub(r"\D", "", value) == re.sub(r"\D", "", str(expected))
        if kind in ("email", "account"):
            return "".join(value.split()).casefold() == "".join(str(expected).split()).casefold()
        return _squeezed(expected) in (self._text, self.shape.get("labels", {}).get(str(value)))

    def _is_record(self, expected: Json) -> bool:
        if is_record(expected):
            return bool(self.value.get("id") == expected["id"])
        if isinstance(expected, Mapping):
            return all(self.at(path).meets(each) for path, each in expected.items())
        names = NAMES if isinstance(expected, str) else ()
        return any(self.value.get(name) == expected for name in ("id", *names))

    @property
    def _tolerance(self) -> float:
        digits = self.shape.get("digits", 2 if self.shape.get("type") == "monetary" else 6)
        return float(0.5 * 10**-digits + 1e-9)

    def _as_time(self, text: str, like: str) -> str:
        """Times are in UTC unless they say otherwise. A day is a day in the business's zone."""
        if not _MOMENT.fullmatch(text):
            return text
        moment = parse_time(text)
        if DAY.fullmatch(like):
            return moment.astimezone(ZoneInfo(self.timezone)).date().isoformat()
        return moment.astimezone(UTC).isoformat()


def is_comparison(value: Json) -> bool:
    return isinstance(value, Mapping) and bool(value) and all(key in OPERATORS for key in value)


def is_record(value: Json) -> bool:
    """Whether this is what a reference to a record was resolved to."""
    return isinstance(value, Mapping) and set(value) == {"id", "display_name"}


def for_report(value: Json) -> Json:
    """For a report: a record that was only named appears as its name."""
    if isinstance(value, list):
        return [for_report(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    if "display_name" in value and set(value) <= {"id", *NAMES}:
        return f"{value['display_name']} (id {value['id']})"
    return {key: for_report(item) for key, item in value.items() if key != "display_name"}


def _step(value: Json, name: str) -> Json:
    if not isinstance(value, list):
        return value.get(name) if isinstance(value, Mapping) else None
    found: dict[object, Json] = {}
    for item in value:
        reached = _step(item, name)
        for each in reached if isinstance(reached, list) else [reached]:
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


def _squeezed(value: Json) -> str:
    return " ".join(str(value).split())


def _is_number(value: Json) -> bool:
    return re.fullmatch(r"-?\d+(\.\d*)?(e-?\d+)?", str(value)) is not None


def _number(value: Json) -> float:
    if not _is_number(value):
        raise BadInput(f"{value!r} is compared as a number, and is none. Correct the check.")
    return float(value)


def _total(value: Json) -> float:
    values = value if isinstance(value, list) else [value]
    return round(sum(_number(each) for each in values if each is not None), 8)
