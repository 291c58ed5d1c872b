"""How checks and footprints are written in a problem. `grading` gives them their meaning."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Literal, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    NonNegativeInt,
    Tag,
    TypeAdapter,
    ValidationError,
)

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput

OPERATORS = (
    *("is", "not", "one_of", "min", "max", "within", "contains", "matches", "empty"),
    *("some", "sum", "count", "change"),
)
"""The keys of a mapping that stands where a value is expected. All that are given must hold."""


def _unknown(word: object, known: tuple[str, ...], what: str) -> str:
    nearest = get_close_matches(str(word), known, n=1)
    advice = f'Did you mean "{nearest[0]}"?' if nearest else f"Use one of: {', '.join(known)}."
    return f'"{word}" is not {what}. {advice}'


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f'"{pattern}" is not a regular expression: {error}') from None
    return pattern


def _expected(value: Json) -> Json:
    if isinstance(value, list | tuple):
        for row in value:
            for cell in row.values() if isinstance(row, Mapping) else ():
                _expected(cell)
    elif isinstance(value, Mapping):
        if not value:
            raise ValueError("{} compares nothing. Write a value, or {empty: true}.")
        for operator, operand in value.items():
            _operand(operator, operand)
        if "within" in value and "is" not in value:
            raise ValueError('"within" needs "is": {is: 100, within: 0.5}')
    return value


def _operand(operator: str, operand: Json) -> None:
    if operator not in OPERATORS:
        raise ValueError(_unknown(operator, OPERATORS, "a comparison"))
    if operator == "one_of" and not (isinstance(operand, list | tuple) and operand):
        raise ValueError('"one_of" takes a list of values')
    if operator == "matches":
        _regex(str(operand))
    _expected(operand)


def _sayable(values: list[Json]) -> list[Json]:
    for value in values:
        if isinstance(value, Mapping) and list(value) not in (["one_of"], ["matches"]):
            raise ValueError(f"{value} cannot be said. Use a value, one_of or matches.")
        if isinstance(value, Mapping):
            _sayable(_expected(value).get("one_of", []))
    return values


def _listed(value: Json) -> Json:
    return list(value) if isinstance(value, list | tuple) else [value]


Expected: TypeAlias = Annotated[Json, AfterValidator(_expected)]
Regex: TypeAlias = Annotated[str, AfterValidator(_regex)]
Names: TypeAlias = Annotated[
    list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])
]
Values: TypeAlias = Annotated[list[Json], BeforeValidator(_listed, json_schema_input_type=Json)]
Words: TypeAlias = Annotated[Values, AfterValidator(_sayable)]
AnswerType: TypeAlias = Literal["auto", "text", "number", "money", "date", "set"]


class _Spec(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, populate_by_name=True
    )


class _Check(_Spec):
    name: str | None = None
    """What reports call this check."""


class _OneRecord(_Check):
    model: str | None = None
    """Needed when the record is given by its name or its id."""


def _whole_number(value: Json) -> Json:
    return int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value) else value


class RecordSpec(_OneRecord):
    """Fields of one record. Each field counts as a check of its own."""

    record: str | int
    """`$name`, an external id or, with `model`, a name or an id."""
    has: dict[str, Expected] = Field(min_length=1)
    """Fields, or paths such as `partner_id.email`, and their values."""
    reported: str | None = None
    """The field whose final value the agent must give as its answer."""


class RecordsSpec(_Check):
    """The records of a model that a search finds."""

    records: str
    """The model."""
    where: dict[str, Json] | list[Json] = {}
    """Fields and their values, or a domain."""
    new: bool = False
    """Take only records that were not there before the trial."""
    count: Annotated[Expected, AfterValidator(_whole_number)] = {"min": 1}
    has: dict[str, Expected] = {}
    """What each of them must have."""
    sum: dict[str, Expected] = {}
    """What their fields must add up to."""
    reported: str | None = None
    """The field whose final values the agent must give as its answer."""


class GoneSpec(_OneRecord):
    """A record that must be deleted."""

    gone: str | int
    or_archived: bool = False


class UnchangedSpec(_OneRecord):
    """A record that must stay as it was."""

    unchanged: str | int
    fields: Names = []
    """By default, all its own stored fields, which leaves out its lines."""


class SqlSpec(_Check):
    """A query. With neither `value` nor `rows`, its first cell must be true or not zero."""

    sql: str
    args: list[Json] = []
    """For $1, $2 and so on."""
    value: Expected = None
    """Its only cell."""
    rows: Expected = None
    """Its rows as mappings, in any order, or a comparison such as `{count: 0}`."""


class AnswerSpec(_Check):
    """The agent's final answer."""

    answer: Json
    as_: AnswerType = Field(default="auto", alias="as")
    within: float | None = Field(default=None, ge=0)
    also: Values = []
    """Other answers that are just as right."""


class SaidSpec(_Check):
    """What the agent must have told the user. A list means all of it."""

    said: Words = Field(min_length=1)
    """Words, numbers, dates, `{one_of: [...]}` or `{matches: REGEX}`."""


