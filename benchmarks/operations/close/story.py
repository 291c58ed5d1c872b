"""Chooses who tells a piece of news, when, where and in what words, and notes it as evidence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from random import Random
from typing import Any, TypeVar

from ..company.days import (
    Unfit,
    later,
    one_of,
    seen_from,
    spelled,
    undone_if_unfit,
    weekday,
    workdays,
)
from ..company.letters import OWN_RECORD, Pen, Style
from ..company.people import (
    ACCOUNT_MANAGER,
    FIRST_HOLDERS,
    PURCHASING_MANAGER,
    STAFF,
    Person,
    is_colleague,
)
from ..company.prose import Voice
from ..company.records import Books, Letter, Place, SupplierBooks
from ..rules.authority import Authority, cited
from .periods import END, FIRST_MAIL, LAST_MAIL, OLDEST_MAIL, eve
from .records import Dealings, Jotting

_T = TypeVar("_T")
NUMBERS = "no one two three four five six seven eight nine ten eleven twelve"


@dataclass(frozen=True)
class Source:
    """A letter that is yet to be written."""

    own: Dealings
    day: date
    author: Person
    place: Place | None = None
    is_old: bool = False
    """Whether it is idle talk of the year before."""

    @property
    def is_elsewhere(self) -> bool:
        return self.place not in (None, self.own.supplier.record)


@dataclass
class Story:
    say: Voice
    style: Style
    office: Books
    suppliers: list[Dealings]
    customers: Sequence[Place]
    shut: list[date] = field(default_factory=list)
    """The days on which the plant did not open."""

    @property
    def draw(self) -> Random:
        return self.say.draw

    def pick(self, among: Sequence[_T]) -> _T:
        return one_of(self.draw, among)

    def of_trade(self, *trades: str) -> Dealings:
        return self.pick([each for each in self.suppliers if each.trade in trades])

    def day(self, first: date = date(2026, 1, 6), last: date = END) -> date:
        """A day on which the plant was open."""
        return self.pick([each for each in workdays(first, last) if each not in self.shut])

    def after(self, day: date, by: date | None = None) -> date:
        """When something is reported: soon, and in time for the close of its month."""
        return self.day(later(day, 1), min(later(day, 7), by or eve(day)))

    def before(self, day: date) -> date:
        """When something is announced, which may be many weeks ahead."""
        return self.day(max(FIRST_MAIL, later(day, -40)), later(day, -3))

    def attempt(self, event: Callable[[], object]) -> bool:
        """Play an event until it fits. Events must change the truth last of all."""
        for _ in range(60):
            logs: list[list[Any]] = [
                log for e in self.suppliers for log in (e.books.letters, e.jottings, e.notes.facts)
            ]
            with undone_if_unfit(logs):
                event()
                return True
        return False

    def pen(
        self, own: Dealings, last: date = LAST_MAIL, first: date = FIRST_MAIL
    ) -> Pen[SupplierBooks]:
        return Pen(own.books, self.say, self.style, first, last)

    def supplier(self, own: Dealings, day: date) -> Source:
        return Source(own, day, self.draw.choice(own.books.posts[ACCOUNT_MANAGER].present(day)))

    def colleague(
        self, own: Dealings, day: date, author: Person | None = None, strays: bool = True
    ) -> Source:
        """A note that `strays` may lie on another firm's record, and must then name its own."""
        places = [own.supplier.record, OWN_RECORD]
        if strays and self.style.misfiled:
            places += [self.draw.choice(self.customers), own.supplier.neighbour]
        return Source(own, day, author or self.draw.choice(STAFF), self.draw.choice(places))

    def anybody(self, own: Dealings, day: date, strays: bool = True) -> Source:
        if self.draw.random() < 0.4:
            return self.supplier(own, day)
        return self.colleague(own, day, strays=strays)

    def buyer(self, own: Dealings, day: date, has_authority: bool) -> Source:
        post = self.office.posts[PURCHASING_MANAGER]
        return self.colleague(own, day, self.pen(own).author(post, day, has_authority))

    def firm(self, source: Source) -> str:
        """The supplier as a colleague calls it."""
        person = self.draw.choice(source.own.people)
        if self.style.misfiled and self.draw.random() < 0.5:
            return self.say("close_firm_of", person=person.name)
        return source.own.supplier.name

    def whose(self, source: Source, thing: str) -> str:
        """A thing with its supplier, unless the author or the place tells that."""
        return f"{thing} from {self.firm(source)}" if source.is_elsewhere else thing

    def dated(self, source: Source, day: date) -> str:
        """A day as the letter's author would put it, without a preposition."""
        ways = [spelled(day, self.draw), f"{weekday(day)} {spelled(day)[:-5]}"]
        near = seen_from(source.day, day)
        if near and self.style.misfiled and source.day.weekday() < 5:
            ways += [near] * 3
        return self.draw.choice(ways)

    def when(self, source: Source, day: date) -> str:
        words = self.dated(source, day)
        return words if words in ("yesterday", "tomorrow") else f"on {words}"

    def number(self, count: int) -> str:
        return dict(enumerate(NUMBERS.split())).get(count, str(count))

    def sentence(self, source: Source, purpose: str, **values: object) -> str:
        """`when` becomes a day with its preposition, and other dates become plain days."""
        words = {
            name: (self.when if name == "when" else self.dated)(source, value)
            if isinstance(value, date)
            else value
            for name, value in values.items()
        }
        own = source.own.people
        people = STAFF if is_colleague(source.author) else own
        person = self.draw.choice([each for each in people if each != source.author])
        text = self.say.sentence(f"close_{purpose}", **{"person": person.name, **words})
        return re.sub(r"\bon (yesterday|tomorrow)", r"\1", text)

    def write(self, source: Source, text: str) -> Letter:
        pen = self.pen(source.own, first=OLDEST_MAIL if source.is_old else FIRST_MAIL)
        return pen.write(source.day, source.author, text, place=source.place)

    def leave(self, source: Source, text: str, odd: float) -> str:
        """Put news in a letter, or with the chance `odd` elsewhere. Give the words that cite it."""
        own = source.own
        # A supplier's letter may be withdrawn by its day, so each must be on file by itself.
        if not (self.style.misfiled and is_colleague(source.author)) or self.draw.random() > odd:
            return cited(self.write(source, text))
        start = f"{weekday(source.day):.3} {spelled(source.day)}, {source.author.name}"
        if source.place == own.supplier.record and not source.is_old:
            return f'{start}, {self._jot(source, text)}: "{text}"'
        return f'{start}, {self._forward(source, text)}: "{text}"'

    def _jot(self, source: Source, text: str) -> str:
        """Activities lie on a bill, since the role cannot see those on a contact."""
        if not FIRST_MAIL <= source.day <= LAST_MAIL:
            raise Unfit
        own, person = source.own, self.draw.choice(source.own.people)
        bill = max(own.books.documents.values(), key=lambda each: each.day)
        cards = (own.supplier.record, Place("res.partner", person.key, person.name))
        place = self.draw.choice((*cards, *[Place("account.move", bill.key, bill.number)] * 3))
        signed = f"{source.author.name}, {spelled(source.day)}: {text}"
        own.jottings.append(jotting := Jotting(source.day, place, signed))
        return f"in {'an activity on' if jotting.is_activity else 'the notes of'} {place.title}"

    def _forward(self, source: Source, text: str) -> str:
        """The letter was never filed, but a colleague's note of the same day quotes it."""
        letters, original = source.own.books.letters, self.write(source, "")
        colleague = self.draw.choice([each for each in STAFF if each != source.author])
        note = self.write(replace(source, author=colleague), "")
        letters[-2:] = [replace(note, quoted=replace(original, text=text, gist=text))]
        return f"quoted under a note by {colleague.name} of that day, filed on {note.place.title}"

    def tell(self, source: Source, purpose: str, about: str = "", **values: object) -> None:
        """Report a fact. `about` says for the evidence which record is meant."""
        text = self.sentence(source, purpose, **values)
        source.own.notes.add(self.leave(source, text, odd=0.25))
        self._explain(source.own, about)

    def decide(self, source: Source, purpose: str, about: str = "", **values: object) -> None:
        """Let a colleague say what only our purchasing manager may."""
        letter = self.write(source, self.sentence(source, purpose, **values))
        first = FIRST_HOLDERS[PURCHASING_MANAGER]
        Authority(PURCHASING_MANAGER, self.office.letters, source.own.notes, first).backs(letter)
        self._explain(source.own, about)

    def concede(
        self, source: Source, by: date, purpose: str, about: str = "", **values: object
    ) -> bool:
        """Let a supplier give something up, with a last word `by` a day. Say if that counts."""
        books = source.own.books
        pen, post = self.pen(source.own, by), books.posts[ACCOUNT_MANAGER]
        text = self.sentence(source, purpose, **values)
        letter, switches = pen.instruct(post, source.day, text, None, pause=4)
        authority = Authority(ACCOUNT_MANAGER, books.letters, source.own.notes)
        authority.since(letter, books.letters, date.max)
        self._explain(source.own, about)
        return switches[-1][1]

    def _explain(self, own: Dealings, about: str) -> None:
        if about:
            own.notes.facts[-1] += f" This is about {about}."
