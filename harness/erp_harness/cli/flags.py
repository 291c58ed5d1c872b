"""Turns a group of settings into flags."""

import argparse
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from erp_harness.core.settings.base import Options, Positional
from erp_harness.core.settings.loader import alternatives, flag, is_list


def add_flags(parser: argparse.ArgumentParser, group: type[Options]) -> None:
    positionals = [n.upper() for n, f in group.model_fields.items() if Positional in f.metadata]
    parser.usage = " ".join(["%(prog)s", *positionals, "[options]"])
    for name, field in group.model_fields.items():
        shape: dict[str, Any] = {"help": _help(field)}
        if choices := _choices(field):
            shape["metavar"] = "|".join(choices)
        if Positional in field.metadata:
            single = None if field.is_required() else "?"
            shape.setdefault("metavar", name.upper())
            parser.add_argument(name, nargs="*" if is_list(field) else single, **shape)
        elif name == "shuffle":
            # τ-bench's scripts pass 0 or 1.
            parser.add_argument(flag(name), nargs="?", const=True, metavar="0|1", **shape)
        elif field.annotation is bool:
            parser.add_argument(
                flag(name), action=argparse.BooleanOptionalAction, default=None, **shape
            )
        elif is_list(field):
            parser.add_argument(flag(name), nargs="+", action="extend", **shape)
        else:
            parser.add_argument(flag(name), **shape)


def _help(field: FieldInfo) -> str:
    text = " ".join((field.description or "").split())
    if isinstance(field.default, str | int | float | Path) and not isinstance(field.default, bool):
        text += f" Default: {field.default}."
    return text.replace("%", "%%")


def _choices(field: FieldInfo) -> list[str]:
    literals = (kind for kind in alternatives(field.annotation) if get_origin(kind) is Literal)
    return [str(choice) for kind in literals for choice in get_args(kind)]
