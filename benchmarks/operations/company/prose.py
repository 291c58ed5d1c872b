"""Turns the phrase banks into sentences.

Each file in `phrases` has a table for each split, and may have a `common` one. A phrase offers
choices as `[this|that]`, and takes values as `{name}`.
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


@cache
def phrases(table: str) -> dict[str, list[str]]:
    """The phrases of a split, or the `common` ones, by their purpose."""
    found: dict[str, list[str]] = {}
    for file in sorted((Path(__file__).parents[1] / "phrases").glob("*.toml")):
        found |= tomllib.loads(file.read_text("utf-8")).get(table, {})
    return found


@cache
def _ordinary_words(split: str) -> frozenset[str]:
    """Those that the phrases have in lower case somewhere, and that so are nobody's name."""
    banks = (*phrases(split).values(), *phrases("common").values())
    return frozenset(re.findall(r"\b[a-z]+\b", " ".join(each for bank in banks for each in bank)))


@dataclass(frozen=True)
class Voice:
    split: str
    draw: Random

    def __call__(self, purpose: str, **values: object) -> str:
        return self.fill(self.draw.choice(self.bank(purpose)), **values)

    def sentence(self, purpose: str, **values: object) -> str:
        text = self(purpose, **values)
        return text[0].upper() + text[1:]

    def run_together(self, sentences: list[str]) -> str:
        """Join sentences as a hurried writer does, so that one may carry two subjects."""
        text = sentences[0]
        for sentence in sentences[1:]:
            word = re.split(r"\W", sentence)[0]
            is_ordinary = word.lower() in _ordinary_words(self.split)
            if text.endswith(".") and (is_ordinary or word == "I") and self.draw.random() < 0.6:
                start = sentence[0] if word == "I" else sentence[0].lower()
                text = f"{text[:-1]}{self('joint')}{start}{sentence[1:]}"
            else:
                text = f"{text} {sentence}"
        return text

    def bank(self, purpose: str) -> list[str]:
        return phrases(self.split).get(purpose) or phrases("common")[purpose]

    def fill(self, phrase: str, **values: object) -> str:
        chosen = _CHOICE.sub(lambda match: self.draw.choice(match[1].split("|")), phrase)
        words = {k: spelled(v, self.draw) if isinstance(v, date) else v for k, v in values.items()}
        return chosen.format(**words)
