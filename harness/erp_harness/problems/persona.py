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


class _Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class _Spoken(_Spec):
    say: Line

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Json) -> Json:
        return {"say": value} if isinstance(value, str | int | float) else value


class Fact(_Spoken):
    """Held back until the agent asks. The words of its name, and their synonyms, ask for it."""

    asked: list[Line] = []
    """More words and phrases that ask for it."""
    essential: bool = False
    """Asked to agree to something before this has been said, the user says it instead."""


class Twist(_Spoken):
    """Said once: a change of mind, an objection or a further request."""

    when: Literal["confirmation", "refusal", "done"] = "done"
    """In reply to what. If that never comes, it is said where the user would otherwise leave."""
    facts: dict[str, Fact] = {}
    """What the user answers from here on, in place of facts of the same name."""


class Persona(_Spec):
    """Has an `instruction` for a model, a script that begins with `opening`, or both."""

    instruction: Line | None = None
    """Without one, a model is given the script to follow."""
    opening: Line | None = None
    facts: dict[str, Fact] = {}
    then: list[Twist] = []
    """In order."""
    confirm: Line | Literal[False] = "Yes, go ahead with what I asked for."
    """The reply when asked whether to go ahead; `false` for a user who agrees to nothing."""
    declines: list[Line] = []
    """An offer that holds one of these words or phrases is turned down."""
    goodbye: Line = "Thank you, that is all."
    max_turns: PositiveInt = 30
    """The most messages that the user answers. An agent that sends another fails."""

    @model_validator(mode="after")
    def _has_something_to_say(self) -> Self:
        if self.opening is None and (self.instruction is None or self.facts or self.then):
            raise ValueError("a user needs an `instruction`, or a script with an `opening`")
        return self


def persona_of(problem: Problem) -> Persona | None:
    if problem.user is None:
        return None
    try:
        return Persona.model_validate(problem.user)
    except ValidationError as error:
        faults = "; ".join(
            ".".join(["user", *map(str, fault["loc"])]) + f": {fault['msg']}"
            for fault in error.errors()
        )
        raise BadInput(f"{problem.problem_id}: {faults}") from None
