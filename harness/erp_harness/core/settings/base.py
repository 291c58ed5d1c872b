"""What all groups of settings share."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict


class Positional:
    """In a field's `Annotated`: given on the command line without a flag."""


class FlagOnly:
    """In a field's `Annotated`: never taken from the environment or the settings file."""


class VerdictNeutral:
    """In a field's `Annotated`: cannot affect a verdict, so it may differ when a run is resumed."""


@dataclass(frozen=True)
class Overrides:
    """In a field's `Annotated`: settings that are dropped if they come from a weaker source."""

    names: Sequence[str]


class Options(BaseModel):
    """A group of settings. The docstring under a field is the help text of its flag."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, protected_namespaces=()
    )
