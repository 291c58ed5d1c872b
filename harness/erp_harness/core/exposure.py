"""What an agent read, wrote and was refused. It holds names and counts, and no record's value."""

from typing import Literal, TypeAlias

from pydantic import BaseModel

UNKNOWN = "(unknown)"
"""Stands for a name that the agent gave and the ERP did not confirm, which may be any text."""

How: TypeAlias = Literal["written", "tried", "read", "searched"]
"""`tried` is a write that was refused, and `searched` a use in a search's conditions or order."""


class Use(BaseModel):
    model: str
    calls: int = 0
    records: int = 0
    """Each counts once in a trial."""
    trials: int = 1


class SensitiveUse(Use):
    kind: str
    """Such as "bank accounts"."""
    how: How
    fields: list[str] = []


class RefusedCall(BaseModel):
    model: str
    method: str
    kind: str
    """That of the error."""
    calls: int = 0
    trials: int = 1


class Exposure(BaseModel):
    """Of one trial, or of a whole run."""

    read: list[Use] = []
    written: list[Use] = []
    sensitive: list[SensitiveUse] = []
    refused: list[RefusedCall] = []
    unattributed: int = 0
    """Calls that name no model, such as a page's. What they read is not known."""
    estimated: int = 0
    """Trials that were counted afterwards, from stored replies that may be cut."""
