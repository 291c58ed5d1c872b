"""What --agent-files leaves out."""

import json
from pathlib import Path

import pytest

from erp_harness.agents.files import agent_files
from support.commands import erp_harness, results_in

PROBLEM = "statement: Count them.\nanswer: 12\n"
BENCHMARK = """
import json
from pathlib import Path
from erp_harness import BaseBenchmark, MockERPClient, Problem
from helpers import ANSWER

class Counting(BaseBenchmark):
    def memory(self):
        return MockERPClient()

    def _load_problems(self):
        statement = json.loads(Path(__file__).with_name("cases.json").read_text())
        return [Problem("count", statement, answer=ANSWER)]
"""
GIVEN = {
    "agent.sh": "find . -type f | sort",
    "lib/client.py": "from erp_harness import OdooClient",
    "lib/settings.yaml": "user: me\nmodel: large\n",
    "model/tokenizer.json": json.dumps({"user": 1, "statement": 2, "answer": 3, "checks": 4}),
    ".prompts/system.txt": "Be careful.",
}
WITHHELD = {
    ".env": "KEY=1",
    "lib/.env.production": "KEY=1",
    ".ssh/config": "",
    "account.json": json.dumps({"key": "-----BEGIN " + f"PRIVATE KEY-----\n{'A' * 64}"}),
    "start.sh": "export ERP_HARNESS_ERP_KEY=the-sandboxs-key",
    ".git/HEAD": "",
    "erp-harness.toml": "",
    "counting.py": BENCHMARK,
    "helpers.py": "ANSWER = '12'",
    "cases.json": '"Count them."',
    "one.yaml": PROBLEM,
    "one.yaml.old": PROBLEM,
    "one.calls.jsonl": "{}",
    "suite/benchmark.yaml": "name: suite",
    "suite/notes.txt": "It is 12.",
    "kept/monday/run.json": json.dumps({"benchmark": "Counting"}),
    "kept/monday/report.html": "12",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, content in (GIVEN | WITHHELD).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ERP_HARNESS_ERP_KEY", "the-sandboxs-key")
    return tmp_path


def test_the_current_folder_gives_the_agent_alone_and_says_so(project):
    agent = ("--agent-command", "sh agent.sh", "--agent-files", ".", "--runtime", "local")
    done = erp_harness("run", "counting.py", *agent, "--num-trials", "2", "--out", "now")
    assert len(results_in(project / "now")) == 2, done.stderr
    seen = (project / "now/trials/count/1/stdout.txt").read_text().split()
    assert {name[2:] for name in seen} == {*GIVEN, "problem.md", "erp_config.json"}
    assert all(name in done.stderr for name in (".env", ".git", "counting.py", "kept/monday"))


def test_what_a_shell_expands_gives_no_benchmark_and_no_results(project):
    given = agent_files(sorted(Path().glob("[!.]*")), 1)
    assert not [name for name in given if name.startswith(("counting", "one.", "suite", "kept"))]


def test_a_secret_or_a_shared_module_is_given_if_it_is_named(project):
    given = agent_files([Path(), Path(".env"), Path("helpers.py")], 1)
    assert set(given) == {*GIVEN, ".env", "helpers.py"}


def test_links_lead_to_nothing_that_is_left_out(project):
    for name, target in {"a": ".env", "b": "suite", "c": "one.yaml", "up": "."}.items():
        (project / "lib" / name).symlink_to(project / target)
    assert set(agent_files([Path("lib")], 1)) == {"lib/client.py", "lib/settings.yaml"}


def test_a_command_that_needs_the_benchmark_is_refused(project):
    agent = ("--agent-command", "python3 counting.py", "--agent-files", ".", "--runtime", "local")
    done = erp_harness("run", "counting.py", *agent)
    assert (done.returncode, "in a file of its own" in done.stderr) == (2, True)
