"""Exceptions that decide on which day an order leaves."""

from dataclasses import replace
from datetime import date

from ..company.catalogue import COMPANY
from ..company.contracts import paper, signatures
from ..company.days import Unfit, later, some_day, spelled, weekday, workdays
from ..company.people import CONTACT
from ..company.records import File
from .orders import EVE, FIRST, WEEK, loads
from .story import EARLY, OTHER_STAFF, SALES, Story, cited, finishes, span


def _shut(story: Story) -> None:
    if story.is_real:
        story.firm.take(f"shut {story.site.key}")


def _announce(story: Story, purpose: str, days: list[date], until: date, **values: object) -> date:
    until = min(until, later(days[0], -1))
    return story.tell(purpose, FIRST, until, (), span=span(story.world.say, days), **values)


def closure(story: Story) -> None:
    _shut(story)
    days = story.window()
    _announce(story, "closure", days, EVE, works=story.firm.new_name("works"))
    story.bar(days, sites=(story.site,))


def outing(story: Story) -> None:
    _shut(story)
    days = story.window()[:1] if not story.is_real else [story.line.day]
    _announce(story, "outing", days, EVE)
    story.bar(days, sites=(story.site,))


def slipped(story: Story) -> None:
    """A closure is given for the week before, and the next sentence moves it."""
    _shut(story)
    days, story.afterthought = story.window(), "week_later"
    stated = [later(each, -5) for each in days]
    _announce(story, "closure", stated, EVE, works=story.firm.new_name("works"))
    story.bar(days, sites=(story.site,))


def closure_dropped(story: Story) -> None:
    story.is_void = True
    _announce(story, "closure", story.window(), EVE, works=story.firm.new_name("works"))


def day_later(story: Story) -> None:
    story.afterthought = "day_later"
    story.ask(day=story.draw.choice(WEEK[:-1]))
    story.revise_all(story.thread.placed, day=later(story.line.day, 1))


def overrun(story: Story) -> None:
    """Works end later than was said, or else sooner, and that letter names no site."""
    _shut(story)
    works, first = story.firm.new_name("works"), later(EVE, -story.draw.randint(3, 5))
    ends = [later(EVE, -story.draw.randint(0, 1)), later(story.line.day, story.draw.randint(0, 1))]
    planned, last = ends if story.is_real else ends[::-1]
    day = _announce(story, "closure", workdays(first, planned), EARLY, works=works)
    story.tell("works_end", later(day, 1), later(EVE, -2), works=works, last=last)
    story.bar(workdays(first, last), sites=(story.site,))


def receiving_days(story: Story) -> None:
    story.firm.take(f"days {story.site.key}")
    others = [each for each in WEEK if each != story.line.day]
    days = sorted(story.draw.sample(others, 2))
    names = " and ".join(f"{weekday(each)}s" for each in days)
    day = story.tell("receiving_days", until=EARLY, days=names)
    if not story.is_real:
        story.tell("any_day", later(day, 1))
    story.bar([each for each in WEEK if each not in days], sites=(story.site,))


def keeper_away(story: Story) -> None:
    _shut(story)
    story.firm.take(f"keeper {story.site.key}")
    keeper, days = story.firm.new_name("keepers"), story.window()
    story.tell("keeper", keeper=keeper)
    _announce(story, "keeper_away", days, EVE, keeper=keeper)
    story.bar(days, sites=(story.site,))


def hoist_out(story: Story) -> None:
    _shut(story)
    story.firm.take(f"hoist {story.site.key}")
    days = story.window()
    story.tell("needs_hoist")
    _announce(story, "hoist_out", days, EVE)
    story.bar(days, sites=(story.site,), products=finishes(story.goods))


def occasion(story: Story) -> None:
    """No delivery on the day of an occasion, whose date another letter gives and a third moves."""
    _shut(story)
    name = story.firm.new_name("occasions")
    dates = [later(WEEK[-1], story.draw.randint(1, 10)), story.line.day]
    first, last = dates if story.is_real else dates[::-1]
    story.tell("not_during", occasion=name)
    day = story.tell("occasion_on", until=EARLY, occasion=name, day=first)
    story.tell("occasion_moved", later(day, 1), occasion=name, day=last)
    story.bar([last], sites=(story.site,))


def shared_dock(story: Story) -> None:
    """The site takes goods through another customer's, which is shut."""
    hosts = [
        (firm, site)
        for firm in story.world.firms
        for site in firm.pen.books.customer.sites
        if site.city == story.site.city and firm is not story.firm
    ]
    if not hosts:
        raise Unfit
    host, site = story.draw.choice(hosts)
    # Both sites are taken whole, so that no other news leaves the dock in doubt.
    for firm, key in ((story.firm, story.site.key), (host, site.key)):
        firm.take(*(f"{matter} {key}" for matter in ("shut", "days", "keeper", "hoist", "moved")))
    days = story.window()
    story.tell("shared_dock", host=host.pen.books.customer.name)
    theirs = replace(story, firm=host)
    _announce(theirs, "closure", days, EVE, site=site.name, works=host.new_name("works"))
    story.bar(days, sites=(story.site, site))


