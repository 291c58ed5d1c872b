"""The handbook of `operations` as code, on small cases that are written out and not generated."""

from dataclasses import replace
from datetime import date

import pytest

from support.operations import history, module

claims, records, people = map(module, ("company/claims", "company/records", "company/people"))
receipts, Ambiguous = module("rules/receipts"), module("rules/authority").Ambiguous
Pointer = claims.Pointer
DESK = next(each for each in module("company/catalogue").FOR_SALE if each.goods == "desks")
OFFICE = history.company().office
CUSTOMER = next(b.customer for b in history.company().customers if not b.customer.second)
CONTACT, OTHER = (people.hire(name, name, "Bookkeeper", "Test") for name in ("A Test", "B Test"))
MANAGER = OFFICE.posts[people.CREDIT_MANAGER].holder(date(2026, 1, 14))
FORMER_MANAGER = history.STAFF[0]
PAID_ON = date(2026, 1, 14)
OLD, NEW, BIG = (f"INV/2025/0000{n}" for n in (1, 2, 3))
SECOND_LOT = Pointer("lot", "2", "desks", date(2025, 12, 1))
FIRST_LOT = replace(SECOND_LOT, value="1")


def letter(day, claim, author=CONTACT):
    day = date(2026, 1, day) if isinstance(day, int) else day
    file = records.File("test.pdf", "") if isinstance(claim, claims.Agreement) else None
    return records.Letter(day, author, CUSTOMER.records[0], "", "", claim, repr(claim), None, file)


def verdict(day, on, stands, author=CONTACT):
    return letter(day, claims.Verdict(on.author, on.day, stands), author)


def amendment(topic, value, **more):
    terms = (claims.Term(topic, value, ""),)
    return letter(2, claims.Agreement(terms, **{"first": date(2026, 1, 5), **more}), MANAGER)


def ruled(*letters, amount=115_000, **line):
    """Two invoices of 1,150.00 and a newer one of 2,300.00, at three sites, and one receipt."""
    documents = {
        number: records.Document(
            "out_invoice",
            date(2025, 12, day),
            CUSTOMER.records[0],
            (records.Item(DESK, quantity, 50_000),),
            f"PO-{day}",
            site=site,
            number=number,
        )
        for number, day, quantity, site in zip(
            (OLD, NEW, BIG), (1, 8, 15), (2, 2, 4), CUSTOMER.sites, strict=True
        )
    }
    signed = date(2025, 1, 2)
    contract = letter(signed, claims.Agreement((), signed, contact=CONTACT), MANAGER)
    given = {"channel": "ACH CREDIT", "reference": "1", "name": CUSTOMER.name, **line}
    books = records.CustomerBooks(
        customer=CUSTOMER,
        posts={},
        letters=[contract, *letters],
        documents=documents,
        lines=[records.BankLine(PAID_ON, amount, **given)],
    )
    [ruling] = receipts.rule_on_receipts(books, OFFICE, date(2026, 1, 1))
    return {part.target: part.amount for part in ruling.parts}


ADVICE = letter(12, claims.Advice(PAID_ON, (SECOND_LOT,)))
BY_OTHER = replace(ADVICE, author=OTHER)
NEWEST = letter(5, claims.Priority("newest"))
DISPUTE = letter(5, claims.Dispute(FIRST_LOT, True))
HANDOVER = letter(6, claims.Handover(people.CONTACT, OTHER, date(2026, 1, 8)))
SITE = Pointer("site", CUSTOMER.sites[0].name, "desks")
MOVES = [
    letter(5, claims.Moved("PO-1", "site", CUSTOMER.sites[2].name), OTHER),
    letter(6, claims.Moved("PO-8", "site", SITE.value), OTHER),
]
CASES = {
    "the oldest of two exact amounts": ([], OLD),
    "an advice": ([ADVICE], NEW),
    "an advice for another day": (
        [letter(12, claims.Advice(date(2026, 1, 15), (SECOND_LOT,)))],
        OLD,
    ),
    "an advice without authority": ([BY_OTHER], OLD),
    "an advice that takes itself back": ([replace(ADVICE, void=True)], OLD),
    "by another from the contact's mailbox": ([replace(BY_OTHER, borrowed=(CONTACT, ""))], OLD),
    "by the contact from another's mailbox": ([replace(ADVICE, borrowed=(OTHER, ""))], NEW),
    "confirmed after the line": ([BY_OTHER, verdict(16, BY_OTHER, True)], NEW),
    "withdrawn": ([ADVICE, verdict(13, ADVICE, False)], OLD),
    "withdrawn without authority": ([ADVICE, verdict(13, ADVICE, False, OTHER)], NEW),
    "restored": ([ADVICE, verdict(13, ADVICE, False), verdict(15, ADVICE, True)], NEW),
    "by the successor": ([HANDOVER, BY_OTHER], NEW),
    "by the predecessor": ([HANDOVER, ADVICE], OLD),
    "by a successor who named themselves": ([replace(HANDOVER, author=OTHER), BY_OTHER], OLD),
    "by a deputy whose days are over": (
        [replace(HANDOVER, claim=replace(HANDOVER.claim, last=date(2026, 1, 9))), BY_OTHER],
        OLD,
    ),
    "a correction": ([ADVICE, letter(15, claims.Swap(PAID_ON, SECOND_LOT, FIRST_LOT))], OLD),
    "goods that went elsewhere": ([*MOVES, letter(12, claims.Advice("1", (SITE,)))], NEW),
    "an advance": ([letter(12, claims.Advice(PAID_ON, ()))], "Customer Advances"),
    "a standing instruction": ([NEWEST], BIG),
    "one that outlives its author's post": ([NEWEST, HANDOVER], BIG),
    "one that has lapsed": ([letter(5, claims.Priority("newest", last=date(2026, 1, 13)))], OLD),
    "one withdrawn after the line": ([NEWEST, verdict(15, NEWEST, False)], BIG),
    "a dispute": ([DISPUTE], NEW),
    "a dispute that has ended": ([DISPUTE, letter(8, claims.Dispute(FIRST_LOT, False))], OLD),
    "a contract over an advice": ([amendment("strict", (True,)), ADVICE], OLD),
    "an unsigned contract": ([amendment("strict", (True,), signed=False), ADVICE], NEW),
}


