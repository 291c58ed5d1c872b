"""The handbook's rules for money from customers, as code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from ..company import claims
from ..company.days import money, spelled
from ..company.people import CONTACT, CREDIT_MANAGER, FIRST_HOLDERS
from ..company.records import (
    ADVANCES,
    BANK_FEES,
    DISCOUNTS,
    WRITE_OFFS,
    BankLine,
    Books,
    CustomerBooks,
    Document,
    Letter,
    Part,
)
from .authority import Ambiguous, Authority, Notes, term
from .descriptions import Descriptions

_QUOTED = re.compile(r"(PO-\d+)|INV\D?(\d{4})\D0*(\d+)")


@dataclass(frozen=True)
class Ruling:
    line: BankLine
    parts: tuple[Part, ...]
    facts: tuple[str, ...]
    """What decides it, beyond the bank's text and the open items."""


def rule_on_receipts(books: CustomerBooks, office: Books, first: date) -> Iterator[Ruling]:
    """Rule on a customer's lines from a day on. Earlier ones are precedent, as they were booked."""
    left = books.open_amounts(before=first)
    earlier = [each for each in books.lines if each.day < first]
    for line in sorted((each for each in books.lines if each.day >= first), key=lambda e: e.day):
        unknown = replace(line, parts=())
        case = _Case(books, office, unknown, left, earlier)
        parts = tuple(case.parts())
        for part in (each for each in parts if each.kind == "document"):
            left[part.target] -= part.amount
        earlier.append(replace(line, parts=parts))
        yield Ruling(line, parts, tuple(case.notes.facts))


