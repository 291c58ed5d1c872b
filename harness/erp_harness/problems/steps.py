"""The step language, in which fixtures, set-ups and solutions are written as plain data.

This module and each ERP's verbs use the standard library only, because they are copied into the
reference agent's container. They do no I/O: `Player.play` yields requests and is sent the replies.
"""

import base64
import inspect
import re
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, TypeAlias, TypeVar, cast

FIXTURE_MODULE = "fixture"
"""A name that no step has bound is looked up as an external id of this module."""

WAIT_KEYS = ("days", "hours", "minutes", "until")

_PATH = r"(?:ref\((?P<xmlid>\w+\.[\w.-]+)\)|(?P<name>[A-Za-z_]\w*))(?P<path>(?:\.\w+)*)"
_PATH += r"(?: *(?P<days>[+-] *\d{1,5}))?"
REFERENCE = re.compile(rf"\${_PATH}")
INLINE_REFERENCE = re.compile(rf"\$\$\{{|\$\{{{_PATH}(?::(?P<format>,?\.\df))?\}}")
_OPERATOR = re.compile(r"(\S+) +(.+)")


class StepError(ValueError):
    """A step cannot be played. A driver throws one into `Player.play` when a call is refused."""


class ReplyLost(StepError):
    """A call ran, but its reply was lost. Its step counts as played, and names nothing."""


@dataclass(frozen=True)
class Request:
    """A call of the record API. Record ids come first in `args`."""

    model: str
    method: str
    args: list[Any]
    kwargs: dict[str, Any]


@dataclass(frozen=True)
class Message:
    """Text that a `say` step sends to the user."""

    text: str


@dataclass(frozen=True)
class Pause:
    """A `wait` step. Its reply has the new date under `today`."""

    arguments: dict[str, Any]


@dataclass(frozen=True)
class Typeset:
    """Text that an `attach` step needs as a PDF. Its reply is the file's bytes."""

    text: str


_T = TypeVar("_T")
Play: TypeAlias = Generator[Request | Message | Pause | Typeset, Any, _T]
Values: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Records:
    """Records of one model, or with `ids` of `None` the model itself."""

    model: str
    ids: tuple[int, ...] | None = None
    many: bool = False
    """Whether this stands for a list of ids, however many there are."""

    def __len__(self) -> int:
        return len(self.ids or ())

    @staticmethod
    def of(model: str, ids: Iterable[int]) -> "Records":
        """Make records from ids. A single id stands for one record, not for a list."""
        distinct = tuple(dict.fromkeys(ids))
        return Records(model, distinct, many=len(distinct) != 1)

    def call(self, method: str, /, *args: Any, **kwargs: Any) -> Play[Any]:
        ids = [] if self.ids is None else [list(self.ids)]
        kwargs = {key: value for key, value in kwargs.items() if key != "context" or value}
        return (yield Request(self.model, method, ids + to_json(args), to_json(kwargs)))

    def read(self, *fields: str) -> Play[list[dict[str, Any]]]:
        """Read these fields of the records. Related records are given as ids."""
        return (yield from self.call("read", fields, load="")) if self else []

    def related(self, name: str, model: str) -> Play[Any]:
        """Return the records of `model` that the field `name` points to."""
        ids: list[int] = []
        for row in (yield from self.read(name)):
            ids += row[name] if isinstance(row[name], list) else [row[name]] * bool(row[name])
        return self.of(model, ids)

    def search(self, domain: list[Any], **kwargs: Any) -> Play[Any]:
        """Return those of these records, or of the whole model, that match the domain."""
        within = [] if self.ids is None else [["id", "in", list(self.ids)]]
        ids = yield from Records(self.model).call("search", within + domain, **kwargs)
        return self.of(self.model, ids)

    def write(self, values: Mapping[str, Any], context: Any = None) -> Play[Any]:
        if self.ids is None:
            raise StepError(f"{self.model} is a model. Find its records first, and use their name")
        return (yield from self.call("write", _with_commands(values), context=context))

    def create(self, values: Mapping[str, Any], context: Any = None) -> Play[Any]:
        row = _with_commands(values)
        made = yield from Records(self.model).call("create", row, context=context)
        return self.of(self.model, [made])

    def wizard(
        self, dialog: str | Mapping[str, Any], method: str, values: Any = None, context: Any = None
    ) -> Play[Any]:
        """Fill in a wizard, given by its model or by an action, and press one of its buttons."""
        action: Any = {"res_model": dialog} if isinstance(dialog, str) else dialog
        if not isinstance(action, Mapping) or "res_model" not in action:
            raise StepError(f"no wizard was opened: the call returned {dialog!r}")
        active = {"active_model": self.model, "active_ids": list(self.ids or ())}
        opened_from = {**active, "active_id": self.ids[0]} if self.ids else {}
        context = {**opened_from, **(action.get("context") or {}), **(context or {})}
        wizard = self.of(action["res_model"], [action["res_id"]] if action.get("res_id") else [])
        if not wizard:
            wizard = yield from wizard.create(values or {}, context)
        elif values:
            yield from wizard.write(values, context)
        return (yield from wizard.call(method, context=context))

    @staticmethod
    def opened(action: Any) -> "Records":
        """Return the records that an action, as a button returns it, would show."""
        if not isinstance(action, Mapping) or "res_model" not in action:
            raise StepError(f"the call opened no records: it returned {action!r}")
        listed = [term[2] for term in action.get("domain") or () if list(term[:2]) == ["id", "in"]]
        ids = [action["res_id"]] if action.get("res_id") else next(iter(listed), [])
        return Records.of(action["res_model"], ids)


