"""Cuts what a form saves down to what the person entered.

A form sends every value that Odoo proposed. Which of them Odoo would reach again by itself is
found by trying: the record must come out the same.
"""

from collections.abc import Iterator, Mapping

from erp_harness.core.calls import Call, Json
from erp_harness.erps.odoo.recording.view import RoleView

_Path = tuple[str, ...]
_ROUNDS = 4
_OF_THE_PAGE = ("lang", "tz", "uid", "allowed_company_ids", "bin_size", "params", "active_domain")
_NEVER_ENTERED = ("technical_price_unit",)


async def as_entered(view: RoleView, call: Call) -> Call:
    """A page's call as a program would make it. The database is left as it was."""
    given = call.kwargs.get("context") or {}
    context = {key: value for key, value in given.items() if _matters(key)}
    kwargs = {**call.kwargs, "context": context}
    if call.method != "web_save" or len(call.args) != 2:
        return call.model_copy(update={"kwargs": kwargs})
    ids, values = call.args
    if not ids:
        fields = await view.fields(call.model)
        defaults = {
            name: given[f"default_{name}"]
            for name, about in fields.items()
            if f"default_{name}" in given and not about["type"].endswith("2many")
        }
        context |= {
            key: value
            for key, value in given.items()
            if key.startswith("default_") and key[8:] in fields and key[8:] not in defaults
        }
        values = defaults | values
    values = await _lean(view, call.model, ids, values, context)
    method, args = ("write", [ids, values]) if ids else ("create", [values])
    return Call(model=call.model, method=method, args=args, kwargs={"context": context})


def _matters(key: str) -> bool:
    shapes_a_view = key.startswith(("default_", "search_default_", "show_", "display_", "hide_"))
    return not (shapes_a_view or key in _OF_THE_PAGE or key.endswith("_view_ref"))


async def _lean(view: RoleView, model: str, ids: Json, values: Json, context: Json) -> Json:
    paths = dict(_paths(values))
    proposed = await _proposed(view, model, paths)
    kept = {path for path in paths if path not in proposed}
    if not proposed:
        return values
    instance, start = view.instance, await view.instance.checkpoint()

    async def outcome(some: Json) -> Json:
        shape = _specification(paths)
        rows = await view.ask(model, "web_save", ids, some, shape, context=context)
        await instance.reset(start)
        return rows

    wanted = await outcome(values)
    for _ in range(_ROUNDS if wanted else 0):
        found = await outcome(lean := _only(values, kept))
        differing = {
            path
            for path in paths
            if path[-1] not in _NEVER_ENTERED
            and _at(found, path, proposed.get(path)) != _at(wanted, path, proposed.get(path))
        }
        if not differing:
            return lean
        if differing <= kept:
            break
        kept |= differing
    return values


def _lines(value: Json) -> list[Mapping[str, Json]]:
    commands = value if isinstance(value, list) else []
    return [c[2] for c in commands if isinstance(c, list) and len(c) == 3 and type(c[2]) is dict]


def _paths(values: Mapping[str, Json]) -> Iterator[tuple[_Path, list[Json]]]:
    """Each field, and each field of lines, with the values that it is given."""
    for name, value in values.items():
        lines = _lines(value)
        if not lines:
            yield (name,), [value]
        for inner in dict.fromkeys(key for line in lines for key in line):
            yield (name, inner), [line[inner] for line in lines if inner in line]


async def _proposed(view: RoleView, model: str, paths: Mapping[_Path, Json]) -> dict[_Path, bool]:
    """What Odoo may have filled in, and for each whether that is the time of the clock."""
    fields, found = await view.fields(model), {}
    for head in dict.fromkeys(path[:-1] for path in paths):
        owner = fields.get(head[0], {}).get("relation", model) if head else model
        names = [path[-1] for path in paths if path[:-1] == head]
        known, defaults = (
            await view.fields(owner),
            await view.ask(owner, "default_get", names) or {},
        )
        for name in names:
            about, given = known.get(name, {}), paths[*head, name]
            if about.get("depends") or name in (*defaults, *_NEVER_ENTERED) or not any(given):
                found[*head, name] = about.get("type") == "datetime" and name in defaults
    return found


def _specification(paths: Mapping[_Path, Json]) -> dict[str, Json]:
    shape: dict[str, Json] = {}
    for name, *inner in paths:
        shape.setdefault(name, {})
        for each in inner:
            shape[name].setdefault("fields", {})[each] = {}
    return shape


def _only(values: Mapping[str, Json], kept: set[_Path]) -> dict[str, Json]:
    def command(name: str, each: Json) -> Json:
        if not _lines([each]):
            return each
        return [*each[:2], {key: value for key, value in each[2].items() if (name, key) in kept}]

    return {
        name: [command(name, each) for each in value] if _lines(value) else value
        for name, value in values.items()
        if _lines(value) or (name,) in kept
    }


def _at(value: Json, path: _Path, by_day: bool | None) -> Json:
    if isinstance(value, list) and path:
        return [_at(item, path, by_day) for item in value]
    if isinstance(value, Mapping) and path:
        return _at(value.get(path[0]), path[1:], by_day)
    return value[:10] if by_day and isinstance(value, str) else value
