import json
from pathlib import Path

import pytest

from erp_harness.authoring.audit.formats import ProblemAudit
from support.commands import erp_harness
from support.grading import DONE, find

SHOP = """
from erp_harness import BaseBenchmark, ERPProblem, MockERPClient

TOLD = "Ship 5 on order 1. Else it is LEFT."

def problem(name, values=None, answer=None, statement=TOLD, **more):
    steps = [{"write": "$entity", "values": each} for each in values or ()]
    return ERPProblem(
        problem_id=name, statement=statement, answer=answer, entity_type="order", entity_id=1,
        solutions=[[*steps, *([{"answer": answer}] if answer else [])]], **more,
    )

SHIP = [{"qty": 5}, {"state": "shipped"}]
BOTH = {"state": "shipped", "qty": 5}

class Shop(BaseBenchmark):
    def memory(self):
        erp = MockERPClient()
        erp.entities = {f"order:{n}": {"state": "draft", "qty": 1} for n in (1, 2)}
        return erp

    def _load_problems(self):
        return [
            problem("sound", SHIP, "DONE", expected_changes=BOTH),
            problem("unchecked_qty", SHIP, expected_changes={"state": "shipped"}),
            problem("answer_only", SHIP, "4711"),
            problem("wide", SHIP, expected_changes=BOTH, footprint={"allow": [{"model": "order"}]}),
            problem("guessable", answer="LEFT"),
            problem("free", expected_changes={"state": "draft"}),
            problem("unsolved", SHIP[:1], expected_changes=BOTH),
            problem("redundant", [{"qty": 3}, *SHIP], expected_changes=BOTH),
        ]

class Unguarded(Shop):
    guards = False
"""


@pytest.fixture
def audit(tmp_path):
    (tmp_path / "shop.py").write_text(SHOP)
    return lambda *flags, of="Shop": erp_harness("audit", f"shop.py:{of}", *flags, cwd=tmp_path)


def survivors(done):
    return {
        each["problem_id"]: {p["kind"] for p in each["probes"] if p["result"] == "fault"}
        for each in json.loads(done.stdout)["problems"]
    }


def test_each_kind_of_weak_problem_is_caught(audit):
    done = audit("--json")
    assert done.returncode == 1, done.stderr
    assert survivors(done) == {
        "sound": set(),
        "unchecked_qty": set(),
        "answer_only": set(),
        "wide": {"unrelated_edit"},
        "guessable": {"guess"},
        "free": {"idle"},
        "unsolved": {"solution"},
        "redundant": set(),
    }


def test_the_report_says_what_survived_and_how_often_doing_nothing_passes(audit):
    done = audit("--task-ids", "unchecked_qty", "free", of="Unguarded")
    assert "passes: qty 6 instead of 5 in call 1 (order.write)" in done.stdout
    assert "qty is 6 instead of 5" in done.stdout
    assert "Doing nothing passes 1 of 2 (50%)." in done.stdout


def test_the_report_says_what_each_solution_fixes(audit):
    assert (
        "solution 1 fixes:\n    order 1: qty is 5, state is" in audit("--task-ids", "sound").stdout
    )


def test_an_audit_from_before_fixed_values_were_kept_still_opens():
    stored = Path(__file__).with_name("stored.audit.json").read_text()
    found = ProblemAudit.model_validate_json(stored)
    assert {probe.kind for probe in found.faults} == {"missing_write", "changed_amount"}
    assert found.model_dump(exclude_unset=True) == json.loads(stored)


def test_a_resumed_audit_tries_only_what_has_changed(audit, tmp_path):
    kept = tmp_path / "runs/audit-shop/sound.audit.json"
    assert audit("--task-ids", "sound").returncode == 0
    written = kept.stat().st_mtime_ns
    assert audit("--task-ids", "sound", "--resume").returncode == 0
    assert kept.stat().st_mtime_ns == written
    (tmp_path / "shop.py").write_text(SHOP.replace('"sound", SHIP,', '"sound", SHIP[:1],'))
    assert audit("--task-ids", "sound", "--resume").returncode == 1


@pytest.mark.odoo
def test_on_odoo_the_solution_fixes_what_a_short_check_leaves_out(tmp_path):
    values = {"commitment_date": "2026-03-15 12:00:00"}
    solution = [find("sale.order", "SO12345"), {"write": "$it", "values": values}, DONE]
    shared = {
        "statement": "Promise SO12345 for 15 March.",
        "answer": "DONE",
        "solutions": [solution],
    }
    problems = [
        {"problem_id": name, "checks": [{"record": "$seattle_quotation", "has": has}], **shared}
        for name, has in {
            "short": {"commitment_date": {"empty": False}},
            "exact": {"commitment_date": "2026-03-15"},
        }.items()
    ]
    (tmp_path / "promise.yaml").write_text(json.dumps(problems))
    done = erp_harness("audit", "promise.yaml", "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert survivors(done) == {"short": set(), "exact": set()}


@pytest.mark.odoo
@pytest.mark.parametrize(
    "flags",
    [
        pytest.param(["--task-ids", "invoice_002", "create_004", "read_005"], id="a sample"),
        pytest.param(["--thorough"], id="all of it", marks=pytest.mark.long),
    ],
)
def test_the_guide_is_sound(flags, tmp_path):
    done = erp_harness("audit", "guide", *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Doing nothing passes 0 of" in done.stdout
