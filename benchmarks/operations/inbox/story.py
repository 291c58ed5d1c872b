"""What a kind of exception writes with: the firms, their pens, and the places for news."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import date
from random import Random
from typing import Any

from ..company.catalogue import FOR_SALE, Product
from ..company.days import Unfit, later, some_day, spelled, undone_if_unfit, workdays
from ..company.letters import OWN_RECORD, Pen
from ..company.people import CONTACT, STAFF, Person, is_colleague
from ..company.prose import Voice
from ..company.records import Books, CustomerBooks, File, Letter, Place, Site
from .orders import EVE, FIRST, WEEK, Bar, Line, Thread

SALES, OTHER_STAFF = STAFF[-2:], STAFF[:-2]
EARLY = date(2026, 2, 13)
"""The last day for news that later letters of the backlog are to follow."""
UNFILED = Place("", "", "")
GOODS = tuple(dict.fromkeys(each.goods for each in FOR_SALE))


@dataclass(frozen=True)
class Memo:
    """News that somebody has typed into a record, and not filed as a letter."""

    spot: str
    """`contact`, or one of an order's `note`, `line`, `transfer` and `activity`."""
    key: str
    """The contact's key, or the order's number."""
    day: date
    text: str


@dataclass
class Firm:
    pen: Pen[CustomerBooks]
    threads: list[Thread] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)
    """Goods, names and matters that are in use, so that no two pieces of news compete."""

    @property
    def people(self) -> list[Person]:
        return self.pen.books.posts[CONTACT].present(FIRST)

    def take(self, *matters: str) -> None:
        if any(each in self.taken for each in matters):
            raise Unfit
        self.taken += matters

    def unused(self, options: Sequence[str]) -> str:
        if not (free := [each for each in options if each not in self.taken]):
            raise Unfit
        return self.pen.draw.choice(free)

    def new_name(self, pool: str) -> str:
        self.take(name := self.unused(self.pen.say.bank(f"inbox_{pool}")))
        return name


@dataclass
class World:
    say: Voice
    firms: list[Firm]
    office: Pen[Books]
    scattered: float
    """The share of the backlog's news that lies in records' fields and in attachments."""
    bars: list[Bar] = field(default_factory=list)
    memos: list[Memo] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    cartons: dict[str, tuple[int, int, str]] = field(default_factory=dict)
    """By goods: the pieces that the product's notes give, those that count, and any source."""

    @property
    def threads(self) -> list[Thread]:
        return [thread for firm in self.firms for thread in firm.threads]

    def attempt(self) -> AbstractContextManager[None]:
        """Take back all that was added, if it turns out not to fit."""
        lists: list[list[Any]] = [self.bars, self.memos, self.office.books.letters]
        lists += [own for f in self.firms for own in (f.threads, f.taken, f.pen.books.letters)]
        return undone_if_unfit(lists)


def write(
    pen: Pen[Books],
    authors: Sequence[Person],
    days: Sequence[date],
    gist: str,
    place: Place | None = None,
    void: bool = False,
) -> Letter:
    """Let one of the authors write on one of the days."""
    busy = [(each.day, each.author) for each in pen.books.letters if each.day >= FIRST]
    authors = [each for each in authors if each.name not in gist]
    for day in pen.draw.sample(days, len(days)):
        if free := [each for each in authors if (day, each) not in busy]:
            return pen.write(day, pen.draw.choice(free), gist, place=place, void=void)
    raise Unfit


def cited(letter: Letter, where: str = "") -> str:
    firm = "our colleague" if is_colleague(letter.author) else letter.author.email.split("@")[1]
    where = where or f"filed on {letter.place.title}"
    return f'{letter.author.name} ({firm}), {spelled(letter.day)}, {where}: "{letter.gist}"'


def span(say: Voice, days: Sequence[date]) -> str:
    if len(days) == 1:
        return say("inbox_one_day", day=days[0])
    return say("inbox_span", first=days[0], last=days[-1], count=len(days))


def window(draw: Random, covering: date | None) -> list[date]:
    """Some days in a row, which include this one, or else lie outside the week."""
    if covering:
        return workdays(later(covering, -draw.randint(0, 2)), later(covering, draw.randint(0, 2)))
    if draw.random() < 0.5:
        last = some_day(draw, date(2026, 1, 28), EVE)
        return workdays(later(last, -draw.randint(0, 4)), last)
    first = later(WEEK[-1], draw.randint(1, 12))
    return workdays(first, later(first, draw.randint(0, 4)))


def plural(product: Product) -> str:
    return f"{finish(product)} {product.goods}"


def finish(product: Product) -> str:
    return product.name.split()[0]


def finishes(goods: str) -> tuple[Product, ...]:
    return tuple(each for each in FOR_SALE if each.goods == goods)


def listed(lines: Sequence[Line]) -> str:
    return " and ".join(f"{each.quantity} {plural(each.product)}" for each in lines)


