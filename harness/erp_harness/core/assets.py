"""Finds the data folders, which lie inside an installed wheel but at the top of a checkout."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parents[1]


def asset_dir(name: Literal["benchmarks", "erp_fixtures", "docker", "compose"]) -> Path:
    installed = _PACKAGE / "_assets" / name
    return installed if installed.is_dir() else _PACKAGE.parents[1] / name
