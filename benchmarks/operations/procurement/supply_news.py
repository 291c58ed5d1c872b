"""The kinds of news about what can be bought, and about the purchase orders that are placed."""

from dataclasses import replace
from datetime import timedelta

from ..company.catalogue import COMPANY
from ..company.days import later, money, spelled
from ..company.people import ACCOUNT_MANAGER, PURCHASING_MANAGER
from .news import AUTUMN, LATE, News, Saying, Scene, since
from .world import GOODS, Change, Offer, Purchase, plural

_HAULERS = ("Bluegate Trucking", "Milepost Freightways", "Tinder Road Express")


def _of_offer(
    scene: Scene, offer: Offer, purpose: str, change: Change, post: str = "", **values: object
) -> News:
    goods = plural(offer.product)
    saying = scene.by_supplier(offer.seller, purpose, post, goods=goods, **values)
    record = f"new orders of {offer.product} from {offer.seller}"
    return News(saying, f"the {goods}", record, (offer.source,), (change,), is_quotable=True)


def _repriced(scene: Scene, purpose: str, sign: int, **values: object) -> News:
    offer = scene.offer()
    amount = offer.price * scene.draw.randint(4, 16) // 100
    change = Change("offers", offer.source, "price", sign * amount, adds=True)
    return _of_offer(scene, offer, purpose, change, ACCOUNT_MANAGER, amount=money(amount), **values)


def dearer(scene: Scene) -> News:
    return _repriced(scene, "dearer", 1)


def cheaper(scene: Scene) -> News:
    return _repriced(scene, "cheaper", -1)


def surcharge(scene: Scene) -> News:
    return replace(_repriced(scene, "surcharge", 1), is_proviso=True)


def allowance(scene: Scene) -> News:
    """A reduction that outlasts quotations, for this year or only for the last."""
    year, is_now = scene.year()
    return _repriced(scene, "allowance", -1, year=year).standing(is_now)


def scarce(scene: Scene) -> News:
    offer = scene.offer()
    count = scene.part_of(scene.bought(offer) or 90)
    change = Change("offers", offer.source, "most", count)
    return replace(_of_offer(scene, offer, "scarce", change, count=count), is_proviso=True)


def stopped(scene: Scene) -> News:
    offer = scene.offer()
    return _of_offer(scene, offer, "stopped", Change("offers", offer.source, "most", 0))


def reseller(scene: Scene) -> News:
    """A supplier has no source but a second one, which stops."""
    offer, offers = scene.offer(), scene.first.offers.values()
    others = [each for each in offers if each.product == offer.product and each != offer]
    maker = scene.one([each for each in others if each.seller in scene.suppliers])
    news = _of_offer(scene, maker, "stopped", Change("offers", maker.source, "most", 0))
    values = {"goods": plural(offer.product), "firm": maker.seller}
    return replace(
        news,
        saying=replace(news.saying, days=since(LATE)),
        record=f"{news.record} and from {offer.seller}",
        topics=(maker.source, offer.source, (maker.seller, "time"), (maker.seller, "room")),
        changes=(*news.changes, Change("offers", offer.source, "most", 0)),
        background=Saying(offer.seller, "resells", values, AUTUMN),
        is_quotable=False,
    )


