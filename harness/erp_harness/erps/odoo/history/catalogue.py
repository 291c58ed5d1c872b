"""Finds the kinds that a command names, and lists their work between two states."""

from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.erps.odoo.history.draft import Kind
from erp_harness.erps.odoo.history.kinds.bank_lines import BankLines
from erp_harness.erps.odoo.history.kinds.bills import Bills
from erp_harness.erps.odoo.history.kinds.credit_notes import CreditNotes
from erp_harness.erps.odoo.history.kinds.invoices import Invoices
from erp_harness.erps.odoo.history.kinds.orders import Orders
from erp_harness.erps.odoo.history.kinds.payments import Payments
from erp_harness.erps.odoo.history.kinds.receipts import Receipts
from erp_harness.erps.odoo.history.states import States
from erp_harness.problems.loading import import_source

BUILT_IN = {
    kind.name: kind
    for kind in (Bills, Orders, Invoices, Payments, BankLines, Receipts, CreditNotes)
}


@dataclass(frozen=True)
class Work:
    """One piece of work: a record that reached its kind's `done` between the states."""

    kind: Kind
    id: int
    label: str
    partner: int
    amount: float

    @property
    def problem_id(self) -> str:
        return f"{self.kind.name}_{self.id:06}"


def find_kinds(names: Sequence[str]) -> list[Kind]:
    """Make the kinds of these names, or of `file.py:Class`. Without any, make all built-in ones."""
    given = [part.strip() for name in names for part in name.split(",") if part.strip()]
    classes = dict.fromkeys(map(_find_kind, given or BUILT_IN))
    found = [each.name for each in classes]
    if twice := [name for name in found if found.count(name) > 1]:
        raise BadInput(f'Two of the kinds have the name "{twice[0]}". Rename one, or leave it out.')
    return [each() for each in classes]


def _find_kind(name: str) -> type[Kind]:
    source, _, attribute = name.rpartition(":")
    if not source:
        if built_in := BUILT_IN.get(name.lower().replace("-", "_").replace(" ", "_")):
            return built_in
        hint = did_you_mean(name, BUILT_IN)
        raise BadInput(f'There is no kind "{name}". {hint} Name your own as file.py:Class.')
    kind = getattr(import_source(source), attribute, None)
    if not (isinstance(kind, type) and issubclass(kind, Kind)):
        raise BadInput(f'{source} has no subclass of Kind "{attribute}".')
    if not (
        kind.name.isascii() and kind.name.isidentifier() and kind.name[0] != "_" and kind.model
    ):
        raise BadInput(f'{name} needs a `model`, and a `name` such as "expenses".')
    return kind


async def list_work(states: States, kind: Kind) -> list[Work]:
    """List the records that are done in the later state, and were not in the earlier one."""
    model, later, done = kind.model, states.later, list(kind.done)
    if not (await states.earlier.has_model(model) and await later.has_model(model)):
        if kind.name in BUILT_IN:
            return []
        raise BadInput(f'The kind {kind.name} needs the model "{model}" in both states.')
    before = set(await states.earlier.read(model, "search", done))
    ids = sorted(set(await later.read(model, "search", done)) - before)
    names = {kind.partner, kind.amount} & (await later.fields(model)).keys()
    rows = await later.search(model, [["id", "in", ids]], "display_name", *sorted(names))
    return [
        Work(
            kind, r["id"], r["display_name"], r.get(kind.partner) or 0, abs(r.get(kind.amount) or 0)
        )
        for r in rows
    ]
