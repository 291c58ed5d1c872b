"""The company's calendar. Money is in whole cents throughout the simulation."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from random import Random
from typing import Any, TypeVar

_T = TypeVar("_T")

FIRST_DAY = date(2025, 1, 2)
LAST_DAY = date(2025, 12, 31)
"""The end of the past. What comes later belongs to a problem."""


class Unfit(Exception):
    """What was drawn does not fit what has happened already, so it must be drawn again."""


def one_of(draw: Random, choices: Sequence[_T]) -> _T:
    if not choices:
        raise Unfit
    return draw.choice(choices)


@contextmanager
def undone_if_unfit(lists: Sequence[list[Any]]) -> Iterator[None]:
    """End the block quietly on `Unfit`, and remove what it has added to these lists."""
    sizes = [len(each) for each in lists]
    try:
        yield
    except Unfit:
        for each, size in zip(lists, sizes, strict=True):
            del each[size:]


def later(day: date, workdays: int) -> date:
    """The day so many working days on, or back if the number is negative."""
    step = timedelta(1 if workdays > 0 else -1)
    for _ in range(abs(workdays)):
        day += step
        while day.weekday() > 4:
            day += step
    return day


def workdays(first: date, last: date) -> list[date]:
    days = (first + timedelta(n) for n in range((last - first).days + 1))
    return [day for day in days if day.weekday() < 5]


def some_day(draw: Random, first: date, last: date) -> date:
    return one_of(draw, workdays(first, last))


def month_end(day: date) -> date:
    return (day.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1)


def months() -> list[date]:
    """The first day of each month of the past."""
    return [date(FIRST_DAY.year, month, 1) for month in range(1, 13)]


# `strftime` would follow the machine's language.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def weekday(day: date) -> str:
    return _WEEKDAYS[day.weekday()]


def seen_from(today: date, day: date) -> str | None:
    """A nearby day without its date, such as "Tuesday of last week"."""
    if near := {-1: "yesterday", 1: "tomorrow"}.get((day - today).days):
        return near
    weeks = ((day - today).days - day.weekday() + today.weekday()) // 7
    week = {-1: "last", 0: "this", 1: "next"}.get(weeks)
    return f"{weekday(day)} of {week} week" if week else None


def month_name(day: date) -> str:
    return f"{_MONTHS[day.month - 1]} {day.year}"


def spelled(day: date, draw: Random | None = None) -> str:
    """A date in words. With `draw`, in one of the ways in which people write it."""
    month = _MONTHS[day.month - 1]
    ways = ("{d} {m} {y}", "{m} {d}, {y}", "{m:.3} {d}, {y}", "{d} {m:.3} {y}")
    return (draw.choice(ways) if draw else ways[0]).format(d=day.day, m=month, y=day.year)


def money(cents: int) -> str:
    return f"{cents / 100:,.2f}"
