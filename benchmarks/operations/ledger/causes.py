"""Why less is owed than was invoiced, although our books and the statement agree.

Each function plays one kind on a supply: for real, or as a look-alike that changes nothing. It
raises `Unfit` before it changes the supply if that cannot have this kind.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from ..company.days import later, money, spelled
from ..company.records import Item
from .concessions import (
    bad_batch,
    barter,
    broken_promise,
    gift,
    month_price,
    percent_off,
    rivals_price,
    standing_offer,
)
from .records import FIRST, LAST, Job, net_of
from .telling import Scene, require


def _is_rumored(scene: Scene) -> bool:
    return scene.draw.random() < scene.scattered / 2


def _missing(scene: Scene, is_real: bool, purpose: str, worth: int = 0, **values: str) -> None:
    """Some units are reported missing, and later perhaps made good, wholly or in part."""
    count = scene.some()
    if not is_real and _is_rumored(scene):
        scene.rumor(scene.about(purpose, count, **values))
        return
    first = scene.report(scene.about(purpose, count, **values))
    made_good = count
    if is_real:
        is_partly = count > 3 and scene.draw.random() < 0.4
        made_good = scene.draw.randint(2, count - 2) if is_partly else 0
    if made_good:
        scene.report(scene.about(f"{purpose}_undone", made_good), later(first.day, 2), 25)
    elif _is_rumored(scene):
        scene.rumor(scene.about(f"{purpose}_undone", count), later(first.day, 2), 25)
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
    job, count = scene.job, scene.some()
    require(not job.supplier.is_service and count > 3)
    scene.report(scene.about("back", count), within=4)
    job.relief, job.reason = count * job.items[0].price, "Goods returned"
    job.credit = (replace(job.items[0], quantity=count // 2 if is_real else count),)
    job.facts.append(f"The supplier's credit note covers {job.credit[0].quantity} of them.")


def lost_on_the_way(scene: Scene, is_real: bool) -> None:
    carriers = [each for each in scene.everyone if each.trade == "Carriers"]
    require(carriers and not scene.job.supplier.is_service)
    require(("risk" in scene.own.terms) != is_real)
    count = scene.some()
    scene.letter(scene.about("lost", count), carriers[0])
    scene.cite_clause("risk")
    scene.job.relief = count * scene.job.items[0].price * is_real


def _whole(scene: Scene, is_real: bool, purpose: str) -> None:
    if not is_real and _is_rumored(scene):
        scene.rumor(scene.about(purpose))
        return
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
