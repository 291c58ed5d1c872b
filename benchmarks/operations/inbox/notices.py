"""News of our own and of the carrier, which bears on a class of orders and names none."""

from datetime import date

from ..company.catalogue import FOR_SALE
from ..company.days import later, workdays
from ..company.letters import Pen
from ..company.records import SupplierBooks
from .orders import EVE, FIRST, WEEK, Bar
from .story import EARLY, OTHER_STAFF, World, cited, plural, span, window, write

_PACKED = ("chairs", "stools", "lamps", "planters", "whiteboards", "partitions")


def _notice(world: World, purpose: str, since: date, until: date, **values: object) -> str:
    gist = world.say.sentence(f"inbox_{purpose}", **values)
    return cited(write(world.office, OTHER_STAFF, workdays(since, until), gist))


def pack(world: World, changes: int) -> None:
    """Settle the size of each carton. Some have changed since the products' notes were written."""
    draw = world.say.draw
    for number, goods in enumerate(draw.sample(_PACKED, len(_PACKED))):
        noted, pieces = draw.sample((2, 3, 4, 5, 6, 8), 2)
        if number < changes:
            source = _notice(world, "repacked", FIRST, EVE, goods=goods, count=pieces)
            world.cartons[goods] = (noted, pieces, source)
        else:
            world.cartons[goods] = (noted, noted, "")


def stop_products(world: World, real: int, idle: int) -> None:
    draw = world.say.draw
    due = [line for each in world.threads for line in each.lines() if line.day in WEEK]
    stops = [(each.product, window(draw, each.day)) for each in draw.sample(due, real)]
    others = [each for each in FOR_SALE if each not in dict(stops)]
    stops += [(each, window(draw, None)) for each in draw.sample(others, idle)]
    for product, days in dict(stops).items():
        words = {"product": plural(product), "span": span(world.say, days)}
        source = _notice(world, "stopped", FIRST, min(EVE, later(days[0], -1)), **words)
        world.bars.append(Bar(days, (source,), products=(product,)))


def shut_town(world: World, idle: int) -> None:
    """One customer mentions a day on which no vehicle gets into a town that others are in too."""
    draw = world.say.draw
    due = draw.choice([line for each in world.threads for line in each.lines() if line.day in WEEK])
    places = [(firm, site) for firm in world.firms for site in firm.pen.books.customer.sites]
    hit = tuple(site for _, site in places if site.city == due.site.city)
    tellers = [(firm, site) for firm, site in places if site in hit]
    news = [(*each, window(draw, None)[0]) for each in draw.sample(places, idle)]
    for firm, site, day in (*news, (*draw.choice(tellers), due.day)):
        gist = world.say.sentence("inbox_town_shut", city=site.city, day=day)
        letter = write(firm.pen, firm.people, workdays(FIRST, min(EVE, later(day, -1))), gist)
    world.bars.append(Bar([due.day], (cited(letter),), sites=hit))


def ground_carrier(world: World, pen: Pen[SupplierBooks]) -> None:
    """The carrier does not drive on one day. Which cities it serves has changed."""
    draw, carrier = world.say.draw, pen.books.supplier.name
    due = draw.choice([line for each in world.threads for line in each.lines() if line.day in WEEK])
    sites = [site for firm in world.firms for site in firm.pen.books.customer.sites]
    others = list(dict.fromkeys(each.city for each in sites if each.city != due.site.city))
    kept, dropped = draw.sample(others, 2)
    served, since = draw.sample((kept, due.site.city), 2), later(EARLY, 1)
    cities = " and ".join(draw.sample((served[0], dropped), 2))
    sources = [
        _notice(world, "carrier_serves", FIRST, EARLY, carrier=carrier, cities=cities),
        _notice(world, "carrier_swaps", since, EVE, carrier=carrier, new=served[1], old=dropped),
    ]
    people = next(iter(pen.books.posts.values())).present(FIRST)
    for days in (window(draw, None), window(draw, None), [due.day]):
        gist = world.say.sentence("inbox_grounded", span=span(world.say, days))
        letter = write(pen, people, workdays(FIRST, min(EVE, later(days[0], -1))), gist)
    hit = tuple(each for each in sites if each.city in served)
    world.bars.append(Bar([due.day], (*sources, cited(letter)), sites=hit))
