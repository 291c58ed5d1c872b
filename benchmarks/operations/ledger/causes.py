"""Why less is owed than was invoiced, although our books and the statement agree.

Each function plays one kind on a supply: for real, or as a look-alike that changes nothing. It
raises `Unfit` before it changes the supply if that cannot have this kind.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from ..company.days import Unfit, later, money, month_name, spelled, weekday
from ..company.records import Item
from .records import FIRST, LAST, Dealings, Job, net_of
from .telling import Scene, units

MISHAPS = ("evening", "outsiders", "unannounced", "litter")


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def _some(scene: Scene) -> int:
    return scene.draw.randint(2, min(12, scene.job.items[0].quantity // 2))


def _missing(scene: Scene, is_real: bool, purpose: str, worth: int = 0, **values: str) -> None:
    """Some units are reported missing, and later perhaps made good, wholly or in part."""
    count = _some(scene)
    first = scene.report(scene.about(purpose, count, **values))
    made_good = count
    if is_real:
        made_good = (
            scene.draw.randint(2, count - 2) * (scene.draw.random() < 0.4) if count > 3 else 0
        )
    if made_good:
        scene.report(scene.about(f"{purpose}_undone", made_good), later(first.day, 2), 25)
    scene.job.relief = (count - made_good) * (worth or scene.job.items[0].price)


def sent_back(scene: Scene, is_real: bool) -> None:
    require(not scene.own.supplier.is_service)
    _missing(scene, is_real, "back")


def short(scene: Scene, is_real: bool) -> None:
    require(not scene.own.supplier.is_service and "risk" not in scene.own.terms)
    _missing(scene, is_real, "short")


def not_provided(scene: Scene, is_real: bool) -> None:
    require(scene.own.supplier.is_service)
    _missing(scene, is_real, "unworked")


def cheaper_finish(scene: Scene, is_real: bool) -> None:
    item, prices = scene.job.items[0], scene.own.prices
    plain = [e for e in prices if e.name == f"Birch {item.product.name.split()[-1]}"]
    require(plain and prices[plain[0]] < item.price)
    require(plain[0] not in [each.product for each in scene.job.items])
    _missing(scene, is_real, "finish", item.price - prices[plain[0]], finish="birch")
    scene.job.facts.append(f"The agreed price of {plain[0].name} is {money(prices[plain[0]])}.")


def partly_credited(scene: Scene, is_real: bool) -> None:
    job, count = scene.job, _some(scene)
    require(not job.supplier.is_service and count > 3)
    scene.report(scene.about("back", count), within=4)
    job.relief, job.reason = count * job.items[0].price, "Goods returned"
    job.credit = (replace(job.items[0], quantity=count // 2 if is_real else count),)
    job.facts.append(f"The supplier's credit note covers {job.credit[0].quantity} of them.")


def lost_on_the_way(scene: Scene, is_real: bool) -> None:
    carriers = [each for each in scene.everyone if each.trade == "Carriers"]
    require(carriers and not scene.job.supplier.is_service)
    require(("risk" in scene.own.terms) != is_real)
    count = _some(scene)
    scene.letter(scene.about("lost", count), carriers[0])
    scene.cite_clause("risk")
    scene.job.relief = count * scene.job.items[0].price * is_real


def _whole(scene: Scene, is_real: bool, purpose: str) -> None:
    first = scene.report(scene.about(purpose))
    if not is_real:
        scene.report(scene.about(f"{purpose}_undone"), later(first.day, 2), 25)


def called_off(scene: Scene, is_real: bool) -> None:
    _whole(scene, is_real, "off")
    scene.job.relief = net_of(scene.job.items) * is_real


def for_the_neighbours(scene: Scene, is_real: bool) -> None:
    _whole(scene, is_real, "foreign")
    scene.job.relief = net_of(scene.job.items) * is_real


def paid_privately(scene: Scene, is_real: bool) -> None:
    require(net_of(scene.job.items) < 200_000)
    _whole(scene, is_real, "pocket")
    scene.job.is_settled = is_real


def replacement(scene: Scene, is_real: bool) -> None:
    """The same items come again: in place of a bad lot, or as a plain repeat."""
    job, at = scene.job, scene.own.jobs.index(scene.job)
    earlier = scene.own.jobs[at - 1]
    require(at and not earlier.cause and scene.own.comes_here)
    if is_real:
        other = replace(scene, job=earlier).pointer(None)
        scene.report(scene.about("again", earlier=other))
        job.facts.append(f"The earlier supply is that of invoice {earlier.number}.")
    job.items, earlier.cause = earlier.items, "replaced"
    job.relief = net_of(job.items) * is_real


def percent_off(scene: Scene, is_real: bool) -> None:
    percent = scene.draw.choice((4, 5, 6, 8, 10, 12, 15))
    scene.decide(scene.about("percent", percent=percent), is_real)
    scene.job.relief = net_of(scene.job.items) * percent // 100 * is_real


def gift(scene: Scene, is_real: bool) -> None:
    count = _some(scene)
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


def higher_price(scene: Scene, is_real: bool) -> None:
    job, item = scene.job, scene.job.items[0]
    more = max(1, item.price // scene.draw.randint(900, 2000)) * 100
    if not is_real or scene.draw.random() < 0.7:
        scene.decide(scene.about("dearer"), not is_real, job.day, ours=True)
    job.items = (replace(item, price=item.price + more), *job.items[1:])
    job.facts.append(f"The agreed price of {item.product.name} is {money(item.price)}.")
    job.relief = more * item.quantity * is_real


def late(scene: Scene, is_real: bool) -> None:
    job = scene.job
    days, percent = scene.own.terms.get("late", (0, 0))
    require(days and job.done.month > 1)
    if not is_real:
        scene.note(scene.about("postponed"))
    job.ordered = later(job.done - timedelta(days + scene.draw.randint(1, 4)), -1)
    job.facts.append(f"Ordered on {spelled(job.ordered)}, supplied on {spelled(job.done)}.")
    scene.cite_clause("late")
    job.relief = net_of(job.items) * percent // 100 * is_real


def volume(scene: Scene, is_real: bool) -> None:
    job, (least, percent) = scene.job, scene.own.terms.get("volume", (0, 0))
    require(least)
    quantity = least + (scene.draw.randint(0, 9) if is_real else -scene.draw.randint(1, 3))
    job.items = (Item(job.items[0].product, quantity, job.items[0].price),)
    scene.cite_clause("volume")
    job.relief = net_of(job.items) * percent // 100 * is_real


def prompt_payment(scene: Scene, is_real: bool) -> None:
    job, (days, percent) = scene.job, scene.own.terms.get("prompt", (0, 0))
    require(days)
    last = job.day + timedelta(days)
    job.paid, job.withheld, job.slip = later(last, -2 if is_real else 3), percent, "none"
    job.facts.append(f"Dated {spelled(job.day)}, paid less {percent}% on {spelled(job.paid)}.")
    scene.cite_clause("prompt")
    job.relief = net_of(job.items) * percent // 100 * is_real


def _others(scene: Scene, has: Callable[[Job], bool]) -> list[Job]:
    jobs = [job for own in scene.everyone for job in own.jobs if has(job)]
    require(len(jobs) <= 5)
    return jobs


def site_given_up(scene: Scene, is_real: bool) -> None:
    """A notice to the office names a site, and no supplier."""
    site, day = scene.job.site, later(scene.job.ordered, -2) if is_real else later(LAST, 25)
    require(not _others(scene, lambda job: (job.site, job.cause) == (site, "site_given_up")))
    jobs = _others(scene, lambda job: job.site == site and job.done >= day)
    require(day > later(FIRST, 8) and all(e.ordered > day and not e.cause for e in jobs))
    gist = scene.say.sentence("ledger_site", site=site, day=day)
    scene.notice(later(min(day, LAST), -scene.draw.randint(1, 6)), gist)
    for job in jobs:
        job.relief, job.cause = net_of(job.items), "site_given_up"
        job.facts = [scene.job.facts[0], f"It was supplied to the {site} on {spelled(job.done)}."]


def sponsored_project(scene: Scene, is_real: bool) -> None:
    """A notice to the office says that somebody else has paid for a whole project."""
    project = scene.job.project
    jobs = _others(scene, lambda job: job.project == project)
    require(not any(each.cause for each in jobs))
    day = scene.soon(max(each.day for each in jobs))
    costs = scene.say("ledger_all_costs" if is_real else "ledger_other_costs", project=project)
    scene.notice(day, scene.say.sentence("ledger_sponsor", costs=costs))
    for job in jobs:
        job.is_settled, job.cause = is_real, "sponsored_project"
        job.facts = [scene.job.facts[0], f"The invoice is for project {project}."]


CAUSES: tuple[Callable[[Scene, bool], None], ...] = (
    *(site_given_up, sponsored_project, standing_offer, replacement, month_price),
    *(rivals_price, cheaper_finish),
    *(lost_on_the_way, short, sent_back, partly_credited, bad_batch, broken_promise, not_provided),
    *(called_off, for_the_neighbours, paid_privately, percent_off, gift, barter, higher_price),
    *(late, volume, prompt_payment),
)
"""Those that need the most room come first. A replacement changes what a month has to offer."""
