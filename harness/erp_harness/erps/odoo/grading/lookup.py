"""Reads Odoo's records, with all their paths, in one call."""

from collections.abc import Awaitable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from erp_harness.core.calls import Call, CallError, Json, Reply
from erp_harness.core.changes import table_of
from erp_harness.core.errors import BadInput, ERPError
from erp_harness.core.reader import Reader, Record, Schema
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.odoo.client.entities import OdooEntities
from erp_harness.erps.odoo.grading.companies import (
    Company,
    CompanyReader,
    CompanySearch,
    companies_of,
)
from erp_harness.erps.odoo.grading.effects.records import SIDE_EFFECTS, STAMPS, TEXT_LINES
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.grading.changes.text_formats import DAY
from erp_harness.grading.checks.matching import NAMES, FoundValue, Shape, is_comparison, is_record
from erp_harness.grading.lookup import MOST_RECORDS, Lookup, SearchResult, Wanted
from erp_harness.grading.shared_reads import SharedReads
from erp_harness.problems.playing import resolve
from erp_harness.problems.step_syntax import references
from erp_harness.problems.steps import FIXTURE_MODULE, Records

_Asked = Sequence[tuple[str, Json]]
"""The paths below a field, each with its expected value."""
_ATTRIBUTES = ["type", "relation", "selection", "digits", "store", "searchable"]
_TEXT_TYPES = {"phone": "phone", "email": "email", "acc_number": "account"}
_SCHEMAS: dict[str, dict[str, dict[str, Json]]] = {}
"""By template and model."""


