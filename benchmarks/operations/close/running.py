"""The ways in which a running service costs something else than its first terms say.

Each function plays one kind. Unless it `matters`, it tells like news that changes no balance.
"""

from collections.abc import Sequence
from datetime import date, timedelta

from ..company.days import Unfit, later, money, month_name, workdays
from ..company.letters import OWN_RECORD
from .contracts import BY_UNIT, BY_VISIT, amend, provide
from .periods import CLOSINGS, END, ENDS, days, eve
from .records import Bill, Cost, Dealings
from .story import Source, Story

SOONEST = date(2026, 1, 12)


def unclaimed(story: Story, own: Dealings, wanted: Sequence[date]) -> list[date]:
    """Those days, if the contract runs on them and no other letter is about them."""
    terms = own.contract
    if any(each in (*terms.busy, *story.shut) or each > terms.last for each in wanted):
        raise Unfit
    return list(wanted)


def visit(story: Story, own: Dealings) -> date:
    regular = [e for e in workdays(SOONEST, END) if e.weekday() in own.contract.weekdays]
    return unclaimed(story, own, [story.pick(regular)])[0]


def subject(story: Story, source: Source) -> str:
    """What people call the service: its visitors, or its things."""
    own = source.own
    words = story.say(f"close_of_{own.trade}")
    return story.whose(source, words) if own.trade in BY_VISIT else words


def _the(story: Story, own: Dealings) -> str:
    return "the " + story.say(f"close_of_{own.trade}").removeprefix("the ")


def shutdown(story: Story, matters: bool) -> None:
    """The notice names no firm. Each contract says what becomes of a visit on such a day."""
    visited = [each for each in story.suppliers if each.trade in BY_VISIT]
    spared = story.draw.choice(visited)
    own = story.pick([each for each in visited if each is not spared])
    day = visit(story, own)
    if any(day in each.contract.bookings for each in story.suppliers):
        raise Unfit
    source = story.colleague(own, story.draw.choice((story.before, story.after))(day))
    source = Source(own, source.day, source.author, OWN_RECORD)
    place = story.say("close_plant" if matters else "close_other_places")
    story.tell(source, "shut" if source.day > day else "will_shut", place=place, when=day)
    if not matters:
        return
    story.shut.append(day)
    for each in visited:
        if not {"paid_when_shut", "unpaid_when_shut"} & set(each.contract.provisos):
            provide(story, each, "paid_when_shut" if each is spared else "unpaid_when_shut")
        each.notes.add(own.notes.facts[-1])
        each.contract.unpaid += [day] * ("unpaid_when_shut" in each.contract.provisos)


def missed(story: Story, matters: bool) -> None:
    own = story.of_trade(*BY_VISIT)
    day = visit(story, own)
    source = story.anybody(own, story.after(day))
    story.tell(source, "missed" if matters else "tardy", who=subject(story, source), when=day)
    own.contract.busy.append(day)
    own.contract.unpaid += [day] * matters


def extra(story: Story, matters: bool) -> None:
    """A visit is reported. It matters if it was not a regular one."""
    own = story.of_trade(*BY_VISIT)
    odd = [e for e in days(SOONEST, END) if e.weekday() not in (*own.contract.weekdays, 6)]
    [day] = unclaimed(story, own, [story.pick(odd)]) if matters else [visit(story, own)]
    source = story.anybody(own, story.after(day))
    story.tell(source, "visited", who=subject(story, source), when=day)
    own.contract.busy.append(day)
    own.contract.extra += [day] * matters


def called_off(story: Story, matters: bool) -> None:
    """A visit that is called off too late is charged all the same."""
    own = story.of_trade(*BY_VISIT)
    day = visit(story, own)
    ahead = story.draw.randint(8, 25) if matters else story.draw.randint(1, 2)
    source = story.colleague(own, story.day(*[later(day, -ahead)] * 2))
    story.tell(source, "called_off", who=subject(story, source), when=day)
    own.contract.busy.append(day)
    own.contract.unpaid += [day] * matters


def _units(story: Story, purpose: str, matters: bool) -> None:
    own, count = story.of_trade(*BY_UNIT), story.draw.randint(2, 3)
    terms = own.contract
    if sum((by > 0) == (purpose == "more") for _, by in terms.changes):
        raise Unfit
    [day] = unclaimed(story, own, [story.day(SOONEST, later(END, -3))])
    source = story.colleague(own, story.after(day), strays=False)
    things = subject(story, source) if matters else story.say("close_other_things")
    story.tell(source, purpose, count=story.number(count), things=things, when=day)
    if matters:
        terms.busy.append(day)
        terms.changes.append((day, count) if purpose == "more" else (day + timedelta(1), -count))


