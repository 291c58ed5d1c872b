"""The example agent in real Chromium, in its container with the default limits."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from erp_harness.agents.program_factory import open_programs
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from support.commands import erp_harness, outcomes_in, results_in
from support.trials import try_agent
from support.web import phone_problem

pytestmark = [pytest.mark.odoo, pytest.mark.docker]

EXAMPLE = Path(__file__).parents[2] / "examples" / "browser_agent.py"
CARELESS = """
import browser_agent as example

give_discount = example.give_discount

def give_discount_and_edit(page, percent):
    give_discount(page, percent)
    page.get_by_role("tab", name="Other Info").click()
    page.locator("[name=client_order_ref] input").fill("typed by mistake")
    with page.expect_response("**/web_save"):
        page.locator(".o_form_button_save").click()

example.give_discount = give_discount_and_edit
example.main()
"""
# It tries the cookie that its problem's statement holds, logs in, and answers with its own cookie.
LOGS_IN = """
import json
from playwright.sync_api import sync_playwright

config = json.load(open("erp_config.json"))
old = {"name": "session_id", "value": open("problem.md").read().split()[-1]}
with sync_playwright() as playwright:
    page = playwright.chromium.launch().new_page()
    page.set_default_timeout(120_000)
    page.context.add_cookies([{**old, "url": config["erp_url"]}])
    page.goto(config["erp_url"] + "/odoo")
    page.locator("input[name=login]").fill(config["username"])
    page.locator("input[name=password]").fill(config["api_key"])
    page.keyboard.press("Enter")
    page.get_by_text("Inbox").first.wait_for()
    (new,) = (each["value"] for each in page.context.cookies() if each["name"] == "session_id")
open("answer.txt", "w").write(new)
"""


def run(out, *files):
    done = erp_harness(
        *("run", "guide", "--task-ids", "discount_001", "--out", out, "--verify-reset"),
        *("--agent-image", "browser", "--agent-command", f"python3 {files[0].name}"),
        *("--agent-files", *files),
    )
    assert done.returncode == 0, done
    return results_in(out)["discount_001", 0]


def calls_in(out):
    lines = (out / "trials/discount_001/0/trace.jsonl").read_text().splitlines()
    return [event["call"] for event in map(json.loads, lines) if event["kind"] == "call"]


async def test_the_example_passes_through_forms_and_the_report_names_its_buttons(tmp_path):
    result = run(tmp_path, EXAMPLE)
    assert result["outcome"] == "pass", result
    calls = calls_in(tmp_path)
    assert [call["button"] for call in calls if "button" in call] == ["Discount", "Apply"]
    # A bundle that the template lacks would be built by a call.
    assert [call["method"] for call in calls if "/assets/" in call["method"]] == []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page()
        await page.goto((tmp_path / "report.html").as_uri() + "#discount_001/0")
        await expect(page.get_by_text('The button "Apply"')).to_be_visible(timeout=60_000)


@pytest.mark.long
def test_one_more_field_edited_fails_by_name_and_regrades_the_same(tmp_path):
    (agent := tmp_path / "careless.py").write_text(CARELESS)
    result = run(tmp_path / "run", agent, EXAMPLE)
    (finding,) = (each["text"] for check in result["checks"] for each in check["findings"])
    assert result["outcome"] == "fail"
    assert "client_order_ref" in finding
    assert "(saving a form)" in finding
    done = erp_harness("regrade", tmp_path / "run")
    assert outcomes_in(tmp_path / "run-regraded") == {("discount_001", 0): "fail"}, done
    assert results_in(tmp_path / "run-regraded")["discount_001", 0]["checks"] == result["checks"]


async def test_a_reset_leaves_nothing_of_a_login(odoo, runtime_options, tmp_path):
    (agent := tmp_path / "agent.py").write_text(LOGS_IN)
    program = {"agent_command": "python3 agent.py", "agent_files": [agent]}
    options = ContainerOptions(**dict(runtime_options), **program, agent_image="browser")
    cookie = "none"
    async with Gateway(ODOO.api) as gateway, open_programs(options, "docker", gateway) as programs:
        for _ in range(2):
            problem = replace(phone_problem(), statement=cookie)
            done = await try_agent(odoo, problem, programs.command())
            assert done.result.stop.reason == "finished", done.result.stop
            assert done.result.answer != cookie
            assert [e.call.name for e in done.trace if e.kind == "call" and e.changes] == []
            cookie = done.result.answer
            await odoo.verify()
    assert await odoo.server._shell("find data -path '*/sessions/*' -type f") == ""
