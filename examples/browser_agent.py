"""An agent to copy. It gives a sales order the discount in `problem.md`, through Odoo's pages.

erp-harness run guide --task-ids discount_001 --agent-image browser \\
    --agent-command "python3 browser_agent.py" --agent-files examples/browser_agent.py
"""

import json
import re
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

config = json.loads(Path("erp_config.json").read_text("utf-8"))
asked = re.search(r"([\d.]+) ?%", Path("problem.md").read_text("utf-8"))


def open_order(page: Page, name: str) -> None:
    # `web_url` logs in as the problem's role.
    page.goto(f"{config['web_url']}?redirect=/odoo/sales")
    page.locator(".o_facet_remove").click()  # The filter "My Quotations".
    page.get_by_role("searchbox").fill(name)
    page.keyboard.press("Enter")
    page.get_by_role("cell", name=name, exact=True).click()


def give_discount(page: Page, percent: str) -> None:
    page.get_by_role("button", name="Discount").click()
    dialog = page.get_by_role("dialog")
    dialog.locator("[name=discount_percentage] input").fill(percent)
    dialog.get_by_role("button", name="Apply").click()
    # The dialog closes once Odoo has answered. A request after the agent's end is refused.
    dialog.wait_for(state="detached")


def main() -> None:
    if asked is None or config["entity_type"] != "sale.order":
        sys.exit("This agent only knows how to discount a sales order.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch().new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        open_order(page, config["entity_id"])
        give_discount(page, asked[1])
    Path("answer.txt").write_text("DONE", "utf-8")


if __name__ == "__main__":
    main()
