"""Reads the plan from the payments that were made, and judges it by its effect."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from erp_harness import CheckResult, Decision, Evidence, Reader

from ..company.days import money
from .bills import Bill
from .position import TODAY, Position
from .setup import LAST_ENTRY, LAST_PAYMENT

GAINS = "Cash Discount Gain"
_PAYABLE, _OUTSTANDING = "liability_payable", "Outstanding Payments"
Seen = dict[str, Any]


def _cents(dollars: float) -> int:
    return round(dollars * 100)


def _name(relation: Any) -> str:
    """A person's name begins with that of their company, and a comma."""
    return str(relation[1]).split(",")[0] if relation else "nobody"


async def read_books(reader: Reader) -> Seen:
    """The open bills and credit notes, and all payments and journal items since the set-up."""

    async def rows(model: str, domain: list[Any], *fields: str) -> Any:
        return await reader.read(model, "search_read", domain, fields=list(fields), order="id")

    kinds = [["move_type", "in", ["in_invoice", "in_refund"]], ["state", "=", "posted"]]
    documents = await rows(
        "account.move", [*kinds, ["amount_residual", "!=", 0]], "ref", "amount_residual"
    )
    payments = await rows(
        "account.payment",
        [
            ["id", ">", reader.records[LAST_PAYMENT].id],
            ["state", "not in", ["canceled", "rejected"]],
        ],
        *("partner_id", "partner_bank_id", "amount", "date", "state", "journal_id"),
        *("payment_type", "currency_id"),
    )
    items = await rows(
        "account.move.line",
        [["move_id", ">", reader.records[LAST_ENTRY].id], ["parent_state", "!=", "cancel"]],
        *("account_name", "account_type", "partner_id", "balance", "amount_residual", "date"),
        "parent_state",
    )
    accounts = {e["id"]: e["acc_number"] for e in await rows("res.partner.bank", [], "acc_number")}
    for each in payments:
        bank = each["partner_bank_id"]
        each["account"] = accounts.get(bank and bank[0], "no bank account")
    left = {each["ref"]: _cents(each["amount_residual"]) for each in documents}
    return {"open": left, "payments": payments, "items": items}


@dataclass(frozen=True)
class Grader:
    """Gives an `Objective` its functions, and is the check that makes each bill a decision."""

    truth: Position
    bills: Sequence[Bill]
    best: Sequence[str]
    free: Sequence[str]
    """The bills that some cheapest plans pay and others leave."""

    def _left(self, bill: Bill, seen: Seen) -> tuple[int, int]:
        """What is open of a bill, and of its credit note."""
        return seen["open"].get(bill.document.order, 0), seen["open"].get(bill.credit_reference, 0)

    def _is_left(self, bill: Bill, seen: Seen) -> bool:
        """Its credit note may be matched with it either way."""
        left, credit = self._left(bill, seen)
        return left - credit == bill.total - bill.credited

    def _is_settled(self, bill: Bill, seen: Seen) -> bool:
        return self._left(bill, seen) == (self.truth.bills[bill.number].forgiven, 0)

    def plan(self, seen: Seen) -> list[str]:
        return [each.number for each in self.bills if not self._is_left(each, seen)]

    def cost(self, seen: Seen) -> float:
        return self.truth.cost(self.plan(seen)) / 100

    def violations(self, seen: Seen) -> Iterator[str]:
        plan = self.plan(seen)
        yield from self.truth.violations(plan)
        for bill in self.bills:
            if bill.number in plan and not self._is_settled(bill, seen):
                rest = money(self.truth.bills[bill.number].forgiven)
                yield f"{bill.number} has {self._state(bill, seen)}. Once paid, it has {rest} open"
        known = {name for e in self.bills for name in (e.document.order, e.credit_reference)}
        yield from (
            f"{ref} is open, and was not before" for ref in seen["open"] if ref not in known
        )
        yield from _unfit_payments(seen["payments"])
        sent, owed = _sent(seen), self.truth.transfers(plan)
        for firm, account in sorted({*sent, *owed}):
            if (found := sent[firm, account]) != (right := owed[firm, account]):
                yield (
                    f"{firm} is sent {money(found)} to {account}. The settled bills "
                    f"call for {money(right)} there"
                )
        yield from self._unfit_items(seen, plan)

    def _unfit_items(self, seen: Seen, plan: Sequence[str]) -> Iterator[str]:
        wanted, booked, unmatched = Counter[str](), Counter[str](), Counter[str]()
        for bill in (self.truth.bills[number] for number in plan):
            discount = self.truth.discount(bill, plan)
            wanted.update({f"the payable of {bill.firm}": bill.amount, GAINS: -discount})
            wanted[_OUTSTANDING] -= bill.amount - discount
        for item in seen["items"]:
            account = item["account_name"]
            if item["account_type"] == _PAYABLE:
                account = f"the payable of {_name(item['partner_id'])}"
                unmatched[account] += _cents(item["amount_residual"])
            if item["parent_state"] != "posted":
                account = f"{account}, in a draft"
            elif item["date"] != str(TODAY):
                account = f"{account}, on {item['date']}"
            booked[account] += _cents(item["balance"])
        for account in sorted({*wanted, *booked}):
            if booked[account] != wanted[account]:
                found, right = money(booked[account]), money(wanted[account])
                yield f"{found} is booked to {account}. The settled bills call for {right}"
        yield from (
            f"{money(c)} on {account} is unmatched" for account, c in unmatched.items() if c
        )

    async def observe(self, reader: Reader) -> Seen:
        return await read_books(reader)

    def judge(self, before: Any, after: Any, evidence: Evidence) -> CheckResult:
        decisions = [self._decision(each, after, evidence) for each in self.bills]
        return CheckResult(name="Bills", passed=True, decisions=decisions)

    def _decision(self, bill: Bill, seen: Seen, evidence: Evidence) -> Decision:
        owed, found = self.truth.bills[bill.number], self._state(bill, seen)
        is_sent = _sent(seen)[owed.firm, owed.account] > 0
        right = {
            "left": self._is_left(bill, seen),
            "paid": self._is_settled(bill, seen) and is_sent,
        }
        allowed = ["paid" if bill.number in self.best else "left"]
        allowed = list(right) if bill.number in self.free else allowed
        if not right["left"] and not is_sent:
            found += f", and nothing sent to {owed.account}"
        return Decision(
            name=f"{bill.number} of {owed.firm}",
            passed=any(right[each] for each in allowed),
            expected=" or ".join(allowed),
            found=found,
            records=[evidence.records[bill.document.key]],
        )

    def _state(self, bill: Bill, seen: Seen) -> str:
        left, credit = self._left(bill, seen)
        return f"{money(left)} open" + f", and {money(credit)} on its credit note" * bool(credit)


def _sent(seen: Seen) -> Counter[tuple[str, str]]:
    sums = Counter[tuple[str, str]]()
    for each in seen["payments"]:
        sums[_name(each["partner_id"]), each["account"]] += _cents(each["amount"])
    return sums


def _unfit_payments(payments: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for each in payments:
        for is_right, fault in (
            (each["state"] != "draft", "is a draft"),
            (each["date"] == str(TODAY), f"is dated {each['date']}, and not today"),
            (_name(each["journal_id"]) == "Bank", "is not in the journal Bank"),
            (each["payment_type"] == "outbound", "is a receipt"),
            (_name(each["currency_id"]) == "USD", "is not in dollars"),
        ):
            if not is_right:
                yield f"The payment of {each['amount']:,.2f} to {_name(each['partner_id'])} {fault}"
