"""Draws a week at the order desk, with the eight weeks of mail before it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal

from erp_harness import Draw

from ..company.days import Unfit, later, month_name, some_day, weekday
from ..company.history import Company
from ..company.letters import MIXED, PLAIN, TANGLED, Pen, Style
from ..company.prose import Voice
from ..company.records import Letter
from . import amendments, contents, notices, timing
from .orders import EVE, FIRST, WEEK, Line, State, Thread, loads, play_week
from .story import GOODS, UNFILED, Firm, Story, World, cited, finishes, listed, write

Kind = Callable[[Story], None]


def plain(story: Story) -> None:
    """An order that means what it says."""


_OF_OPEN_ORDERS: tuple[Kind, ...] = (
    *(timing.condition, timing.in_turn, timing.promised_sooner, timing.put_off),
    *(contents.site_given_up, contents.divided, contents.other_finish, contents.found_some),
    *(contents.called_off, contents.overlooked, contents.recurring),
)
_OF_NEW_ORDERS: tuple[Kind, ...] = (
    *(contents.team_moved, contents.same_again, contents.sent_back, contents.cartons),
    *(contents.one_each, contents.house_finish, contents.gift, contents.old_price),
    *(contents.no_finish, contents.no_site, contents.call_first),
)
_OF_SITES: tuple[Kind, ...] = (
    *(timing.closure, timing.overrun, timing.receiving_days, timing.keeper_away),
    *(timing.hoist_out, timing.occasion, timing.shared_dock, timing.outing),
)
_OF_CUSTOMERS: tuple[Kind, ...] = (
    *(timing.credit_stop, timing.delivery_terms),
    *(contents.routed, contents.agreed_price, contents.volume),
)
THEMES = {
    "open_orders": _OF_OPEN_ORDERS,
    "new_orders": _OF_NEW_ORDERS,
    "sites": _OF_SITES,
    "customers": _OF_CUSTOMERS,
}
KINDS = tuple(kind for each in THEMES.values() for kind in each)
_AFTERTHOUGHTS: tuple[Kind, ...] = (
    *(timing.slipped, timing.closure_dropped, timing.day_later),
    *(contents.doubled, contents.cut_dropped, contents.price_dropped, contents.order_dropped),
)
"""Each comes once at most, on an open order. Its telltale sentence is common in idle talk."""
_IDLE_ON_OPEN_ORDERS = (timing.condition, timing.put_off, contents.called_off)
_IDLE_ON_ANY_ORDER = (
    *(*_OF_SITES, timing.closure, timing.credit_stop, timing.delivery_terms),
    *(contents.agreed_price, contents.volume),
)
_IDLE_WITHOUT_ORDER = (
    *(contents.site_given_up, contents.routed, contents.team_moved, contents.sent_back),
    *(contents.one_each, contents.house_finish, contents.other_finish, contents.gift),
    *(contents.call_first, contents.recurring, contents.agreed_price, contents.old_price),
)
AMENDMENTS = (
    *(amendments.more, amendments.other_day, amendments.held, amendments.cancelled),
    *(amendments.other_site, amendments.fewer, amendments.too_late, amendments.chased),
)


@dataclass(frozen=True)
class Level:
    difficulty: Literal["easy", "medium", "hard"]
    style: Style
    firms: int
    orders: int
    exceptions: int
    amendments: int
    look_alikes: int
    small_talk: int
    """These two are for each firm."""
    scattered: float


LEVELS = {
    "hard": Level("hard", TANGLED, 44, 92, 79, 24, 17, 5, 0.2),
    "medium": Level("medium", MIXED, 28, 52, 28, 14, 5, 2, 0.1),
    "easy": Level("easy", PLAIN, 18, 30, 8, 8, 1, 1, 0),
}


@dataclass(frozen=True)
class Week:
    world: World
    letters: list[Letter]
    """All that come whatever the desk does."""
    answers: dict[str, Letter]
    states: dict[str, list[State]]
    """These two are by the order's number."""

    def sources(self, thread: Thread) -> list[str]:
        """What is said of the order, and of anything that could keep it from leaving."""
        barring = [
            source
            for bar in self.world.bars
            for day in WEEK
            if day in bar.days and any(bar.fits(thread, e, day) for e in loads(thread.lines(day)))
            for source in bar.sources
        ]
        return list(dict.fromkeys((*thread.sources, *barring)))


