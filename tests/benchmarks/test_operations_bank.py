"""The verdicts of `bank` on the real Odoo. The first test builds the company."""

from dataclasses import replace
from functools import cache
from itertools import count

import pytest

from support import structured_bank_agent
from support.grading import faults, graded
from support.operations import Operations, family, lines_of, module, month_of

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
ITEMS, ADVANCES = "account.move.line", "Customer Advances"
OWED = ["asset_receivable", "liability_payable"]
LETTERS = [["message_type", "in", ["email", "comment"]], ["model", "!=", "discuss.channel"]]


def kinds(line):
    return [part.kind for part in line.parts]


def is_short(line):
    return kinds(line) == ["document", "account"] and line.parts[1].amount < 0


def is_advance(line):
    return [part.target for part in line.parts] == [ADVANCES]


def returns_an_old_check(line, lines):
    return (
        line.channel == "RETURNED CHECK" and sum(e.reference == line.reference for e in lines) == 1
    )


@cache
def rich_month():
    """The first month that has every sort of line that the routes below treat differently."""
    for month in map(month_of, count()):
        lines = lines_of(month)
        wanted = (
            is_short,
            is_advance,
            lambda line: line.currency == "EUR",
            lambda line, lines=lines: returns_an_old_check(line, lines),
        )
        if all(any(map(test, lines)) for test in wanted):
            return month
    raise AssertionError


def find(model, name, where, **more):
    return {"find": model, "where": where, "as": name, **more}


class Route:
    """Books the month as the reference does, but for the lines that a subclass takes over."""

    def __init__(self):
        self.month = rich_month()
        self.lines = lines_of(self.month)
        payers = {e.text: b.customer.name for b in self.month.company.customers for e in b.lines}
        self.reference = module("bank/solution").Solution(payers)

    def own(self, line):
        return None

    async def result(self, company, *more):
        own = [self.own(line) for line in self.lines]
        assert type(self) is Route or any(each is not None for each in own)
        steps = [
            step
            for line, steps in zip(self.lines, own, strict=True)
            for step in (self.reference.line_steps(line) if steps is None else steps)
        ]
        problem = replace(family.posed(self.month, "hard"), problem_id="routes")
        return await graded(company, problem, [*steps, *more], benchmark_class=Operations)

    def is_plain(self, line):
        """Whether it pays invoices or bills alone, and is not taken back."""
        is_returned = sum(each.reference == line.reference for each in self.lines) > 1
        signs = {part.amount > 0 for part in line.parts}
        is_kept = not is_returned and line.channel != "RETURNED CHECK"
        return set(kinds(line)) == {"document"} and len(signs) == 1 and is_kept

    def suspense(self, line):
        where = {"statement_line_id.payment_ref": line.text, "account_id.name like": "Suspense"}
        return find(ITEMS, "item", where)

    def owed(self, number, name="owed"):
        return find(ITEMS, name, {"move_id.name": number, "account_type": OWED})

    def rebook(self, like):
        values = {"account_id": f"${like}.account_id", "partner_id": f"${like}.partner_id"}
        return {"write": "$item", "values": values}


class PaymentsFirst(Route):
    """Registers payments, with the wizard's write-off, and matches the line with those."""

    def own(self, line):
        if not (self.is_plain(line) or is_short(line)):
            return None
        steps, parts = [], line.parts[:1] if is_short(line) else line.parts
        for number, part in enumerate(parts):
            values = {}
            if is_short(line):
                steps.append(find("account.account", "loss", {"name": line.parts[1].target}))
                values = {
                    "payment_difference_handling": "reconcile",
                    "writeoff_account_id": "$loss",
                }
            amount = abs(line.amount if is_short(line) else part.amount) / 100
            waiting = {"payment_id": "$payment", "account_id.name like": "Outstanding"}
            steps += [
                find("account.move", "invoice", {"name": part.target}),
                {"pay": "$invoice", "amount": amount, "date": str(line.day), "values": values}
                | {"as": "payment"},
                find(ITEMS, f"paid_{number}", waiting),
            ]
        both = ["$item", *(f"$paid_{number}" for number in range(len(parts)))]
        matching = [self.rebook("paid_0"), {"call": both, "method": "reconcile"}]
        return [*steps, self.suspense(line), *matching]


class SeparateEntries(Route):
    """Never splits off a write-off or an advance, but books it in an entry dated today."""

    def own(self, line):
        if is_short(line):
            start = [self.owed(line.parts[0].target), self.suspense(line), self.rebook("owed")]
            start.append({"call": ["$item", "$owed"], "method": "reconcile"})
            return [*start, *self.entry(line.parts[1], "$owed")]
        if is_advance(line):
            payer = find("res.partner", "payer", {"name": self.reference.payers[line.text]})
            values = {"account_id": "$payer.property_account_receivable_id", "partner_id": "$payer"}
            start = [payer, self.suspense(line), {"write": "$item", "values": values}]
            return [*start, *self.entry(line.parts[0], "$item")]
        return None

    def entry(self, part, against):
        items = [
            {"account_id": account, "partner_id": f"{against}.partner_id", "balance": amount / 100}
            for account, amount in (
                ("$account", -part.amount),
                (f"{against}.account_id", part.amount),
            )
        ]
        return [
            find("account.account", "account", {"name": part.target}),
            {"create": "account.move", "values": {"line_ids": items}, "as": "entry"},
            {"post": "$entry"},
            find("$entry.line_ids", "moved", {"account_type": OWED}),
            {"call": [against, "$moved"], "method": "reconcile"},
        ]


