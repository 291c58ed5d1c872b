"""The settings for what a command prints."""

import warnings

from erp_harness.core.settings.base import Options


class LogOptions(Options):
    """The setting that every command has."""

    verbose: bool = False
    """Log every step."""


with warnings.catch_warnings():
    # The name hides a method that pydantic has deprecated, and nothing here calls.
    warnings.filterwarnings("ignore", 'Field name "json"')

    class OutputOptions(Options, title="Output"):
        """The setting of commands whose result a program may read."""

        json: bool = False  # type: ignore[assignment]
        """Print the result as JSON."""
