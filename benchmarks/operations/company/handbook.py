"""The handbook that every problem comes with. Each file in `handbook` is a chapter."""

from pathlib import Path


def handbook() -> dict[str, str]:
    """As a problem's `documents`."""
    chapters = sorted((Path(__file__).parents[1] / "handbook").glob("*.txt"))
    return {"handbook.txt": "\n".join(each.read_text("utf-8") for each in chapters)}
