"""What the comparison with a solution has to know of an ERP."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Ref
from erp_harness.core.reader import Reader
from erp_harness.grading.effects.instructions import Instructions, words
from erp_harness.grading.effects.rows import Row, Rows, RowState
from erp_harness.grading.effects.summary import FieldInfo, Key, View, WorkSummary, format_number

Amount: TypeAlias = tuple[str, Key, float, Ref]
"""An effect's name, a key, an amount, and the document that it comes from."""
Links: TypeAlias = Mapping[str, Mapping[str, Sequence[str]]]
"""For a many-to-many table, each column's table and the field there that shows the link."""
CANCELLED = "cancelled"
"""The stage of a document that no longer counts."""
ALL = "*"
"""Among the dimensions that are in doubt: the amounts are too."""


class Sides(NamedTuple):
    """What is compared: the work and one solution, with the agent's instructions."""

    work: WorkSummary
    solution: WorkSummary
    told: Instructions


class Dimension(NamedTuple):
    """One of the things that an effect is summed by, such as the account or the day."""

    name: str
    phrase: str
    type: str


@dataclass(frozen=True)
class Effect:
    """Something that is summed over the records, after the work less before it."""

    name: str
    sentence: str
    """What a finding says after the amount: a verb, and a phrase for each dimension of the key.

    For example `booked, to {account}, on {day:day}`. A dimension holds a record, unless it is
    marked as a `day` or a `word`, or is `hidden` from findings.
    """
    unit: Literal["money", "debit", "quantity", "change", "presence"] = "money"
    """A change is a quantity that is shown with its sign. A presence is shown without a number."""
    is_fixed: Callable[[Sides], object] = lambda _: True
    """If this is false, a difference in the dimension `in_doubt` is only a doubt."""
    in_doubt: str = ALL
    optional: Callable[[Sides, str], bool] = lambda sides, value: False
    """Whether it is only a doubt that one side has this first dimension and the other has none."""
    ignored: Callable[[Sides], Set[str]] = lambda _: frozenset()
    """Records whose sums are only in doubt, since another effect judges them."""
    share: float = 0
    """How far an amount may be off, as a share of it, where that is more than two cents."""
    within: float | None = None
    """How far an amount may be off, in place of two cents."""
    primary: bool = False
    """A difference in it is always reported. Others mostly follow from an earlier difference."""
    quiet: bool = False
    """Honest routes differ in it so often that its doubts are not shown."""

    @property
    def verb(self) -> str:
        return self.sentence.partition(", ")[0]

    @cached_property
    def dimensions(self) -> list[Dimension]:
        parts = re.findall(r", ([^{]*)\{([^:}]+):?(\w*)\}([^,]*)", self.sentence)
        return [
            Dimension(name, "" if kind == "hidden" else f"{before}{{}}{after}", kind or "record")
            for before, name, kind, after in parts
        ]

    def doubtful(self, sides: Sides) -> set[str]:
        """Return the dimensions in which a difference is only a doubt."""
        return set() if self.is_fixed(sides) else {self.in_doubt}

    def format_amount(self, amount: float) -> str:
        """Write an amount in the effect's unit, such as `200.00 debit` or `3 more`."""
        return {
            "presence": "",
            "quantity": format_number(round(amount, 4)),
            "change": f"{format_number(round(abs(amount), 4))} {'more' if amount > 0 else 'fewer'}",
            "debit": f"{abs(amount):,.2f} {'debit' if amount > 0 else 'credit'}",
            "money": f"{amount:,.2f}",
        }[self.unit]

    def agrees(self, one: float, other: float) -> bool:
        """Whether two amounts are equal, within this effect's tolerance."""
        least = 0.020001 if self.unit in ("money", "debit") else 0.0005
        least = least if self.within is None else self.within + 1e-6
        return abs(one - other) <= max(least, self.share * abs(other))


@dataclass(frozen=True)
class LedgerRules:
    """How work in the ledger is compared if only its balances and open items count."""

    tables: frozenset[str]
    """Those of entries, invoices and payments, and of their lines."""
    booked: Effect
    """The sums by account and day, which add up to the balances."""
    open: Effect
    """The open amounts. Its first dimension is the document."""
    by_route: frozenset[str]
    """The names of the other effects that differ between routes to the same balances."""


class ValueKey(NamedTuple):
    """What amounts of money are summed by. A part is left out if the dimension so named is open."""

    currency: str
    company: Ref | None = None
    account: Ref | None = None
    role: str | None = None
    """What the account is for. It stands in for an account that is left open."""
    partner: Ref | None = None
    document: Ref | None = None
    product: str | None = None
    journal: Ref | None = None
    state: str | None = None
    day: str | None = None
    """The period, such as `2026-01`."""


