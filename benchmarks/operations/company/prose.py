"""Turns the phrase banks into sentences.

Each file in `phrases` has a table for each split, and may have a `common` one. A phrase offers
choices as `[this|that]`, which may be nested. `<purpose>` stands for any phrase of that purpose,
and `{name}` for a value.
"""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from random import Random

from .days import spelled

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_INCLUDED = re.compile(r"<(\w+)>")


@cache
def phrases(table: str) -> dict[str, list[str]]:
    """The phrases of a split, or the `common` ones, by their purpose."""
    found: dict[str, list[str]] = {}
    for file in sorted((Path(__file__).parents[1] / "phrases").glob("*.toml")):
        own = _tables(file).get(table, {})
        if repeated := own.keys() & found.keys():
            raise ValueError(f"{file.name} repeats {sorted(repeated)}. Give them other names.")
        found |= own
    return found


@cache
def _tables(file: Path) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(file.read_text("utf-8"))


@dataclass(frozen=True)
class Voice:
    split: str
    draw: Random

    def __call__(self, purpose: str, **values: object) -> str:
        return self.fill(self.draw.choice(self.bank(purpose)), **values)

    def sentence(self, purpose: str, **values: object) -> str:
        return capitalized(self(purpose, **values))

    def bank(self, purpose: str) -> list[str]:
        return phrases(self.split).get(purpose) or phrases("common")[purpose]

    def fill(self, phrase: str, **values: object) -> str:
        words = {k: spelled(v, self.draw) if isinstance(v, date) else v for k, v in values.items()}
        return self.choose(phrase).format(**words)

    def choose(self, phrase: str) -> str:
        """Make a phrase's choices, and leave the places for its values."""
        while _CHOICE.search(phrase):
            phrase = _CHOICE.sub(lambda match: self.draw.choice(match[1].split("|")), phrase)
        return _INCLUDED.sub(lambda m: self.choose(self.draw.choice(self.bank(m[1]))), phrase)


def capitalized(text: str) -> str:
    """With a capital at the start of each sentence."""
    return re.sub(r"(?:^|(?<=[.?] ))[a-z]", lambda match: match[0].upper(), text)