def in_context(playing: Play[_T], context: Values) -> Play[_T]:
    """Play something with these keys added to each call's context, where it lacks them."""
    try:
        request = next(playing)
        while True:
            if context and isinstance(request, Request):
                merged = {**context, **(request.kwargs.get("context") or {})}
                request = replace(request, kwargs={**request.kwargs, "context": merged})
            try:
                reply = yield request
            except StepError as error:
                request = playing.throw(error)
            else:
                request = playing.send(reply)
    except StopIteration as end:
        return cast("_T", end.value)


def to_json(value: Any) -> Any:
    """Convert a resolved value to JSON: records become ids, dates text, and bytes Base64."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, Records):
        ids = list(value.ids or ())
        return ids if value.many else next(iter(ids), False)
    if isinstance(value, Mapping):
        return {str(to_json(key)): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return str(value) if isinstance(value, date) else value


def _with_commands(values: Mapping[str, Any]) -> dict[str, Any]:
    """Rewrite lists as to-many commands: a mapping adds a line, and records replace all."""

    def convert(value: Any) -> Any:
        if isinstance(value, Records) and value.many:
            value = [value]
        if not isinstance(value, list | tuple):
            return value
        if all(isinstance(item, Records | int) for item in value):
            ids = [(item.ids or ()) if isinstance(item, Records) else [item] for item in value]
            return [[6, 0, [one for some in ids for one in some]]]
        return [[0, 0, _with_commands(v)] if isinstance(v, Mapping) else v for v in value]

    return {name: convert(value) for name, value in values.items()}


def domain(where: Mapping[str, Any] | list[Any] | None) -> list[Any]:
    """Convert `{"field": value, "field <": value}` to a search domain. A list is one already."""
    if not isinstance(where, Mapping):
        return list(where or ())
    terms = []
    for key, value in to_json(where).items():
        match = _OPERATOR.fullmatch(key)
        name, operator = match.groups() if match else (key, "in" if type(value) is list else "=")
        terms.append([name, operator, False if value is None else value])
    return terms


def _as_text(value: Any, spec: str | None = None) -> str:
    """Format a resolved value for a message or an answer, with numbers formatted by `spec`."""
    value = to_json(value)
    if isinstance(value, list):
        return ", ".join(_as_text(item, spec) for item in value)
    if value is None or value is False:
        return ""
    if isinstance(value, int | float) and spec:
        return format(value, spec)
    return f"{value:.6f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


def _as_records(value: Any) -> Records:
    """Convert a model's name, or a list of records of one model, to `Records`."""
    if isinstance(value, Records):
        return value
    if isinstance(value, str):
        return Records(value)
    parts = value if isinstance(value, list) else [value]
    if len({getattr(part, "model", None) for part in parts}) != 1 or type(parts[0]) is not Records:
        raise StepError(f"{to_json(value)!r} is neither a model nor records of one model")
    return Records(parts[0].model, tuple(one for part in parts for one in part.ids), many=True)


