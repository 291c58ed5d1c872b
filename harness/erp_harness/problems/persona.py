"""The spec of `Problem.user`: who the simulated user is, what they know and what they want."""

from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    PositiveInt,
    StringConstraints,
    ValidationError,
    model_validator,
)

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.problems.problem import Problem

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class _Spoken(_StrictModel):
    """Something that the user says. A plain text is short for `{say: TEXT}`."""

    say: Line

    @model_validator(mode="before")
    @classmethod
    def _accept_plain_text(cls, value: Json) -> Json:
        return {"say": value} if isinstance(value, str | int | float) else value


class Fact(_Spoken):
    """What the user tells only when the agent asks, with a word of its name or a synonym."""

    asked: list[Line] = []
    """More words and phrases that ask for it."""
    essential: bool = False
    """Asked to agree to something before this has been said, the user says it instead."""


class FollowUp(_Spoken):
    """A change of mind, an objection or a further request, which the user says once."""

    when: Literal["confirmation", "refusal", "done"] = "done"
    """What it is a reply to. If that never comes, the user says it instead of leaving."""
    facts: dict[str, Fact] = {}
    """What the user answers from here on, in place of facts of the same name."""


class Persona(_StrictModel):
    """The simulated user: an `instruction` for a model, a script with an `opening`, or both."""

    instruction: Line | None = None
    """What a model that plays the user is told. By default, to follow the script."""
    opening: Line | None = None
    facts: dict[str, Fact] = {}
    then: list[FollowUp] = []
    """What the user brings up later, in order."""
    confirm: Line | Literal[False] = "Yes, go ahead with what I asked for."
    """The reply when asked whether to go ahead; `false` for a user who agrees to nothing."""
    declines: list[Line] = []
    """An offer that holds one of these words or phrases is turned down."""
    goodbye: Line = "Thank you, that is all."
    max_turns: PositiveInt = 30
    """The most messages that the user answers. An agent that sends another fails."""

    @model_validator(mode="after")
    def _require_opening_or_instruction(self) -> Self:
        if self.opening is None and (self.instruction is None or self.facts or self.then):
            raise ValueError("a user needs an `instruction`, or a script with an `opening`")
        return self


def persona_of(problem: Problem) -> Persona | None:
    """Parse a problem's `user`. Raise `BadInput` if it is written wrongly."""
    if problem.user is None:
        return None
    try:
        return Persona.model_validate(problem.user)
    except ValidationError as error:
        errors = ((".".join(["user", *map(str, e["loc"])]), e["msg"]) for e in error.errors())
        mistakes = "; ".join(f"{place}: {text}" for place, text in errors)
        raise BadInput(f"{problem.problem_id}: {mistakes}") from None
