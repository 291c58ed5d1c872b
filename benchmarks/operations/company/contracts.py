"""Contracts and their amendments, as PDFs whose terms on payment lie among ordinary clauses."""

from datetime import date, timedelta
from typing import Any

from .catalogue import COMPANY, PRODUCTS, Vendor
from .claims import Agreement, Term
from .days import FIRST_DAY, Unfit, later, money, spelled
from .letters import Pen
from .people import ACCOUNT_MANAGER, CONTACT, Person
from .prose import Voice
from .records import Arrangement, CustomerBooks, File, SupplierBooks

_CHOICES: dict[str, tuple[tuple[Any, ...], ...]] = {
    "charges": ((), (), (2000,), (3000,), (4000,)),
    "discount": ((), (), (), (1, 45), (2, 30), (2, 45), (3, 30)),
    "strict": (*[()] * 15, (True,)),
}


def sign_contract(pen: Pen[CustomerBooks], day: date, colleague: Person) -> None:
    """Agree on every term from this day on, in place of any earlier contract."""
    customer, draw, say = pen.books.customer, pen.draw, pen.say
    contact = pen.books.posts[CONTACT].holder(day)
    terms = tuple(_term(say, topic, draw.choice(each)) for topic, each in _CHOICES.items())
    own = [term.clause for term in terms] + [say("clause_contact", person=contact.name)]
    if customer.second == "subsidiary":
        own.append(say("clause_subsidiary", firm=customer.records[1].title))
    general = [say.fill(clause) for clause in say.bank("clauses")]
    rest = [*general[9:], *own]
    opening = say("contract", us=COMPANY, them=customer.name_on(day), first=day)
    clauses = [*general[:9], *draw.sample(rest, len(rest))]
    text = paper("Supply Agreement", opening, clauses, signatures(colleague, contact))
    agreement = Agreement(terms, day, contact=contact)
    _file(pen, day, colleague, agreement, File(f"agreement-{day}.pdf", text))


def amend(pen: Pen[CustomerBooks], day: date, colleague: Person) -> None:
    """Change one term, or none that concerns payments. Some amendments are never signed."""
    books, draw, say = pen.books, pen.draw, pen.say
    earlier = [each.claim for each in books.letters if isinstance(each.claim, Agreement)]
    if any(each.first >= day for each in earlier):
        raise Unfit
    first = later(day, draw.randint(1, 25))
    last = later(first, draw.randint(30, 130)) if draw.random() < 0.3 else None
    is_strict = bool(books.agreed("strict", first))
    topic = draw.choices((*_CHOICES, ""), (30, 35, 60 if is_strict else 3, 30))[0]
    others = [each for each in _CHOICES.get(topic, ()) if each != books.agreed(topic, first)]
    terms = (_term(say, topic, draw.choice(others)),) if others else ()
    signed = draw.random() < 0.7
    clauses = [say.fill(each) for each in draw.sample(say.bank("amended_clauses"), 3)]
    clauses.insert(draw.randint(1, 3), terms[0].clause if terms else say("unchanged_clause"))
    opening = say("amendment", us=COMPANY, them=books.customer.name_on(day), first=first)
    clauses += [say("lapses", last=last)] if last else []
    contact = books.posts[CONTACT].holder(day)
    text = paper("Amendment", opening, clauses, signatures(colleague, contact, signed))
    agreement = Agreement(terms, first, last, signed)
    _file(pen, day, colleague, agreement, File(f"amendment-{day}.pdf", text))


def sign_framework(pen: Pen[SupplierBooks], colleague: Person) -> None:
    """Name a supplier's first account manager. Prices and terms are left to later papers."""
    say, manager = pen.say, pen.books.posts[ACCOUNT_MANAGER].holder(FIRST_DAY)
    clauses = [say.fill(each) for each in say.bank("framework_clauses")]
    clauses.insert(pen.draw.randint(2, len(clauses)), say("clause_manager", person=manager.name))
    opening = say("framework", us=COMPANY, them=pen.books.supplier.name, first=FIRST_DAY)
    text = paper("Framework Agreement", opening, clauses, signatures(manager, colleague))
    file, claim = File("framework.pdf", text), Agreement((), FIRST_DAY, contact=manager)
    pen.write(FIRST_DAY, colleague, say.sentence("paper_filed"), claim, file)


def vendor_contract(say: Voice, vendor: Vendor) -> File:
    prices = [
        f"|{each.code}|{each.name}|{money(each.cost)}" for each in PRODUCTS if each.vendor == vendor
    ]
    opening = f"{vendor.name} supplies {COMPANY} on these terms from {spelled(FIRST_DAY)}."
    clauses = [say.fill(each, days=vendor.lead_days) for each in say.bank("vendor_clauses")]
    table = "\n".join(("|Code|Product|Price in USD", *prices))
    return File("purchase-terms.pdf", paper("Purchase Terms", opening, clauses, table))


def _term(say: Voice, topic: str, value: tuple[Any, ...]) -> Term:
    if not value:
        return Term(topic, value, say(f"clause_no_{topic}"))
    clause = say(f"clause_{topic}", amount=money(value[0]), percent=value[0], days=value[-1])
    return Term(topic, value, clause)


def paper(title: str, opening: str, clauses: list[str], end: str) -> str:
    numbered = (f"{number}. {clause}" for number, clause in enumerate(clauses, 1))
    return "\n\n".join((f"# {title}", opening, *numbered, end))


def signatures(seller: Person, buyer: Person, signed: bool = True) -> str:
    """The seller has always signed."""
    their_line = f"/s/ {buyer.name}" if signed else "____________"
    return f"For the Supplier: /s/ {seller.name}\nFor the Customer: {their_line}"


def _file(
    pen: Pen[CustomerBooks], day: date, colleague: Person, agreement: Agreement, file: File
) -> None:
    pen.write(day, colleague, pen.say.sentence("paper_filed"), agreement, file)
    switches = ((agreement.first - timedelta(1), agreement.signed),)
    pen.books.arrangements += [
        Arrangement(term.topic, term.value, switches, agreement.last) for term in agreement.terms
    ]
