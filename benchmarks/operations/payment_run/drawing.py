"""Draws a run, and keeps it only if greed fails and nearly every exception matters."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import Any, Literal

from erp_harness import BadInput, Draw, Optimum

from ..company.days import Unfit, later, some_day, undone_if_unfit
from ..company.history import Company
from ..company.letters import MIXED, PLAIN, TANGLED, Style
from ..company.people import ACCOUNT_MANAGER, CHIEF_ACCOUNTANT, PURCHASING_MANAGER
from ..company.prose import Voice
from ..company.records import BankLine, Books, Part
from ..company.spending import CHARGES, bill_line, charge_line
from ..steps.events import in_dollars
from . import afterthoughts, bill_kinds, bill_news, cash, wide_news
from .bills import FIRST, LAST, Bill, draw_bills, draw_firms
from .cash import FLOOR, Cash
from .chat import chat
from .papers import sign_terms
from .planning import cheapest, free_choices, greedy, is_optimal, matters
from .position import Fact, Position
from .story import NEW_YEAR, Story

_OPENING_BALANCE = 250_000_000
_SHARE_THAT_MATTERS = 0.85
KINDS = (*wide_news.KINDS, *bill_kinds.KINDS, *cash.KINDS)
THEMES: Mapping[str, tuple[str, ...]] = {
    "disputes": ("returned", "undone", "hold"),
    "promises": ("promise", "request", "stop"),
    "terms": ("extension", "offer", "tardy"),
    "accounts": ("moved", "redirect", "subcontracted"),
    "cash": ("outlay", "receipt", "check"),
}
"""The kinds of exception that a problem of each case is sure to try."""


@dataclass(frozen=True)
class Level:
    difficulty: Literal["easy", "medium", "hard"]
    firms: int
    bills: int
    """Open ones, for each firm."""
    kinds: int
    afterthoughts: int
    look_alikes: int
    """For each kind of exception."""
    letters: int
    style: Style


LEVELS = {
    "hard": Level("hard", 24, 5, 30, 6, 28, 1750, TANGLED),
    "medium": Level("medium", 16, 4, 12, 0, 6, 400, MIXED),
    "easy": Level("easy", 11, 3, 4, 0, 1, 70, PLAIN),
}


@dataclass(frozen=True)
class Run:
    story: Story
    cash: Cash
    lines: Sequence[BankLine]
    """January's, but for the transfers of earlier runs."""
    balance: int
    base: Position
    """What somebody believes who knows of no exception."""
    optimum: Optimum
    best: Sequence[str]
    free: Sequence[str]
    papers: Sequence[str] = ()
    """The evidence from the contracts and the forecast."""

    @property
    def truth(self) -> Position:
        return self.base.knowing(self.story.facts)

    @property
    def everyone(self) -> list[Books]:
        story = self.story
        return [story.office, *(each.books for each in story.firms), *self.cash.customers]


def draw_run(draw: Draw, company: Company) -> Run:
    level = LEVELS[draw.level]
    for _ in range(200):
        # The solver raises `BadInput` if promises take all the cash, or if a proof takes too long.
        with suppress(Unfit, BadInput):
            return _finished(_attempt(draw, company, level), level)
    raise BadInput("No payment run fits this seed. Take another --problem-seed.")


