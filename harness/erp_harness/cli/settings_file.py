"""Reads `erp-harness.toml`: the flags that a team would otherwise repeat."""

import re
import tomllib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.core.text_files import read_text, strip_code_fences

DEFAULT = Path("erp-harness.toml")
_LARGEST = 1_000_000
# tomllib's memory grows with the square of the number of a key's parts.
_DEEP_KEY = re.compile(r"""(?:\. *(?:[\w-]+|"[^"\n]*"|'[^'\n]*') *){50}""")


def read_settings_file(
    path: Path, command: str, own: Collection[str], all_settings: Callable[[], dict[str, set[str]]]
) -> dict[str, Any]:
    """The settings for one command: the file's top level, then the table named after it.

    `all_settings` gives every command's. It is slow, so it is asked only about unfamiliar keys.
    """
    top = _normal(_load(path), path)
    table = top.pop(command) if isinstance(top.get(command), dict) else {}
    table = _normal(table, path)
    for key in table:
        _require(key, own, f"{path}: [{command}]")
    if strangers := [key for key in top if key not in own]:
        known = all_settings()
        for key in strangers:
            is_table = isinstance(top[key], dict)
            _require(key, known if is_table else set().union(*known.values()), str(path))
    return {key: value for key, value in top.items() if not isinstance(value, dict)} | table


def _load(path: Path) -> dict[str, Any]:
    advice = 'Lines look like: model = "gpt-4o"'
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
        raise BadInput(f"{path}: {error}. {advice}") from None


def _normal(table: dict[str, Any], path: Path) -> dict[str, Any]:
    normal: dict[str, Any] = {}
    for key, value in table.items():
        name = key.lower().lstrip("-").replace("-", "_")
        if name in normal:
            raise BadInput(f'{path} sets "{key}" twice, in two spellings. Remove one.')
        normal[name] = value
    return normal


def _require(key: str, known: Collection[str], where: str) -> None:
    if key not in known:
        flags = [name.replace("_", "-") for name in known]
        hint = did_you_mean(key.replace("_", "-"), flags, "Keys are the flags' names.")
        raise BadInput(f'{where} has an unknown setting "{key.replace("_", "-")}". {hint}')
