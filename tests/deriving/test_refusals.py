"""What `derive` refuses before it starts anything."""

from pathlib import Path

import pytest

from erp_harness import main

STATES = Path(__file__).with_name("states")
EARLIER, LATER = str(STATES / "earlier.yaml"), str(STATES / "later.yaml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([LATER, EARLIER], "wrong order"),
        ([EARLIER, "default"], "wrong order"),
        ([EARLIER, "no_such.zip"], '"no_such.zip" is no file'),
        ([EARLIER, LATER, "--kinds", "bils"], 'Did you mean "bills"'),
        ([EARLIER, LATER, "--kinds", f"{STATES}/own_kind.py:Skip"], "no subclass of Kind"),
        ([EARLIER, LATER, "--kinds", "Bills,orders", "--sample", "1"], "cannot cover 2 kinds"),
        ([EARLIER, LATER, "--out", str(STATES)], "not an empty folder"),
        ([EARLIER, LATER, "--business-date", "2026-01-01"], "the day on which its work"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause, workplace, capsys):
    assert main(["derive", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("derived").exists()