def _attempt(draw: Draw, company: Company, level: Level) -> Run:
    own = [each for each in company.suppliers if each.supplier.split == draw.split]
    firms = list(draw_firms(draw, draw.sample(own, level.firms)))
    taken = [number for books in company.everyone for number in books.documents]
    bills = draw_bills(draw, firms, level.bills, taken)
    story = Story(Voice(draw.split, draw), level.style, company.office.copy(), firms, bills)
    buyers = [
        each
        for each in company.customers
        if (each.customer.split, each.customer.currency) == (draw.split, "USD")
    ]
    money = Cash(story, [each.copy() for each in draw.sample(buyers, 12)])
    _change_people(story)
    _decide(story, money, _kinds(draw, level), level)
    lines, balance, base = _fund(story, money, company)
    truth = base.knowing(story.facts)
    optimum, best = cheapest(truth)
    if len(truth.bills) < 30 or is_optimal(truth, greedy(truth), best):
        raise Unfit
    idle = [each for each in story.facts if not matters(each, base, story.facts, best)]
    if any(e.misread for e in idle) or len(idle) > len(story.facts) * (1 - _SHARE_THAT_MATTERS):
        raise Unfit
    return Run(story, money, lines, balance, base, optimum, best, free_choices(truth, best))


def _kinds(draw: Draw, level: Level) -> list[str]:
    """In the order of `KINDS`, since news about many bills needs bills that are still free."""
    theme = THEMES[draw.case] + wide_news.PROVISOS * (level.difficulty == "hard")
    others = draw.sample([each for each in KINDS if each not in theme], level.kinds - len(theme))
    twice = [name for name in bill_kinds.KINDS if bill_kinds.KINDS[name].is_proviso] + ["outlay"]
    chosen = [*theme, *others, *(each for each in twice if level.difficulty == "hard")]
    return sorted(chosen, key=KINDS.index)


