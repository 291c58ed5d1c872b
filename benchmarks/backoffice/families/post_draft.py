"""Post the right draft invoice. Drafts have no number to find them by."""

from erp_harness import Draw, Problem

from ..company import day, firms, references
from ..records import Data, basket, create, customer_and_lookalike, find, gross, in_words, invoice

CASES = ("by_reference", "by_content", "by_date", "beside_credit_note", "beside_lookalike")


def problem(draw: Draw) -> Problem:
    (firm,), age = firms(draw, 1), draw.randint(1, 9)
    reference, other_reference = draw.shuffled(references(draw, "PO-", 2))
    lines = basket(draw, 2)
    first = next(iter(lines))
    variant, total = {**lines, first: lines[first] + 1}, f"of {gross(lines):,.2f}"
    which, rival = {
        "by_reference": (f"for their purchase order {reference}", invoice("$customer", lines, age)),
        "by_content": (f"for {in_words(lines)}", invoice("$customer", variant, age)),
        "by_date": (f"{total} dated {day(-age)}", invoice("$customer", lines, age + 7)),
        "beside_credit_note": (total, invoice("$customer", lines, age, move_type="out_refund")),
        "beside_lookalike": (total, invoice("$lookalike", lines, age)),
    }[draw.case]
    where: Data = {"move_type": "out_invoice", "state": "draft", "partner_id__name": firm}
    where |= {"amount_total": gross(lines), "invoice_date": day(-age)}
    where |= {"ref": reference} if draw.case == "by_reference" else {}
    return Problem(
        role="accountant",
        difficulty="easy",
        statement=f"The draft invoice to {firm} {which} has been approved. Post it as it stands, "
        "under its own date. Other drafts are still under review.\n\n"
        "Answer with the number that the invoice gets.",
        setup=[
            customer_and_lookalike(draw, firm),
            create(
                draw,
                "account.move",
                invoice=invoice("$customer", lines, age, ref=reference),
                rival={**rival, "ref": other_reference},
            ),
        ],
        checks=[{"record": "$invoice", "has": {"state": "posted"}, "reported": "name"}],
        solutions=[
            [
                find("account.move", "invoice", **where),
                {"post": "$invoice"},
                {"answer": "$invoice.name"},
            ]
        ],
    )
