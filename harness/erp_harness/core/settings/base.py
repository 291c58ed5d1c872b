"""The base of all groups of settings, the markers for their fields, and the groups for output."""

import warnings
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict
from pydantic.fields import FieldInfo


class Positional:
    """Marks a setting that is given on the command line without a flag."""


class NotShared:
    """Marks a setting that is read only from its flag, or from its command's table in the file.

    A variable or a top-level key of the same name, such as `out`, is meant for other commands.
    """


class FlagOnly:
    """Marks a setting that must be decided anew each time, so the settings file refuses it."""


class VerdictNeutral:
    """Marks a setting that cannot affect a verdict, so it may differ when a run is resumed."""


def is_shared(field: FieldInfo) -> bool:
    """Whether a variable, or a top-level key of the settings file, can give this setting."""
    return NotShared not in field.metadata and FlagOnly not in field.metadata


@dataclass(frozen=True)
class Overrides:
    """Marks a setting that cancels the named ones, if they come from a source of lower priority."""

    names: tuple[str, ...]


class Options(BaseModel):
    """A group of settings. The help shows its `title`, and each field's docstring."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, protected_namespaces=()
    )


class LogOptions(Options):
    verbose: bool = False


with warnings.catch_warnings():
    # The name hides a method that pydantic has deprecated, and nothing here calls.
    warnings.filterwarnings("ignore", 'Field name "json"')

    class OutputOptions(Options, title="Output"):
        json: bool = False  # type: ignore[assignment]
        """Print the result as JSON."""
