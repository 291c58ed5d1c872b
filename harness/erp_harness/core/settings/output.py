"""For a command whose result a program may want to read."""

import warnings

from erp_harness.core.settings.base import Options

with warnings.catch_warnings():
    # The name hides a method that pydantic has deprecated, and nothing here calls.
    warnings.filterwarnings("ignore", 'Field name "json"')

    class OutputOptions(Options):
        json: bool = False  # type: ignore[assignment]
        """Print the result as JSON."""
