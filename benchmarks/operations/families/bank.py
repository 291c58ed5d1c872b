"""Reconcile a month's bank statement, by advices, contracts and instructions that must be found."""

from collections.abc import Iterator, Sequence

from erp_harness import Draw, Problem

from ..bank.grading import BankLines, Expected
from ..bank.month import FIRST, LEVELS, THEMES, TODAY, Month, draw_month
from ..bank.solution import Solution
from ..company.days import money, spelled
from ..company.handbook import handbook
from ..company.history import company
from ..company.records import BankLine, Books
from ..steps.events import (
    QUIETLY,
    Step,
    document_steps,
    letter_steps,
    payment_steps,
    statement_line,
)

CASES = THEMES


def problem(draw: Draw) -> Problem:
    return posed(draw_month(draw, company()), draw.level)


def posed(month: Month, level: str) -> Problem:
    lines = [each.line for each in month.rulings]
    everyone = (month.company.office, *month.company.customers)
    payers = {e.text: books.customer for books in month.company.customers for e in books.lines}
    expected = tuple(
        Expected(
            f"line_{number}",
            _title(line),
            line.parts,
            tuple(each.title for each in payers[line.text].records) if line.text in payers else (),
        )
        for number, line in enumerate(lines)
    )
    left = {number: cents for books in everyone for number, cents in books.open_amounts().items()}
    paid = [part.target for line in lines for part in line.parts if part.kind == "document"]
    solution = Solution({text: customer.name for text, customer in payers.items()})
    return Problem(
        difficulty=LEVELS[level].difficulty,
        today=TODAY,
        statement="Reconcile the Bank journal's statement lines of January 2026, as handbook.txt "
        "requires.",
        documents=handbook("bank"),
        budget={"steps": 1000, "calls": 20_000, "seconds": 7200},
        setup=list(_setup(everyone, lines)),
        checks=[BankLines(expected, {number: left[number] for number in paid}, "2026-01-01")],
        footprint=_footprint(everyone, lines),
        solutions=[list(solution.steps(lines))],
        evidence=list(_evidence(month)),
        answer_discussion=" ".join(map(_outcome, lines)),
    )


def _setup(everyone: Sequence[Books], lines: Sequence[BankLine]) -> Iterator[Step]:
    """Everything is entered in the order of its dates, so ids tell nothing more."""
    documents = [d for books in everyone for d in books.documents.values() if d.day >= FIRST]
    yield from document_steps(sorted(documents, key=lambda each: each.number))
    yield from payment_steps([each for books in everyone for each in books.payments])
    yield from letter_steps([e for books in everyone for e in books.letters if e.day >= FIRST])
    rows = {f"line_{number}": statement_line(line) for number, line in enumerate(lines)}
    yield {"create": "account.bank.statement.line", "each": rows, "context": QUIETLY}


def _footprint(everyone: Sequence[Books], lines: Sequence[BankLine]) -> Step:
    """The items and the partner of a line may change if it is to be booked, or is taken back."""
    references = {each.reference for each in lines if each.parts}
    texts = [e.text for books in everyone for e in books.lines if e.reference in references]
    own = {"statement_line_id.payment_ref": texts}
    items = {"model": "account.move.line", "where": own}
    line = {"model": "account.bank.statement.line", "where": {"payment_ref": texts}}
    allow = [
        items,
        {**items, "create": True, "delete": True},
        {"model": "account.move", "where": own, "fields": ["partner_id", "checked"]},
        {**line, "fields": ["partner_id", "partner_name"]},
    ]
    return {"compare": "balances", "within": 0.05, "allow": allow}


def _title(line: BankLine) -> str:
    return f"{spelled(line.day)}, {money(line.amount)} {line.currency}, {line.text}"


def _evidence(month: Month) -> Iterator[str]:
    yield (
        "Below is every letter, contract clause and precedent that bears on a line, including "
        "some that turn out not to count. For the other lines, and for anything not mentioned, "
        "the bank's text and the open items decide by the handbook."
    )
    for ruling in (each for each in month.rulings if each.facts):
        yield "\n    ".join((f"Line of {_title(ruling.line)}:", *ruling.facts))


def _outcome(line: BankLine) -> str:
    parts = ", ".join(f"{money(each.amount)} to {each.target}" for each in line.parts)
    return f"{line.text}: {parts or 'stays in suspense'}."
