"""The days of a problem, their working hours, and when a wait ends."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from erp_harness.core.agent import Wait
from erp_harness.instances.postgres.clock import business_hours
from erp_harness.problems.schedule import MOST_DAYS, TIME_OF_DAY

_UNTIL = re.compile(rf"(\d{{4}}-\d\d-\d\d)?(?:(?:^|[ T]){TIME_OF_DAY}(?::00)?)?")


class CannotWait(ValueError):
    """A wait is refused. The message is for the agent."""


class PastTheLastDay(CannotWait):
    pass


@dataclass(frozen=True)
class WorkingDays:
    """Days are counted from 1. All moments are in the company's time zone."""

    first: date
    count: int
    timezone: str

    @property
    def last(self) -> date:
        return self.date(self.count)

    def date(self, day: int) -> date:
        return self.first + timedelta(day - 1)

    def number(self, moment: datetime) -> int:
        return (moment.date() - self.first).days + 1

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.timezone))

    def at(self, day: int, when: time) -> datetime:
        return datetime.combine(self.date(day), when, ZoneInfo(self.timezone))

    def opening(self, day: int) -> datetime:
        return self.local(business_hours(self.date(day), self.timezone)[0])

    def closing(self, day: int) -> datetime:
        """An hour before the date changes here or in UTC, since the ERP goes by both."""
        last = business_hours(self.date(day), self.timezone)[1]
        return self.local(last + timedelta(hours=-1, microseconds=1))

    def end_of_wait(self, wait: Wait, now: datetime) -> datetime:
        """Give the moment within working hours at which a wait ends, or raise `CannotWait`."""
        asked = self._asked(wait, now)
        if asked <= now:
            raise CannotWait(f"It is {as_words(now)} already. Wait for a later time.")
        day = self.number(asked)
        day += day == self.number(now) and now >= self.closing(day)
        if day > self.count:
            raise self._too_long()
        return min(max(asked, self.opening(day)), self.closing(day))

    def _asked(self, wait: Wait, now: datetime) -> datetime:
        lengths = (wait.days, wait.hours, wait.minutes)
        if not all(type(each) in (int, float) and 0 <= each < math.inf for each in lengths):
            raise CannotWait("days, hours and minutes must be numbers, and not negative.")
        if wait.until is None and not any(lengths):
            return self.opening(self.number(now) + 1)
        if wait.until is None:
            if (minutes := (wait.days * 24 + wait.hours) * 60 + wait.minutes) > MOST_DAYS * 24 * 60:
                raise self._too_long()
            return now + timedelta(minutes=math.ceil(round(minutes, 6)))
        if any(lengths):
            raise CannotWait("Give either until, or days, hours and minutes.")
        return self._until(str(wait.until).strip(), now)

    def _until(self, text: str, now: datetime) -> datetime:
        day = None
        if match := text and _UNTIL.fullmatch(text):
            with suppress(ValueError):
                day = (date.fromisoformat(match[1] or str(now.date())) - self.first).days + 1
        if not match or day is None:
            examples = f'"{self.last}", "{self.last} 14:30" or "14:30"'
            raise CannotWait(f"Write until as {examples}, in the company's time zone.")
        if day > self.count:
            raise self._too_long()
        if day < 1:
            return now
        if match[2] is None:
            return self.opening(day)
        return self.at(day, time(int(match[2]), int(match[3])))

    def _too_long(self) -> CannotWait:
        end = as_words(self.closing(self.count))
        return PastTheLastDay(f"The work ends on {end}. Wait no longer than that, or finish.")


def as_words(moment: datetime) -> str:
    return f"{moment:%A, %Y-%m-%d %H:%M}"
