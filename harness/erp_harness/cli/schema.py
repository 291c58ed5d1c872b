"""Print a JSON Schema, for editors."""

from typing import Annotated

from erp_harness.authoring.json_schemas import Kind, schema_text
from erp_harness.core.settings.base import Options, Positional
from erp_harness.erps.registry import DEFAULT_ERP


class Settings(Options):
    kind: Annotated[Kind, Positional] = "problem"
    """The kind of file."""


async def main(settings: Settings) -> int:
    print(schema_text(settings.kind, DEFAULT_ERP), end="")
    return 0
