"""report.html in a real browser."""

from playwright.async_api import expect

from erp_harness.core.mail import Attachment, Document, Mail, Recipient
from erp_harness.reports.formatting import printable
from support.stored import HOSTILE, doubted, long_trial, many_trials, order_trial, trial_saying

FOREIGN_LINKS = "a:not([href='decision.html'], [href^='review.html'])"
SMALL = [
    order_trial(problem, trial, letter)
    for problem, letters in enumerate(["pp", "pf", "dp", "ep"])
    for trial, letter in enumerate(letters)
]


async def test_the_grid_can_be_filtered(visit):
    page = await visit(SMALL)
    names = page.locator("#grid tbody td:first-child")
    await expect(page.locator("#pass-rate")).to_have_text("75.0%")
    await expect(page.locator("#plot circle.hat")).to_have_count(2)
    await expect(names).to_contain_text(["order_2", "order_1", "order_0", "order_3"])
    await page.get_by_label("Outcome").select_option("flaky")
    await expect(page.locator("#shown")).to_have_text("4 trials of 2 problems")
    await page.get_by_role("button", name="goal partly completed").click()
    await expect(names).to_have_text(["order_1family_1 · medium"])
    await page.get_by_role("button", name="Clear").click()
    await page.get_by_label("Search").fill("odoo DIED")
    await expect(names).to_have_text(["order_3family_3 · easy"])


async def test_a_trial_shows_which_call_damaged_which_row(visit):
    page = await visit(SMALL)
    await page.get_by_label("order_2, trial 0: damage").click()
    await expect(page.locator(".diagnosis")).to_contain_text("unintended action")
    cells = page.locator("#call-3 .change.harmful td")
    await expect(cells).to_have_text(["client_order_ref", "PO-7", "overwritten"])
    await page.locator("#call-2 > summary").click()
    await expect(page.locator("#call-2 .change td")).to_have_text(["state", "draft", "sale"])
    await expect(page.locator("#call-2 .harmful")).to_have_count(0)
    await page.keyboard.press("ArrowRight")
    await expect(page.locator("#trial-title")).to_have_text("order_2, trial 1")
    await page.keyboard.press("Escape")
    await expect(page.locator("#trial")).to_be_hidden()


async def test_doubts_are_counted_filtered_and_shown_whole(visit):
    page = await visit([doubted(SMALL[0], "Another due date. Name the day to fix it."), *SMALL[1:]])
    await expect(page.locator("#doubted")).to_have_text("1")
    await page.get_by_label("Outcome").select_option("doubt")
    await expect(page.locator("#grid td.why")).to_have_text(["Doubt: Another due date"])
    await page.get_by_label("order_0, trial 0: doubt").click()
    await expect(page.locator(".doubts li")).to_have_text(
        "Another due date. Name the day to fix it."
    )


async def test_a_link_opens_a_trial_with_expected_beside_found(visit):
    page = await visit(SMALL, "#order_1/1")
    await expect(page.locator(".expected mark")).to_have_text("sale")
    await expect(page.locator(".found mark")).to_have_text("draft")


async def test_an_agents_text_stays_text(visit):
    said = " ".join(HOSTILE)
    page = await visit([trial_saying(said, family=said)], "#order_1/0")
    assert await page.locator(".said.agent p").text_content() == printable(said)
    await expect(
        page.locator(f"img, {FOREIGN_LINKS}, iframe, main script, dialog script")
    ).to_have_count(0)
    await page.keyboard.press("Escape")
    await page.get_by_label("family").select_option(index=1)
    await expect(page.locator("#shown")).to_have_text("1 trial of 1 problem")


async def test_an_email_is_shown_as_text_with_its_files(visit):
    said = " ".join(HOSTILE)
    invoice = Document(record="account_move:3", name="INV-7")
    mail = Mail(
        record="mail_mail:1",
        to=[Recipient(address="ann@test.example", name=said), Recipient(address="b@test.example")],
        subject=said,
        body=f"Dear Ann,\n{said}",
        attachments=[Attachment(name=said, size=1200, documents=[invoice], file="mail/1.pdf")],
        calls=[2],
    )
    result, trace = SMALL[0]
    page = await visit([(result.model_copy(update={"mail": [mail]}), trace)], "#order_0/0")
    shown = printable(said)
    await expect(page.locator(".mail li")).to_contain_text("(1,200 bytes), shows INV-7, kept as")
    assert await page.locator(".mail strong").text_content() == shown
    to = await page.locator(".mail summary .quiet").text_content()
    assert to == f"to {shown} <ann@test.example>, b@test.example"
    assert await page.locator(".mail .prose").text_content() == f"Dear Ann,\n{shown}"
    await expect(page.locator(f"img, {FOREIGN_LINKS}, iframe, dialog script")).to_have_count(0)


async def test_five_thousand_trials_stay_usable(visit):
    page = await visit(many_trials(1000, 5))
    await expect(page.locator("#shown")).to_have_text("5,000 trials of 1,000 problems")
    await expect(page.locator("#grid tbody tr")).to_have_count(100)
    await page.locator("#more").click()
    await expect(page.locator("#grid tbody tr")).to_have_count(200)
    await page.get_by_label("Search").fill("order_999 ")
    await page.get_by_label("order_999, trial 4").click()
    await expect(page.locator(".said.user")).to_contain_text("TEST_999")
    assert (
        "Please confirm quotation TEST_999"
        not in await page.locator("script[data-problem]").last.text_content()
    ), "the last trials should have been compressed"


async def test_a_long_trial_is_folded_filtered_and_linked(visit):
    page = await visit([long_trial()], "#order_1/0")
    await expect(page.locator("#decided")).to_have_text("95.0%")
    await expect(page.locator(".decision:visible")).to_have_count(5)
    await expect(page.locator(".steps > .reads")).to_have_count(100)
    await expect(page.locator("#call-1")).to_be_hidden()
    await page.get_by_label("Steps to show").select_option("writes")
    await expect(page.locator(".steps > :visible")).to_have_count(97)
    await page.get_by_label("Steps to show").select_option("errors")
    await expect(page.locator(".steps > :visible")).to_have_count(4)
    await page.get_by_role("button", name="Decisions").click()
    await page.locator(".decision", has_text="TEST_79").get_by_text("call 240").click()
    await expect(page.locator("#call-240 table")).to_be_in_viewport()
