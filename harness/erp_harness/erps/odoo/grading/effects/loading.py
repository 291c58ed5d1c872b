"""Reads the rows around a piece of work: the rest of its documents, and what they point to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, table_of
from erp_harness.core.reader import Capability, Reader
from erp_harness.erps.odoo.grading.effects.records import (
    LINES,
    TAX_LINKS,
    UNIT_SIZES,
    name_set,
    text_of,
)
from erp_harness.erps.odoo.versions import Version, version_of
from erp_harness.grading.effects.rows import Row, Rows
from erp_harness.grading.effects.rules import Links
from erp_harness.grading.effects.summary import FieldInfo

_ONWARD = ("product_tmpl_id", "uom_id", "commercial_partner_id", "partner_id", "product_id")
"""The columns that are followed from a record that is itself only pointed to."""
_KEPT = frozenset(_ONWARD) | name_set(
    """id name x_name complete_name login acc_number ref code code_store default_code street city
    country_id state type move_type account_type reconcile amount factor usage user_id order_id
    sale_discount_product_id specific_property_product_pricelist property_payment_term_id
    property_supplier_payment_term_id property_account_position_id property_purchase_currency_id
    payment_term_id combination_indices auto_apply currency_id"""
)
"""What is read of such a record. It leaves out secrets and files."""
_ROWS = "SELECT '{}' AS tab, to_jsonb(r) AS row FROM ({}) r"
_MAIN_COMPANY = 1
_NAMED_PRODUCTS = """SELECT p.id FROM product_product p
    JOIN product_template t ON t.id = p.product_tmpl_id
    WHERE p.active AND (strpos($1, lower(t.name->>'en_US')) > 0
        OR strpos($1, lower(nullif(p.default_code, ''))) > 0) LIMIT 1000"""
_Fields = dict[str, dict[str, FieldInfo]]
_SCHEMAS: dict[str, tuple[_Fields, dict[str, str]]] = {}
"""By template, the fields and the label of each table."""


async def load(reader: Reader, changes: Sequence[Change], links: Links) -> Rows:
    """Return the changed rows, with the rest of their documents and the rows they point to."""
    rows = Rows.of(changes, reader.facts.today, reader.facts.timezone)
    if not changes or Capability.SQL not in reader.facts.capabilities:
        return rows
    template, one_per_table = reader.facts.template or "", {c.table: c for c in changes}.values()
    fields, labels = _SCHEMAS.get(template, ({}, {}))
    if not (template and fields and all(_is_known(each, fields) for each in one_per_table)):
        tables = await reader.sql(_sql_file("fields"))
        fields = {
            t["tab"]: {name: FieldInfo(*f) for name, f in t["fields"].items()} for t in tables
        }
        labels = {t["tab"]: t["label"] for t in tables}
        _SCHEMAS[template] = fields, labels
    rows.labels = labels | rows.labels
    loader = _Loader(reader, rows, fields, links)
    await loader.documents(changes)
    await loader.references(changes)
    _add_unit_sizes(rows, version_of(reader.facts))
    for table in {*rows.before.tables, *rows.after.tables}:
        rows.fields[table] = dict(fields.get(table, {}))
    return rows


def _add_unit_sizes(rows: Rows, version: Version) -> None:
    for state in (rows.before, rows.after):
        for unit in state.rows("uom_uom"):
            if factor := unit.get("factor"):
                state.put(UNIT_SIZES, {"id": unit["id"], "size": factor**version.unit_factor_power})


def _is_known(change: Change, fields: _Fields) -> bool:
    """Whether the change's table and columns are known. A set-up may have added some."""
    if not change.model or change.table != table_of(change.model):
        return True
    if change.table not in fields:
        return not change.table.startswith("x_")
    return fields[change.table].keys() >= (change.after or {}).keys()


