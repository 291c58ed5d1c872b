"""Draws five months with the suppliers of a split."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import Any, Literal

from erp_harness import Draw

from ..company.days import Unfit, later, some_day, undone_if_unfit
from ..company.history import Company
from ..company.letters import MIXED, PLAIN, TANGLED, Pen, Style
from ..company.people import ACCOUNT_MANAGER, PURCHASING_MANAGER
from ..company.prose import Voice
from ..company.records import Books, Document, Item, SupplierBooks
from ..company.talk import PROJECTS
from . import papers
from .causes import CAUSES
from .noise import harmless_news
from .records import FIRST, LAST, LOCKED, SIGNED, Dealings, Entry, Job
from .slips import OURS, THEIRS, book
from .telling import Scene

THEMES = ("goods", "concessions", "settlements")
_MORE_OF = {
    "goods": ("short", "sent_back", "not_provided", "lost_on_the_way", "cheaper_finish"),
    "concessions": ("broken_promise", "gift", "percent_off", "month_price", "rivals_price"),
    "settlements": ("paid_privately", "barter", "called_off", "for_the_neighbours", "replacement"),
}
_ALWAYS_MORE = ("broken_promise", "standing_offer", "sent_back", "not_provided", "short")
_NEVER_CAME = ("called_off", "for_the_neighbours", "site_given_up")
_PREFIXES = {"in_invoice": "BILL", "in_refund": "RBILL", "entry": "MISC"}
_STREETS = "Canal Dock Foundry Market Quarry Station Tannery Orchard"
_BUILDINGS = "annex depot showroom studio workshop"


@dataclass(frozen=True)
class Level:
    difficulty: Literal["easy", "medium", "hard"]
    suppliers: int
    causes: int
    """How many kinds of them, each with a look-alike."""
    slips: int
    style: Style
    scattered: float
    news: int
    """Harmless news about each supply."""
    small_talk: int


LEVELS = {
    "hard": Level("hard", 24, len(CAUSES), len(OURS), TANGLED, 0.8, 5, 40),
    "medium": Level("medium", 12, 10, 8, MIXED, 0.3, 1, 10),
    "easy": Level("easy", 5, 3, 4, replace(PLAIN, fates=MIXED.fates), 0, 0, 2),
}


@dataclass(frozen=True)
class Story:
    dealings: Sequence[Dealings]
    office: Books
    level: Level

    @property
    def jobs(self) -> list[Job]:
        return [job for own in self.dealings for job in own.jobs]

    @property
    def entries(self) -> list[Entry]:
        entries = [entry for job in self.jobs for entry in job.entries]
        return sorted(entries, key=lambda each: (each.day, each.text))

    def scenes(self, has: Callable[[Job], object] = bool) -> list[Scene]:
        return [
            Scene(own, job, self.dealings, self.office, self.level.scattered)
            for own in self.dealings
            for job in own.jobs
            if has(job)
        ]


def draw_story(draw: Draw, company: Company, level: Level) -> Story:
    say = Voice(draw.split, draw)
    own = [each for each in company.suppliers if each.supplier.split == draw.split]
    first = draw.randint(0, len(own) - level.suppliers)
    chosen = own[first : first + level.suppliers]
    story = Story(
        [_dealings(e.copy(), say, level, company.office) for e in chosen], company.office, level
    )
    _play_causes(draw, story)
    for scene in story.scenes(lambda job: job.cause not in _NEVER_CAME) * level.news:
        harmless_news(scene)
    _play_slips(draw, story)
    for each in story.dealings:
        scene = story.scenes(each.jobs.__contains__)[0]
        scene.send(papers.statement(each), each.stated, "ledger_statement")
        each.pen.small_talk(level.small_talk)
    _number(story.entries)
    return story


def _dealings(books: SupplierBooks, say: Voice, level: Level, office: Books) -> Dealings:
    draw, supplier = say.draw, books.supplier
    pen = Pen(books, say, level.style, SIGNED, LAST)
    prices = {e: round(e.cost * draw.uniform(0.92, 1.12) / 100) * 100 for e in supplier.products}
    possible = {
        "late": (draw.choice((12, 14, 15)), draw.randint(3, 8)),
        "volume": (draw.choice((35, 40) if supplier.is_service else (80, 90)), draw.randint(3, 8)),
        "prompt": (draw.choice((10, 14)), draw.randint(2, 3)),
    } | ({} if supplier.is_service else {"risk": (0, 0)})
    terms = {topic: value for topic, value in possible.items() if draw.random() < 0.4}
    clauses = {k: say(f"ledger_clause_{k}", limit=v[0], percent=v[1]) for k, v in terms.items()}
    if not supplier.is_service:
        clauses.setdefault("risk", say("ledger_clause_no_risk"))
    stated = some_day(draw, date(2026, 5, 8), date(2026, 5, 15))
    own = Dealings(pen, prices, terms, clauses, stated, len(books.letters))
    buyer = office.posts[PURCHASING_MANAGER].holder(SIGNED)
    pen.write(SIGNED, buyer, say.sentence("paper_filed"), file=papers.agreement(own, buyer))
    if level.scattered and (kind := draw.choice(("", "", "handover", "cover", "pretence"))):
        with suppress(Unfit):
            pen.hand_over(ACCOUNT_MANAGER, some_day(draw, FIRST, date(2026, 3, 31)), kind)
    _supply(own)
    return own


def _supply(own: Dealings) -> None:
    """No two supplies of one supplier share a week, a site or a project."""
    draw, supplier = own.pen.draw, own.supplier
    sites = [f"{a} Street {b}" for a in _STREETS.split() for b in _BUILDINGS.split()]
    labels = zip(draw.sample(sites, 7), draw.sample(PROJECTS.split(), 7), strict=True)
    for count, (site, project) in enumerate(labels):
        done = later(date(2026, 1, 19), 13 * count + draw.randint(0, 5))
        day = later(done, draw.randint(1, 3))
        size = (6, 28) if supplier.is_service else (12, 70)
        chosen = draw.sample(supplier.products, min(draw.randint(1, 2), len(supplier.products)))
        items = tuple(Item(each, draw.randint(*size), own.prices[each]) for each in chosen)
        paid = later(day, draw.randint(18, 26))
        job = Job(
            supplier,
            supplier.invoice_number(100 + 60 * count + draw.randrange(45)),
            later(done - timedelta(draw.randint(1, 7)), -1),
            *(done, day, site, project, str(30_000 + 4000 * count + draw.randrange(3000)), items),
            paid if paid <= LAST and draw.random() < 0.75 else None,
        )
        own.jobs.append(job)
        document = Document("in_invoice", day, supplier.record, items, job.number)
        own.pen.books.documents[job.number] = document


def _play(draw: Draw, scenes: list[Scene], event: Callable[[Scene], None]) -> Job | None:
    """Play an event on the first supply that it fits. Nothing stays of a failed attempt."""
    for scene in draw.shuffled(scenes):
        written: list[list[Any]] = [scene.job.facts]
        written += [e for own in scene.everyone for e in (own.pen.books.letters, own.remarks)]
        with undone_if_unfit(written):
            event(scene)
            return scene.job
    return None


def _play_causes(draw: Draw, story: Story) -> None:
    kinds = sorted(draw.sample(CAUSES, story.level.causes), key=CAUSES.index)
    for kind in kinds:
        more = (kind.__name__ in _MORE_OF[draw.case]) + (kind.__name__ in _ALWAYS_MORE)
        for is_real in [True] * (1 + more) + [False]:
            free = story.scenes(lambda job: not job.cause and job.done <= LOCKED)
            if job := _play(draw, free, partial(_cause, kind, is_real)):
                job.cause = job.cause or kind.__name__
    plain = [job for job in story.jobs if not job.cause and job.done <= LOCKED]
    for job in draw.sample(plain, len(plain) // 8):
        first = job.items[0]
        job.credit = (
            Item(first.product, 1, (draw.randint(8, 40) * first.price // 1000 + 1) * 100),
        )
        job.relief, job.reason = job.credit[0].price, "Goodwill allowance"


def _cause(kind: Callable[[Scene, bool], None], is_real: bool, scene: Scene) -> None:
    kind(scene, is_real)


def _play_slips(draw: Draw, story: Story) -> None:
    for scene in story.scenes():
        book(scene.own, scene.job)
    ours = sorted(draw.sample(OURS, story.level.slips), key=OURS.index)
    for slip in (*ours, *draw.sample(THEIRS * 2, story.level.slips * 2 // 3)):
        free = story.scenes(lambda job: not job.slip and job.done <= LOCKED)
        if job := _play(draw, free, slip):
            job.slip = slip.__name__


def _number(entries: Sequence[Entry]) -> None:
    counts = Counter[str]()
    for entry in (each for each in entries if each.kind != "bank"):
        prefix = f"{_PREFIXES[entry.kind]}/2026/{entry.day.month:02}"
        counts[prefix] += 1
        entry.name = f"{prefix}/{counts[prefix]:04}"
