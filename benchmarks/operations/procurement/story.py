"""Draws a problem: a world, the news that changes it, and the proof that the news matters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal

from erp_harness import BadInput, Draw

from ..company.catalogue import COMPANY, VENDORS
from ..company.days import Unfit, later, some_day
from ..company.history import Company
from ..company.letters import MIXED, PLAIN, TANGLED, Pen, Style
from ..company.people import ACCOUNT_MANAGER, PURCHASING_MANAGER
from ..company.prose import Voice
from ..company.records import Letter
from .cheapest import Best, cheapest
from .demand_news import OF_SALES, OF_STOCK, ahead, redesigned, sooner, spares
from .mailroom import Mailroom
from .news import LAST, LAST_YEAR, LATE, NEW_YEAR, News, Saying, Scene, since
from .plans import breaches, greedy
from .quotations import Quotation
from .start import first_world, quoted
from .supply_news import OF_OFFERS, OF_PURCHASES, allowance, reseller, seasonal
from .world import TODAY, World

Kind = Callable[[Scene], News]
THEMES: Mapping[str, tuple[Kind, ...]] = {
    "failing_suppliers": OF_PURCHASES,
    "changing_terms": OF_OFFERS,
    "changing_demand": OF_SALES,
    "unfit_stock": OF_STOCK,
}
KINDS = tuple(kind for kinds in THEMES.values() for kind in kinds)
_LASTING = (allowance, seasonal, reseller, spares, ahead, redesigned)
"""Kinds to which nothing recent points."""
_GROUPS = ("Harrowgate Holdings", "Harrowfield Capital", "Pennywort Partners", "Stanchion Group")
_BAYS = ("the north bay", "the south bay", "the old boiler room", "the lean-to", "the cellar")


@dataclass(frozen=True)
class Level:
    difficulty: Literal["easy", "medium", "hard"]
    style: Style
    sales: int
    kinds: int
    themed: int
    """More news, of the theme's kinds."""
    decoys: int
    settled: int
    """Letters of last year, in the same words as the news."""
    idle: int
    copied: float
    repeated: tuple[Kind, ...] = ()


LEVELS = {
    "hard": Level("hard", TANGLED, 48, len(KINDS), 3, 190, 1100, 1000, 0.14, _LASTING),
    "medium": Level("medium", MIXED, 26, 14, 3, 35, 100, 250, 0.05),
    "easy": Level("easy", PLAIN, 14, 4, 2, 5, 0, 30, 0),
}


@dataclass
class Fact:
    kind: str
    news: News
    letters: list[Letter] = field(default_factory=list)
    matters: bool = False
    """Whether the best plan of somebody who overlooks only this would fail."""


@dataclass(frozen=True)
class Story:
    company: Company
    scene: Scene
    facts: Sequence[Fact]
    quotations: Mapping[str, Letter]
    letters: Sequence[Letter]
    pens: Mapping[str, Pen[Any]]

    @property
    def best(self) -> Best:
        return self.scene.best

    @property
    def sellers(self) -> dict[str, str]:
        """The set-up's name for each seller."""
        keys = {name: each.record.key for name, each in self.scene.suppliers.items()}
        return keys | {each.name: each.key for each in VENDORS}


def draw_story(draw: Draw, company: Company) -> Story:
    for _ in range(50):
        with suppress(Unfit):
            return _Author(draw, company).story()
    raise BadInput("No sound procurement plan was drawn in 50 attempts. Try another seed.")


