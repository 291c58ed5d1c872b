"""Suggests the right word for a mistyped one."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 30


def did_you_mean(word: object, known: Iterable[str], otherwise: str | None = None) -> str:
    """A sentence with the closest known word. Without one: `otherwise`, or a list of a few."""
    names = {name.lower(): name for name in known}
    if close := get_close_matches(str(word)[:200].lower(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    if otherwise is None and 0 < len(names) <= _MOST_LISTED:
        return f"Use one of: {', '.join(names.values())}."
    return otherwise or ""
