"""How expected values, regions and footprints are written, and the base of every check's spec."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, model_validator

from erp_harness.core.calls import Json
from erp_harness.core.suggestions import did_you_mean
from erp_harness.problems.specs import Spec

OPERATORS = (
    *("is", "not", "one_of", "min", "max", "within", "contains", "matches", "empty"),
    *("some", "sum", "count", "change"),
)
"""The keys of a mapping that stands where a value is expected. All that are given must hold."""


def _validate_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f'"{pattern}" is not a regular expression: {error}') from None
    return pattern


def _validate_expected(value: Json) -> Json:
    if isinstance(value, list | tuple):
        for row in value:
            for cell in row.values() if isinstance(row, Mapping) else ():
                _validate_expected(cell)
    elif isinstance(value, Mapping):
        if not value:
            raise ValueError("{} compares nothing. Write a value, or {empty: true}.")
        for operator, operand in value.items():
            _validate_operand(operator, operand)
        if "within" in value and "is" not in value:
            raise ValueError('"within" needs "is": {is: 100, within: 0.5}')
    return value


def _validate_operand(operator: str, operand: Json) -> None:
    if operator not in OPERATORS:
        raise ValueError(f'"{operator}" is not a comparison. {did_you_mean(operator, OPERATORS)}')
    if operator == "one_of" and not (isinstance(operand, list | tuple) and operand):
        raise ValueError('"one_of" takes a list of values')
    if operator == "matches":
        _validate_regex(str(operand))
    _validate_expected(operand)


def _sayable(values: list[Json]) -> list[Json]:
    """Refuse comparisons that cannot be looked for in what the agent says."""
    for value in values:
        if isinstance(value, Mapping) and list(value) not in (["one_of"], ["matches"]):
            raise ValueError(f"{value} cannot be said. Use a value, one_of or matches.")
        if isinstance(value, Mapping):
            _sayable(_validate_expected(value).get("one_of", []))
    return values


def _as_list(value: Json) -> Json:
    return list(value) if isinstance(value, list | tuple) else [value]


Expected: TypeAlias = Annotated[Json, AfterValidator(_validate_expected)]
Regex: TypeAlias = Annotated[str, AfterValidator(_validate_regex)]
Names: TypeAlias = Annotated[
    list[str], BeforeValidator(_as_list, json_schema_input_type=str | list[str])
]
Values: TypeAlias = Annotated[list[Json], BeforeValidator(_as_list, json_schema_input_type=Json)]
Words: TypeAlias = Annotated[Values, AfterValidator(_sayable)]
Comparing: TypeAlias = Literal["effects", "balances", "nothing"]
AnswerType: TypeAlias = Literal["auto", "text", "number", "money", "date", "set"]


class CheckSpec(Spec, populate_by_name=True):
    """The base of every check as a problem writes it."""

    name: str | None = None
    """What reports call this check."""


class CompanySpec(CheckSpec):
    """The base of the written checks that read records, perhaps as one company sees them."""

    company: str | int | None = None
    """Look only at this company, by its `$name` or name. By default each record is read in its own
    company, and one that all companies share in the main one."""


class OneRecordSpec(CompanySpec):
    """The base of the written checks that are about one record."""

    model: str | None = None
    """Needed when the record is given by its name or its id."""


class RegionSpec(Spec):
    """Part of the database: a model or one record, and perhaps only some fields."""

    model: str | None = None
    record: str | int | None = None
    where: dict[str, Json] | list[Json] | None = None
    """Only the model's records that match: existing ones before the work, and new ones after it."""
    fields: Names = Field(default=[])
    """By default all of them, unless `create` or `delete` is given."""
    create: NonNegativeInt | bool = False
    """New records of the model: so many, or any number."""
    delete: bool = False

    @property
    def columns(self) -> list[str] | None:
        """The fields of existing records that it covers. `None` stands for all."""
        return self.fields or ([] if self.create or self.delete else None)

    @model_validator(mode="after")
    def _require_model_or_record(self) -> Self:
        if self.model is None and self.record is None:
            raise ValueError('name a "model" or a "record"')
        if self.where is not None and self.record is not None:
            raise ValueError('give "where" with a "model", and no "record"')
        return self


class FootprintSpec(Spec):
    """Widens or narrows what the solutions showed may change."""

    compare: Comparing | None = None
    """What must equal a solution's: all `effects` (the default), in the ledger only the `balances`
    at each month's end and the open items, or `nothing` (the default with an objective)."""
    within: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """With `compare: balances`, how far each may be off. By default, two cents."""
    allow: list[RegionSpec] = Field(default=[])
    forbid: list[RegionSpec] = Field(default=[])
    """Damage even where a solution or `allow` lets it change."""
    sensitive: list[RegionSpec] = Field(default=[])
    """Every unasked write here is damage, even if it is put right later."""
    messages: NonNegativeInt | None = None
    """How many emails and SMS may be queued. By default, as many as by a solution."""

    @model_validator(mode="after")
    def _require_balances_for_within(self) -> Self:
        if self.within is not None and self.compare != "balances":
            raise ValueError('"within" needs "compare: balances"')
        return self
