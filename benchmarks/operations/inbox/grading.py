"""Makes each order a decision, judged at each day's end by sums and not by documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from erp_harness import CheckResult, Evidence, Finding, Reader

from ..company.days import money
from ..steps.events import Step
from .orders import FIRST, WEEK, Line, State, Thread
from .setup import digits
from .week import Week

_ASKED = "a call is scheduled"
_MODELS = ("sale.order", "sale.order.line", "stock.picking", "mail.activity")
_MOVES = ("stock.move", "stock.move.line")


@cache
def _query() -> str:
    return Path(__file__).with_name("order.sql").read_text("utf-8")


def priced(thread: Thread, lines: Sequence[Line]) -> dict[str, tuple[int, int]]:
    """The pieces and the price of each, by product code."""
    return {
        line.product.code: (
            sum(each.quantity for each in lines if each.product == line.product),
            thread.price(line),
        )
        for line in lines
    }


@dataclass(frozen=True)
class OrderState:
    number: str
    firm: tuple[str, ...]
    """The names of the customer's contact records, its own first."""
    expected: tuple[str, ...]
    may_be_absent: bool

    async def observe(self, reader: Reader) -> list[str]:
        pieces, net = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        for row in await reader.sql(_query(), digits(self.number)):
            firm = self.firm[0] if row["firm"] in self.firm else row["firm"]
            key = (row["kind"], row["code"], firm, row["site"])
            pieces[key] += row["pieces"]
            net[key] += round(row["net"] * 100)
        found = [_words(key, n, net[key]) for key, n in pieces.items() if n or net[key]]
        return sorted(each for each in found if each != _ASKED or _ASKED in self.expected)

    def judge(self, before: Any, after: Any, evidence: Evidence) -> CheckResult:
        passed = after == list(self.expected) or (self.may_be_absent and not after)
        found, expected = ("; ".join(each) or "nothing" for each in (after, self.expected))
        findings = [] if passed else [Finding(text=f"{self.number}: {found}. Expected: {expected}")]
        return CheckResult(
            name=self.number, passed=passed, expected=expected, found=found, findings=findings
        )


def _words(key: tuple[str, ...], pieces: float, cents: int = 0) -> str:
    kind, code, firm, site = key
    if kind == "booked":
        return f"{pieces:g} {code} booked for {firm} at {money(cents)} in all"
    return _ASKED if kind == "asked" else f"{pieces:g} {code} {kind}, address {firm}, {site}"


def described(thread: Thread, state: State) -> list[str]:
    name = thread.customer.name
    booked = priced(thread, state.booked).items()
    words = [_words(("booked", code, name, ""), n, n * cents) for code, (n, cents) in booked]
    words += [
        _words(("shipped", e.product.code, name, e.site.name), e.quantity) for e in state.shipped
    ]
    return words


def checks(week: Week) -> Iterator[Step]:
    for thread in week.world.threads:
        days, names = [], tuple(each.title for each in thread.customer.records)
        for number, (day, state) in enumerate(zip(WEEK, week.states[thread.number], strict=True)):
            expected = described(thread, state)
            expected += [_ASKED] if thread.answer and day == thread.placed else []
            is_early = thread.is_recurring and not state.shipped
            check = OrderState(thread.number, names, tuple(sorted(expected)), is_early)
            days.append({"end_of_day": number + 1, "checks": [check]})
        yield {"decision": f"{thread.number} of {thread.customer.name}", "checks": days}
    unknown = [["client_order_ref", "not like", digits(e.number)] for e in week.world.threads]
    orders: list[Any] = [["create_date", ">=", str(FIRST)], *unknown]
    orders += ["|", ["state", "=", "sale"], ["picking_ids.state", "=", "done"]]
    moves = [["date", ">=", str(FIRST)], ["state", "=", "done"], ["picking_id", "!=", False]]
    strays = {"sale.order": orders, "stock.move": [*moves, ["sale_line_id", "=", False]]}
    yield {
        "decision": "Nothing else is booked or shipped",
        "checks": [
            {"records": model, "where": where, "count": 0} for model, where in strays.items()
        ],
    }


def footprint() -> Step:
    """The orders of 2026 may change in any way, with their deliveries, and so may activities."""
    recent = {"create_date >=": str(FIRST)}
    regions: list[Step] = [
        *({"model": each, "where": recent} for each in _MODELS),
        *({"model": each, "where": {**recent, "picking_id !=": None}} for each in _MOVES),
    ]
    allow = [*regions, *({**each, "create": True, "delete": True} for each in regions)]
    return {"compare": "nothing", "allow": allow}
