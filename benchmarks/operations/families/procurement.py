"""Repair a procurement plan, at the lowest cost, from quotations and news that must be found."""

from collections.abc import Iterator

from erp_harness import Draw, Problem

from ..company.catalogue import COMPANY
from ..company.days import money
from ..company.handbook import handbook
from ..company.history import company
from ..company.people import ACCOUNT_MANAGER, FIRST_HOLDERS, PURCHASING_MANAGER
from ..company.records import Books, Letter
from ..procurement.entering import answer, setup_steps, solution_steps
from ..procurement.grading import Procurement, Unserved
from ..procurement.plot import THEMES
from ..procurement.story import LEVELS, Story, draw_story
from ..procurement.world import TODAY
from ..rules.authority import Authority, Notes

CASES = tuple(THEMES)


def problem(draw: Draw) -> Problem:
    return posed(draw_story(draw, company()), draw.level)


def posed(story: Story, level: str) -> Problem:
    first, best = story.scene.first, story.best
    placed = {"model": "purchase.order", "where": {"name": list(first.purchases)}}
    return Problem(
        difficulty=LEVELS[level].difficulty,
        role="planner",
        today=TODAY,
        statement="Today is Monday, 2 March 2026. Repair our purchasing plan in Odoo, as "
        'handbook.txt requires. End your answer with a line that has "Unserved:" and then only the '
        "numbers of the sales orders that we cannot serve.",
        documents=handbook("procurement"),
        budget={"steps": 1000, "calls": 20_000, "seconds": 7200},
        setup=list(setup_steps(story)),
        checks=[
            Procurement(first, best).objective(),
            Unserved(tuple(first.sales), tuple(best.unserved)),
        ],
        footprint={
            "allow": [{"model": "purchase.order", "create": True}, placed],
            "forbid": [{**placed, "fields": ["note", "origin", "partner_ref", "payment_term_id"]}],
        },
        solutions=[[*solution_steps(best.plan), {"answer": answer(best.unserved)}]],
        evidence=list(_evidence(story)),
        answer_discussion=f"The cheapest plan costs {money(best.cost)}. {answer(best.unserved)}.",
    )


def _evidence(story: Story) -> Iterator[str]:
    yield (
        "This list is complete. It has each supplier's latest quotation that counts, whose table, "
        "freight and last day you must read, and all news that changes those or what Odoo shows, "
        "with some that turns out not to count. "
        "Any other letter or note is idle, has been replaced or taken back, or lacks authority."
    )
    for seller, letter in story.quotations.items():
        yield f"The quotation of {seller}: {_cited(story, seller, ACCOUNT_MANAGER, letter)}"
    for fact in sorted((*story.facts, *story.rumors), key=lambda each: each.news.record):
        saying = fact.news.saying
        sources = []
        for letter in fact.letters:
            firm = next(name for name, pen in story.pens.items() if _employs(pen.books, letter))
            is_bar = letter is story.scene.notices["group"]
            post = PURCHASING_MANAGER if is_bar else saying.post if firm == saying.firm else ""
            sources.append(f"From {firm}, {_cited(story, firm, post, letter)}")
        yield "\n    ".join((f"On {fact.news.record}:", *sources))


def _employs(books: Books, letter: Letter) -> bool:
    return any(letter.author in post.people for post in books.posts.values())


def _cited(story: Story, firm: str, post: str, letter: Letter) -> str:
    notes = Notes()
    if post:
        holder = FIRST_HOLDERS[post] if firm == COMPANY else None
        Authority(post, story.pens[firm].books.letters, notes, holder).backs(letter)
    else:
        notes.cite(letter)
    return notes.facts[0]
