"""Which values a document shows, however it spells them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.erps.odoo.history.precedent import agrees, alike
from erp_harness.erps.odoo.history.source import Source, money


def source(text):
    return Source.written("bill.txt", text)


@given(st.integers(1, 10**9), st.sampled_from(["{}", "Total: ${}", "{} EUR", "2 {}\n", "({})"]))
def test_an_amount_is_found_in_every_usual_spelling(cents, around):
    english = f"{cents / 100:,.2f}"
    european = english.translate(str.maketrans(",.", ".,"))
    for spelt in (english, european, english.replace(",", ""), european.replace(".", "\u202f")):
        shown = source(around.format(spelt))
        assert shown.shows_number(cents / 100)
        assert not shown.shows_number(cents / 100 + 0.011)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        *((each, True) for each in ("2026-03-04", "4 March 2026", "Mar 4, 2026", "04.03.2026")),
        ("03/04/2026", False),
        ("2026-03-05", False),
    ],
)
def test_a_date_counts_only_if_it_has_one_plausible_reading(text, shown):
    assert source(text).shows_day("2026-03-04", latest=date(2026, 4, 10)) is shown


def test_a_total_is_not_the_amount_before_tax():
    bill = source("Cable 500.00\nTax 75.00\nTotal 575.00")
    assert [bill.shows_total(each) for each in (500, 575, 75)] == [False, True, False]
    assert source("400 Foundry Road\n24 at 16,00\nTotal 384,00").shows_total(384)


def test_the_cells_of_a_csv_file_are_numbers():
    rows = Source.written("bill.CSV", 'Paper,4,30.00,18.00,138.00\nDesk,1,"1,234.50"')
    assert all(map(rows.shows_number, (4, 30, 138, 1234.5)))
    assert not rows.shows_number(234.5)


def test_a_reading_in_the_future_is_not_plausible():
    assert source("03/04/2026").shows_day("2026-03-04", latest=date(2026, 3, 10))


def test_a_partner_is_named_with_or_without_its_legal_form():
    partner = {"name": "Müller & Sohn GmbH", "vat": "DE 123456789"}
    assert source("MULLER + SOHN").shows_partner(partner)
    assert source("M+S, VAT DE123456789").shows_partner(partner)
    assert not source("Müller GmbH").shows_partner(partner)
    assert not source("anything").shows_partner({"name": "The Company", "vat": False})


def test_a_line_follows_the_earlier_lines_with_its_label():
    labels = {"Rent for May 2026": 1, "Cleaning": 2, "Rent for April 2026": 1}
    earlier = [{"name": name, "account_id": account} for name, account in labels.items()]
    line = {"name": "Rent for June 2026", "account_id": 1}
    assert agrees(line, alike(line, earlier), "account_id")
    assert not agrees(line, earlier, "account_id")
    assert not agrees(line, alike({"name": "Parking"}, earlier), "account_id")


def test_a_price_keeps_all_its_digits():
    assert [money(each) for each in (1234.5, 0.125, -35)] == ["1,234.50", "0.125", "-35.00"]
