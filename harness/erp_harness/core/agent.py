"""An agent, and all that it is given. It never sees the problem's checks or solution."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

from pydantic import BaseModel

from erp_harness.core.calls import Call, Json, Peek, Reply
from erp_harness.core.usage import Meter


class Stop(BaseModel):
    """Why an agent stopped. Any reason but `finished` fails the trial."""

    reason: Literal[
        "finished",
        "timeout",
        "steps",
        "tokens",
        "cost",
        "context",
        "memory",
        "disk",
        "output",
        "crashed",
        "nonsense",
        "broke_erp",
        "abandoned",
    ] = "finished"
    detail: str | None = None
    answer: str | None = None
    """Replaces an answer given with `Finish`."""


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True, kw_only=True)
class Wait:
    """Let business time pass: so long, or `until` a time. With neither, until the next morning."""

    days: float = 0
    hours: float = 0
    minutes: float = 0
    until: str | date | None = None
    """In the company's time zone: "2026-01-21", "2026-01-21 14:30" or, for today, "14:30"."""


@dataclass(frozen=True)
class Finish:
    answer: str | None = None


Action: TypeAlias = Call | Say | Wait | Finish


@dataclass(frozen=True)
class Observation:
    reply: Reply = field(default_factory=Reply)
    """To a `Call`. To a `Wait`, its value has `now`, `today` and `news`."""
    text: str = ""
    """What the user said to a `Say`, or the reply to a `Wait` in words."""
    done: bool = False
    """The episode is over, and takes no more calls or messages."""


class AgentChannel(Protocol):
    """The agent's side of an episode. The gateway, MCP and the model loops all adapt it."""

    @property
    def meter(self) -> Meter: ...

    async def step(self, action: Action) -> Observation: ...

    def note(self, message: Mapping[str, Json]) -> None:
        """Keep one message of the agent's model's conversation in the trace."""

    def halt(self, why: Stop | Exception) -> None:
        """End the trial from the side: a limit was hit (`fail`), or something of ours failed."""


@dataclass(frozen=True)
class Tool:
    """Something a model or an MCP client can do. `run` returns the text that the model reads."""

    name: str
    description: str
    parameters: Mapping[str, Json]
    """A JSON Schema."""
    run: Callable[["AgentView", dict[str, Json]], Awaitable[str]]
    read_only: bool = False
    """It changes nothing. This and the next two are hints for MCP clients, and are not enforced."""
    destructive: bool = True
    """It may change or delete what is there, and not only add. `read_only` overrides this."""
    idempotent: bool = False
    """A second call with the same arguments changes nothing more. `read_only` implies this."""


@dataclass(frozen=True)
class AgentView:
    problem_id: str
    trial: int
    statement: str
    """The text of `problem.md`. In a conversation it ends with the user's first message."""
    door: AgentChannel
    config: Mapping[str, Json] = field(default_factory=dict)
    """`erp_config.json`. The gateway adds the addresses and the trial's `api_key`."""
    documents: Mapping[str, bytes] = field(default_factory=dict)
    policy: str | None = None
    tools: Sequence[Tool] | None = None
    """The benchmark's own tools; `None` stands for the standard ERP tools."""
    opening: str | None = None
    """The user's first message, if there is a user to talk to."""
    log_dir: Path | None = None
    """Where to keep the agent's stdout and stderr."""
    erp: str = ""
    """What kind of ERP it is."""

    erp_tools: Sequence[Tool] = ()
    """The standard tools of that ERP."""

    peek: Peek | None = None
    """How the gateway loads web pages outside the trace. `None` if the ERP's cannot be served."""

    max_steps: int | None = None
    """The most replies of its model, if a flag or the problem's budget sets that."""

    timeout: float = math.inf
    """The seconds that the agent has for the trial."""

    llm_urls: set[str] = field(default_factory=set, repr=False)
    """Each `llm_url` that a gateway has given the agent, and that it may hand to an addon."""

    @property
    def can_wait(self) -> bool:
        """Whether the problem has a schedule, so that a `Wait` lets time pass."""
        return "last_day" in self.config

    async def step(self, action: Action) -> Observation:
        return await self.door.step(action)


class Agent(Protocol):
    async def run(self, view: AgentView) -> Stop:
        """Do the work. Raise only for what is not the agent's fault; expect to be cancelled."""
