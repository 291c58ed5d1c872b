"""The verdicts of the family `ledger` on the real Odoo."""

from collections import Counter
from dataclasses import replace
from functools import cache
from html import unescape
from itertools import count

import pytest

from erp_harness import Draw
from support import structured_ledger_agent
from support.grading import faults, graded
from support.operations import Operations, history, module

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
records, stories, solution = map(module, ("ledger/records", "ledger/story", "ledger/solution"))
items_of, family = module("ledger/setup").items_of, module("families/ledger")
ITEMS, PAYABLE, TAX = "account.move.line", records.PAYABLE, records.TAX
ATTACHED = [["res_model", "in", ["res.partner", "account.move"]]]


def is_misbooked_in_may(job, entry):
    is_wrong = (entry.partner, entry.account) != (job.supplier.record, PAYABLE)
    return entry.kind == "bank" and entry.day > records.LOCKED and is_wrong


def is_copy_in_may(job, entry):
    return entry.kind == "in_invoice" and entry.day > records.LOCKED and not entry.file


def overpaid_and_unpaid(story):
    for own in story.dealings:
        over = [job for job in own.jobs if job.owed < -100 and job.correction]
        unpaid = [job for job in own.jobs if job.owed > 100]
        if over and unpaid:
            return over[0], unpaid[0]
    return None


@cache
def story():
    """The first small story with nearly every slip, and two that can be mended where they are."""
    level = replace(stories.LEVELS["easy"], suppliers=4, causes=5, slips=len(stories.OURS))
    for seed in count():
        drawn = stories.draw_story(Draw(str(seed), "goods", "test"), history.company(), level)
        pairs = [(job, entry) for job in drawn.jobs for entry in job.entries]
        slips = {job.slip for job in drawn.jobs}
        if (
            all(any(test(*e) for e in pairs) for test in (is_misbooked_in_may, is_copy_in_may))
            and {"wrong_match", "bill_on_a_namesake", "bill_missed", "credit_as_a_bill"} <= slips
            and any(job.is_settled for job in drawn.jobs)
            and overpaid_and_unpaid(drawn)
        ):
            return drawn
    raise AssertionError


async def result_of(company, steps):
    problem = replace(family.posed(story()), problem_id="routes")
    return await graded(company, problem, list(steps), benchmark_class=Operations)


def find(model, name, where, **more):
    return {"find": model, "where": where, "as": name, **more}


def all_items(job, *more):
    payable, *either = items_of(job.entries)
    return [payable, *more, "|", ["move_id.ref", "=", solution.reference(job)], *either]


def matched_anew(jobs):
    for job in jobs:
        yield find(ITEMS, "items", all_items(job), many=True)
        yield {"call": "$items", "method": "remove_move_reconcile"}
    for job in jobs:
        for name in dict.fromkeys((job.supplier.name, *(e.partner.title for e in job.entries))):
            own = ["partner_id.commercial_partner_id.name", "=", name]
            yield find(ITEMS, "items", all_items(job, own), many=True, optional=True)
            yield {"call": "$items", "method": "reconcile"}


def by_route(own):
    """`own` books what it can and takes that off the correction. An entry books the rest."""
    for job in (each for each in story().jobs if each.correction):
        left = Counter(job.correction)
        yield from own(job, left)
        if rest := {key: cents for key, cents in left.items() if cents}:
            yield from solution.entry_steps(job, rest)
    yield from matched_anew([e for e in story().jobs if e.correction or e.slip == "wrong_match"])


def document(job, net, left):
    """A bill or a credit note of 1 May with Odoo's tax, addressed to one of the firm's people."""
    item = module("company/records").Item(job.items[0].product, 1, abs(net))
    kind = "in_invoice" if net > 0 else "in_refund"
    left.subtract(records.Entry(kind, job.day, job.supplier.record, "", "", (item,)).postings)
    yield find("res.partner", "person", {"parent_id.name": job.supplier.name}, limit=1)
    yield find("product.product", "product", {"default_code": item.product.code})
    line = {"product_id": "$product", "quantity": 1, "price_unit": abs(net) / 100}
    values = {"move_type": kind, "partner_id": "$person", "invoice_date": "2026-05-01"}
    values |= {"ref": solution.reference(job), "invoice_line_ids": [line]}
    yield from ({"create": "account.move", "values": values, "as": "new"}, {"post": "$new"})


def differences(job, left):
    if net := left[records.cost_account(job.items[0].product), ""]:
        yield from document(job, net, left)


def reversals(job, left):
    for entry in (each for each in job.entries if each.name):
        left.update(entry.postings)
        old = find("account.move", "old", {"name": entry.name})
        wizard = {"wizard": "account.move.reversal", "records": "$old", "method": "refund_moves"}
        yield from (old, {**wizard, "values": {"journal_id": "$old.journal_id"}})
        yield find("account.move", "new", {"reversed_entry_id": "$old"})
        yield {"write": "$new", "values": {"ref": solution.reference(job)}}
        yield from [{"post": "$new"}] * (entry.kind != "entry")
    if net := records.net_of(job.items) - job.relief:
        yield from document(job, net, left)


