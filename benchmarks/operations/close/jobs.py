"""Work that is done on call or on booked days, and that no order or receipt shows.

Each function plays one kind. Unless it `matters`, it tells like news that changes no balance.
"""

from dataclasses import dataclass
from datetime import date, timedelta

from ..company.days import Unfit, later, money, month_end, month_name, spelled
from .contracts import BY_HOUR, provide
from .periods import CLOSINGS, END, ENDS, closing, days, eve
from .records import Bill, Cost, Dealings
from .story import Source, Story


@dataclass(frozen=True)
class Job:
    own: Dealings
    day: date
    task: str
    size: int
    """In hours, or for a carrier in runs."""


def _job(story: Story, own: Dealings, day: date) -> Job:
    tasks = [e for e in story.say.bank(f"close_tasks_{own.trade}") if e not in own.tasks]
    if day in own.contract.busy or day in own.contract.bookings:
        raise Unfit
    size = story.draw.randint(2, 4) if own.trade == "carriers" else story.draw.randint(3, 9)
    return Job(own, day, story.pick(tasks), size)


def _report(story: Story, job: Job, source: Source) -> None:
    firm = story.firm(source) if source.place else ""
    person = story.draw.choice([e for e in job.own.people if e != source.author]).name
    who = story.draw.choice((person, f"somebody from {firm}" if firm else "one of us"))
    purpose = "runs" if job.own.trade == "carriers" else "hours"
    values = {"who": who, "count": story.number(job.size), "task": job.task, "when": job.day}
    story.tell(source, purpose, f"work by {job.own.supplier.name}", **values)


def _enter(job: Job, billed: date, size: int, percent: int = 100, known: date = date.min) -> None:
    own, price = job.own, job.own.contract.rate * percent // 100
    own.tasks.append(job.task)
    own.contract.busy.append(job.day)
    if size:
        own.costs.append(Cost(job.day, size * price, known))
        label = f"For {job.task}, {spelled(job.day)}"
        own.bills.append(Bill(billed, own.supplier.products[0], size, price, label))


def _after_close(story: Story, day: date) -> date:
    return later(closing(day), story.draw.randint(2, 32))


def _unbilled(story: Story, matters: bool, *trades: str) -> None:
    job = _job(story, story.of_trade(*trades), story.day())
    billed = _after_close(story, job.day) if matters else story.day(job.day, month_end(job.day))
    _report(story, job, story.anybody(job.own, story.after(job.day)))
    _enter(job, billed, job.size)


def hours(story: Story, matters: bool) -> None:
    _unbilled(story, matters, *BY_HOUR)


def runs(story: Story, matters: bool) -> None:
    _unbilled(story, matters, "carriers")


def billed_next_month(story: Story, matters: bool) -> None:
    """The only trace is a bill, which is in Odoo by the close."""
    job = _job(story, story.of_trade(*BY_HOUR, "carriers"), story.day())
    end = month_end(job.day)
    billed = story.day(later(end, 1), eve(end)) if matters else story.day(job.day, end)
    _enter(job, billed, job.size)


def told_late(story: Story, matters: bool) -> None:
    """The news comes after the close, so the next one must catch up."""
    job = _job(story, story.of_trade(*BY_HOUR), story.day(last=ENDS[1]))
    told = later(closing(job.day), story.draw.randint(1, 10))
    billed = _after_close(story, told) if matters else story.day(told, month_end(told))
    _report(story, job, story.anybody(job.own, told))
    _enter(job, billed, job.size, known=told)


def weekend(story: Story, matters: bool) -> None:
    own = story.of_trade("engineering")
    saturday = story.pick([e for e in days(date(2026, 1, 9), END) if e.weekday() == 5])
    job = _job(story, own, saturday if matters else story.day())
    _report(story, job, story.anybody(own, story.after(job.day)))
    provide(story, own, "weekend")
    _enter(job, _after_close(story, job.day), job.size, 150 if matters else 100)


def recounted(story: Story, matters: bool) -> None:
    """A later letter corrects the hours, and names neither the firm nor the day."""
    job = _job(story, story.of_trade(*BY_HOUR), story.day())
    told, size = story.after(job.day), job.size + story.draw.choice((-1, 2, 3)) * matters
    _report(story, job, story.anybody(job.own, told))
    source = story.anybody(job.own, story.after(told, eve(job.day)), strays=False)
    story.tell(source, "recounted", task=job.task, count=story.number(size))
    _enter(job, _after_close(story, job.day), size)