class OdooLookup(Lookup):
    """Finds and reads Odoo's records for checks, and refuses unknown fields and values."""

    verbs = ODOO_VERBS
    _companies: Sequence[Company] = ()
    """All of them, once `in_company` has found several."""
    _chosen: Company | None = None

    async def in_company(self, company: str | int | None) -> Lookup:
        companies = await companies_of(self._reader)
        chosen = None if company is None else await self._company(company, companies)
        if len(companies) < 2:
            return self
        lookup = OdooLookup(CompanyReader(self._reader, chosen or companies[0], *companies))
        lookup._companies, lookup._chosen = companies, chosen
        lookup.company = chosen.id if chosen else None
        return lookup

    def company_names(self) -> dict[int, str]:
        return {company.id: company.name for company in self._companies}

    async def _company(self, given: str | int, companies: Sequence[Company]) -> Company:
        """Return the company that a `$name`, a name or an id stands for."""
        value = await self.resolve(given, keep_records=True)
        if isinstance(value, Records) and value.model == "res.company" and len(value) == 1:
            value = value.ids[0] if value.ids else None
        for company in companies:
            if value in (company.id, company.name):
                return company
        names = ", ".join(f'"{company.name}"' for company in companies)
        raise BadInput(f'`company` is "{given}", and must be one of these companies: {names}.')

    @property
    def _searcher(self) -> Reader:
        """The reader for searches, which sees no other company than a chosen one."""
        return CompanyReader(self._reader, self._chosen) if self._chosen else self._reader

    async def find(self, model: str | None, reference: str | int) -> Record:
        """Find the one record that an id, a name or an external id refers to."""
        if model is None and "." not in str(reference):
            return await super().find(model, reference)
        if model is None:
            found = await self.resolve(f"$ref({reference})", keep_records=True)
            return Record(model=found.model, id=found.ids[0])
        try:
            return Record(model=model, id=await OdooEntities(self._send).resolve(model, reference))
        except ERPError as error:
            raise BadInput(str(error)) from None

    async def one(self, record: Record, wanted: Wanted) -> SearchResult:
        model, shape = record.model, await self._shape(record.model, wanted)
        archived = (
            [["active", "in", [True, False]]] if "active" in await self._fields(model) else []
        )

        def read(ids: list[Json]) -> Awaitable[SearchResult]:
            return self._read(model, [["id", "in", ids], *archived], shape)

        if not isinstance(self._reader, SharedReads):
            return await read([record.id])
        found = await self._reader.batched([model, shape], [record.id], read)
        return found | {"rows": [row for row in found["rows"] if row["id"] == record.id]}

    async def resolve(self, value: Json, *, keep_records: bool = False) -> Json:
        reader, known = self._reader, {}
        names = {match["name"] for _, match in references(value)} - {None, "today"}
        if isinstance(reader, SharedReads) and (names := names - reader.records.keys()):
            known = await reader.batched(FIXTURE_MODULE, list(names), self._fixture_records)
        known = {name: known[name] for name in names & known.keys()}
        return await resolve(value, reader, self.verbs, keep_records=keep_records, known=known)

    async def _fixture_records(self, names: list[Json]) -> dict[str, Record]:
        where = [["module", "=", FIXTURE_MODULE], ["name", "in", names]]
        fields = ["name", "model", "res_id"]
        rows = await self._reader.read("ir.model.data", "search_read", where, fields)
        return {row["name"]: Record(model=row["model"], id=row["res_id"]) for row in rows}

    async def search(self, model: str, terms: Sequence[Json], wanted: Wanted) -> SearchResult:
        terms = [part for term in terms for part in await self._term(model, term)]
        if "display_type" in await self._fields(model) and "display_type" not in str(terms):
            terms = [["display_type", "not in", list(TEXT_LINES)], *terms]
        return await self._read(model, terms, await self._shape(model, wanted))

    async def existing(self, model: str) -> Json:
        newest = {"order": "id desc", "limit": 1, "context": {"active_test": False}}
        last = await self._reader.read(model, "search", [], **newest)
        return ["id", ">", max(last, default=0)]

    async def stored(self, model: str) -> list[str]:
        return [
            name
            for name, about in (await self._fields(model)).items()
            if about.get("store")
            and about["type"] not in ("binary", "one2many")
            and name not in STAMPS | SIDE_EFFECTS
            and not about.get("relation", "").startswith(("mail.", "ir.attachment"))
        ]

    async def name(self, record: Record) -> str:
        rows = await self._reader.read(record.model, "read", [record.id], ["display_name"])
        return str(rows[0]["display_name"]) if rows else "deleted"

    def table(self, model: str) -> str:
        return table_of(model)

    async def _term(self, model: str, term: Json) -> list[Json]:
        """Validate one search term, and widen a day on a time field to that whole day."""
        if isinstance(term, str):
            return [term]
        path, operator, value = term
        exact = operator in ("=", "!=", "in", "not in")
        shape = await self._shape(model, {path: value if exact else None}, labels=False)
        is_time = FoundValue(None, shape).at(path).shape.get("type") == "datetime"
        if is_time and DAY.fullmatch(str(value)):
            return _whole_day(path, operator, value, self._reader.facts.timezone)
        return [term]

    async def _send(self, call: Call) -> Reply:
        try:
            return Reply(
                await self._searcher.read(call.model, call.method, *call.args, **call.kwargs)
            )
        except BadInput as error:
            return Reply(error=CallError(kind="server", message=str(error)))

    async def _read(self, model: str, terms: Sequence[Json], shape: Shape) -> SearchResult:
        if self._companies and not self._chosen:
            search = CompanySearch(self._reader, self._companies, self._fields, _search_read)
            found = await search.search(model, list(terms), shape)
            rows, read_in = [row for row, _ in found], [company.name for _, company in found]
        else:
            rows = await _search_read(self._searcher, model, list(terms), shape)
            read_in = [self._chosen.name] * len(rows) if self._chosen else []
        if len(rows) > MOST_RECORDS:
            raise BadInput(f"Over {MOST_RECORDS:,} {model} records match. Narrow `where`.")
        return SearchResult(rows=_cleaned(rows, shape), shape=shape, companies=read_in)

    async def _fields(self, model: str, needed: Sequence[str] = ()) -> dict[str, Json]:
        template = self._reader.facts.template
        known = _SCHEMAS.setdefault(template, {}) if template else {}
        return await Schema(self._reader.read, _ATTRIBUTES, known).fields(model, needed)

    async def _shape(self, model: str, wanted: Wanted, labels: bool = True) -> Shape:
        """Return the types along the wanted paths. Refuse unknown fields and selection values."""
        heads: dict[str, list[tuple[str, Json]]] = {}
        for path, expected in wanted.items():
            head, _, rest = path.partition(".")
            heads.setdefault(head, []).append((rest, expected))
        known = await self._fields(model, list(heads))
        always = ["display_name", *({"display_type"} & known.keys())]
        fields = {name: Shape(type="char") for name in always}
        for name, asked in heads.items():
            if name not in known:
                raise BadInput(f'{model} has no field "{name}". {did_you_mean(name, list(known))}')
            about = known[name]
            if about.get("relation"):
                fields[name] = await self._relation_shape(about, asked, labels)
            else:
                fields[name] = _plain_shape(model, name, about, asked, labels)
        return Shape(fields=fields)

    async def _relation_shape(self, about: Json, asked: _Asked, labels: bool) -> Shape:
        inner: dict[str, list[Json]] = {}
        for rest, expected in asked:
            for each in [{rest: expected}] if rest else _operands(expected):
                if isinstance(each, str):
                    each = dict.fromkeys(set(NAMES) & set(await self._fields(about["relation"])))
                if isinstance(each, Mapping) and not is_record(each):
                    for path, value in each.items():
                        inner.setdefault(path, []).append(value)
        if not inner and about["type"] == "many2one":
            return Shape(type="many2one", fields={"display_name": Shape(type="char")})
        return await self._shape(about["relation"], inner, labels) | Shape(type=about["type"])


