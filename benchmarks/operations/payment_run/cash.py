"""The cash forecast, and news that changes what may be spent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from ..company.days import Unfit, later, money, some_day, spelled
from ..company.people import CHIEF_ACCOUNTANT
from ..company.records import ADVANCES, BankLine, Books, CustomerBooks, File, Part, serial
from .afterthoughts import NO_AFTERTHOUGHT, Afterthought
from .bills import LAST
from .position import NEXT_RUN, TODAY, Fact
from .story import Story

FLOOR = 5_000_000
FORECAST_DAY = date(2026, 1, 7)
_SINCE = (later(FORECAST_DAY, 1), LAST)
_PAYDAYS = (date(2026, 2, 6), date(2026, 2, 20))
_REGULAR = (
    ("Wages", _PAYDAYS[0], 48_000),
    ("Wages", _PAYDAYS[1], 48_000),
    ("Factory rent", date(2026, 2, 3), 14_200),
    ("Insurance and leases", date(2026, 2, 9), 4300),
    ("Electricity and telephone", date(2026, 2, 17), 5100),
    ("Sales tax", date(2026, 2, 19), 31_000),
    ("Company cards: all spending of December and January", date(2026, 2, 25), 24_000),
)
_EVENTS = (
    ("Forklift, on the day of delivery", "the arrival of our new lift truck"),
    ("Roof repairs, on the day that they begin", "the roofers' first day"),
    ("Trade fair stand, on the day that it is built", "the building of our exhibition booth"),
    ("Compressor, on the day of installation", "the hooking up of the new compressed-air unit"),
    ("Catalog photography, on the day of the shoot", "the photographer's day with our range"),
    ("Parking lot resurfacing, on the day that it begins", "the first day of the asphalt crew"),
    ("Delivery van, on the day of handover", "the handing over of our new vehicle"),
    ("Sprinkler overhaul, on the day that it begins", "the start on the fire-water pipes"),
)
"""What the forecast calls a payment, and what a colleague calls its occasion."""
_ROOMS = ("canteen", "library", "boardroom", "reception", "training room", "call center")


@dataclass(frozen=True)
class Row:
    label: str
    day: date
    cents: int
    """Negative for money that goes out."""
    teller: Books | None = None
    occasion: str = ""
    comment: str = ""

    @property
    def is_counted(self) -> bool:
        return TODAY <= self.day < NEXT_RUN


@dataclass
class Cash:
    story: Story
    customers: Sequence[CustomerBooks]
    rows: list[Row] = field(default_factory=list)
    deposits: list[tuple[CustomerBooks, BankLine]] = field(default_factory=list)

    def __post_init__(self) -> None:
        story, draw = self.story, self.story.draw
        for label, day, dollars in _REGULAR:
            self.rows.append(Row(label, day, -draw.randint(dollars * 90, dollars * 110)))
        expected = [(label, -1, story.office, occasion) for label, occasion in _EVENTS]
        for books, room in zip(self.customers, _ROOMS, strict=False):
            label = f"{books.customer.name}: deposit, on the day that we start on their {room}"
            expected.append((label, 1, books, story.common("fitting", room=room)))
        for number, (label, sign, teller, occasion) in enumerate(expected):
            day = story.day(("soon", "later")[number % 2])
            self.rows.append(Row(label, day, sign * self._sum(), teller, occasion))
        for books in self.customers[len(_ROOMS) :]:
            day, cents = some_day(draw, later(LAST, -5), later(LAST, -2)), self._sum()
            reference, name = serial(books.customer.number, day), books.customer.name
            parts = (Part("account", ADVANCES, cents),)
            self.deposits.append(
                (books, BankLine(day, cents, "CHECK DEPOSIT", reference, name, parts=parts))
            )

    def _sum(self) -> int:
        return self.story.draw.randrange(400_000, 1_400_000, 500)

    @property
    def expected(self) -> int:
        """What the forecast's table says of the days until the next run."""
        return sum(each.cents for each in self.rows if each.is_counted)

    def file_forecast(self) -> str:
        def table(sign: int) -> list[list[Any]]:
            own = sorted((e for e in self.rows if e.cents * sign > 0), key=lambda each: each.day)
            return [["Day", "Item", "USD"], *([e.day, e.label, _cell(e)] for e in own)]

        story, file = self.story, f"cash-forecast-{FORECAST_DAY}.xlsx"
        author = story.office.posts[CHIEF_ACCOUNTANT].holder(FORECAST_DAY)
        sheets = File(file, {"Out": table(-1), "In": table(1)})
        story.pen(story.office).write(FORECAST_DAY, author, story.common("forecast"), file=sheets)
        rows = "; ".join(f"{spelled(e.day)}, {e.label}, {money(e.cents)}" for e in self.rows)
        return f"{file}, filed on our own contact by the chief accountant, lists: {rows}."


