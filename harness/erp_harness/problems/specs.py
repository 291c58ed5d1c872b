"""Validates what was written against a pydantic model, and says where and why it does not fit."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, reduce
from operator import getitem
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.problems.origin import Mistake, Origin, Place, raise_if_any


class Spec(BaseModel):
    """The base of the models of YAML files: frozen, and with no unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


_S = TypeVar("_S", bound=Spec)
_adapter: Callable[[Json], TypeAdapter[Json]] = cache(TypeAdapter)


def parse(kind: type[_S], data: Json, origin: Origin) -> _S:
    """Validate data as a `kind`. Raise `BadInput` with the file and line of each mistake."""
    raise_if_any(f"{origin.at(place)}: {text}" for place, text in spec_mistakes(kind, data))
    return kind.model_validate(data)


def validated(kind: Json, data: Json, subject: str) -> Json:
    """Validate data that has no file. Raise `BadInput` with the most telling of its mistakes."""
    try:
        return _adapter(kind).validate_python(data)
    except ValidationError as error:
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    mistake = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    raise BadInput(f"{subject} cannot be used: {mistake}")


def spec_mistakes(kind: Json, data: Json, start: Place = ()) -> Iterator[Mistake]:
    """Yield pydantic's errors for data of type `kind`, reworded for the file's author."""
    try:
        _adapter(kind).validate_python(data)
        return
    except ValidationError as error:
        errors = error.errors()
    # A misspelt key also makes the right one go missing, which is no news.
    misspelt = {each["loc"][:-1] for each in errors if each["type"] == "extra_forbidden"}
    seen = set()
    for each in errors:
        location = each["loc"]
        place = _without_union_labels(data, location)
        key = next((part for part in reversed(place) if isinstance(part, str)), None)
        if each["type"] == "extra_forbidden":
            known = _known_keys(kind, location[:-1], reduce(getitem, place[:-1], data))
            text = f'unknown key "{key}". {did_you_mean(key, known)}'
        elif each["type"] == "missing":
            text = "" if location[:-1] in misspelt else f'"{location[-1]}" is missing.'
        elif each["type"] == "model_type":
            text = f"{key or 'this'} must be a mapping of keys and values."
        else:
            message = each["msg"].removeprefix("Value error, ").rstrip(".")
            text = f"{key}: {message}." if key else f"{message}."
        # A value has one mistake, but a mapping may lack several keys.
        identity = (place, text if each["type"] == "missing" else None)
        if text and identity not in seen:
            seen.add(identity)
            yield (*start, *place), text


def _without_union_labels(data: Json, location: Place) -> Place:
    """Turn pydantic's location into a place in the data, by dropping names of union members."""
    place: list[str | int] = []
    for position, part in enumerate(location):
        if isinstance(data, Mapping):
            rest = location[position + 1 :]
            is_label = bool(rest) and part in data and not _has_key(data[part], rest[0])
            if part not in data or (is_label and (rest[0] in data or position == 0)):
                continue
        elif not _has_key(data, part):
            continue
        place.append(part)
        data = data[part]
    return tuple(place)


def _has_key(data: Json, part: str | int) -> bool:
    if isinstance(data, list | tuple):
        return isinstance(part, int) and part < len(data)
    return isinstance(data, Mapping) and part in data


def _known_keys(kind: Json, location: Place, given: Mapping[str, Json]) -> list[str]:
    """Return the keys of the schema's object that has most in common with the given one."""
    schema = _adapter(kind).json_schema()
    if not location and "properties" in schema:
        return list(schema["properties"])
    parts = (schema, *schema.get("$defs", {}).values())
    objects = [each["properties"] for each in parts if "properties" in each]
    return list(max(objects, key=lambda keys: len(keys.keys() & given.keys())))
