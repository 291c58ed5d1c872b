"""What an agent reads of a document, and the documents that are refused at load."""

import io
import zipfile

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText
from reportlab.pdfgen.canvas import Canvas

from erp_harness import AgentView, BadInput, BaseBenchmark, Problem
from erp_harness.gateway.tools.toolbox import Toolbox
from erp_harness.runs.hooks.setup_files import read_setup_files
from support.doors import RecordingDoor
from support.problems import sound_problems


def drawn(*, form=False):
    page = Canvas(file := io.BytesIO())
    page.drawString(72, 700, "Total:" if form else "Total: 1450.50")
    if form:
        page.acroForm.textfield(name="total", value="1450.50")
        page.acroForm.checkbox(name="approved", checked=True)
        page.acroForm.checkbox(name="urgent", checked=False)
        page.acroForm.choice(name="c", tooltip="Currency", value="1", options=[("Euro", "1")])
    page.save()
    return file.getvalue()


def edited(edit):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(drawn())))
    edit(writer)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def loaded(name, content):
    class Reading(BaseBenchmark):
        def _load_problems(self):
            return [Problem("read", "Read it.", answer="1", documents={name: content})]

    return sound_problems(Reading())[0].documents


async def read(name, content):
    view = AgentView("read", 0, "", RecordingDoor(), documents=loaded(name, content))
    return (await Toolbox(view).call("read_document", {"name": name})).text


async def test_a_filled_form_gives_its_values():
    assert (await read("bill.pdf", drawn(form=True))).split("\n")[-4:] == [
        "total: 1450.50",
        "approved: Yes",
        "urgent: Off",
        "Currency: Euro",
    ]


async def test_text_typed_onto_a_page_is_read():
    note = FreeText(text="Pay only 900", rect=(50, 50, 200, 90))
    assert "Pay only 900" in await read("a.pdf", edited(lambda w: w.add_annotation(0, note)))


@pytest.mark.parametrize("name", ["bill.pdf", "BILL.PDF", "bill"])
@pytest.mark.parametrize("before", [b"", b"\r\n", b"\xef\xbb\xbf\n"])
async def test_a_pdf_is_read_whatever_precedes_its_header(name, before):
    assert await read(name, before + drawn()) == "Total: 1450.50"


async def test_a_pdf_that_only_restricts_editing_is_read():
    content = edited(lambda writer: writer.encrypt("", "owner", algorithm="AES-256"))
    assert await read("bill.pdf", content) == "Total: 1450.50"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
async def test_text_is_read_in_any_common_encoding(encoding):
    assert await read("bill.csv", "Köln;1450.50 €".encode(encoding)) == "Köln;1450.50 €"


def many_pages(writer):
    for _ in range(1000):
        writer.add_blank_page()


@pytest.mark.parametrize(
    ("name", "make", "complaint"),
    [
        ("a.pdf", lambda: drawn()[:400], "a.pdf is damaged"),
        ("a.pdf", lambda: edited(lambda writer: writer.encrypt("open")), "a.pdf is locked"),
        ("a.pdf", lambda: b"<html>Sign in</html>", "a.pdf is no PDF"),
        ("a.pdf", bytes, "a.pdf is no PDF"),
        ("a.pdf", lambda: edited(many_pages), "over 1,000 pages"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "damaged or has a password"),
    ],
)
def test_a_document_that_no_agent_could_open_is_refused_at_load(name, make, complaint):
    with pytest.raises(BadInput, match=complaint):
        loaded(name, make())


async def test_a_spreadsheet_is_left_to_programs():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("sheet.xml", "1")
    assert (await read("a.xlsx", file.getvalue())).startswith("Error")


def test_a_broken_document_of_a_hook_is_refused(tmp_path):
    (tmp_path / "approval.pdf").write_bytes(drawn()[:400])
    with pytest.raises(BadInput, match=r"from setup_problem, approval\.pdf is damaged"):
        read_setup_files(tmp_path, Problem("read"), {"username": "admin"})
