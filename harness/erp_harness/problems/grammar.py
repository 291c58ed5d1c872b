"""Checks steps without playing them. The verbs' own signatures say which keys they take."""

import inspect
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.problems.verbs import WORKFLOWS
from erp_harness.problems.origin import Fault, Place, nearest
from erp_harness.problems.steps import INLINE, VERBS, WHOLE

_NAME = re.compile(r"[A-Za-z_]\w*")
_KINDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("as", "id", "method", "order", "date", "reason"), ("string",)),
    **dict.fromkeys(("many", "optional", "backorder", "validate", "posted"), ("boolean",)),
    **dict.fromkeys(("values", "kwargs", "context"), ("object",)),
    **dict.fromkeys(("each", "where"), ("object", "array")),
    **dict.fromkeys(("quantity", "amount", "limit"), ("number",)),
    "quantities": ("object", "number"),
    "down_payment": ("number", "string"),
    "args": ("array",),
}
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "text"),
    "boolean": ((bool,), "true or false"),
    "object": ((Mapping,), "a mapping"),
    "array": ((list, tuple), "a list"),
    "number": ((int, float), "a number such as 1500.5"),
}


@cache
def keys_of(verb: str) -> dict[str, bool]:
    """The keys that go with a verb, and whether each is required."""
    parameters = list(inspect.signature(VERBS[verb]).parameters.values())
    own = parameters[1 if verb in WORKFLOWS else 2 :]
    return {**{each.name: each.default is each.empty for each in own}, "as": False}


def verb_of(step: Json) -> str | None:
    return next((key for key in step if key in VERBS), None) if isinstance(step, Mapping) else None


def names_of(step: Json) -> list[str]:
    """The names that a step binds."""
    if not isinstance(step, Mapping):
        return []
    each = list(step["each"]) if isinstance(step.get("each"), Mapping) else []
    return [name for name in (*each, step.get("as")) if isinstance(name, str)]


def references(value: Json, place: Place = ()) -> Iterator[tuple[Place, re.Match[str]]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from references(key, (*place, key))
            yield from references(item, (*place, key))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from references(item, (*place, index))
    elif isinstance(value, str):
        found = [whole] if (whole := WHOLE.fullmatch(value)) else INLINE.finditer(value)
        yield from ((place, match) for match in found if match[0] != "$${")


def quoted(value: Json) -> Json:
    """Data as a step must spell it, so that no text in it is taken for a reference."""
    if isinstance(value, Mapping):
        return {quoted(key): quoted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [quoted(item) for item in value]
    if not isinstance(value, str):
        return value
    if value.startswith("$") and WHOLE.fullmatch("$" + value.lstrip("$")):
        return f"${value}"
    return value.replace("${", "$${")


def unknown_names(value: Json, known: Collection[str], place: Place) -> Iterator[Fault]:
    for where, match in references(value, place):
        if (name := match["name"]) and name != "today" and name not in known:
            yield where, f'nothing is named "{name}" here. {nearest(name, [*known, "today"])}'


def step_faults(steps: Json, known: Collection[str], place: Place) -> Iterator[Fault]:
    """What is wrong with a list of steps, which may use the `known` names from the start."""
    if not isinstance(steps, Sequence) or isinstance(steps, str):
        yield place, "this must be a list of steps."
        return
    names = set(known)
    for index, step in enumerate(steps):
        here = (*place, index)
        if verb := verb_of(step):
            yield from _key_faults(verb, step, here)
            yield from unknown_names({**step, "as": None}, names, here)
        else:
            first = next(iter(step), "") if isinstance(step, Mapping) else step
            yield here, f'a step begins with a verb, and "{first}" is none. {nearest(first, VERBS)}'
        for name in names_of(step):
            if name == "today" or not _NAME.fullmatch(name):
                yield here, f'"{name}" cannot be a name. Use letters, digits and _, without the $.'
            names.add(name)


def _key_faults(verb: str, step: Mapping[str, Json], place: Place) -> Iterator[Fault]:
    keys = keys_of(verb)
    unknown = [key for key in step if key != verb and key not in keys]
    for key in unknown:
        advice = "Begin a step of its own for it." if key in VERBS else nearest(key, keys)
        yield (*place, key), f'"{verb}" takes no "{key}". {advice}'
    for key, required in keys.items():
        if required and key not in step and not unknown:
            yield place, f'"{verb}" needs "{key}".'
        elif step.get(key) is not None and key in _KINDS and not _fits(step[key], _KINDS[key]):
            wanted = " or ".join(_TYPES[kind][1] for kind in _KINDS[key])
            yield (*place, key), f'"{key}" must be {wanted}, not {step[key]!r}.'
    each = step.get("each")
    entries = each.values() if isinstance(each, Mapping) else each if type(each) is list else ()
    if not all(isinstance(entry, Mapping) for entry in entries):
        yield (*place, "each"), 'every entry of "each" must be a mapping of fields.'
    subjects = step[verb] if isinstance(step[verb], list | tuple) else [step[verb]]
    if verb in ("write", "delete", *WORKFLOWS) and not all(map(_is_reference, subjects)):
        yield (*place, verb), f'"{verb}" takes records, such as $order. Find and name them first.'
    elif verb == "create" and not isinstance(step[verb], str):
        yield (*place, verb), '"create" takes the name of a model. Fields go under "values".'


def _is_reference(value: Json) -> bool:
    return isinstance(value, str) and WHOLE.fullmatch(value) is not None


def _fits(value: Json, kinds: tuple[str, ...]) -> bool:
    if _is_reference(value) or (kinds == ("string",) and hasattr(value, "isoformat")):
        return True
    return any(isinstance(value, _TYPES[kind][0]) for kind in kinds)


def step_schema() -> dict[str, Json]:
    reference = {"type": "string", "pattern": r"^\$"}

    def value(key: str) -> Json:
        return {"anyOf": [{"type": list(_KINDS[key])}, reference]} if key in _KINDS else {}

    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {
                    verb: {"description": inspect.getdoc(function)},
                    **{key: value(key) for key in keys_of(verb)},
                },
                "required": [verb, *(key for key, needed in keys_of(verb).items() if needed)],
                "additionalProperties": False,
            }
            for verb, function in VERBS.items()
        ]
    }
