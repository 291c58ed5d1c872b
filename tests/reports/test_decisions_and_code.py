"""Every report counts decisions, and says whether the agent can run code."""

import csv
import json

import pytest

from erp_harness import main
from public.tickets import TICKETS
from support.stored import long_trial, store


def test_every_report_has_the_counts_and_the_kind_of_agent(tmp_path, capsys):
    run = store(tmp_path / "a", [long_trial()], runs_code=False)
    assert main(["report", str(run)]) == 0
    files = [(run / name).read_text() for name in ("summary.md", "report.html")]
    for text in (capsys.readouterr().out, *files):
        assert "95 right, 2 wrong, 3 omitted" in text and "(cannot run code)" in text
    for name in ("decision.html", "review.html"):
        assert "(cannot run code)" in (run / name).read_text()
    summary = json.loads((run / "summary.json").read_text())
    assert (summary["decisions"]["wrong"], summary["runs_code"]) == (2, False)
    [row] = csv.DictReader((run / "trials.csv").read_text("utf-8-sig").splitlines())
    assert (row["decisions_omitted"], row["decisions_credit"], row["runs_code"]) == (
        "3",
        "0.5",
        "0",
    )
    assert 'name="runs_code" value="false"' in (run / "junit.xml").read_text()
    assert main(["report", str(run), "--redact"]) == 0
    redacted = (run / "redacted" / "report.html").read_text()
    assert "95 right" in redacted and "TEST_" not in redacted


@pytest.mark.parametrize(
    ("other", "note"), [(True, "Only the new run's agent can run code"), (None, "does not say")]
)
def test_compare_shows_decisions_and_unlike_agents(tmp_path, capsys, other, note):
    base = store(tmp_path / "a", [long_trial()], runs_code=False)
    main(["compare", str(base), str(store(tmp_path / "b", [long_trial()], runs_code=other))])
    printed = capsys.readouterr().out
    assert note in printed and "95 (95.0%)" in printed


def test_the_kind_is_known_or_declared_and_shards_must_agree(workplace, tmp_path, capsys):
    def runs_code(out, *flags):
        assert main(["run", TICKETS, "--end-index", "2", "--out", out, *flags]) == 0
        return json.loads((tmp_path / out / "run.json").read_text())["runs_code"]

    own = ["--agent", "public.tickets:closer"]
    assert runs_code("idle", "--agent", "idle") is False
    assert runs_code("one", *own, "--shard", "1/2") is True
    assert runs_code("two", *own, "--shard", "2/2", "--runs-code", "no") is False
    assert main(["merge", "one", "two", "--out", "both"]) == 2
    assert "only one of the agents can run code" in " ".join(capsys.readouterr().err.split())
    assert main(["run", TICKETS, "--agent", "idle", "--runs-code", "yes"]) == 2
