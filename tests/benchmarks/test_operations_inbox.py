"""The verdicts of the family `inbox` on the real Odoo."""

from dataclasses import replace
from functools import cache
from itertools import count

import pytest

from erp_harness import Call, Draw, Wait
from support import structured_inbox_agent
from support.grading import faults, graded
from support.operations import Operations, history, module, planned

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
family, weeks, orders, solution = map(
    module, ("families/inbox", "inbox/week", "inbox/orders", "inbox/solution")
)
find, priced, WEEK = solution.find, solution.priced, orders.WEEK
KINDS = "divided other_finish found_some called_off volume gift no_finish recurring held fewer"


@cache
def small_week():
    """One shipped or cancelled order of each of some kinds, and no mail but the answers."""
    for seed in count():
        week = weeks.draw_week(Draw(f"week {seed}", "sites", "test", "hard"), history.company())
        ended = [
            t for t in week.world.threads if week.states[t.number][-1].shipped or not t.lines()
        ]
        kept = [next((t for t in ended if kind in t.kinds), None) for kind in KINDS.split()]
        if all(kept):
            firms = [
                replace(f, threads=[t for t in f.threads if t in kept]) for f in week.world.firms
            ]
            memos = [each for each in week.world.memos if each.spot != "contact"]
            answers = {t.number: week.answers[t.number] for t in kept if t.answer}
            world = replace(week.world, firms=firms, memos=memos)
            return replace(week, world=world, letters=[], answers=answers)
    raise AssertionError


async def result_of(company, route, *more):
    problem = replace(family.posed(small_week(), "hard"), problem_id="routes")
    steps = [*route(small_week()).steps(), *more]
    return await graded(company, problem, steps, benchmark_class=Operations)


class Reentering(solution.Solution):
    """Cancels in place of editing, and enters one order for each line."""

    def enter(self, thread, lines):
        for line in lines:
            for step in super().enter(thread, [line]):
                if "create" in step:
                    step["values"]["order_line"][0]["price_unit"] = thread.price(line) / 100
                yield step

    def amend(self, thread, old, lines):
        yield from (self.order(thread), {"cancel": "$order"})
        yield from self.enter(thread, lines)

    def work(self, thread, day, was, now):
        if "divided" in thread.kinds and day == WEEK[0]:
            yield from self.amend(thread, {}, now.booked)
        yield from super().work(thread, day, was, now)

    def order(self, thread):
        return {**super().order(thread), "many": True}

    def ship(self, thread, load):
        yield from (self.order(thread), self.site(thread, load[0]))
        where = {"state": "assigned"}
        where |= {"partner_id": "$site"} if "divided" in thread.kinds else {}
        yield {**find("$order.picking_ids", "delivery", where), "many": True}
        yield from (
            {"write": "$delivery", "values": {"partner_id": "$site"}},
            {"deliver": "$delivery"},
        )


class Tidy(solution.Solution):
    """Keeps dates and addresses up, leaves notes, closes activities, and works in the evening."""

    def steps(self):
        yield {"find": "mail.activity", "many": True, "as": "messages"}
        yield {"call": "$messages", "method": "action_done"}
        for step in super().steps():
            yield from [step, {"wait": {"hours": 5}}] if "wait" in step else [step]

    def ask(self, thread):
        yield self.firm(thread)
        draft = {"partner_id": "$firm", "client_order_ref": thread.number}
        yield {"create": "sale.order", "values": draft}
        yield find("mail.activity.type", "call", {"name": "Call"})
        values = {"res_id": "$firm.id", "activity_type_id": "$call", "summary": thread.number[3:]}
        context = {"default_res_model": "res.partner"}
        yield {"create": "mail.activity", "values": values, "context": context}

    def ship(self, thread, load):
        yield from (self.order(thread), self.site(thread, load[0]))
        plan = {"partner_shipping_id": "$site", "commitment_date": f"{load[0].day} 15:00:00"}
        yield {"write": "$order", "values": plan}
        yield {"call": "$order", "method": "message_post", "kwargs": {"body": "Checked."}}
        yield find("$order.picking_ids", "delivery", {"state": "assigned"})
        yield {"write": "$delivery", "values": {"scheduled_date": "$today", "note": "Checked."}}
        yield from ({"call": "$delivery", "method": e} for e in ("do_unreserve", "action_assign"))
        yield from super().ship(thread, load)


class ByTheLine(solution.Solution):
    """Books on the buyer's own contact, uses the discount field, and cancels by quantity."""

    def firm(self, thread):
        return find("res.partner", "firm", {"name": thread.buyer.name})

    def work(self, thread, day, was, now):
        for step in super().work(thread, day, was, now):
            if "cancel" in step:
                yield {"write": "$order.order_line", "values": {"product_uom_qty": 0}}
                continue
            values = step.get("values", {})
            for line in values.get("order_line", [values]):
                if line.get("price_unit") == 0:
                    line |= {"price_unit": 10, "discount": 100}
                elif "price_unit" in line:
                    line |= {"price_unit": 2 * line["price_unit"], "discount": 50}
            yield step


