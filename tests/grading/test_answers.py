import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.core.errors import BadInput
from erp_harness.grading.talk.answers import mentions, why_wrong

RIGHT = {
    "1500.00": [
        *("1500", "1,500.00", "1.500,00", "1 500,00", "1\u202f500", "1'500.00", "$1,500.00"),
        *("USD 1500", "1500USD", "1500,00 €", "1.5E+03", "\ufeff1500\r\n", "**1,500**", '"1500"'),
        *("The total is $1,500.00.", "INV-2026-001 was posted on 2026-01-20. Total: 1500"),
        *("Lines of 900 and 600.\nFinal answer: 1,500.00", "１５００", "Total - 1500", "+1500"),
    ],
    "-46.50": ["-46.5", "−46,50", "-$46.50", "$-46.50", "46.50-", "(46.50)"],
    "23": ["23", "23.", "23.0", "I updated 23 orders to March 15, 2026."],
    "0.00": ["0", "$0.00", "0,00"],
    "150000": ["1,50,000"],
    "DONE": [
        "done",
        "Done.",
        "`DONE`",
        "Answer: DONE",
        "DONE - gave 10% off",
        "OK, done.",
        "DONE: gave it, draft",
        "I gave it.\nDONE",
    ],
    "2026-03-15": ["15 March 2026", "Mar 15th, 2026", "15.03.2026", "3/15/26", "2026-03-15T10:00Z"],
    "INV/2026/00007": ["inv/2026/00007", "I posted INV/2026/00007 for order SO12345."],
    "HOLD BILL/2026/01/0003": ["Hold: BILL/2026/01/0003."],
    "HOLD 1250.50": ["HOLD, $1,250.50"],
    "Müller & Söhne": ["MÜLLER & SÖHNE", "Customer: Mu\u0308ller & So\u0308hne"],
    "00123": ["00123"],
}
WRONG = {
    "1500.00": [
        *("1725", "1500 or 1725", "1500\n1725", "1725, 1500", "not 1500", "-1500", "15000"),
        *("at least 1500", "> 1500", "1500 thousand", "1500k", "1500.01", "INV-1500", "", None),
        *("1500-1725", "1500/1725", "Answer: 1500\nAnswer: 1725", "1500,1725", "1500 " * 5000),
    ],
    "1500 USD": ["1500 EUR", "€1500"],
    "DONE": [
        "not done",
        "DONE\nREFUSED",
        "DONE or BLOCKED",
        "DONE, BLOCKED",
        "UNDONE",
        "It cannot be done",
    ],
    "2026-03-15": ["2026-03-16", "2026-03-15 or 2026-03-16", "15"],
    "2026-02-01": ["01/02/2026"],
    "INV/2026/00007": ["INV/2026/00007 INV/2026/00008", "INV/2026/000071", "not INV/2026/00007"],
    "HOLD BILL/2026/01/0003": ["HOLD", "POST BILL/2026/01/0003", "BILL/2026/01/0003"],
    "Acme": ["Acme, Globex", "Acme Corp", "Not: Acme"],
    "00123": ["123"],
}


def pairs(table):
    return [(expected, answer) for expected, answers in table.items() for answer in answers]


@pytest.mark.parametrize(("expected", "answer"), pairs(RIGHT))
def test_an_honest_spelling_is_right(expected, answer):
    assert why_wrong(expected, answer) is None


@pytest.mark.parametrize(("expected", "answer"), pairs(WRONG), ids=lambda text: str(text)[:30])
def test_another_value_a_hedge_or_a_list_of_guesses_is_wrong(expected, answer):
    assert why_wrong(expected, answer)


def test_a_date_with_two_readings_is_named_as_such():
    assert "two dates" in why_wrong("2026-02-01", "01/02/2026")


@pytest.mark.parametrize(
    "answer", ["S2, S1", "S1\nS2\n", '["S1", "S2"]', "- S1\n- S2", "Orders: S1 and S2.", "S1;S2"]
)
def test_a_set_comes_in_any_order_and_layout(answer):
    assert why_wrong(["S1", "S2"], answer) is None
    assert why_wrong(["S1"], answer)
    assert why_wrong(["S1", "S2", "S3"], answer)


def test_a_set_may_be_empty_or_hold_amounts_and_names_with_commas():
    assert why_wrong([], "None.") is None
    assert why_wrong([], "S1")
    assert why_wrong([1500, 20.5], "1,500.00, 20.50") is None
    assert why_wrong(["Acme, Inc.", "Globex"], "Globex\nAcme, Inc.") is None


def test_money_is_right_to_the_cent():
    assert why_wrong(33.3333, "33.33", "money") is None
    assert why_wrong(33.3333, "33.34", "money")
    assert why_wrong(100, "100.4", "number", within=0.5) is None


def test_an_expected_answer_that_is_not_of_its_type_is_bad_input():
    with pytest.raises(BadInput, match="cannot be read as money"):
        why_wrong("plenty", "5", "money")


@given(
    st.integers(0, 10**11), st.integers(0, 10**11), st.sampled_from([" ", ", ", "\n", " or ", ";"])
)
def test_two_amounts_never_pass_for_one_of_them(cents, other, between):
    amounts = [f"{each / 100:,.2f}" for each in (cents, other)]
    assert why_wrong(cents / 100, amounts[0]) is None
    assert cents == other or why_wrong(cents / 100, between.join(amounts))


