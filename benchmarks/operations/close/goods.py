"""The ways in which goods cost something else, or in another month, than their receipts say.

Each function plays one kind. Unless it `matters`, it tells like news that changes no balance.
"""

from datetime import date

from ..company.days import Unfit, later, money, month_end, spelled
from ..company.people import ACCOUNT_MANAGER
from .orders import FIRST_RECEIPT, about, draft, enter, lot, plain, plural, seller, some
from .periods import END, ENDS, START, closing, eve
from .records import Bill, Cost, Dealings, Order
from .story import Source, Story


def delivery(story: Story) -> tuple[Dealings, Order, Cost]:
    own = seller(story)
    order = draft(story, own, story.day(FIRST_RECEIPT))
    return own, order, Cost(order.booked, order.value)


def two_days(story: Story, straddle: bool) -> tuple[date, date]:
    """Days that lie close together: on both sides of a month's end, or else within a month."""
    end = story.draw.choice(ENDS)
    if straddle:
        return story.day(later(end, -4), end), story.day(later(end, 1), later(eve(end), -1))
    first = story.day(later(end, -14), later(end, -3))
    return first, story.day(later(first, 1), min(later(first, 4), end))


def sent_back(story: Story, matters: bool) -> None:
    own, order, cost = delivery(story)
    day = story.day(later(order.booked, 1), min(later(order.booked, 14), END))
    source, (count, words) = story.colleague(own, story.after(day)), some(story, order)
    values = {"lot": lot(story, source, order), "some": words, "when": day}
    story.tell(source, "sent_back" if matters else "spoiled", about(order), **values)
    enter(story, own, order, cost, *[Cost(day, -count * order.product.cost)] * matters)


def _miscounted(story: Story, purpose: str, sign: int) -> None:
    own, order, cost = delivery(story)
    source, (count, words) = story.colleague(own, story.after(order.booked)), some(story, order)
    if story.draw.random() < 0.15:
        order.receipt_note = story.sentence(source, purpose, lot="these goods", some=words)
        own.notes.add(f'Note on the receipt for {about(order)}: "{order.receipt_note}"')
    else:
        story.tell(source, purpose, about(order), lot=lot(story, source, order), some=words)
    enter(story, own, order, cost, Cost(order.booked, sign * count * order.product.cost))


def short(story: Story, matters: bool) -> None:
    if matters:
        _miscounted(story, "short", -1)
    else:
        sent_back(story, False)


def surplus(story: Story, matters: bool) -> None:
    if matters:
        _miscounted(story, "surplus", 1)
    else:
        sent_back(story, False)


def _arrived(story: Story, came: date, booked: date, purpose: str = "arrived") -> None:
    own = seller(story)
    order = draft(story, own, booked, came)
    source = story.anybody(own, story.after(came, eve(min(came, booked))))
    story.tell(source, purpose, about(order), lot=lot(story, source, order), when=came)
    enter(story, own, order, Cost(came, order.value))


def booked_late(story: Story, matters: bool) -> None:
    _arrived(story, *two_days(story, matters))


def booked_early(story: Story, matters: bool) -> None:
    booked, came = two_days(story, matters)
    _arrived(story, came, booked)


def diverted(story: Story, matters: bool) -> None:
    """Goods go straight to a job, and the warehouse hears of it weeks later."""
    came = story.day(later(FIRST_RECEIPT, 2))
    _arrived(story, came, later(closing(came), 3) if matters else came, "diverted")


def ex_works(story: Story, matters: bool) -> None:
    own, (left, booked) = seller(story), two_days(story, True)
    order = draft(story, own, booked, left)
    source = story.supplier(own, story.after(left))
    story.tell(source, "left", about(order), lot=lot(story, source, order), when=left)
    order.note = story.say("close_note_ex_works" if matters else "close_note_delivered")
    own.notes.add(f'Note on {about(order)}: "{order.note}"')
    enter(story, own, order, Cost(left if matters else booked, order.value))


def on_approval(story: Story, matters: bool) -> None:
    own, order, _ = delivery(story)
    end = month_end(order.booked)
    first, last = (later(end, 1), later(end, 15)) if matters else (later(order.booked, 1), end)
    used = story.day(first, last)
    source = story.supplier(own, story.day(later(order.placed, 1), later(order.booked, -1)))
    words = lot(story, source, order)
    counts = story.concede(source, order.booked, "on_approval", about(order), lot=words)
    if used <= END:
        source = story.colleague(own, story.after(used))
        story.tell(source, "taken_up", about(order), lot=lot(story, source, order), when=used)
    enter(story, own, order, Cost(used if counts else order.booked, order.value))


def _conceded(story: Story, purpose: str, matters: bool) -> None:
    own, order, cost = delivery(story)
    by = eve(order.booked)
    source = story.supplier(own, story.day(later(order.placed, 1), min(later(order.booked, 6), by)))
    (count, words), percent = some(story, order), story.draw.randint(3, 12)
    values = {"lot": lot(story, source, order), "some": words, "percent": story.number(percent)}
    if story.concede(source, by, purpose, about(order), **values) != matters:
        raise Unfit
    cut = count * order.product.cost if purpose == "free" else order.value * percent // 100
    enter(story, own, order, cost, *[Cost(order.booked, -cut)] * matters)