@pytest.mark.parametrize(("letters", "target"), CASES.values(), ids=CASES)
def test_letters_decide_where_a_receipt_goes(letters, target):
    assert ruled(*letters) == {target: 115_000}


def test_quoted_numbers_count_unless_the_customer_disowns_them():
    assert ruled(memo="INV2025-2") == ruled(memo="PO-8") == {NEW: 115_000}
    assert ruled(letter(5, claims.IgnoreReferences()), memo="INV2025-2") == {OLD: 115_000}
    assert ruled(memo=NEW, amount=120_000) == {NEW: 115_000, "Customer Advances": 5000}


def test_an_unknown_payer_stays_in_suspense_unless_the_contact_announces_it():
    stranger, notice = {"name": "Test Agent", "sender": "7"}, letter(5, claims.NewSender("7"))
    assert ruled(**stranger) == ruled(replace(notice, author=OTHER), **stranger) == {}
    assert ruled(notice, **stranger) == {OLD: 115_000}


@pytest.mark.parametrize(
    ("letters", "channel", "account"),
    [
        ([amendment("charges", (3000,))], "WIRE IN", "Bank Fees"),
        ([amendment("charges", (2000,))], "WIRE IN", None),
        ([amendment("charges", (3000,))], "ACH CREDIT", None),
        ([amendment("charges", (3000,), first=date(2026, 1, 15))], "WIRE IN", None),
        ([amendment("discount", (2, 37))], "ACH CREDIT", "Cash Discount Loss"),
        ([amendment("discount", (2, 36))], "ACH CREDIT", None),
        (
            [letter(9, claims.Waiver(SECOND_LOT, 2300), MANAGER)],
            "ACH CREDIT",
            "Customer Write-offs",
        ),
        ([letter(9, claims.Waiver(SECOND_LOT, 2299), MANAGER)], "ACH CREDIT", None),
        ([letter(9, claims.Waiver(FIRST_LOT, 2300), MANAGER)], "ACH CREDIT", None),
        ([letter(9, claims.Waiver(SECOND_LOT, 2300), FORMER_MANAGER)], "ACH CREDIT", None),
    ],
)
def test_a_shortfall_is_written_off_only_with_grounds(letters, channel, account):
    expected = {NEW: 115_000, account: -2300} if account else {NEW: 112_700}
    assert ruled(*letters, amount=112_700, memo=NEW, channel=channel) == expected


@pytest.mark.parametrize(
    ("letters", "line"),
    [
        ([MOVES[1], letter(12, claims.Advice("1", (SITE,)))], {}),
        ([letter(2, claims.Advice("1", (SITE,))), *MOVES], {}),
        ([letter(14, claims.Priority("newest"))], {}),
        ([ADVICE, letter(12, None), verdict(13, ADVICE, False)], {}),
        (
            [amendment("charges", (3000,)), amendment("discount", (2, 45))],
            {"amount": 112_700, "memo": NEW, "channel": "WIRE IN"},
        ),
    ],
    ids=["two fit", "moved later", "same day", "two letters in a day", "two grounds"],
)
def test_a_case_with_two_readings_is_refused(letters, line):
    with pytest.raises(Ambiguous):
        ruled(*letters, **line)
