"""Draws a quarter: which kinds of exception it has, and the ordinary business around them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

from erp_harness import Draw

from ..company.history import Company
from ..company.letters import MIXED, PLAIN, TANGLED, Style
from ..company.people import ACCOUNT_MANAGER
from ..company.prose import Voice
from ..company.records import Letter
from . import goods, jobs, remarks, running
from .contracts import BY_UNIT, BY_VISIT, agree, sign
from .noise import idle_letter
from .orders import plain
from .records import Contract, Dealings
from .story import Story

Kind = Callable[[Story, bool], None]
THEMES = ("goods", "running", "jobs")
KINDS: Mapping[Kind, tuple[str, int]] = {
    running.shutdown: ("running", 2),
    running.ended: ("running", 1),
    goods.season: ("goods", 1),
    goods.rebate: ("goods", 1),
    **dict.fromkeys((goods.sent_back, goods.short, goods.surplus, goods.fetched), ("goods", 2)),
    **dict.fromkeys((goods.booked_late, goods.booked_early, goods.diverted), ("goods", 2)),
    **dict.fromkeys((goods.ex_works, goods.on_approval, goods.tooling), ("goods", 1)),
    **dict.fromkeys((goods.discount, goods.free, goods.dearer), ("goods", 2)),
    **dict.fromkeys((goods.taken_back, goods.unlinked, goods.billed_ahead), ("goods", 1)),
    **dict.fromkeys((running.waived, running.outage, running.overage), ("running", 1)),
    **dict.fromkeys((running.step_up, running.amended), ("running", 1)),
    **dict.fromkeys((running.missed, running.extra, running.called_off), ("running", 2)),
    **dict.fromkeys((running.more_units, running.fewer_units), ("running", 2)),
    **dict.fromkeys((remarks.half_back, remarks.twice_as_many), ("goods", 1)),
    **dict.fromkeys((remarks.gift, remarks.turned_up), ("goods", 1)),
    **dict.fromkeys((remarks.absent, remarks.multiplied), ("running", 2)),
    **dict.fromkeys((jobs.moved, jobs.hours, jobs.runs, jobs.billed_next_month), ("jobs", 2)),
    **dict.fromkeys((jobs.told_late, jobs.weekend, jobs.recounted), ("jobs", 1)),
    **dict.fromkeys((jobs.on_the_house, jobs.outcome, jobs.subscription), ("jobs", 1)),
    jobs.minimum: ("jobs", 1),
}
"""In the order in which they must be played, each with its theme and how often it may matter."""


@dataclass(frozen=True)
class Level:
    difficulty: Literal["easy", "medium", "hard"]
    style: Style
    kinds: int
    alikes: float
    """The chance that a kind also comes up where it changes nothing."""
    orders: int
    """Plain ones."""
    letters: int
    """Idle ones. Half as many again are dated in the year before."""


LEVELS = {
    "hard": Level("hard", TANGLED, 42, 0.6, 10, 1450),
    "medium": Level("medium", MIXED, 16, 0.3, 14, 300),
    "easy": Level("easy", PLAIN, 6, 0, 12, 20),
}


@dataclass(frozen=True)
class Quarter:
    suppliers: list[Dealings]
    kinds: list[str]
    """The exceptions that matter, once for each time that they do."""
    other_mail: list[Letter]
    """Idle letters of the year before, with the suppliers that have no business in this quarter."""


def draw_quarter(draw: Draw, company: Company) -> Quarter:
    level = LEVELS[draw.level]
    own = [each for each in company.suppliers if each.supplier.split == draw.split]
    suppliers = [Dealings(each.copy(), Contract(0)) for each in own]
    customers = [e.customer.records[0] for e in company.customers if e.customer.split == draw.split]
    story = Story(Voice(draw.split, draw), level.style, company.office, suppliers, customers)
    for each in suppliers:
        agree(story, each)
    if level.alikes:
        for each in draw.sample(suppliers, 8):
            story.attempt(partial(_hand_over, story, each))
    kinds = _play_kinds(story, level, draw.case)
    for _ in range(level.orders):
        story.attempt(partial(plain, story))
    for each in suppliers:
        if each.trade in (*BY_UNIT, *BY_VISIT):
            running.bill_running(story, each)
        if each.contract.bookings:
            jobs.bill_bookings(story, each)
        story.attempt(partial(sign, story, each))
    others = [
        Dealings(each.copy(), Contract(0))
        for each in company.suppliers
        if each.supplier.split != draw.split
    ]
    for _ in range(level.letters):
        story.attempt(partial(idle_letter, story, draw.choice(suppliers), False))
    for _ in range(level.letters // 2):
        story.attempt(partial(idle_letter, story, draw.choice(suppliers + others), True))
    orders = sorted((e for each in suppliers for e in each.orders), key=lambda e: e.placed)
    for number, order in enumerate(orders, 101):
        order.name = f"P{number:05}"
    return Quarter(suppliers, kinds, [e for each in others for e in each.new_letters])


def _hand_over(story: Story, own: Dealings) -> None:
    kind = story.draw.choice(("handover", "handover", "cover", "pretence"))
    day = story.day(date(2026, 1, 12), date(2026, 3, 6))
    story.pen(own).hand_over(ACCOUNT_MANAGER, day, kind)


def _play_kinds(story: Story, level: Level, theme: str) -> list[str]:
    """The theme's kinds are the likeliest to be chosen, and matter as often as they may."""
    draw, played = story.draw, []
    ranks = {kind: draw.random() - 0.4 * (own == theme) for kind, (own, _) in KINDS.items()}
    chosen = sorted(KINDS, key=ranks.__getitem__)[: level.kinds]
    for kind, (own, most) in KINDS.items():
        times = (most if own == theme else draw.randint(1, most)) * (kind in chosen)
        for _ in range(times if level.alikes else min(times, 1)):
            played += [kind.__name__] * story.attempt(partial(kind, story, True))
        if draw.random() < level.alikes:
            story.attempt(partial(kind, story, False))
    return played