def discount(story: Story, matters: bool) -> None:
    _conceded(story, "discount", matters)


def free(story: Story, matters: bool) -> None:
    _conceded(story, "free", matters)


def taken_back(story: Story, matters: bool) -> None:
    """The account manager lowers a price, and thinks better of it in the next sentence."""
    if not matters:
        discount(story, False)
        return
    own, order, cost = delivery(story)
    day = story.day(later(order.placed, 1), order.booked)
    source = Source(own, day, own.books.posts[ACCOUNT_MANAGER].holder(day))
    percent = story.number(story.draw.randint(3, 12))
    text = story.sentence(source, "discount", lot=lot(story, source, order), percent=percent)
    own.notes.cite(story.pen(own).write(day, source.author, text, void=True))
    enter(story, own, order, cost)


def dearer(story: Story, matters: bool) -> None:
    own, order, cost = delivery(story)
    source = story.buyer(own, story.day(later(order.placed, 1), order.booked), matters)
    percent = story.draw.randint(3, 12)
    values = {"lot": lot(story, source, order), "percent": story.number(percent)}
    story.decide(source, "dearer", about(order), **values)
    enter(story, own, order, cost, *[Cost(order.booked, order.value * percent // 100)] * matters)


def tooling(story: Story, matters: bool) -> None:
    own, order, cost = delivery(story)
    cents = story.draw.randrange(15_000, 70_000, 500)
    purpose = "close_note_tooling" if matters else "close_note_included"
    order.note = story.say(purpose, amount=money(cents))
    own.notes.add(f'Note on {about(order)}: "{order.note}"')
    enter(story, own, order, cost, *[Cost(order.booked, cents)] * matters)


def fetched(story: Story, matters: bool) -> None:
    """Somebody gets goods with no order at all."""
    own, day = seller(story), story.day()
    product, count = story.draw.choice(own.supplier.products), story.draw.randint(6, 40)
    billed = later(closing(day), story.draw.randint(2, 30))
    billed = billed if matters else story.day(later(day, 1), month_end(day))
    if own.tasks.count(product.name):
        raise Unfit
    source = story.colleague(own, story.after(day))
    things = f"{story.number(count)} {plural(product)}"
    story.tell(source, "fetched", things=things, firm=story.firm(source), when=day)
    own.tasks.append(product.name)
    own.costs.append(Cost(day, count * product.cost))
    label = f"{product.name}, collected on {spelled(day)}"
    own.bills.append(Bill(billed, product, count, product.cost, label))


def unlinked(story: Story, matters: bool) -> None:
    """A bill is entered without its order, which therefore looks unbilled."""
    own, order, cost = delivery(story)
    end = month_end(order.booked)
    day = story.day(order.booked, end) if matters else later(end, story.draw.randint(1, 9))
    label = f"{order.product.name}, your order of {spelled(order.placed)}"
    own.orders.append(order)
    own.costs.append(cost)
    own.bills.append(Bill(day, order.product, order.quantity, order.product.cost, label))


def billed_ahead(story: Story, matters: bool) -> None:
    own, (billed, booked) = seller(story), two_days(story, matters)
    order = draft(story, own, booked, billed)
    own.orders.append(order)
    own.costs.append(Cost(booked, order.value))
    own.bills.append(Bill(billed, order.product, order.quantity, order.product.cost, order=order))


def _reserve(story: Story) -> Dealings:
    """Set aside a supplier with plain orders, which no other kind will touch."""
    goods = [each for each in story.suppliers if not each.supplier.is_service]
    own = story.pick([e for e in goods if not (e.orders or e.bills or e.is_reserved)])
    own.is_reserved = True
    for _ in range(6):
        story.attempt(lambda: plain(story, own))
    return own


def season(story: Story, matters: bool) -> None:
    """A reduction on all deliveries of some weeks, which names none of them."""
    own = _reserve(story)

    def announce() -> None:
        first = later(story.pick([e for e in own.orders if e.booked <= END]).booked, -2)
        last, percent = later(first, story.draw.randint(8, 16)), story.draw.randint(3, 9)
        source = story.supplier(own, story.before(first))
        things = story.say("close_all_deliveries")
        values = {"things": things, "first": first, "last": last, "percent": story.number(percent)}
        if story.concede(source, first, "season", "", **values) != matters:
            raise Unfit
        covered = [each for each in own.orders if first <= each.booked <= last] * matters
        own.costs += [Cost(each.booked, -each.value * percent // 100) for each in covered]

    story.attempt(announce)


def rebate(story: Story, matters: bool) -> None:
    """The contract's tier is reached in February or March, or is just missed."""
    own, percent = _reserve(story), story.draw.randint(2, 6)
    total = own.cost(START, story.draw.choice(ENDS[1:]) if matters else END)
    tier = max(1, int(total - 1) // 50_000 + 2 * (not matters)) * 50_000
    own.contract.clauses = [story.say("close_clause_rebate", amount=money(tier), percent=percent)]
    reached = next((end for end in ENDS if own.cost(START, end) > tier), date.max)
    own.costs += [Cost(max(e.day, reached), -e.cents * percent / 100) for e in own.costs]
