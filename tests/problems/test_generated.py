"""Benchmarks that users generate from families of their own."""

import json
from collections import Counter
from pathlib import Path

import pytest

from erp_harness import BadInput
from erp_harness.core.settings.run import ContextOptions
from erp_harness.problems.loading import find_benchmark
from erp_harness.runs.context import list_problems, load_problems
from support.commands import erp_harness
from support.problems import sound_problems

BENCHMARK = """
from erp_harness import GeneratedBenchmark

class Mine(GeneratedBenchmark):
    pass
"""
FAMILY = """
from erp_harness import Problem

CASES = ("hold", "act", "act", "act", "ask")

def problem(draw):
    return Problem(statement=f"{draw.choice(draw.share(range(9)))}", answer=draw.case)
"""


def benchmark_in(folder, benchmark=BENCHMARK, **families):
    (folder / "benchmark.py").write_text(benchmark)
    (folder / "families").mkdir()
    for name, source in families.items():
        (folder / "families" / f"{name}.py").write_text(source)
    return find_benchmark(str(folder))


def test_cases_are_dealt_as_often_as_they_are_listed(tmp_path):
    problems = sound_problems(benchmark_in(tmp_path, sums=FAMILY, _draft="not Python")())
    assert [each.problem_id for each in problems] == [f"sums_{n:02}" for n in range(1, 11)]
    assert Counter(each.answer for each in problems) == {"act": 6, "hold": 2, "ask": 2}


def test_a_new_family_leaves_the_others_as_they_were(tmp_path):
    benchmark = benchmark_in(tmp_path, sums=FAMILY)
    before = sound_problems(benchmark())
    (tmp_path / "families" / "earlier.py").write_text(FAMILY)
    assert sound_problems(find_benchmark(str(tmp_path))())[10:] == before


def test_splits_draw_from_separate_shares_whatever_the_seed(tmp_path):
    benchmark = benchmark_in(tmp_path, sums=FAMILY)
    drawn = [
        {p.statement for n in range(5) for p in benchmark(split=split, problem_seed=n).problems}
        for split in ("test", "dev", "train")
    ]
    assert drawn == [set("036"), set("147"), set("258")]


def test_the_family_in_the_docs_is_well_formed(tmp_path):
    page = (Path(__file__).parents[2] / "docs/how-to/generate-problems.md").read_text()
    benchmark = benchmark_in(tmp_path, moved=page.split("```python")[1].split("```")[0])
    assert {field for p in sound_problems(benchmark()) for field in p.checks[0]["has"]} == {
        "phone",
        "street",
    }


@pytest.mark.parametrize(
    ("families", "split", "message"),
    [
        ({}, "test", "holds no families"),
        ({"sums": "CASES = ['one']"}, "test", "must define CASES and problem"),
        ({"sums": FAMILY}, "validation", 'no split "validation"'),
    ],
)
def test_what_cannot_be_generated_is_refused(tmp_path, families, split, message):
    benchmark = benchmark_in(tmp_path, **families)(split=split)
    with pytest.raises(BadInput, match=message):
        list(sound_problems(benchmark))


LEVELS = BENCHMARK.replace("pass", "levels = ('hard', 'easy')\n    costly = True")
LOUD = """
'''Adds up.'''
from erp_harness import Problem

CASES = ("one",)

def problem(draw):
    print("made", draw.level)
    return Problem(statement="Add.", answer="17")
"""


async def test_only_the_selected_problems_are_made_at_the_level_asked_for(tmp_path, capsys):
    benchmark_in(tmp_path, LEVELS, sums=LOUD)

    async def ids(load=load_problems, **options):
        problems = await load(ContextOptions(benchmark=str(tmp_path), **options))
        return [each.problem_id for each in problems], capsys.readouterr().out

    assert await ids(task_ids=["sums_03"]) == (["sums_03"], "made hard\n")
    assert await ids(end_index=1, level="hard") == (["sums_01"], "made hard\n")
    assert await ids(end_index=1, level="easy") == (["sums_easy_01"], "made easy\n")
    assert await ids(list_problems, end_index=2) == (["sums_01", "sums_02"], "")
    with pytest.raises(BadInput, match=r'no level "soft"\. Take hard, easy'):
        await ids(level="soft")


def test_a_run_counts_the_problems_that_it_leaves_out_without_making_them(tmp_path):
    memory = "def memory(self):\n        from erp_harness import MockERPClient as M; return M()"
    benchmark_in(tmp_path, BENCHMARK.replace("pass", memory), sums=LOUD)
    out = tmp_path / "runs"
    ran = erp_harness("run", tmp_path, "--agent", "idle", "--task-ids", "sums_03", "--out", out)
    assert (ran.stdout + ran.stderr).count("made ") == 1, ran.stderr
    assert json.loads((out / "run.json").read_text())["left_out"] == {"sums": 9}
