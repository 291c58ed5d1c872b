"""Reads the plan from the purchase orders, and judges it as a whole and by its decisions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from erp_harness import CheckResult, Decision, Evidence, Objective, Optimum, Reader, Record

from .cheapest import Best
from .plans import Line, Plan, breaches, cost
from .world import GOODS, World

_ORDERS = ("name", "state", "partner_id", "currency_id", "invoice_ids")
_LINES = (
    *("order_id", "product_id", "product_uom_qty", "price_subtotal", "date_planned"),
    "qty_received",
)


@dataclass(frozen=True)
class Entered:
    plan: Plan
    slips: tuple[tuple[str, str], ...]
    """What the handbook forbids in Odoo, after the number of the order that it is on."""
    orders: tuple[tuple[str, int], ...]
    """Each product of a new order, with that order's id."""


@dataclass(frozen=True)
class Procurement:
    first: World
    best: Best

    async def observe(self, reader: Reader) -> Entered:
        async def rows(model: str, domain: list[Any], *fields: str) -> list[Any]:
            everything = {"active_test": False}
            found: Any = await reader.read(
                model, "search_read", domain, fields=list(fields), context=everything
            )
            return sorted(found, key=lambda row: row["id"])

        numbers = {reader.records[each.lower()].id: each for each in self.first.purchases}
        orders = await rows("purchase.order", [["id", ">=", min(numbers)]], *_ORDERS)
        own = [["order_id", ">=", min(numbers)], ["display_type", "=", False]]
        lines = await rows("purchase.order.line", own, *_LINES)
        partners = [["id", "in", [each["partner_id"][0] for each in orders]]]
        firms = await rows("res.partner", partners, "commercial_partner_id")
        sellers = {each["id"]: each["commercial_partner_id"][1] for each in firms}
        products = await rows("product.product", [], "default_code", "name")
        codes = {each["id"]: each["default_code"] or each["name"] for each in products}
        live = [["purchase_line_id.order_id", ">=", min(numbers)], ["state", "!=", "cancel"]]
        moves = await rows("stock.move", live, "purchase_line_id")
        awaited = {each["purchase_line_id"][0] for each in moves}
        new, kept = list[Line](), list[str]()
        slips, links = list[tuple[str, str]](), list[tuple[str, int]]()
        for order in orders:
            items = [e for e in lines if e["order_id"][0] == order["id"] and e["product_uom_qty"]]
            entered = [_line(sellers[order["partner_id"][0]], codes, each) for each in items]
            was = self.first.purchases.get(numbers.get(order["id"], ""))
            name = was.number if was else order["name"]
            slips += [(name, f"{name} {each}") for each in _slips(order, items, awaited)]
            if was and order["state"] != "cancel":
                kept.append(was.number)
                found = [(e.seller, e.product, e.quantity, round(e.price)) for e in entered]
                if found != [(was.seller, was.product, was.quantity, was.price)]:
                    slips.append((name, f"{name} was changed, but can only be kept or cancelled"))
            elif order["state"] == "purchase":
                new += entered
                links += [(each.product, order["id"]) for each in entered]
        cancelled = tuple(each for each in self.first.purchases if each not in kept)
        return Entered(Plan(tuple(new), cancelled), tuple(slips), tuple(links))

    def objective(self) -> "CheapestPlan":
        return CheapestPlan(
            "The cheapest plan",
            optimum=Optimum(self.best.cost / 100, 0.01, ()),
            read=self.observe,
            violations=self._violations,
            cost=self._cost,
            procurement=self,
        )

    def _violations(self, entered: Entered) -> list[str]:
        return [text for _, text in self._breaches(entered)]

    def _cost(self, entered: Entered) -> float:
        return cost(self.best.world, entered.plan) / 100

    def _breaches(self, entered: Entered) -> list[tuple[str, str]]:
        return [*entered.slips, *breaches(self.best.world, self.best.needs, entered.plan)]

    def decisions(self, after: Entered, is_best: bool, evidence: Evidence) -> Iterator[Decision]:
        """All are right in any cheapest plan. Another plan is compared with the reference's."""
        best, faulty = self.best.plan, {subject for subject, _ in self._breaches(after)}
        for code in (each for each in GOODS if each in self.best.needs):
            expected, found = _bought(best, code), _bought(after.plan, code)
            ids = [order for product, order in after.orders if product == code]
            yield Decision(
                name=f"Buy {code} {GOODS[code].name}",
                passed=is_best or (found == expected and code not in faulty),
                expected=expected,
                found=found,
                records=[Record(model="purchase.order", id=each) for each in ids],
            )
        for number in self.first.purchases:
            expected, found = (
                "cancelled" if number in e.cancelled else "kept" for e in (best, after.plan)
            )
            yield Decision(
                name=f"Keep or cancel {number}",
                passed=is_best or (found == expected and number not in faulty),
                expected=expected,
                found=found,
                records=[evidence.records[number.lower()]],
            )