def _change_people(story: Story) -> None:
    draw, last = story.draw, later(NEW_YEAR, 8)
    for firm in draw.sample(story.firms, len(story.firms) // 3):
        kind = draw.choice(("handover", "cover", "pretence"))
        with suppress(Unfit):
            story.pen(firm.books).hand_over(ACCOUNT_MANAGER, some_day(draw, NEW_YEAR, last), kind)
    pen = replace(story.pen(story.office), say=Voice("common", draw))
    post = draw.choice((CHIEF_ACCOUNTANT, PURCHASING_MANAGER))
    pen.hand_over(post, some_day(draw, later(NEW_YEAR, 4), last), "cover")


def _by_urgency(bills: Sequence[Bill]) -> tuple[list[Bill], list[Bill], list[Bill]]:
    """Those that a good plan will pay, those that compete for the rest, and those it will leave."""
    ranked = sorted(bills, key=lambda each: -each.owed.urgency)
    costly = sum(each.owed.cost_of_waiting > 0 for each in ranked)
    return ranked[: costly // 2], ranked[costly // 2 : costly * 9 // 10], ranked[costly * 9 // 10 :]


def _decide(story: Story, money: Cash, kinds: Sequence[str], level: Level) -> None:
    urgent, _, calm = _by_urgency(story.unpaid)

    def tell(name: str, twist: str = "") -> None:
        tail = afterthoughts.afterthought(story, twist)
        if name in bill_kinds.KINDS:
            bills = urgent if bill_kinds.KINDS[name].is_urgent else calm
            fact = bill_news.decide(story, name, bills, tail)
        elif name in wide_news.KINDS:
            news, is_urgent = wide_news.KINDS[name]
            fact = news(story, story.pick(urgent if is_urgent else calm), False)
        elif twist:
            fact = {"outlay": cash.outlay, "check": cash.check}[name](money, False, tail)
        else:
            fact = cash.KINDS[name](money, False)
        story.facts.append(fact)

    twists = story.draw.sample(list(afterthoughts.KINDS), level.afterthoughts)
    twisted = [(story.draw.choice(afterthoughts.KINDS[each][1]), each) for each in twists]
    plain = [(name, "") for name in kinds if name not in dict(twisted)]
    wide = sum(name in wide_news.KINDS for name in kinds)
    for name, twist in (*plain[:wide], *twisted, *plain[wide:]):
        _repeat(story, money, partial(tell, name, twist), 1, 12)
    if len(dict.fromkeys(each.kind for each in story.facts)) < level.kinds * 0.8:
        raise Unfit


def _repeat(story: Story, money: Cash, event: Callable[[], object], count: int, tries: int) -> None:
    """Let an event happen `count` times. What a failed try has written is taken back."""
    everyone = [story.office, *(each.books for each in story.firms), *money.customers]
    lists: list[list[Any]] = [story.decided, story.remarks, *(each.letters for each in everyone)]
    for _ in range(tries):
        with undone_if_unfit(lists):
            event()
            if not (count := count - 1):
                return


def _fund(story: Story, money: Cash, company: Company) -> tuple[list[BankLine], int, Position]:
    """Let the owners draw so much that the cash ends among the bills that compete for it."""
    draw, office = story.draw, story.office
    charges = {e.name: e.charge["account"] for e in story.firms if "account" in e.charge}
    base = Position({each.number: each.owed for each in story.unpaid}, 0, charges)
    known = base.knowing(story.facts)
    _, competing, _ = _by_urgency(story.unpaid)
    edge = competing[len(competing) // 2].owed.urgency
    wanted = [each for each in known.payable if each.is_promised or each.urgency > edge]
    needed = sum(e.amount for e in wanted if e.firm not in known.minimums)
    needed += sum(known.minimums.values()) + draw.randint(300_000, 900_000)
    old = [office.documents[number] for number, left in office.open_amounts().items() if left]
    lines = [bill_line(each, max(later(each.day + timedelta(28), 1), NEW_YEAR)) for each in old]
    lines += [charge_line(draw, each, NEW_YEAR, LAST) for each in CHARGES]
    lines += [line for _, line in money.deposits]
    past = [line for books in company.everyone for line in books.lines]
    balance = _OPENING_BALANCE + sum(map(in_dollars, (*past, *lines)))
    balance -= sum(each.total for each in story.bills if each.paid_on and not each.check)
    bound = FLOOR + sum(each.total for each in story.bills if each.check) - money.expected
    drawn = (balance - bound + known.cash - needed) // 100_000 * 100_000
    if drawn <= 0:
        raise Unfit
    parts = (Part("account", "Capital", -drawn),)
    lines.append(BankLine(date(2026, 1, 5), -drawn, "CHECK PAID", "2017", "Owners", parts=parts))
    return lines, balance - drawn, replace(base, cash=balance - drawn - bound)


def _finished(run: Run, level: Level) -> Run:
    """Add the papers, and all the mail that changes nothing."""
    story, money, draw = run.story, run.cash, run.story.draw
    for name, kind in bill_kinds.KINDS.items():
        able = [e for e in story.firms if not (kind.trade == "goods" and e.is_service)]
        for firm in draw.sample(able, len(able) // 5 * kind.is_proviso):
            firm.provisos += [name] * (name not in firm.provisos)
    for name in wide_news.PROVISOS:
        for firm in draw.sample(story.firms, len(story.firms) // 6):
            firm.provisos += [name] * (name not in firm.provisos)
    many, few = level.look_alikes, -(-level.look_alikes // 3)
    _repeat(story, money, partial(cash.comment, money, True), 1, 3)
    papers = [money.file_forecast(), *(sign_terms(story, each) for each in story.firms)]
    for news, _ in wide_news.KINDS.values():
        _repeat(story, money, partial(_wide_look_alike, story, news), few, 5 * few)
    for name, kind in bill_kinds.KINDS.items():
        count = few if kind.harmless == ("withdrawn",) else many
        _repeat(story, money, partial(bill_news.distract, story, name), count, 3 * count)
    for event in cash.KINDS.values():
        if event is not cash.comment:
            _repeat(story, money, partial(event, money, True), few, 3 * few)
    written = sum(each.day >= FIRST for books in run.everyone for each in books.letters)
    chat(story, money.customers, level.letters - written, level.afterthoughts > 0)
    return replace(run, papers=papers)


def _wide_look_alike(story: Story, news: Callable[[Story, Bill, bool], Fact]) -> None:
    news(story, story.pick(story.unpaid), True)