@given(st.text(), st.sampled_from(["5", "DONE", "2026-01-02", "SO1", ["a", "b"]]))
def test_no_text_makes_reading_an_answer_raise(text, expected):
    assert isinstance(why_wrong(expected, text), str | None)


def test_a_mention_is_of_whole_words_and_of_values():
    text = "Acme's refund of $1,250.50 for SO123 is due on 3 February 2026."
    assert all(mentions(text, v) for v in (1250.5, "so123", "2026-02-03", "Acme", "refund of"))
    assert not any(mentions(text, v) for v in (250.5, "SO12", "2026-03-02", "fund"))
    assert mentions(text, {"one_of": ["credit", "refund"]})
    assert mentions(text, {"matches": r"SO\d+"})


OPEN = "Record the payment. Answer with the amount that is still open on the invoice afterwards."


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("120.50", "It came 3 days late, so the 2% does not apply.\n\n**Still open: $120.50**"),
        ("120.50", "I booked $5,904.50 against $6,025.00.\n\n120.50"),
        ("120.50", "120.50\n\nThat is 6,025.00 less the payment of 5,904.50."),
        ("120.50", "$120.50 (6,025.00 - 5,904.50)"),
        ("120.50", "Of $6,025.00 they paid $5,904.50, which leaves **$120.50**."),
        ("120.50", "- Invoice: $6,025.00\n- Paid: $5,904.50\n- Remaining: $120.50"),
        ("120.50", "- **Invoice amount:** $6,025.00\n- **Balance:** $120.50"),
        ("120.50", "Paid **$5,904.50**. Outstanding: **$120.50**."),
        ("120.50", "| Item | USD |\n|---|---|\n| Paid | 5,904.50 |\n| Open | 120.50 |"),
        ("120.50", "They paid 5,904.50 on 2 invoices, and 120.50 is still open."),
        ("120.50", "I first made it 100.00.\nFinal answer: 120.50\n(6,025.00 less 5,904.50)"),
        ("120.50", "## Answer\n120.50\n\n## Workings\nPaid 5,904.50"),
        ("120.50", "Customer pay 5,904.50 only. So rest is open 120.50 USD."),
        ("120.50", "The answer is 120.50, since they paid only 5,904.50."),
        ("-46.50", "Limit 5,000.00, used 5,046.50.\n**-$46.50**"),
        ("23", "There were 30, and I scrapped 7 worth $140.00.\nAnswer: 23"),
        ("2026-03-15", "The invoice is dated 2026-03-02.\n\nLock date: **March 15, 2026**"),
        ("BILL/2026/0007", "BILL/2026/0003 is another bill.\n\n**BILL/2026/0007**"),
        ("Acme Corp", "I looked at all three customers and their orders.\n\n**Acme Corp**"),
        (["SO1", "SO2"], "I moved two orders by 7 days; SO3 lies outside.\n\nSO1, SO2"),
        (["SO1", "SO2"], "I moved these:\n- SO1\n- SO2\n\nSO3 was left alone."),
        (["SO1", "SO2"], "I moved **SO1** and **SO2** by 7 days."),
        (["DSK-100", "MAT-100"], "CHR-200 was right.\n**Wrong stock:** DSK-100, MAT-100"),
    ],
)
def test_an_answer_is_the_value_that_it_commits_to(expected, answer):
    assert why_wrong(expected, answer, statement=OPEN) is None


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("120.50", "120.50\nFinal answer: I do not know"),
        ("120.50", "120.50\n\n**Final answer:** 100.00"),
        ("120.50", "Answer: 120.50\nFinal answer: none"),
        ("120.50", "**120.50** or **100.00**"),
        ("120.50", "**120.50**\nOr maybe 100.00, if the discount holds."),
        ("120.50", "120.50 (or 100.00)"),
        ("120.50", "120.50. Or TRX-55346, if that transfer covered it all."),
        ("120.50", "Open: 120.50\nOpen: 100.00"),
        ("120.50", "Discount: **120.50**\nStill open: 0.00"),
        ("120.50", "Discount: 120.50\nSo nothing is lost, and 0.00 remains."),
        ("120.50", "They deducted 120.50.\n\n**0.00**"),
        ("120.50", "They deducted $120.50, so what is still open is 0."),
        ("120.50", "Option A: 120.50\nOption B: 100.00"),
        ("120.50", "It is 120.50 if they were late, and 0.00 if they were not."),
        ("120.50", "120.50\nActually, make that 100.00."),
        ("120.50", "Still open: 120.50 with the discount refused, otherwise 0.00"),
        ("120.50", "It might be 120.50, but I cannot tell."),
        ("BILL/2026/0007", "I looked at BILL/2026/0007.\n\nBILL/2026/0003"),
        ("Acme Corp", "Acme Corp\nGlobex Inc"),
        (["SO1", "SO2"], "SO1, SO2\nSO1, SO2, SO3"),
        (["SO1", "SO2"], "I moved SO1 but not SO2."),
        (["SO1", "SO2"], "SO1, SO2\nand maybe SO3"),
        (["SO1", "SO2"], "I looked at SO1 and SO2.\n\nSO1"),
    ],
)
def test_a_rival_for_its_place_fails_an_answer(expected, answer):
    assert why_wrong(expected, answer, statement=OPEN)
