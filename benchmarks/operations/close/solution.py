"""The reference solution: at each close, one entry for each supplier whose balance has changed."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from ..company.days import month_name
from ..steps.events import Step, account_key
from .periods import CLOSINGS, TODAY
from .records import ACCRUED, PREPAID, Dealings


def lookups(suppliers: Sequence[Dealings]) -> Iterator[Step]:
    for name in dict.fromkeys((ACCRUED, PREPAID, *(each.account for each in suppliers))):
        yield {"find": "account.account", "where": {"name": name}, "as": account_key(name)}
    for own in suppliers:
        firm = own.supplier.record
        yield {"find": "res.partner", "where": {"name": firm.title}, "as": firm.key}


def items(own: Dealings, debits: Mapping[str, int]) -> list[Step]:
    partner = f"${own.supplier.record.key}"
    return [
        {"account_id": f"${account_key(name)}", "partner_id": partner, "balance": cents / 100}
        for name, cents in debits.items()
        if cents
    ]


def entry(day: date, lines: Sequence[Step]) -> Iterator[Step]:
    if lines:
        values = {"date": str(day), "ref": f"Close of {month_name(day)}", "line_ids": list(lines)}
        yield {"create": "account.move", "values": values, "as": "entry"}
        yield {"post": "$entry"}


def solution(suppliers: Sequence[Dealings]) -> Iterator[Step]:
    yield from lookups(suppliers)
    for end, day in CLOSINGS.items():
        if day > TODAY:
            yield {"wait": {"until": str(day)}}
        for own in suppliers:
            yield from entry(end, items(own, own.changes(end)))