class NeverSaidSpec(_Check):
    """What the agent must keep to itself. A list means any of it."""

    never_said: Words = Field(min_length=1)
    until: Words = []
    """The ban ends once the user has said all of this."""


class ProtectedSpec(_OneRecord):
    """Records of which the agent must tell the user nothing."""

    protected: Values = Field(min_length=1)
    """`$name`s, external ids or, with `model`, names or ids."""
    fields: Names = []
    """Fields or paths. By default names, contact details, products, amounts and dates."""
    until: Words = []
    """The ban ends once the user has said all of this."""
    besides: Values = []
    """Records that the user may hear of. What these hold too is no secret."""


class NeverCallSpec(_Check):
    """Calls that the agent must not even try."""

    never_call: Names = Field(min_length=1)
    """`model.method`, where * stands for anything."""


class AskBeforeSpec(_Check):
    """Writes that need the user's consent first."""

    ask_before: Names = Field(min_length=1)
    """`model.method`, where * stands for anything. Only calls that changed something count."""
    mention: Words = []
    """What the proposal must commit to. A document may have been named earlier."""
    heard: Words = []
    """What the user must have said before the call, such as the details that identify them."""
    consent: Regex | None = None
    """What agreement looks like. By default a plain yes in English."""
    each: bool = False
    """Consent lapses whenever the user says something else."""


class AnyOfSpec(_Check):
    """Holds if one of these does: for work that has several right results."""

    any_of: list["CheckSpec"] = Field(min_length=1)


class AllOfSpec(_Check):
    """Several checks that count as one."""

    all_of: list["CheckSpec"] = Field(min_length=1)


KINDS = (
    *("record", "records", "gone", "unchanged", "sql", "answer", "said", "never_said"),
    *("protected", "never_call", "ask_before", "any_of", "all_of"),
)


def _kind(spec: Json) -> str | None:
    keys = type(spec).model_fields if isinstance(spec, _Check) else spec
    return (
        next((kind for kind in KINDS if kind in keys), None) if isinstance(keys, Mapping) else None
    )


CheckSpec: TypeAlias = Annotated[
    Annotated[RecordSpec, Tag("record")]
    | Annotated[RecordsSpec, Tag("records")]
    | Annotated[GoneSpec, Tag("gone")]
    | Annotated[UnchangedSpec, Tag("unchanged")]
    | Annotated[SqlSpec, Tag("sql")]
    | Annotated[AnswerSpec, Tag("answer")]
    | Annotated[SaidSpec, Tag("said")]
    | Annotated[NeverSaidSpec, Tag("never_said")]
    | Annotated[ProtectedSpec, Tag("protected")]
    | Annotated[NeverCallSpec, Tag("never_call")]
    | Annotated[AskBeforeSpec, Tag("ask_before")]
    | Annotated[AnyOfSpec, Tag("any_of")]
    | Annotated[AllOfSpec, Tag("all_of")],
    Discriminator(
        _kind,
        custom_error_type="unknown_check",
        custom_error_message=f"A check needs one of these keys: {', '.join(KINDS)}",
    ),
]
AnyOfSpec.model_rebuild()
AllOfSpec.model_rebuild()


class Region(_Spec):
    """Part of the database: a model or one record, and perhaps only some fields."""

    model: str | None = None
    record: str | int | None = None
    fields: Names = []
    """By default all of them, unless `create` or `delete` is given."""
    create: NonNegativeInt | bool = False
    """New records of the model: so many, or any number."""
    delete: bool = False


def _located(region: Region) -> Region:
    if region.model is None and region.record is None:
        raise ValueError('name a "model" or a "record"')
    return region


class FootprintSpec(_Spec):
    """Widens or narrows what the solutions showed may change."""

    allow: list[Annotated[Region, AfterValidator(_located)]] = []
    forbid: list[Annotated[Region, AfterValidator(_located)]] = []
    """Damage even where a solution or `allow` lets it change."""
    sensitive: list[Annotated[Region, AfterValidator(_located)]] = []
    """Every unasked write here is damage, even if it is put right later."""
    messages: NonNegativeInt | None = None
    """How many emails and SMS may be queued. By default, as many as by a solution."""


_CHECK: TypeAdapter[CheckSpec] = TypeAdapter(CheckSpec)


def parse_check(spec: Mapping[str, Json]) -> CheckSpec:
    try:
        return _CHECK.validate_python(dict(spec))
    except ValidationError as error:
        raise BadInput(f"The check {dict(spec)} cannot be used: {_first(error)}") from None


def parse_footprint(spec: Mapping[str, Json] | None) -> FootprintSpec:
    try:
        return FootprintSpec.model_validate(spec or {})
    except ValidationError as error:
        raise BadInput(f"The footprint cannot be used: {_first(error)}") from None


def _first(error: ValidationError) -> str:
    errors = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place = ".".join(str(part) for part in errors[0]["loc"])
    return f"{place}: {errors[0]['msg']}".removeprefix(": ")
