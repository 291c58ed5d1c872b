import csv
import io
import json
import tracemalloc
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from erp_harness.core.agent import Stop
from erp_harness.core.check import CheckResult
from erp_harness.core.trace import ModelEvent
from erp_harness.reports.files import write_reports, write_reports_to
from erp_harness.reports.terminal import Progress, print_summary
from erp_harness.runs.folder import RunFolder
from support.commands import erp_harness
from support.stored import (
    HOSTILE,
    called,
    doubted,
    order_trial,
    store,
    trial_of,
    trial_saying,
    updated,
)

FILES = {"report.html", "summary.json", "summary.md", "junit.xml", "trials.csv"}


def rows_of(folder):
    with (folder / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_file_tells_the_same_story(tmp_path):
    write_reports(store(tmp_path, [order_trial(1, n, letter) for n, letter in enumerate("pfde")]))
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["format"], summary["counts"]) == (1, {"pass": 1, "fail": 2, "error": 1})
    assert summary["mean_score"] == summary["pass_hat_k"]["1"] == pytest.approx(1 / 3)
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["4", "2", "1"]
    assert [[(part.tag, part.get("type")) for part in case] for case in suite] == [
        [],
        [("failure", "fail")],
        [("failure", "damage")],
        [("error", "error")],
    ]
    assert [(row["outcome"], row["score"], row["damaged"]) for row in rows_of(tmp_path)] == [
        ("pass", "1.0", "0"),
        ("fail", "0.0", "0"),
        ("fail", "0.0", "1"),
        ("error", "", "0"),
    ]
    markdown = (tmp_path / "summary.md").read_text()
    assert "1 passed, 2 failed, 1 error" in markdown
    assert "| order_1 | 2 | **damage** |" in markdown


@pytest.mark.parametrize("said", HOSTILE, ids=range(len(HOSTILE)))
def test_an_agents_text_stays_text(tmp_path, said):
    result, trace = doubted(trial_saying(said), said)
    summary = write_reports(store(tmp_path, [(result, trace)]))

    (case,) = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    assert [part.tag for part in case.iter()] == ["testcase", "failure", "system-out"]

    (row,) = rows_of(tmp_path)
    assert row["answer"]
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row.values())

    page = MarkdownIt("gfm-like", {"linkify": False}).render((tmp_path / "summary.md").read_text())
    tree = ElementTree.fromstring(f"<div>{page}</div>")
    assert not {element.tag for element in tree.iter()} & {"a", "img", "script", "em", "h1", "b"}
    assert [len(line) for line in tree.findall("table")[-1].iter("tr")] == [4, 4]

    terminal = io.StringIO()
    Progress(1, terminal).add(result)
    print_summary(summary, terminal)
    written = [(tmp_path / name).read_text() for name in FILES]
    assert not set("".join([terminal.getvalue(), *written])) & set("\x00\x07\x1b\x9b\u202e")


@given(st.text(alphabet=';\t\n\r," =+-@＝a1', max_size=12))
@example("a;=1+1;b")
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_takes(tmp_path_factory, answer):
    folder = store(tmp_path_factory.mktemp("run"), [order_trial(1, 0, "p", answer=answer)])
    write_reports(folder)
    content = (folder / "trials.csv").read_text("utf-8-sig")
    for separator in ",;\t":
        cells = [c for row in csv.reader(io.StringIO(content), delimiter=separator) for c in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in cells)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["count", "name", "kwargs", "id"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(anything, anything, anything)
def test_no_value_in_the_evidence_breaks_the_reports(tmp_path_factory, expected, found, value):
    check = CheckResult(name="count", passed=False, expected=expected, found=found, about="record")
    call = called(1, "sale.order.write", value, changes=[updated(1, state=(value, found))])
    message = ModelEvent(message={"role": "assistant", "content": value, "tool_calls": found})
    folder = store(tmp_path_factory.mktemp("run"), [trial_of([check], message, call)])
    assert write_reports(folder).counts["fail"] == 1


def test_a_redacted_report_keeps_the_figures_and_none_of_the_data(tmp_path):
    secret = "IBAN_DE99"
    trials = [
        trial_saying(secret, stop=Stop(reason="crashed", detail=secret)),
        order_trial(1, 0, "e", problem_id="lost", error=secret),
    ]
    run = store(tmp_path / "run", trials, options={"agent_command": secret})
    assert erp_harness("report", run, "--redact").returncode == 0
    written = {path.name: path.read_text() for path in (run / "redacted").iterdir()}
    assert set(written) == {*FILES, "decision.html"}
    assert [name for name, content in written.items() if secret.lower() in content.lower()] == []
    assert "client_order_ref" in written["report.html"]
    whole = write_reports(run).model_dump(mode="json", exclude={"decision"})
    assert json.loads(written["summary.json"]).items() > whole.items()
    assert secret in (run / "report.html").read_text()


def test_a_redacted_report_is_not_put_beside_the_data(tmp_path):
    run = store(tmp_path, [order_trial(1, 0, "p")])
    done = erp_harness("report", run, "--redact", "--out", run)
    assert done.returncode == 2
    assert "folder of its own" in done.stderr


def test_out_may_name_the_page_alone(tmp_path):
    run = store(tmp_path / "run", [order_trial(1, 0, "p")])
    write_reports_to(RunFolder(run), tmp_path / "out" / "page.html")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["page.html"]


def test_memory_does_not_grow_with_the_trials(tmp_path):
    def peak(trials):
        bulky = [order_trial(1, n, "f", statement="x" * 5000) for n in range(trials)]
        folder = store(tmp_path / str(trials), bulky)
        tracemalloc.start()
        try:
            write_reports(folder)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(400) < peak(20) + 500_000
