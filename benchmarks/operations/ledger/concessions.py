"""The causes that rest on a supplier's offer, and so on its author's authority."""

from ..company.days import later, money, month_name, weekday
from .records import Dealings, net_of
from .telling import MISHAPS, Scene, require, units


def percent_off(scene: Scene, is_real: bool) -> None:
    percent = scene.draw.choice((4, 5, 6, 8, 10, 12, 15))
    scene.decide(scene.about("percent", percent=percent), is_real)
    scene.job.relief = net_of(scene.job.items) * percent // 100 * is_real


def gift(scene: Scene, is_real: bool) -> None:
    count = scene.some()
    scene.decide(scene.about("gift", count), is_real)
    scene.job.relief = count * scene.job.items[0].price * is_real


def barter(scene: Scene, is_real: bool) -> None:
    require(net_of(scene.job.items) < 400_000)
    scene.decide(scene.about("barter"), is_real)
    scene.job.is_settled = is_real


def bad_batch(scene: Scene, is_real: bool) -> None:
    require(not scene.job.supplier.is_service)
    scene.decide(scene.about("batch", batch=scene.job.batch), is_real, later(scene.job.done, 8))
    scene.job.facts.append(f"The first line of the invoice is from batch {scene.job.batch}.")
    scene.job.relief = net_of(scene.job.items[:1]) * is_real


def month_price(scene: Scene, is_real: bool) -> None:
    """An offer names a month, and no supply."""
    item, month = scene.job.items[0], scene.job.done.replace(day=1)
    in_month = [each for each in scene.own.jobs if each.done.month == month.month]
    jobs = [e for e in in_month if item.product in [line.product for line in e.items]]
    require(item.price >= 2000 and month.month > 1 and not any(each.cause for each in jobs))
    off = scene.draw.randint(1, item.price // 1000) * 100
    things = units(scene.own, item)
    words = scene.about("month", all=things, month=month_name(month), off=f"${off // 100}")
    after = scene.last_year() if scene.draw.random() < 0.7 else later(month, -14)
    scene.decide(words, is_real, after)
    for job in jobs:
        count = sum(each.quantity for each in job.items if each.product == item.product)
        job.relief, job.cause, job.facts = count * off * is_real, "month_price", [*scene.job.facts]


def rivals_price(scene: Scene, is_real: bool) -> None:
    items = scene.job.items

    def saving(rival: Dealings) -> int:
        return sum(e.quantity * (e.price - rival.prices[e.product]) for e in items)

    rivals = [
        rival
        for rival in scene.everyone
        if all(rival.prices.get(e.product, e.price + 1) <= e.price for e in items) and saving(rival)
    ]
    require(rivals)
    rival = scene.draw.choice(rivals)
    scene.decide(scene.about("rival", rival=rival.supplier.name), is_real)
    prices = ", ".join(f"{e.product.name} {money(rival.prices[e.product])}" for e in items)
    scene.job.facts.append(f"The price agreement of {rival.supplier.name} has: {prices}.")
    scene.job.relief = saving(rival) * is_real


def broken_promise(scene: Scene, is_real: bool) -> None:
    """An early promise names a mishap, and months later somebody reports one."""
    own, job, draw = scene.own, scene.job, scene.draw
    require(own.comes_here and job.done.month > 2 and len(own.mishaps) < 2)
    # A carrier may bring goods, and its people would count as outsiders.
    unfit = [*own.mishaps, *["outsiders"] * (not own.supplier.is_service)]
    mishap = draw.choice([each for each in MISHAPS if each not in unfit])
    percent, condition = draw.choice((5, 8, 10, 15, 20)), scene.say(f"ledger_if_{mishap}")
    words = scene.about("promise", percent=percent, condition=condition)
    scene.decide(words, is_real, scene.last_year())
    scene.report(scene.about(mishap))
    own.mishaps.append(mishap)
    job.relief = net_of(job.items) * percent // 100 * is_real


def standing_offer(scene: Scene, is_real: bool) -> None:
    """An early offer names a day of the week or a sort of building, which only invoices show."""
    day, building = weekday(scene.job.done), scene.job.site.split()[-1]
    jobs = [each for each in scene.own.jobs if each.site.endswith(building)]
    condition = scene.say("ledger_if_building", building=building)
    if scene.draw.random() < 0.5:
        jobs = [each for each in scene.own.jobs if weekday(each.done) == day]
        condition = scene.say("ledger_if_weekday", weekday=day)
    require(len(jobs) < 3 and not any(each.cause for each in jobs))
    percent = scene.draw.choice((3, 4, 5, 6))
    words = scene.about("promise", percent=percent, condition=condition)
    scene.decide(words, is_real, scene.last_year())
    facts = scene.job.facts
    for job in jobs:
        job.relief, job.cause = net_of(job.items) * percent // 100 * is_real, "standing_offer"
        job.facts = [*facts, f"It was supplied on a {weekday(job.done)}, for the {job.site}."]
