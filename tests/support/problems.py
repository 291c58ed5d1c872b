"""A benchmark's problems, checked as every command checks them."""

from erp_harness.core.settings.run import ContextOptions
from erp_harness.runs.context import erp_of
from erp_harness.runs.static_checks import require_sound


def sound_problems(benchmark):
    problems = benchmark.problems
    require_sound(problems, erp_of(benchmark, ContextOptions()), benchmark.fixture)
    return problems