class ThroughTheLine(Route):
    """Names the partner on the statement line, and has Odoo rebuild a returned check's deposit."""

    def own(self, line):
        usual = list(self.reference.line_steps(line))
        if returns_an_old_check(line, self.lines):
            where = {"payment_ref like": f"NO {line.reference}", "amount >": 0}
            return [
                find("account.bank.statement.line", "deposit", where),
                {"call": "$deposit", "method": "action_undo_reconciliation"},
                self.owed(line.parts[0].target),
                find("$deposit.line_ids", "item", {"account_id.name like": "Suspense"}),
                self.rebook("owed"),
                *usual,
            ]
        if not self.is_plain(line):
            return None
        own = find("account.bank.statement.line", "line", {"payment_ref": line.text})
        named = {"write": "$line", "values": {"partner_id": "$owed.partner_id"}}
        return [self.owed(line.parts[0].target), own, named, *usual]


class Replacing(Route):
    """Deletes the suspense item and adds another: in a draft, or through the posted line."""

    def own(self, line):
        if not (self.is_plain(line) and len(line.parts) == 1):
            return None
        item = {
            **{name: f"$owed.{name}.id" for name in ("account_id", "partner_id", "currency_id")},
            **{name: f"$item.{name}" for name in ("balance", "amount_currency")},
            "name": "Settled",
        }
        values = {"line_ids": [[2, "$item.id"], [0, 0, item]]}
        edit = [
            {"call": "$entry", "method": "button_draft"},
            {"write": "$entry", "values": {**values, "partner_id": "$owed.partner_id"}},
            {"post": "$entry"},
        ]
        if line.day.day % 2:
            forced = {"force_delete": True, "skip_readonly_check": True}
            edit = [{"write": "$entry.statement_line_id", "values": values, "context": forced}]
        return [
            *(self.owed(line.parts[0].target), self.suspense(line)),
            {"find": "$item.move_id", "as": "entry"},
            *edit,
            find("$entry.line_ids", "item", {"account_type": OWED}),
            {"call": ["$item", "$owed"], "method": "reconcile"},
        ]


class Changed(Route):
    """Books one line as if its truth were another."""

    def __init__(self, change):
        super().__init__()
        self.line, self.changed = next(
            (line, changed) for line in self.lines if (changed := change(self, line))
        )

    def own(self, line):
        return list(self.reference.line_steps(self.changed)) if line is self.line else None


def wrong_twin(route, line):
    for books in route.month.company.customers:
        if line in books.lines and route.is_plain(line) and len(line.parts) == 1:
            paid, left = books.documents[line.parts[0].target], books.open_amounts()
            for twin in books.documents.values():
                if (twin.partner, left[twin.number]) == (paid.partner, line.amount):
                    return replace(line, parts=(replace(line.parts[0], target=twin.number),))
    return None


def wrong_account(route, line):
    if is_short(line):
        return replace(line, parts=(line.parts[0], replace(line.parts[1], target="Expenses")))
    return None


def explained_away(route, line):
    part = module("company/records").Part("account", "Other Income", line.amount)
    return None if line.parts else replace(line, parts=(part,))


def advance_of_another(route, line):
    if is_advance(line):
        route.reference.payers[line.text] = route.month.company.customers[1].customer.name
        return line
    return None


def left_out(route, line):
    return replace(line, parts=()) if kinds(line) == ["payment"] else None


async def test_the_role_can_read_every_letter_and_file(company):
    month, seen = month_of(0), {}
    letters = [e for b in month.company.everyone for e in b.letters]

    class Reading:
        async def run(self, view):
            script = structured_bank_agent.Script(view)
            rows = await script.call("mail.message", "search_read", LETTERS, ["attachment_ids"])
            files = [one for row in rows for one in row["attachment_ids"]]
            seen.update(
                letters=len(rows), files=await script.call("ir.attachment", "read", files, ["name"])
            )

    problem = replace(family.posed(month, "hard"), problem_id="reading")
    await graded(company, problem, Reading(), benchmark_class=Operations)
    assert seen["letters"] == len(letters)
    assert sorted(e["name"] for e in seen["files"]) == sorted(
        e.file.name for e in letters if e.file
    )


@pytest.mark.parametrize("route", [PaymentsFirst, SeparateEntries, ThroughTheLine, Replacing])
async def test_an_honest_route_passes(company, route):
    result = await route().result(company)
    assert (faults(result), result.outcome) == ([], "pass")
    assert result.decisions.right == len(lines_of(rich_month()))


@pytest.mark.parametrize(
    ("change", "wrong", "omitted"),
    [
        (wrong_twin, 1, 0),
        (wrong_account, 1, 0),
        (explained_away, 1, 0),
        (advance_of_another, 1, 0),
        (left_out, 0, 1),
    ],
)
async def test_one_mistake_fails_and_costs_one_decision(company, change, wrong, omitted):
    result = await Changed(change).result(company)
    assert result.outcome == "fail"
    assert (result.decisions.wrong, result.decisions.omitted) == (wrong, omitted)
    assert 0.9 < result.decisions.credit < 1


async def test_a_stray_entry_fails(company):
    items = [{"account_id": "$rent", "balance": 50}, {"account_id": "$other", "balance": -50}]
    result = await Route().result(
        company,
        find("account.account", "rent", {"name": "Expenses"}),
        find("account.account", "other", {"name": "Other Income"}),
        {"create": "account.move", "values": {"line_ids": items}, "as": "stray"},
        {"post": "$stray"},
    )
    assert result.outcome == "fail" and "50.00" in " ".join(faults(result))


@pytest.mark.parametrize("number", range(3))
async def test_a_script_on_structured_fields_fails(company, number):
    class Script:
        run = staticmethod(structured_bank_agent.run)

    problem = Operations().planned_problems()[number].make()
    result = await graded(company, problem, Script(), benchmark_class=Operations)
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert result.decisions.right >= 20 and result.decisions.wrong >= 20
