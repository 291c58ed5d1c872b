"""Documents as PDFs, each in its sender's layout and spelling of dates and numbers."""

import io
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

_ENGLISH = "Invoice|No.|Date|Due|Description|Qty|Unit price|Amount|Subtotal|Tax|Total"
_STATEMENT = "Statement|No.|Issued|Pay by|Service|Units|Rate|Charge|Charges|Tax|Amount due"
_BRITISH = (
    "Tax invoice|Our ref|Tax point|Payment due|Details|Qty|Each|Net|Net total|Tax|Total to pay"
)
_GERMAN = (
    "Rechnung|Nr.|Datum|Fällig am|Bezeichnung|Menge|Einzelpreis|Betrag|Netto|USt.|Gesamtbetrag"
)
_FRENCH = "Facture|N°|Date|Échéance|Désignation|Qté|P.U. HT|Montant|Total HT|TVA|Net à payer"


@dataclass(frozen=True)
class Style:
    words: str
    font: str
    dates: str
    marks: str
    """Between thousands, and before the cents."""
    layout: str
    page: tuple = LETTER


STYLES = {
    "table": Style(_ENGLISH, "Helvetica", "%m/%d/%Y", ",.", "columns"),
    "plain": Style(_ENGLISH, "Courier", "%m/%d/%y", ",.", "slip"),
    "letter": Style(_ENGLISH, "Times-Roman", "%B %d, %Y", ",.", "letter"),
    "statement": Style(_STATEMENT, "Helvetica", "%Y-%m-%d", ",.", "total first"),
    "british": Style(_BRITISH, "Times-Roman", "%d %b %Y", ",.", "columns", A4),
    "german": Style(_GERMAN, "Helvetica", "%d.%m.%Y", ".,", "columns", A4),
    "french": Style(_FRENCH, "Times-Roman", "%d/%m/%Y", " ,", "columns", A4),
}


def _cents(amount):
    return Decimal(f"{amount:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass(frozen=True)
class Line:
    text: str
    quantity: float
    price: float | None = None
    tax: float = 0
    discount: float = 0

    @property
    def amount(self):
        return self.quantity * self.price * (100 - self.discount) / 100


@dataclass
class Document:
    sender: object
    style: str
    number: str
    day: date
    lines: list
    currency: str = "USD"
    title: str = ""
    due: date | None = None
    remarks: list = field(default_factory=list)
    to: str = "Larkspur Office Works, 400 Foundry Road, Columbus OH 43215"
    scanned: bool = False

    @property
    def file_name(self):
        stem = "".join(each if each.isalnum() else "_" for each in self.number)
        return f"Scan_{self.day:%Y%m%d}.pdf" if self.scanned else f"{stem}.pdf"

    @property
    def priced(self):
        return self.lines[0].price is not None

    @property
    def net(self):
        return _cents(sum(line.amount for line in self.lines))

    @property
    def taxes(self):
        bases = defaultdict(float)
        for line in self.lines:
            bases[line.tax] += line.amount
        return {rate: _cents(base * rate / 100) for rate, base in bases.items() if rate}

    @property
    def total(self):
        return self.net + sum(self.taxes.values())

    @property
    def printed(self):
        total = float(self.total) if self.priced else None
        return {"file": self.file_name, "number": self.number, "date": self.day, "total": total}

    def pdf(self):
        style = STYLES[self.style]
        canvas = Canvas(file := io.BytesIO(), style.page, invariant=True)
        canvas.setTitle("")
        cells = [
            (x, 60 + 17 * number, text)
            for number, row in enumerate(self._rows(style))
            for x, text in row.items()
        ]
        if self.scanned:
            canvas.drawImage(_scan(cells, style.page), 0, 0, *style.page)
        else:
            for x, y, text in cells:
                canvas.setFont(style.font, 15 if y == 60 else 10)
                draw = canvas.drawString if x > 0 else canvas.drawRightString
                draw(abs(x), style.page[1] - y, text)
        canvas.save()
        return file.getvalue()

    def _money(self, amount):
        marks = str.maketrans(",.", STYLES[self.style].marks)
        return f"{_cents(amount):,}".translate(marks)

    def _rows(self, style):
        """Each row maps a position to its text. At a negative position, the text ends."""
        title, number, day, due, *heads, net, tax, total = style.words.split("|")
        facts = [
            f"{self.title or title} {number} {self.number}",
            f"{day}: {self.day:{style.dates}}",
        ]
        facts += [f"{due}: {self.due:{style.dates}}"] if self.due else []
        sender = self.sender
        rows = [{50: sender.name}, {50: f"{sender.street}, {sender.city}"}, {50: sender.email}, {}]
        rows += [
            {50: self.to},
            {},
            *({50 if self.style == "plain" else -545: f} for f in facts),
            {},
        ]
        sums = []
        if self.priced:
            amount = self._money(self.total)
            amount = f"${amount}" if self.currency == "USD" else f"{amount} {self.currency}"
            sums = [{-450: net, -545: self._money(self.net)}]
            sums += [{-450: f"{tax} {r:g}%", -545: self._money(t)} for r, t in self.taxes.items()]
            sums += [{-450: total, -545: amount}]
        lines = self._line_rows(style, heads)
        rows += [*sums, {}, *lines] if style.layout == "total first" else [*lines, {}, *sums]
        return [*rows, {}, *({50: text} for text in [*self.remarks, "Test data"])]

    def _line_rows(self, style, heads):
        rows = {
            "letter": [{50: "We ask you to settle the following."}],
            "slip": [{50: "-" * 82}],
        }.get(style.layout, [dict(zip((50, -370, -450, -545), heads, strict=True))])
        if not self.priced:
            return [{50: line.text, -370: f"{line.quantity:g}"} for line in self.lines]
        for line in self.lines:
            text = line.text + (f", less {line.discount:g}%" if line.discount else "")
            text += f" ({line.tax:g}%)" if len({each.tax for each in self.lines}) > 1 else ""
            quantity, price = f"{line.quantity:g}", self._money(line.price)
            row = {
                "letter": {50: text if line.quantity == 1 else f"{text}: {quantity} at {price}"},
                "slip": {50: f"{quantity} x {text} @ {price}"},
            }.get(style.layout, {50: text, -370: quantity, -450: price})
            rows.append(row | {-545: self._money(line.amount)})
        return rows


def _scan(cells, page):
    image = Image.new("L", (int(page[0] * 2), int(page[1] * 2)), 245)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    for x, y, text in cells:
        draw.text((abs(x) * 2, y * 2), text, 30, font, "ls" if x > 0 else "rs")
    return ImageReader(image.rotate(0.7, Image.Resampling.BILINEAR, fillcolor=245))