async def _search_read(
    reader: Reader, model: str, terms: list[Json], shape: Shape
) -> list[dict[str, Json]]:
    options = {"order": "id", "limit": MOST_RECORDS + 1, "context": {"tz": reader.facts.timezone}}
    found = await reader.read(model, "web_search_read", terms, _specification(shape), **options)
    return list(found["records"])


def _whole_day(path: str, operator: str, day: str, timezone: str) -> list[Json]:
    """Return terms that compare a time with a whole local day. Odoo would take its first second."""
    midnight = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(timezone))
    start, end = (f"{(midnight + timedelta(n)).astimezone(UTC):%Y-%m-%d %H:%M:%S}" for n in (0, 1))
    during: list[Json] = ["&", [path, ">=", start], [path, "<", end]]
    if operator in ("=", "!="):
        return during if operator == "=" else ["!", *during]
    after_the_day = {"<=": [path, "<", end], ">": [path, ">=", end]}
    return [after_the_day.get(operator, [path, operator, start])]


def _plain_shape(model: str, name: str, about: Json, asked: _Asked, labels: bool) -> Shape:
    """Return the shape of a field that is no relation. Refuse a value that it cannot have."""
    shape = Shape(type=_TEXT_TYPES.get(name, about["type"]))
    if isinstance(about.get("digits"), list):
        shape["digits"] = about["digits"][1]
    if about["type"] == "selection":
        shape["labels"] = dict(about["selection"])
        known = [*shape["labels"], *(shape["labels"].values() if labels else ())]
        for value in _operands([expected for _, expected in asked]):
            if isinstance(value, str) and value and value not in known:
                choices = ", ".join(shape["labels"])
                raise BadInput(f'{model}.{name} is never "{value}". It is one of: {choices}.')
    if about["type"] not in ("json", "properties") and any(rest for rest, _ in asked):
        raise BadInput(f"{model}.{name} is no relation, so a path cannot go through it.")
    return shape


def _operands(expected: Json) -> Iterator[Json]:
    """The plain values and the rows in an expectation."""
    if isinstance(expected, list):
        for item in expected:
            yield from _operands(item)
    elif is_comparison(expected):
        yield from _operands([v for k, v in expected.items() if k not in ("matches", "count")])
    else:
        yield expected


def _specification(shape: Shape) -> dict[str, Json]:
    """Turn a shape into the `specification` argument of `web_search_read`."""
    return {
        name: {"fields": _specification(inner)} if "fields" in inner else {}
        for name, inner in shape["fields"].items()
    }


def _cleaned(value: Json, shape: Shape) -> Json:
    """Turn Odoo's `False` into `None`, and drop sections and notes from a document's lines."""
    if value is False and shape.get("type") != "boolean":
        return None
    if "fields" not in shape:
        return value
    if isinstance(value, list):
        nested = "type" in shape
        kept = [row for row in value if not nested or row.get("display_type") not in TEXT_LINES]
        return [_cleaned(row, shape) for row in kept]
    return {name: _cleaned(cell, shape["fields"].get(name, {})) for name, cell in value.items()}
