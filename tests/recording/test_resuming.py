"""`record --resume` writes the problem file anew, which the person may have edited."""

from types import SimpleNamespace

from erp_harness.cli import record
from erp_harness.erps.odoo.recording.call_log import CallLog


async def test_every_edited_version_survives_repeated_resumes(tmp_path, capsys):
    file = tmp_path / "job.yaml"

    async def write(path, fixture):
        path.write_text("recorded")
        return []

    async def verify(path, options):
        return ["The solution fails a check."]

    recording = SimpleNamespace(write=write, verify=verify, call_log=CallLog(tmp_path / "tape"))
    for edit in ("first edit", None, None, "second edit"):
        if edit:
            file.write_text(edit)
        assert await record._finish(recording, record.Settings(file=file), "default") == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "job.yaml": "recorded",
        "job.yaml.old": "first edit",
        "job.yaml.old2": "recorded",
        "job.yaml.old3": "second edit",
    }
    assert "job.yaml.old3" in capsys.readouterr().err
