"""The terms of each trade, and the papers in which they lie among ordinary clauses."""

from datetime import date

from ..company.catalogue import COMPANY
from ..company.contracts import paper, signatures
from ..company.days import later, money, spelled
from ..company.people import ACCOUNT_MANAGER, PURCHASING_MANAGER
from ..company.records import File
from .periods import FIRST_MAIL, START
from .records import FIRST_VISIT, Contract, Dealings
from .story import Source, Story

BY_UNIT = ("systems", "telecom", "rentals", "assurance")
BY_VISIT = ("guards", "disposal", "staffing")
BY_HOUR = ("counsel", "advisers", "engineering")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_RATES = {
    "systems": (45, 90),
    "telecom": (80, 140),
    "rentals": (420, 780),
    "assurance": (110, 190),
    "guards": (140, 230),
    "disposal": (160, 290),
    "staffing": (620, 940),
    "counsel": (220, 340),
    "advisers": (120, 180),
    "engineering": (90, 140),
    "carriers": (150, 260),
    "publishing": (700, 1500),
}
"""In dollars: for a unit and month, a visit, an hour, a run or an advertisement."""


def agree(story: Story, own: Dealings) -> None:
    """Draw the terms that hold before anything happens."""
    draw, trade = story.draw, own.trade
    if not own.supplier.is_service:
        own.contract.clauses = [story.say("close_clause_no_rebate")]
        return
    terms = own.contract = Contract(100 * draw.randint(*_RATES[trade]))
    if trade in BY_UNIT:
        terms.units = draw.randint(24, 48) if trade == "systems" else draw.randint(7, 12)
    if trade in BY_VISIT:
        count = {"guards": 5, "disposal": 2, "staffing": 3}[trade]
        terms.weekdays = tuple(sorted(draw.sample(range(5), count)))
    if trade in ("publishing", "advisers"):
        terms.bookings = [later(date(2026, 1, 12), 13 * n + draw.randint(0, 6)) for n in range(6)]
        terms.booking_price = terms.rate if trade == "publishing" else 8 * terms.rate
    values = {
        "rate": money(terms.rate),
        "units": terms.units,
        "weekdays": _listed([_WEEKDAYS[each] for each in terms.weekdays]),
        "first": FIRST_VISIT,
        "dates": _listed([spelled(each) for each in terms.bookings]),
        "price": money(terms.booking_price),
    }
    terms.clauses.append(story.say(f"close_clause_{trade}", **values))
    if trade in BY_UNIT:
        terms.clauses.append(story.say("close_clause_units"))
    if trade in BY_VISIT:
        terms.clauses.append(story.say("close_clause_visits"))


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def provide(story: Story, own: Dealings, proviso: str, **values: object) -> None:
    """Add a term to the contract, once."""
    if proviso not in own.contract.provisos:
        own.contract.provisos.append(proviso)
        own.contract.clauses.append(story.say(f"close_clause_{proviso}", **values))


def sign(story: Story, own: Dealings) -> None:
    """File the contract for 2026, once all its terms are known."""
    say, draw = story.say, story.draw
    topic = "service" if own.supplier.is_service else "supply"
    general = [say.fill(each) for each in say.bank(f"close_{topic}_clauses")]
    rest = [*general[3:], *own.contract.clauses]
    clauses = [*general[:3], *draw.sample(rest, len(rest))]
    opening = say("close_contract", us=COMPANY, them=own.supplier.name, first=START)
    day = story.day(FIRST_MAIL, later(FIRST_MAIL, 4))
    text = paper(f"{topic.title()} Contract", opening, clauses, _signed(story, own, day, True))
    file_paper(story, story.colleague(own, day), File("contract-2026.pdf", text))
    quoted = " ".join(f'"{each}"' for each in own.contract.clauses)
    own.notes.facts.insert(0, f"contract-2026.pdf, signed by both, from {spelled(START)}: {quoted}")


def amend(story: Story, source: Source, first: date, rate: int, is_signed: bool) -> None:
    own, say = source.own, story.say
    clause = say("close_clause_new_rate", rate=money(rate), old=money(own.contract.rate))
    clauses = [say.fill(each) for each in story.draw.sample(say.bank("close_amended_clauses"), 3)]
    clauses.insert(story.draw.randint(1, 3), clause)
    opening = say("close_amendment", us=COMPANY, them=own.supplier.name, first=first)
    text = paper("Amendment", opening, clauses, _signed(story, own, source.day, is_signed))
    file_paper(story, source, File(name := f"amendment-{source.day}.pdf", text))
    signed = "both sides" if is_signed else "the supplier alone"
    own.notes.add(f'{name}, signed by {signed}, from {spelled(first)}: "{clause}"')


def _signed(story: Story, own: Dealings, day: date, by_us: bool) -> str:
    buyer = story.office.posts[PURCHASING_MANAGER].holder(day)
    return signatures(own.books.posts[ACCOUNT_MANAGER].holder(day), buyer, by_us)


def file_paper(story: Story, source: Source, file: File) -> None:
    text = story.say.sentence("paper_filed")
    story.pen(source.own).write(source.day, source.author, text, file=file)
