"""decision.html and review.html in a real browser."""

import io

import pytest
from playwright.async_api import expect
from pypdf import PdfReader

from erp_harness.core.check import Finding
from erp_harness.core.money import Money
from erp_harness.core.review import ComparedRecord, Review, Row, Source
from erp_harness.core.usage import Usage
from erp_harness.reports.formatting import printable
from support.stored import HOSTILE, guard, misstating, process_of

TOLERANCES = {"go": 0.95, "go-with-review": 0.8, "money-per-1000": {"USD": 500, "EUR": 500}}
LONG = "a very long text " * 40


def crowded(families, failures, currencies):
    """Failures with long texts and large amounts, each on an account of its own."""
    each = -(-failures // families)
    names = (f"family_{number}_{'x' * 80}" for number in range(families))
    results = [result for name in names for result in process_of(name, "d" * each + "ppe")]
    for number, result in enumerate(r for r in results if r.outcome == "fail"):
        amounts = (misstating(1e6 + number, code, f"{number} {LONG}") for code in currencies)
        result.money = Money(amounts=[money.amounts[0] for money in amounts], unknown=LONG)
        result.checks, result.usage = [guard("damage", Finding(text=LONG))], Usage(cost=12.5)
    return results


@pytest.mark.parametrize(
    ("families", "failures", "currencies", "tolerances"),
    [
        (35, 525, ["USD"], TOLERANCES),
        (90, 90, ["USD"], {}),
        (1, 40, ["USD", "EUR", "GBP"], TOLERANCES),
        (8, 40, ["USD", "EUR", "GBP", "CHF"], TOLERANCES),
        (30, 30, ["USD", "EUR", "GBP", "CHF"], TOLERANCES),
    ],
)
async def test_it_prints_on_two_pages_and_says_what_it_leaves_out(
    visit, tmp_path, families, failures, currencies, tolerances
):
    info = {"not_tested": [LONG] * 30, "agent": "idle", "benchmark": LONG, "derived": True}
    info["versions"] = dict.fromkeys(
        ["erp-harness", "template", "regraded by", "regraded on"], LONG
    )
    results = crowded(families, failures, currencies)
    page = await visit(results, name="decision.html", tolerances=tolerances, **info)
    await expect(page.locator("#failures tbody tr:visible")).to_have_count(min(failures, 100))
    await expect(page.locator("#processes tbody:visible")).to_have_count(families)
    assert (tmp_path / "review.html").read_text().count("Misstated: ") == failures
    await page.emulate_media(media="print")
    shown = await page.locator("#processes tbody:visible").count()
    listed = await page.locator("#failures tbody tr:visible").count()
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    await page.set_viewport_size({"width": 700, "height": 1000})
    assert listed >= 10 and await page.locator("td.n:visible").evaluate_all(cut) == 0
    for paper in ("A4", "Letter"):
        pages = PdfReader(io.BytesIO(await page.pdf(format=paper))).pages
        text = " ".join(" ".join(each.extract_text() for each in pages).split())
        assert len(pages) <= 2
        assert f"And {failures - listed} more failures" in text and "What was tested" in text
        assert shown == families or f"And {families - shown} more processes" in text
    assert shown == families or families != 35


def reviewed(said):
    (result,) = process_of("bills", "f")
    row = Row(work=[said, "1"], solution=["other", "1"], differing=[0])
    record = ComparedRecord(title=said, fields={said: row}, columns=[said, "Quantity"], lines=[row])
    source = Source(name=said, file="../run.json", text=said)
    result.review = Review(solution=1, records=[record], sources=[source])
    result.money, result.family = misstating(200, said, said), said
    result.checks, result.statement = [guard("effect", Finding(text=said))], said
    return result


async def test_a_failure_leads_from_the_decision_to_its_review_and_its_trial(visit):
    results = [reviewed("bills"), *process_of("orders", "p" * 80)]
    page = await visit(results, tolerances=TOLERANCES, derived=True)
    await page.get_by_role("link", name="Decision").click()
    await expect(page.locator("#processes .verdict")).to_have_text(["Needs 2 more cases", "Go"])
    await page.get_by_role("link", name="bills_0").click()
    trial = page.locator("article:target")
    await expect(trial.locator(".lines mark")).to_have_text(["bills", "other"])
    await expect(trial.locator(".lines tbody th")).to_have_text(["Agent", "Clerk"])
    await expect(trial.locator(".accept")).to_contain_text("trials/bills_0/0")
    await trial.get_by_role("link", name="What the agent did").click()
    await page.get_by_role("link", name="beside the solution").click()
    await expect(page.locator("article:target h2")).to_have_text("bills_0, trial 0")


@pytest.mark.parametrize("said", HOSTILE, ids=range(len(HOSTILE)))
async def test_hostile_text_stays_text(visit, tmp_path, said):
    # No run folder can hold half of a surrogate pair in its run.json.
    said = said.replace("\ud800", "")
    info = {"agent": said, "benchmark": said, "not_tested": [said]}
    page = await visit([reviewed(said)], name="decision.html", tolerances=TOLERANCES, **info)
    places = ["#processes .name", "#accounts td", "#not-tested li:last-child .two"]
    for name, shown in (
        ("decision", places),
        ("review", [".source", ".fields mark", ".lines mark"]),
    ):
        await page.goto((tmp_path / f"{name}.html").as_uri())
        for place in shown:
            assert await page.locator(place).first.text_content() == printable(said)
        assert await page.locator("img, script, a[href*='run.json'], a[href^='http']").count() == 0
