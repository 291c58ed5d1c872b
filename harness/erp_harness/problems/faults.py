"""A problem's `faults`: the errors and delays that the gateway injects into calls."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from erp_harness.core.calls import Call
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.faults import FaultKind
from erp_harness.problems.problem import Problem

_AS_LIST = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)


class Fault(BaseModel):
    """An error or a delay that the gateway injects into matching calls."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    kind: FaultKind
    call: Annotated[list[str], _AS_LIST] = Field(["*"], min_length=1)
    """Patterns for `model.method`. A reply is lost only if the call could write, and succeeded."""
    after: int = Field(0, ge=0)
    """How many such calls go through first."""
    times: Annotated[int, Field(ge=1)] | Literal["always"] = 1
    chance: float = Field(1, ge=0, le=1)
    seconds: float = Field(1, ge=0, le=3600)
    """The delay, or the `Retry-After`."""

    def matches(self, call: Call) -> bool:
        """Whether the call's `model.method` fits one of the patterns."""
        names = [each.name for each in call.spellings()]
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.call)


def faults_of(problem: Problem) -> list[Fault]:
    """Parse a problem's `faults`. Raise `BadInput` for one that is written wrongly."""
    faults = []
    for number, written in enumerate(problem.faults, 1):
        try:
            faults.append(Fault.model_validate(written))
        except ValidationError as error:
            first = error.errors()[0]
            where = f", {first['loc'][0]}" if first["loc"] else ""
            mistake = f"{problem.problem_id}: fault {number}{where}: {first['msg']}."
            keys = ", ".join(Fault.model_fields)
            raise BadInput(f"{mistake} A fault has the keys {keys}.") from error
    return faults
