"""The three months, and the days on which they are closed."""

from datetime import date, timedelta

from ..company.days import month_end

START = date(2026, 1, 1)
CLOSINGS = {
    date(2026, 1, 31): date(2026, 2, 5),
    date(2026, 2, 28): date(2026, 3, 5),
    date(2026, 3, 31): date(2026, 4, 6),
}
"""Each month's last day, with the day on which it is closed."""
ENDS = tuple(CLOSINGS)
END, TODAY = ENDS[-1], CLOSINGS[ENDS[0]]
OLDEST_MAIL = date(2025, 6, 2)
"""A problem adds idle letters to the past, so that its sentences are no novelty in January."""
FIRST_MAIL, LAST_MAIL = date(2026, 1, 2), date(2026, 4, 3)


def closing(day: date) -> date:
    """The day of the close that covers a day. For April, that is the last one."""
    return CLOSINGS[min(month_end(day), END)]


def eve(day: date) -> date:
    """The last working day whose mail is in Odoo when this day's month is closed."""
    return min(closing(day) - timedelta(1), LAST_MAIL)


def days(first: date, last: date) -> list[date]:
    return [first + timedelta(n) for n in range((last - first).days + 1)]