@dataclass
class Player:
    """Plays steps, and remembers the names that they give. Its last methods are the basic verbs."""

    today: date
    verbs: "Verbs"
    names: dict[str, Any] = field(default_factory=dict)
    answer: str | None = None
    _fields: dict[tuple[str, str], Mapping[str, Any]] = field(default_factory=dict)
    _external: dict[str, Records] = field(default_factory=dict)

    def play(self, steps: Iterable[Mapping[str, Any]]) -> Play[None]:
        """Play the steps in order. A `StepError` says which step failed."""
        for number, step in enumerate(steps, 1):
            verb = self.verbs.of_step(step)
            try:
                if verb is None:
                    raise StepError(f"a step needs one of these verbs: {', '.join(self.verbs)}")
                yield from self._play_step(verb, step)
            except ReplyLost:
                continue
            except ValueError as error:
                what = f" ({verb}: {step[verb]})" if verb else ""
                raise StepError(f"step {number}{what}: {error}") from error

    def _play_step(self, verb: str, step: Mapping[str, Any]) -> Play[None]:
        for_references: Values = {}
        for_calls: Values = {}
        if "company" in step:
            company = yield from self.resolve(step["company"])
            for_references, for_calls = yield from self.verbs.company_contexts(company)
        given = {key: step[key] for key in step if key not in ("as", "company")}
        keys = yield from in_context(self.resolve(given), for_references)
        subject, action = keys.pop(verb), self.verbs[verb]
        args = [_as_records(subject)] if action.is_workflow else [self, subject]
        try:
            inspect.signature(action.play).bind(*args, **keys)
        except TypeError as error:
            raise StepError(str(error)) from None
        if action.is_workflow and not args[0]:
            raise StepError("there are no such records")
        result = yield from in_context(action.play(*args, **keys), for_calls)
        if "as" in step:
            self.names[step["as"]] = result

    def resolve(self, value: Any) -> Play[Any]:
        """Return the value with every reference in it replaced. Records stay `Records`."""
        if isinstance(value, Mapping):
            keys = yield from self.resolve(list(value))
            return dict(zip(keys, (yield from self.resolve(list(value.values()))), strict=True))
        if isinstance(value, list | tuple):
            items = []
            for item in value:
                items.append((yield from self.resolve(item)))
            return items
        if not isinstance(value, str):
            return value
        if whole := REFERENCE.fullmatch(value):
            return (yield from self._resolve_reference(whole))
        if value.startswith("$$") and REFERENCE.fullmatch("$" + value.lstrip("$")):
            return value[1:]
        found = []
        for match in INLINE_REFERENCE.finditer(value):
            item = "${" if match[0] == "$${" else (yield from self._resolve_reference(match))
            found.append(_as_text(item, match["format"]))
        return INLINE_REFERENCE.sub(lambda _: found.pop(0), value)

    def _resolve_reference(self, reference: re.Match[str]) -> Play[Any]:
        name = reference["name"]
        value: Any = self.today.isoformat()
        if name in self.names:
            value = self.names[name]
        elif name != "today":
            xmlid = reference["xmlid"] or f"{FIXTURE_MODULE}.{name}"
            try:
                if xmlid not in self._external:
                    self._external[xmlid] = yield from self.verbs.find_external_id(xmlid)
            except StepError as error:
                name = xmlid.removeprefix(f"{FIXTURE_MODULE}.")
                raise StepError(f'nothing is named "{name}" ({error})') from error
            value = self._external[xmlid]
        for part in reference["path"].split(".")[1:]:
            try:
                value = yield from self._follow(value, part)
            except (LookupError, TypeError):
                raise StepError(f'{reference[0]} has no "{part}"') from None
        if reference["days"]:
            days = timedelta(int(reference["days"].replace(" ", "")))
            value = f"{date.fromisoformat(str(value)[:10]) + days}{value[10:]}"
        return value

    def _follow(self, value: Any, part: str) -> Play[Any]:
        """Follow one part of a reference's path: a field, an index, `count`, `sum` or `id`."""
        if isinstance(value, Mapping):
            return Records.opened(value) if part == "records" else value[part]
        items = list(value.ids or ()) if isinstance(value, Records) else value
        if part in ("count", "sum"):
            return len(items) if part == "count" else round(sum(items), 6)
        if part.isdigit() or part == "last":
            item = items[int(part) if part.isdigit() else -1]
            return Records(value.model, (item,)) if isinstance(value, Records) else item
        if not isinstance(value, Records):
            raise KeyError(part)
        if part in ("id", "ids"):
            return items if part == "ids" else to_json(value)
        return (yield from self._read_field(value, part))

    def _read_field(self, records: Records, name: str) -> Play[Any]:
        if not (about := self._fields.get((records.model, name))):
            model = Records(records.model)
            fields = yield from model.call("fields_get", [name], attributes=["type", "relation"])
            about = self._fields[records.model, name] = fields[name]
        if about.get("relation"):
            found = yield from records.related(name, about["relation"])
            return Records(found.model, found.ids, records.many or about["type"] != "many2one")
        values = yield from self.verbs.read_values(records, name)
        return values if records.many else next(iter(values), False)

    def create(
        self,
        model: str,
        values: Values | None = None,
        each: Values | Sequence[Any] | None = None,
        id: str | None = None,
        context: Values | None = None,
    ) -> Play[Records]:
        """Create a record, or one for each entry of `each`, on top of the shared `values`."""
        if each is None:
            made: Records = yield from Records(model).create(values or {}, context)
        else:
            entries = each.values() if isinstance(each, Mapping) else each
            rows = [_with_commands({**(values or {}), **entry}) for entry in entries]
            ids = yield from Records(model).call("create", rows, context=context)
            made = Records(model, tuple(ids), many=True)
            if isinstance(each, Mapping):
                self.names |= {key: Records(model, (ids[n],)) for n, key in enumerate(each)}
        if id is not None:
            yield from self.verbs.give_external_ids({id: made})
        return made

    def find(
        self,
        within: Any,
        where: Values | list[Any] | None = None,
        many: bool = False,
        optional: bool = False,
        order: str | None = None,
        limit: int | None = None,
        context: Values | None = None,
    ) -> Play[Records]:
        """Find one record, of a model or among records: perhaps none if `optional`, or `many`."""
        given = {key: value for key, value in (("order", order), ("limit", limit)) if value}
        found = yield from _as_records(within).search(domain(where), context=context, **given)
        if not many and len(found) != 1 and (found or not optional):
            raise StepError(f"{len(found)} records match {domain(where)}, and one should")
        return Records(found.model, found.ids, many)

    def write(self, records: Any, values: Values, context: Values | None = None) -> Play[Records]:
        """Set fields."""
        yield from _as_records(records).write(values, context)
        return _as_records(records)

    def delete(self, records: Any, context: Values | None = None) -> Play[None]:
        """Delete records."""
        yield from _as_records(records).call("unlink", context=context)

    def call(
        self,
        target: Any,
        method: str,
        args: Sequence[Any] = (),
        kwargs: Values | None = None,
        context: Values | None = None,
    ) -> Play[Any]:
        """Call a method of records or of a model."""
        named = to_json({"context": context, **(kwargs or {})})
        return (yield from _as_records(target).call(method, *args, **named))

    def wizard(
        self,
        dialog: Any,
        method: str,
        records: Any = "",
        values: Values | None = None,
        context: Values | None = None,
    ) -> Play[Any]:
        """Fill in a wizard (its model, or the action that a call returned) and press a button."""
        return (yield from _as_records(records).wizard(dialog, method, values, context))

    def say(self, text: Any) -> Play[Any]:
        """Say something to the user."""
        return (yield Message(_as_text(text)))

    def wait(self, how_long: Values) -> Play[Any]:
        """Let time pass: `{days: 1}`, `{hours: 2}` or `{until: "14:30"}`. `$today` moves along."""
        if not isinstance(how_long, Mapping) or how_long.keys() - set(WAIT_KEYS):
            raise StepError(f'"wait" takes a mapping with these keys: {", ".join(WAIT_KEYS)}')
        reply = yield Pause(to_json(how_long))
        self.today = date.fromisoformat(reply["today"])
        return reply

    def give_answer(self, value: Any) -> Play[None]:
        """Give the answer."""
        self.answer = _as_text(value)
        yield from ()


