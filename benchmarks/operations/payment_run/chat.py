"""Fills a run's mail up with letters that have no bearing on it."""

from collections.abc import Sequence
from contextlib import suppress

from ..company.days import Unfit, later
from ..company.people import STAFF
from ..company.records import CustomerBooks
from .afterthoughts import idle_afterthought
from .bills import LAST
from .story import NEW_YEAR, Story
from .wide_news import PROVISOS, gossip


def chat(story: Story, customers: Sequence[CustomerBooks], count: int, has_tails: bool) -> None:
    """These come from all who write the others, and lie in the same places.

    Customers gossip and have afterthoughts too, so that neither marks a supplier's letter.
    """
    draw = story.draw
    for _ in range(count):
        bill, customer, chance = draw.choice(story.bills), draw.choice(customers), draw.random()
        books, days = bill.firm.books, (later(bill.day, 1), LAST)
        is_tailed = has_tails and (chance < 0.25 or draw.random() < 0.35)
        text = idle_afterthought(story, bill.day) if is_tailed else ""
        with suppress(Unfit):
            if chance < 0.25:
                story.report(customer, text, (max(days[0], NEW_YEAR), LAST))
            elif chance < 0.8:
                story.report(books, text, days)
            elif chance < 0.85:
                story.report(story.office, text, (NEW_YEAR, LAST))
            else:
                place = draw.choice((bill.place, None))
                story.write(books, lambda _: draw.choice(STAFF), text, days, place)
    for customer in customers if has_tails else ():
        for topic in PROVISOS:
            with suppress(Unfit):
                gossip(story, customer, topic)
