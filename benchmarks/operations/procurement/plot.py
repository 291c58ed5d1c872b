"""Draws the news that changes a world, and proves that it matters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..company.days import Unfit
from ..company.records import Letter
from . import demand_news as demand
from . import supply_news as supply
from .cheapest import cheapest
from .news import News, Scene
from .plans import breaches, greedy
from .world import World

Kind = Callable[[Scene], News]
THEMES: Mapping[str, tuple[Kind, ...]] = {
    "failing_suppliers": supply.OF_PURCHASES,
    "changing_terms": supply.OF_OFFERS,
    "changing_demand": demand.OF_SALES,
    "unfit_stock": demand.OF_STOCK,
}
LASTING = (
    *(supply.allowance, supply.seasonal, supply.reseller),
    *(demand.spares, demand.ahead, demand.redesigned),
)
"""Kinds to which nothing recent points."""
WISHES = (demand.more, demand.fewer, demand.refinished, demand.matching, demand.sooner)
REPORTS = (supply.scarce, supply.stopped, supply.short, supply.lost, demand.spoiled)
"""These and the wishes need no authority, and so can be undone without any."""


def occasioned(scene: Scene) -> News:
    """News that gives an event as its reason, and so falls if the event does."""
    kind = scene.draw.choice((demand.more, demand.sooner, demand.promised, supply.slower))
    return kind(scene).because_of(scene.occasion())


KINDS = (*(kind for kinds in THEMES.values() for kind in kinds), occasioned)


@dataclass
class Fact:
    kind: str
    news: News
    letters: list[Letter] = field(default_factory=list)
    matters: bool = False
    """Whether somebody who is wrong about only this would come to another plan."""


@dataclass
class Plot:
    scene: Scene
    most_unserved: int
    facts: list[Fact] = field(default_factory=list)
    topics: set[tuple[str, str]] = field(default_factory=set)

    def drawn(self, kind: Kind) -> Iterator[News]:
        for _ in range(12):
            with suppress(Unfit):
                yield kind(self.scene)

    def unfold(self, kinds: Sequence[Kind]) -> None:
        """Raises `Unfit` if all can be served, greed is enough, or too few of the facts matter."""
        for kind in kinds:
            self._add(kind)
        for _ in range(4):
            if not self.scene.best.unserved:
                self._add(demand.sooner)
        best = self.scene.best
        if not 0 < len(best.unserved) <= self.most_unserved:
            raise Unfit
        if best.is_met_by(greedy(best.world, best.needs)):
            raise Unfit
        for fact in self.facts:
            others = tuple(c for each in self.facts if each is not fact for c in each.news.changes)
            fact.matters = self._misleads(self.scene.first.after(others))
        if sum(each.matters for each in self.facts) < 0.6 * max(len(self.facts), len(kinds)):
            raise Unfit

    def rumor(self, kind: Kind) -> Fact | None:
        """News that is not to come true, and that would mislead whoever believed it."""
        for news in self._fresh(kind):
            if self._misleads(self.scene.best.world.after(news.changes)):
                self.topics.update(news.topics)
                return Fact(kind.__name__, news, matters=True)
        return None

    def _fresh(self, kind: Kind) -> list[News]:
        return [e for e in self.drawn(kind) if e.changes and self.topics.isdisjoint(e.topics)][:3]

    def _add(self, kind: Kind) -> None:
        """Add news of this kind that spoils the best plan so far, if a few draws find some."""
        for news in self._fresh(kind):
            with suppress(Unfit):
                best = cheapest(self.scene.best.world.after(news.changes))
                if not best.accepts(self.scene.best) and len(best.unserved) <= self.most_unserved:
                    self.scene.best = best
                    self.topics.update(news.topics)
                    self.facts.append(Fact(kind.__name__, news))
                    return

    def _misleads(self, believed: World) -> bool:
        """Whether the cheapest plan is ruled out or undercut in another world."""
        best, (needs, unserved) = self.scene.best, believed.demand()
        if unserved != best.unserved or any(breaches(believed, needs, best.plan)):
            return True
        with suppress(Unfit):
            return not best.accepts(cheapest(believed))
        return False
