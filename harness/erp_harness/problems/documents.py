"""The files that an agent is given with a problem."""

import io
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from xml.sax.saxutils import escape

from erp_harness.core.errors import BadInput
from erp_harness.problems.problem import Problem

_APPROVAL = Path(__file__).with_name("approval.txt").read_text("utf-8")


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
