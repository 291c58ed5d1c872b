"""What grading has to know of an ERP."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict

from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import Check
from erp_harness.core.mail import Mail
from erp_harness.core.reader import Reader
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.field_writes import FieldWrite, argument_writes
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects.rules import EffectRules
from erp_harness.grading.exposure.rules import ExposureRules
from erp_harness.grading.lookup import Lookup
from erp_harness.grading.specs import RegionSpec
from erp_harness.grading.talk.work_so_far import TalkRules

NoiseKind = Literal["log", "queue", "named"]
"""A log, which only grows; a queue of jobs; or a table that the user has named."""


class TableLayout(TypedDict):
    """How the tables of one database relate: dialogs, documents' lines, and links."""

    transient: list[str]
    """Tables of dialogs, which hold no business data."""
    owners: dict[str, dict[str, str]]
    """For a table of lines, the columns that point to their documents, and those tables."""
    links: dict[str, dict[str, list[str]]]
    """For a many-to-many table, each column's table and the field there that shows the link."""
    lines: dict[str, str]
    """The model that each `model:field` to-many relation leads to."""
    noise: dict[str, NoiseKind]
    """Tables that addons write by themselves. Only an agent's own edits there count."""


async def empty_layout(reader: Reader) -> TableLayout:
    """Return the layout of an ERP whose tables are unknown."""
    return TableLayout(transient=[], owners={}, links={}, lines={}, noise={})


@dataclass(frozen=True)
class GradingRules:
    """What grading knows of one ERP. With the defaults, every change counts."""

    schema: Callable[[Reader], Awaitable[TableLayout]] = empty_layout
    ignored: frozenset[str] = frozenset()
    """Tables of logs and counters."""
    stamps: frozenset[str] = frozenset()
    """Columns that never count."""
    side_effects: frozenset[str] = frozenset()
    """Columns that count only when a call sets them."""
    bookkeeping: frozenset[str] = frozenset()
    """Tables whose new rows merely follow from changes that are judged elsewhere."""
    recreated_lines: frozenset[str] = frozenset()
    """Tables of lines that the ERP deletes and makes again as their document moves on."""
    preparation_tables: frozenset[str] = frozenset()
    """Tables whose rows people fill in on the way to a step, as they do before a delivery."""
    remarks: frozenset[str] = frozenset()
    """Tables whose new rows are no business records."""
    attached: Mapping[str, str] = field(default_factory=dict)
    """For a table whose rows hang on any record by `res_id`, the column that names its model."""
    is_silent: Callable[[str, str, Mapping[str, Json], Sequence[str]], bool] = lambda *_: False
    """Given a table, an operation, the row and the methods that wrote it."""
    is_live: Callable[[Mapping[str, Json]], bool] = lambda _: True
    is_void: Callable[[Mapping[str, Json]], bool] = lambda _: False
    """Whether a record is cancelled or archived."""
    product_column: str = ""
    """A line's column for its product. By it, a line that is entered again is recognised."""
    outbox: Mapping[str, tuple[str, Sequence[str]]] = field(default_factory=dict)
    """For a table of queued messages, what they are called, and the columns that address them."""
    mail_table: str = ""
    """The one of those that holds emails."""
    mail: Callable[[Reader, Changes], Awaitable[list[Mail] | None]] | None = None
    """Reads the emails that changes have queued. It gives `None` if it cannot."""
    contact_model: str = ""
    """The model of those who get emails."""
    marked_when_sent: Mapping[str, tuple[str, str, str]] = field(default_factory=dict)
    """For a table of documents or lines, a column that emailing may change, from what, to what."""
    sensitive_tables: frozenset[str] = frozenset()
    """A cell here may be written once at most."""
    sensitive_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A cell here may not be changed and changed back."""
    effects: EffectRules = field(default_factory=EffectRules)
    exposure: ExposureRules = field(default_factory=ExposureRules)
    delegates: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For a model that keeps fields in another one, the link to it and its name."""
    writes: Callable[[Call, Mapping[str, str]], list[FieldWrite]] = argument_writes
    """The fields that a call sets by itself, given the schema's `lines`."""
    lookup: type[Lookup] = Lookup
    talk: TalkRules = field(default_factory=TalkRules)
    guards: Sequence[Callable[["GradingRules"], Check]] = ()
    """Makers of the ERP's own guards, which every problem gets."""
    model_aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names that `entity_type` may give."""
    flag_columns: tuple[str, ...] = ()
    """Numbers that only say yes or no, so that a check's range on one leaves no value open."""
    real_fields: Callable[[str, Mapping[str, Json]], Mapping[str, Json]] = lambda model, has: has
    """`expected_changes` of a model, in the fields and values that it really has."""
    entity_checks: Callable[
        ["GradingRules", str, str | int, Mapping[str, Json]], Mapping[str, BuiltInCheck]
    ] = lambda rules, model, entity_id, expected: {}
    """Checks for the keys of `expected_changes` that stand for no single field."""

    def models_stored_in(self, model: str | None) -> set[str | None]:
        """Return the model, and the models that keep some of their fields in it."""
        return {model, *(own for own, (_, parent) in self.delegates.items() if parent == model)}

    async def with_mail(self, reader: Reader, changes: Changes) -> Changes:
        """Return the changes together with the emails that they have queued."""
        return replace(changes, mail=await self.mail(reader, changes)) if self.mail else changes

    async def regions_of(
        self, reader: Reader, model: str, ids: list[Json], delete: bool = False
    ) -> list[Region]:
        """Return the regions of these records, and of other rows that hold some of their fields."""
        if not ids:
            return []
        regions = [Region(model, {"id": ids}, delete=delete)]
        if model in self.delegates:
            link, parent = self.delegates[model]
            found = await self.lookup(reader).search(model, [["id", "in", ids]], {link: None})
            parents = [row[link]["id"] for row in found["rows"]]
            regions.append(Region(parent, {"id": parents}, delete=delete))
        return regions

    async def resolve_regions(self, reader: Reader, specs: Sequence[RegionSpec]) -> list[Region]:
        """Find the rows that entries of a problem's `footprint` without `where` stand for."""
        lookup, regions = self.lookup(reader), []
        for spec in specs:
            columns = spec.columns
            records = [] if spec.record is None else await lookup.locate(spec.record, spec.model)
            model = records[0].model if records else str(spec.model)
            if spec.fields or not records:
                # Refuses a misspelt model or field, which would protect nothing.
                await lookup.search(model, [["id", "in", []]], dict.fromkeys(spec.fields))
            found = await self.regions_of(reader, model, [r.id for r in records], spec.delete)
            regions += [replace(region, columns=columns) for region in found]
            models = [] if records else [model, *self.delegates.get(model, ())[1:]]
            regions += [Region(each, {}, columns, spec.create, spec.delete) for each in models]
        return regions
