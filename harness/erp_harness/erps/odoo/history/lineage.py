"""Refuses two states that are not an earlier and a later one of the same company."""

from dataclasses import dataclass, field

from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.erps.odoo.history.states import States, is_role

_COMPARED = 5000
"""How many of each model's newest records."""
_IDENTITIES = {
    "res.partner": ("name",),
    "product.template": ("name",),
    "account.move": ("move_type", "partner_id", "name", "amount_total"),
    "sale.order": ("partner_id", "name"),
    "purchase.order": ("partner_id", "name"),
    "stock.picking": ("partner_id", "name"),
}
_FINAL = ("posted", "sale", "purchase", "done")
"""Odoo does not let a document in such a state be deleted."""
_MOST_DELETED = 5
"""Of such documents. One can be deleted after it was set back to draft."""


@dataclass
class _Comparison:
    conflicts: list[str] = field(default_factory=list)
    """Sentences on ids that stand for different records."""
    lost: list[Row] = field(default_factory=list)
    """The records that only the earlier state has."""
    added: int = 0
    rebuilt: bool = False
    """Whether a record was created anew in each state, as when both were built from steps."""


async def require_succession(states: States, earlier: str, later: str, continued: bool) -> None:
    """Raise `BadInput` unless `later` follows from `earlier`.

    `continued` says that the later fixture begins with all the steps of the earlier one.
    """
    other = f"{earlier} and {later} are not states of one company"
    advice = "Give two backups of one database, or a fixture and a copy of it with more steps."
    was, now = [await _main_company(state) for state in (states.earlier, states.later)]
    if was["name"] != now["name"] and not (was["vat"] and was["vat"] == now["vat"]):
        raise BadInput(f'{other}: one is of "{was["name"]}", and one of "{now["name"]}". {advice}')
    if continued:
        return
    found = _Comparison()
    for model in _IDENTITIES:
        if await states.earlier.has_model(model) and await states.later.has_model(model):
            await _compare(states, model, found)
    if found.conflicts:
        raise BadInput(f"{other}: {found.conflicts[0]}. {advice}")
    first, last = (state.reader.facts.on(None).today for state in (states.earlier, states.later))
    final = [row for row in found.lost if row.get("state") in _FINAL]
    if first > last or (found.lost and not found.added and first == last):
        newest = max(found.lost, key=lambda row: str(row["create_date"]), default=None)
        cause = f'has "{newest["display_name"]}", which {later} lacks' if newest else "ends later"
        raise BadInput(
            f"The states are in the wrong order: {earlier} {cause}. Name the earlier one first."
        )
    if len(final) > (0 if found.rebuilt or first == last else _MOST_DELETED):
        name = final[-1]["display_name"]
        raise BadInput(
            f'{other}: each has records that the other lacks, such as "{name}". {advice}'
        )


async def _main_company(state: State) -> Row:
    return (await state.search("res.company", [], "name", "vat", limit=1))[0]


async def _compare(states: States, model: str, found: _Comparison) -> None:
    identity = _IDENTITIES[model]
    extra = {"state", "email"} & (await states.earlier.fields(model)).keys()
    names = ("create_date", "display_name", *identity, *sorted(extra))
    earlier = await states.earlier.search(model, [], *names, order="id desc", limit=_COMPARED)
    earlier = [row for row in earlier if not is_role(row)]
    ids = [row["id"] for row in earlier]
    same_ids = await states.later.search(model, [["id", "in", ids]], *names)
    later = {row["id"]: row for row in same_ids if not is_role(row)}
    for was in earlier:
        if (now := later.get(was["id"])) is None:
            found.lost.append(was)
        elif was["create_date"] == now["create_date"]:
            continue
        elif _is_alike(was, now, identity):
            found.rebuilt = True
        else:
            found.conflicts.append(
                f'the {model} with the id {was["id"]} is "{was["display_name"]}" in one, and '
                f'another record, "{now["display_name"]}", in the other'
            )
    newer = [["id", ">", max(ids, default=0)]]
    added = await states.later.search(model, newer, *sorted(extra), limit=_COMPARED)
    found.added += sum(not is_role(row) for row in added)


def _is_alike(was: Row, now: Row, identity: tuple[str, ...]) -> bool:
    # A draft has no number yet, and may be edited.
    compared = identity[:2] if "draft" in (was.get("state"), now.get("state")) else identity
    return all(was[name] == now[name] for name in compared)
