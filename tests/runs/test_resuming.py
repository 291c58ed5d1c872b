"""`--resume` finishes a run only with the very agent and benchmark that began it."""

from pathlib import Path

import pytest
from filelock import FileLock

from erp_harness import main
from support.commands import erp_harness

pytestmark = pytest.mark.usefixtures("workplace")

FILES = {
    "agent.py": """
from pathlib import Path
from wording import ANSWER
PROMPT = (Path(__file__).parent / "prompts" / "main.md").read_text()

async def work(view):
    with open("log.txt", "a") as log:
        log.write("worked")
    return ANSWER
""",
    "wording.py": 'ANSWER = "done"',
    "prompts/main.md": "Be brief.",
    "bench.py": """
from support import shop
LEAST = 10

def enough(number):
    return number >= LEAST

class Scored(shop.Shop):
    policy = "Never delete."

    def _load_problems(self):
        problems = super()._load_problems()
        problems[2].statement = "Confirm the third."
        return problems

    async def score_problem(self, problem, *_):
        return getattr(self, "_verify_" + problem.entity_type)(), None, None

    def _verify_order(self):
        return float(enough(3))
""",
}
RUN = ("run", "bench.py:Scored", "--agent", "agent.py:work")


@pytest.fixture(autouse=True)
def files(workplace, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    Path("prompts").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


def test_an_edit_to_the_agent_or_the_scorer_is_refused_and_nothing_else_is():
    assert erp_harness(*RUN, "--out", "run").returncode == 0
    for name, old, new, cause in [
        ("agent.py", "return ANSWER", "return None", "code has been edited"),
        ("wording.py", "done", "DONE", "code has been edited"),
        ("prompts/main.md", "brief", "thorough", "code has been edited"),
        ("bench.py", "enough(3)", "enough(30)", "3 of the problems differ"),
        ("bench.py", "LEAST = 10", "LEAST = 1", "3 of the problems differ"),
        ("bench.py", "the third", "the last", "1 of the problems differ"),
        ("bench.py", "Never delete", "Delete", "policy"),
    ]:
        Path(name).write_text(FILES[name].replace(old, new))
        refused = erp_harness(*RUN, "--out", "run", "--resume")
        assert (refused.returncode, cause in refused.stderr) == (2, True), (new, refused.stderr)
        Path(name).write_text(FILES[name])
    assert erp_harness(*RUN, "--out", "run", "--resume").returncode == 0


def test_a_refused_resume_writes_nothing_into_a_live_run():
    command = ["run", "support.shop:Shop", "--out", "run"]
    assert main(command) == 0
    Path("run/report.html").unlink()
    with FileLock("run/.lock"):
        assert main([*command, "--resume"]) == 2
    assert not Path("run/report.html").exists()