def _sql_file(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


@dataclass
class _Loader:
    """Adds to `rows` the unchanged rows that the effects and the findings need."""

    reader: Reader
    rows: Rows
    fields: Mapping[str, Mapping[str, FieldInfo]]
    links: Links
    _selects: list[str] = field(default_factory=list)
    _arguments: list[Json] = field(default_factory=list)

    def _ids(self, ids: Iterable[Json]) -> str:
        """Add the ids as an argument of the next query, and return the SQL that lists them."""
        self._arguments.append(sorted(ids))
        return f"(SELECT unnest(${len(self._arguments)}::bigint[]))"

    def _select(self, table: str, condition: str, columns: str = "*") -> None:
        self._selects.append(
            _ROWS.format(table, f'SELECT {columns} FROM "{table}" WHERE {condition}')
        )

    async def _run(self) -> list[tuple[str, Row]]:
        """Run the collected selects in one round trip, and add their rows."""
        query, arguments = " UNION ALL ".join(self._selects), self._arguments
        self._selects, self._arguments = [], []
        found = await self.reader.sql(query, *arguments) if query else []
        for each in found:
            self.rows.add(each["tab"], each["row"])
        return [(each["tab"], each["row"]) for each in found]

    async def documents(self, changes: Sequence[Change]) -> None:
        """Reads the whole of each document of which any part changed."""
        touched = self._touched(changes)
        for table, ids in touched.items():
            if missing := {key for key in ids if not self.rows.latest(table, key)}:
                self._select(table, f"id IN {self._ids(missing)}")
        for table, (column, document) in LINES.items():
            if table not in self.fields or not (touched.get(table) or touched.get(document)):
                continue
            under = f"{column} IN {self._ids(touched.get(document, ()))}"
            known = self._ids(touched.get(table, ()))
            self._select(table, f"{under} AND id NOT IN {known}")
            if table in TAX_LINKS:
                link, line = TAX_LINKS[table]
                lines = f"SELECT id FROM {table} WHERE {under} UNION {known}"
                self._select(link, f"{line} IN ({lines})")
        if touched.get("account_move"):
            self._selects.append(_ROWS.format("outstanding", _sql_file("outstanding")))
        await self._run()

    def _touched(self, changes: Sequence[Change]) -> dict[str, set[Json]]:
        """Return by table the ids of the documents and lines of which any part changed."""
        touched: defaultdict[str, set[Json]] = defaultdict(set)
        lines = {link: (table, line) for table, (link, line) in TAX_LINKS.items()}
        tables = {*LINES, *(document for _, document in LINES.values())}
        for change in changes:
            for row in filter(None, (change.before, change.after)):
                if change.table == "account_bank_statement_line":
                    touched["account_move"].add(row["move_id"])
                elif change.table == "account_move" and row.get("statement_line_id"):
                    touched["account_bank_statement_line"].add(row["statement_line_id"])
                if change.table in lines:
                    table, line = lines[change.table]
                    touched[table].add(row[line])
                elif change.table in tables:
                    touched[change.table].add(row["id"])
                if change.table in LINES and row.get(LINES[change.table][0]):
                    column, document = LINES[change.table]
                    touched[document].add(row[column])
        return dict(touched)

    async def references(self, changes: Sequence[Change]) -> None:
        """Read the records that the loaded rows point to, and some that those point to."""
        states, latest = (self.rows.before, self.rows.after), self.rows.latest
        found = [(t, row) for state in states for t in list(state.tables) for row in state.rows(t)]
        wanted = {each for table, row in found for each in self._targets(table, row)}
        wanted |= {("product_product", key) for key in await self._named_products(changes)}
        if "res_partner" in self.rows.after.tables:
            wanted.add(("res_company", _MAIN_COMPANY))
        asked: set[tuple[str, Json]] = set()
        while wanted := {w for w in wanted - asked if w[0] in self.fields and not latest(*w)}:
            asked |= wanted
            for table in sorted({table for table, _ in wanted}):
                ids = [key for of, key in wanted if of == table]
                columns = ", ".join(f'"{c}"' for c in sorted(_KEPT & self.fields[table].keys()))
                self._select(table, f"id IN {self._ids(ids)}", columns)
            wanted = set()
            for table, row in await self._run():
                onward = {c: row[c] for c in (*_ONWARD, "order_id") if c in row}
                onward |= {"currency_id": row["currency_id"]} if table == "res_company" else {}
                wanted.update(self._targets(table, onward))

    def _targets(self, table: str, row: Row) -> Iterator[tuple[str, Json]]:
        """Yield the table and id of each record that the row points to."""
        fields, ends = self.fields.get(table, {}), self.links.get(table, {})
        for column, value in row.items():
            if not value or column in ("create_uid", "write_uid"):
                continue
            about = fields.get(column)
            target = ends[column][0] if column in ends else about and about.relation
            if column == "res_id":
                target = table_of(str(row.get("res_model") or row.get("model")))
            elif column == "analytic_distribution":
                keys = [key for joined in value for key in joined.split(",") if key.isdecimal()]
                yield from (("account_analytic_account", int(key)) for key in keys)
            keys = list(value.values()) if isinstance(value, Mapping) else [value]
            yield from ((target, key) for key in keys if target and type(key) is int)

    async def _named_products(self, changes: Sequence[Change]) -> list[Json]:
        """Return the ids of the products that the changed lines' descriptions name."""
        texts = {
            text_of(change.after.get("name")).lower()[:300]
            for change in changes
            if change.table in TAX_LINKS and change.after and change.after.get("product_id")
            if change.after.get("name") != (change.before or {}).get("name")
        }
        if not texts:
            return []
        joined = "\n".join(sorted(texts)[:200])
        return [row["id"] for row in await self.reader.sql(_NAMED_PRODUCTS, joined)]
