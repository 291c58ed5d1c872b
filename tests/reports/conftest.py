"""A real browser, for the pages."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from erp_harness.reports.decision.tolerances import parse_tolerances
from erp_harness.reports.files import write_reports
from support.stored import store


@pytest.fixture(scope="module")
async def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program)
        yield browser
        await browser.close()


@pytest.fixture
async def visit(browser, tmp_path):
    """Opens a page about some trials. No test may cause an error, a dialog or a request."""
    page, mishaps = await browser.new_page(offline=True), []
    expect.set_options(timeout=20_000)
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda mishap: mishaps.append(mishap))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or mishaps.append(r.url))

    async def visit(trials, anchor="", name="report.html", tolerances=(), **info):
        write_reports(store(tmp_path, trials, **info), parse_tolerances(dict(tolerances), ""))
        await page.goto((tmp_path / name).as_uri() + anchor, timeout=120_000)
        return page

    yield visit
    await page.close()
    assert mishaps == []
