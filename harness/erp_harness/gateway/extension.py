"""The base class of the gateway's routes that do not depend on the ERP."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from starlette.requests import Request
from starlette.types import ASGIApp

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Json


class Extension(ABC):
    """Serves everything under `/<name>`, once the gateway has checked the token and the size.

    To add a route, subclass this and list the subclass in `default_extensions`.
    """

    name: ClassVar[str]

    def config(self, view: AgentView, url: str) -> Mapping[str, Json]:
        """Return keys to add to `erp_config.json`. `url` holds the token, so needs no header."""
        return {f"{self.name}_url": url}

    @abstractmethod
    async def respond(self, view: AgentView, request: Request) -> ASGIApp:
        """Return a `Response`, or an application that is then run on the same request.

        `request.scope["path"]` is what follows `url`, and at least "/". An exception is the
        harness's fault, and ends the trial in `error`.
        """
