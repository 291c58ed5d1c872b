"""Work in Odoo's forms, with Playwright."""

from playwright.async_api import expect


async def choose(page, field, text, option):
    await field.fill(text)
    await page.locator(".o-autocomplete--dropdown-item", has_text=option).first.click()


async def sell_invoice_and_pay_in_part(page):
    """Begins on the form of a new quotation."""
    await choose(page, page.locator("[name=partner_id] input"), "Juniper", "Juniper Legal")
    await page.get_by_text("Add a product").click()
    row = page.locator(".o_selected_row")
    await choose(page, row.locator("[name^=product_] input").first, "SRV-200", "Space Planning")
    await expect(page.locator("[name=amount_total]")).to_contain_text("115.00")
    await row.locator("[name=product_uom_qty] input").fill("3")
    await page.keyboard.press("Tab")
    await expect(page.locator("[name=amount_total]")).to_contain_text("345.00")
    dialog = page.locator(".modal")
    await page.get_by_role("button", name="Confirm", exact=True).click()
    await page.get_by_role("button", name="Create Invoice").click()
    await dialog.get_by_role("button", name="Create Draft").click()
    await page.locator("button[name=action_post]").click()
    await page.locator("button[name=action_register_payment]").click()
    await dialog.locator("[name=amount] input").fill("100")
    await page.keyboard.press("Tab")
    await dialog.get_by_role("button", name="Create Payment").click()
    await expect(page.locator("[name=amount_residual]")).to_contain_text("245.00")
