"""The simulation, rules and generator of `operations`. None of this needs Odoo."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.problems.digest import digest_of, problem_digest
from support.operations import Operations, bank, family, history, lines_of, module, month_of
from support.problems import sound_problems

claims, days, prose = map(module, ("company/claims", "company/days", "company/prose"))
receipts = module("rules/receipts")
SPLITS = ("test", "dev", "train")


def everyone(company):
    return (company.office, *company.customers)


def test_the_company_has_the_size_that_the_docs_give():
    company = history.company()
    assert Counter(each.customer.split for each in company.customers) == dict.fromkeys(SPLITS, 48)
    kinds = Counter(d.kind for books in everyone(company) for d in books.documents.values())
    assert kinds == {"out_invoice": 1257, "out_refund": 68, "in_invoice": 84}
    letters = [each for books in everyone(company) for each in books.letters]
    assert round(len(letters), -3) == 8000
    assert round(sum(bool(each.file) for each in letters), -2) == 400
    assert round(sum(len(books.lines) for books in everyone(company)), -2) == 800


def test_the_company_has_its_mess():
    books = history.company().customers
    customers = [each.customer for each in books]
    assert {each.second for each in customers} == {"", "duplicate", "subsidiary"}
    assert {each.currency for each in customers} == {"USD", "EUR"}
    assert any(each.former_name for each in customers)
    assert any(post.departures for each in books for post in each.posts.values())
    assert any(line.misbooked_to for each in books for line in each.lines)
    names = [p.name for each in books for post in each.posts.values() for p in post.people]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("seed", ["operations", "another"])
def test_the_clerks_of_the_past_followed_the_handbook(seed):
    """So no precedent contradicts it. Only who was behind an agent's first line is not derived."""
    company = history.company() if seed == "operations" else history.simulate(12, seed)
    for books in company.customers:
        alias = books.customer.alias
        first = next((e for e in books.lines if alias and e.sender == alias.id), None)
        for line in (each for each in books.lines if each is not first):
            ruling = next(receipts.rule_on_receipts(books, company.office, line.day))
            assert ruling.parts == line.parts, line
    for line in (each for books in everyone(company) for each in books.lines):
        assert sum(part.amount for part in line.parts) == line.amount


def test_the_fixture_is_well_formed():
    load_fixture("operations").require_sound()


def test_another_process_makes_the_same_company_and_problems():
    program = (
        "from erp_harness.erps.odoo.problems.fixture import load_fixture\n"
        "from erp_harness.problems import digest, loading\n"
        "planned = loading.find_benchmark('operations')().planned_problems()[:2]\n"
        "print(*(digest.problem_digest(each.make()) for each in planned))\n"
        "print(load_fixture('operations').digest)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "12"}
    theirs = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    ours = [problem_digest(each.make()) for each in Operations().planned_problems()[:2]]
    assert theirs.split() == [*ours, load_fixture("operations").digest]


def test_drawing_a_month_leaves_the_past_as_it_was():
    def sizes():
        lists = (vars(books).values() for books in everyone(history.company()))
        return [[digest_of(each) for each in own] for own in list(lists)[:13]]

    before = sizes()
    month_of(1000)
    assert sizes() == before


def test_problems_are_well_formed_and_differ_by_seed_split_and_level():
    assert Operations.sizes["test"] >= 20
    choices = ({}, {"problem_seed": 7}, {"split": "dev"}, {"split": "train"}, {"level": "easy"})
    problems = [Operations(**each).planned_problems()[0].make() for each in choices]
    assert len({digest_of(each.setup) for each in problems}) == len(choices)
    benchmark = Operations()
    benchmark._problems = problems
    assert len(sound_problems(benchmark)) == len(choices)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(SPLITS), st.sampled_from(Operations.levels))
def test_the_handbook_leads_to_the_truth_on_every_line(seed, split, level):
    month = month_of(seed, split, level)
    assert_month_is_sound(month, level)


@pytest.mark.long
@pytest.mark.parametrize("split", SPLITS)
def test_the_handbook_leads_to_the_truth_in_hundreds_of_months(split):
    for seed in range(200):
        level = Operations.levels[max(seed % 5 - 2, 0)]
        assert_month_is_sound(month_of.__wrapped__(seed, split, level), level)


def assert_month_is_sound(month, level):
    lines = lines_of(month)
    least, most = {"hard": (85, 90), "medium": (43, 46), "easy": (19, 20)}[level]
    assert least <= len(lines) <= most
    assert all(each.parts == each.line.parts for each in month.rulings)
    assert all(sum(p.amount for p in each.parts) == each.amount for each in lines if each.parts)
    assert len({each.text for each in lines}) == len(lines)
    assert [each.day for each in lines] == sorted(each.day for each in lines)
    for books in everyone(month.company):
        for number, left in books.open_amounts().items():
            assert 0 <= left / books.documents[number].total <= 1
        assert all(each.day <= bank.TODAY for each in books.letters)


