"""Reads the rows around a piece of work: the rest of its documents, and what they point to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, table_of
from erp_harness.core.reader import Capability, Reader
from erp_harness.erps.odoo.grading.effects.records import LINES, TAX_LINKS, text_of
from erp_harness.grading.effects.rows import Row, Rows
from erp_harness.grading.effects.rules import Links
from erp_harness.grading.effects.summary import FieldInfo

_ONWARD = ("product_tmpl_id", "uom_id", "commercial_partner_id", "partner_id", "product_id")
"""The columns that are followed from a record that is itself only pointed to."""
_KEPT = frozenset(
    {
        *("id", "name", "x_name", "complete_name", "login", "acc_number", "ref", "code"),
        *("code_store", "default_code", "street", "city", "country_id", "state", "type"),
        *("move_type", "account_type", "reconcile", "amount", "factor", "usage"),
        *("sale_discount_product_id", "specific_property_product_pricelist"),
        *("property_payment_term_id", "property_supplier_payment_term_id"),
        *("property_account_position_id", "property_purchase_currency_id", "user_id"),
        *("payment_term_id", "order_id", "combination_indices", *_ONWARD),
    }
)
"""What is read of such a record. It leaves out secrets and files."""
_MAIN_COMPANY = 1
_MOST_DESCRIPTIONS = 200
_NAMED_PRODUCTS = """SELECT p.id FROM product_product p
    JOIN product_template t ON t.id = p.product_tmpl_id
    WHERE p.active AND (strpos($1, lower(t.name->>'en_US')) > 0
        OR strpos($1, lower(nullif(p.default_code, ''))) > 0) LIMIT 1000"""


@dataclass
class _TableFields:
    """The fields and the label of each of the database's tables."""

    fields: dict[str, dict[str, FieldInfo]]
    labels: dict[str, str]

    def knows(self, change: Change) -> bool:
        """Whether the change's table and columns are known. A set-up may have added some."""
        if not change.model or change.table != table_of(change.model):
            return True
        known = self.fields.get(change.table)
        if known is None:
            return not change.table.startswith("x_")
        return known.keys() >= (change.after or {}).keys()


_SCHEMAS: dict[str, _TableFields] = {}
"""By template."""


async def load(reader: Reader, changes: Sequence[Change], links: Links) -> Rows:
    """Return the changed rows, with the rest of their documents and the rows they point to."""
    rows = Rows.of(changes, reader.facts.today, reader.facts.timezone)
    if not changes or Capability.SQL not in reader.facts.capabilities:
        return rows
    schema = await _table_fields(reader, changes)
    rows.labels = schema.labels | rows.labels
    loader = _Loader(reader, rows, schema.fields, links)
    await loader.documents(changes)
    await loader.references(changes)
    for table in {*rows.before.tables, *rows.after.tables}:
        rows.fields[table] = dict(schema.fields.get(table, {}))
    return rows


async def _table_fields(reader: Reader, changes: Sequence[Change]) -> _TableFields:
    """Return the template's cached fields, or read them again if a change has unknown ones."""
    template = reader.facts.template or ""
    known = _SCHEMAS.get(template) if template else None
    if known is None or not all(map(known.knows, {c.table: c for c in changes}.values())):
        tables = await reader.sql(_sql_file("fields"))
        known = _SCHEMAS[template] = _TableFields(
            {t["tab"]: {name: FieldInfo(*f) for name, f in t["fields"].items()} for t in tables},
            {t["tab"]: t["label"] for t in tables},
        )
    return known


def _sql_file(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


@dataclass
class _UnionQuery:
    """Collects several SELECTs, and runs them in one round trip."""

    parts: list[str] = field(default_factory=list)
    arguments: list[Json] = field(default_factory=list)

    def ids(self, ids: Iterable[Json]) -> str:
        """Add the ids as an argument, and return the SQL that lists them."""
        self.arguments.append(sorted(ids))
        return f"(SELECT unnest(${len(self.arguments)}::bigint[]))"

    def select(self, table: str, condition: str, columns: str = "*") -> None:
        rows = f'SELECT {columns} FROM "{table}" WHERE {condition}'
        self.add(table, rows)

    def add(self, table: str, query: str) -> None:
        self.parts.append(f"SELECT '{table}' AS tab, to_jsonb(r) AS row FROM ({query}) r")

    async def run(self, reader: Reader) -> list[tuple[str, Row]]:
        if not self.parts:
            return []
        found = await reader.sql(" UNION ALL ".join(self.parts), *self.arguments)
        return [(each["tab"], each["row"]) for each in found]


@dataclass
class _Loader:
    """Adds to `rows` the unchanged rows that the effects and the findings need."""

    reader: Reader
    rows: Rows
    fields: Mapping[str, Mapping[str, FieldInfo]]
    links: Links

    async def documents(self, changes: Sequence[Change]) -> None:
        """Reads the whole of each document of which any part changed."""
        query, touched = _UnionQuery(), self._touched(changes)
        for table, ids in touched.items():
            if missing := {key for key in ids if not self.rows.latest(table, key)}:
                query.select(table, f"id IN {query.ids(missing)}")
        for table, (column, document) in LINES.items():
            if table not in self.fields or not (touched.get(table) or touched.get(document)):
                continue
            under = f"{column} IN {query.ids(touched.get(document, ()))}"
            known = query.ids(touched.get(table, ()))
            query.select(table, f"{under} AND id NOT IN {known}")
            if table in TAX_LINKS:
                link, line = TAX_LINKS[table]
                lines = f"SELECT id FROM {table} WHERE {under} UNION {known}"
                query.select(link, f"{line} IN ({lines})")
        if touched.get("account_move"):
            query.add("outstanding", _sql_file("outstanding"))
        for table, row in await query.run(self.reader):
            self.rows.add(table, row)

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
        states = (self.rows.before, self.rows.after)
        found = [(t, row) for state in states for t in list(state.tables) for row in state.rows(t)]
        wanted = {each for table, row in found for each in self._targets(table, row)}
        wanted |= {("product_product", key) for key in await self._named_products(changes)}
        if "res_partner" in self.rows.after.tables:
            wanted.add(("res_company", _MAIN_COMPANY))
        asked: set[tuple[str, Json]] = set()
        while wanted := {each for each in wanted - asked if self._is_unloaded(*each)}:
            asked |= wanted
            by_table: defaultdict[str, list[Json]] = defaultdict(list)
            for table, key in wanted:
                by_table[table].append(key)
            query = _UnionQuery()
            for table, ids in sorted(by_table.items()):
                columns = ", ".join(f'"{c}"' for c in sorted(_KEPT & self.fields[table].keys()))
                query.select(table, f"id IN {query.ids(ids)}", columns)
            wanted = set()
            for table, row in await query.run(self.reader):
                self.rows.add(table, row)
                onward = {c: row[c] for c in (*_ONWARD, "order_id") if c in row}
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
        joined = "\n".join(sorted(texts)[:_MOST_DESCRIPTIONS])
        return [row["id"] for row in await self.reader.sql(_NAMED_PRODUCTS, joined)]

    def _is_unloaded(self, table: str, key: Json) -> bool:
        return table in self.fields and not self.rows.latest(table, key)
