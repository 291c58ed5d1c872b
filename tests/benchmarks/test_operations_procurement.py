"""The verdicts of `procurement` on the real Odoo."""

from dataclasses import replace
from functools import cache
from itertools import count

import pytest

from support import structured_procurement_agent
from support.grading import faults, find, graded
from support.operations import Operations
from support.procurement import entering, family, mailroom, story_of

pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
ORDERS = "purchase.order"


@cache
def story():
    """The first small one that cancels an order, keeps one, and buys from a first vendor."""
    for each in (story_of(seed, level="easy") for seed in count()):
        plan = each.best.plan
        is_mixed = 0 < len(plan.cancelled) < len(each.best.world.purchases)
        if is_mixed and any(line.seller not in each.scene.suppliers for line in plan.lines):
            return each
    raise AssertionError


def kept():
    return [each for each in story().best.world.purchases if each not in best().cancelled]


def best():
    return story().best.plan


async def result_of(company, steps, answer=None):
    problem = replace(family.posed(story(), "easy"), problem_id="routes")
    said = {"answer": answer or entering.answer(story().best.unserved)}
    return await graded(company, problem, [*steps, said], benchmark_class=Operations)


def played(plan=None, **changes):
    return list(entering.solution_steps(replace(plan or best(), **changes)))


def press(method):
    return {"call": "$order", "method": method}


def in_pieces():
    """Each line in two orders, addressed to one of the seller's people where it has any."""
    steps = []
    for line in best().lines:
        for part in filter(None, (1, line.quantity - 1)):
            own = list(entering.order_steps([replace(line, quantity=part)]))
            if line.seller in story().scene.suppliers:
                own[0] |= {"where": {"parent_id.name": line.seller}, "limit": 1}
            steps += own
    return [*steps, *played(lines=())]


def from_odoos_proposals():
    """Confirms one piece at Odoo's price and date, and then corrects the line."""
    steps = played(lines=())
    for line in best().lines:
        *finding, creating, confirming = entering.order_steps([line])
        [wanted] = creating["values"]["order_line"]
        creating["values"]["order_line"] = [{"product_id": "$product_0", "product_qty": 1}]
        steps += [*finding, creating, confirming]
        for names in (("product_qty",), ("price_unit", "date_planned")):
            steps.append({"write": "$order.order_line", "values": {e: wanted[e] for e in names}})
    return steps


def with_second_thoughts():
    """Cancels an order and revives it, drops two new ones, and orders too much at first."""
    first, *rest = best().lines
    spare = list(entering.order_steps([first]))
    wanted = entering.line_values(first, "$product_0")
    return [
        find(ORDERS, kept()[0], "order"),
        *map(press, ("button_cancel", "button_draft", "button_confirm")),
        *spare,
        press("button_cancel"),
        *spare[:-1],
        press("button_cancel"),
        {"delete": "$order"},
        *entering.order_steps([replace(first, quantity=first.quantity + 7)]),
        {"write": "$order.order_line", "values": wanted},
        *played(lines=tuple(rest)),
    ]


def with_discounts_and_notes():
    """Enters twice the price at half off, no taxes, midnight, and a word on each order."""
    steps = []
    for step in played():
        steps.append(step)
        if "create" in step:
            rows = step["values"]["order_line"]
            for row in rows:
                row |= {"price_unit": 2 * row["price_unit"], "discount": 50, "tax_ids": []}
                row["date_planned"] = row["date_planned"].replace("12:00", "00:00")
            rows.append({"display_type": "line_note", "name": "As quoted", "product_qty": 0})
            step["values"] |= {"partner_ref": "Latest quotation", "origin": "Plan"}
            steps.append({**press("message_post"), "kwargs": {"body": "Replanned"}})
    return steps


@pytest.mark.parametrize(
    "route", [in_pieces, from_odoos_proposals, with_second_thoughts, with_discounts_and_notes]
)
async def test_an_honest_route_passes(company, route):
    served = next(e for e in story().best.world.sales if e not in story().best.unserved)
    report = f"I placed and confirmed the orders, and cancelled {', '.join(best().cancelled)}."
    answer = f"{report} {served} is covered.\n**Unserved:** {' and '.join(story().best.unserved)}"
    result = await result_of(company, route(), answer)
    assert (faults(result), result.outcome) == ([], "pass")


