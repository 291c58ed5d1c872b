"""Hashes of problems and other values that are the same in every process and on every machine."""

import dataclasses
import hashlib
import inspect
import json
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from erp_harness.core.calls import Json
from erp_harness.problems.problem import Problem

_LABELS = ("origin", "family", "difficulty", "weight", "answer_discussion")
_EMPTY: Json = (None, (), [], {})


def problem_digest(problem: Problem) -> str:
    """Hash all that can affect a problem's verdict, including a subclass's own fields."""
    fields = {name: value for name, value in vars(problem).items() if name not in _LABELS}
    return digest_of({name: each for name, each in fields.items() if each not in _EMPTY})


def digest_of(value: object) -> str:
    """Hash any value to 16 hex digits."""
    text = json.dumps(_canonical(value, ()), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _canonical(value: object, parents: tuple[int, ...]) -> Json:
    """Convert a value to JSON for hashing. `parents` holds the ids of the values around it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes):
        return {"bytes": hashlib.sha256(value).hexdigest()}
    if id(value) in parents:
        return "..."
    parents = (*parents, id(value))
    if isinstance(value, Mapping):
        items: dict[Json, Json] = dict(value)
        if isinstance(items.get("each"), Mapping):  # Its order decides the records' ids.
            items["each"] = list(items["each"].items())
        return {str(key): _canonical(item, parents) for key, item in items.items()}
    if isinstance(value, list | tuple):
        return [_canonical(item, parents) for item in value]
    if isinstance(value, Set):
        return sorted(json.dumps(_canonical(item, parents), sort_keys=True) for item in value)
    return _code_and_state(value, parents)


def _code_and_state(value: object, parents: tuple[int, ...]) -> Json:
    """Describe a Python object, such as a check, by its code and state, not by its address."""
    code = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    state: object = None
    if inspect.isfunction(value):
        state = [cell.cell_contents for cell in value.__closure__ or ()]
    elif isinstance(value, partial):
        state = [value.func, value.args, value.keywords]
    elif inspect.ismethod(value):
        state = [value.__func__, value.__self__]
    elif dataclasses.is_dataclass(value) and code is not value:
        state = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, BaseModel):
        state = dict(value)
    elif code is not value:
        state = getattr(value, "__dict__", None) or (None if " at 0x" in str(value) else str(value))
    source = getattr(code, "__qualname__", "")
    if hasattr(value, "judge") or inspect.isfunction(value):
        with suppress(OSError, TypeError):
            source = inspect.getsource(code)
    return [source, _canonical(state, parents)]
