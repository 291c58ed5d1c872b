"""Writes Excel workbooks for problems, and reads them as text, within limits."""

import io
import json
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import UTC, date, datetime, time
from typing import Any

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput

MAX_UNPACKED_BYTES = 30_000_000
MAX_CELLS = 2_000_000
"""Empty ones before a row's last cell count too, and so do empty rows."""
MAX_CHARACTERS = 10_000_000
_CELL_KEYS = ("value", "formula", "comment")


class TooLarge(Exception):
    """A workbook is past one of the limits."""


def spreadsheet(sheets: Mapping[str, Iterable[Sequence[Json]]]) -> bytes:
    """Make an .xlsx file from each sheet's rows. The same rows give the same bytes.

    A cell is a value, or a mapping with its `value` and a `formula` or a `comment`.
    """
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxWriterException

    file = io.BytesIO()
    as_typed = {"strings_to_formulas": False, "strings_to_urls": False}
    try:
        book = Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd", **as_typed})
        book.set_properties({"created": datetime(2025, 1, 1, tzinfo=UTC)})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    _write_cell(sheet, row, column, cell)
        book.close()
    except (XlsxWriterException, TypeError) as error:
        raise BadInput(f"The spreadsheet cannot be made: {error}") from None
    return file.getvalue()


def _write_cell(sheet: Any, row: int, column: int, cell: Json) -> None:
    given = cell if isinstance(cell, Mapping) else {"value": cell}
    place, value = f"{sheet.name}, row {row + 1}, column {column + 1}", given.get("value")
    if given.keys() - set(_CELL_KEYS) or ("formula" in given and value is None):
        raise BadInput(f'{place}: a cell takes "value", and with it "formula" or "comment".')
    if "formula" in given:
        failed = sheet.write_formula(row, column, given["formula"], None, value)
    else:
        failed = (sheet.write_string if value and isinstance(value, str) else sheet.write)(
            row, column, value
        )
    if failed or ("comment" in given and sheet.write_comment(row, column, given["comment"])):
        raise BadInput(f"{place}: Excel has no room for this cell. Shorten the text or the sheet.")


def is_workbook(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def workbook_text(content: bytes) -> str:
    """Give each sheet's name, its rows as their numbers with JSON lists, and its comments."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile reads no more of a member than its stated size.
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TooLarge
        return "\n".join(_WorkbookReader().lines(content, archive))


class _WorkbookReader:
    """Streams the cells. Loaded whole, one merged range could fill the memory."""

    def __init__(self) -> None:
        self._cells = 0
        self._characters = 0

    def lines(self, content: bytes, archive: zipfile.ZipFile) -> Iterator[str]:
        from openpyxl import load_workbook

        warnings.filterwarnings("ignore", module="openpyxl")
        values, formulas = (
            load_workbook(io.BytesIO(content), read_only=True, data_only=computed, keep_links=False)
            for computed in (True, False)
        )
        with closing(values), closing(formulas):
            for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
                hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
                yield f"# Sheet {_as_json(sheet.title)}{hidden}"
                yield from self._rows(sheet, typed)
                yield from self._comments(archive, sheet)

    def _rows(self, sheet: Any, typed: Any) -> Iterator[str]:
        for each in (sheet, typed):
            each.reset_dimensions()  # Some programs state too few.
        for number, (row, as_typed) in enumerate(zip(sheet.values, typed.values, strict=False), 1):
            self._cells += max(len(row), 1)
            if self._cells > MAX_CELLS:
                raise TooLarge
            # A formula that no program has computed has no value, and is shown as it is.
            cells = [self._cell(b if a is None else a) for a, b in zip(row, as_typed, strict=False)]
            while cells and cells[-1] is None:
                cells.pop()
            if cells:
                yield f"{number}: {_as_json(cells)}"

    def _comments(self, archive: zipfile.ZipFile, sheet: Any) -> Iterator[str]:
        from openpyxl.comments.comment_sheet import CommentSheet
        from openpyxl.packaging.relationship import get_dependents
        from openpyxl.xml.constants import COMMENTS_NS
        from openpyxl.xml.functions import fromstring

        folder, _, name = sheet._worksheet_path.rpartition("/")
        path = f"{folder}/_rels/{name}.rels"
        links = (
            get_dependents(archive, path).find(COMMENTS_NS) if path in archive.NameToInfo else ()
        )
        for target in dict.fromkeys(link.target for link in links):
            tree: Any = fromstring(archive.read(target))
            found: Any = CommentSheet.from_tree(tree)
            for cell, comment in found.comments:
                yield f"Comment on {cell}: {_as_json(self._cell(comment.text))}"

    def _cell(self, value: Any) -> Json:
        value = getattr(value, "text", value)  # An array formula.
        if isinstance(value, datetime) and value.time() == time():
            value = value.date()
        if isinstance(value, float):
            value = float(f"{value:.15g}")
        if isinstance(value, str | date):
            self._characters += len(str(value))
        if self._characters > MAX_CHARACTERS:
            raise TooLarge
        return value


def _as_json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
