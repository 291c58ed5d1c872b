"""News about all bills of a supplier, a job or a product, which names none of them.

Each function returns the fact. Told as `harmless`, the same news changes nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any

from ..company.days import Unfit, later, money, some_day
from ..company.people import ACCOUNT_MANAGER, CHIEF_ACCOUNTANT, PURCHASING_MANAGER
from ..company.records import Books, Place
from .bills import EARLIER_RUNS, LAST, Bill, Firm
from .papers import amend
from .position import NEXT_RUN, TODAY, Fact
from .story import NEW_YEAR, Story, meaning


def _reach(story: Story, topic: str, subject: str, bills: Sequence[Bill], harmless: bool) -> None:
    if not harmless:
        story.reserve(bills)
    elif topic == "job" and any(each in story.decided for each in bills):
        # A hold that has ended might seem to replace one on a single bill.
        raise Unfit
    story.once(topic, subject)


def _of_firm(story: Story, topic: str, firm: Firm, harmless: bool) -> list[Bill]:
    bills = [each for each in story.unpaid if each.firm is firm]
    _reach(story, topic, firm.name, bills, harmless)
    return bills


def _fact(kind: str, source: str, bills: Sequence[Bill], **values: Any) -> Fact:
    return Fact(kind, (source, meaning(bills)), {each.number: values for each in bills})


def _way(story: Story, harmless: bool, real: str, other: str) -> tuple[str, str]:
    """When the day that the news gives lies, and the letter's fate."""
    ways = [(other, "counts"), (other, "counts"), (real, "unauthorized"), (real, "withdrawn")]
    return story.draw.choice(ways) if harmless else (real, "counts")


def moved(story: Story, bill: Bill, harmless: bool) -> Fact:
    firm, (when, fate) = bill.firm, _way(story, harmless, "past", "later")
    bills, (number, bank) = _of_firm(story, "moved", firm, harmless), firm.accounts[1]
    day = story.day(when, date(2026, 1, 16))
    gist = story.words("moved", bank=bank, day=day)
    days = (NEW_YEAR, min(later(day, -1), LAST))
    _, source = story.instruct(firm.books, ACCOUNT_MANAGER, gist, days, fate)
    return _fact("moved", source, bills, account=number)


def waiver(story: Story, bill: Bill, harmless: bool) -> Fact:
    if not bill.owed.added_charge:
        raise Unfit
    when, fate = _way(story, harmless, "later", "past")
    bills, day = _of_firm(story, "waiver", bill.firm, harmless), story.day(when, later(NEW_YEAR, 5))
    gist, days = story.words("waiver", day=day), (NEW_YEAR, min(later(day, -1), LAST))
    _, source = story.instruct(bill.firm.books, ACCOUNT_MANAGER, gist, days, fate)
    return _fact("waiver", source, bills, once=0, daily=0, flat=0)


def stop(story: Story, bill: Bill, harmless: bool) -> Fact:
    when, fate = _way(story, harmless, "soon", "later")
    bills = [e for e in _of_firm(story, "stop", bill.firm, harmless) if e.day <= bill.day]
    gist = story.words("stop", day=story.day(when), last=bill.day)
    days = (max(NEW_YEAR, later(bill.day, 1)), LAST)
    _, source = story.instruct(bill.firm.books, ACCOUNT_MANAGER, gist, days, fate)
    return _fact("stop", source, bills, is_promised=True)


def minimum(story: Story, bill: Bill, harmless: bool) -> Fact:
    when, fate = _way(story, harmless, "soon", "later")
    bills = _of_firm(story, "minimum", bill.firm, harmless)
    cents = sum(each.owed.amount for each in bills) * 65 // 100 // 10_000 * 10_000
    gist = story.words("minimum", day=story.day(when), amount=f"${money(cents)}")
    days = (later(LAST, -1), LAST)
    _, source = story.instruct(bill.firm.books, CHIEF_ACCOUNTANT, gist, days, fate)
    return Fact("minimum", (source,), minimums={bill.firm.name: cents})