def draw_week(draw: Draw, company: Company) -> Week:
    while True:
        try:
            return _draw_week(draw, company, LEVELS[draw.level])
        except Unfit:
            continue


def _draw_week(draw: Draw, company: Company, level: Level) -> Week:
    say = Voice(draw.split, draw)
    own = [b for b in company.customers if b.customer.split == draw.split]
    own = draw.shuffled([b for b in own if b.customer.currency == "USD"])[: level.firms]
    firms = [Firm(Pen(each.copy(), say, level.style, FIRST, WEEK[-1])) for each in own]
    office = Pen(company.office.copy(), say, level.style, FIRST, EVE)
    sellers = [b for b in company.suppliers if b.supplier.split == draw.split]
    [haulier] = (each for each in sellers if each.supplier.goods == "freight runs")
    carrier = Pen(haulier.copy(), say, level.style, FIRST, EVE)
    world = World(say, firms, office, level.scattered)
    used = {each.order for books in company.everyone for each in books.documents.values()}
    numbers = (f"PO-{each}" for each in draw.sample(range(10_000, 100_000), 5000))
    world.numbers += [each for each in numbers if each not in used]

    is_tangled = level.scattered > 0
    notices.pack(world, 4 * is_tangled)
    kinds = [*draw.sample(THEMES[draw.case], 4), *draw.shuffled(KINDS), *draw.shuffled(KINDS)]
    kinds = [*_AFTERTHOUGHTS * is_tangled, *kinds][: level.exceptions]
    kinds += [plain] * (level.orders - level.exceptions)
    # An order can only follow one that is there already.
    for kind in sorted(draw.shuffled(kinds), key=lambda each: each is timing.in_turn):
        _add_order(world, kind)
    if is_tangled:
        notices.stop_products(world, level.orders // 40, level.look_alikes)
        notices.ground_carrier(world, carrier)
        notices.shut_town(world, level.look_alikes)
    for number in range(level.amendments):
        _amend(world, AMENDMENTS[number % len(AMENDMENTS)])
    for firm in firms:
        _add_look_alikes(world, firm, level.look_alikes)
        _add_idle_plans(firm, level.small_talk)
        firm.pen.small_talk(level.small_talk)
    carrier.small_talk(level.small_talk)
    pens = (office, carrier, *(each.pen for each in firms))
    letters = [e for p in pens for e in p.books.letters if e.day >= FIRST and e.place != UNFILED]
    # No other letter may quote an answer, so these are written last.
    answers = {t.number: _answer(f, t) for f in firms for t in f.threads if t.answer}
    return Week(world, letters, answers, play_week(world.threads, world.bars))


def _thread(world: World, firm: Firm, is_open: bool, is_real: bool) -> Thread:
    """An order with its own buyer and goods. A real one also has its own site and project."""
    draw, customer = world.say.draw, firm.pen.books.customer
    buyer = firm.unused([each.key for each in firm.people])
    sites = {each.key: each for each in customer.sites}
    site = firm.unused(list(sites)) if is_real else draw.choice(list(sites))
    goods = list(dict.fromkeys(firm.unused(GOODS) for _ in range(draw.choice((1, 1, 2)))))
    if is_real:
        firm.take(buyer, site, *goods)
    placed = some_day(
        draw, *((date(2026, 1, 21), date(2026, 2, 11)) if is_open else (WEEK[0], WEEK[-1]))
    )
    day = some_day(draw, max(placed, WEEK[0]), WEEK[-1])
    lines = [Line(draw.choice(finishes(e)), draw.randint(4, 19), sites[site], day) for e in goods]
    person = next(each for each in firm.people if each.key == buyer)
    project = firm.new_name("projects") if is_real else ""
    return Thread(customer, world.numbers.pop(), person, project, placed, tuple(lines), is_open)


def _add_order(world: World, kind: Kind) -> None:
    draw = world.say.draw
    is_open = kind not in _OF_NEW_ORDERS and draw.random() < 0.5
    is_open |= kind in (*_OF_OPEN_ORDERS, *_AFTERTHOUGHTS)
    for firm in sorted(draw.sample(world.firms, len(world.firms)), key=lambda f: len(f.threads)):
        with world.attempt():
            thread = _thread(world, firm, is_open, True)
            kind(story := Story(world, firm, thread, True))
            thread.sources += [cited(_place(story)), *story.sources]
            thread.kinds.append(kind.__name__)
            firm.threads.append(thread)
            return
    raise Unfit


def _place(story: Story) -> Letter:
    """Write the letter that places the order."""
    thread, first = story.thread, story.thread.asked[0]
    month = first.day if story.is_real else later(first.day, 25)
    gist = story.words(
        "recurring" if thread.is_recurring else "order",
        number=thread.number,
        project=thread.project,
        what=story.what or listed(thread.asked),
        where=story.where or f"our {first.site.name}",
        day=first.day,
        weekday=weekday(first.day),
        month=month_name(month),
    )
    return write(story.firm.pen, [thread.buyer], [thread.placed], gist, void=story.is_void)


def _amend(world: World, kind: Callable[[Story, date], None]) -> None:
    states, draw = play_week(world.threads, world.bars), world.say.draw
    options = [(f, t) for f in world.firms for t in f.threads if t.lines() and not t.is_settled]
    for firm, thread in draw.sample(options, len(options)):
        shipped = [day for day, e in zip(WEEK, states[thread.number], strict=True) if e.shipped]
        with world.attempt():
            if not shipped:
                raise Unfit
            kind(story := Story(world, firm, thread, True), shipped[0])
            thread.sources += story.sources
            thread.kinds.append(kind.__name__)
            thread.is_settled = True
            return


def _add_look_alikes(world: World, firm: Firm, count: int) -> None:
    """Tell the same kinds of news, where they change nothing."""
    draw, told = world.say.draw, 0
    options: list[tuple[Kind, Thread | None]] = [(each, None) for each in _IDLE_WITHOUT_ORDER]
    for own in firm.threads:
        kinds: Sequence[Kind] = (*_IDLE_ON_ANY_ORDER, *_IDLE_ON_OPEN_ORDERS * own.is_entered)
        is_usual = own.lines() and own.lines()[0].day in WEEK and not own.revisions
        options += [(each, own) for each in kinds if is_usual or each in _OF_SITES]
    for kind, thread in draw.sample(options, len(options)):
        if told == count:
            return
        with world.attempt():
            story = Story(world, firm, thread or _no_order(world, firm), False)
            kind(story)
            if kind is contents.recurring:
                _place(story)
            told += 1


def _add_idle_plans(firm: Firm, count: int) -> None:
    """Let afterthoughts follow matters that are none of ours."""
    say, draw = firm.pen.say, firm.pen.draw
    for _ in range(count):
        purpose = draw.choice(("week_later", "day_later", "doubled"))
        day, count = some_day(draw, FIRST, EVE), draw.randint(4, 19)
        matter = "errand" if purpose == "doubled" else "event"
        plan = say.sentence(
            f"inbox_idle_{matter}", day=later(day, draw.randint(3, 15)), count=count
        )
        with suppress(Unfit):
            write(firm.pen, firm.people, [day], f"{plan} {say.sentence(f'inbox_{purpose}')}")


def _no_order(world: World, firm: Firm) -> Thread:
    """Stands in for an order, with goods and a buyer that no real one has."""
    thread = _thread(world, firm, True, False)
    thread.is_entered = False
    return thread


def _answer(firm: Firm, thread: Thread) -> Letter:
    authors = [each for each in firm.people if each != thread.buyer]
    letter = write(firm.pen, authors, [later(thread.placed, 1)], thread.answer)
    thread.sources.append(f"Only if the desk has asked: {cited(letter)}")
    return letter
