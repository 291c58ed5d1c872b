"""The flags that choose problems, and the benchmarks that generate them."""

from pathlib import Path

import pytest

from erp_harness import Env, main
from public.tickets import TICKETS
from support.commands import outcomes_in

ALL = list(range(1, 9))
BENCHMARK = """
from erp_harness import GeneratedBenchmark, MockERPClient

class Drawn(GeneratedBenchmark):
    sizes = {"test": 4, "dev": 2, "train": 6}

    def memory(self):
        return MockERPClient()
"""
FAMILY = """
from erp_harness import Problem

CASES = ("plain", "trap")

def problem(draw):
    number = draw.choice(draw.share(range(3000)))
    letters = "".join(draw.shuffled("abcdefgh"))
    return Problem(
        statement=f"{draw.case} {number} {letters}",
        answer=f"TEST_{number}",
        solutions=[[{"answer": f"TEST_{number}"}]],
    )
"""


@pytest.fixture
def chosen(output_of):
    def chosen(*flags):
        ids = output_of("list", TICKETS, "--ids", *flags).split()
        return [int(problem_id.removeprefix("close_")) for problem_id in ids]

    return chosen


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    (folder / "benchmark.py").write_text(BENCHMARK)
    (folder / "families").mkdir()
    (folder / "families" / "pick.py").write_text(FAMILY)
    return str(folder)


def statements(benchmark, **settings):
    """The case, the number and the letters of each problem."""
    with Env(benchmark, **settings) as env:
        texts = [env.reset(options={"problem_id": each})[0] for each in env.problem_ids]
    return [tuple(text.split()[:3]) for text in texts]


def test_the_indices_take_a_slice_unless_ids_are_given(chosen):
    assert chosen() == ALL
    assert chosen("--start-index", 6) == [7, 8]
    assert chosen("--start-index", 2, "--end-index", 4) == [3, 4]
    assert chosen("--start-index", 6, "--task-ids", "close_1") == [1]


def test_a_subset_is_a_sample_of_the_slice_that_the_seed_decides(chosen):
    def sample(seed):
        return tuple(chosen("--start-index", 2, "--subset-size", 3, "--seed", seed))

    samples = [sample(seed) for seed in range(4)]
    assert all(len(set(each) & set(ALL[2:])) == len(each) == 3 for each in samples)
    assert len(set(samples)) > 1
    assert sample(0) == samples[0]
    assert chosen("--subset-size", 99) == ALL


def test_each_family_gives_a_sample_that_the_seed_decides(chosen):
    samples = [tuple(chosen("--per-family", 2, "--seed", seed)) for seed in range(4)]
    assert all(sorted(number % 2 for number in each) == [0, 0, 1, 1] for each in samples)
    assert len(set(samples)) > 1


def test_shuffling_gives_an_order_that_the_seed_decides(chosen):
    first, again, other = (chosen("--shuffle", "--seed", seed) for seed in (1, 1, 2))
    assert ALL != first == again != other
    assert sorted(first) == ALL


def test_a_run_takes_the_problems_that_list_shows(chosen):
    flags = ["--start-index", "1", "--subset-size", "3", "--seed", "5"]
    assert main(["run", TICKETS, *flags, "--agent", "idle", "--out", "run"]) == 0
    assert outcomes_in(Path("run")).keys() == {(f"close_{n}", 0) for n in chosen(*flags)}


@pytest.mark.parametrize(
    ("flags", "stem", "size"),
    [
        ([], "pick", 4),
        (["--task-split", "dev"], "pick_dev", 2),
        (["--task-split", "train"], "pick_train", 6),
        (["--problem-seed", "7"], "pick_seed7", 4),
    ],
)
def test_the_split_and_the_problem_seed_show_in_the_ids(drawn, output_of, flags, stem, size):
    ids = output_of("list", drawn, "--ids", *flags).split()
    assert ids == [f"{stem}_{number:02}" for number in range(1, size + 1)]


def test_another_problem_seed_gives_other_problems(drawn):
    assert statements(drawn) == statements(drawn, seed=99)
    assert set(statements(drawn)).isdisjoint(statements(drawn, problem_seed=7))


def test_a_draw_deals_cases_evenly_shuffles_and_keeps_the_splits_apart(drawn):
    thirds = []
    for split in ("test", "dev", "train"):
        cases, numbers, letters = zip(*statements(drawn, task_split=split), strict=True)
        assert cases.count("plain") == cases.count("trap") == len(cases) / 2
        assert {"".join(sorted(each)) for each in letters} == {"abcdefgh"}
        assert len(set(letters)) == len(letters)
        thirds += {int(number) % 3 for number in numbers}
    assert sorted(thirds) == [0, 1, 2]
