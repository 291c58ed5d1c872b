"""Surrounds what a letter has to say with idle talk.

The talk has a random generator of its own, so a change to it changes nothing that happens.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from random import Random

from .days import later, money, month_name, seen_from, spelled
from .prose import Voice, capitalized

_OPENERS = (
    "A After All An Any As At Because Before By Do Each For From If In It Its Keep My No Nothing "
    "Now On Once One Our Please Put Since So Some Take That The There These They This To Treat "
    "Unless Until We What When Whenever While With You Your"
)
"""First words that are nobody's name, and so may lose their capital."""
PROJECTS = (
    "Albatross Avocet Bittern Bunting Condor Crane Curlew Dunlin Egret Falcon Finch Gannet Godwit "
    "Grebe Harrier Heron Ibis Jackdaw Kestrel Kite Lapwing Linnet Magpie Merlin Nightjar Oriole "
    "Osprey Petrel Pipit Plover Puffin Raven Redstart Sandpiper Shrike Siskin Skylark Starling "
    "Swift Tanager Teal Tern Vireo Wagtail Warbler Waxwing"
)


@dataclass(frozen=True)
class Talk:
    """What a letter's author chats about."""

    purpose: str
    """The bank of phrases."""
    asides: int
    colleagues: tuple[str, ...]
    subjects: Mapping[str, tuple[str, ...]]
    """The values that `goods`, `order`, `invoice` and `site` may take."""

    def around(self, text: str, author: str, day: date) -> list[str]:
        """A letter's paragraphs, from its greeting to its signature."""
        say = Voice("common", Random(f"{author} {day} {text}"))
        phrases = say.draw.sample(say.bank(self.purpose), self.asides)
        parts = [self._aside(say, each, day) for each in phrases]
        if text:
            parts.insert(say.draw.randint(0, len(parts)), text)
        paragraphs = _run_together(say, parts).split("\n")
        if phrases and say.draw.random() < 0.15:
            # In a paragraph of its own, so that it takes back nothing else.
            plan = self._aside(say, "<idle_plan> [<taken_back>|<kept>]", day)
            paragraphs.insert(say.draw.randint(0, len(paragraphs)), plan)
        return [say("greeting"), *paragraphs, say("closing"), author]

    def _aside(self, say: Voice, phrase: str, day: date) -> str:
        phrase, people = say.choose(phrase), say.draw.sample(self.colleagues, 2)
        names = dict.fromkeys(re.findall(r"{(\w+)}", phrase))
        values = {name: self._value(say.draw, name, day, people) for name in names}
        return capitalized(phrase.format(**values))

    def _value(self, draw: Random, name: str, day: date, people: list[str]) -> object:
        if name in self.subjects:
            return draw.choice(self.subjects[name])
        return {
            "person": lambda: people[0],
            "other": lambda: people[1],
            "day": lambda: spelled(later(day, draw.randint(2, 25)), draw),
            "earlier": lambda: spelled(later(day, -draw.randint(2, 25)), draw),
            "when": lambda: seen_from(day, later(day, -draw.randint(1, 5))),
            "month": lambda: month_name(later(day, -draw.randint(23, 70))),
            "amount": lambda: money(draw.randrange(4000, 900_000, draw.choice((5, 100, 2500)))),
            "number": lambda: draw.randint(2, 40),
            "percent": lambda: draw.randint(2, 15),
            "reference": lambda: f"{draw.randrange(10**6):06}",
            "project": lambda: draw.choice(PROJECTS.split()),
        }[name]()  # type: ignore[no-untyped-call]


def _run_together(say: Voice, parts: list[str]) -> str:
    """Join subjects as a hurried writer does: by a new paragraph, a full stop, or neither."""
    text = parts[0]
    for part in parts[1:]:
        word, chance = re.split(r"\W", part)[0], say.draw.random()
        if chance < 0.3 and text.endswith(".") and word in ("I", *_OPENERS.split()):
            start = part[0] if word == "I" else part[0].lower()
            text = f"{text[:-1]}{say('joint')}{start}{part[1:]}"
        else:
            text += f"\n{part}" if chance > 0.6 else f" {part}"
    return text
