"""The practice company's later state."""

from typing import Any

from .books import later


def fixture() -> dict[str, Any]:
    return {"extends": "default", "steps": later()}
