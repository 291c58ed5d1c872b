"""Gives a role's account one group in place of its own, by calls that a reset undoes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Self

from erp_harness.core.calls import Call, Json
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.erps.odoo.rights.entries import (
    PREFERENCES,
    Group,
    Implied,
    access_rows,
    group_id,
    implied_groups,
    permissions,
    rule_rows,
)
from erp_harness.erps.odoo.versions import version_of
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.problems.digest import digest_of

_NAME = "The agent's only group"
_MEMBERSHIPS = """
    SELECT g.id, g.name->>'en_US' AS name, EXISTS (
        SELECT FROM ir_model_data d
        WHERE d.model = 'res.groups' AND d.res_id = g.id AND d.module || '.' || d.name = ANY ($2)
    ) AS is_preference
    FROM res_groups g JOIN res_groups_users_rel ON gid = g.id WHERE uid = $1
"""
_IDS = """
    SELECT model AS kind, module || '.' || name AS name, res_id AS id FROM ir_model_data
    WHERE model IN ('res.groups', 'ir.model') AND module || '.' || name = ANY ($1)
    UNION ALL SELECT 'ir.model', model, id FROM ir_model WHERE model = ANY ($1)
"""


@dataclass
class Confinement:
    """A role's account with the groups that it has now, and the one that it may get instead."""

    _instance: Instance
    _role: str
    _own: list[dict[str, Json]]
    _group: int | None = None
    _implied: list[int] | None = None
    _rows: dict[str, dict[str, int]] = field(default_factory=dict)
    """The ids of the group's access rights and rules, by model and by their values."""

    @classmethod
    async def of(cls, instance: Instance, role: str) -> Self:
        return cls(instance, role, await _memberships(instance, role))

    async def apply(self, group: Group) -> None:
        """Leave the account only this group. A further call writes only what differs."""
        ids = await _ids(self._instance.reader, group)
        implied = [ids[name] for name in implied_groups(group)]
        if self._group is None:
            values = {"name": _NAME, "implied_ids": [[6, 0, implied]]}
            self._group = await self._call("res.groups", "create", values)
        elif implied != self._implied:
            await self._call(
                "res.groups", "write", [self._group], {"implied_ids": [[6, 0, implied]]}
            )
        if implied != self._implied:
            preferences = [row["id"] for row in self._own if row["is_preference"]]
            await self._set_groups([self._group, *preferences])
            self._implied = implied
        rights = [
            {"name": model, "model_id": ids[model], "group_id": self._group, **permissions(allowed)}
            for model, allowed in access_rows(group).items()
        ]
        rules = [
            {"name": rule.name, "model_id": ids[rule.model], "domain_force": rule.domain}
            | {"groups": [[4, self._group]], **permissions(allowed)}
            for rule, allowed in rule_rows(group)
        ]
        await self._replace_rows("ir.model.access", rights)
        await self._replace_rows("ir.rule", rules)

    async def give_back(self) -> bool:
        now = await _memberships(self._instance, self._role)
        if is_confined := any(row["name"] == _NAME for row in now):
            await self._set_groups([row["id"] for row in self._own])
        return is_confined

    async def _set_groups(self, groups: list[Json]) -> None:
        uid, version = self._instance.account(self._role).uid, version_of(self._instance.facts)
        await self._call("res.users", "write", [uid], {version.groups_field: [[6, 0, groups]]})

    async def _replace_rows(self, model: str, rows: list[dict[str, Json]]) -> None:
        wanted, present = {repr(row): row for row in rows}, self._rows.setdefault(model, {})
        if surplus := [present.pop(key) for key in list(present) if key not in wanted]:
            await self._call(model, "unlink", surplus)
        if missing := {key: row for key, row in wanted.items() if key not in present}:
            created = await self._call(model, "create", list(missing.values()))
            present.update(zip(missing, created, strict=True))

    async def _call(self, model: str, method: str, *args: Json) -> Json:
        reply = await self._instance.call(Call(model=model, method=method, args=list(args)), ADMIN)
        if reply.error:
            raise BadInput(f'Odoo refuses the group of "{self._role}": {reply.error.message}')
        return reply.value


@dataclass(frozen=True)
class RoleGroups:
    """The groups of an addon, by their ids there."""

    groups: Mapping[str, Group]

    @property
    def digest(self) -> str:
        unnamed = {
            name: sorted(repr((entry.check, getattr(entry, "domain", None))) for entry in group)
            for name, group in self.groups.items()
        }
        return digest_of(sorted(unnamed.items()))

    async def require_usable(self, instance: Instance, roles: Collection[str]) -> None:
        for role in sorted(roles):
            if role == ADMIN or group_id(role) not in self.groups:
                raise BadInput(
                    f'--group: the addon has no group for the role "{role}". It has '
                    f"{', '.join(sorted(self.groups))}. Choose the problems of those roles with "
                    "--task-ids, or export from a run in which a trial of this role passed."
                )
            await _ids(instance.reader, self.groups[group_id(role)])

    async def confine(self, instance: Instance, role: str) -> None:
        await (await Confinement.of(instance, role)).apply(self.groups[group_id(role)])


async def _memberships(instance: Instance, role: str) -> list[dict[str, Json]]:
    return await instance.reader.sql(_MEMBERSHIPS, instance.account(role).uid, list(PREFERENCES))


async def _ids(reader: Reader, group: Group) -> dict[str, int]:
    """Find the models and the groups that a group names. Raises `BadInput` if one is missing."""
    wanted = {
        ("res.groups", entry.group) if isinstance(entry, Implied) else ("ir.model", entry.model)
        for entry in group
    }
    rows = await reader.sql(_IDS, [name for _, name in wanted])
    if missing := sorted(wanted - {(row["kind"], row["name"]) for row in rows}):
        raise BadInput(
            f"--group: the addon names {missing[0][1]}, which this company does not have. Correct "
            "that, or use the --fixture and the --addons of the run that it was exported from."
        )
    return {row["name"]: row["id"] for row in rows}
