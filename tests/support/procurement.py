"""The modules of the family `procurement`, and its stories."""

from functools import cache

from erp_harness import Draw
from support.operations import history, module

family = module("families/procurement")
stories, worlds, plans, cheapest, mailroom, entering, grading = (
    module(f"procurement/{name}")
    for name in ("story", "world", "plans", "cheapest", "mailroom", "entering", "grading")
)


@cache
def story_of(seed, split="test", level="hard"):
    case = family.CASES[seed % len(family.CASES)]
    return stories.draw_story(Draw(f"story {seed}", case, split, level), history.company())
