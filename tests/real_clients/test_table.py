"""The manual's table of clients says what the long tests run."""

import re
from pathlib import Path

HERE = Path(__file__).parent


def test_the_table_lists_the_pinned_clients_and_versions(pins):
    page = (HERE.parents[1] / "docs" / "reference" / "clients.md").read_text("utf-8")
    listed = re.findall(r"^\| (\S+) \| (\d\S*) \|", page, re.MULTILINE)
    assert listed == [tuple(re.split(r"(?:\[.*\])?==", first)) for first, *_ in pins.values()]


def test_every_pinned_client_has_a_program_and_a_case(pins):
    programs = {path.stem.removeprefix("use_") for path in HERE.glob("programs/use_*.py")}
    tests = "".join(path.read_text("utf-8") for path in HERE.glob("test_*.py"))
    assert programs == set(pins) == set(re.findall(r'^ {8}\("(\w+)", "', tests, re.MULTILINE))
