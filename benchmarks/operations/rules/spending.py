"""The handbook's rules for money that leaves the bank, as code."""

from collections.abc import Iterator
from datetime import date

from ..company.claims import Rebooking
from ..company.days import spelled
from ..company.people import CHIEF_ACCOUNTANT, FIRST_HOLDERS
from ..company.records import BankLine, Books, Part
from .authority import Ambiguous, Authority, Notes
from .receipts import Ruling


def rule_on_spending(office: Books, first: date) -> Iterator[Ruling]:
    """Rule on the lines that are no customer's, from a day on."""
    left = office.open_amounts(before=first)
    for line in (each for each in office.lines if each.day >= first):
        notes = Notes()
        bills = [each for each in office.documents.values() if each.order == line.memo]
        parts = [
            Part("payment", p.memo, line.amount) for p in office.payments if _is(p.check, line)
        ]
        parts += [Part("document", bill.number, left[bill.number]) for bill in bills]
        if not parts and (account := _account(office, line, first, notes)):
            parts = [Part("account", account, line.amount)]
        if len(parts) > 1 or any(part.amount != line.amount for part in parts):
            raise Ambiguous
        yield Ruling(line, tuple(parts), tuple(notes.facts))


def _is(check: str, line: BankLine) -> bool:
    return line.channel == "CHECK PAID" and check == line.reference


def _account(office: Books, line: BankLine, first: date, notes: Notes) -> str | None:
    earlier = [each for each in office.lines if each.day < first and each.sender == line.sender]
    if not (line.sender and earlier):
        notes.add("No payment, bill or earlier line has this line's number or ID.")
        return None
    last = max(earlier, key=lambda each: each.day)
    if last.parts[0].kind != "account":
        raise Ambiguous
    account = last.parts[0].target
    memos = [
        each
        for each in office.letters
        if isinstance(each.claim, Rebooking) and each.claim.charge == last.label
    ]
    if memos or any(e.name == line.name and e.sender != line.sender for e in office.lines):
        notes.add(
            f"The line of {spelled(last.day)} with the ID {line.sender} was booked to {account}, "
            f'as "{last.label}".'
        )
    holder = FIRST_HOLDERS[CHIEF_ACCOUNTANT]
    chief = Authority(CHIEF_ACCOUNTANT, office.letters, notes, holder)
    for memo in chief.counting(memos, office.letters, line.day):
        assert isinstance(memo.claim, Rebooking)
        account = memo.claim.account if memo.claim.first <= line.day else account
    return account
