"""Letters that change nothing, in the very sentences of those that do."""

from dataclasses import replace
from datetime import timedelta

from ..company.days import LAST_DAY, later, month_name
from ..company.people import ACCOUNT_MANAGER, is_colleague
from .contracts import BY_UNIT, BY_VISIT
from .orders import lot
from .periods import FIRST_MAIL, LAST_MAIL, OLDEST_MAIL
from .records import Dealings
from .running import subject
from .story import Source, Story

_FROM_COLLEAGUES = (
    *("sent_back", "spoiled", "short", "surplus", "arrived", "diverted", "taken_up", "dearer"),
    *("fetched", "shut", "will_shut", "missed", "tardy", "visited", "called_off", "more", "fewer"),
    *("outage", "ended", "hours", "runs", "recounted", "granted", "moved"),
)
_FROM_SUPPLIERS = (
    *("arrived", "diverted", "left", "on_approval", "discount", "free", "season", "missed"),
    *("tardy", "visited", "waived", "usage", "hours", "runs", "recounted", "on_the_house", "moved"),
)
_REMARKS = ("half_back", "twice", "turned_up", "absent", "multiplied")
_AHEAD = ("will_shut", "called_off", "season", "waived", "moved")
"""News about days that are still to come."""


def idle_letter(story: Story, own: Dealings, is_old: bool) -> None:
    day = story.day(OLDEST_MAIL, LAST_DAY) if is_old else story.day(FIRST_MAIL, LAST_MAIL)
    source = replace(story.anybody(own, day), is_old=is_old)
    is_ours, chance = is_colleague(source.author), story.draw.random()
    text = _routine(story, source) if chance < 0.4 else ""
    if not text:
        news = _FROM_COLLEAGUES if is_ours else _FROM_SUPPLIERS
        remarks = _REMARKS if is_ours else ("gift", "turned_up", "absent", "twice")
        purpose = story.draw.choice(remarks if chance > 0.75 else news)
        text = story.sentence(source, purpose, **_values(story, source, purpose))
    if not (is_ours or is_old) and story.draw.random() < 0.1:
        story.pen(own).instruct(own.books.posts[ACCOUNT_MANAGER], day, text, None, pause=4)
    else:
        story.leave(source, text, odd=0.1)


def _routine(story: Story, source: Source) -> str:
    """Something about real goods or a real service that has no bearing on what they cost."""
    own, is_remark = source.own, story.draw.random() < 0.55
    # Such talk suggests that the goods have come, so it waits until they surely have.
    if here := [each for each in own.orders if later(each.booked, 8) < source.day]:
        words = lot(story, source, story.draw.choice(here))
        purpose, topic = "about_goods", words
    elif own.trade in (*BY_UNIT, *BY_VISIT) and source.day < own.contract.last:
        words = subject(story, source)
        purpose = "about_things" if own.trade in BY_UNIT else "about_visitors"
        whose = "our" if is_colleague(source.author) else "your"
        topic = f"{whose} {words}" if own.trade in BY_UNIT else words
    else:
        return ""
    purpose = "idle_remark" if is_remark else purpose
    return story.sentence(source, purpose, lot=words, what=words, topic=topic)


def _values(story: Story, source: Source, purpose: str) -> dict[str, object]:
    """Things and people for which no supplier charges us."""
    draw, side = story.draw, "ours" if is_colleague(source.author) else "theirs"

    def other(name: str) -> str:
        return story.say(f"close_other_{name}")

    day = later(source.day, draw.randint(2, 20) if purpose in _AHEAD else -draw.randint(1, 7))
    first = later(day, -2 if purpose == "outage" else 0)
    whats = {"moved": "events", "usage": "users", "ended": "services", "waived": "favors"}
    goods = "offers" if purpose in ("discount", "dearer", "free", "on_approval") else "lots"
    things = {"season": "seconds", "fetched": "errands"}.get(purpose, "things")
    return {
        "lot": other(f"{goods}_{side}"),
        "some": f"{story.number(draw.randint(2, 7))} {draw.choice(('cartons', 'pieces'))}",
        "count": story.number(draw.randint(2, 9)),
        "percent": story.number(draw.randint(3, 12)),
        "things": other(things),
        "topic": other({"absent": "callers", "gift": "presents"}.get(purpose, "belongings")),
        "firm": other("firms"),
        "who": other(f"{'helpers' if purpose in ('hours', 'runs') else 'visitors'}_{side}"),
        "task": other(f"tasks_{side}"),
        "place": other("places"),
        "paper": other("papers"),
        "what": other(whats.get(purpose, "events")),
        "size": f"{draw.randint(900, 5000):,}",
        "month": month_name(source.day.replace(day=1) - timedelta(1))[:-5],
        "when": day,
        "first": first,
        "old": day,
        "new": later(day, draw.randint(2, 14)),
        "last": day if purpose == "outage" else later(day, draw.randint(4, 12)),
    }
