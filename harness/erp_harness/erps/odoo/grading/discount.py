"""A discount on a whole sale order, which Odoo has no field for and three ways to give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Evidence
from erp_harness.core.reader import Reader
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.region import Region
from erp_harness.grading.checks.records import (
    CheckedRecord,
    OneRecordCheck,
    found_in,
    record_result,
)
from erp_harness.grading.rules import GradingRules

_GOODS = ("product_id", "product_uom_qty", "price_unit")
_AMOUNTS = ("price_subtotal", "price_total")
_PATHS = dict.fromkeys(f"order_line.{name}" for name in (*_GOODS, *_AMOUNTS, "discount"))

Line = Mapping[str, Json]


def discount_checks(
    rules: GradingRules, model: str, entity_id: str | int, expected: Mapping[str, Json]
) -> dict[str, BuiltInCheck]:
    if model != "sale.order" or not isinstance(expected.get("discount"), int | float):
        return {}
    lines = CheckedRecord(rules, entity_id, model, _PATHS, is_entity=True)
    return {"discount": OrderDiscount(lines, expected["discount"])}


@dataclass
class OrderDiscount(OneRecordCheck):
    """Every line has the percentage, or else lines of their own take it off, taxes included."""

    percent: float

    async def allowed(self, reader: Reader) -> list[Region]:
        order, _ = await self.subject.settle(reader)
        return [
            Region("sale.order.line", {"order_id": [order.id]}, ["discount"], True, delete=True),
            Region("sale.order", {"id": [order.id]}, []),
        ]

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        lines = found_in(before, after).at("order_line")
        goods = [line for line in lines.value or () if line["price_unit"] > 0]
        rebates = [line for line in lines.value or () if line["price_unit"] < 0]
        found: dict[str, Json] = {"on the lines": sorted({line["discount"] for line in goods})}
        if rebates:
            found["in discount lines"] = round(-_sum(rebates, "price_subtotal"), 2)
        fault = None
        if _goods(lines.value or ()) != _goods(lines.was):
            fault = "its products, quantities or prices changed"
        elif not goods or not self._is_given(goods, rebates):
            fault = f"the discount is not {self.percent:g}%"
        name = f"{before['title']}: discount"
        return record_result(name, before, fault, expected=self.percent, found=found)

    def _is_given(self, goods: Sequence[Line], rebates: Sequence[Line]) -> bool:
        on_lines = 0 if rebates else self.percent
        if any(abs(line["discount"] - on_lines) > 0.005 for line in goods):
            return False
        cents = 0.01 * (len(goods) + len(rebates))
        return not rebates or all(
            abs(_sum(rebates, name) + _sum(goods, name) * self.percent / 100) <= cents
            for name in _AMOUNTS
        )


def _sum(lines: Sequence[Line], name: str) -> float:
    return float(sum(line[name] for line in lines))


def _goods(lines: Sequence[Line]) -> list[str]:
    return sorted(str([line[name] for name in _GOODS]) for line in lines if line["price_unit"] >= 0)
