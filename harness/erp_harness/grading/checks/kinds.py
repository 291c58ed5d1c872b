"""The kinds of check that a problem can state. A new one is a spec class and an entry in KINDS."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Protocol, TypeAlias, cast

from pydantic import AfterValidator, Discriminator, Field, Tag
from pydantic.json_schema import SkipJsonSchema

from erp_harness.core.calls import Json
from erp_harness.core.reader import Facts
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.checks.combined import Combined
from erp_harness.grading.checks.decided import Decided
from erp_harness.grading.checks.end_of_day import EndOfDay
from erp_harness.grading.checks.in_python import InPython
from erp_harness.grading.checks.mail import MailSpec
from erp_harness.grading.checks.records import GoneSpec, RecordSpec, RecordsSpec, UnchangedSpec
from erp_harness.grading.checks.sql import SqlSpec
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import CheckSpec
from erp_harness.grading.talk.checks import AnswerSpec, NeverCallSpec, NeverSaidSpec, SaidSpec
from erp_harness.grading.talk.consent import AskBeforeSpec
from erp_harness.grading.talk.protected import ProtectedSpec
from erp_harness.problems.specs import validated


class CheckKind(Protocol):
    """A check as a problem writes it, which can build the checks that grade it."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]: ...


class AnyOfSpec(CheckSpec):
    """Holds if one of these does: for work that has several right results."""

    any_of: list["AnyCheck"] = Field(min_length=1)
    exact: bool = False
    """Each way has a solution, and the work must still have the effect of one of them."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        parts = [list(each.checks(rules, facts)) for each in self.any_of]
        ways = [way[0] if len(way) == 1 else Combined(way, any_will_do=False) for way in parts]
        yield Combined(ways, any_will_do=True, name=self.name, exact=self.exact)


class AllOfSpec(CheckSpec):
    """Several checks that count as one."""

    all_of: list["AnyCheck"] = Field(min_length=1)

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        parts = [check for each in self.all_of for check in each.checks(rules, facts)]
        yield Combined(parts, any_will_do=False, name=self.name)


class EndOfDaySpec(CheckSpec, populate_by_name=False):
    """Checks that must hold when a day of the problem's `schedule` ends."""

    end_of_day: int = Field(ge=1)
    """The day, counted from 1."""
    parts: list["AnyCheck"] = Field(alias="checks", min_length=1)

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        day, date = self.end_of_day, facts.today + timedelta(self.end_of_day - 1)
        for check in (check for each in self.parts for check in each.checks(rules, facts)):
            yield EndOfDay([check], any_will_do=False, name=self.name, day=day, date=date)


class DecisionSpec(CheckSpec, populate_by_name=False):
    """One decision, which is right if all its checks hold. Results count it by itself."""

    decision: str = Field(min_length=1)
    """Its name, which no other decision of the problem has."""
    parts: list["AnyCheck"] = Field(alias="checks", min_length=1)

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        parts = [check for each in self.parts for check in each.checks(rules, facts)]
        yield Decided(parts, any_will_do=False, name=self.decision)


KINDS: dict[str, type[CheckKind]] = {
    "record": RecordSpec,
    "records": RecordsSpec,
    "gone": GoneSpec,
    "unchanged": UnchangedSpec,
    "sql": SqlSpec,
    "mail_to": MailSpec,
    "answer": AnswerSpec,
    "said": SaidSpec,
    "never_said": NeverSaidSpec,
    "protected": ProtectedSpec,
    "never_call": NeverCallSpec,
    "ask_before": AskBeforeSpec,
    "any_of": AnyOfSpec,
    "all_of": AllOfSpec,
    "end_of_day": EndOfDaySpec,
    "decision": DecisionSpec,
}
"""By the key that marks each."""


def _check_kind_key(spec: Json) -> str | None:
    if hasattr(spec, "judge"):
        return "in Python"
    keys = type(spec).model_fields if isinstance(spec, CheckSpec) else spec
    return next((kind for kind in KINDS if isinstance(keys, Mapping) and kind in keys), None)


if TYPE_CHECKING:
    AnyCheck: TypeAlias = CheckKind
else:
    AnyCheck = Annotated[
        reduce(or_, (Annotated[spec, Tag(key)] for key, spec in KINDS.items()))
        | Annotated[SkipJsonSchema[object], AfterValidator(InPython), Tag("in Python")],
        Discriminator(
            _check_kind_key,
            custom_error_type="unknown_check",
            custom_error_message=f"A check needs one of these keys: {', '.join(KINDS)}",
        ),
    ]
AnyOfSpec.model_rebuild()
AllOfSpec.model_rebuild()
EndOfDaySpec.model_rebuild()
DecisionSpec.model_rebuild()


def parse_check(spec: Mapping[str, Json]) -> CheckKind:
    return cast(CheckKind, validated(AnyCheck, dict(spec), f"The check {dict(spec)}"))
