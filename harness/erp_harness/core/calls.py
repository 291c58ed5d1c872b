"""One request to an ERP, and what came back."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

Json: TypeAlias = Any
"""A value that survives `json.dumps`."""


class Call(BaseModel):
    """A method of a model, with its arguments, in the shape of the protocol it arrived by.

    `xmlrpc` and `jsonrpc` have the shape of Odoo's `execute_kw`: record ids come first in `args`.
    `json2` has only `kwargs`, `ids` among them. An ERP held in memory may have methods that belong
    to no model.
    """

    model_config = ConfigDict(frozen=True)

    model: str = ""
    method: str
    args: list[Json] = []
    kwargs: dict[str, Json] = {}
    protocol: Literal["jsonrpc", "xmlrpc", "json2"] = "jsonrpc"

    @property
    def name(self) -> str:
        return f"{self.model}.{self.method}" if self.model else self.method


class CallError(BaseModel):
    """Why a call did not succeed, in one line that helps."""

    kind: Literal["user", "access", "missing", "server", "rate_limit", "unavailable", "lost"]
    message: str
    retry_after: float | None = None


@dataclass(frozen=True)
class HttpReply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    value: Json = None
    error: CallError | None = None
    http: HttpReply | None = None
    """The ERP's own response in the call's protocol, which the gateway passes on untouched."""
    fault: str | None = None
    """Set when the harness spoiled the call on purpose."""


Send: TypeAlias = Callable[[Call], Awaitable[Reply]]

Gate: TypeAlias = Callable[[Call, Send], Awaitable[Reply]]
"""Stands between the agent and the ERP, and may refuse, delay or spoil a call."""