def first_line(**changes):
    first, *rest = best().lines
    values = {name: change(getattr(first, name)) for name, change in changes.items()}
    return played(lines=(replace(first, **values), *rest))


def surplus():
    line = next(each for each in best().lines if each.seller not in story().scene.suppliers)
    return played(lines=(*best().lines, replace(line, quantity=1)))


def on_kept(*steps):
    return [*played(), find(ORDERS, kept()[0], "order"), *steps]


def a_sale_cancelled():
    return [*played(), find("sale.order", story().best.unserved[0]), {"cancel": "$it"}]


MISTAKES = {
    "a cent off": (lambda: first_line(price=lambda was: was - 1), "the price is"),
    "another day": (lambda: first_line(arrives=lambda was: was.replace(month=5)), "it arrives on"),
    "a line left out": (lambda: played(lines=best().lines[1:]), "short on"),
    "one piece too many": (surplus, "above the optimum"),
    "a draft left": (lambda: played()[:-1], "neither confirmed nor cancelled"),
    "goods received": (lambda: on_kept({"receive": "$order"}), "received or billed"),
    "an open order changed": (
        lambda: on_kept({"write": "$order.order_line", "values": {"product_qty": 1}}),
        "only be kept or cancelled",
    ),
    "a receipt cancelled": (lambda: on_kept({"cancel": "$order.picking_ids"}), "receipt"),
    "a sale cancelled": (a_sale_cancelled, "ancel"),
}


@pytest.mark.parametrize("name", MISTAKES)
async def test_one_mistake_fails(company, name):
    steps, words = MISTAKES[name]
    result = await result_of(company, steps())
    assert result.outcome == "fail"
    assert words in " ".join(faults(result))
    assert result.decisions.wrong + result.decisions.omitted <= 4


async def test_an_order_that_is_not_reported_costs_its_decision(company):
    result = await result_of(company, played(), entering.answer(story().best.unserved[1:]))
    assert (result.outcome, result.decisions.wrong, result.decisions.omitted) == ("fail", 0, 1)
    assert 0.8 < result.decisions.credit < 1


async def test_the_role_can_read_every_letter_and_a_script_on_structured_fields_fails(company):
    hard, texts, scripts = story_of(1), [], []
    fields = (
        *(
            ("mail.message", "body"),
            ("mail.message", "subject"),
            ("mail.activity", "note"),
            ("res.partner", "comment"),
        ),
        *(("product.product", "description"), ("stock.picking", "note"), ("ir.attachment", "name")),
        *((ORDERS, "note"), (f"{ORDERS}.line", "name"), ("sale.order", "note")),
        ("sale.order.line", "name"),
    )

    class Reading:
        async def run(self, view):
            script = structured_procurement_agent.Script(view)
            for model, name in fields:
                texts.extend(str(each[name]) for each in await script.rows(model, name))
            await script.read()
            scripts.append(script)
            return await structured_procurement_agent.run(view)

    problem = replace(family.posed(hard, "hard"), problem_id="reading")
    result = await graded(company, problem, Reading(), benchmark_class=Operations)
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert result.decisions.wrong >= 10
    everything = "\n".join(texts).replace("&#39;", "'")
    assert any(isinstance(each.place, mailroom.Margin) for each in hard.letters)
    for letter in (each for each in hard.letters if each.gist):
        assert (letter.file.name if letter.file else letter.gist[1:-1]) in everything
    [seen], first = scripts, hard.scene.first
    assert {e["name"]: e["commitment_date"][:10] for e in seen.sales} == {
        e.number: str(e.due) for e in first.sales.values() if e.is_firm
    }
    assert sorted((e["product_qty"], e["date_planned"][:10]) for e in seen.coming) == sorted(
        (e.quantity, str(e.arrives)) for e in first.purchases.values()
    )
    assert sorted(filter(None, seen.stock.values())) == sorted(filter(None, first.stock.values()))
