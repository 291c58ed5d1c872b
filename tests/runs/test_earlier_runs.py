"""What a command takes from an earlier run must not spoil either of them."""

from pathlib import Path

import pytest

from erp_harness import BadInput, main
from erp_harness.core.settings.run import RunOptions
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.run import require_fair_sources
from support.commands import outcomes_in

SHOP = "support.shop:Shop"


@pytest.fixture(autouse=True)
def run(workplace):
    assert main(["run", SHOP, "--task-ids", "confirm_1", "--out", "run"]) == 0


def test_a_model_is_not_graded_on_a_problem_that_its_examples_solve():
    assert main(["export", "run", "--format", "few-shot", "--out", "shots"]) == 0
    assert main(["run", SHOP, "--task-ids", "confirm_2", "--out", "other"]) == 0
    options = RunOptions(agent_strategy="few-shot", few_shot_displays_path="shots")
    require_fair_sources(options, RunFolder(Path("other")).info())
    with pytest.raises(BadInput, match="how confirm_1 is solved"):
        require_fair_sources(options, RunFolder(Path("run")).info())


def test_calls_are_not_replayed_after_another_set_up(capsys):
    Path("other.py").write_text(
        """
from support import shop

class Other(shop.Shop):
    def _load_problems(self):
        problems = super()._load_problems()
        problems[0].initial_state = {"name": "TEST_X"}
        return problems
"""
    )
    assert main(["run", "other.py:Other", "--agent", "replay", "--trajectories", "run"]) == 2
    assert "set up otherwise" in capsys.readouterr().err


@pytest.mark.parametrize("file", ["run.json", "trials/confirm_1/0/result.json"])
def test_an_export_does_not_overwrite_the_run(file):
    before = Path("run", file).read_bytes()
    assert main(["export", "run", "--out", f"run/{file}"]) == 2
    assert Path("run", file).read_bytes() == before


HOOKED = """
from erp_harness import MockERPClient
from support import shop

class Hooked(shop.Shop):
    def __init__(self):
        super().__init__()
        self.erp = MockERPClient()

    async def setup_problem(self, problem, *_):
        for _ in range({count}):
            problem.note = (await self.erp.create_entity("note", {{"name": "TEST_NOTE"}}))["id"]

    async def score_problem(self, problem, *_):
        order = await self.erp.get_entity("order", 1)
        noted = await self.erp.get_entity("note", problem.note)
        return float(bool(noted) and order["state"] == "confirmed"), None, None
"""


def test_a_set_up_hook_that_now_makes_other_records_changes_no_verdict(capsys):
    for count in (1, 2):
        Path(f"hooked{count}.py").write_text(HOOKED.format(count=count))
    assert main(["run", "hooked1.py:Hooked", "--task-ids", "confirm_1", "--out", "hooked"]) == 0
    assert main(["regrade", "hooked"]) == 0
    assert outcomes_in(Path("hooked-regraded")) == {("confirm_1", 0): "pass"}
    assert main(["regrade", "hooked", "--benchmark", "hooked2.py:Hooked"]) == 2
    assert "setup_problem now gives" in capsys.readouterr().err
