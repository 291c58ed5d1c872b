"""The handbook. Each file in `handbook` is a chapter, and the first applies to all work."""

from pathlib import Path


def handbook(chapter: str) -> dict[str, str]:
    """The first chapter and one family's, as a problem's `documents`."""
    folder = Path(__file__).parents[1] / "handbook"
    texts = ((folder / f"{name}.txt").read_text("utf-8") for name in ("authority", chapter))
    return {"handbook.txt": "\n".join(texts)}
