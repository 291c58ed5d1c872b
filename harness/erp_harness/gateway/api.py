"""What the gateway serves of one ERP."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from starlette.routing import BaseRoute

from erp_harness.core.agent import Tool
from erp_harness.core.calls import Json
from erp_harness.gateway.access import TrialAccess

ANY_METHOD = ()
"""As a route's `methods`. Given none, Starlette would take GET alone."""


@dataclass(frozen=True)
class Api:
    """The HTTP routes and the standard tools that one kind of ERP offers to agents."""

    routes: Sequence[BaseRoute]
    """An endpoint finds its trial with `authenticate`, and may raise an `HTTPException`."""

    usage: str
    """Names the routes, for an agent that asked for another."""

    tools: Sequence[Tool]

    config: Callable[[TrialAccess], Mapping[str, Json]] = lambda access: {"web_url": None}
    """Returns keys to add to a trial's `erp_config.json`."""
