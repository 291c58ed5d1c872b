"""Reads `erp-harness.toml`: the flags that a team would otherwise repeat."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pydantic.fields import FieldInfo

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import FlagOnly, is_shared
from erp_harness.core.settings.loader import dashed
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.text_files import read_text, strip_code_fences

Fields: TypeAlias = Mapping[str, FieldInfo]

DEFAULT_FILE = Path("erp-harness.toml")
TOLERANCES = "tolerances"
"""The one table that belongs to no command. Every command that writes reports reads it."""
_LARGEST = 1_000_000
# tomllib's memory grows with the square of the number of a key's parts.
_DEEP_KEY = re.compile(r"""(?:\. *(?:[\w-]+|"[^"\n]*"|'[^'\n]*') *){50}""")
_MISTYPED_RATE = re.compile(r"(?im)^go[\w-]* *= *([\d.]+ ?%|\d+,\d+%?|\.\d+)")


def read_settings_file(
    path: Path, command: str, own: Fields, all_settings: Callable[[], Mapping[str, Fields]]
) -> dict[str, Any]:
    """Return one command's settings: the file's top level, and over it the command's table.

    `all_settings` gives every command's fields. It is slow, so it is called only for a key that
    this command does not read.
    """
    top = _normalize_keys(_read_toml(path), path)
    shared = {TOLERANCES: top.pop(TOLERANCES)} if TOLERANCES in top else {}
    table = _normalize_keys(top.pop(command), path) if isinstance(top.get(command), dict) else {}
    for key in table:
        _require_known(key, own, f"{path}: [{command}]")
    for key in table:
        _refuse_flag_only(key, own[key], f"{path}: [{command}]")
    for key, value in top.items():
        if isinstance(value, dict) and key != "model_args":
            _require_known(key, {*all_settings(), TOLERANCES}, str(path))
        elif key in own and is_shared(own[key]):
            shared[key] = value
        else:
            _require_a_reader(key, all_settings(), path)
    return shared | table


def _require_a_reader(key: str, commands: Mapping[str, Fields], path: Path) -> None:
    """Refuse a top-level key that no command reads from there."""
    _require_known(key, {name for fields in commands.values() for name in fields}, str(path))
    owners = {command: fields[key] for command, fields in commands.items() if key in fields}
    if not any(map(is_shared, owners.values())):
        for field in owners.values():
            _refuse_flag_only(key, field, str(path))
        tables = " or ".join(f"[{command}]" for command in owners)
        raise BadInput(
            f'{path}: "{dashed(key)}" is not read at the top level. Put it under {tables}.'
        )


def _refuse_flag_only(key: str, field: FieldInfo, where: str) -> None:
    if FlagOnly in field.metadata:
        raise BadInput(
            f'{where} cannot set "{dashed(key)}", which must be decided each time. Remove it, and '
            f"give --{dashed(key)} when you need it."
        )


def _read_toml(path: Path) -> dict[str, Any]:
    advice = 'Lines look like: model = "gpt-6.2-sol"'
    text = ""
    too_deep = BadInput(f"{path} nests its values too deeply. {advice}")
    try:
        text = strip_code_fences(read_text(path, _LARGEST, "Is it the right settings file?"))
        if _DEEP_KEY.search(text):
            raise too_deep
        return tomllib.loads(text)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check --config.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        if rate := _MISTYPED_RATE.search(text):
            advice = f"Write a rate as a number such as 0.98, and not as {rate[1]}."
        raise BadInput(f"{path}: {error}. {advice}") from None


def _normalize_keys(table: dict[str, Any], path: Path) -> dict[str, Any]:
    """Spell each key as a field's name: `Num-Trials` and `--num-trials` become `num_trials`."""
    normal: dict[str, Any] = {}
    for key, value in table.items():
        name = key.lower().lstrip("-").replace("-", "_")
        if name in normal:
            raise BadInput(f'{path} sets "{key}" twice, in two spellings. Remove one.')
        normal[name] = value
    return normal


def _require_known(key: str, known: Collection[str], where: str) -> None:
    """Refuse a key that is not among the known ones, and suggest the closest."""
    if key == "config":
        raise BadInput(f"{where} cannot name another settings file. Give it with --config.")
    if key not in known and key in (TOLERANCES, "go", "go_with_review", "money_per_1000"):
        raise BadInput(f'{where} cannot hold "{dashed(key)}". Use the table [{TOLERANCES}].')
    if key not in known:
        hint = did_you_mean(dashed(key), map(dashed, known), "Keys are the flags' names.")
        raise BadInput(f'{where} has an unknown setting "{dashed(key)}". {hint}')
