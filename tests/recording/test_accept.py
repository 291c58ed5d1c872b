"""`erp-harness accept`, on a run of the real Odoo."""

import os
from pathlib import Path

import pytest

from erp_harness import Call, Stop
from erp_harness.problems.files import read_problems
from support.commands import erp_harness, outcomes_in, results_in

pytestmark = pytest.mark.odoo

TESTS = {
    "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[1]), os.getenv("PYTHONPATH", "")])
}
PROBLEM = """\
# Our flyers.
problem_id: flyers
role: controller
statement: Post Summit Supply's bill SS-77 for 200.00 of flyers to a suitable account.
answer: DONE
solutions:
  - - {find: account.account, where: {code: "962000"}, as: account}  # marketing
    - create: account.move
      values:
        move_type: in_invoice
        partner_id: $ref(fixture.summit_supply)
        ref: SS-77
        invoice_date: $today
        invoice_line_ids: [{name: Flyers, price_unit: 200, account_id: $account}]
      as: bill
    - post: $bill
    - answer: DONE

checks: [{records: account.move, new: true, count: 1, has: {state: posted}}]
"""


class Clerk:
    """Books to the default account. Trial 1 leaves the bill in draft, and trial 2 is 20 off."""

    async def run(self, view):
        async def call(model, method, *args):
            return (await view.step(Call(model=model, method=method, args=list(args)))).reply.value

        (vendor,) = await call("res.partner", "search", [["name", "=", "Summit Supply"]])
        await call("account.move", "create", {"partner_id": 10**6})
        line = {"name": "Printing for $today", "price_unit": 220 if view.trial == 2 else 200}
        values = {"move_type": "in_invoice", "partner_id": vendor, "ref": "SS-77"}
        values |= {"invoice_date": "2026-01-20", "invoice_line_ids": [[0, 0, line]]}
        bill = await call("account.move", "create", values)
        if view.trial != 1:
            await call("account.move", "action_post", [bill])
        return Stop(answer="DONE")


def outcomes(run):
    return [outcome for _, outcome in sorted(outcomes_in(run).items())]


def test_an_accepted_trial_passes_and_other_wrong_work_still_fails(tmp_path):
    file, run = tmp_path / "flyers.yaml", tmp_path / "run"
    file.write_text(PROBLEM)
    file.chmod(0o640)
    ran = erp_harness(
        "run", file, "--agent", f"{__file__}:Clerk", "--num-trials", 3, "--out", run, env=TESTS
    )
    assert outcomes(run) == ["fail"] * 3, ran
    assert "erp-harness accept" in ran.stdout

    refused = erp_harness("accept", run / "trials/flyers/1")
    assert (refused.returncode, file.read_text()) == (2, PROBLEM), refused
    assert 'state is "draft"' in refused.stderr

    accepted = erp_harness("accept", run / "trials/flyers/0")
    assert accepted.returncode == 0, accepted
    assert "booked to 600000 Expenses" in accepted.stdout
    head, tail = PROBLEM.split("\n\n")
    assert file.read_text().startswith(head) and file.read_text().endswith(f"\n\n{tail}")
    assert file.stat().st_mode & 0o777 == 0o640
    assert len(read_problems(file)[0].solutions) == 2

    erp_harness("regrade", run, "--out", tmp_path / "again")
    assert outcomes(tmp_path / "again") == ["pass", "fail", "fail"]


DERIVED = """\
problem_id: bill_1
family: bills
role: controller
statement: Enter the bill in bill.pdf, and post it.
documents:
  bill.pdf: |
    # TEST Right Vendor
    Bill TEST-77 of 12 January 2026
    | Item | Amount |
    | Flyers | 200.00 |
setup:
  - {create: res.partner, values: {name: TEST Wrong Vendor}, as: vendor}
  - {create: res.partner, values: {name: TEST Right Vendor}}
checks:
  - records: account.move
    new: true
    count: 1
    has: {partner_id: $vendor, state: posted, invoice_date: 2026-01-12, amount_total: 220}  # clerk
solutions:
  - - {find: res.partner, where: {name: TEST Wrong Vendor}, as: vendor}
    - {find: account.account, where: {code: "962000"}, as: account}
    - create: account.move
      values:
        move_type: in_invoice
        partner_id: $vendor
        invoice_date: 2026-01-12
        invoice_line_ids: [{name: Flyers, price_unit: 220, account_id: $account, tax_ids: []}]
      as: bill
    - post: $bill
"""
WAYS = [
    ("Right", 200, "962000"),
    ("Wrong", 220, "962000"),
    ("Right", 200, "600000"),
    ("Right", 220, "962000"),
    ("Right", 210, "962000"),
]
"""What the document says, what the clerk did, and three further mistakes."""


class Bookkeeper:
    async def run(self, view):
        async def call(model, method, *args):
            return (await view.step(Call(model=model, method=method, args=list(args)))).reply.value

        name, price, code = WAYS[view.trial]
        (vendor,) = await call("res.partner", "search", [["name", "=", f"TEST {name} Vendor"]])
        (account,) = await call("account.account", "search", [["code", "=", code]])
        line = {"name": "Flyers", "price_unit": price, "account_id": account, "tax_ids": [[5]]}
        values = {"move_type": "in_invoice", "partner_id": vendor, "invoice_date": "2026-01-12"}
        bill = await call("account.move", "create", {**values, "invoice_line_ids": [[0, 0, line]]})
        await call("account.move", "action_post", [bill])
        return Stop()


@pytest.mark.long
def test_a_clerks_mistake_is_corrected_and_other_wrong_work_still_fails(tmp_path):
    folder, run = tmp_path / "derived", tmp_path / "run"
    folder.mkdir()
    (folder / "benchmark.yaml").write_text("derived: {own_data: false}\n")
    (folder / "bill_1.yaml").write_text(DERIVED)
    agent = f"{__file__}:Bookkeeper"
    ran = erp_harness("run", folder, "--agent", agent, "--num-trials", 5, "--out", run, env=TESTS)
    assert outcomes(run) == ["fail", "pass", "fail", "fail", "fail"], ran
    review = (run / "review.html").read_text()
    assert review.count("erp-harness accept ") == 4 and "<th>Clerk</th>" in review
    (kept,) = (run / "documents").iterdir()
    assert f'href="documents/{kept.name}"' in review and not any(run.glob("trials/*/*/documents"))

    accepted = erp_harness("accept", run / "trials/bill_1/0")
    assert accepted.returncode == 0, accepted
    erp_harness("regrade", run, "--out", tmp_path / "again")
    assert outcomes(tmp_path / "again") == ["pass", "pass", "fail", "fail", "fail"]
    money = [results_in(tmp_path / "again")["bill_1", trial]["money"] for trial in (2, 4)]
    assert [each["amounts"][0]["amount"] for each in money] == [200, 10]
    assert (tmp_path / "again/documents" / kept.name).read_bytes() == kept.read_bytes()

    accepted = erp_harness("accept", run / "trials/bill_1/4")
    assert accepted.returncode == 0, accepted
    assert len(read_problems(folder / "bill_1.yaml")[0].checks[0]["any_of"]) == 3
