"""A job done by clicking through Odoo's own pages."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from erp_harness.problems.files import read_problems
from support.attended import attended
from support.commands import erp_harness
from support.forms import sell_invoice_and_pay_in_part

pytestmark = [pytest.mark.odoo, pytest.mark.docker, pytest.mark.long]

STATEMENT = "Sell Juniper Legal 3 hours of SRV-200, invoice them, and record 100 paid by bank."


async def do_the_job(page, printed):
    await page.goto(f"{printed['Web pages']}/action-sale.action_quotations/new")
    await page.locator("input[name=login]").fill(printed["Login"])
    await page.locator("input[name=password]").fill(printed["Password"])
    await page.keyboard.press("Enter")
    await sell_invoice_and_pay_in_part(page)


async def test_a_problem_recorded_in_a_browser_passes_its_own_audit(tmp_path):
    file = tmp_path / "sell_hours.yaml"
    flags = ("--role", "billing", "--statement", STATEMENT, "--runtime", "docker")
    expect.set_options(timeout=300_000)
    async with attended("record", file, *flags) as command:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = await browser.new_page(viewport={"width": 1400, "height": 900})
            page.set_default_timeout(300_000)
            try:
                await do_the_job(page, command.printed)
            finally:
                await page.screenshot(path=tmp_path / "last.png")
                await browser.close()
        shutil.copy(file.with_suffix(".calls.jsonl"), tmp_path / "tape")
        status, output = await command.finish()
    assert status == 0, output

    print(file.read_text())
    (problem,) = read_problems(file)
    new = {check["records"]: check["sum"] for check in problem.checks if "new" in check}
    assert (new["sale.order"], new["account.payment"]) == ({"amount_total": 345}, {"amount": 100})
    assert sum("wizard" in step for step in problem.solutions[0]) == 2
    audit = erp_harness("audit", file, cwd=tmp_path)
    assert audit.returncode == 0, audit