class _Author:
    def __init__(self, draw: Draw, company: Company) -> None:
        self.draw, self.company, self.level = draw, company, LEVELS[draw.level]
        sellers = [each for each in company.suppliers if each.supplier.split == draw.split]
        carrier = next(each for each in sellers if each.supplier.name.endswith("Carriers"))
        sellers = [each for each in sellers if not each.supplier.is_service]
        buyers = [each for each in company.customers if each.customer.split == draw.split]
        buyers = [e for e in buyers if e.customer.currency == "USD" and not e.customer.second]
        buyers = draw.sample(buyers, self.level.sales // 2)
        suppliers = {each.supplier.name: each.supplier for each in sellers}
        customers = {each.customer.name: each.customer for each in buyers}
        first = first_world(
            draw, company, list(customers.values()), list(suppliers.values()), self.level.sales
        )
        for name in draw.sample(list(suppliers), 2):
            first.terms[name] = replace(first.terms[name], is_open=False)
        days = {name: some_day(draw, date(2026, 1, 26), later(LATE, -4)) for name in suppliers}
        self.scene = Scene(
            *(draw, first, cheapest(first), suppliers, customers, days, carrier.supplier.name),
            *(draw.randint(3, 6), draw.shuffled(_GROUPS), draw.shuffled(_BAYS)),
        )
        say = Voice(draw.split, draw)
        names = (*suppliers, *customers, carrier.supplier.name, COMPANY)
        pens = {
            name: Pen(books.copy(), say, self.level.style, LAST_YEAR[0], LAST)
            for name, books in zip(names, (*sellers, *buyers, carrier, company.office), strict=True)
        }
        self.mail = Mailroom(say, pens, first, self.level.copied)
        self.facts: list[Fact] = []
        self.topics: set[tuple[str, str]] = set()

    def story(self) -> Story:
        draw, level, scene = self.draw, self.level, self.scene
        kinds = draw.sample(KINDS, level.kinds) + draw.choices(THEMES[draw.case], k=level.themed)
        for kind in draw.shuffled([*kinds, *level.repeated]):
            self._add(kind)
        for _ in range(4):
            if not scene.best.unserved:
                self._add(sooner)
        self._require_sound()
        self._post_notices()
        quotations = {name: self._quote(name) for name in scene.suppliers}
        for fact in self.facts:
            self._tell(fact)
        scene.is_aimed = False
        for _ in range(level.decoys):
            self._mislead()
        for _ in range(level.settled):
            self._look_back()
        self.mail.chat(level.idle)
        return Story(self.company, scene, self.facts, quotations, self.mail.letters, self.mail.pens)

    def _drawn(self, kind: Kind) -> Iterator[News]:
        for _ in range(12):
            with suppress(Unfit):
                yield kind(self.scene)

    def _add(self, kind: Kind) -> None:
        """Add news of this kind that spoils the best plan so far, if a few draws find some."""
        scene = self.scene
        fresh = [e for e in self._drawn(kind) if e.changes and self.topics.isdisjoint(e.topics)]
        for news in fresh[:3]:
            with suppress(Unfit):
                best = cheapest(scene.best.world.after(news.changes))
                if not best.accepts(scene.best) and len(best.unserved) <= self._most_unserved:
                    scene.best = best
                    self.topics.update(news.topics)
                    self.facts.append(Fact(kind.__name__, news))
                    return

    @property
    def _most_unserved(self) -> int:
        return self.level.sales // 8 + 1

    def _require_sound(self) -> None:
        best = self.scene.best
        if not 0 < len(best.unserved) <= self._most_unserved:
            raise Unfit
        if best.is_met_by(greedy(best.world, best.needs)):
            raise Unfit
        for fact in self.facts:
            with suppress(Unfit):
                fact.matters = self._misleads(self._without(fact))
        if sum(each.matters for each in self.facts) < 0.6 * max(len(self.facts), self.level.kinds):
            raise Unfit

    def _misleads(self, world: World) -> bool:
        """Whether the cheapest plan is ruled out or undercut in a world that somebody believes."""
        best, (needs, unserved) = self.scene.best, world.demand()
        if unserved != best.unserved or any(breaches(world, needs, best.plan)):
            return True
        return not best.accepts(cheapest(world))

    def _without(self, fact: Fact) -> World:
        others = (each for each in self.facts if each is not fact)
        return self.scene.first.after(tuple(c for each in others for c in each.news.changes))

    def _post_notices(self) -> None:
        """Those that name no supplier and no product. Only one bar comes from the manager."""
        scene, send = self.scene, self.mail.send
        delay = Saying(scene.carrier, "carrier", {"days": scene.carrier_delay}, since(LATE))
        bars = [
            Saying(COMPANY, "group", {"group": each}, (NEW_YEAR, LAST), PURCHASING_MANAGER)
            for each in scene.groups
        ]
        flood = Saying(COMPANY, "flood", {"bay": scene.bays[0]}, (LATE, later(LATE, 4)))
        scene.notices = {"carrier": send(delay), "group": send(bars[0]), "flood": send(flood)}
        send(bars[1], has_authority=False)
        send(replace(flood, purpose="leak", values={"bay": scene.bays[1]}))

    def _quote(self, seller: str) -> Letter:
        """Send an earlier quotation, the one that counts, and perhaps one from an outsider."""
        draw, scene, mail = self.draw, self.scene, self.mail
        usage = {code: steps[-1][1] for code, steps in scene.best.needs.items()}
        day, terms = scene.quoted_on[seller], scene.first.terms[seller]

        def send(paper: Quotation, provisos: Sequence[str] = (), counts: bool = True) -> Letter:
            saying = Saying(seller, "quotation", {}, (paper.day, paper.day), ACCOUNT_MANAGER)
            return mail.send(saying, counts, paper.file(mail.say, provisos))

        def other(on: date, last: date) -> Quotation:
            return Quotation(on, last, *quoted(draw, scene.suppliers[seller], usage))

        last = later(TODAY, draw.randint(0, 20) if terms.is_open else -draw.randint(1, 6))
        send(other(some_day(draw, NEW_YEAR, date(2026, 1, 8)), later(last, -draw.randint(1, 9))))
        own = [f for f in self.facts if f.news.is_proviso and f.news.saying.firm == seller]
        inside = [each for each in own if each.kind == "surcharge" or draw.random() < 0.5]
        provisos = [mail.words(each.news.saying) for each in inside]
        offers = [each for each in scene.first.offers.values() if each.seller == seller]
        letter = send(Quotation(day, last, offers, terms), provisos)
        for fact, words in zip(inside, provisos, strict=True):
            fact.letters.append(replace(letter, gist=words))
        # An extension must leave no doubt about which quotation it means.
        is_extended = scene.best.world.terms[seller].is_open and not terms.is_open
        if self.level.style is not PLAIN and not is_extended and draw.random() < 0.3:
            send(other(some_day(draw, *since(day)), later(TODAY, 15)), counts=False)
        return letter

    def _tell(self, fact: Fact) -> None:
        news = fact.news
        if not fact.letters:
            fact.letters += self.mail.tell(news, self.level.style is not PLAIN)
        if news.background:
            fact.letters.append(self.mail.send(news.background))
        if news.notice:
            fact.letters.append(self.scene.notices[news.notice])

    def _mislead(self) -> None:
        """Tell news that changes nothing. A draw whose topics are taken is passed over."""
        news = self._decoy()
        if news is None or self._disturbs(news):
            return
        if news.is_quotable and not self.topics.isdisjoint(news.topics):
            days = (date(2026, 1, 9), later(self.scene.quoted_on[news.saying.firm], -1))
            self.mail.send(replace(news.saying, days=days))
            return
        self.topics.update(news.topics)
        if news.background:
            self.mail.send(news.background)
        if news.changes:
            self.mail.tell_in_vain(news)
        else:
            self.mail.send(news.saying)

    def _look_back(self) -> None:
        with suppress(Unfit):
            news = self.draw.choice(KINDS)(self.scene)
            if not news.topics:
                self.mail.send(news.saying)
            elif news.is_passing or (news.is_quotable and not self._disturbs(news)):
                self.mail.tell_last_year(news)

    def _disturbs(self, news: News) -> bool:
        """Whether it could be taken for the end of an arrangement that outlasts quotations."""
        lasting = (each.news for each in self.facts if not each.news.is_quotable)
        return any(topic in each.topics for each in lasting for topic in news.topics)

    def _decoy(self) -> News | None:
        drawn = self._drawn(self.draw.choice(KINDS))
        return next((e for e in drawn if e.is_quotable or self.topics.isdisjoint(e.topics)), None)
