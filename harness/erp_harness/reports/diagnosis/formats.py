"""Why a trial failed: who is at fault, in what way, and at which call."""

from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, ValidationError

from erp_harness.core.errors import BadInput
from erp_harness.core.storage import write_file

Party: TypeAlias = Literal["agent", "user", "environment"]
MistakeKind: TypeAlias = Literal[
    "wrong_tool", "wrong_argument", "goal_partly_completed", "unintended_action", "other"
]

LABELS = "model_labels.json"


class Diagnosis(BaseModel):
    """Why a trial failed: who caused it (`fault`), the kind of mistake, and the call."""

    fault: Party = "agent"
    kind: MistakeKind
    call: int | None = None
    """The number of the call where it went wrong, if one is to blame."""
    why: str


class ModelLabel(Diagnosis):
    """A diagnosis that a model made."""

    labelled: Literal["model-labelled"] = "model-labelled"
    model: str
    evidence: str
    """A digest of what the model read, so that a label never outlives its trial."""


class ModelLabels(BaseModel):
    """The content of `model_labels.json`: the labels by problem and trial."""

    format: Literal[1] = 1
    trials: dict[str, dict[int, ModelLabel]] = {}

    @classmethod
    def load(cls, folder: Path) -> "ModelLabels":
        path = folder / LABELS
        try:
            return cls.model_validate_json(path.read_bytes()) if path.is_file() else cls()
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise BadInput(f"{path} is damaged ({cause}). Delete it and explain again.") from None

    def save(self, folder: Path) -> None:
        write_file(folder / LABELS, self.model_dump_json(indent=2) + "\n")
