"""A problem's documents: makes their files, reads their text, and detects unreadable ones."""

import io
import logging
import time
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path, PurePosixPath
from textwrap import dedent
from typing import Any
from xml.sax.saxutils import escape

from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import decoded
from erp_harness.problems import spreadsheets
from erp_harness.problems.problem import Problem

_APPROVAL = Path(__file__).with_name("approval.txt").read_text("utf-8")
MAX_PAGES = 1000
MAX_PDF_SECONDS = 20
_MAX_STREAM_BYTES = 20_000_000
_ZIPPED = (".docx", ".ods", ".odt", ".pptx", ".xlsm", ".xlsx", ".zip")
_NOTES = ("/FreeText", "/Text", "/Stamp", "/Highlight")

# pypdf logs each flaw of a PDF that it works around.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def documents(problem: Problem) -> dict[str, bytes]:
    """Return a problem's files by name. Text under a name that ends in .pdf becomes a PDF."""
    given = dict(problem.documents)
    if problem.needs_approval_doc:
        request = dedent(problem.statement).strip()
        given.setdefault("approval.pdf", _APPROVAL.format(id=problem.problem_id, request=request))
    files = {}
    for name, content in given.items():
        encode = pdf if name.lower().endswith(".pdf") else str.encode
        files[name] = content if isinstance(content, bytes) else encode(content)
    return files


def unprintable(text: str) -> str:
    """Return the characters of the text that the standard fonts of a PDF lack."""
    return "".join(sorted({char for char in set(text) if not char.encode("cp1252", "ignore")}))


def pdf(text: str) -> bytes:
    """Render text as a PDF. A line that begins with `# ` is a heading, with `|` a table row."""
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Spacer, Table

    if missing := unprintable(text):
        raise BadInput(f'A PDF made from text cannot show "{missing}". Give the PDF as a file.')
    styles = getSampleStyleSheet()

    def paragraph(line: str) -> Flowable:
        style = styles["Heading1" if line.startswith("# ") else "Normal"]
        return Paragraph(escape(line.removeprefix("# ")), style) if line else Spacer(1, 10)

    story: list[Flowable] = []
    lines = [line.strip() for line in text.strip().split("\n")]
    for is_table, run in groupby(lines, key=lambda line: line.startswith("|")):
        if not is_table:
            story += map(paragraph, run)
            continue
        rows = [line[1:].removesuffix("|").split("|") for line in run if line.strip("|-: ")]
        if cells := [[paragraph(cell.strip()) for cell in row] for row in rows]:
            ruled = [("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")]
            story.append(Table(cells, style=ruled, repeatRows=1, splitInRow=1))
    file = io.BytesIO()
    # `invariant` leaves out the time and the random id, so that the bytes are always the same.
    SimpleDocTemplate(file, invariant=True).build(story)
    return file.getvalue()


class Unreadable(Exception):
    """A document cannot be read. The message is meant to follow the document's name."""


class _OverLimit(BaseException):
    """A PDF has too many pages or takes too long. As an `Exception`, pypdf would swallow it."""


def document_text(name: str, content: bytes) -> str:
    """Return the text of a text file, a PDF or a workbook. Raise `Unreadable` for all else."""
    if _is_pdf(name, content):
        return _pdf_text(content) or "The PDF holds no text."
    if spreadsheets.is_workbook(content):
        return _workbook_text(content)
    if "\0" in (text := decoded(content)):
        raise Unreadable("is neither text nor a PDF nor an .xlsx workbook.")
    return text or "The document is empty."


def document_error(name: str, content: bytes) -> str | None:
    """Say why no agent could open a document, if none could."""
    if PurePosixPath(name).suffix.lower() in _ZIPPED:
        opens = zipfile.is_zipfile(io.BytesIO(content))
        return None if opens else f"{name} is damaged or has a password. Save it again without one."
    try:
        if _is_pdf(name, content):
            _pdf_text(content)
    except Unreadable as error:
        return f"{name} {error}"
    return None


