"""The modules of the family `procurement`, and its stories."""

from functools import cache

from erp_harness import Draw
from support.operations import history, module

family, stories, plans, entering, grading = map(
    module,
    (
        "families/procurement",
        *(f"procurement/{name}" for name in ("story", "plans", "entering", "grading")),
    ),
)


@cache
def story_of(seed, split="test", level="hard"):
    case = family.CASES[seed % len(family.CASES)]
    return stories.draw_story(Draw(f"story {seed}", case, split, level), history.company())
