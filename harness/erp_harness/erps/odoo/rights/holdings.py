"""Reads the rights that a role's account holds, and makes groups out of a part of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from erp_harness.core.calls import Call, Json
from erp_harness.core.errors import MachineError
from erp_harness.erps.odoo.rights.entries import (
    NO_RECORDS,
    OPERATIONS,
    PREFERENCES,
    Access,
    AccessCheck,
    Entry,
    Group,
    Implied,
    Rule,
)
from erp_harness.erps.odoo.server.launch.access_checks import CONTEXT_KEY
from erp_harness.instances.instance import ADMIN, Instance

_GROUPS = Path(__file__).with_name("groups.sql").read_text("utf-8")
_GRANTS = Path(__file__).with_name("grants.sql").read_text("utf-8")
_PARENTS = """
    SELECT child.model, parent.model AS parent FROM ir_model_inherit i
    JOIN ir_model child ON child.id = i.model_id JOIN ir_model parent ON parent.id = i.parent_id
    WHERE i.parent_field_id IS NOT NULL
"""


@dataclass(frozen=True)
class Holdings:
    """All that one account may do."""

    entries: Group
    """Its groups that have an external id, and the access rights and rules of all its groups."""
    gives: Mapping[Entry, Group]
    """What comes with each of those groups, the groups that it implies included."""
    public: Group
    """The access rights that every account has."""
    parents: frozenset[tuple[str, str]]
    """Each model that keeps fields in another, whose rules then apply to it too, and that other."""

    def __or__(self, other: Self) -> "Holdings":
        gives = {**other.gives, **self.gives}
        return Holdings(self.entries | other.entries, gives, self.public, self.parents)

    def provided(self, entries: Iterable[Entry]) -> Group:
        """Return what an account has anyway, given the groups among these entries."""
        return self.public.union(*(self.gives.get(entry, ()) for entry in entries))

    def own(self, entries: Group) -> Group:
        """Leave out the entries that add nothing to the groups among them."""
        provided = self.provided(entries)
        open_to_all = {e.check for e in provided if isinstance(e, Rule) and e.allows_all}
        return frozenset(entry for entry in entries - provided if entry.check not in open_to_all)

    def group(self, entries: Group) -> Group:
        """Make a group of these entries, which reaches no record that the account could not.

        Where none of an account's groups has a rule, Odoo lets it reach every record. So wherever
        the account had rules and the entries have none, the group gets one that allows nothing.
        """
        whole = entries | self.provided(entries)
        reached = {(e.model, e.operation) for e in whole if isinstance(e, Access)}
        while more := {
            (parent, operation)
            for child, parent in self.parents
            for operation in OPERATIONS
            if (child, operation) in reached and (parent, operation) not in reached
        }:
            reached |= more
        unruled = (reached & _ruled(self.entries)) - _ruled(whole)
        return self.own(entries) | {Rule(*pair, NO_RECORDS, "No records") for pair in unruled}


def _ruled(entries: Group) -> set[tuple[str, str]]:
    return {(entry.model, entry.operation) for entry in entries if isinstance(entry, Rule)}


async def read_holdings(instance: Instance, role: str) -> Holdings:
    reader = instance.reader
    groups = {row["id"]: row for row in await reader.sql(_GROUPS, instance.account(role).uid)}

    def with_implied(ids: Iterable[int]) -> set[int]:
        found, pending = set(), list(ids)
        while pending:
            if (group := pending.pop()) not in found:
                found.add(group)
                pending += groups[group]["implied"]
        return found

    held = with_implied(group for group, row in groups.items() if row["held"])
    named = {
        g: Implied(name) for g in held if (name := groups[g]["name"]) not in (None, *PREFERENCES)
    }
    direct = defaultdict[int | None, set[Entry]](set)
    for row in await reader.sql(_GRANTS, list(held)):
        direct[row["group_id"]].update(_entries_of(row))

    def entries_of(ids: set[int]) -> Group:
        return frozenset[Entry](named[g] for g in ids if g in named).union(
            *(direct[g] for g in ids)
        )

    gives: dict[Entry, Group] = {
        entry: entries_of(with_implied([group])) - {entry} for group, entry in named.items()
    }
    parents = frozenset((row["model"], row["parent"]) for row in await reader.sql(_PARENTS))
    return Holdings(entries_of(held), gives, frozenset(direct[None]), parents)


def _entries_of(row: Mapping[str, Json]) -> list[Entry]:
    operations = [name for name in OPERATIONS if row[f"perm_{name}"]]
    if row["domain"] is None:
        return [Access(row["model"], name) for name in operations]
    about = (row["domain"], row["name"], row["module"])
    return [Rule(row["model"], name, *about) for name in operations]


async def take_access_checks(instance: Instance, role: str | None) -> frozenset[AccessCheck]:
    """Give the checks that Odoo has noted since the last time, and have it note a role's next."""
    context = {CONTEXT_KEY: instance.account(role).uid if role else 0}
    call = Call(model="res.users", method="has_access", args=[[], "read"])
    reply = await instance.call(call.model_copy(update={"kwargs": {"context": context}}), ADMIN)
    if not isinstance(reply.value, list):
        raise MachineError(
            "This Odoo does not tell which rights it checks. If an earlier release started it, "
            "stop it with `erp-harness down`, and try again."
        )
    return frozenset(map(tuple, reply.value))
