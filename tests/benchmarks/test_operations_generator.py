"""The company of `operations`, and what all its generators share. None of this needs Odoo."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import date
from random import Random

import pytest

from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.problems.digest import digest_of, problem_digest
from support.operations import FAMILIES, Operations, history, module, planned
from support.problems import sound_problems

days, prose = map(module, ("company/days", "company/prose"))
SPLITS = ("test", "dev", "train")


def letters():
    return [each for books in history.company().everyone for each in books.letters]


def test_the_company_has_the_size_that_the_docs_give():
    company = history.company()
    assert Counter(each.customer.split for each in company.customers) == dict.fromkeys(SPLITS, 48)
    assert Counter(each.supplier.split for each in company.suppliers) == dict.fromkeys(SPLITS, 24)
    kinds = Counter(d.kind for books in company.everyone for d in books.documents.values())
    assert kinds == {"out_invoice": 1257, "out_refund": 68, "in_invoice": 300}
    assert round(len(letters()), -3) == 10_000
    assert round(sum(bool(each.file) for each in letters()), -2) == 500
    assert round(sum(len(books.lines) for books in company.everyone), -2) == 1000


def test_no_supplier_is_owed_anything_when_the_problems_begin():
    for books in history.company().suppliers:
        assert books.documents and not any(books.open_amounts().values())


def test_hardly_a_sentence_of_the_idle_talk_comes_twice():
    paragraphs = (line for each in letters() if not each.text for line in each.paragraphs[1:-2])
    sentences = Counter(e for line in paragraphs for e in re.split(r"(?<=\.) ", line) if e[40:])
    assert sum(count == 1 for count in sentences.values()) > 0.7 * sentences.total() > 1000


@pytest.mark.parametrize("table", [*SPLITS, "common"])
def test_every_phrase_can_be_spoken(table):
    say = prose.Voice(table, Random(0))
    for phrase in (each for bank in prose.phrases(table).values() for each in bank):
        assert not re.search(r"[\[\]]|<\w+>", say.choose(phrase)), phrase


def test_no_two_splits_share_a_phrase():
    banks = [prose.phrases(split) for split in SPLITS]
    assert banks[0].keys() == banks[1].keys() == banks[2].keys()
    counts = Counter(phrase for each in banks for phrase in set().union(*each.values()))
    assert [phrase for phrase, count in counts.items() if count > 1] == []


def test_there_are_six_families_of_at_least_twenty_problems():
    counts = Counter(each.family for each in Operations().planned_problems())
    assert len(counts) == 6 and min(counts.values()) >= 20


def test_another_process_makes_the_same_company_and_problems():
    program = (
        "from erp_harness.erps.odoo.problems.fixture import load_fixture\n"
        "from erp_harness.problems import digest, loading\n"
        "planned = loading.find_benchmark('operations')().planned_problems()\n"
        "firsts = [each for each in planned if each.problem_id.endswith('_01')]\n"
        "print(*(digest.problem_digest(each.make()) for each in reversed(firsts)))\n"
        "print(load_fixture('operations').digest)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "12"}
    theirs = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    ours = [problem_digest(planned(each).make()) for each in FAMILIES]
    assert theirs.split() == [*reversed(ours), load_fixture("operations").digest]


@pytest.mark.parametrize("family", FAMILIES)
def test_problems_are_well_formed_differ_by_seed_and_split_and_leave_the_past_alone(family):
    def past():
        lists = (vars(books).values() for books in history.company().everyone)
        return [len(each) for own in lists for each in own if isinstance(each, list | dict)]

    before = past()
    choices = ({}, {"problem_seed": 7}, {"split": "dev"}, {"split": "train"})
    problems = [planned(family, level="easy", **each).make() for each in choices]
    assert len({digest_of(each.setup) for each in problems}) == len(choices)
    benchmark = Operations()
    benchmark._problems = problems
    assert len(sound_problems(benchmark)) == len(choices)
    assert past() == before


@pytest.mark.parametrize("family", FAMILIES)
def test_the_statement_gives_the_goal_alone_and_the_solution_is_long(family):
    problem = planned(family).make()
    assert len(problem.statement.split()) < 70
    assert len(problem.solutions[0]) >= 40 and problem.evidence and problem.budget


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


def test_the_fixture_is_well_formed():
    load_fixture("operations").require_sound()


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


def test_a_forward_is_filed_in_place_of_its_letter_unless_that_is_cited():
    writing, events = module("company/letters"), module("steps/events")
    books, day = history.company().suppliers[0].copy(), date(2026, 1, 14)
    books.letters, author = [], books.posts["account manager"].holder(day)
    style = replace(writing.PLAIN, forwarded=1)
    pen = writing.Pen(books, prose.Voice("test", Random(0)), style, day, date(2026, 1, 30))
    letter = pen.write(day, author, "Three boards went back.")

    def filed():
        return list(events.letter_steps(books.letters))[-1]["each"][0]

    assert filed()["author_id"].startswith("$staff_") and filed()["subject"].startswith("Fwd: ")
    quotation = filed()["body"].partition(f"On 14 January 2026, {author.name} wrote:")[2]
    assert "hree boards went back" in quotation
    pen.judge(letter, date(2026, 1, 15), author, stands=False)
    assert filed()["author_id"] == f"${author.key}"
