"""Places orders for goods, describes them as people do, and bills them."""

from datetime import date

from ..company.catalogue import Product
from ..company.days import Unfit, later, spelled
from ..company.people import is_colleague
from .periods import END, FIRST_MAIL, closing
from .records import Bill, Cost, Dealings, Order
from .story import Source, Story

FIRST_RECEIPT = date(2026, 1, 8)


def seller(story: Story) -> Dealings:
    """A supplier of goods, from among those that have the fewest orders."""
    free = [e for e in story.suppliers if not e.supplier.is_service and not e.is_reserved]
    fewest = min(len(each.orders) for each in free)
    return story.pick([each for each in free if len(each.orders) <= fewest + 1])


def draft(story: Story, own: Dealings, booked: date, soonest: date | None = None) -> Order:
    """An order that is not yet in the books. No two of a supplier are placed on one day."""
    latest = later(min(booked, soonest or booked, END), -3)
    placed = story.day(max(FIRST_MAIL, later(latest, -10)), latest)
    if any(each.placed == placed for each in own.orders):
        raise Unfit
    product = story.draw.choice(own.supplier.products)
    pack = story.draw.choice((20, 25, 50) if product.cost < 1000 else (4, 5, 6, 10))
    cartons = max(8, story.draw.randint(120_000, 700_000) // (pack * product.cost))
    return Order(product, cartons * pack, pack, placed, booked)


def plural(product: Product) -> str:
    return f"{product.name.lower()}s".replace("foots", "feet")


def lot(story: Story, source: Source, order: Order) -> str:
    """The goods of an order, by the day on which it was placed."""
    goods = story.draw.choice((plural(order.product), source.own.supplier.goods))
    if " and " in goods:
        goods = plural(order.product)
    purpose = "close_lot_ours" if is_colleague(source.author) else "close_lot_yours"
    day = story.draw.choice((spelled(order.placed)[:-5], spelled(order.placed, story.draw)))
    return story.say(purpose, goods=story.whose(source, goods), day=day)


def about(order: Order) -> str:
    return f"the order of {spelled(order.placed)} for {order.quantity} {order.product.name}"


def some(story: Story, order: Order) -> tuple[int, str]:
    """A small part of an order, with the words for it."""
    count = story.draw.randint(2, min(7, order.quantity // order.pack // 2))
    if story.draw.random() < 0.6:
        return count * order.pack, f"{story.number(count)} cartons"
    pieces = count * order.pack - story.draw.randint(1, 3)
    return pieces, f"{story.number(pieces)} pieces"


def enter(story: Story, own: Dealings, order: Order, *costs: Cost) -> None:
    """Add an order with its true costs. No bill gives those away before their close."""
    own.orders.append(order)
    own.costs += costs
    last = max(order.booked, *(each.day for each in costs))
    difference = round(sum(each.cents for each in costs)) - order.value
    billed = later(last if len(costs) == 1 else order.booked, story.draw.randint(1, 24))
    own.bills.append(Bill(billed, order.product, order.quantity, order.product.cost, order=order))
    if difference:
        day = later(max(billed, closing(last)), story.draw.randint(2, 30))
        label = f"Adjustment of your order of {spelled(order.placed)}"
        own.bills.append(Bill(day, order.product, 1, difference, label))


def plain(story: Story, own: Dealings | None = None) -> None:
    """An order that is what it seems. The last ones come after the quarter."""
    own = own or seller(story)
    order = draft(story, own, story.day(FIRST_RECEIPT, later(END, 8)))
    enter(story, own, order, Cost(order.booked, order.value))