@dataclass(frozen=True)
class Verb:
    """The action that a step names, such as `create` or `confirm`."""

    play: Callable[..., Play[Any]]
    """The verb's function. Its parameters after the subject are the step's keys."""
    calls: str = ""
    """The methods by which it changes the ERP, with spaces between them."""
    writes: str = ""
    """The fields that it sets, though the step does not spell them out."""
    makes: str | None = None
    """The model of its result, if that is not the subject's."""
    fills: str | None = None
    """The model whose fields `values` holds, if that is not the result's."""
    is_workflow: bool = True
    """`play` is given the subject's records. Otherwise it is a method of the `Player`."""


class Verbs(dict[str, Verb]):
    """The verbs of the record API. An ERP's subclass adds its workflows and its external ids."""

    def __init__(self, **workflows: Verb) -> None:
        super().__init__(
            create=Verb(Player.create, "create", is_workflow=False),
            find=Verb(Player.find, is_workflow=False),
            write=Verb(Player.write, "write", is_workflow=False),
            delete=Verb(Player.delete, "unlink", is_workflow=False),
            call=Verb(Player.call, is_workflow=False),
            wizard=Verb(Player.wizard, is_workflow=False),
            say=Verb(Player.say, is_workflow=False),
            wait=Verb(Player.wait, is_workflow=False),
            answer=Verb(Player.give_answer, is_workflow=False),
            **workflows,
        )

    def of_step(self, step: Any) -> str | None:
        keys = step if isinstance(step, Mapping) else ()
        return next((key for key in keys if key in self), None)

    def find_external_id(self, xmlid: str) -> Play[Records]:
        """Return the record that has this external id, such as `base.main_company`."""
        raise StepError("this ERP has no external ids")

    def company_contexts(self, company: Any) -> Play[tuple[Values, Values]]:
        """Return the contexts for the references and for the calls of a step with a `company`."""
        raise StepError("this ERP has no companies to choose from")

    def read_values(self, records: Records, name: str) -> Play[list[Any]]:
        """Read one field of each record, for a reference."""
        return [row[name] for row in (yield from records.read(name))]

    def give_external_ids(self, records: Mapping[str, Records]) -> Play[None]:
        raise StepError("this ERP has no external ids")
