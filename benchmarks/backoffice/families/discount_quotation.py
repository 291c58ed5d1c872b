"""Discount a quotation by a rule that spares some lines, or depends on its size."""

from erp_harness import Draw, Problem

from ..company import ASSEMBLY, FREIGHT, cents, firms, references
from ..records import basket, create, customer, find, net, order

CASES = ("every_line", "goods_only", "keeps_better", "reaches_tier", "misses_tier")


def problem(draw: Draw) -> Problem:
    (firm,), (number, other_number) = firms(draw, 1), draw.shuffled(references(draw, "SO", 2))
    goods, percent = basket(draw, 3), draw.choice((5, 8, 10, 12))
    lines = {**goods, draw.choice((ASSEMBLY, FREIGHT)): draw.randint(1, 4)}
    had = dict.fromkeys(lines, 0)
    rule, wanted = f"{percent}% off every line", dict.fromkeys(lines, percent)
    if draw.case == "goods_only":
        rule = f"{percent}% off the goods, and nothing off services"
        wanted = {each: percent if each in goods else 0 for each in lines}
    elif draw.case == "keeps_better":
        better, worse = draw.sample(list(goods), 2)
        had |= {better: percent + draw.choice((3, 5, 8)), worse: percent - 2}
        rule += ". Discounts do not add up: a line that has one already gets the higher of the two"
        wanted[better] = had[better]
    elif draw.case != "every_line":
        # The total with tax always reaches the tier, so only the untaxed amount decides.
        tier = net(lines) // 25 * 25 + (25 if draw.case == "misses_tier" else 0)
        rule = (
            f"{percent + 5}% off every line if the quotation now comes to at least {tier:,} "
            f"before tax, and otherwise {percent}%"
        )
        wanted = dict.fromkeys(lines, percent + 5 if net(lines) >= tier else percent)
    total = cents(sum(each.price * n * (100 - wanted[each]) for each, n in lines.items()) / 100)
    quotation = order("$customer", lines, name=number)
    for row, discount in zip(quotation["order_line"], had.values(), strict=True):
        row["discount"] = discount
    changed = [each for each in lines if wanted[each] != had[each]]
    granted, codes = wanted[changed[0]], [each.code for each in changed]
    lines_found = find(
        "sale.order.line", "lines", order_id="$order", product_id__default_code=codes
    )
    rows = [{"product_id": each.ref, "discount": wanted[each]} for each in lines]
    return Problem(
        role="sales",
        difficulty="easy",
        statement=f"The sales manager has granted {firm} a discount on quotation {number}: {rule}. "
        "The customer wants to see it as a percentage on each line, beside the same unit prices. "
        "They have not accepted the quotation yet.\n\nAnswer with its new amount before tax.",
        answer=f"{total:.2f}",
        setup=[
            create(draw, "res.partner", customer=customer(firm)),
            create(
                draw,
                "sale.order",
                order=quotation,
                other=order("$customer", goods, name=other_number),
            ),
        ],
        checks=[{"record": "$order", "has": {"order_line": rows}}],
        solutions=[
            [
                find("sale.order", "order", name=number),
                {**lines_found, "many": True},
                {"write": "$lines", "values": {"discount": granted}},
                {"answer": "$order.amount_untaxed"},
            ]
        ],
    )
