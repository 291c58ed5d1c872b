"""Print the JSON Schema of problem files, for an editor to complete and check them."""

from typing import Annotated

from erp_harness.core.settings.base import Options, Positional
from erp_harness.problems.json_schemas import Kind, schema_text


class Settings(Options):
    kind: Annotated[Kind, Positional] = "problem"
    """Which kind of file."""


async def main(settings: Settings) -> int:
    print(schema_text(settings.kind), end="")
    return 0
