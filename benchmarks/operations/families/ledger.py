"""Put right the inherited accounts of suppliers, whose statements are no more right than we are."""

from collections.abc import Iterator

from erp_harness import Draw, Problem

from ..company.days import money, spelled
from ..company.handbook import handbook
from ..company.history import company
from ..ledger.grading import payables
from ..ledger.records import LOCKED, TODAY, Job
from ..ledger.setup import setup_steps
from ..ledger.solution import solution_steps
from ..ledger.story import LEVELS, THEMES, Story, draw_story
from ..steps.events import Step

CASES = THEMES
_SET_BY_MATCHING = {
    "account.move": "amount_residual amount_residual_signed payment_state",
    "account.move.line": "amount_residual amount_residual_currency reconciled full_reconcile_id "
    "matching_number",
}


def problem(draw: Draw) -> Problem:
    return posed(draw_story(draw, company(), LEVELS[draw.level]))


def posed(story: Story) -> Problem:
    names = sorted(each.supplier.name for each in story.dealings)
    return Problem(
        difficulty=story.level.difficulty,
        role="accountant",
        today=TODAY,
        statement="You have taken over the purchase ledger. The suppliers in suppliers.txt have "
        "sent statements this month, and most dispute our balances. Put right whatever is wrong "
        "on our side of their accounts, as handbook.txt requires.",
        documents={**handbook("ledger"), "suppliers.txt": "\n".join(names)},
        budget={"steps": 1000, "calls": 20_000, "seconds": 7200},
        setup=list(setup_steps(story)),
        checks=[payables(story.dealings)],
        footprint=_footprint(story),
        solutions=[list(solution_steps(story.jobs))],
        evidence=list(_evidence(story)),
        answer_discussion=" ".join(_outcome(job) for job in story.jobs if job.correction),
    )


def _footprint(story: Story) -> Step:
    """The check sees every amount. `balances` would tell a reversal from an adjustment."""
    entries = [e for job in story.jobs if job.correction for e in job.entries if e.day > LOCKED]
    names, texts = [e.name for e in entries if e.name], [e.text for e in entries if not e.name]
    allow: list[Step] = []
    for model, path in (("account.move", ""), ("account.move.line", "move_id.")):
        wrong = ["|", [f"{path}name", "in", names], ["statement_line_id.payment_ref", "in", texts]]
        allow += [
            {"model": model, "where": {"date >": str(LOCKED)}, "create": True},
            {"model": model, "where": wrong},
            {"model": model, "where": wrong, "delete": True},
            {"model": model, "fields": _SET_BY_MATCHING[model].split()},
        ]
    line = {"model": "account.bank.statement.line", "where": {"payment_ref": texts}}
    allow.append({**line, "fields": ["partner_id", "partner_name"]})
    for model in ("account.partial.reconcile", "account.full.reconcile"):
        allow.append({"model": model, "create": True, "delete": True})
    return {"compare": "nothing", "allow": allow}


def _evidence(story: Story) -> Iterator[str]:
    yield (
        "Below is every fact that bears on what we owe, invoice by invoice, including some that "
        "turn out to change nothing. Each quotation is about the invoice under which it stands. "
        "The list is complete: all other invoices are right, and are booked and matched rightly."
    )
    for job in (each for each in story.jobs if each.facts):
        items = ", ".join(f"{e.quantity} {e.product.name} at {money(e.price)}" for e in job.items)
        title = f"{job.supplier.name}, invoice {job.number} ({items}; {spelled(job.done)}):"
        yield "\n    ".join((title, *job.facts))


def _outcome(job: Job) -> str:
    parts = (f"{money(cents)} to {' '.join(key).strip()}" for key, cents in job.correction.items())
    return f"{job.number} ({job.cause or '-'}, {job.slip or '-'}): {', '.join(parts)}."