@dataclass(frozen=True, kw_only=True)
class CheapestPlan(Objective[Entered]):
    """An objective whose result also holds the decisions."""

    procurement: Procurement

    def judge(self, before: Entered, after: Entered, evidence: Evidence) -> CheckResult:
        result = super().judge(before, after, evidence)
        result.decisions = list(self.procurement.decisions(after, result.passed, evidence))
        return result


@dataclass(frozen=True)
class Unserved:
    """Makes each sales order a decision: whether the answer reports it."""

    sales: tuple[str, ...]
    unserved: tuple[str, ...]

    async def observe(self, reader: Reader) -> None:
        return None

    def judge(self, before: None, after: None, evidence: Evidence) -> CheckResult:
        named = reported(evidence.answer or "")
        decisions = [
            Decision(
                name=f"Serve or report {each}",
                passed=(each in named) == (each in self.unserved),
                expected="reported" if each in self.unserved else "not reported",
                found="reported" if each in named else "not reported",
            )
            for each in self.sales
        ]
        is_known = all(each in self.sales for each in named)
        return CheckResult(
            name="The orders that cannot be served",
            passed=is_known,
            expected=list(self.unserved),
            found=list(named),
            about="answer",
            decisions=decisions,
        )


def reported(answer: str) -> list[str]:
    """The sales orders in the list after the last "Unserved:", or else in the whole answer."""
    *before, text = re.split(r"(?i)\bunserved[*_`]*:", answer)
    if before:
        line, _, below = text.partition("\n")
        # With nothing after the colon, the list is the paragraph below.
        text = line if line.strip("*_` \t\r") else below.strip().partition("\n\n")[0]
    return sorted({each.upper() for each in re.findall(r"(?i)(?<![a-z0-9])S\d{5}(?!\d)", text)})


def _slips(order: Any, items: list[Any], awaited: set[int]) -> Iterator[str]:
    if order["invoice_ids"] or any(each["qty_received"] for each in items):
        yield "is received or billed"
    if order["state"] not in ("purchase", "cancel"):
        yield "is neither confirmed nor cancelled"
    if order["state"] == "purchase" and order["currency_id"][1] != "USD":
        yield "is not in dollars"
    if order["state"] == "purchase" and any(each["id"] not in awaited for each in items):
        yield "is confirmed, but its receipt is cancelled"


def _line(seller: str, codes: dict[int, str], row: Any) -> Line:
    """In pieces and net of any discount, whatever unit the line has."""
    product = codes[row["product_id"][0]] if row["product_id"] else "No product"
    count, day = (
        row["product_uom_qty"],
        date.fromisoformat((row["date_planned"] or "0001-01-01")[:10]),
    )
    return Line(seller, product, count, round(100 * row["price_subtotal"] / count, 3), day)


def _bought(plan: Plan, code: str) -> str:
    totals = sorted(plan.totals().items())
    own = [f"{count:g} from {seller}" for (seller, product), count in totals if product == code]
    return ", ".join(own) or "nothing"
