"""`derive` on two fixtures, the later of which has work of every kind."""

import copy
import json
import stat
from pathlib import Path

import pytest

from erp_harness.agents.reference import IdleAgent
from erp_harness.erps.odoo.source import odoo_source
from support.commands import erp_harness, outcomes_in
from support.derived import all_text, problems_in, with_header, with_lines
from support.grading import faults, find, graded

pytestmark = pytest.mark.odoo

STATES = Path(__file__).with_name("states")
EARLIER, LATER = STATES / "earlier.yaml", STATES / "later.yaml"
KINDS = "bills orders invoices payments bank_lines receipts credit_notes"
SUPPLIES = find("account.account", "Supplies", "other")


@pytest.fixture(scope="module")
def derived(tmp_path_factory):
    folder = tmp_path_factory.mktemp("derived") / "ours"
    kinds = [*KINDS.split(), f"{STATES}/own_kind.py:NewCompanies"]
    done = erp_harness(
        "derive", EARLIER, LATER, "--kinds", *kinds, "--out", folder, "--instances", 1
    )
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture(scope="module")
def problems(derived):
    return problems_in(derived[0])


@pytest.fixture(scope="module")
async def earlier(derived, runtime_options):
    instance = await (await odoo_source(runtime_options, str(EARLIER))).open()
    yield instance
    await instance.close()


def about(problems, family, text):
    [found] = [p for p in problems if p.family == family and text in f"{p.statement} {p.solutions}"]
    return found


def test_every_kind_gives_problems_in_a_private_folder(derived, problems):
    folder, printed = derived
    counts = {kind: sum(p.family == kind for p in problems) for kind in KINDS.split()}
    assert list(counts.values()) == [4, 1, 1, 2, 3, 2, 2]
    assert about(problems, "new_companies", "Test Latecomer").role == "master_data"
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert [path.name for path in folder.parent.iterdir()] == ["ours"]
    assert "1 bills: no document is attached" in printed


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("BARE-4", "no document is attached"),
        ("MISTYPED-5", "the clerk's total is not the document's: 230.00"),
        ("REVERSED-6", "it was reversed or credited later"),
        ("MOVED-7", "an entry moved it to another account later"),
        ("Test Sign Makers", "it is a vendor"),
    ],
)
def test_skipped_work_is_listed_with_its_reason(derived, label, reason):
    lines = (derived[0] / "skipped.txt").read_text("utf-8").splitlines()
    assert [line for line in lines if label in line and line.endswith(reason)]


def test_run_needs_no_flags_and_the_reference_passes_all(derived, problems, tmp_path):
    done = erp_harness("run", derived[0], "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    assert list(outcomes_in(tmp_path / "run").values()) == ["pass"] * len(problems)
    info = json.loads((tmp_path / "run/run.json").read_text())
    assert info["derived"]
    assert "bills: 4 of the 8 pieces of work gave no problem." in info["not_tested"]


async def test_idle_passes_none_and_no_later_document_is_there(earlier, problems):
    later = ["Test Latecomer", "BARE-4", "MISTYPED-5", "MOVED-7"]
    own = {"bills": "USUAL-1", "orders": "JL-900", "invoices": "INV-2026-003"}
    for problem in problems:
        assert (await graded(earlier, problem, IdleAgent())).score == 0, problem.problem_id
        if problem.family in own:
            text = await all_text(earlier)
            assert "PW-100" in text
            assert not [each for each in (*later, own[problem.family]) if each in text]


async def test_an_invoice_is_set_up_with_the_earlier_one_of_its_order(earlier, problems):
    await earlier.seed(about(problems, "invoices", "SO12346"))
    where = [["invoice_origin", "=", "SO12346"]]
    found = await earlier.reader.read("account.move", "search_read", where, ["name", "state"])
    assert [(row["name"], row["state"]) for row in found] == [("INV-2026-002", "posted")]


async def test_an_account_with_precedent_is_fixed(earlier, problems):
    problem = about(problems, "bills", "USUAL-1")
    assert list(problem.documents) == ["usual_bill.pdf"]
    wrong = with_lines(problem.solutions[0], SUPPLIES, account_id="$other")
    assert "613000 Supplies" in faults(await graded(earlier, problem, wrong))[0]
    dated = with_header(problem.solutions[0], invoice_date="2026-01-16")
    assert faults(await graded(earlier, problem, dated))


async def test_an_account_with_no_precedent_is_open_and_the_rest_is_not(earlier, problems):
    problem = about(problems, "bills", "NEW/2026/$2")
    assert list(problem.documents) == ["document.md"]
    other = with_lines(problem.solutions[0], SUPPLIES, account_id="$other")
    assert not faults(await graded(earlier, problem, other))
    assert faults(await graded(earlier, problem, with_lines(other, price_unit=345, tax_ids=[])))
    assert faults(await graded(earlier, problem, with_header(other, ref="NEW/2026/$3")))


async def test_a_date_that_the_document_lacks_is_open(earlier, problems):
    problem = about(problems, "bills", "UNDATED-3")
    today = with_header(problem.solutions[0], invoice_date="$today")
    assert not faults(await graded(earlier, problem, today))
    assert faults(await graded(earlier, problem, with_lines(today, SUPPLIES, account_id="$other")))


async def test_a_bill_passes_when_it_is_made_from_its_order(earlier, problems):
    problem = about(problems, "bills", "ORDERED-8")
    bill = {"bill": "$it", "date": "2026-01-19", "values": {"ref": "ORDERED-8"}, "posted": True}
    assert not faults(await graded(earlier, problem, [find("purchase.order", "P00004"), bill]))


async def test_a_discount_that_the_order_shows_is_fixed(earlier, problems):
    problem = about(problems, "orders", "order.csv")
    steps = copy.deepcopy(problem.solutions[0])
    [order] = [step for step in steps if "create" in step]
    assert order["values"]["order_line"][0].pop("discount") == 10
    assert faults(await graded(earlier, problem, steps))


async def test_a_charge_must_follow_its_precedent(earlier, problems):
    problem = about(problems, "bank_lines", "SERVICE CHARGE JAN")
    *finding, write = problem.solutions[0]
    wrong = [*finding, SUPPLIES, {**write, "values": {"account_id": "$other"}}]
    assert faults(await graded(earlier, problem, wrong))


async def test_open_analytic_shares_and_terms_open_nothing_else(earlier, problems):
    problem = about(problems, "bills", "USUAL-1")
    allow = [{"model": "account.move", "fields": ["invoice_payment_term_id", "invoice_date_due"]}]
    problem = type(problem)(**{**vars(problem), "footprint": {"allow": allow}})
    terms = find("account.payment.term", "45 Days", "terms")
    later = with_header(problem.solutions[0], terms, invoice_payment_term_id="$terms")
    assert not faults(await graded(earlier, problem, later))
    assert faults(await graded(earlier, problem, with_lines(later, SUPPLIES, account_id="$other")))


def test_a_sample_keeps_the_weights(derived, tmp_path):
    out = tmp_path / "sample"
    done = erp_harness(
        "derive", EARLIER, LATER, "--kinds", "bank_lines", "--sample", 2, "--out", out
    )
    assert done.returncode == 0, done.stderr
    assert sorted(problem.weight for problem in problems_in(out)) == [1, 2]


def test_another_mask_than_that_of_the_problems_is_refused(derived):
    done = erp_harness("run", derived[0], "--mask", "res.partner.name", cwd=derived[0].parent)
    assert done.returncode == 2
    assert "Give it to `derive`" in done.stderr
