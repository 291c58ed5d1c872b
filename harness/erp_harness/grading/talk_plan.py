"""Turns what a problem says about talk into the checks that grade it."""

from erp_harness.grading.combined import OwnCheck
from erp_harness.grading.profile import Profile
from erp_harness.grading.talk import Answer, AskBefore, NeverCall, NeverSaid, Said
from erp_harness.problems import checks as specs
from erp_harness.problems.checks import CheckSpec
from erp_harness.problems.problem import Problem
from erp_harness.seams.check import Check


def talk_check(spec: CheckSpec, profile: Profile) -> OwnCheck:
    match spec:
        case specs.AnswerSpec():
            return Answer(spec)
        case specs.SaidSpec():
            return Said(spec)
        case specs.NeverSaidSpec():
            return NeverSaid(spec)
        case specs.NeverCallSpec():
            return NeverCall(spec)
    assert isinstance(spec, specs.AskBeforeSpec)
    return AskBefore(spec, profile)


def talk_guards(problem: Problem, profile: Profile) -> list[Check]:
    """The guards on talk that every problem has."""
    return []