def on_the_house(story: Story, matters: bool) -> None:
    job = _job(story, story.of_trade(*BY_HOUR), story.day())
    told, by = story.after(job.day), eve(job.day)
    _report(story, job, story.colleague(job.own, told))
    source = story.supplier(job.own, story.after(told, by))
    if story.concede(source, by, "on_the_house", task=job.task) != matters:
        raise Unfit
    _enter(job, _after_close(story, job.day), 0 if matters else job.size)


def outcome(story: Story, matters: bool) -> None:
    """A fee falls due with a paper from some authority, which is news without any firm in it."""
    own, day = story.of_trade("counsel", "advisers"), story.day(date(2026, 1, 14))
    if "outcome" in own.contract.provisos:
        raise Unfit
    number, cents = story.draw.randrange(2), story.draw.randrange(120_000, 480_000, 5000)
    papers = story.say.bank(f"close_papers_{own.trade}")
    source = story.colleague(own, story.after(day), strays=False)
    paper = story.say.choose(papers[number if matters else 1 - number])
    story.tell(source, "granted", paper=paper, when=day)
    event = story.say.bank(f"close_outcomes_{own.trade}")[number]
    provide(story, own, "outcome", event=event, amount=money(cents))
    if matters:
        own.costs.append(Cost(day, cents))
        product = own.supplier.products[0]
        own.bills.append(Bill(_after_close(story, day), product, 1, cents, f"Fee for {event}"))


def moved(story: Story, matters: bool) -> None:
    own = story.of_trade("publishing", "advisers")
    terms = own.contract
    old = story.pick([each for each in terms.bookings if each not in terms.busy])
    new = story.day(max(later(old, -12), date(2026, 1, 14)), later(old, 14))
    taken = new in (*terms.bookings, *terms.busy)
    if taken or (new.month != old.month) != matters or min(old, new) > END:
        raise Unfit
    source = story.anybody(own, story.before(min(old, new)), strays=False)
    story.tell(source, "moved", what=story.say(f"close_of_{own.trade}"), old=old, new=new)
    terms.bookings[terms.bookings.index(old)] = new
    terms.busy += [old, new]


def subscription(story: Story, matters: bool) -> None:
    """Only a note on the bill tells which period it is for."""
    own, billed = story.of_trade("publishing", "counsel", "engineering"), story.day()
    label = story.say(f"close_subscription_{own.trade}")
    if label in own.tasks:
        raise Unfit
    first = billed + timedelta(story.draw.randint(1, 25)) if matters else billed.replace(day=1)
    last = first + timedelta(story.draw.choice((89, 119, 179))) if matters else month_end(billed)
    period, cents = days(first, last), story.draw.randrange(90_000, 540_000, 1000)
    note = story.say("close_note_period", first=first, last=last)
    own.notes.add(f'Note on the bill of {spelled(billed)} for "{label}": "{note}"')
    own.tasks.append(label)
    own.costs += [Cost(each, cents / len(period)) for each in period]
    own.bills.append(Bill(billed, own.supplier.products[0], 1, cents, label, note))


def minimum(story: Story, matters: bool) -> None:
    """What matters here is the runs that were not made. It must follow all other jobs."""
    own = story.of_trade("carriers")
    rate, product = own.contract.rate, own.supplier.products[0]
    made = {end: round(own.cost(end.replace(day=1), end) / rate) for end in ENDS}
    least = min(made.values()) + 2 * matters
    if least < 2 or "minimum" in own.contract.provisos:
        return
    provide(story, own, "minimum", count=story.number(least))
    for end in (each for each in ENDS if made[each] < least):
        own.costs.append(Cost(end, (least - made[end]) * rate))
        label = f"Runs below the minimum, {month_name(end)}"
        own.bills.append(Bill(later(CLOSINGS[end], 9), product, least - made[end], rate, label))


def bill_bookings(story: Story, own: Dealings) -> None:
    """Booked days are billed together, in advance."""
    terms = own.contract
    own.costs += [Cost(each, terms.booking_price) for each in terms.bookings]
    label = "Advertisements" if own.trade == "publishing" else "Training days"
    day, product = story.day(last=date(2026, 1, 23)), own.supplier.products[0]
    count, price = len(terms.bookings), terms.booking_price
    own.bills.append(Bill(day, product, count, price, f"{label}, as booked in the contract"))
