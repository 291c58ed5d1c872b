"""The practice company's earlier state."""

from typing import Any

from .books import earlier


def fixture() -> dict[str, Any]:
    return {"extends": "default", "steps": earlier()}