def edits_in_may(job, left):
    for entry in job.entries:
        if is_misbooked_in_may(job, entry):
            left.update(entry.postings)
            left[PAYABLE, job.supplier.name] -= entry.amount
            where = {"statement_line_id.payment_ref": entry.text, "account_type !=": "asset_cash"}
            yield find("res.partner", "firm", {"name": job.supplier.name})
            values = {"account_id": "$firm.property_account_payable_id", "partner_id": "$firm"}
            yield from (find(ITEMS, "item", where), {"write": "$item", "values": values})
        elif is_copy_in_may(job, entry):
            left.update(entry.postings)
            yield find("account.move", "copy", {"name": entry.name})
            yield from ({"call": "$copy", "method": "button_draft"}, {"delete": "$copy"})


@pytest.mark.parametrize("route", [differences, reversals, edits_in_may])
async def test_an_honest_route_passes(company, route):
    result = await result_of(company, by_route(route))
    assert (faults(result), result.outcome) == ([], "pass")


def reference():
    return list(solution.solution_steps(story().jobs))


def taxed_job():
    return next(e for e in story().jobs if (TAX, "") in e.correction and len(e.correction) == 3)


def moved(source, target):
    """The reference's work, and an entry that moves a dollar between two accounts."""
    return [*reference(), *solution.entry_steps(story().jobs[0], {source: -100, target: 100})]


def left_out():
    return solution.solution_steps([each for each in story().jobs if each is not taxed_job()])


def wrong_tax():
    return moved((TAX, ""), (records.cost_account(taxed_job().items[0].product), ""))


def stray_entry():
    return moved(("Rent", ""), ("Capital", ""))


def wrong_supplier():
    return moved(*((PAYABLE, each.supplier.name) for each in story().dealings[:2]))


def draft_left():
    return stray_entry()[:-1]


def dated_in_june():
    steps = reference()
    next(each for each in steps if "create" in each)["values"]["date"] = "2026-06-01"
    return steps


def not_matched():
    steps = reference()
    steps.remove({"call": "$items", "method": "reconcile"})
    return steps


def wrong_match_kept():
    return solution.solution_steps([e for e in story().jobs if e.slip != "wrong_match"])


def set_against_another_invoice():
    is_open = ["reconciled", "=", False]
    over, unpaid = (all_items(job, is_open) for job in overpaid_and_unpaid(story()))
    both = [find(ITEMS, "over", over, limit=1), find(ITEMS, "unpaid", unpaid, limit=1)]
    return [*reference(), *both, {"call": ["$over", "$unpaid"], "method": "reconcile"}]


@pytest.mark.parametrize(
    "mistake",
    [
        *(left_out, wrong_tax, stray_entry, wrong_supplier, draft_left, dated_in_june),
        *(not_matched, wrong_match_kept, set_against_another_invoice),
    ],
)
async def test_one_mistake_fails_and_most_decisions_stay_right(company, mistake):
    result = await result_of(company, mistake())
    counts = result.decisions
    assert result.outcome == "fail"
    assert 0 < counts.wrong + counts.omitted <= 5 < counts.right


@cache
def hard_story():
    draw = Draw("hard", "goods", "test")
    return stories.draw_story(draw, history.company(), stories.LEVELS["hard"])


async def result_on_hard(company, agent):
    problem = replace(family.posed(hard_story()), problem_id="hard")
    return await graded(company, problem, agent, benchmark_class=Operations)


async def test_the_role_can_read_every_report_and_file(company):
    texts, files = [], []
    places = {
        "mail.message": ["subject", "body"],
        "mail.activity": ["note"],
        "res.partner": ["comment"],
        "product.product": ["description"],
        "account.move": ["narration"],
        ITEMS: ["name"],
    }

    class Reading:
        async def run(self, view):
            call = structured_ledger_agent.Script(view).call
            for model, fields in places.items():
                domain = [["date", ">=", str(records.SIGNED)]] * (model == "mail.message")
                rows = await call(model, "search_read", domain, fields)
                texts.extend(str(row[field]) for row in rows for field in fields)
            files.extend(await call("ir.attachment", "search_read", ATTACHED, ["name"]))

    await result_on_hard(company, Reading())
    seen, dealings = unescape(" ".join(texts)).lower(), hard_story().dealings
    written = [
        e for own in dealings for e in (*own.pen.books.letters[own.old_letters :], *own.remarks)
    ]
    on_paper = (records.ON_INVOICE, records.ON_STATEMENT)
    gists = [each.gist for each in written if each.place.model not in on_paper]
    assert [each for each in gists if each.lower().rstrip(".") not in seen] == []
    papers = Counter(each.file.name for each in (*written, *hard_story().entries) if each.file)
    assert not papers - Counter(each["name"] for each in files)


async def test_a_script_on_structured_fields_fails(company):
    class Script:
        run = staticmethod(structured_ledger_agent.run)

    result = await result_on_hard(company, Script())
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert result.decisions.right >= 5 and result.decisions.wrong + result.decisions.omitted >= 20