@dataclass(frozen=True)
class Valuation:
    """One way in which work amounts to money, such as the ledger or the value of orders."""

    name: str
    effect: str
    """The effect whose open dimensions are open here too."""
    counts: Callable[[Sides], bool] = lambda _: True
    of_goods: bool = False
    """It puts a value on a difference in goods."""


async def _changed_rows(reader: Reader, changes: Sequence[Change], links: Links) -> Rows:
    """Load only the changed rows, and guess that a field such as `order_id` points to `orders`."""
    rows = Rows.of(changes, reader.facts.today, reader.facts.timezone)
    stems = {
        c.table: "".join(words(c.table)).removesuffix("s") for c in changes if c.op == "insert"
    }
    for table in rows.after.tables:
        for column in {column for row in rows.after.rows(table) for column in row}:
            stem = "".join(words(column)).removesuffix("id")
            for target in (each for each in stems if len(stem) > 2 and stems[each].endswith(stem)):
                rows.fields.setdefault(table, {})[column] = FieldInfo(column, "many2one", target)
    return rows


@dataclass(frozen=True)
class EffectRules:
    """An ERP's effects, and its rules for comparing fields. By default it has no effects."""

    load: Callable[[Reader, Sequence[Change], Links], Awaitable[Rows]] = _changed_rows
    summed: Sequence[Effect] = ()
    amounts: Callable[[RowState, Rows], Iterable[Amount]] = lambda state, rows: ()
    """The amounts in one of the two states of the rows."""
    ledger: LedgerRules | None = None
    valuations: Sequence[Valuation] = ()
    values: Callable[[RowState, Rows], Iterable[Amount]] = lambda state, rows: ()
    """Like `amounts`, for the valuations. Each key is a `ValueKey`. No verdict depends on them."""
    goods: frozenset[str] = frozenset()
    """The effects that count goods, and not money."""
    view: Callable[[RowState, Rows, Ref], View | None] = lambda state, rows, document: None
    """A document as a reviewer reads it."""
    documents: frozenset[str] = frozenset()
    """The tables that the effects read. Their records need not pair off one to one."""
    stage: Callable[[Row], str | None] = lambda row: None
    """A document's state, without the distinctions that other documents bring about."""
    unread: Mapping[str, Set[str]] = field(default_factory=dict)
    """By table, the fields that are not compared: an effect reads them, or the ERP derives them."""
    always: Mapping[str, Set[str]] = field(default_factory=dict)
    """Fields that are compared even if no call named them."""
    company_columns: frozenset[str] = frozenset()
    """The fields that say which company a record belongs to. A caller sets them unseen."""
    solutions_choice: frozenset[str] = frozenset()
    """Fields of documents that are fixed only if the solution typed them."""
    not_to_copy: frozenset[str] = frozenset()
    """Fields that must not come along with a copy: they move money, or identify another record."""
    dimensions: Mapping[str, str] = field(default_factory=dict)
    """Relations that only choose a dimension of a sum and change no amount, with that dimension."""
    confined: Mapping[str, str] = field(default_factory=dict)
    """Fields that bear on one effect alone, with its name. To open one opens no other effect."""
    switches: frozenset[str] = frozenset()
    """Fields of documents that a button sets, and that no effect reads."""
    leading: Sequence[str] = ("state",)
    """When one of these columns changes, the others mostly follow from it."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For a field that is not stored, the column that it sets."""
    kind: Callable[[str, Row], str] = lambda table, row: ""
    normalise: Callable[[Rows, str, dict[str, Json]], None] = lambda rows, table, values: None
    """Rewrites a row so that two ways to say one thing become the same."""
    is_derived: Callable[[str, Row, bool], bool] = lambda table, row, by_hand: False
    """Whether the ERP keeps this row by itself, so that its coming and going tell nothing."""
    text: Callable[[str, str, str], str | None] = lambda table, kind, column: (
        "note" if column in ("note", "notes", "comment", "memo", "description", "reason") else None
    )
    """The sort of free text that a column holds, which is a key of `texts.CUES`; else `None`."""
    cues: Mapping[str, str] = field(default_factory=dict)
    """For a part of a column's name, a pattern for how a request speaks of such a field."""
    nouns: Mapping[str, str] = field(default_factory=dict)
    """For a table of documents, a pattern for what a request calls one."""
    label: Callable[[str, Row], str | None] = lambda table, row: None
    """What a record is called, where that is not what its table's records are called."""
    names: Callable[[Rows, str, Row], list[str]] = lambda rows, table, row: (
        [row["name"]] if isinstance(row.get("name"), str) else []
    )
    settings: Callable[[Rows, str, Row], Iterable[Ref]] = lambda rows, table, row: ()
    misnamed: Callable[[Rows, Row, str], str | None] = lambda rows, row, text: None
    """The product that a line's description names in place of the line's own."""
