"""List the built-in benchmarks, or one benchmark's problems."""

import inspect
from collections.abc import Sequence
from textwrap import shorten

from erp_harness.core.settings.run import ContextOptions
from erp_harness.problems.loading import builtin_names, find_benchmark
from erp_harness.problems.problem import Problem
from erp_harness.reports.terminal import console, table
from erp_harness.runs.context import load_problems


class Settings(ContextOptions):
    """The settings of `erp-harness list`."""

    ids: bool = False
    """Print only the ids."""


async def main(settings: Settings) -> int:
    """Print the built-in benchmarks, or the chosen problems."""
    if not (settings.benchmark or settings.env):
        rows = [(name, _about(name)) for name in builtin_names()]
        console().print(table(("benchmark", "about"), rows, words=2))
        return 0
    problems = await load_problems(settings)
    if settings.ids:
        print("\n".join(problem.problem_id for problem in problems))
    else:
        _print_problems(problems)
    return 0


def _about(benchmark: str) -> str:
    """Return the first line of a built-in benchmark's docstring."""
    return (inspect.getdoc(find_benchmark(benchmark)) or "").partition("\n")[0]


def _print_problems(problems: Sequence[Problem]) -> None:
    rows = [
        (p.problem_id, p.difficulty or "", p.role or "", shorten(p.statement, 70, placeholder="…"))
        for p in problems
    ]
    out = console()
    if not out.is_terminal:
        # One line for each, so that grep finds it whole.
        out.width = 400
    out.print(table(("problem", "difficulty", "role", "statement"), rows, words=4))
