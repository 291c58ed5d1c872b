"""Letters of the week that change an order. Each is given the last day before it is too late."""

from datetime import date

from ..company.days import Unfit, later, some_day
from .orders import WEEK
from .story import Story


def _say(story: Story, purpose: str, until: date, **values: object) -> date:
    since = max(WEEK[0], story.next_day, later(until, -story.draw.randint(0, 2)))
    return story.tell(purpose, since, until, [story.thread.buyer], it=story.it(), **values)


def more(story: Story, until: date) -> None:
    count = story.draw.randint(2, 6)
    day = _say(story, "more", until, count=count)
    story.revise_first(day, quantity=story.line.quantity + count)


def fewer(story: Story, until: date) -> None:
    if story.line.quantity < 5:
        raise Unfit
    count = story.draw.randint(2, 3)
    day = _say(story, "fewer", until, count=count)
    story.revise_first(day, quantity=story.line.quantity - count)


def other_day(story: Story, until: date) -> None:
    wanted = later(until, story.draw.choice((-1, 1, 2, 5)))
    if wanted == story.line.day:
        raise Unfit
    story.revise_all(_say(story, "other_day", min(until, wanted), day=wanted), day=wanted)


def other_site(story: Story, until: date) -> None:
    story.firm.take("address")
    site = story.other_site()
    story.revise_all(_say(story, "other_site", until, other=site.name), site=site)


def cancelled(story: Story, until: date) -> None:
    story.revise(_say(story, "cancelled", until), [])


def too_late(story: Story, until: date) -> None:
    day = some_day(story.draw, later(until, 1), WEEK[-1])
    story.revise(story.tell("cancelled", day, day, it=story.it()), [])


def held(story: Story, until: date) -> None:
    first, end = _say(story, "held", until), date.max
    if until < WEEK[-1] and story.draw.random() < 0.7:
        end = story.tell("released", later(until, 1), WEEK[-1], it=story.it())
    story.bar([each for each in WEEK if first <= each < end], number=story.thread.number)


def chased(story: Story, until: date) -> None:
    _say(story, "chased", until)
