"""The answer as people save it, and the files that a program is given."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.agents.files import agent_files, digest, read_answer, trial_files
from erp_harness.core.agent import AgentView
from erp_harness.core.errors import BadInput
from support.doors import RecordingDoor


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_an_answer_reads_the_same_however_it_was_saved(encoding, ending):
    saved = f"Müller{ending}1.500,00 €{ending}{ending}".encode(encoding)
    assert read_answer(saved) == "Müller\n1.500,00 €"


@given(st.binary(max_size=40))
def test_any_bytes_give_text_that_can_be_stored(data):
    assert b"\0" not in read_answer(data).encode()


def test_a_folder_keeps_its_name_and_the_current_one_gives_its_content(tmp_path, monkeypatch):
    (tmp_path / "code" / "lib").mkdir(parents=True)
    (tmp_path / "code" / "lib" / "a.py").write_text("1")
    before = agent_files([tmp_path / "code"], 1)
    assert list(before) == ["code/lib/a.py"]
    (tmp_path / "code" / "lib" / "a.py").write_text("2")
    assert digest(agent_files([tmp_path / "code"], 1)) != digest(before)
    monkeypatch.chdir(tmp_path / "code")
    assert list(agent_files([Path()], 1)) == ["lib/a.py"]


@pytest.mark.parametrize("name", ["../up.pdf", "/root.pdf", "a/../../up.pdf", "..\\up.pdf", ""])
def test_a_document_cannot_land_outside_the_working_directory(name):
    with pytest.raises(BadInput, match="cannot name a document"):
        trial_files(AgentView("test", 0, "", RecordingDoor(), documents={name: b""}), {})


@pytest.mark.parametrize("statement", ["Do it.", "Do it. Ask first."])
def test_the_statement_holds_the_policy_once(statement):
    view = AgentView("test", 0, statement, RecordingDoor(), policy="Ask first.")
    assert trial_files(view, {})["problem.md"].count(b"Ask first.") == 1
