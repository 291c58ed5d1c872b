"""News in two sentences, of which neither says anything alone: a subject, and a remark on "them".

Each function plays one kind. Unless it `matters`, the remark is an idle one.
"""

from ..company.days import Unfit, later
from .contracts import BY_UNIT, BY_VISIT
from .goods import delivery, two_days
from .orders import about, draft, enter, lot, seller
from .periods import END, eve
from .records import Cost
from .running import SOONEST, subject, unclaimed, visit
from .story import Story


def half_back(story: Story, matters: bool) -> None:
    own, order, cost = delivery(story)
    if order.quantity % 2:
        raise Unfit
    day = story.day(later(order.booked, 1), min(later(order.booked, 10), END))
    source = story.colleague(own, story.after(day))
    purpose = "half_back" if matters else "idle_remark"
    story.tell(source, purpose, about(order), topic=lot(story, source, order), when=day)
    enter(story, own, order, cost, *[Cost(day, -order.value // 2)] * matters)


def twice_as_many(story: Story, matters: bool) -> None:
    own, order, cost = delivery(story)
    source = story.colleague(own, story.after(order.booked))
    purpose = "twice" if matters else "idle_remark"
    story.tell(source, purpose, about(order), topic=lot(story, source, order))
    enter(story, own, order, cost, *[cost] * matters)


def gift(story: Story, matters: bool) -> None:
    own, order, cost = delivery(story)
    source, by = story.supplier(own, story.after(order.booked)), eve(order.booked)
    if story.concede(source, by, "gift", about(order), topic=lot(story, source, order)) != matters:
        raise Unfit
    enter(story, own, order, cost, *[Cost(order.booked, -order.value)] * matters)


def turned_up(story: Story, matters: bool) -> None:
    own, (booked, came) = seller(story), two_days(story, matters)
    order = draft(story, own, booked)
    source = story.colleague(own, story.after(came, eve(booked)))
    story.tell(source, "turned_up", about(order), topic=lot(story, source, order), when=came)
    enter(story, own, order, Cost(came, order.value))


def absent(story: Story, matters: bool) -> None:
    own = story.of_trade(*BY_VISIT)
    day = visit(story, own)
    source = story.colleague(own, story.after(day))
    purpose = "absent" if matters else "idle_remark"
    story.tell(source, purpose, topic=subject(story, source), when=day)
    own.contract.busy.append(day)
    own.contract.unpaid += [day] * matters


def multiplied(story: Story, matters: bool) -> None:
    own, count = story.of_trade(*BY_UNIT), story.draw.randint(2, 4)
    [day] = unclaimed(story, own, [story.day(SOONEST, later(END, -3))])
    source = story.colleague(own, story.after(day), strays=False)
    values = {"topic": f"our {subject(story, source)}", "count": story.number(count), "when": day}
    story.tell(source, "multiplied" if matters else "idle_remark", "", **values)
    own.contract.busy.append(day)
    own.contract.changes += [(day, count)] * matters
