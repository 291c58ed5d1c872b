"""Start your own benchmark, with two working problems."""

import shlex
from pathlib import Path
from typing import Annotated

from erp_harness.authoring import json_schemas
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import Options, Positional
from erp_harness.core.storage import write_file
from erp_harness.erps.registry import DEFAULT_ERP
from erp_harness.problems.loading import builtin_names

_KINDS: tuple[json_schemas.Kind, ...] = ("problem", "benchmark")


class Settings(Options):
    folder: Annotated[Path, Positional] = Path("my_benchmark")
    """Where to write it. Nothing is overwritten."""


async def main(settings: Settings) -> int:
    folder, starter = settings.folder, DEFAULT_ERP.require_server().starter
    files = {folder / file.name: file.read_text("utf-8") for file in sorted(starter.iterdir())}
    files |= {
        folder / f"{kind}.schema.json": json_schemas.schema_text(kind, DEFAULT_ERP)
        for kind in _KINDS
    }
    if taken := [folder] if folder.is_file() else [path for path in files if path.exists()]:
        raise BadInput(f"{taken[0]} exists already. Name another folder.")
    for path, text in files.items():
        write_file(path, text)
        print(path)
    target = shlex.quote(f"./{folder}" if str(folder) in builtin_names() else str(folder))
    print(f"\nRun it:   erp-harness run {target}\nAudit it: erp-harness audit {target}")
    return 0
