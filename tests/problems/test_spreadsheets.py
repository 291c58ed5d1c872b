"""Workbooks are written and read as rows, and oversized ones are refused."""

import io
import json
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from erp_harness import BadInput, spreadsheet
from erp_harness.problems.documents import Unreadable, document_text

TOTAL = {"value": 12.5, "formula": "=B1+0.5", "comment": "Was 15"}
BOOK = {"Open": [["=Desk", 12, date(2026, 1, 5)], [], [None, TOTAL]], "Paid": [["Lämp", True]]}


def edited(content, member, edit):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if name == member else old.read(name))
    return file.getvalue()


def test_every_sheet_is_read_with_computed_values_and_comments():
    assert document_text("a.xlsx", spreadsheet(BOOK)).splitlines() == [
        '# Sheet "Open"',
        '1: ["=Desk", 12, "2026-01-05"]',
        "3: [null, 12.5]",
        'Comment on B3: "Was 15"',
        '# Sheet "Paid"',
        '1: ["Lämp", true]',
    ]
    with zipfile.ZipFile(io.BytesIO(spreadsheet(BOOK))) as archive:
        assert b"2025-01-01T00:00:00Z" in archive.read("docProps/core.xml")
        assert {each.date_time[0] for each in archive.infolist()} == {1980}


@given(st.lists(st.integers(-(10**9), 10**9) | st.text('a<&"=é {}\n', min_size=1), min_size=1))
def test_a_row_comes_back_as_it_was_written(row):
    line = document_text("a.xlsx", spreadsheet({"A": [row]})).splitlines()[1]
    assert json.loads(line.removeprefix("1: ")) == row


def test_an_uncomputed_formula_and_a_hidden_sheet_are_shown():
    book, file = Workbook(), io.BytesIO()
    sheet = book.create_sheet("Old")
    sheet["A1"], sheet.sheet_state = "=1+1", "hidden"
    book.save(file)
    assert document_text("no ending", file.getvalue()).endswith('"Old" (hidden)\n1: ["=1+1"]')


def test_a_merged_range_over_the_whole_sheet_costs_nothing():
    merged = b'</sheetData><mergeCells><mergeCell ref="A5:XFD1048576"/></mergeCells>'
    book = edited(
        spreadsheet(BOOK), "xl/worksheets/sheet2.xml", lambda x: x.replace(b"</sheetData>", merged)
    )
    assert "Lämp" in document_text("a.xlsx", book)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda xml: xml + b" " * 40_000_000, "has over"),
        (lambda xml: xml.replace(b'<row r="1"', b'<row r="900000000"'), "has over"),
        (lambda xml: xml[:-200], "is damaged"),
    ],
)
def test_what_cannot_be_read_within_the_limits_is_refused(edit, message):
    with pytest.raises(Unreadable, match=message):
        document_text("a.xlsx", edited(spreadsheet(BOOK), "xl/worksheets/sheet2.xml", edit))


@pytest.mark.parametrize(
    "sheets", [{"a/b": []}, {"A": [[{"formula": "=1"}]]}, {"A": [["x" * 40_000]]}, {"A": [[set()]]}]
)
def test_what_excel_cannot_hold_is_refused(sheets):
    with pytest.raises(BadInput):
        spreadsheet(sheets)