def test_a_month_whose_truth_the_handbook_does_not_give_is_refused():
    company = month_of(0).company
    books = next(
        b for b in company.customers if b.lines[-1].day >= bank.FIRST and b.lines[-1].parts
    )
    spoiled = books.copy()
    spoiled.lines[-1] = replace(spoiled.lines[-1], parts=())
    customers = tuple(spoiled if each is books else each for each in company.customers)
    with pytest.raises(AssertionError, match="The handbook gives"):
        bank.proved(replace(company, customers=customers))


def test_every_way_of_paying_and_every_outcome_comes_up(monkeypatch):
    ways, pay = Counter(), bank.pay

    def counted(pen, office, way, day):
        ways[way.__name__] += (happened := pay(pen, office, way, day))
        return happened

    monkeypatch.setattr(bank, "pay", counted)
    lines = [line for seed in range(2000, 2004) for line in lines_of(month_of(seed))]
    paying = module("company/paying").Paying
    public = {n for n, each in vars(paying).items() if callable(each) and not n.startswith("_")}
    assert {name for name, count in ways.items() if count} == public
    accounts = {part.target for line in lines for part in line.parts if part.kind == "account"}
    assert accounts > {
        "Bank Fees",
        "Cash Discount Loss",
        "Customer Write-offs",
        "Customer Advances",
    }
    assert {line.amount > 0 for line in lines if not line.parts} == {True, False}


def rulings_without(month, is_unread):
    """The lines that come out wrong for somebody who has not read some letters."""
    for books in month.company.customers:
        partial = books.copy()
        partial.letters = [each for each in books.letters if not is_unread(each)]
        try:
            rulings = list(receipts.rule_on_receipts(partial, month.company.office, bank.FIRST))
        except days.Unfit:
            continue
        yield from (each for each in rulings if each.parts != each.line.parts)


@pytest.mark.parametrize("seed", range(4))
def test_a_hard_month_turns_on_many_letters_and_on_old_ones(seed):
    month = month_of(seed)

    def wrong(*kinds, before=date.max):
        unread = rulings_without(month, lambda e: isinstance(e.claim, kinds) and e.day < before)
        return len(list(unread))

    standing = (claims.Priority, claims.IgnoreReferences, claims.Dispute)
    assert wrong(claims.AboutPayment, claims.Waiver, claims.NewSender, *standing) >= 25
    assert wrong(*standing, before=bank.FIRST) >= 5
    assert wrong(claims.Verdict) >= 8
    assert wrong(claims.Handover) >= 8


@pytest.mark.parametrize("seed", range(2))
def test_the_evidence_quotes_every_letter_that_decides_a_line(seed):
    month = month_of(seed)
    evidence = " ".join(family.posed(month, "hard").evidence)
    decisive = 0
    for books in (each for each in month.company.customers if each.lines[-1].day >= bank.FIRST):
        alone = replace(month, company=replace(month.company, customers=(books,)))
        for letter in books.letters:
            # Changes of people and terms are given by their day and their result.
            if letter.claim is None or isinstance(letter.claim, claims.Agreement | claims.Handover):
                continue
            if any(rulings_without(alone, lambda each, letter=letter: each is letter)):
                decisive += 1
                assert letter.gist in evidence, letter
    assert decisive >= 40


def test_a_letter_holds_the_words_of_its_claim():
    for letter in (each for books in everyone(month_of(0).company) for each in books.letters):
        assert not re.search(r"[{}\[\]$]|None", letter.body), letter
        assert letter.file or letter.gist[1:-1] in letter.body, letter


def test_no_two_splits_share_a_phrase_or_a_customer():
    banks = [prose.phrases(split) for split in SPLITS]
    assert banks[0].keys() == banks[1].keys() == banks[2].keys()
    everything = [phrase for each in banks for own in each.values() for phrase in set(own)]
    assert len(set(everything)) == len(everything)
    for split in SPLITS:
        payers = [b for b in month_of(0, split).company.customers if b.lines[-1].day >= bank.FIRST]
        assert {each.customer.split for each in payers} == {split}


def test_the_statement_gives_the_goal_alone_and_the_solution_is_long():
    problem = family.posed(month_of(0), "hard")
    assert len(problem.statement.split()) < 20 and problem.answer is None
    assert len(family.posed(month_of(0, level="easy"), "easy").solutions[0]) >= 40


@pytest.mark.parametrize(
    ("day", "words"),
    [
        (date(2026, 1, 13), "yesterday"),
        (date(2026, 1, 15), "tomorrow"),
        (date(2026, 1, 12), "Monday of this week"),
        (date(2026, 1, 9), "Friday of last week"),
        (date(2026, 1, 19), "Monday of next week"),
        (date(2026, 1, 2), None),
    ],
)
def test_nearby_days_are_named_from_a_wednesday(day, words):
    assert days.seen_from(date(2026, 1, 14), day) == words
