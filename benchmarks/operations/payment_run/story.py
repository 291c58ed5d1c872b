"""Holds a run's story while it is drawn, and writes its news as letters and remarks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random
from typing import TypeVar

from ..company.days import Unfit, later, month_name, one_of, some_day, spelled, workdays
from ..company.letters import OWN_RECORD, TANGLED, Pen, Style
from ..company.people import ACCOUNT_MANAGER, FIRST_HOLDERS, STAFF, Person, Post
from ..company.prose import Voice, capitalized
from ..company.records import Books, Letter, Place
from ..rules.authority import Authority, Notes, cited
from .bills import FIRST, LAST, Bill, Firm
from .position import NEXT_RUN, TODAY, Fact

_T = TypeVar("_T")
NEW_YEAR = date(2026, 1, 2)
_STRUCTURES = 2
"""How many of a purpose's phrases one story uses, so that each recurs as idle talk does."""


@dataclass(frozen=True)
class Remark:
    """Words on a record, outside its chatter."""

    field: str
    """`activity`, or the name of a field."""
    place: Place
    day: date
    text: str


@dataclass
class Story:
    say: Voice
    style: Style
    office: Books
    firms: list[Firm]
    bills: list[Bill]
    facts: list[Fact] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    decided: list[Bill] = field(default_factory=list)
    """The bills that a fact is about. No other news names them."""
    told: set[tuple[str, str]] = field(default_factory=set)
    _phrases: dict[str, list[str]] = field(default_factory=dict)

    @property
    def draw(self) -> Random:
        return self.say.draw

    @property
    def unpaid(self) -> list[Bill]:
        return [each for each in self.bills if not each.paid_on]

    def pick(self, choices: Sequence[_T]) -> _T:
        return one_of(self.draw, choices)

    def once(self, topic: str, subject: str) -> None:
        """Allow one piece of news on each topic and subject, so that none overrules another."""
        if (topic, subject) in self.told:
            raise Unfit
        self.told.add((topic, subject))

    def reserve(self, bills: Sequence[Bill]) -> None:
        if not bills or any(each in self.decided for each in bills):
            raise Unfit
        self.decided += bills

    def words(self, purpose: str, **values: object) -> str:
        if purpose not in self._phrases:
            self._phrases[purpose] = self.draw.sample(
                bank := self.say.bank(f"payment_run_{purpose}"), min(_STRUCTURES, len(bank))
            )
        return capitalized(self.say.fill(self.draw.choice(self._phrases[purpose]), **values))

    def common(self, purpose: str, **values: object) -> str:
        return self.say(f"payment_run_{purpose}", **values)

    def day(self, when: str, written: date = FIRST) -> date:
        """A day that is `past` but after the writing, `soon`, or `later` than the next run."""
        first, last = {
            "past": (later(written, 1), later(TODAY, -2)),
            "soon": (later(TODAY, 1), later(NEXT_RUN, -2)),
            "later": (later(NEXT_RUN, 1), NEXT_RUN + timedelta(14)),
        }[when]
        return some_day(self.draw, first, last)

    def describe(self, bill: Bill, with_firm: bool = False, by_day: bool = False) -> str:
        """The delivery or the work that a bill is for, in words that fit no other."""
        month = [e for e in self.bills if e.firm is bill.firm and e.day.month == bill.day.month]
        ways = ["by_day", "by_job", "by_job", *["by_count"] * (not bill.firm.is_service)]
        ways += ["by_month"] * (bill is month[0])
        noun = "job" if bill.firm.is_service else self.common("noun")
        return self.common(
            "by_day" if by_day else self.draw.choice(ways),
            noun=f"{bill.firm.name} {noun}" if with_firm else noun,
            day=bill.day,
            job=bill.job,
            count=bill.item.quantity,
            product=bill.item.product.name,
            month=month_name(bill.day),
        )

    def pen(self, books: Books) -> Pen[Books]:
        return Pen(books, self.say, self.style, FIRST, LAST)

    def post(self, books: Books, name: str) -> Post:
        return books.posts.get(name) or self.office.posts[name]

    def write(
        self,
        books: Books,
        author: Callable[[date], Person],
        gist: str,
        days: tuple[date, date],
        place: Place | None = None,
    ) -> Letter:
        """Write on one of the days on which the author has not yet written."""
        choices = workdays(*days)
        for day in self.draw.sample(choices, min(4, len(choices))):
            try:
                return self.pen(books).write(day, author(day), gist, place=place)
            except Unfit:
                continue
        raise Unfit

    def report(self, books: Books, gist: str, days: tuple[date, date]) -> tuple[date, str]:
        """Let anybody at a firm tell of something. Return the day, and the evidence."""
        post = next(iter(books.posts.values()))
        letter = self.write(books, lambda day: self.draw.choice(post.present(day)), gist, days)
        return letter.day, cited(letter)

    def note(
        self,
        bill: Bill,
        gist: Callable[[bool], str],
        days: tuple[date, date],
        is_letter: bool = False,
    ) -> tuple[date, str]:
        """Let a colleague tell of a bill's goods or work, in any place that comes to hand.

        `gist` is told whether it must name the firm.
        """
        books, author = bill.firm.books, self.draw.choice(STAFF)
        own = books.supplier.record
        chatters = [("", each) for each in (own, own, bill.place, OWN_RECORD, OWN_RECORD)]
        fields = [("narration", bill.place), ("activity", bill.place), ("comment", own)]
        where, place = self.draw.choice(chatters if is_letter else chatters + fields)
        if self.style is TANGLED and not (is_letter or self.remarks):
            # The first remark is a deciding one, and so every hard story has one of those here.
            where, place = "activity", bill.place
        text = gist(place is OWN_RECORD)
        if where:
            return self.remark(where, place, text, some_day(self.draw, *days))
        # The past's withdrawals on our own record might otherwise seem to mean this note.
        first = max(days[0], NEW_YEAR) if place is OWN_RECORD else days[0]
        letter = self.write(books, lambda _: author, text, (first, days[1]), place)
        return letter.day, cited(letter)

    def remark(self, where: str, place: Place, text: str, day: date) -> tuple[date, str]:
        signed = f"{self.draw.choice(STAFF).name}, {spelled(day)}: {text}"
        self.remarks.append(Remark(where, place, day, signed))
        return day, f'In the {where} of {place.title} ({place.model}): "{signed}"'

    def instruct(
        self, books: Books, name: str, gist: str, days: tuple[date, date], fate: str = "counts"
    ) -> tuple[date, str]:
        """Write an instruction that `counts`, or is `unauthorized` or `withdrawn`.

        One that counts may be an outsider's that was confirmed, unless its fate is `plain`.
        """
        pen, post = self.pen(books), self.post(books, name)
        is_confirmed = fate == "counts" and books is not self.office and self.draw.random() < 0.15
        is_entitled = fate != "unauthorized" and not is_confirmed
        letter = self.write(books, lambda day: pen.author(post, day, is_entitled), gist, days)
        try:
            if is_confirmed or fate == "withdrawn":
                day = some_day(self.draw, later(letter.day, 1), min(later(letter.day, 8), LAST))
                pen.judge(letter, day, pen.author(post, day, True), stands=is_confirmed)
        except Unfit:
            books.letters.remove(letter)
            raise
        notes, holders = Notes(), books if name == ACCOUNT_MANAGER else self.office
        authority = Authority(name, holders.letters, notes, FIRST_HOLDERS.get(name))
        counts = authority.since(letter, books.letters, TODAY) is not None
        assert counts == (fate in ("counts", "plain")), notes.facts
        return letter.day, " Then ".join(notes.facts)


def meaning(bills: Sequence[Bill]) -> str:
    """A line of evidence that says which bills a description fits."""
    return "This is about " + ", ".join(f"{e.number} of {e.firm.name}" for e in bills) + "."
