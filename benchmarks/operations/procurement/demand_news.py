"""The kinds of news about what customers want, what is in stock, and how things are made."""

from dataclasses import replace
from datetime import date, timedelta

from ..company.days import Unfit, later, some_day, spelled
from .news import AUTUMN, LATE, NEW_YEAR, News, Saying, Scene, since
from .world import GOODS, HANDLING, TODAY, Change, Sale, plural

_FELT, _SCREWS, _FOOT, _TUBE = "CMP-040", "CMP-030", "CMP-020", "CMP-010"
_REDESIGNS = (
    *(("DSK", _SCREWS), ("DSK", _FELT), ("BNC", _FELT), ("BNC", _SCREWS), ("BKC", _FOOT)),
    *(("BKC", _SCREWS), ("PRT", _FELT), ("PRT", _TUBE), ("SUB-020", _TUBE), ("SUB-020", _SCREWS)),
)
"""How the codes of some made products begin, and a part of which they may come to take more."""


def _sale(scene: Scene, is_firm: bool = True) -> Sale:
    return scene.one([each for each in scene.first.sales.values() if each.is_firm == is_firm])


def _early_sale(scene: Scene) -> Sale:
    firm = sorted((e for e in scene.first.sales.values() if e.is_firm), key=lambda each: each.due)
    return scene.one(firm[: len(firm) // 2] if scene.is_aimed else firm)


def _of_sale(scene: Scene, sale: Sale, purpose: str, change: Change, **values: object) -> News:
    site = scene.customers[sale.customer].sites[sale.site].name
    names = [f"the coming delivery to our {site}", f"our order of {spelled(sale.placed)}"]
    names += [f"the furniture that we have on order for our {site}"]
    if not sale.is_firm:
        names = [f"your proposal for our {site}", f"your offer of {spelled(sale.placed)}"]
    name = scene.draw.choice(names)
    saying = Saying(sale.customer, purpose, {"order": name, **values}, since(sale.placed))
    aspects = ("due", "lines") if change.field == "is_firm" else (change.field,)
    topics = tuple((sale.number, each) for each in aspects)
    about = f"the {values['goods']} in {name}" if "goods" in values else name
    about = f"the date of {name}" if change.field == "due" else about
    return News(saying, about, sale.number, topics, (change,), is_passing=True)


def _with_lines(sale: Sale, lines: dict[str, int]) -> Change:
    return Change("sales", sale.number, "lines", tuple((dict(sale.lines) | lines).items()))


def _resized(scene: Scene, purpose: str, sign: int) -> News:
    sale = _sale(scene)
    code, was = scene.draw.choice(sale.lines)
    count = scene.part_of(was)
    total = was + sign * count
    change = _with_lines(sale, {code: total})
    return _of_sale(scene, sale, purpose, change, goods=plural(code), count=count, total=total)


def more(scene: Scene) -> News:
    return _resized(scene, "more", 1)


def fewer(scene: Scene) -> News:
    return _resized(scene, "fewer", -1)


def refinished(scene: Scene) -> News:
    sale = _sale(scene)
    code, count = scene.draw.choice(sale.lines)
    other = scene.one([e for e in GOODS if e[:3] == code[:3] and e not in dict(sale.lines)])
    change = _with_lines(sale, {code: 0, other: count})
    finish = GOODS[other].name.split()[0].lower()
    return _of_sale(scene, sale, "refinished", change, goods=plural(code), finish=finish)


def matching(scene: Scene) -> News:
    """The customer adds one piece of something for each piece of a line."""
    sale = _sale(scene)
    code, count = scene.draw.choice(sale.lines)
    sold = [product for each in scene.first.sales.values() for product, _ in each.lines]
    other = scene.one([each for each in sold if each not in dict(sale.lines)])
    change, extra = _with_lines(sale, {other: count}), GOODS[other].name.lower()
    news = _of_sale(scene, sale, "matching", change, goods=plural(code), extra=extra)
    return replace(news, about=f"adding {plural(other)} to {news.saying.values['order']}")


def _moved(scene: Scene, sale: Sale, purpose: str, first: date, last: date) -> News:
    day = some_day(scene.draw, first, last)
    change, days = Change("sales", sale.number, "due", day), abs((day - sale.due).days)
    return _of_sale(scene, sale, purpose, change, day=day, days=days)


def sooner(scene: Scene) -> News:
    sale = _sale(scene)
    last = min(sale.due - timedelta(5), TODAY + timedelta(16))
    return _moved(scene, sale, "sooner", TODAY + HANDLING + timedelta(1), last)


def postponed(scene: Scene) -> News:
    sale = _early_sale(scene)
    return _moved(scene, sale, "postponed", sale.due + timedelta(8), sale.due + timedelta(28))


def called_off(scene: Scene) -> News:
    sale = _sale(scene)
    return _of_sale(scene, sale, "called_off", Change("sales", sale.number, "is_firm", False))


def accepted(scene: Scene) -> News:
    sale = _sale(scene, is_firm=False)
    return _of_sale(scene, sale, "accepted", Change("sales", sale.number, "is_firm", True))


def spares(scene: Scene) -> News:
    """A standing wish for extra pieces with every order, this year or only the last."""
    sale, (year, is_now) = _sale(scene), scene.year()
    product, count = GOODS[scene.draw.choice(sale.lines)[0]], scene.draw.randint(2, 6)
    own = [each for each in scene.first.sales.values() if each.customer == sale.customer]
    changes = [
        _with_lines(each, {code: n + count for code, n in each.lines if code == product.code})
        for each in own
        if product.code in dict(each.lines)
    ]
    goods, topics = plural(product.code), tuple((each.number, "lines") for each in own)
    saying = Saying(sale.customer, "spares", {"goods": goods, "count": count, "year": year}, AUTUMN)
    record = ", ".join(str(each.key) for each in changes)
    return News(saying, f"extra {goods}", record, topics, tuple(changes)).standing(is_now)


def ahead(scene: Scene) -> News:
    """A standing wish to have everything earlier than the orders say."""
    customer, days = _early_sale(scene).customer, scene.draw.randint(4, 6)
    year, is_now = scene.year()
    own = [each.number for each in scene.first.sales.values() if each.customer == customer]
    changes = tuple(Change("sales", each, "due", timedelta(-days), adds=True) for each in own)
    saying = Saying(customer, "ahead", {"days": days, "year": year}, AUTUMN)
    topics = tuple((each, "due") for each in own)
    return News(saying, "coming early", ", ".join(own), topics, changes).standing(is_now)


def _of_stock(scene: Scene, purpose: str, sign: int, **values: object) -> News:
    stock, best = scene.first.stock, scene.best
    useful = [code for code in stock if code in best.needs or code in best.world.recipes]
    code = scene.one([each for each in (useful if scene.is_aimed else stock) if stock[each] > 5])
    count, goods = scene.part_of(stock[code]), plural(code)
    saying = scene.by_colleague(purpose, goods=goods, count=count, **values)
    change = Change("stock", code, "", sign * count)
    record, topics = f"the stock of {code}", ((code, "stock"),)
    return News(saying, f"the {goods}", record, topics, (change,), is_passing=purpose != "shelved")


def spoiled(scene: Scene) -> News:
    return _of_stock(scene, "spoiled", -1)


def promised(scene: Scene) -> News:
    return _of_stock(scene, "promised", -1)


def found(scene: Scene) -> News:
    return _of_stock(scene, "found", 1)


def shelved(scene: Scene) -> News:
    """Some pieces are put in a bay, which may be the one that is flooded later."""
    bay = scene.draw.choice(scene.bays[: 1 if scene.is_aimed else None])
    news = _of_stock(scene, "shelved", -1, bay=bay)
    is_flooded = bay == scene.bays[0]
    if is_flooded and not scene.is_aimed:
        raise Unfit
    saying = replace(news.saying, days=(NEW_YEAR, later(LATE, -3)))
    return replace(news, saying=saying, changes=news.changes * is_flooded, notice="flood")


def redesigned(scene: Scene) -> News:
    start, part = scene.draw.choice(_REDESIGNS)
    recipes = {code: each for code, each in scene.first.recipes.items() if code.startswith(start)}
    first = next(iter(recipes))
    count = scene.draw.randint(2, 3)
    total = recipes[first].get(part, 0) + count
    thing = "frame assembly" if start == "SUB-020" else GOODS[first].name.split()[1].lower()
    saying = scene.by_colleague("redesigned", thing=thing, goods=plural(part), count=count)
    changes = tuple(Change("recipes", code, part, total) for code in recipes)
    about, record = f"the {plural(part)} in each {thing}", f"{part} in {', '.join(recipes)}"
    return News(replace(saying, days=since(AUTUMN[0])), about, record, ((start, part),), changes)


OF_SALES = (
    *(more, fewer, refinished, matching, sooner, postponed, called_off, accepted),
    *(spares, ahead),
)
OF_STOCK = (spoiled, promised, found, shelved, redesigned)
