"""Undo a crashed run in a sandbox, and list what remains."""

from typing import Annotated

from pydantic import PositiveFloat

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.base import FlagOnly
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.settings.sandbox import SandboxOptions


class Settings(SandboxOptions):
    erp_timeout: PositiveFloat = RunOptions.model_fields["erp_timeout"].default
    """Seconds until a silent sandbox counts as hung."""

    accept: Annotated[bool, FlagOnly] = False
    """Keep the remaining changes, so that runs can continue."""

    take_over: Annotated[bool, FlagOnly] = False
    """Free a sandbox that another machine holds, without undoing its writes."""


async def main(settings: Settings) -> int:
    from erp_harness.erps.sandboxes import restore

    if not settings.external:
        raise BadInput("Name the sandbox as for the run: --erp-url, --erp-db and --erp-sandbox.")
    options = RunOptions(**settings.model_dump(exclude={"accept", "take_over"}))
    reset = await restore(options, take_over=settings.take_over, accept=settings.accept)
    if reset.residue:
        print("\n  ".join(["Not undone, or not seen:", *reset.residue]))
    else:
        print("Nothing more is to be undone. What a finished trial left is in its result.")
    if reset.reason:
        print(reset.reason)
    return 0
