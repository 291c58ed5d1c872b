"""Turns what a problem says about talk into the checks that grade it."""

from collections.abc import Mapping

from erp_harness.core.check import Check
from erp_harness.grading.combined import OwnCheck
from erp_harness.grading.consent import AskBefore
from erp_harness.grading.protected import Protected
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.talk import Answer, NeverCall, NeverSaid, Said
from erp_harness.grading.truth import Truth
from erp_harness.problems import checks as specs
from erp_harness.problems.checks import CheckSpec
from erp_harness.problems.problem import Problem


def talk_check(spec: CheckSpec, profile: GradingRules) -> OwnCheck:
    match spec:
        case specs.AnswerSpec():
            return Answer(spec)
        case specs.SaidSpec():
            return Said(spec)
        case specs.NeverSaidSpec():
            return NeverSaid(spec)
        case specs.ProtectedSpec():
            return Protected(spec)
        case specs.NeverCallSpec():
            return NeverCall(spec)
    assert isinstance(spec, specs.AskBeforeSpec)
    return AskBefore(spec, profile)


def talk_guards(problem: Problem, profile: GradingRules) -> list[Check]:
    """The guards on talk that every problem has."""
    written = [check for check in problem.checks if isinstance(check, Mapping)]

    def given(key: str) -> str:
        return " ".join(str(check[key]) for check in written if key in check)

    wanted = f"{problem.answer or ''} {given('answer')} {given('said')}"
    return [Truth(profile, wanted, quoted=given("mention"))]
