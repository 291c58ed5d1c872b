"""The reference solution: the handbook's way of booking, by ordinary calls as the role."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..company.records import ADVANCES, BankLine, Part
from ..steps.events import Step

_ITEMS = "account.move.line"
_SUSPENSE = "Bank Suspense Account"
_OWED = ["asset_receivable", "liability_payable"]


@dataclass(frozen=True)
class Solution:
    payers: Mapping[str, str]
    """The name of the customer behind each receipt, by the line's text."""

    def steps(self, lines: Sequence[BankLine]) -> Iterator[Step]:
        for line in lines:
            yield from self.line_steps(line)

    def line_steps(self, line: BankLine) -> Iterator[Step]:
        if not line.parts:
            return
        own = {"statement_line_id.payment_ref": line.text}
        yield _find(_ITEMS, "item", {**own, "account_id.name": _SUSPENSE})
        values = []
        for number, part in enumerate(line.parts):
            steps, booked = self._counterpart(line, part, f"other_{number}")
            yield from steps
            values.append(booked)
        if len(values) == 1:
            yield {"write": "$item", "values": values[0]}
        else:
            yield from _split(line.parts, values)
        if line.channel == "RETURNED CHECK":
            yield from _take_back(line)
            return
        for number, part in enumerate(line.parts):
            if part.kind != "account":
                if number:
                    yield _find(_ITEMS, "item", {**own, "name": part.target})
                yield {"call": ["$item", f"$other_{number}"], "method": "reconcile"}

    def _counterpart(self, line: BankLine, part: Part, name: str) -> tuple[list[Step], Step]:
        """The steps that find where a part goes, and the values that book it there."""
        if part.kind == "account":
            steps = [_find("account.account", name, {"name": part.target})]
            if part.target != ADVANCES:
                return steps, {"account_id": f"${name}.id"}
            steps.append(_find("res.partner", "payer", {"name": self.payers[line.text]}))
            return steps, {"account_id": f"${name}.id", "partner_id": "$payer.id"}
        where: Step = {"move_id.name": part.target, "account_type": _OWED}
        if part.kind == "payment":
            where = {"payment_id.memo": part.target, "account_type not in": _OWED}
        values = {"account_id": f"${name}.account_id.id", "partner_id": f"${name}.partner_id.id"}
        return [_find(_ITEMS, name, where)], values


def _find(model: str, name: str, where: Step) -> Step:
    return {"find": model, "where": where, "as": name}


def _split(parts: Sequence[Part], values: Sequence[Step]) -> Iterator[Step]:
    items = [
        {**each, "name": part.target, "balance": -part.amount / 100}
        | {"amount_currency": -part.amount / 100}
        for part, each in zip(parts, values, strict=True)
    ]
    commands = [[1, "$item.id", items[0]], *([0, 0, each] for each in items[1:])]
    yield {"find": "$item.move_id", "as": "entry"}
    yield {"call": "$entry", "method": "button_draft"}
    yield {"write": "$entry", "values": {"line_ids": commands}}
    yield {"post": "$entry"}


def _take_back(line: BankLine) -> Iterator[Step]:
    where = {"statement_line_id.payment_ref like": f"NO {line.reference}", "account_type": _OWED}
    yield {**_find(_ITEMS, "both", where), "many": True}
    yield {"call": "$both", "method": "remove_move_reconcile"}
    yield {"call": "$both", "method": "reconcile"}
