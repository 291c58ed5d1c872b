"""The tutorials work as typed: their files are saved, and their commands give the output shown.

A code block after "Save this as `NAME`:" is a file. In a `console` block, a line that begins with
`$ ` is a command, and the lines below it must appear in its output, with `…` for any text.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.commands import outcomes_in

TUTORIALS = Path(__file__).parents[2] / "docs" / "tutorials"
BLOCK = re.compile(
    r"(?:[Ss]ave\s+this\s+as\s+`(?P<file>[^`]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```",
    re.DOTALL | re.MULTILINE,
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)

pytestmark = [pytest.mark.odoo, pytest.mark.docker]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One for all the tutorials, as for a reader who follows them in order."""
    return tmp_path_factory.mktemp("tutorials")


def follow(tutorial, folder):
    for block in BLOCK.finditer((TUTORIALS / tutorial).read_text("utf-8")):
        if block["file"]:
            (folder / block["file"]).write_text(block["text"], "utf-8")
            continue
        assert block["language"] == "console", f"Neither a file nor commands: {block['text']}"
        assert block["text"].startswith("$ ")
        for command, shown in COMMAND.findall(block["text"]):
            output = run(command, folder)
            for line in shown.splitlines():
                pattern = ".*".join(map(re.escape, line.split("…")))
                assert re.search(f"^{pattern}$", output, re.MULTILINE), (command, line, output)


def run(command, folder):
    """In a shell in which the virtual environment is active."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == 0, (command, done.stdout)
    return done.stdout


def test_your_agent(folder):
    follow("your-agent.md", folder)
    assert outcomes_in(folder / "runs/good") == {("discount_001", 0): "pass"}
    assert outcomes_in(folder / "runs/bad") == {("discount_001", 0): "fail"}
    assert (folder / "runs/bad/report.html").is_file()


def test_your_problem(folder):
    follow("your-problem.md", folder)
    runs = sorted(folder.glob("runs/[0-9]*-quotation"))
    assert [outcomes_in(each)["confirm_jl_204", 0] for each in runs] == ["pass", "fail"]


@pytest.mark.long
def test_your_data(tmp_path):
    (tmp_path / "examples").symlink_to(TUTORIALS.parents[1] / "examples")
    follow("your-data.md", tmp_path)
    run_folder = tmp_path / "runs/mine"
    page = (run_folder / "decision.html").read_text("utf-8")
    assert "Go with review" in page
    assert "617000 Furniture" in page
    assert "Test Office Mart" in (run_folder / "review.html").read_text("utf-8")
    shared = "".join(file.read_text("utf-8") for file in (run_folder / "redacted").iterdir())
    assert "Go with review" in shared
    assert "Furniture" not in shared
    assert "Test Office Mart" not in shared
