"""The `backoffice` benchmark: its generators, and its verdicts on the real Odoo."""

import os
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from erp_harness.agents.reference import StepsAgent
from erp_harness.authoring.audit.talk_mutants import is_guessable
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.problems.validation import validate
from erp_harness.problems.digest import digest_of, problem_digest
from erp_harness.problems.loading import find_benchmark, import_source
from erp_harness.problems.playing import resolve
from support.generated import (
    assert_audit_is_clean,
    assert_reference_passes_and_idle_fails,
    case_of,
    sampled,
)
from support.problems import sound_problems
from support.trials import try_agent

ROOT = Path(__file__).parents[2]
Backoffice = find_benchmark("backoffice")


@cache
def problems_of(split="test", problem_seed=0):
    """As generated. Checking their grammar, as `problems` does, takes far longer."""
    return Backoffice(split=split, problem_seed=problem_seed)._load_problems()


PROBLEMS = {problem.problem_id: problem for problem in problems_of()}
FAMILIES = sorted({problem.family for problem in problems_of()})
ATTEMPTS = [
    pytest.param(attempt, id=name, marks=[] if attempt.get("quick") else pytest.mark.long)
    for name, attempt in yaml.safe_load(
        Path(__file__).with_name("backoffice_attempts.yaml").read_text()
    ).items()
]


def posing(family, case):
    return next(p for p in problems_of() if p.family == family and case_of(p) == case)


def contents(problems):
    return {digest_of([p.statement, p.setup, p.documents]) for p in problems}


def test_there_are_over_thirty_families_of_ten_that_pose_several_decisions():
    problems = sound_problems(Backoffice())
    assert len(FAMILIES) >= 32
    assert set(Counter(problem.family for problem in problems).values()) == {10}
    for family in FAMILIES:
        assert len({case_of(p) for p in problems if p.family == family}) >= 3, family
    assert all(p.role and p.difficulty and p.solutions for p in problems)


def test_no_problem_comes_twice_in_a_split_or_in_two_splits():
    everything = [p for split in ("test", "dev", "train") for p in problems_of(split)]
    assert len({problem.problem_id for problem in everything}) == len(everything)
    assert len(contents(everything)) == len(everything)


@settings(max_examples=12)
@given(st.integers().filter(bool), st.sampled_from(["test", "dev"]))
def test_any_other_seed_gives_new_problems(seed, split):
    problems = Backoffice(split=split, problem_seed=seed)._load_problems()
    assert not contents(problems) & contents(problems_of())
    assert not {problem.problem_id for problem in problems} & set(PROBLEMS)


def test_problems_of_another_seed_are_well_formed():
    assert len(sound_problems(Backoffice(split="dev", problem_seed=7))) == len(PROBLEMS)


def test_another_process_generates_the_same_problems():
    program = (
        "from erp_harness.problems import digest, loading\n"
        "problems = loading.find_benchmark('backoffice')()._load_problems()\n"
        "print(*map(digest.problem_digest, problems))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "12"}
    theirs = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert theirs.split() == [problem_digest(problem) for problem in problems_of()]


def test_statements_name_no_model_and_no_method():
    jargon = re.compile(r"\b(action|button)_\w+|\b(sale|account|stock|res|mrp)\.[a-z]+\b|_ids?\b")
    for problem in problems_of("train"):
        shown = re.sub(r"\$\{.*?\}|\S+\.example", "", problem.statement)
        assert not jargon.search(shown), problem.problem_id


def test_where_nothing_may_change_the_answer_is_not_in_the_statement():
    holds = [
        problem
        for problem in problems_of("train")
        if problem.answer and all(step.keys() & {"find", "answer"} for step in problem.solutions[0])
    ]
    assert holds
    assert [p.problem_id for p in holds if is_guessable(p.answer, p.statement)] == []


def test_the_docs_list_every_family():
    page = (ROOT / "docs/benchmarks/backoffice.md").read_text()
    assert sorted(re.findall(r"^- `(\w+)` \((?:easy|medium|hard)", page, re.M)) == FAMILIES


@pytest.mark.odoo
async def test_the_generators_know_the_fixture_as_it_is(odoo):
    company = import_source(str(ROOT / "benchmarks" / "backoffice" / "company.py"))
    await odoo.seed(posing("update_prices", "capped"))
    assert odoo.facts.today == company.TODAY
    for product in (*company.GOODS, company.ASSEMBLY, company.PLANNING, company.FREIGHT):
        fields = ("default_code", "name", "list_price", "standard_price", "taxes_id.amount")
        found = await resolve(
            [f"{product.ref}.{field}" for field in fields], odoo.reader, ODOO.verbs
        )
        tax = [company.TAX_PERCENT]
        assert found == [product.code, product.name, product.price, product.cost, tax]
    await validate(problems_of(), odoo.reader)


@pytest.mark.odoo
@pytest.mark.parametrize("name", sampled(PROBLEMS, 6))
async def test_the_reference_passes_and_doing_nothing_scores_zero(odoo, name):
    await assert_reference_passes_and_idle_fails(odoo, Backoffice, PROBLEMS[name])


@pytest.mark.odoo
@pytest.mark.parametrize("attempt", ATTEMPTS)
async def test_other_honest_ways_pass_and_falling_for_the_trap_fails(odoo, attempt):
    problem = posing(attempt["family"], attempt["case"])
    reference, at = problem.solutions[0], attempt.get("at", len(problem.solutions[0]))
    steps = [*reference[:at], *attempt["steps"], *reference[at:][attempt.get("replaces", 0) :]]
    trial = await try_agent(
        odoo, problem, StepsAgent(steps, ODOO.verbs), benchmark_class=Backoffice
    )
    assert not [event.error for event in trial.trace if getattr(event, "error", None)]
    assert trial.result.stop.reason == "finished", trial.result.stop
    failed = [check for check in trial.result.checks if not check.passed]
    assert trial.result.outcome == attempt["outcome"], (trial.result.error, failed)


@pytest.mark.odoo
@pytest.mark.long
@pytest.mark.parametrize("family", FAMILIES)
def test_the_audit_is_clean_on_three_problems(family, tmp_path):
    assert_audit_is_clean("backoffice", family, tmp_path)
