"""Reads the groups of an addon's data files, so that a run tests what a team has edited there."""

import ast
import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import read_text
from erp_harness.erps.odoo.addons.files import MANIFEST
from erp_harness.erps.odoo.rights.confinement import RoleGroups
from erp_harness.erps.odoo.rights.entries import OPERATIONS, Access, Entry, Implied, Rule

MAX_BYTES = 5_000_000
_PERMISSIONS = {f"perm_{name}" for name in OPERATIONS}
_FIELDS = {
    "res.groups": {"name", "comment", "implied_ids"},
    "ir.model.access": {"name", "model_id", "group_id", "active", *_PERMISSIONS},
    "ir.rule": {"name", "model_id", "groups", "domain_force", "active", *_PERMISSIONS},
}
_NO = ("", "0", "false", "no", "off")


@dataclass(frozen=True)
class _Record:
    file: Path
    model: str
    id: str
    values: dict[str, Json]


def read_groups(folder: Path) -> RoleGroups:
    """Read an addon. Raises `BadInput` for all in it but groups, access rights and record rules."""
    folder = folder.expanduser()
    if not (folder / MANIFEST).is_file():
        raise BadInput(
            f"--group: {folder} has no {MANIFEST}. Name a folder that `erp-harness rights` wrote."
        )
    records = [record for file in _data_files(folder) for record in _records(file)]
    prefix = f"{folder.resolve().name}."
    groups = {r.id.removeprefix(prefix): set[Entry]() for r in records if r.model == "res.groups"}
    for record in records:
        try:
            owners, entries = _entries(record)
            for owner in (name.removeprefix(prefix) for name in owners):
                if "." in owner or owner not in groups:
                    raise ValueError(f"it is for {owner or 'everyone'}, not a group of the addon")
                groups[owner].update(entries)
        except ValueError as error:
            raise _error(record.file, f"{record.id}: {error}") from None
    if not groups:
        raise _error(folder / MANIFEST, "its data files define no group")
    return RoleGroups({name: frozenset(entries) for name, entries in groups.items()})


def _entries(record: _Record) -> tuple[list[str], list[Entry]]:
    """Return the groups that a record is for, and what it adds to them."""
    values = record.values
    if record.model not in _FIELDS:
        raise ValueError(f"it is a record of {record.model}")
    if unknown := values.keys() - _FIELDS[record.model]:
        raise ValueError(f"it sets {min(unknown)}")
    if record.model == "res.groups":
        return [record.id], [Implied(name) for name in _names(values.get("implied_ids", []))]
    if not isinstance(model := values.get("model_id"), str) or not model:
        raise ValueError("it names no model")
    is_rule = record.model == "ir.rule"
    allowed = [name for name in OPERATIONS if _is_set(values.get(f"perm_{name}", is_rule))]
    allowed = allowed if _is_set(values.get("active", True)) else []
    if not is_rule:
        return [str(values.get("group_id", ""))], [Access(model, name) for name in allowed]
    about = (str(values.get("domain_force") or "[]"), str(values.get("name", "")))
    owners = _names(values.get("groups", [])) or [""]
    return owners, [Rule(model, name, *about) for name in allowed]


def _is_set(value: Json) -> bool:
    return str(value).lower() not in _NO


def _names(value: Json) -> list[str]:
    if not isinstance(value, list):
        raise ValueError("its groups are not given like [(4, ref('module.group'))]")
    return value


def _data_files(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in ast.literal_eval(_text(folder / MANIFEST))["data"]]
    except (SyntaxError, ValueError, TypeError, LookupError, RecursionError):
        raise _error(folder / MANIFEST, 'it is not a dictionary with files under "data"') from None


def _text(file: Path) -> str:
    try:
        return read_text(file, MAX_BYTES, "Remove what is not for the agent's group.").strip()
    except OSError as error:
        raise BadInput(f"--group: cannot read {file}: {error.strerror}. Export it again.") from None


def _records(file: Path) -> list[_Record]:
    try:
        if file.suffix.lower() == ".csv":
            return list(_csv_records(file))
        return list(_xml_records(file, fromstring(_text(file))))
    except (ParseError, SyntaxError, ValueError, RecursionError, csv.Error) as error:
        raise _error(file, str(error)) from None


def _csv_records(file: Path) -> Iterator[_Record]:
    text = _text(file)
    # A spreadsheet may have saved it with another separator.
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=separator)
    names = [name.strip().removesuffix(":id").removesuffix("/id") for name in next(rows, [])]
    for row in rows:
        if any(cells := [cell.strip() for cell in row]):
            if len(cells) != len(names):
                raise ValueError(f"line {rows.line_num} has {len(cells)} cells, not {len(names)}")
            values = dict(zip(names, cells, strict=True))
            yield _Record(file, file.stem, values.pop("id", ""), values)


def _xml_records(file: Path, parent: Element) -> Iterator[_Record]:
    for element in parent:
        if element.tag == "data":
            yield from _xml_records(file, element)
        elif element.tag == "record":
            values = {field.get("name", ""): _field_value(field) for field in element}
            yield _Record(file, element.get("model", ""), element.get("id", ""), values)
        else:
            raise ValueError(f"it has a <{element.tag}>")


def _field_value(field: Element) -> Json:
    if search := field.get("search"):
        match ast.literal_eval(search.strip()):
            case [("model", "=", str(model))]:
                return model
        raise ValueError(f"it searches for {search}")
    if not (code := field.get("eval", "").strip()):
        return field.get("ref") or (field.text or "").strip()
    tree = ast.parse(code, mode="eval").body
    if isinstance(tree, ast.List) and field.get("name") != "domain_force":
        return [name for command in tree.elts for name in _linked(command)]
    return tree.value if isinstance(tree, ast.Constant) else ast.unparse(tree)


def _linked(command: ast.expr) -> list[str]:
    """Return the external ids that a command of a many-to-many field adds."""
    match command:
        case ast.Tuple([ast.Constant(4), one, *_]) | ast.Call(ast.Attribute(attr="link"), [one]):
            references = [one]
        case ast.Tuple([ast.Constant(6), _, ast.List(several)]):
            references = several
        case ast.Call(ast.Attribute(attr="set"), [ast.List(several)]):
            references = several
        case _:
            references = [command]
    names = []
    for reference in references:
        match reference:
            case ast.Call(ast.Name("ref"), [ast.Constant(str(name))]) if reference is not command:
                names.append(name)
            case _:
                raise ValueError(f"{ast.unparse(command)} is not like (4, ref('module.group'))")
    return names


def _error(file: Path, cause: str) -> BadInput:
    return BadInput(
        f"--group: cannot use {file}: {cause}. The addon may hold only groups, with their access "
        "rights and record rules. Correct the file, or export it again."
    )
