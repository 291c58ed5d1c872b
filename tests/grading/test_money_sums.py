"""The arithmetic of the money misstated, on made-up bills."""

from hypothesis import given
from hypothesis import strategies as st

from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from erp_harness.grading.assessment import Compared
from erp_harness.grading.effects.comparison import Comparison
from erp_harness.grading.effects.instructions import Instructions
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rules import Sides, ValueKey
from erp_harness.grading.effects.summary import ChangedRecord, Difference, Sum, WorkSummary
from erp_harness.grading.money import least_misstated

LINES = st.lists(st.tuples(st.sampled_from("ABC"), st.integers(1, 10**11)), min_size=1, max_size=6)
BILLS = st.tuples(st.sampled_from("VW"), st.sampled_from(["2026-01", "2026-02"]), LINES)
"""A vendor, a month, and lines of an account and cents."""


def total(bill):
    return sum(cents for _, cents in bill[2])


def summary(bills):
    made = WorkSummary()
    for number, bill in enumerate(bills):
        (vendor, month, lines), source = bill, f"account_move:{number}"
        made.records.append(ChangedRecord(source, "insert", {"bill": repr(bill)}))
        postings = [("P", vendor, -total(bill)), *((name, None, cents) for name, cents in lines)]
        for account, partner, cents in postings:
            key = ValueKey("USD", account=account, partner=partner, day=month)
            made.values.append(Sum("ledger", key, cents / 100, source))
    return made


def misstated_cents(work, solution):
    sides = Sides(summary(work), summary(solution), Instructions())
    pairing = Pairing.of(sides.work, sides.solution, ODOO_RULES.effects)
    differences = [Difference("The ledger may differ", effect="ledger")]
    compared = Compared(0, sides, Comparison(differences, pairing=pairing), None)
    return round(100 * sum(each.amount for each in least_misstated([compared], [])[1].amounts))


@given(BILLS, BILLS)
def test_a_bill_misstates_from_the_difference_of_the_totals_to_the_larger_total(one, other):
    cents = misstated_cents([one], [other])
    assert abs(total(one) - total(other)) <= cents <= max(total(one), total(other))
    assert cents == misstated_cents([other], [one])


@given(st.lists(BILLS, max_size=4), BILLS)
def test_a_missing_or_extra_bill_misstates_its_total_among_any_others(others, bill):
    assert misstated_cents(others, [bill, *others]) == total(bill)
    assert misstated_cents([bill, *others, bill], [*others, bill]) == total(bill)


@given(BILLS)
def test_a_bill_that_is_split_into_several_misstates_nothing(bill):
    assert misstated_cents([(*bill[:2], [line]) for line in bill[2]], [bill]) == 0


@given(BILLS)
def test_debits_in_place_of_credits_misstate_twice_their_amount(bill):
    inverted = (*bill[:2], [(account, -cents) for account, cents in bill[2]])
    assert misstated_cents([inverted], [bill]) == 2 * total(bill)
