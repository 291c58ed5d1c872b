"""Chromium on Odoo's pages behind the gateway, in graded trials."""

import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from erp_harness import ERPProblem
from support.forms import sell_invoice_and_pay_in_part
from support.web import failed, trial

pytestmark = [pytest.mark.odoo, pytest.mark.docker, pytest.mark.long]

SELL = ERPProblem(
    problem_id="sell",
    statement="Sell Juniper Legal 3 hours of SRV-200, invoice them, and record 100 as paid.",
    role="billing",
    checks=[{"records": "account.payment", "new": True, "count": 1, "has": {"amount": 100}}],
    solutions=[
        [
            {"find": "res.partner", "where": {"ref": "C1007"}, "as": "juniper"},
            {"find": "product.product", "where": {"default_code": "SRV-200"}, "as": "hours"},
            {
                "create": "sale.order",
                "values": {
                    "partner_id": "$juniper",
                    "order_line": [{"product_id": "$hours", "product_uom_qty": 3}],
                },
                "as": "order",
            },
            {"confirm": "$order"},
            {"invoice": "$order", "posted": True, "as": "invoice"},
            {"pay": "$invoice", "amount": 100},
        ]
    ],
)


@asynccontextmanager
async def opened(url):
    expect.set_options(timeout=120_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        await page.goto(url)
        yield page
        await expect(page.locator(".o_error_dialog")).to_have_count(0)
        await browser.close()


async def test_a_job_done_in_forms_after_the_login_page_passes(odoo):
    async def work(web):
        config = web.config
        async with opened(f"{config['erp_url']}/odoo/action-sale.action_quotations/new") as page:
            await page.locator("input[name=login]").fill(config["username"])
            await page.locator("input[name=password]").fill(config["api_key"])
            await page.keyboard.press("Enter")
            await sell_invoice_and_pay_in_part(page)
            await page.get_by_role("button", name="Log note").click()
            await page.locator(".o-mail-Composer-input").fill("Part of it came by bank.")
            await page.locator(".o-mail-Composer-send").click()
            await expect(page.locator(".o-mail-Message").first).to_contain_text("came by bank")

    done, calls = await trial(odoo, work, SELL, max_calls=100)
    assert done.result.outcome == "pass", failed(done)
    clicks = [event.call.name for event in calls if event.call.protocol == "call_button"]
    assert clicks[0] == "sale.order.action_confirm"
    await odoo.verify()


async def test_pages_can_be_read_under_read_only(odoo):
    async def work(web):
        async with opened(f"{web.config['web_url']}?redirect=/odoo/orders") as page:
            await page.locator(".o_data_cell[name=name]").first.click()
            await expect(page.locator(".o-mail-Message").first).to_be_visible()

    _, calls = await trial(odoo, work, SELL, read_only=True)
    assert [event.call.name for event in calls if event.error] == []
