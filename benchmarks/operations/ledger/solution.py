"""The reference solution: one adjusting entry for each supply, and the matches."""

from collections.abc import Iterator, Mapping, Sequence

from ..steps.events import Step
from .records import PAYABLE, Job
from .setup import items_of

_ITEMS = "account.move.line"
Correction = Mapping[tuple[str, str], int]


def solution_steps(jobs: Sequence[Job]) -> Iterator[Step]:
    strays = [e for job in jobs for e in job.entries if e.match not in ("", job.number)]
    for entry in strays:
        yield {"find": _ITEMS, "where": items_of([entry]), "as": "stray"}
        yield {"call": "$stray", "method": "remove_move_reconcile"}
    for job in jobs:
        if job.correction:
            yield from entry_steps(job, job.correction)
        if job.correction or any(each in strays for each in job.entries):
            yield from matching_steps(job)


def reference(job: Job) -> str:
    return f"Correction of {job.number}"


def entry_steps(job: Job, correction: Correction) -> Iterator[Step]:
    items = []
    for at, ((account, supplier), cents) in enumerate(correction.items()):
        yield {"find": "account.account", "where": {"name": account}, "as": f"account_{at}"}
        items.append({"account_id": f"$account_{at}.id", "balance": cents / 100})
        if supplier:
            yield {"find": "res.partner", "where": {"name": supplier}, "as": f"supplier_{at}"}
            items[-1]["partner_id"] = f"$supplier_{at}.id"
    values = {"ref": reference(job), "line_ids": items}
    yield {"create": "account.move", "values": values, "as": "entry"}
    yield {"post": "$entry"}


def matching_steps(job: Job) -> Iterator[Step]:
    """Match a supply's open items, on each account where they have both signs."""
    for name in dict.fromkeys((job.supplier.name, *(each.partner.title for each in job.entries))):
        debits = [each.debit for each in job.entries if each.partner.title == name]
        added = job.correction.get((PAYABLE, name), 0)
        matched = sum(
            e.debit for e in job.entries if (e.partner.title, e.match) == (name, job.number)
        )
        loose = [e.debit for e in job.entries if e.partner.title == name and e.match != job.number]
        if debits and len({each > 0 for each in (matched, added, *loose) if each}) > 1:
            payable, *either = items_of(job.entries)
            own = [payable, ["partner_id.name", "=", name], ["reconciled", "=", False]]
            where = [*own, "|", ["move_id", "in", ["$entry.id"] * bool(added)], *either]
            yield {"find": _ITEMS, "where": where, "many": True, "as": "items"}
            yield {"call": "$items", "method": "reconcile"}
