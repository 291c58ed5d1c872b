"""Fills a group of settings from flags, the environment and the settings file, in that order."""

import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType, NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import FlagOnly, Options, Overrides, Positional
from erp_harness.core.suggestions import did_you_mean

_Settings = TypeVar("_Settings", bound=Options)


def read_settings(
    group: type[_Settings],
    flags: Mapping[str, Any],
    file: Mapping[str, Any] = MappingProxyType({}),
    file_name: str = "",
) -> _Settings:
    for name in flags.keys() - group.model_fields.keys():
        raise BadInput(f'There is no setting "{name}". {did_you_mean(name, group.model_fields)}')
    values: dict[str, Any] = {}
    origins: dict[str, str] = {}
    strength: dict[str, int] = {}
    for name, field in group.model_fields.items():
        variable = f"ERP_HARNESS_{name.upper()}"
        positional = Positional in field.metadata
        origins[name] = name.upper() if positional else flag(name)
        if flags.get(name) not in (None, []):
            values[name], strength[name] = _shaped(flags[name], field), 2
        elif FlagOnly in field.metadata:
            continue
        elif not positional and (text := os.environ.get(variable)):
            values[name] = shlex.split(text) if is_list(field) else text
            origins[name], strength[name] = variable, 1
        elif name in file:
            values[name], strength[name] = _shaped(file[name], field), 0
            origins[name] = f"{file_name}: {name.replace('_', '-')}"
    displaced = {*_displaced(group, strength)}
    values = {
        name: _meant(value, group.model_fields[name], origins[name])
        for name, value in values.items()
        if name not in displaced
    }
    try:
        return group.model_validate(values)
    except ValidationError as error:
        raise BadInput("\n".join(_complaints(error, origins))) from None


def _displaced(group: type[Options], strength: Mapping[str, int]) -> Iterator[str]:
    for name, own in strength.items():
        for mark in group.model_fields[name].metadata:
            if isinstance(mark, Overrides):
                yield from (other for other in mark.names if strength.get(other, own) < own)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) in (Union, UnionType):
        for member in get_args(annotation):
            yield from alternatives(member)
    elif get_origin(annotation) is Annotated:
        yield from alternatives(get_args(annotation)[0])
    else:
        yield annotation


def is_list(field: FieldInfo) -> bool:
    return any(get_origin(kind) in (list, tuple) for kind in alternatives(field.annotation))


def _shaped(value: Any, field: FieldInfo) -> Any:
    """A list holds text, as on the command line, and one item may stand for it."""
    if not is_list(field):
        return value
    return [str(item) for item in (value if isinstance(value, list | tuple) else [value])]


def _meant(value: Any, field: FieldInfo, origin: str) -> Any:
    """Empty text would pass for no setting, or the current folder. No shell has expanded `~`."""
    if isinstance(value, list):
        return [_meant(item, field, origin) for item in value]
    kinds = {*alternatives(field.annotation)}
    is_path = Path in {*kinds, *(item for kind in kinds for item in get_args(kind))}
    if not isinstance(value, str):
        return value
    if not value.strip() and (is_path or NoneType in kinds):
        raise BadInput(f"{origin} is empty. Give it a value, or leave it out.")
    return os.path.expanduser(value) if is_path else value  # noqa: PTH111


def _complaints(error: ValidationError, origins: Mapping[str, str]) -> Iterator[str]:
    for fault in error.errors():
        message = fault["msg"].removeprefix("Value error, ")
        if not fault["loc"]:
            yield message
        elif fault["type"] == "missing":
            yield f"{origins[str(fault['loc'][0])]} is required."
        else:
            yield f"{origins[str(fault['loc'][0])]}: {message} (got {fault['input']!r})"
