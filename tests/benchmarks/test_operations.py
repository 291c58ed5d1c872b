"""What every family of `operations` must do on the real Odoo. The first test builds the company."""

from dataclasses import replace

import pytest

from support.generated import assert_audit_is_clean, assert_reference_passes_and_idle_fails
from support.operations import FAMILIES, Operations, history, planned

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
LETTERS = [["message_type", "in", ["email", "comment"]], ["model", "!=", "discuss.channel"]]


async def test_the_database_holds_what_the_simulation_says(company):
    await company.seed(replace(planned("bank").make(), problem_id="past", setup=[]))
    everyone, read = history.company().everyone, company.reader.read
    fields = ["name", "amount_total", "amount_residual"]
    rows = await read("account.move", "search_read", [["move_type", "!=", "entry"]], fields=fields)
    assert {r["name"]: [round(r[field] * 100) for field in fields[1:]] for r in rows} == {
        number: [abs(books.documents[number].total), abs(left)]
        for books in everyone
        for number, left in books.open_amounts().items()
    }
    letters = sum(len(books.letters) for books in everyone)
    assert await read("mail.message", "search_count", LETTERS) == letters
    owed = ["account_type", "in", ["asset_receivable", "liability_payable"]]
    unmatched = [["statement_line_id", "!=", False], ["amount_residual", "!=", 0], owed]
    assert await read("account.move.line", "search_count", unmatched) == 0
    assert await read("mail.mail", "search_count", []) == 0


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("split", "level"), [("test", "hard"), ("dev", "medium"), ("train", "easy")]
)
async def test_under_a_new_seed_the_reference_passes_and_idle_fails(company, family, split, level):
    problem = planned(family, split=split, level=level, problem_seed=7).make()
    await assert_reference_passes_and_idle_fails(company, Operations, problem)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_audit_is_clean_on_three_problems(family, tmp_path):
    assert_audit_is_clean("operations", family, tmp_path)
