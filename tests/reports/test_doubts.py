"""Doubts, and findings with a short line and a whole text, in every report."""

import csv
import json
from xml.etree import ElementTree

import pytest

from erp_harness import CheckResult, Finding, main
from support.stored import doubted, order_trial, store, trial_of

DUE = "Due on 2026-02-20, not 2026-02-19"
TRIALS = [
    doubted(order_trial(1, 0, "p"), f"{DUE}. Name the day to fix it.", "Another memo. Allow it."),
    doubted(order_trial(1, 1, "f"), "A second entry. Allow it."),
    order_trial(2, 0, "p"),
    order_trial(2, 1, "p"),
]


def rows_of(run):
    with (run / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_report_shows_and_counts_the_doubts(tmp_path, capsys):
    assert main(["report", str(store(tmp_path, TRIALS))]) == 0
    counted = "Doubts: 3 in 2 trials, of which 1 passed"
    assert counted in capsys.readouterr().out
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert [summary[key] for key in ("doubts", "doubted", "doubted_passes")] == [3, 2, 1]
    assert [problem["doubted"] for problem in summary["problems"]] == [2, 0]
    markdown = (tmp_path / "summary.md").read_text()
    assert counted in markdown
    assert f"| order_1 | 0 | `{DUE} (and 1 more)` |" in markdown
    assert [(row["doubts"], row["doubt"]) for row in rows_of(tmp_path)] == [
        ("2", f"{DUE} (and 1 more)"),
        ("1", "A second entry"),
        ("0", ""),
        ("0", ""),
    ]
    junit = ElementTree.parse(tmp_path / "junit.xml")
    assert junit.find(".//property[@name='doubts']").get("value") == "3"
    [said] = junit.find(".//testcase")
    assert said.tag == "system-out"
    assert said.text == f"Doubt: {DUE}. Name the day to fix it.\nDoubt: Another memo. Allow it."


def test_a_run_shows_a_doubt_as_its_trial_ends(workplace, capsys):
    assert main(["run", "support.shop:DoubtfulShop"]) == 0
    progress = capsys.readouterr().err
    assert "\n    Doubt: The note differs\n" in progress
    assert "3 pass, 0 fail, 0 error, 1 doubted" in progress


def test_a_comparison_names_new_doubts_and_does_not_fail_for_them(tmp_path, capsys):
    plain = [order_trial(1, 0, "p"), order_trial(1, 1, "f"), *TRIALS[2:]]
    runs = [str(store(tmp_path / "base", plain)), str(store(tmp_path / "new", TRIALS))]
    assert main(["compare", *runs]) == 0
    assert "Doubts where the base had none: order_1" in capsys.readouterr().out
    main(["compare", *runs, "--json"])
    sides = json.loads(capsys.readouterr().out)
    assert (sides["base"]["doubted"], sides["new"]["doubted"]) == (0, 2)


def test_a_redacted_report_counts_the_doubts_without_their_words(tmp_path):
    assert main(["report", str(store(tmp_path, TRIALS)), "--redact"]) == 0
    written = {path.name: path.read_text() for path in (tmp_path / "redacted").iterdir()}
    assert json.loads(written["summary.json"])["doubts"] == 3
    assert [name for name, content in written.items() if "2026-02-20" in content] == []


@pytest.mark.parametrize(("about", "hints"), [("effect", 1), ("damage", 1), ("claim", 0)])
def test_tables_get_the_short_line_and_details_the_whole(tmp_path, capsys, about, hints):
    findings = [Finding(text=f"Line {n} differs. Allow it.", brief=f"Line {n}") for n in (1, 2, 3)]
    check = CheckResult(name="the work", passed=False, about=about, findings=findings)
    main(["report", str(store(tmp_path, [trial_of([check], trial=n) for n in range(2)]))])
    command = f"erp-harness accept {tmp_path / 'trials/order_1/0'}"
    assert capsys.readouterr().out.count(command) == hints
    for name in ("summary.md", "junit.xml", "trials.csv", "report.html"):
        assert (tmp_path / name).read_text().count(command) == hints
    main(["report", str(tmp_path), "--redact"])
    assert (tmp_path / "redacted/trials.csv").read_text().count("accept RUN/trials/") == 2 * hints
    assert rows_of(tmp_path)[0]["reason"].endswith(": Line 1 (and 2 more)")
    assert "Allow it" not in (tmp_path / "summary.md").read_text()
    for name in ("junit.xml", "report.html"):
        assert "Line 3 differs. Allow it." in (tmp_path / name).read_text()


@pytest.mark.parametrize(("stored", "cautioned"), [({"format": 1}, True), ({}, False)])
def test_rows_left_out_of_the_list_hid_damage_only_in_old_runs(tmp_path, capsys, stored, cautioned):
    trial = order_trial(1, 0, "p", changes_omitted={"sale_order": 5}, **stored)
    main(["report", str(store(tmp_path, [trial])), "--redact"])
    assert ("damage may have been missed" in capsys.readouterr().out) == cautioned