@dataclass
class Story:
    """One exception to one order. If it is not real, it is told so that it changes nothing."""

    world: World
    firm: Firm
    thread: Thread
    is_real: bool
    what: str = ""
    where: str = ""
    """The words for the goods and the address in the order, if they are not the plain ones."""
    afterthought: str = ""
    """The purpose of a sentence that follows the next thing said, and changes it."""
    is_void: bool = False
    """Whether the next letter takes back what it has just said."""
    sources: list[str] = field(default_factory=list)

    @property
    def draw(self) -> Random:
        return self.world.say.draw

    @property
    def line(self) -> Line:
        return (self.thread.lines() or self.thread.asked)[0]

    @property
    def goods(self) -> str:
        return self.line.product.goods

    @property
    def site(self) -> Site:
        return self.line.site

    @property
    def next_day(self) -> date:
        """The first day on which a letter may speak of the order."""
        return later(self.thread.placed, 1)

    def other_site(self) -> Site:
        return self.draw.choice([e for e in self.thread.customer.sites if e != self.site])

    def window(self) -> list[date]:
        return window(self.draw, self.line.day if self.is_real else None)

    def it(self, thread: Thread | None = None) -> str:
        """The order, mostly without its number."""
        thread = thread or self.thread
        way = self.draw.choice(("number", "goods", "goods", "project", "project", "buyer"))
        return self.world.say(
            f"inbox_by_{way}",
            number=thread.number,
            goods=thread.asked[0].product.goods,
            project=thread.project,
            buyer=thread.buyer.name,
        )

    def words(self, purpose: str, **values: object) -> str:
        purposes, self.afterthought = filter(None, (purpose, self.afterthought)), ""
        gist = " ".join(self.world.say.sentence(f"inbox_{each}", **values) for each in purposes)
        # After two sentences, it would be unclear how much is taken back.
        return self.words(purpose, **values) if self.is_void and ". " in gist else gist

    def tell(
        self,
        purpose: str,
        since: date = FIRST,
        until: date = EVE,
        by: Sequence[Person] = (),
        **values: object,
    ) -> date:
        """Have it said on one of these days, by default by somebody other than the buyer."""
        firm, draw, customer = self.firm, self.draw, self.firm.pen.books.customer
        known = {"site": self.site.name, "goods": self.goods, "firm": customer.name}
        gist = self.words(purpose, **known | values)
        by = by or [each for each in firm.people if each != self.thread.buyer]
        place = None
        if is_colleague(by[0]) and draw.random() < 2 * self.world.scattered:
            other = draw.choice(self.world.firms).pen.books.customer.records[0]
            place = draw.choice((OWN_RECORD, other))
        letter = write(firm.pen, by, workdays(since, until), gist, place, self.is_void)
        self.is_void = False
        is_scattered = letter.day <= EVE and draw.random() < self.world.scattered
        where = draw.choice((self._enclose, self._jot))(letter) if is_scattered else ""
        self.sources.append(cited(letter, where))
        return letter.day

    def _enclose(self, letter: Letter) -> str:
        say, paragraphs = self.world.say, letter.talk.around(letter.gist, "", letter.day)
        name = f"{say('inbox_file')}-{letter.day}.pdf"
        file, text = File(name, "\n\n".join(paragraphs[1:-2])), say.sentence("inbox_enclosed")
        filed = replace(letter, subject=say("subject"), text=text, file=file)
        self.firm.pen.books.letters[-1] = filed
        return f"in {name} on {letter.place.title}"

    def _jot(self, letter: Letter) -> str:
        # The letter stays unfiled, and keeps its author from writing another on that day.
        self.firm.pen.books.letters[-1] = replace(letter, place=UNFILED, file=File("", ""))
        thread, customer = self.thread, self.firm.pen.books.customer
        cards = {customer.records[0].key: customer.name}
        if self.site in customer.sites:
            cards[self.site.key] = f"{customer.name}, {self.site.name}"
        key = self.draw.choice(list(cards))
        spot, where = "contact", f"in the internal notes of {cards[key]}"
        is_open = thread.is_entered and thread.customer == customer and letter.day > thread.placed
        if is_open and self.draw.random() < 0.7:
            spot, key = self.draw.choice(("note", "line", "transfer", "activity")), thread.number
            where = f"typed on the order {key} ({spot})"
        said = {"person": letter.author.name, "day": letter.day, "words": letter.gist}
        self.world.memos.append(Memo(spot, key, letter.day, self.world.say("inbox_memo", **said)))
        return where

    def ask(self, **changes: Any) -> None:
        """Make the order one of a single line, changed in this way."""
        self.thread.asked = (replace(self.thread.asked[0], **changes),)

    def revise(self, day: date, lines: Sequence[Line]) -> None:
        if self.is_real:
            self.thread.revisions.append((day, tuple(lines)))

    def revise_all(self, since: date, **changes: Any) -> None:
        self.revise(since, [replace(each, **changes) for each in self.thread.lines()])

    def revise_first(self, since: date, **changes: Any) -> None:
        self.revise(since, [replace(self.line, **changes), *self.thread.lines()[1:]])

    def bar(self, days: Sequence[date], **scope: Any) -> None:
        if self.is_real:
            self.world.bars.append(Bar(days, tuple(self.sources), **scope))