def minimum(scene: Scene) -> News:
    offer = scene.offer()
    count = (max(scene.bought(offer), offer.least) * scene.draw.randint(110, 150) // 500 + 1) * 5
    change = Change("offers", offer.source, "least", count)
    return _of_offer(scene, offer, "minimum", change, ACCOUNT_MANAGER, count=count)


def repacked(scene: Scene) -> News:
    offer = scene.offer()
    count = scene.draw.choice((5, 8, 9, 15) if scene.bought(offer) < 150 else (32, 40, 60))
    change = Change("offers", offer.source, "pack", count)
    return _of_offer(scene, offer, "repacked", change, count=count)


def _of_seller(saying: Saying, seller: str, topic: str, about: str, *changes: Change) -> News:
    return News(saying, about, f"all new orders to {seller}", ((seller, topic),), changes)


def _delays(scene: Scene, seller: str, days: int) -> list[Change]:
    own = [source for source in scene.first.offers if source[0] == seller]
    return [Change("offers", source, "lead", days, adds=True) for source in own]


def slower(scene: Scene) -> News:
    seller, days = scene.offer().seller, scene.draw.randint(3, 9)
    saying = scene.by_supplier(seller, "slower", days=days)
    news = _of_seller(saying, seller, "time", "the longer wait", *_delays(scene, seller, days))
    return replace(news, is_quotable=True)


def quicker(scene: Scene) -> News:
    offer = scene.offer()
    days = scene.one(range(2, offer.lead - 2))
    change = Change("offers", offer.source, "lead", -days, adds=True)
    news = _of_offer(scene, offer, "quicker", change, days=days)
    return replace(news, topics=(offer.source, (offer.seller, "time")))


def hauled(scene: Scene) -> News:
    """A supplier names its hauler, who may be the carrier that runs late."""
    seller = scene.offer().seller
    firm = scene.carrier if scene.is_aimed else scene.draw.choice((scene.carrier, *_HAULERS))
    changes = _delays(scene, seller, scene.carrier_delay) * (firm == scene.carrier)
    saying = Saying(seller, "hauled", {"firm": firm}, AUTUMN)
    return replace(_of_seller(saying, seller, "time", firm, *changes), notice="carrier")


def crowded(scene: Scene) -> News:
    seller = scene.offer().seller
    total = sum(round(each.quantity) for each in scene.best.plan.lines if each.seller == seller)
    count = scene.part_of(total or 150) + 5
    saying = scene.by_supplier(seller, "crowded", count=count)
    change = Change("terms", seller, "most", count)
    news = _of_seller(saying, seller, "room", "the ceiling on all pieces together", change)
    return replace(news, is_quotable=True, is_proviso=True)


def freight(scene: Scene) -> News:
    seller, cents = scene.offer().seller, scene.draw.randrange(55_000, 140_000, 2500)
    saying = scene.by_supplier(seller, "freight", ACCOUNT_MANAGER, amount=money(cents))
    changes = Change("terms", seller, "freight", cents), Change("terms", seller, "free_from", 0)
    news = _of_seller(saying, seller, "freight", "the charge for the truck", *changes)
    return replace(news, is_quotable=True)


def carriage_paid(scene: Scene) -> News:
    seller, (year, is_now) = scene.offer(is_used=False).seller, scene.year()
    saying = scene.by_supplier(seller, "carriage_paid", ACCOUNT_MANAGER, year=year)
    change = Change("terms", seller, "freight", 0)
    return _of_seller(saying, seller, "freight", "free carriage", change).standing(is_now)


def seasonal(scene: Scene) -> News:
    """A supplier is slower than it quotes in one month of every year."""
    seller, days = scene.offer().seller, scene.draw.randint(3, 8)
    month = "March" if scene.is_aimed else scene.draw.choice(("March", "May", "June", "July"))
    saying = scene.by_supplier(seller, "seasonal", days=days, month=month)
    news = _of_seller(saying, seller, "time", f"our slow {month}", *_delays(scene, seller, days))
    return news.standing(month == "March")


def extended(scene: Scene) -> News:
    seller = scene.one([name for name, terms in scene.first.terms.items() if not terms.is_open])
    day = later(LATE, scene.draw.randint(15, 30))
    saying = scene.by_supplier(seller, "extended", ACCOUNT_MANAGER, day=day)
    change = Change("terms", seller, "is_open", True)
    return _of_seller(saying, seller, "open", "keeping our figures open", change)


def taken_over(scene: Scene) -> News:
    """A supplier has a new owner, which may be the one that is barred."""
    seller = scene.offer().seller
    group = scene.draw.choice(scene.groups[: 1 if scene.is_aimed else None])
    changes = [Change("terms", seller, "is_open", False)] * (group == scene.groups[0])
    saying = Saying(seller, "taken_over", {"group": group}, AUTUMN)
    return replace(_of_seller(saying, seller, "open", group, *changes), notice="group")


def barred(scene: Scene) -> News:
    offer = scene.offer()
    values = {"firm": offer.seller, "goods": plural(offer.product)}
    news = _of_offer(scene, offer, "barred", Change("offers", offer.source, "most", 0))
    saying = Saying(COMPANY, "barred", values, since(AUTUMN[0]), PURCHASING_MANAGER)
    return replace(
        news, saying=saying, about=f"{offer.seller}'s {values['goods']}", is_quotable=False
    )


def vendor_short(scene: Scene) -> News:
    """One of the first vendors, who write no letters, has told a colleague of a limit."""
    offers = [each for each in scene.first.offers.values() if each.seller not in scene.suppliers]
    offer = scene.one([each for each in offers if scene.bought(each) or not scene.is_aimed])
    count, goods = scene.part_of(scene.bought(offer) or 60), plural(offer.product)
    saying = scene.by_colleague("vendor_short", firm=offer.seller, goods=goods, count=count)
    change = Change("offers", offer.source, "most", count)
    record = f"new orders of {offer.product} from {offer.seller}"
    return News(saying, f"{offer.seller}'s {goods}", record, (offer.source,), (change,))


def _purchase(scene: Scene, is_kept: bool = True) -> Purchase:
    placed = [each for each in scene.first.purchases.values() if each.seller in scene.suppliers]
    fitting = [each for each in placed if (each.number in scene.best.plan.cancelled) != is_kept]
    return scene.one(fitting if scene.is_aimed else placed)


def _of_purchase(
    scene: Scene, order: Purchase, purpose: str, sets: dict[str, object], **values: object
) -> News:
    name = scene.draw.choice(
        (
            f"the load of {plural(order.product)} that we confirmed for {spelled(order.arrives)}",
            f"your order of {spelled(order.placed)} for {plural(order.product)}",
            f"the batch of {plural(order.product)} that you already have on order",
            f"your open order for our {GOODS[order.product].name.lower()} line",
        )
    )
    post = ACCOUNT_MANAGER if list(sets) == ["fee"] else ""
    saying = Saying(order.seller, purpose, {"order": name, **values}, since(order.placed), post)
    changes = tuple(Change("purchases", order.number, *each) for each in sets.items())
    return News(saying, name, order.number, ((order.number, ""),), changes, is_passing=True)


def late(scene: Scene) -> News:
    order = _purchase(scene)
    day = later(order.arrives + timedelta(scene.draw.randint(7, 30)), 1)
    days = (day - order.arrives).days
    return _of_purchase(scene, order, "late", {"arrives": day}, day=day, days=days)


def short(scene: Scene) -> News:
    order = _purchase(scene)
    count = scene.part_of(order.quantity)
    missing = order.quantity - count
    return _of_purchase(scene, order, "short", {"quantity": count}, count=count, missing=missing)


def lost(scene: Scene) -> News:
    return _of_purchase(scene, _purchase(scene), "lost", {"quantity": 0, "fee": 0})


def released(scene: Scene) -> News:
    return _of_purchase(scene, _purchase(scene), "released", {"fee": 0})


def binding(scene: Scene) -> News:
    """Its fee rises, as the clause on every order allows."""
    order, percent = _purchase(scene, is_kept=False), scene.draw.choice((70, 80, 90))
    fee = order.quantity * order.price * percent // 100
    return _of_purchase(scene, order, "binding", {"fee": fee}, percent=percent)


OF_OFFERS = (
    *(dearer, cheaper, surcharge, allowance, scarce, stopped, reseller, minimum, repacked),
    *(slower, quicker, hauled, crowded, freight, extended, taken_over, barred, vendor_short),
    *(carriage_paid, seasonal),
)
OF_PURCHASES = (late, short, lost, released, binding)
