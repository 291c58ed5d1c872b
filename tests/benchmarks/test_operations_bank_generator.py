"""The generator of `bank`. None of this needs Odoo."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.operations import Operations, bank, family, history, lines_of, module, month_of

claims, days = map(module, ("company/claims", "company/days"))
receipts = module("rules/receipts")
SPLITS = ("test", "dev", "train")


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
    for line in (each for books in company.everyone for each in books.lines):
        assert sum(part.amount for part in line.parts) == line.amount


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
    for books in month.company.everyone:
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
    for letter in (each for books in month_of(0).company.everyone for each in books.letters):
        assert not re.search(r"[{}\[\]$]|[a-z] None\b", letter.body), letter
        assert letter.file or letter.gist[1:-1] in f"{letter.subject} {letter.body}", letter


@pytest.mark.parametrize("split", SPLITS)
def test_a_month_has_the_customers_of_its_split_alone(split):
    payers = [b for b in month_of(0, split).company.customers if b.lines[-1].day >= bank.FIRST]
    assert {each.customer.split for each in payers} == {split}


def test_a_borrowed_mailbox_is_the_sender_and_the_letter_says_who_wrote():
    events = module("steps/events")
    letters = [e for books in month_of(0).company.customers for e in books.letters if e.borrowed]
    assert len(letters) > 10
    for letter in letters:
        row = list(events.letter_steps([letter]))[-1]["each"][0]
        assert row["author_id"] == f"${letter.sender.key}" != f"${letter.author.key}"
        assert letter.sender.name in letter.body.splitlines()[1]
        assert letter.author.name in letter.body.splitlines()
