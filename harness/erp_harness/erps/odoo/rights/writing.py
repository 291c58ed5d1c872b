"""Turns groups into the files of an addon that a team can review and install."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from erp_harness.core.reader import Reader
from erp_harness.erps.odoo.addons.files import MANIFEST
from erp_harness.erps.odoo.rights.entries import (
    Group,
    Implied,
    Rule,
    access_rows,
    group_id,
    implied_groups,
    permissions,
    rule_rows,
)
from erp_harness.erps.odoo.versions import version_of

_GROUPS, _ACCESS, _RULES = (
    f"security/{name}" for name in ("groups.xml", "ir.model.access.csv", "rules.xml")
)
_MANIFEST = """{{
    "name": {name!r},
    "summary": "The rights that an agent needed in a run of erp-harness",
    "version": "{series}.1.0.0",
    "author": "erp-harness",
    "license": "LGPL-3",
    "depends": {depends!r},
    "data": {data!r},
}}
"""
# The first is that of the module which defines the model. One made in Odoo's pages has none.
_MODEL_IDS = """
    SELECT DISTINCT ON (m.model) m.model, d.module || '.' || d.name AS name
    FROM ir_model m
    JOIN ir_model_data d ON d.model = 'ir.model' AND d.res_id = m.id
    JOIN ir_module_module i ON i.name = d.module AND i.state = 'installed'
    ORDER BY m.model, d.id
"""
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


async def addon_files(reader: Reader, name: str, groups: Mapping[str, Group]) -> dict[str, str]:
    """Return the text of each file of an addon that has a group for each of these roles."""
    model_ids = {row["model"]: row["name"] for row in await reader.sql(_MODEL_IDS)}
    return render_addon(name, version_of(reader.facts).series, groups, model_ids)


def render_addon(
    name: str, series: str, groups: Mapping[str, Group], model_ids: Mapping[str, str]
) -> dict[str, str]:
    """As `addon_files`, given the external id of each model that has one."""
    definitions, rules, table = Element("odoo"), Element("odoo"), io.StringIO()
    rights = csv.writer(table, lineterminator="\n")
    rights.writerow(["id", "name", "model_id:id", "group_id:id", *permissions(set())])

    def add_record(
        parent: Element, kind: str, own_id: str, title: str, model: str, allowed: set[str]
    ) -> Element:
        record = SubElement(parent, "record", id=own_id, model=kind)
        _add_field(record, "name", title)
        by_name = {"search": repr([("model", "=", model)]), "model": "ir.model"}
        _add_field(
            record, "model_id", **{"ref": model_ids[model]} if model in model_ids else by_name
        )
        for field, value in permissions(allowed).items():
            _add_field(record, field, eval=str(value))
        return record

    for role, group in sorted(groups.items()):
        own = group_id(role)
        record = SubElement(definitions, "record", id=own, model="res.groups")
        _add_field(record, "name", f"Agent: {role} ({name})")
        _add_field(record, "implied_ids", eval=_references(implied_groups(group)))
        for model, allowed in access_rows(group).items():
            right = f"access_{own}__{model.replace('.', '_')}"
            if model in model_ids:
                flags = map(int, permissions(allowed).values())
                rights.writerow([right, model, model_ids[model], own, *flags])
            else:
                record = add_record(definitions, "ir.model.access", right, model, model, allowed)
                _add_field(record, "group_id", ref=own)
        for number, (rule, allowed) in enumerate(rule_rows(group), 1):
            rule_id = f"rule_{own}__{rule.model.replace('.', '_')}_{number}"
            record = add_record(rules, "ir.rule", rule_id, rule.name, rule.model, allowed)
            _add_field(record, "domain_force", rule.domain)
            _add_field(record, "groups", eval=_references([own]))
    data = {_GROUPS: _xml(definitions), _ACCESS: table.getvalue(), _RULES: _xml(rules)}
    modules = {module for group in groups.values() for module in _modules(group, model_ids)}
    about = {"name": name, "series": series, "depends": sorted({"base", *modules})}
    return {MANIFEST: _MANIFEST.format(**about, data=list(data)), "__init__.py": "", **data}


def _modules(group: Group, model_ids: Mapping[str, str]) -> Iterator[str]:
    for entry in group:
        name = entry.group if isinstance(entry, Implied) else model_ids.get(entry.model, "base")
        yield name.partition(".")[0]
        if isinstance(entry, Rule) and entry.module:
            yield entry.module


def _references(names: list[str]) -> str:
    return f"[(6, 0, [{', '.join(f'ref({name!r})' for name in names)}])]"


def _add_field(record: Element, name: str, text: str = "", /, **attributes: str) -> None:
    SubElement(record, "field", {"name": name, **attributes}).text = _NOT_IN_XML.sub(" ", text)


def _xml(root: Element) -> str:
    ElementTree.indent(root, "    ")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
