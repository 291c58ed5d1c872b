"""Draws a problem: a world, its plot, and all the letters that tell it or only seem to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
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
from .echoes import echoes
from .mailroom import Mailroom
from .news import LAST, LAST_YEAR, LATE, NEW_YEAR, OCCASIONS, News, Saying, Scene, since
from .plot import KINDS, LASTING, REPORTS, THEMES, WISHES, Fact, Kind, Plot, occasioned
from .quotations import Quotation
from .start import first_world, quoted
from .world import TODAY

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
    twists: int = 0
    """How often each way of correcting or undoing news in idle-sounding words is used."""
    repeated: tuple[Kind, ...] = ()


LEVELS = {
    "hard": Level("hard", TANGLED, 48, len(KINDS), 3, 170, 650, 900, 0.14, 2, LASTING),
    "medium": Level("medium", MIXED, 26, 14, 3, 35, 100, 250, 0.05),
    "easy": Level("easy", PLAIN, 14, 4, 2, 5, 0, 30, 0),
}


@dataclass(frozen=True)
class Story:
    company: Company
    scene: Scene
    facts: Sequence[Fact]
    rumors: Sequence[Fact]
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
            draw.shuffled(OCCASIONS),
        )
        say = Voice(draw.split, draw)
        names = (*suppliers, *customers, carrier.supplier.name, COMPANY)
        pens = {
            name: Pen(books.copy(), say, self.level.style, LAST_YEAR[0], LAST)
            for name, books in zip(names, (*sellers, *buyers, carrier, company.office), strict=True)
        }
        self.mail = Mailroom(say, pens, first, self.level.copied)
        self.plot = Plot(self.scene, self.level.sales // 8 + 1)

    def story(self) -> Story:
        draw, level, scene, plot = self.draw, self.level, self.scene, self.plot
        kinds = draw.sample(KINDS, level.kinds) + draw.choices(THEMES[draw.case], k=level.themed)
        plot.unfold(draw.shuffled([*kinds, *level.repeated]))
        self._post_notices()
        quotations = {name: self._quote(name) for name in scene.suppliers}
        self._tell_facts()
        rumors = list(self._rumors())
        scene.is_aimed = False
        for _ in range(level.decoys):
            self._mislead()
        self.mail.chat(level.idle, scene.occasion)
        echoed = self.mail.phrased.copy() if level.twists else []
        for _ in range(level.settled):
            self._look_back()
        self.mail.letters += echoes(self.mail, self.company, echoed, scene.occasion)
        letters, pens = self.mail.letters, self.mail.pens
        return Story(self.company, scene, plot.facts, rumors, quotations, letters, pens)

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
        own = [f for f in self.plot.facts if f.news.is_proviso and f.news.saying.firm == seller]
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

    def _tell_facts(self) -> None:
        untold = [each for each in self.plot.facts if not each.letters]
        figures = [each for each in untold if each.matters and each.news.saying.figure]
        for fact in self.draw.shuffled(figures)[: self.level.twists]:
            fact.news = replace(fact.news, saying=fact.news.saying.misstated(self.draw))
        for fact in untold:
            news = fact.news
            fact.letters += self.mail.tell(news, self.level.style is not PLAIN)
            if news.background:
                fact.letters.append(self.mail.send(news.background))
            if news.notice:
                fact.letters.append(self.scene.notices[news.notice])

    def _rumors(self) -> Iterator[Fact]:
        mail = self.mail
        for _ in range(self.level.twists):
            for kind, tell in (
                (occasioned, mail.tell_of_lost_occasion),
                (self.draw.choice(WISHES), mail.tell_and_repent),
                (self.draw.choice(REPORTS), mail.tell_by_impostor),
            ):
                if rumor := self.plot.rumor(kind):
                    yield replace(rumor, letters=tell(rumor.news))

    def _mislead(self) -> None:
        """Tell news that changes nothing. A draw whose topics are taken is passed over."""
        news = self._decoy()
        if news is None or self._disturbs(news):
            return
        if news.is_quotable and not self.plot.topics.isdisjoint(news.topics):
            days = (date(2026, 1, 9), later(self.scene.quoted_on[news.saying.firm], -1))
            self.mail.send(replace(news.saying, days=days))
            return
        self.plot.topics.update(news.topics)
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
        lasting = (each.news for each in self.plot.facts if not each.news.is_quotable)
        return any(topic in each.topics for each in lasting for topic in news.topics)

    def _decoy(self) -> News | None:
        drawn, taken = self.plot.drawn(self.draw.choice(KINDS)), self.plot.topics
        return next((e for e in drawn if e.is_quotable or taken.isdisjoint(e.topics)), None)
