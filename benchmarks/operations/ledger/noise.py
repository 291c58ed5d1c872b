"""Mail that changes nothing, in the words and the places of the mail that does."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from ..company.days import Unfit, later, month_name
from ..company.people import STAFF
from .records import LAST
from .telling import MISHAPS, Scene, Words, in_words, require, second_thought, units


def _of_trifles(scene: Scene, purpose: str, **values: object) -> Words:
    """News of things that came with a supply, and that nobody charges for."""
    things = scene.say("ledger_extras" if scene.own.supplier.is_service else "ledger_trifles")
    return scene.about(purpose, scene.draw.randint(2, 12), things, **values)


def _of_a_trifle(scene: Scene, purpose: str, **values: object) -> Words:
    """News of something that is on no invoice."""
    say, job = scene.say, scene.job

    def words(day: date | None, named: bool) -> str:
        it, earlier = (
            say("ledger_trifle", day=job.done, site=job.site, project=job.project) for _ in range(2)
        )
        about = {"job": scene.of_firm(it, named), "who": scene.draw.choice(STAFF).name}
        return say.sentence(f"ledger_{purpose}", **about, earlier=earlier, **values)

    return words


def _things(scene: Scene) -> None:
    purposes = ("unworked",) if scene.job.supplier.is_service else ("back", "short", "finish")
    purpose = scene.draw.choice(purposes) + "_undone" * (scene.draw.random() < 0.3)
    if purpose.startswith("finish"):
        count, things = scene.draw.randint(2, 12), scene.say("ledger_samples")
        scene.report(scene.about(purpose, count, things, finish="birch"))
    else:
        scene.report(_of_trifles(scene, purpose))


def _loss(scene: Scene) -> None:
    carriers = [each for each in scene.everyone if each.trade == "Carriers"]
    require(carriers and not scene.job.supplier.is_service and scene.draw.random() < 0.6)
    scene.letter(_of_trifles(scene, "lost"), carriers[0])


def _event(scene: Scene) -> None:
    purpose = scene.draw.choice(("off", "foreign", "pocket", "again", "postponed"))
    is_undone = purpose in ("off", "foreign", "pocket") and scene.draw.random() < 0.3
    scene.report(_of_a_trifle(scene, purpose + "_undone" * is_undone))


def _mishap(scene: Scene) -> None:
    require(scene.own.comes_here and not scene.job.cause)
    scene.report(scene.about(scene.draw.choice([e for e in MISHAPS if e not in scene.own.mishaps])))


def _offer(scene: Scene) -> None:
    draw, own = scene.draw, scene.own
    rival = draw.choice([each for each in scene.everyone if each is not own]).supplier.name
    offers = [
        _of_a_trifle(scene, "percent", percent=draw.randint(4, 15)),
        _of_a_trifle(scene, "barter"),
        _of_a_trifle(scene, "rival", rival=rival),
        _of_trifles(scene, "gift"),
    ]
    if not own.supplier.is_service:
        offers.append(scene.about("batch", batch=draw.randrange(10_000, 30_000)))
    scene.decide(draw.choice(offers), None)


def _summer_offer(scene: Scene) -> None:
    month = month_name(later(LAST, scene.draw.randint(5, 130)))
    words = scene.about("month", all=units(scene.own, scene.job.items[0]), month=month, off="$1")
    scene.decide(words, None, scene.last_year() if scene.draw.random() < 0.5 else None)


def _promise(scene: Scene) -> None:
    require(scene.own.comes_here and scene.draw.random() < 0.6)
    condition, percent = scene.say("ledger_if_never"), scene.draw.choice((5, 8, 10, 15, 20))
    scene.decide(
        scene.about("promise", percent=percent, condition=condition), None, scene.last_year()
    )


def _miscount(scene: Scene) -> None:
    """Chatter with the same second thoughts as the news has."""
    sort = scene.draw.choice(("count", "count", "rate"))
    stated, tail = second_thought(scene.say, scene.draw.randint(2, 12), sort)
    talk = scene.say.sentence(f"ledger_{sort}_talk", number=in_words(stated), percent=stated)
    replace(scene, scattered=0).report(lambda day, named: f"{talk} {tail}")


def _acceptance(scene: Scene) -> None:
    scene.decide(_of_a_trifle(scene, "dearer"), None, ours=True)


_KINDS: dict[Callable[[Scene], None], int] = {
    _things: 6,
    _loss: 1,
    _event: 6,
    _mishap: 2,
    _offer: 4,
    _summer_offer: 1,
    _promise: 1,
    _acceptance: 1,
    _miscount: 7,
}


def harmless_news(scene: Scene) -> None:
    with suppress(Unfit):
        scene.draw.choices(list(_KINDS), list(_KINDS.values()))[0](
            replace(scene, is_evidence=False)
        )