@dataclass
class _Case:
    books: CustomerBooks
    office: Books
    line: BankLine
    left: Mapping[str, int]
    earlier: Sequence[BankLine]
    notes: Notes = field(default_factory=Notes)

    def __post_init__(self) -> None:
        letters = self.books.letters
        self._contact = Authority(CONTACT, letters, self.notes)
        self._described = Descriptions(self.books.documents.values(), letters, self.notes)

    def parts(self) -> list[Part]:
        line = self.line
        if any(each.day == line.day for each in self.earlier):
            raise Ambiguous
        if line.channel == "RETURNED CHECK":
            [check] = [each for each in self.earlier if each.reference == line.reference]
            self.notes.add(f"This check was deposited on {spelled(check.day)}.")
            return [replace(part, amount=-part.amount) for part in check.parts]
        for payment in (each for each in self.books.payments if each.check == line.reference):
            self.notes.add(f'A payment with the memo "{payment.memo}" is registered already.')
            return [Part("payment", payment.memo, line.amount)]
        if not self._is_theirs():
            return []
        if self._is_strict():
            return self._spread(self._open_invoices())
        named = self._advised()
        named = self._quoted() if named is None else named
        return self._spread(self._queue()) if named is None else self._settle(named)

    def _letters(self, kind: type[claims.Claim]) -> list[Letter]:
        return [each for each in self.books.letters if isinstance(each.claim, kind)]

    def _standing(self, letters: list[Letter]) -> Any:
        """The claim of the latest of these instructions that is in force, or `None`."""
        found = self._contact.counting(letters, self.books.letters, self.line.day)
        return found[-1].claim if found else None

    def _is_theirs(self) -> bool:
        line, customer = self.line, self.books.customer
        if line.name in (customer.name_on(line.day), *(each.title for each in customer.records)):
            return True
        booked = [each for each in self.earlier if each.parts and each.sender == line.sender]
        if booked:
            last = booked[-1]
            wrongly = last.misbooked_to and f"{last.misbooked_to.title}, and then moved to "
            self.notes.add(
                f"The line of {spelled(last.day)} with the ID {line.sender} was booked to "
                f"{wrongly or ''}{customer.name}."
            )
            return True
        self.notes.add(f"No customer has this name, and no earlier line the ID {line.sender}.")
        notices = [e for e in self.books.letters if e.claim == claims.NewSender(line.sender)]
        if notices:
            self.notes.add(f"Only people of {customer.name} mention that ID.")
        return bool(self._contact.counting(notices, self.books.letters))

    def _is_strict(self) -> bool:
        papers = [e.claim for e in self.books.letters if isinstance(e.claim, claims.Agreement)]
        ever = any(t.topic == "strict" and t.value for each in papers for t in each.terms)
        return ever and bool(term(self.books.letters, "strict", self.line.day, self.notes))

    def _advised(self) -> list[Document] | None:
        about = [
            each
            for each in self.books.letters
            if isinstance(each.claim, claims.AboutPayment)
            and each.claim.payment in (self.line.day, self.line.reference)
        ]
        named: list[Document] | None = None
        for letter in self._contact.counting(about, self.books.letters):
            claim = letter.claim
            if isinstance(claim, claims.Advice):
                named = [self._described.identify(each, letter.day) for each in claim.documents]
            elif isinstance(claim, claims.Swap):
                old, new = (self._described.identify(p, letter.day) for p in (claim.old, claim.new))
                if named is None or old not in named:
                    raise Ambiguous
                named = [new if each == old else each for each in named]
        return named

    def _quoted(self) -> list[Document] | None:
        quoted = [
            order or f"INV/{year}/{int(number):05}"
            for order, year, number in _QUOTED.findall(self.line.memo)
        ]
        if not quoted or self._standing(self._letters(claims.IgnoreReferences)):
            return None
        return [d for d in self.books.documents.values() if d.number in quoted or d.order in quoted]

    def _open_invoices(self) -> list[Document]:
        documents, customer = self.books.documents.values(), self.books.customer
        invoices = [d for d in documents if self.left[d.number] > 0 and d.day <= self.line.day]
        if any(each.partner != customer.records[0] for each in invoices):
            why = "has the same tax ID" if customer.second == "duplicate" else "is in its contract"
            self.notes.add(f"{customer.records[1].title} belongs to {customer.name}: it {why}.")
        return sorted(invoices, key=_age)

    def _queue(self) -> list[Document]:
        """The invoices that a payment goes to if it names none, in their order."""
        invoices = [each for each in self._open_invoices() if not self._is_disputed(each)]
        priority = self._standing(self._letters(claims.Priority))
        if priority is None:
            exact = [each for each in invoices if self.left[each.number] == self.line.amount]
            return exact[:1] or invoices
        if priority.rule == "site_first":
            for invoice in invoices:
                self._described.cite_label(invoice, "site")
            sites = {d.number: self._described.label(d, "site", self.line.day) for d in invoices}
            return sorted(invoices, key=lambda each: sites[each.number] != priority.site)
        return invoices[::-1] if priority.rule == "newest" else invoices

    def _about(self, invoice: Document, kind: type[claims.Dispute | claims.Waiver]) -> list[Letter]:
        """The disputes or waivers that describe this invoice."""
        unnoted = replace(self._described, notes=Notes())
        found = []
        for letter in self.books.letters:
            claim = letter.claim
            if isinstance(claim, kind) and unnoted.identify(claim.invoice, letter.day) == invoice:
                found.append(letter)
        return found

    def _explain(self, letters: list[Letter]) -> None:
        """Note what each of these letters describes, if it has been cited."""
        for letter in letters:
            assert isinstance(letter.claim, claims.Dispute | claims.Waiver)
            if any(letter.gist in fact for fact in self.notes.facts):
                self._described.identify(letter.claim.invoice, letter.day)

    def _is_disputed(self, invoice: Document) -> bool:
        letters = self._about(invoice, claims.Dispute)
        dispute = self._standing(letters)
        self._explain(letters)
        return bool(dispute and dispute.raised)

    def _spread(self, invoices: list[Document], credited: int = 0) -> list[Part]:
        parts, rest = [], self.line.amount + credited
        for invoice in invoices:
            if (share := min(rest, self.left[invoice.number])) > 0:
                parts.append(Part("document", invoice.number, share))
                rest -= share
        return parts + [Part("account", ADVANCES, rest)] * (rest > 0)

    def _settle(self, named: list[Document]) -> list[Part]:
        if any(each.day > self.line.day for each in named):
            raise Ambiguous
        notes = [Part("document", d.number, self.left[d.number]) for d in named if d.total < 0]
        invoices = sorted((each for each in named if each.total > 0), key=_age)
        if len(named) == len(invoices) == 1:
            owed = self.left[named[0].number]
            short = owed - self.line.amount
            if short > 0 and (account := self._allowance(named[0], short)):
                return [Part("document", named[0].number, owed), Part("account", account, -short)]
        return notes + self._spread(invoices, -sum(each.amount for each in notes))

    def _allowance(self, invoice: Document, short: int) -> str | None:
        """The account that takes a shortfall, if it is to be written off."""
        line, letters, accounts = self.line, self.books.letters, []
        if line.channel == "WIRE IN" and short <= 10_000:
            cap = term(letters, "charges", line.day, self.notes)
            accounts += [BANK_FEES] * bool(cap and short <= cap[0])
        percents = [n for n in range(1, 6) if abs(short * 100 - invoice.total * n) <= 100]
        if percents:
            granted = term(letters, "discount", line.day, self.notes)
            in_time = granted and (line.day - invoice.day).days <= granted[1]
            accounts += [DISCOUNTS] * bool(in_time and granted[0] in percents)
        holder = FIRST_HOLDERS[CREDIT_MANAGER]
        manager = Authority(CREDIT_MANAGER, self.office.letters, self.notes, holder)
        waivers = self._about(invoice, claims.Waiver)
        for letter in manager.counting(waivers, letters)[-1:]:
            assert isinstance(letter.claim, claims.Waiver)
            accounts += [WRITE_OFFS] * (short <= letter.claim.limit)
        self._explain(waivers)
        if len(accounts) > 1:
            raise Ambiguous
        if self.notes.facts:
            self.notes.add(f"The line is {money(short)} short of {invoice.number}.")
        return accounts[0] if accounts else None


def _age(document: Document) -> tuple[date, str]:
    return document.day, document.number
