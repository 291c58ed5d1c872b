"""The quarters of `close`, without Odoo."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from unittest import mock

import pytest

from erp_harness import Draw
from support.close_reader import Reader
from support.operations import history, module

quarters, periods, records, story = (
    module(f"close/{name}") for name in ("quarter", "periods", "records", "story")
)
prose = module("company/prose")
SPLITS = ("test", "dev", "train")


def drawn(seed, split="test", level="hard", letters=40):
    """A quarter, with the purpose and values of each sentence by its text and day."""
    spoken, sentence = {}, story.Story.sentence

    def noted(self, source, purpose, **values):
        text = sentence(self, source, purpose, **values)
        spoken[text, source.day] = (purpose, values)
        return text

    fewer = {level: replace(quarters.LEVELS[level], letters=letters)} if letters else {}
    draw = Draw(f"quarter {seed}", quarters.THEMES[seed % 3], split, level)
    with mock.patch.object(story.Story, "sentence", noted), mock.patch.dict(quarters.LEVELS, fewer):
        return quarters.draw_quarter(draw, history.company()), spoken


@cache
def whole():
    return drawn(0, letters=None)


def new_letters(quarter):
    letters = (each for own in quarter.suppliers for each in own.books.letters)
    return [each for each in letters if each.day >= periods.START]


def words_of(value):
    if isinstance(value, dict | list):
        return " ".join(map(words_of, value.values() if isinstance(value, dict) else value))
    return str(value)


def assert_the_evidence_leads_to_the_truth(quarter, spoken):
    for own in quarter.suppliers:
        for end, today in periods.CLOSINGS.items():
            owed = Reader(spoken, own, today).owed(end)
            truth = own.balances(end).get(own.account, 0)
            assert abs(owed - truth) <= 1, (end, own.supplier.name, own.notes.facts)


@pytest.mark.parametrize("seed", range(9))
def test_the_evidence_known_on_each_closing_day_leads_to_the_truth(seed):
    level = ("hard", "hard", "medium", "easy")[seed % 4]
    assert_the_evidence_leads_to_the_truth(*drawn(seed, SPLITS[seed // 3], level))


@pytest.mark.long
@pytest.mark.timeout(3600)
def test_the_evidence_leads_to_the_truth_under_many_seeds_and_every_kind_comes_up():
    kinds = Counter()
    for seed in range(300):
        level = ("hard", "hard", "hard", "medium", "easy")[seed % 5]
        quarter, spoken = drawn(seed, SPLITS[seed // 3 % 3], level)
        assert_the_evidence_leads_to_the_truth(quarter, spoken)
        assert level != "hard" or len(set(quarter.kinds)) >= 30
        kinds.update(quarter.kinds)
    assert min(kinds[each.__name__] for each in quarters.KINDS) > 50


def test_without_the_letters_most_suppliers_come_out_wrong():
    quarter, _ = whole()
    wrong = 0
    for own in quarter.suppliers:
        readers = {end: Reader(whole()[1], own, day) for end, day in periods.CLOSINGS.items()}
        for reader in readers.values():
            reader.facts = []
        owed = {end: own.balances(end).get(own.account, 0) for end in readers}
        wrong += any(abs(reader.owed(end) - owed[end]) > 10 for end, reader in readers.items())
    assert wrong >= 14


def test_a_hard_quarter_has_many_kinds_among_many_letters():
    quarter, _ = whole()
    assert len(set(quarter.kinds)) >= 30
    assert len(new_letters(quarter)) >= 1500


def test_each_sort_of_news_is_mostly_told_where_it_decides_nothing():
    quarter, spoken = whole()
    evidence = "".join(fact for own in quarter.suppliers for fact in own.notes.facts)
    told = [(spoken[key][0], e) for e in new_letters(quarter) if (key := (e.gist, e.day)) in spoken]
    cited = Counter(purpose for purpose, letter in told if letter.gist in evidence)
    every = Counter(purpose for purpose, _ in told)
    assert len(cited) > 20 and all(every[purpose] > 3 * count for purpose, count in cited.items())


def test_whatever_the_evidence_quotes_is_in_odoo_by_the_next_close():
    quarter, spoken = whole()
    problem = module("families/close").posed(quarter, "hard")
    batches = (problem.setup, *(each["steps"] for each in problem.schedule["events"]))
    entered = dict(zip(periods.CLOSINGS.values(), map(words_of, batches), strict=True))
    evidence = "".join(problem.evidence)
    cited = [(text, day) for text, day in spoken if f'"{text}"' in evidence and day.year == 2026]
    noted = [each.receipt_note for own in quarter.suppliers for each in own.orders]
    for text, day in (each for each in cited if each[0] not in noted):
        words = entered[min(each for each in entered if each > day)]
        # The talk may run on into its first word, and from its last.
        assert text[1:-1] in words, text
    assert len(cited) > 50


def test_no_description_fits_two_orders_and_no_letter_comes_after_the_last_close():
    quarter, _ = whole()
    for own in quarter.suppliers:
        assert len({each.placed for each in own.orders}) == len(own.orders)
        assert all(each.placed < each.booked for each in own.orders)
    assert max(each.day for each in new_letters(quarter)) < periods.CLOSINGS[periods.END]


def test_balances_are_accrued_or_prepaid_and_never_both():
    balances = [own.balances(end) for own in whole()[0].suppliers for end in periods.ENDS]
    assert all(sum(each.values()) == 0 and len(each) in (0, 2) for each in balances)
    assert min(each.get(records.PREPAID, 0) for each in balances) == 0
    assert max(each.get(records.ACCRUED, 0) for each in balances) == 0
    assert sum(records.PREPAID in each for each in balances) > 8


@pytest.mark.parametrize(("split", "least"), [("test", 8), ("dev", 3), ("train", 3)])
def test_each_sort_of_news_has_several_sentences_that_all_give_the_same_facts(split, least):
    banks = {k: bank for k, bank in prose.phrases(split).items() if k.startswith("close_")}
    assert len(banks) >= 30
    for purpose, bank in banks.items():
        facts = {frozenset(re.findall(r"{(?!person)(\w+)}", phrase)) for phrase in bank}
        assert len(bank) >= least and len(facts) == 1, purpose