def condition(story: Story) -> None:
    """The order waits for something that happens before the week, in it, or not at all."""
    story.firm.take(f"held {story.thread.number}")
    thing = story.firm.new_name("awaited")
    day = story.tell("condition", story.next_day, later(EVE, -4), it=story.it(), thing=thing)
    met = date.max
    if not story.is_real:
        story.tell("condition_met", later(day, 1), thing=thing)
        return
    story.tell("condition_near", later(day, 1), thing=thing)
    if story.line.day < WEEK[-1] and story.draw.random() < 0.6:
        met = story.tell("condition_met", later(story.line.day, 1), WEEK[-1], thing=thing)
    story.thread.is_settled = True
    story.bar([each for each in WEEK if each < met], number=story.thread.number)


def credit_stop(story: Story) -> None:
    books = story.firm.pen.books
    story.firm.take("credit")
    left = books.open_amounts()
    invoices = [each for each in books.documents.values() if each.total > 0]
    fitting = [e for e in invoices if left[e.number] == (e.total if story.is_real else 0)]
    if not fitting:
        raise Unfit
    invoice = fitting[0 if story.is_real else -1]
    story.tell("credit_stop", by=OTHER_STAFF[:5], order=invoice.order)
    story.sources.append(f"{invoice.order} was billed on {invoice.number}, which is unpaid.")
    story.bar(WEEK, customer=books.customer)


def in_turn(story: Story) -> None:
    """The order must follow another one of the same customer."""
    others = [
        each
        for each in story.firm.threads
        if each.is_entered and len(list(loads(each.lines()))) == 1 and each.lines()[0].day in WEEK
    ]
    if not others:
        raise Unfit
    story.firm.take("turn")
    ahead = story.draw.choice(others)
    story.ask(day=some_day(story.draw, WEEK[0], ahead.lines()[0].day))
    since = max(story.next_day, later(ahead.placed, 1))
    story.tell("in_turn", since, it=story.it(), other=story.it(ahead))
    story.sources.append(f"The order that must arrive first is {ahead.number}.")
    story.bar(WEEK, number=story.thread.number, behind=ahead.number)
    story.thread.is_settled = ahead.is_settled = True


def delivery_terms(story: Story) -> None:
    """A proviso in a long paper, which counts if it is signed and has not lapsed."""
    pen, say, draw = story.firm.pen, story.world.say, story.draw
    story.firm.take("terms")
    above = max(sum(each.quantity for each in story.thread.asked) - draw.randint(1, 3), 2)
    proviso = say("inbox_proviso", count=above, weekday=weekday(story.line.day))
    clauses = [say.fill(each) for each in draw.sample(say.bank("inbox_clauses"), 12)]
    at = draw.randint(5, 11)
    clauses[at] = f"{clauses[at][:-1]}{proviso}."
    flaw = "" if story.is_real else draw.choice(("unsigned", "lapsed"))
    last = later(EVE, -draw.randint(0, 5)) if flaw == "lapsed" else later(EVE, draw.randint(10, 90))
    day, colleague = some_day(draw, FIRST, date(2026, 1, 23)), draw.choice(SALES)
    customer, contact = pen.books.customer, pen.books.posts[CONTACT].holder(day)
    opening = say("inbox_terms", us=COMPANY, them=customer.name, first=day, last=last)
    end = signatures(colleague, contact, flaw != "unsigned")
    file = File(f"terms-{day}.pdf", paper("Terms of Delivery", opening, clauses, end))
    letter = pen.write(day, colleague, clauses[at], file=file, text=say.sentence("paper_filed"))
    where = f"in {file.name} on {letter.place.title}, signed by both, valid to {spelled(last)}"
    story.sources.append(cited(letter, where))
    story.bar([story.line.day], customer=customer, above=above)


def promised_sooner(story: Story) -> None:
    """A colleague has promised a day in the week for an order that is dated after it."""
    day = story.line.day
    story.ask(day=later(WEEK[-1], story.draw.randint(1, 8)))
    said = story.tell("promised", story.next_day, by=SALES, it=story.it(), day=day)
    story.revise_all(said, day=day)


def put_off(story: Story) -> None:
    story.firm.take(f"day {story.thread.number}")
    count = story.draw.randint(2, 4)
    said = story.tell("put_off", story.next_day, later(EVE, -3), it=story.it(), count=count)
    if not story.is_real:
        story.tell("as_first", later(said, 1), it=story.it())
    story.revise_all(said, day=later(story.line.day, count))