def more_units(story: Story, matters: bool) -> None:
    _units(story, "more", matters)


def fewer_units(story: Story, matters: bool) -> None:
    _units(story, "fewer", matters)


def outage(story: Story, matters: bool) -> None:
    own, first = story.of_trade("systems", "telecom", "rentals"), story.day(SOONEST)
    last = story.day(later(first, 1), later(first, 4))
    lost = unclaimed(story, own, days(first, last))
    if {"unpaid_when_down", "paid_when_down"} & set(own.contract.provisos):
        raise Unfit
    source = story.colleague(own, story.after(last, eve(first)), strays=False)
    story.tell(source, "outage", things=subject(story, source), first=first, last=last)
    provide(story, own, "unpaid_when_down" if matters else "paid_when_down")
    own.contract.busy += lost
    own.contract.unpaid += lost * matters


def waived(story: Story, matters: bool) -> None:
    own = story.of_trade(*BY_VISIT, "systems", "rentals")
    first = story.day(later(SOONEST, 3))
    span = unclaimed(story, own, days(first, first + timedelta(story.draw.randint(6, 13))))
    source = story.supplier(own, story.before(first))
    values = {"what": _the(story, own), "first": first, "last": span[-1]}
    if story.concede(source, first, "waived", "", **values) != matters:
        raise Unfit
    own.contract.busy += span
    own.contract.unpaid += span * matters


def ended(story: Story, matters: bool) -> None:
    """The contract says how long it runs on after a notice."""
    own, notice = story.of_trade(*BY_VISIT, "systems", "rentals"), story.draw.choice((14, 21, 28))
    day = story.day(date(2026, 2, 2), END - timedelta(notice + 8))
    last = day + timedelta(notice)
    if "notice" in own.contract.provisos or any(each >= last for each in own.contract.busy):
        raise Unfit
    source = story.buyer(own, day, matters)
    story.decide(source, "ended", firm=story.firm(source), what=_the(story, own))
    provide(story, own, "notice", days=notice)
    own.contract.last = last if matters else END


def _repriced(story: Story, first: date) -> tuple[Dealings, int]:
    own = story.of_trade(*BY_UNIT, *BY_VISIT)
    if own.contract.rates or own.contract.last - timedelta(7) < first <= END:
        raise Unfit
    return own, own.contract.rate + 100 * story.draw.randint(6, 24)


def step_up(story: Story, matters: bool) -> None:
    first = story.day(date(2026, 1, 20)) if matters else later(END, story.draw.randint(2, 60))
    own, rate = _repriced(story, first)
    provide(story, own, "step_up", first=first, rate=money(rate), old=money(own.contract.rate))
    own.contract.rates.append((first, rate))


def amended(story: Story, matters: bool) -> None:
    first = story.day(date(2026, 1, 26))
    own, rate = _repriced(story, first)
    amend(story, story.supplier(own, story.day(SOONEST, first)), first, rate, matters)
    own.contract.rates.append((first, rate if matters else own.contract.rate))


def overage(story: Story, matters: bool) -> None:
    """Each month's use is mentioned once it is over."""
    own, allowed = story.of_trade("telecom"), 100 * story.draw.randint(20, 40)
    if "allowance" in own.contract.provisos:
        raise Unfit
    over = story.draw.sample(ENDS, 2) if matters else []
    used = {e: allowed + story.draw.randint(90, 900) * (1 if e in over else -1) for e in ENDS}
    for end, size in used.items():
        source = story.supplier(own, story.after(end))
        story.tell(source, "usage", size=f"{size:,}", month=month_name(end)[:-5], what="your sites")
    price = story.draw.randrange(30, 90, 5)
    provide(story, own, "allowance", size=f"{allowed:,}", price=money(price))
    own.costs += [Cost(end, (used[end] - allowed) * price) for end in over]


def bill_running(story: Story, own: Dealings) -> None:
    """Add what the service cost, and its bills. Those for a past month come after its close."""
    terms, product = own.contract, own.supplier.products[0]
    own.costs += terms.running_costs()
    if months := {"systems": 6, "assurance": 12}.get(own.trade):
        label = f"{product.name}, {months} months from 1 January 2026"
        day = story.day(date(2026, 1, 5), date(2026, 2, 12))
        own.bills.append(Bill(day, product, terms.units * months, terms.rate, label))
        return
    for end in ENDS:
        day = later(CLOSINGS[end], story.draw.choice((2, 5, 8, 11, 14, 18, 27)))
        if cents := round(own.cost(end.replace(day=1), end)):
            own.bills.append(Bill(day, product, 1, cents, f"{product.name}, {month_name(end)}"))
