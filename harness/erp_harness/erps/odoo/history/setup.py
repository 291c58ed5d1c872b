"""Writes the set-up that brings the master data which came later into the earlier state."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.history.master_data import COPIED, COPIED_BY_DEFAULT, NEVER_CREATED
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.steps import Skip, Steps, label_of
from erp_harness.erps.odoo.versions import version_of
from erp_harness.problems.step_syntax import escaped

_TIMES = ("date", "datetime")
_NEEDED_GROUPS = {
    "account.bank.statement.line": "account.group_account_user",
    "account.analytic.account": "analytic.group_analytic_accounting",
}
"""A fixture's administrator may create these only with a further group."""


@dataclass(kw_only=True)
class Setup(Steps):
    moment: str
    """When the work was done. Nothing that happened afterwards is brought in."""
    today: date
    _begun: set[tuple[str, int]] = field(default_factory=set)

    async def record(self, model: str, id: int) -> str:
        """Return the reference to a record of master data, and create it if it is new."""
        if (model, id) in self.names:
            return self.names[model, id]
        if not await self.states.old(model, id):
            return await self._create(model, id)
        reference = await self.find(model, id)
        if model == "res.currency":
            await self._bring_currency(id, reference)
        return reference

    async def values(self, model: str, id: int, names: Iterable[str]) -> Row:
        """Return these fields of a later record for a step, without those that are the default."""
        later = self.states.later
        fields = await later.fields(model)
        names = [name for name in dict.fromkeys(names) if name in fields]
        row, values = await later.get(model, id, *names), dict[str, Json]()
        defaults = await self.states.earlier.read(model, "default_get", names)
        # A default day is the day on which it is asked for.
        defaults = {n: v for n, v in defaults.items() if fields[n]["type"] not in _TIMES}
        for name in names:
            value, about = row[name], fields[name]
            if about["type"] == "many2many":
                values[name] = [await self.record(about["relation"], each) for each in value]
            elif value == defaults.get(name, False) or not (value or name in defaults):
                continue
            elif about["type"] == "one2many":
                kept = COPIED[about["relation"]].split()
                values[name] = [await self.values(about["relation"], n, kept) for n in value]
            elif about["type"] == "many2one" and value:
                values[name] = await self.record(about["relation"], value)
            else:
                values[name] = escaped(value)
        return values

    async def allow_creating(self, model: str) -> None:
        """Give the administrator the right to create such records, if it lacks it."""
        earlier, group = self.states.earlier, _NEEDED_GROUPS.get(model)
        if not group or (group, 0) in self._begun:
            return
        self._begun.add((group, 0))
        uid = (await earlier.read("res.users", "context_get"))["uid"]
        if not await earlier.read("res.users", "has_group", [uid], group):
            groups = version_of(earlier.reader.facts).groups_field
            admin = self.add({"find": "res.users", "where": {"id": uid}}, "administrator")
            self.add({"write": admin, "values": {groups: [[4, f"$ref({group})"]]}})

    async def _create(self, model: str, id: int) -> str:
        later = self.states.later
        if not await self.states.earlier.has_model(model):
            raise Skip("it needs a module that the earlier state lacks", model)
        row = await later.get(model, id)
        if model in NEVER_CREATED or (model, id) in self._begun:
            raise Skip("it needs a new record that a set-up cannot make", row["display_name"])
        self._begun.add((model, id))
        names = COPIED.get(model, COPIED_BY_DEFAULT).split()
        extra = await later.custom_fields(model) if model in COPIED else await later.fields(model)
        fields = await later.fields(model)
        names += [n for n in extra if fields[n]["required"] and not fields[n]["readonly"]]
        values = await self.values(model, id, names)
        if model == "res.partner":
            values |= {rank: 1 for rank in ("customer_rank", "supplier_rank") if row.get(rank)}
        await self.allow_creating(model)
        self.names[model, id] = self.add({"create": model, "values": values}, label_of(model, row))
        if model == "res.partner":
            existing = [["partner_id", "=", id], ["create_date", "<=", self.moment[:19]]]
            for account in await later.search("res.partner.bank", existing):
                await self.record("res.partner.bank", account["id"])
        return self.names[model, id]

    async def _bring_currency(self, id: int, reference: str) -> None:
        """Activate a currency, and add its rates up to the day of the work."""
        model, states = "res.currency.rate", self.states
        if not (await states.earlier.get("res.currency", id))["active"]:
            self.add({"write": reference, "values": {"active": True}})
        domain = [["currency_id", "=", id], ["name", "<=", self.today.isoformat()]]
        known = {
            (r["name"], r["company_id"])
            for r in await states.earlier.search(model, domain, "name", "company_id")
        }
        rates = [
            {"name": row["name"], "rate": row["rate"], "company_id": row["company_id"]}
            for row in await states.later.search(model, domain, "name", "rate", "company_id")
            if (row["name"], row["company_id"]) not in known
        ]
        if rates:
            self.add({"create": model, "values": {"currency_id": reference}, "each": rates})
