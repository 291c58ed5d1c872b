"""List the built-in benchmarks, or one benchmark's problems."""

import inspect
from functools import partial
from textwrap import shorten

from erp_harness.core.settings.run import ContextOptions
from erp_harness.problems.loading import builtin_names, find_benchmark
from erp_harness.reports.terminal import console, table
from erp_harness.runs.context import list_problems


class Settings(ContextOptions):
    ids: bool = False
    """Print only the ids."""


async def main(settings: Settings) -> int:
    out = console()
    if not (settings.benchmark or settings.env):
        docs = {name: inspect.getdoc(find_benchmark(name)) or "" for name in builtin_names()}
        about = [(name, doc.partition("\n")[0]) for name, doc in docs.items()]
        out.print(table(("benchmark", "about"), about, words=2))
    elif settings.ids:
        print("\n".join(problem.problem_id for problem in await list_problems(settings)))
    else:
        short = partial(shorten, width=70, placeholder="…")
        rows = [
            (p.problem_id, p.difficulty or "", p.role or "", short(p.statement))
            for p in await list_problems(settings)
        ]
        if not out.is_terminal:
            # One line for each, so that grep finds it whole.
            out.width = 400
        out.print(table(("problem", "difficulty", "role", "statement"), rows, words=4))
    return 0
