"""The played history is what its truth says, as read from the two backups themselves."""

import io
import re
import zipfile
from datetime import date

import pytest
from pypdf import PdfReader

from support.company_history import make_backups

pytestmark = [pytest.mark.odoo, pytest.mark.long]

FINISHED = {"posted", "sale", "purchase", "done", "paid", "in_process"}
KINDS = {"bill", "order", "delivery", "invoice", "receipt", "payment", "bank_line", "credit_note"}
_COPY = re.compile(r"^COPY public\.(\w+) \((.*?)\) FROM stdin;\n((?s:.*?))^\\\.$", re.MULTILINE)


def read_tables(backup):
    """Each table's rows by their id, with the values as the dump spells them."""
    with zipfile.ZipFile(backup) as archive:
        dump = archive.read("dump.sql").decode()
    tables = {}
    for table, columns, text in _COPY.findall(dump):
        names = columns.replace('"', "").split(", ")
        rows = (dict(zip(names, row.split("\t"), strict=True)) for row in text.split("\n")[:-1])
        tables[table] = {int(row["id"]): row for row in rows if "id" in row}
    return tables


def assert_work_is_stored(piece, later):
    row = later[piece["model"].replace(".", "_")][piece["id"]]
    entry = later["account_move"][int(row["move_id"])] if piece["kind"] == "bank_line" else row
    assert entry["name"] == piece["number"]
    if piece["amount"] is not None:
        assert float(row.get("amount_total") or row["amount"]) == pytest.approx(piece["amount"])
    if piece["partner"]:
        assert later["res_partner"][piece["partner_id"]]["name"] == piece["partner"]
    if not {"posted later", "quotation first"} & set(piece["labels"]):
        stamped = row.get("date_done") or row["create_date"]
        waited = date.fromisoformat(piece["day"]) - date.fromisoformat(stamped[:10])
        # A bank line may be reconciled on the next working day.
        assert 0 <= waited.days <= (4 if piece["kind"] == "bank_line" else 0), piece


def assert_document_is_attached(piece, later, backup):
    owner = (piece["model"], str(piece["id"]), piece["printed"]["file"])
    files = later["ir_attachment"].values()
    [file] = [row for row in files if (row["res_model"], row["res_id"], row["name"]) == owner]
    with zipfile.ZipFile(backup) as archive:
        content = archive.read(f"filestore/{file['store_fname']}")
    text = PdfReader(io.BytesIO(content)).pages[0].extract_text()
    assert (piece["printed"]["number"] in text) != ("scan without text" in piece["labels"])
    if piece["amount"] and not {"reversed later", "clerk's mistake"} & set(piece["labels"]):
        assert piece["printed"]["total"] == piece["amount"]


def finished(tables):
    """Invoices, bills, orders, transfers and payments that are done, and bank lines."""
    models = ("account.move", "sale.order", "purchase.order", "stock.picking", "account.payment")
    return {
        (model, number)
        for model in models
        for number, row in tables[model.replace(".", "_")].items()
        if row["state"] in FINISHED and row.get("move_type") != "entry"
    } | {("account.bank.statement.line", n) for n in tables["account_bank_statement_line"]}


def assert_truth_matches(history):
    earlier, later = read_tables(history.earlier), read_tables(history.later)
    work = history.truth["work"]
    assert {piece["kind"] for piece in work} >= KINDS
    listed = {
        (piece["model"], piece["id"])
        for piece in work
        if piece["kind"] != "reclassification" and "cancelled later" not in piece["labels"]
    }
    assert listed == finished(later) - finished(earlier)
    for piece in work:
        assert_work_is_stored(piece, later)
        if piece["printed"] and "no attachment" not in piece["labels"]:
            assert_document_is_attached(piece, later, history.later)
    locks = [tables["res_company"][1]["fiscalyear_lock_date"] for tables in (earlier, later)]
    assert locks == ["2026-02-28", "2026-05-31"]
    assert max(row["create_date"] for row in earlier["mail_message"].values()) < "2026-04"
    for invoice in history.work("invoice"):
        assert later["account_move"][invoice["id"]]["inalterable_hash"] != r"\N"
    for bill in history.work("bill"):
        assert int(later["account_move"][bill["id"]]["cost_centre_id"]) in later["test_cost_centre"]


async def test_the_small_history_is_what_its_truth_says(runtime_options, tmp_path):
    assert_truth_matches(await make_backups(runtime_options, tmp_path, "small"))