def _cell(row: Row) -> Any:
    value = abs(row.cents) / 100
    return {"value": value, "comment": row.comment} if row.comment else value


def _rescheduled(cash: Cash, harmless: bool, sign: int, tail: Afterthought) -> Fact:
    story = cash.story
    row = story.pick([each for each in cash.rows if each.teller and each.cents * sign > 0])
    assert row.teller
    if harmless and story.draw.random() < 0.7:
        it = story.common("trifle_outlay" if sign < 0 else "trifle_receipt")
        day = story.day(story.draw.choice(("soon", "later")))
    else:
        stays = harmless or bool(tail.kind)
        it, day = row.occasion, story.day("soon" if row.is_counted == stays else "later")
    if tail.kind and (tail.day(day) <= TODAY or (tail.day(day) < NEXT_RUN) == row.is_counted):
        raise Unfit
    if it == row.occasion:
        story.once("row", row.label)
    gist = story.words("rescheduled", it=it, day=day) + tail.words
    _, source = story.report(row.teller, gist, _SINCE)
    sources = (source, *tail.explained(day), f'This is about the forecast\'s "{row.label}".')
    change = -row.cents if row.is_counted else row.cents
    return Fact(
        "outlay" if sign < 0 else "receipt", sources, cash=change, misread=tail.misread("outlay")
    )


def outlay(cash: Cash, harmless: bool, tail: Afterthought = NO_AFTERTHOUGHT) -> Fact:
    return _rescheduled(cash, harmless, -1, tail)


def receipt(cash: Cash, harmless: bool) -> Fact:
    return _rescheduled(cash, harmless, 1, NO_AFTERTHOUGHT)


def bonus(cash: Cash, harmless: bool) -> Fact:
    story, draw = cash.story, cash.story.draw
    count, cents, crew = (
        draw.randint(9, 19),
        draw.randrange(30_000, 60_000, 2500),
        story.common("crew"),
    )
    story.once("bonus", crew)
    figures = {"count": count, "amount": f"${money(cents)}", "day": _PAYDAYS[harmless]}
    gist = story.words("bonus", crew=crew, **figures)
    _, source = story.instruct(story.office, CHIEF_ACCOUNTANT, gist, _SINCE)
    return Fact("bonus", (source,), cash=-count * cents)


def check(cash: Cash, harmless: bool, tail: Afterthought = NO_AFTERTHOUGHT) -> Fact:
    """A check was written by hand, and nobody entered it."""
    story, cents = cash.story, cash.story.draw.randrange(300_000, 800_000, 500)
    book, payee = story.common("other_book" if harmless else "our_book"), story.common("payee")
    story.once("check", payee)
    gist = story.words("check", book=book, payee=payee, amount=f"${money(cents)}") + tail.words
    _, source = story.report(story.office, gist, (later(LAST, -12), LAST))
    sources = (source, *tail.explained(cents=cents), "Neither Odoo nor the bank shows this check.")
    return Fact(
        "check", sources, cash=-tail.cents(cents), misread=tail.misread("check", cash=-cents)
    )


def floor(cash: Cash, harmless: bool) -> Fact:
    story = cash.story
    cents = FLOOR + story.draw.choice((-1, 1)) * story.draw.randrange(500_000, 1_500_000, 50_000)
    gist = story.words("floor", amount=f"${money(cents)}")
    fate = "unauthorized" if harmless else "counts"
    story.once("floor", str(story.draw.randrange(3)) if harmless else "")
    _, source = story.instruct(story.office, CHIEF_ACCOUNTANT, gist, _SINCE, fate)
    return Fact("floor", (source,), cash=FLOOR - cents)


def bounced(cash: Cash, harmless: bool) -> Fact:
    """A customer's check is in the bank's balance, and will come back."""
    story = cash.story
    books, line = story.pick(cash.deposits)
    story.once("bounced", line.text)
    it = story.common("trifle_bounced" if harmless else "their_check")
    _, source = story.report(books, story.words("bounced", it=it), (later(line.day, 1), LAST))
    about = f"This is about the bank line {line.text}, of {money(line.amount)}."
    return Fact("bounced", (source, about), cash=-line.amount)


def comment(cash: Cash, harmless: bool) -> Fact:
    """A comment on a cell of the forecast adds to its amount."""
    story = cash.story
    row = story.pick([e for e in cash.rows if not e.teller and e.is_counted != harmless])
    if row.comment or row.label == "Wages":
        raise Unfit
    cents = story.draw.randrange(300_000, 700_000, 500)
    text = story.common("comment", amount=f"${money(cents)}")
    cash.rows[cash.rows.index(row)] = Row(row.label, row.day, row.cents, comment=text)
    return Fact("comment", (f'The forecast\'s comment on "{row.label}": "{text}"',), cash=-cents)


KINDS: Mapping[str, Callable[[Cash, bool], Fact]] = {
    each.__name__: each for each in (outlay, receipt, bonus, check, floor, bounced, comment)
}