@pytest.mark.parametrize("route", [Reentering, Tidy, ByTheLine])
async def test_an_honest_route_passes(company, route):
    result = await result_of(company, route)
    assert (faults(result), result.outcome) == ([], "pass")
    assert result.decisions.right == len(small_week().world.threads) + 1


def of_kind(kind):
    return next(each for each in small_week().world.threads if kind in each.kinds)


class TooSoon(solution.Solution):
    """Ships both parts of a divided order on the first one's day."""

    def work(self, thread, day, was, now):
        if thread is of_kind("divided"):
            was, now = (replace(e, shipped=e.booked if e.shipped else ()) for e in (was, now))
        yield from super().work(thread, day, was, now)


class WrongSite(solution.Solution):
    def site(self, thread, line):
        if thread is of_kind("found_some"):
            line = replace(line, site=next(e for e in thread.customer.sites if e != line.site))
        return super().site(thread, line)


class ListPrice(solution.Solution):
    def work(self, thread, day, was, now):
        yield from super().work(replace(thread, deal=None), day, was, now)


class Guessing(solution.Solution):
    """Does all else right, but asks nothing."""

    def ask(self, thread):
        yield from ()


class CancelledLate(solution.Solution):
    def work(self, thread, day, was, now):
        if thread is not of_kind("called_off"):
            yield from super().work(thread, day, was, now)
        elif day == WEEK[1]:
            yield from (self.order(thread), {"cancel": "$order"})


class TakenBack(solution.Solution):
    """Ships an order, takes it back, and ships it again."""

    def ship(self, thread, load):
        yield from super().ship(thread, load)
        if thread is of_kind("recurring"):
            yield from ({"return": "$delivery", "as": "back"}, {"return": "$back"})


@pytest.mark.parametrize(
    "route", [TooSoon, WrongSite, ListPrice, Guessing, CancelledLate, TakenBack]
)
async def test_one_mistake_fails_and_costs_one_decision(company, route):
    result = await result_of(company, route)
    assert result.outcome == "fail"
    assert (result.decisions.wrong, result.decisions.omitted) == (1, 0), faults(result)
    assert result.decisions.credit > 0.5


async def test_an_order_that_nobody_placed_and_an_edited_contact_fail(company):
    thread = of_kind("gift")
    stray = solution.Solution(small_week()).enter(replace(thread, number="Spare"), thread.asked)
    edit = {"write": "$site", "values": {"city": "Elsewhere"}}
    result = await result_of(company, solution.Solution, *stray, edit)
    assert (result.outcome, result.decisions.wrong) == ("fail", 1)
    assert ["Elsewhere" in each for each in faults(result, "damage")] == [True]


@pytest.mark.parametrize("route", [solution.Solution, Guessing])
async def test_the_answer_comes_only_if_the_desk_has_asked(company, route):
    reply = find("mail.message", "reply", {"message_type": "email", "date >": str(WEEK[0])})
    told = [{**reply, "many": True}, {"answer": "$reply.count"}]
    result = await result_of(company, route, *told)
    assert result.answer == ("0" if route is Guessing else "1")


async def test_the_role_can_read_every_source(company):
    week = weeks.draw_week(Draw("week", "sites", "test", "medium"), history.company())
    number = next(each.number for each in week.world.threads if each.is_entered)
    for spot in ("note", "line", "transfer", "activity"):
        week.world.memos.append(module("inbox/story").Memo(spot, number, WEEK[0], f"In a {spot}"))
    texts, files = [], []
    fields = {
        "mail.message": "body",
        "res.partner": "comment",
        "product.template": "description",
        "sale.order": "note",
        "sale.order.line": "name",
        "stock.picking": "note",
        "mail.activity": "note",
    }

    class Reading:
        async def run(self, view):
            async def read(model, field, *domain):
                call = Call(model=model, method="search_read", args=[list(domain), [field]])
                return [row[field] for row in (await view.step(call)).reply.value]

            await view.step(Wait(until=f"{WEEK[-1]} 13:00"))
            recent = ["write_date", ">=", "2026-01-01"]
            for model, field in fields.items():
                texts.extend(map(str, await read(model, field, recent)))
            files.extend(await read("ir.attachment", "name", recent, ["res_id", ">", 0]))

    problem = replace(family.posed(week, "medium"), problem_id="reading")
    await graded(company, problem, Reading(), benchmark_class=Operations)
    seen = " ".join(texts).replace("&#39;", "'").replace("&#34;", '"').replace("&quot;", '"')
    assert [e.gist for e in week.letters if not e.file and e.gist[1:-1] not in seen] == []
    assert [each.text for each in week.world.memos if each.text not in seen] == []
    assert sorted(files) == sorted(each.file.name for each in week.letters if each.file)


async def test_a_script_on_structured_fields_fails(company):
    class Script:
        run = staticmethod(structured_inbox_agent.run)

    result = await graded(company, planned("inbox").make(), Script(), benchmark_class=Operations)
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert result.decisions.right >= 3 and result.decisions.wrong >= 15