def _workbook_text(content: bytes) -> str:
    try:
        return spreadsheets.workbook_text(content)
    except spreadsheets.TooLarge:
        raise Unreadable(
            f"has over {spreadsheets.MAX_UNPACKED_BYTES:,} bytes unpacked, "
            f"{spreadsheets.MAX_CELLS:,} cells or {spreadsheets.MAX_CHARACTERS:,} characters. "
            "Give only the sheets needed."
        ) from None
    except Exception as error:  # openpyxl raises many kinds on a malformed file.
        raise Unreadable(f"is damaged ({error!s:.100}). Save or export it again.") from None


def _is_pdf(name: str, content: bytes) -> bool:
    return name.lower().endswith(".pdf") or content.lstrip(b"\xef\xbb\xbf \t\r\n")[:5] == b"%PDF-"


@lru_cache(maxsize=32)
def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader, apply_configuration
    from pypdf.errors import FileNotDecryptedError, LimitReachedError

    # Readers accept up to 1,024 bytes before the header, and count offsets from the header.
    if (start := content.find(b"%PDF-", 0, 1024)) < 0:
        raise Unreadable("is no PDF. Give a real one, or write its text in the problem.")
    limits = ("zlib_maximum_output_length", "array_based_stream_maximum_output_length")
    try:
        with apply_configuration(None, **dict.fromkeys(limits, _MAX_STREAM_BYTES)):
            return "\n".join(_pdf_parts(PdfReader(io.BytesIO(content[start:])))).strip()
    except FileNotDecryptedError:
        raise Unreadable("is locked. Save a copy without a password.") from None
    except (LimitReachedError, _OverLimit):
        limit = f"{MAX_PAGES:,} pages, {_MAX_STREAM_BYTES:,} bytes a page or {MAX_PDF_SECONDS} s"
        raise Unreadable(f"takes over {limit} to read. Give only the pages needed.") from None
    except Exception as error:  # pypdf raises many kinds on a malformed file.
        raise Unreadable(f"is damaged ({error!s:.100}). Save or export it again.") from None


def _pdf_parts(reader: Any) -> Iterator[str]:
    """Yield the text of each page, annotation and form of a PDF, within the limits."""
    deadline = time.thread_time() + MAX_PDF_SECONDS

    def check_time(*_: object) -> None:
        if time.thread_time() > deadline:
            raise _OverLimit

    if len(reader.pages) > MAX_PAGES:
        raise _OverLimit
    if not reader.pages:
        raise ValueError("it has no page")
    for page in reader.pages:
        check_time()
        yield page.extract_text(visitor_operand_before=check_time)
        # A form's values, and text that was typed onto a page, are not in the page's content.
        annotations = (each.get_object() for each in page.annotations or ())
        yield from dict.fromkeys(filter(None, map(_annotation_text, filter(None, annotations))))
    if reader.root_object.get("/NeedsRendering") and (data := (reader.xfa or {}).get("datasets")):
        yield decoded(data)


def _annotation_text(annotation: Any) -> str | None:
    """Return a PDF's note or filled-in form field as one line of text."""
    if annotation.get("/Subtype") in _NOTES and annotation.get("/Contents"):
        return f"Note: {annotation['/Contents']}"
    if annotation.get("/Subtype") != "/Widget" or not (value := annotation.get_inherited("/V")):
        return None
    label = annotation.get_inherited("/TU") or annotation.get_inherited("/T") or "Field"
    value = value.get_object()
    if annotation.get_inherited("/FT") == "/Sig":
        return f"{label}: signed"
    if annotation.get_inherited("/FT") == "/Btn":
        return f"{label}: {str(value).removeprefix('/')}"
    if hasattr(value, "get_data"):
        return f"{label}: {decoded(value.get_data())}"
    # A list stores a code for each choice, and shows a text.
    options = annotation.get_inherited("/Opt") or ()
    shown = {str(option[0]): str(option[1]) for option in options if isinstance(option, list)}
    chosen = map(str, value if isinstance(value, list) else [value])
    return f"{label}: {', '.join(shown.get(each, each) for each in chosen)}"
