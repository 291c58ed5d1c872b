"""Makes each bank line a decision, judged by its effect and not by the route to it."""

from dataclasses import dataclass
from typing import Any

from erp_harness import CheckResult, Decision, Evidence, Reader

from ..company.days import money
from ..company.records import ADVANCES, Part

_SUSPENSE = "Bank Suspense Account"
_IN_SUSPENSE = "in suspense"


@dataclass(frozen=True)
class Expected:
    key: str
    """The set-up's name for the line."""
    name: str
    parts: tuple[Part, ...]
    payer: tuple[str, ...] = ()
    """The names of the customer's contact records."""


@dataclass(frozen=True)
class BankLines:
    lines: tuple[Expected, ...]
    left: dict[str, int]
    """What stays open in the end, of each document that a line pays."""
    since: str

    async def observe(self, reader: Reader) -> dict[str, Any]:
        async def rows(model: str, domain: list[Any], *fields: str) -> Any:
            return await reader.read(model, "search_read", domain, fields=list(fields))

        accounts = [p.target for line in self.lines for p in line.parts if p.kind == "account"]
        wanted = [["date", ">=", self.since], ["account_id.name", "in", [_SUSPENSE, *accounts]]]
        items = await rows(
            "account.move.line",
            [*wanted, ["parent_state", "=", "posted"]],
            *("statement_line_id", "account_name", "partner_id", "balance"),
        )
        ids = [reader.records[each.key].id for each in self.lines]
        lines = await rows(
            "account.bank.statement.line", [["id", "in", ids]], "is_reconciled", "state"
        )
        posted = [["name", "in", list(self.left)], ["state", "=", "posted"]]
        documents = await rows("account.move", posted, "name", "amount_residual")
        payments = await rows("account.payment", [["is_matched", "=", True]], "memo")
        return {
            "items": [
                {
                    "line": each["statement_line_id"] and each["statement_line_id"][0],
                    "account": each["account_name"],
                    "partner": each["partner_id"] and each["partner_id"][1],
                    "amount": -round(each["balance"] * 100),
                }
                for each in items
            ],
            "done": [
                each["id"] for each in lines if each["is_reconciled"] and each["state"] == "posted"
            ],
            "left": {each["name"]: round(each["amount_residual"] * 100) for each in documents},
            "matched": [each["memo"] for each in payments],
        }

    def judge(self, before: Any, after: Any, evidence: Evidence) -> CheckResult:
        decisions = []
        for line in self.lines:
            record = evidence.records[line.key]
            expected = [self._wanted(part) for part in line.parts] or [_IN_SUSPENSE]
            found = self._found(line, record.id, before, after)
            decisions.append(
                Decision(
                    name=line.name,
                    passed=found == expected,
                    expected="; ".join(expected),
                    found="; ".join(found),
                    records=[record],
                )
            )
        return CheckResult(name="Bank lines", passed=True, decisions=decisions)

    def _wanted(self, part: Part) -> str:
        if part.kind == "document":
            return f"{money(abs(self.left[part.target]))} open on {part.target}"
        if part.kind == "payment":
            return f"{part.target} matched"
        return f"{money(abs(part.amount))} on {part.target}"

    def _found(self, line: Expected, line_id: object, before: Any, after: Any) -> list[str]:
        was, now = (_sum(each, _SUSPENSE, line=line_id) for each in (before, after))
        if line_id not in after["done"]:
            return [_IN_SUSPENSE if now == was else "neither in suspense nor reconciled"]
        return [self._state(line, line_id, part, after) for part in line.parts] or ["reconciled"]

    def _state(self, line: Expected, line_id: object, part: Part, after: Any) -> str:
        if part.kind == "document":
            left = after["left"].get(part.target)
            return f"{'nothing' if left is None else money(left)} open on {part.target}"
        if part.kind == "payment":
            return f"{part.target} {'matched' if part.target in after['matched'] else 'unmatched'}"
        payer = line.payer if part.target == ADVANCES else ()
        # It may be in a payment or an entry of its own. Then only the account's total can tell.
        total = sum(
            each.amount
            for other in self.lines
            for each in other.parts
            if each.target == part.target and payer in ((), other.payer)
        )
        is_right = _sum(after, part.target, payer) == total
        found = part.amount if is_right else _sum(after, part.target, payer, line_id)
        return f"{money(found if part.amount > 0 else -found)} on {part.target}"


def _sum(seen: Any, account: str, partners: tuple[str, ...] = (), line: object = None) -> int:
    """The credit to an account: all of it, or that for some partners or within one bank line."""
    return sum(
        each["amount"]
        for each in seen["items"]
        if each["account"] == account
        and line in (None, each["line"])
        # A person's name begins with that of their company, and a comma.
        and (not partners or str(each["partner"]).split(",")[0] in partners)
    )
