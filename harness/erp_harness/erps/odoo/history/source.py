"""The document that a piece of work began with, and which values it shows."""

import base64
import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath

from erp_harness.erps.odoo.grading.effects.records import name_set
from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.grading.effects.instructions import holds, words
from erp_harness.grading.english.tokens import Token, tokens
from erp_harness.problems.documents import Unreadable, document_text
from erp_harness.problems.files import MAX_DOCUMENT_BYTES

_LEGAL_FORMS = name_set(
    "ab ag and as bv co company corp corporation gmbh inc kg llc llp ltd limited nv oy plc pty sa "
    "sarl sas sl spa srl the"
)
_MOST_FILES = 10
_EITHER_READING_DAYS = 92


@dataclass(frozen=True)
class Source:
    name: str
    content: str | bytes
    """A file's bytes, or text that was written from the clerk's record."""
    text: str
    checksum: str = ""

    @classmethod
    def written(cls, name: str, *paragraphs: str | bool | None) -> "Source":
        text = "\n".join(each for each in paragraphs if isinstance(each, str)) + "\n"
        return cls(name, text, text)

    def shows(self, text: object) -> bool:
        """Whether it has these words in this order, whatever their case and punctuation."""
        return isinstance(text, str) and bool(words(text)) and holds(self.text, text)

    def shows_most_of(self, text: str) -> bool:
        wanted = set(words(text))
        return bool(wanted) and len(wanted & self._words) >= 0.6 * len(wanted)

    def shows_number(self, number: float) -> bool:
        return round(abs(number), 4) in self._numbers

    def shows_total(self, total: float) -> bool:
        """Whether it has this amount, and not as a part of a larger one, such as one with tax."""
        total = abs(total)
        shown = _values(each for each in self._tokens if re.search(r"[.,]\d\d(?!\d)", each.text))
        is_part = any(each and round(total + each, 4) in shown for each in shown)
        return self.shows_number(total) and not is_part

    def shows_day(self, day: str, latest: date = date.max) -> bool:
        """Whether it has this date, and not as `03/04` where the other reading is as plausible."""
        wanted = date.fromisoformat(day[:10])

        def is_plausible(other: date) -> bool:
            return other <= latest and 0 < abs((other - wanted).days) <= _EITHER_READING_DAYS

        readings = (token.days for token in self._tokens if wanted in token.days)
        return any(not any(map(is_plausible, days)) for days in readings)

    def shows_partner(self, partner: Row) -> bool:
        name = " ".join(word for word in words(partner["name"] or "") if word not in _LEGAL_FORMS)
        without_forms = " ".join(word for word in words(self.text) if word not in _LEGAL_FORMS)
        return (bool(name) and holds(without_forms, name)) or self.shows(partner.get("vat"))

    def shows_product(self, product: Row) -> bool:
        return any(self.shows(product[name]) for name in ("default_code", "barcode", "name"))

    @cached_property
    def _words(self) -> set[str]:
        return set(words(self.text))

    @cached_property
    def _tokens(self) -> list[Token]:
        # Each word is also read alone, since two columns such as `2 400.00` look like one number.
        readings = [self.text, self.text.replace(" ", "\n")]
        if self.name.lower().endswith(".csv"):
            with suppress(csv.Error):
                readings += ["\n".join(row) for row in csv.reader(self.text.splitlines())]
        return [token for each in readings for token in tokens(each)]

    @cached_property
    def _numbers(self) -> set[float]:
        return _values(self._tokens)


def _values(found: Iterable[Token]) -> set[float]:
    return {round(abs(float(number)), 4) for each in found for number in each.numbers}


async def attached_files(state: State, model: str, id: int) -> list[Row]:
    """Return the files on a record, oldest first, without those that Odoo keeps in its fields."""
    on_record = [["res_model", "=", model], ["res_id", "=", id], ["type", "=", "binary"]]
    names = ("name", "file_size", "checksum")
    return await state.search("ir.attachment", on_record, *names, limit=_MOST_FILES)


async def readable(state: State, files: Iterable[Row], own_number: str) -> list[Source]:
    """Return the files that hold text. One that shows the record's own number is a printout."""
    found = []
    for file in files:
        if not 0 < file["file_size"] <= MAX_DOCUMENT_BYTES:
            continue
        (row,) = await state.reader.read(
            "ir.attachment",
            "read",
            [file["id"]],
            ["datas"],
            context={"allowed_company_ids": list(state.companies)},
        )
        name, content = _file_name(file["name"]), base64.b64decode(row["datas"] or "")
        try:
            source = Source(name, content, document_text(name, content), file["checksum"])
        except Unreadable:
            continue
        if re.search(r"\d", source.text) and not source.shows(own_number):
            found.append(source)
    return found


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write a table for a document, with a blank line around it."""
    lines = (" | ".join(" ".join(str(cell).split()) for cell in row) for row in (header, *rows))
    return "\n" + "\n".join(lines) + "\n"


def money(amount: float) -> str:
    """Write an amount or a price with two decimals, or with all that it has."""
    return (
        f"{amount:,.2f}" if round(amount, 2) == round(amount, 6) else f"{amount:,.6f}".rstrip("0")
    )


def _file_name(name: str) -> str:
    """Return a name that is safe on any file system, and that the harness does not use itself."""
    path = PurePosixPath(re.sub(r"[^\w.-]+", "_", name).strip("._") or "document")
    stem = "document" if path.stem.lower() in ("problem", "erp_config", "answer") else path.stem
    return f"{stem[:60]}{path.suffix[:10]}"
