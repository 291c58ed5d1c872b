"""Sentences that sound like idle talk, and change the sentence before them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ..company.days import money, spelled
from .position import Fact
from .story import Story

_WEEKS = {2: "two", 3: "three", 4: "four", 5: "five"}
KINDS: Mapping[str, tuple[str, tuple[str, ...]]] = {
    "later": ("day", ("hold", "offer", "outlay")),
    "sooner": ("day", ("promise", "outlay")),
    "double": ("sum", ("allowance", "check")),
    "next": ("series", ("undone", "card", "free", "subcontracted")),
    "previous": ("series", ("returned", "foreign", "hold", "subcontracted")),
    "untrue": ("tale", ("lost", "returned", "undone", "card", "foreign")),
    "void": ("", ("hold", "extension", "offer", "free", "redirect")),
}
"""The sort of idle sentence that each follows, and the kinds of news that it may follow.

All of the company's mail has `void` ones.
"""


@dataclass(frozen=True)
class Afterthought:
    kind: str = ""
    weeks: int = 0
    words: str = ""
    """With the space that parts it from the sentence before."""

    @property
    def takes_back(self) -> bool:
        return self.kind in ("untrue", "void")

    def day(self, stated: date) -> date:
        return stated + timedelta(weeks={"later": 1, "sooner": -1}.get(self.kind, 0) * self.weeks)

    def cents(self, stated: int) -> int:
        return stated * 2 if self.kind == "double" else stated

    def misread(self, kind: str, **effects: Any) -> Fact | None:
        """What the sentence before it does by itself."""
        return Fact(kind, (), **effects) if self.kind else None

    def explained(self, day: date = date.max, cents: int = 0) -> tuple[str, ...]:
        """A line of evidence, from the figures that were first stated."""
        if self.kind in ("later", "sooner"):
            return (f"Read whole, this gives {spelled(self.day(day))}.",)
        if self.kind == "double":
            return (f"Read whole, this gives ${money(self.cents(cents))}.",)
        return ("Read whole, this takes itself back.",) * self.takes_back


NO_AFTERTHOUGHT = Afterthought()


def afterthought(story: Story, kind: str) -> Afterthought:
    if not kind:
        return NO_AFTERTHOUGHT
    if kind == "void":
        return Afterthought(kind, words=" " + story.say.sentence("taken_back"))
    weeks = story.draw.choice(list(_WEEKS))
    return Afterthought(kind, weeks, " " + story.words(f"tail_{kind}", weeks=_WEEKS[weeks]))


def idle_afterthought(story: Story, first: date) -> str:
    """One that follows private news, in a letter written after the day `first`."""
    draw, kind = story.draw, story.draw.choice([each for each in KINDS if KINDS[each][0]])
    values = {
        "day": story.day("later") + timedelta(draw.randint(0, 21)),
        "earlier": first - timedelta(draw.randint(7, 14)),
        "amount": f"${money(draw.randrange(20_000, 400_000, 500))}",
    }
    return story.common(f"chat_{KINDS[kind][0]}", **values) + afterthought(story, kind).words
