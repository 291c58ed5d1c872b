"""Which of Odoo's records a call is about, and which others it may touch."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from erp_harness.core.calls import Call, Json, as_list
from erp_harness.erps.odoo.sandbox.rows import TO_MANY, RowReader, gather_all
from erp_harness.instances.sandbox.record_keys import Row, Rows, argument, key_of, model_of
from erp_harness.instances.sandbox.safety import has_prefix
from erp_harness.instances.sandbox.snapshot_store import TrackedWrite

_DEPTH = 4
_MOST_LINKED = 200
_MOST_ROWS = 5000
# Documents refer to these all the time and next to never change them. A sweep still covers them.
_SETTINGS = (
    *("ir.", "uom.", "utm.", "res.co", "res.currency", "res.users", "res.groups", "crm.team"),
    *("account.account", "account.tax", "account.journal", "account.fiscal", "account.group"),
    *("account.payment.term", "account.payment.method", "account.incoterms", "account.cash"),
    *("stock.location", "stock.warehouse", "stock.rule", "stock.route", "stock.picking.type"),
)


@dataclass
class AffectedRecords:
    rows: RowReader

    async def addressed(self, call: Call) -> list[str]:
        """Return the keys of the records that a call names in its ids, context or values."""
        keys = [] if call.method == "create" else keys_of(call.model, argument(call, 0, "ids"))
        context = call.kwargs.get("context")
        if isinstance(context, Mapping) and isinstance(model := context.get("active_model"), str):
            keys += keys_of(model, context.get("active_ids"))
            keys += keys_of(model, context.get("active_id"))
        given = [*call.args, *(value for name, value in call.kwargs.items() if name != "context")]
        return list(dict.fromkeys([*keys, *await self._keys_in_values(call.model, given)]))

    async def snapshot(self, keys: Collection[str]) -> Rows:
        """Read the records, all that they link to, and from there on documents and lines."""
        found: Rows = {}
        asked, level = set(keys), set(keys)
        for depth in range(_DEPTH + 1):
            next_level = set()
            for key, row in (await self.rows.read(level, lines=True)).items():
                model = model_of(key)
                fields = await self.rows.fields(model)
                found[key] = {n: v for n, v in row.items() if fields[n]["type"] != "one2many"}
                if depth == 0 or await self._is_document(model):
                    next_level |= await self._linked_keys(model, row)
                elif model == "res.partner":
                    # Odoo passes some of a company's fields on to its contacts.
                    family = [row.get("parent_id"), *row.get("child_ids", [])[-_MOST_LINKED:]]
                    next_level.update(keys_of(model, family))
                elif model == "product.product":
                    next_level.update(keys_of("product.template", row.get("product_tmpl_id")))
            level = set(sorted(next_level - asked)[: max(_MOST_ROWS - len(found), 0)])
            asked |= level
        return found

    async def related_models(self, models: Collection[str]) -> set[str]:
        """Return these models and those that they link to, apart from settings."""
        described = await gather_all(map(self.rows.fields, models))
        targets = {about.get("relation") for fields in described for about in fields.values()}
        return {*models, *(model for model in targets if model and not model.startswith(_SETTINGS))}

    async def subjects(self, write: TrackedWrite) -> list[str]:
        """Return the addressed records, with each dialog replaced by those it will work on."""
        keys = []
        for key in write.addressed:
            if (model := model_of(key)) in self.rows.dialogs:
                keys += await self._keys_in_values(model, [(write.snapshot or {}).get(key, {})])
            else:
                keys.append(key)
        return [key for key in keys if model_of(key) not in self.rows.dialogs]

    async def real_record(
        self, write: TrackedWrite, made: Collection[str], prefix: str
    ) -> str | None:
        """Name a record of the write that, like its owners, is not new and lacks the prefix."""
        assert write.call
        if not write.addressed and write.call.method != "create":
            return f"whatever {write.call.name} changes"
        snapshot, pending, checked = write.snapshot or {}, list(write.addressed), set(made)
        while pending:
            if (key := pending.pop()) in checked:
                continue
            checked.add(key)
            model, row = model_of(key), snapshot.get(key, {})
            if model in self.rows.dialogs:
                pending += await self._keys_in_values(model, [row])
            elif not (row.get("name") and has_prefix(row, prefix)):
                links = {n: v for n, v in row.items() if n in self.rows.owners.get(model, ())}
                if not (owners := await self._keys_in_values(model, [links])):
                    return key
                pending += owners
        return None

    async def _keys_in_values(self, model: str, given: list[Json]) -> list[str]:
        """Find the lines that values edit, the documents they add to, and a dialog's subjects."""
        keys: list[str] = []
        fields = await self.rows.fields(model)
        for values in _nested_mappings(given):
            for name, value in values.items():
                if not (target := fields.get(name, {}).get("relation")):
                    continue
                kind, dialog = fields[name]["type"], model in self.rows.dialogs
                owner = name in self.rows.owners.get(model, ()) and not dialog
                acted_on = dialog and (kind in TO_MANY or await self._is_document(target))
                if kind == "one2many" or ((owner or acted_on) and not target.startswith(_SETTINGS)):
                    keys += keys_of(target, _ids_in_commands(value))
                elif kind == "many2many":
                    keys += keys_of(target, _ids_in_commands(value, edited=True))
                if kind in TO_MANY:
                    keys += await self._keys_in_values(target, [value])
        return keys

    async def _linked_keys(self, model: str, row: Row) -> set[str]:
        keys = set()
        for name, about in (await self.rows.fields(model)).items():
            target = about.get("relation")
            if not target or not row.get(name) or target.startswith(_SETTINGS):
                continue
            if about["type"] == "many2one":
                keys.add(key_of(target, row[name]))
            elif about["type"] == "one2many" or await self._is_document(target, model):
                keys.update(keys_of(target, row[name][-_MOST_LINKED:]))
        return keys

    async def _is_document(self, model: str, seen_from: str = "") -> bool:
        """Tell whether a model has a `state` or holds lines, or either model is a dialog."""
        if {model, seen_from} & self.rows.dialogs or model.endswith(".line"):
            return True
        return "state" in await self.rows.fields(model)


def keys_of(model: str, ids: Json) -> list[str]:
    # Odoo takes an id that comes as text too.
    return [key_of(model, int(i)) for i in as_list(ids) if str(i).isascii() and str(i).isdecimal()]


def _nested_mappings(value: Json) -> Iterator[Mapping[str, Json]]:
    if isinstance(value, Mapping):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _nested_mappings(item)


def _ids_in_commands(value: Json, *, edited: bool = False) -> list[Json]:
    """Return the ids in a relation's value. With `edited`, only those changed or deleted."""
    ids = []
    for item in as_list(value):
        match item:
            case [1 | 2, target, *_]:
                ids.append(target)
            case _ if edited:
                pass
            case [3 | 4, target, *_] | (int() as target):
                ids.append(target)
            case [6, _, list(targets)]:
                ids += targets
    return ids
