"""Positions in a YAML file, for error messages that name the file and line."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from erp_harness.core.errors import BadInput

Place: TypeAlias = tuple[str | int, ...]
"""The keys and positions that lead to a value."""
Mistake: TypeAlias = tuple[Place, str]
"""Where something is wrong, and a sentence that says what."""
_MOST_SHOWN = 20


@dataclass(frozen=True)
class Origin:
    """The part of a YAML file that something was read from, with the line of each value."""

    file: Path
    lines: Mapping[Place, int] = field(default_factory=dict)
    start: Place = ()

    def within(self, *place: str | int) -> "Origin":
        return Origin(self.file, self.lines, (*self.start, *place))

    def at(self, place: Place = ()) -> str:
        """Return the `file:line` of a value or the nearest around it. In Python, its path."""
        place = (*self.start, *place)
        if self.file.suffix == ".py":
            return f"{self.file}: {'.'.join(map(str, place))}".removesuffix(": ")
        while place and place not in self.lines:
            place = place[:-1]
        return f"{self.file}:{self.lines.get(place, 1)}"

    def error(self, text: str, *place: str | int) -> BadInput:
        return BadInput(f"{self.at(place)}: {text}")


def raise_if_any(messages: Iterable[str]) -> None:
    """Raise `BadInput` with a line for each message, if there are any."""
    lines = [message.rstrip() for message in dict.fromkeys(messages)]
    if len(lines) > _MOST_SHOWN:
        lines[_MOST_SHOWN:] = [f"... and {len(lines) - _MOST_SHOWN} more."]
    if lines:
        raise BadInput("\n".join(lines))