def amended(story: Story, bill: Bill, harmless: bool) -> Fact:
    """A higher late charge, which counts only if we have signed."""
    if "account" in bill.firm.charge or not TODAY <= bill.owed.due < NEXT_RUN:
        raise Unfit
    bills = _of_firm(story, "amended", bill.firm, harmless)
    points = story.draw.choice((350, 400, 450))
    source = amend(story, bill.firm, points, is_signed=not harmless)
    return _fact("amended", source, bills, once=points, daily=0, flat=0)


def gossip(story: Story, books: Books, topic: str) -> str:
    """Let a firm say, since the last run, that it was `sold` or `damaged`."""
    gist = story.words(topic, buyer=story.common("buyer"))
    return story.report(books, gist, (later(EARLIER_RUNS[-1], 2), LAST))[1]


def _under_proviso(story: Story, firm: Firm, topic: str, harmless: bool, **values: Any) -> Fact:
    if harmless and topic in firm.provisos:
        raise Unfit
    bills = _of_firm(story, topic, firm, harmless)
    source = gossip(story, firm.books, topic)
    firm.provisos += [topic] * (not harmless)
    return _fact(topic, source, bills, **values)


def sold(story: Story, bill: Bill, harmless: bool) -> Fact:
    return _under_proviso(story, bill.firm, "sold", harmless, account=bill.firm.accounts[1][0])


def damaged(story: Story, bill: Bill, harmless: bool) -> Fact:
    return _under_proviso(story, bill.firm, "damaged", harmless, is_promised=True)


def _job(story: Story, bill: Bill, harmless: bool, purpose: str) -> Fact:
    is_hold, bills = purpose == "hold", [each for each in story.unpaid if each.job == bill.job]
    when, fate = _way(story, harmless, *(("later", "past") if is_hold else ("soon", "later")))
    if fate == "withdrawn":
        raise Unfit
    _reach(story, "job", bill.job, bills, harmless)
    first = max(NEW_YEAR, *(each.day for each in bills))
    day = story.day(when, first)
    gist = story.words(purpose, it=story.common("whole_job", job=bill.job), day=day)
    post = PURCHASING_MANAGER if is_hold else CHIEF_ACCOUNTANT
    _, source = story.instruct(story.office, post, gist, (first, min(later(day, -1), LAST)), fate)
    return _fact(f"job_{purpose}", source, bills, **{"is_held" if is_hold else "is_promised": True})


def job_hold(story: Story, bill: Bill, harmless: bool) -> Fact:
    return _job(story, bill, harmless, "hold")


def job_promise(story: Story, bill: Bill, harmless: bool) -> Fact:
    return _job(story, bill, harmless, "promise")


def spoiled(story: Story, bill: Bill, harmless: bool) -> Fact:
    """All that came of a product within some days is unusable, or only its wrapping is."""
    product, draw = bill.item.product, story.draw
    if product.is_service:
        raise Unfit
    first, last = later(bill.day, -draw.randint(1, 3)), later(bill.day, draw.randint(1, 3))
    bills = [e for e in story.unpaid if e.item.product == product and first <= e.day <= last]
    _reach(story, "spoiled", bill.number, bills, harmless)
    it = story.common("whole_product", product=product.name, first=first, last=last)
    gist = story.words("spoiled", it=story.common("trifle_spoiled", it=it) if harmless else it)
    days = (max(NEW_YEAR, later(last, 1)), LAST)
    if draw.random() < 0.5:
        place = Place("product.product", product.key, product.name)
        _, source = story.remark("description", place, gist, some_day(draw, *days))
    else:
        _, source = story.report(story.office, gist, days)
    return _fact("spoiled", source, bills, is_held=True)


PROVISOS = ("sold", "damaged")
KINDS: Mapping[str, tuple[Callable[[Story, Bill, bool], Fact], bool]] = {
    "sold": (sold, True),
    "damaged": (damaged, False),
    "moved": (moved, True),
    "waiver": (waiver, True),
    "stop": (stop, False),
    "minimum": (minimum, False),
    "amended": (amended, False),
    "job_hold": (job_hold, True),
    "job_promise": (job_promise, False),
    "spoiled": (spoiled, True),
}
"""Each with whether it starts from a bill that a good plan would otherwise pay."""
