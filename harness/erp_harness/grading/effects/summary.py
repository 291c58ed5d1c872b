"""The summary of the agent's work or of one solution: its effects, and its changed records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from erp_harness.core.calls import Json, as_list
from erp_harness.core.changes import IN_COMPANY, Ref, table_in
from erp_harness.core.mail import Mail

Key: TypeAlias = tuple[str | None, ...]
"""What an effect is summed by: a record, a day or a word for each of its dimensions."""

REMOVED = "-"
"""In a many-to-many field's value, it stands before a record that was taken out."""
DESCRIPTION = "Description"
"""The column of a view's lines whose wording is free."""


def field_name(column: str) -> str:
    """Return a column's name without the language or company that may follow `@`."""
    return column.partition("@")[0]


def is_for_one_company(column: str) -> bool:
    return column.partition("@")[2].startswith(IN_COMPANY)


@dataclass(frozen=True)
class FieldInfo:
    label: str
    type: str
    relation: str | None = None
    """The table that it points to."""
    options: Mapping[str, str] = field(default_factory=dict)
    """A selection's labels."""
    custom: bool = False
    """It is not one of the ERP's own, but comes from an addon or was added by hand."""


@dataclass
class Sum:
    """How much one document changed one effect."""

    effect: str
    key: Key
    amount: float
    source: Ref
    was: float = 0
    """What the document added to the effect before the work."""


@dataclass
class ChangedRecord:
    """A record that the work or a solution added, edited or deleted.

    Values are normalised: relations are `Ref`s, times are days, and empty ones are left out.
    """

    ref: Ref
    op: Literal["insert", "update", "delete"]
    values: dict[str, Json]
    before: dict[str, Json] = field(default_factory=dict)
    kind: str = ""
    """Only records of one kind are paired: a bill is never compared with a credit note."""
    owners: list[Ref] = field(default_factory=list)
    """For a line, the records that it belongs to."""
    chosen: set[str] = field(default_factory=set)
    """The fields that a call named, or that a button changed."""
    wording: dict[str, str] = field(default_factory=dict)
    """What was typed into free text, without what the ERP put around it."""
    calls: list[int] = field(default_factory=list)
    copied: bool = False
    settings: set[Ref] = field(default_factory=set)
    """What its own partner, orders or company would give it, such as payment terms."""
    misnamed: str | None = None
    """The product that a line's typed description names in place of the line's own."""

    @property
    def table(self) -> str:
        return table_in(self.ref)

    def is_inherited_default(self, value: Json) -> bool:
        return isinstance(value, str) and value in self.settings

    def changed(self, column: str) -> bool:
        return self.values.get(column) != self.before.get(column)


@dataclass
class Choice:
    """What a check that allows a range of values found."""

    column: str
    type: str
    found: str


@dataclass
class View:
    """A record as text, by label."""

    fields: dict[str, str]
    lines: list[dict[str, str]] = field(default_factory=list)


@dataclass
class WorkSummary:
    sums: list[Sum] = field(default_factory=list)
    records: list[ChangedRecord] = field(default_factory=list)
    names: dict[Ref, list[str]] = field(default_factory=dict)
    """What a report calls each record, and then its other names and codes."""
    labels: dict[str, str] = field(default_factory=dict)
    """What the ERP calls the records of each table, and single records of a special kind."""
    companies: dict[Ref, str] = field(default_factory=dict)
    """If there are several companies, the name of the one that each changed record belongs to."""
    fields: dict[str, dict[str, FieldInfo]] = field(default_factory=dict)
    """By table and column."""
    typed: set[str] = field(default_factory=set)
    """The name of every field that a call set, on any model."""
    messages: dict[str, int] = field(default_factory=dict)
    """How many were queued, by recipient."""
    mail: list[Mail] = field(default_factory=list)
    choices: dict[str, Choice] = field(default_factory=dict)
    values: list[Sum] = field(default_factory=list)
    """The changes to each valuation."""
    views: dict[Ref, tuple[View | None, View | None]] = field(default_factory=dict)
    """Each changed document, before and after."""

    def label(self, record: Ref) -> str:
        return self.labels.get(record) or self.labels.get(table_in(record), table_in(record))

    def name(self, record: Ref) -> str:
        if names := self.names.get(record):
            return names[0]
        table, _, key = record.partition(":")
        return f"{self.labels.get(table, table)} {key}".strip()

    def title(self, record: Ref) -> str:
        """Return a record's kind and name, such as `Sales Order "SO12345"`."""
        names = self.names.get(record)
        title = f'{self.label(record)} "{names[0]}"' if names else self.name(record)
        return f"{title} of {self.companies[record]}" if record in self.companies else title

    def format_value(self, value: Json, about: FieldInfo) -> str:
        """Write a field's value for a finding, with related records by their names."""
        if about.type == "boolean":
            return "on" if value else "off"
        if not value:
            return "0" if about.type in ("integer", "float", "monetary") else "empty"
        if about.relation is not None:
            refs = [str(each) for each in as_list(value)[:10]]
            return ", ".join(
                "without " * (each[0] == REMOVED) + self.name(each.removeprefix(REMOVED))
                for each in refs
            )
        if isinstance(value, int | float):
            return format_number(value)
        text = about.options.get(value, value) if isinstance(value, str) else str(value)
        text = text if len(text) <= 80 else f"{text[:79]}…"
        return text if about.type in ("date", "datetime") else f'"{text}"'

    def sums_of(self, effect: str) -> list[Sum]:
        return [each for each in self.sums if each.effect == effect]

    def touched(self) -> set[Ref]:
        """Return the changed records, and the documents that they are lines of."""
        return {each for record in self.records for each in (record.ref, *record.owners)}


@dataclass(frozen=True)
class Difference:
    text: str
    doubt: bool = False
    record: Ref | None = None
    """The work's record that it is about."""
    calls: Sequence[int] = ()
    detail: str = ""
    allow: str | None = None
    """The entry for `footprint.allow` that would leave it open."""
    effect: str | None = None


def format_number(value: float) -> str:
    return f"{value:,.6f}".rstrip("0").rstrip(".")
