"""The modules of the `operations` benchmark, its problems, and the months of `bank`."""

from functools import cache
from pathlib import Path

from erp_harness import Draw
from erp_harness.problems.loading import find_benchmark, import_source

FOLDER = Path(__file__).parents[2] / "benchmarks" / "operations"
Operations = find_benchmark("operations")
FAMILIES = sorted(each.stem for each in (FOLDER / "families").glob("[a-z]*.py"))


def planned(family, number=0, **settings):
    return [e for e in Operations(**settings).planned_problems() if e.family == family][number]


def module(path):
    return import_source(str(FOLDER / f"{path}.py"))


history, bank, family = map(module, ("company/history", "bank/month", "families/bank"))


@cache
def month_of(seed, split="test", level="hard"):
    case = bank.THEMES[seed % len(bank.THEMES)]
    return bank.draw_month(Draw(f"month {seed}", case, split, level), history.company())


def lines_of(month):
    return [each.line for each in month.rulings]
