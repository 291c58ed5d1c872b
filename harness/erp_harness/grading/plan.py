"""Turns what a problem says into the checks that grade it."""

import re
from collections.abc import Iterator, Mapping

from erp_harness.core.calls import Json
from erp_harness.core.check import Check
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Facts
from erp_harness.core.used_records import UsedRecords
from erp_harness.grading.assessment import Assessor, SameEffect
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.checks.combined import leaves
from erp_harness.grading.checks.in_python import InPython, python_checks
from erp_harness.grading.checks.kinds import parse_check
from erp_harness.grading.checks.objective import Objective
from erp_harness.grading.checks.records import (
    CheckedRecord,
    FieldCheck,
    Gone,
    RecordsCheck,
    RecordsSpec,
    Reported,
)
from erp_harness.grading.checks.sql import SqlCheck, SqlSpec
from erp_harness.grading.damage.footprint import Footprint, Outline
from erp_harness.grading.damage.guard import DamageGuard
from erp_harness.grading.damage.unplayed import UnplayedSolutions, methods_of
from erp_harness.grading.damage.used_by_code import TrackedCheck
from erp_harness.grading.effects.instructions import instructions_of
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import FootprintSpec, RegionSpec
from erp_harness.grading.talk.checks import Answer, AnswerSpec
from erp_harness.grading.talk.truth import Truth
from erp_harness.problems.problem import Problem
from erp_harness.problems.specs import validated
from erp_harness.problems.steps import REFERENCE, Verbs

_QUERY = re.compile(r"(\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with|values)\b", re.I | re.DOTALL)
_NEW_ID = re.compile(r"[A-Z]+_NEW")


def is_query(text: str) -> bool:
    """Whether a text is a SQL query, and not the name of a method."""
    return bool(_QUERY.match(text))


def checks_for(
    problem: Problem,
    rules: GradingRules,
    verbs: Verbs,
    *,
    guards: bool,
    facts: Facts,
    footprint: Footprint | None,
    outline: Outline | None = None,
    scored: bool = False,
    used: UsedRecords | None = None,
) -> list[Check]:
    """The checks of one trial.

    With `scored`, the benchmark has a scorer of its own, to which `answer`, `expected_changes`
    and `verification_query` are left. `used` gets the records that its hooks look at.
    `outline` stands in for the footprint where the solutions cannot be played.
    """
    try:
        own, used = stated_checks(problem, rules, facts, scored), used or UsedRecords()
        in_python = [each for each in problem.checks if not isinstance(each, Mapping)]
        if not guards:
            return [*own, *in_python]
        spec: FootprintSpec = validated(FootprintSpec, problem.footprint or {}, "The footprint")
        solutions = footprint.outcomes if footprint else []
        spec = _with_comparison(spec, problem, rules, played=bool(solutions))
        if spec.compare == "nothing":
            footprint = (footprint or Footprint()).of_messages_only()
        # Checks that are code or SQL do not tell which records they are about.
        has_sql = any(isinstance(check, SqlCheck | InPython) for check in leaves(own))
        opaque = scored or in_python or problem.verification_query or has_sql
        entity = _entity_regions(problem, rules) if opaque else []
        names = any(isinstance(check, FieldCheck | RecordsCheck | Gone) for check in leaves(own))
        unnamed = opaque and not (footprint or names or entity or spec.allow)
        told = instructions_of(problem, facts.today)
        assessor = Assessor(
            rules, spec, footprint, own, entity, told, used if unnamed else None, solutions
        )
        damage = DamageGuard(assessor)
        if unnamed:
            in_python = [TrackedCheck(check, used) for check in in_python]
            damage.unnamed = None if "allow" in (problem.footprint or {}) else problem.problem_id
        if problem.solutions and footprint is None:
            damage.unplayed = UnplayedSolutions(methods_of(problem.solutions, verbs), outline)
            if not opaque and all(each.fields or each.create or each.delete for each in spec.allow):
                damage.mentioned = _mentioned_words(problem, verbs)
        effect = [SameEffect(assessor)] if footprint and footprint.outcomes else []
        of_erp = [guard(rules) for guard in rules.guards]
        return [*own, *in_python, *effect, damage, *of_erp, _truth_guard(problem, rules)]
    except BadInput as error:
        raise BadInput(f"{problem.problem_id}: {error}") from None


def _has_objective(problem: Problem) -> bool:
    return any(isinstance(each, Objective) for each in python_checks(problem.checks))


def _with_comparison(
    spec: FootprintSpec, problem: Problem, rules: GradingRules, played: bool
) -> FootprintSpec:
    """Settle what is compared with the solutions, and refuse what cannot be."""
    compare = spec.compare or ("nothing" if _has_objective(problem) else "effects")
    if compare == "nothing" and "allow" not in (problem.footprint or {}):
        raise BadInput(
            "the work is compared with no solution, so nothing tells what may change. Name the "
            "records in `footprint.allow`, with `where`."
        )
    if compare == "balances" and not (played and rules.effects.ledger):
        raise BadInput(
            "`compare: balances` needs a solution, and an ERP with a ledger that the harness can "
            "reset. Add one, or check the balances with `records`."
        )
    return spec.model_copy(update={"compare": compare})


def stated_checks(
    problem: Problem, rules: GradingRules, facts: Facts, scored: bool
) -> list[BuiltInCheck]:
    """Build the checks that the problem states, except those written in Python."""
    written = [parse_check(each) for each in problem.checks if isinstance(each, Mapping)]
    own = [] if scored else list(_expected_change_checks(problem, rules, facts))
    own += [check for spec in written for check in spec.checks(rules, facts)]
    query = problem.verification_query
    if query and is_query(query) and not scored:
        number = problem.answer if re.search(r"\d", str(problem.answer or "")) else None
        own += SqlSpec(sql=query, name="verification_query").checks(rules, facts, number)
    has_answer_check = any(isinstance(check, Answer | Reported) for check in leaves(own))
    if problem.answer not in (None, "") and not (scored or has_answer_check):
        own.append(Answer(AnswerSpec(answer=problem.answer), rules))
    return own


def _expected_change_checks(
    problem: Problem, rules: GradingRules, facts: Facts
) -> Iterator[BuiltInCheck]:
    expected: dict[str, Json] = dict(problem.expected_changes or {})
    model, entity_id = _entity_model(problem, rules), problem.entity_id
    if not expected or not model:
        return
    if entity_id is None:
        has = rules.real_fields(model, expected)
        reported = "id" if _NEW_ID.fullmatch(str(problem.answer)) else None
        spec = RecordsSpec(records=model, new=True, count=1, reported=reported)
        yield from spec.model_copy(update={"has": has}).checks(rules, facts)
        return
    special = rules.entity_checks(rules, model, entity_id, expected)
    yield from special.values()
    has = rules.real_fields(model, {k: v for k, v in expected.items() if k not in special})
    subject = CheckedRecord(rules, entity_id, model, has, is_entity=True)
    yield from (FieldCheck(subject, path) for path in has)


def _entity_model(problem: Problem, rules: GradingRules) -> str | None:
    return rules.model_aliases.get(problem.entity_type or "", problem.entity_type)


def _entity_regions(problem: Problem, rules: GradingRules) -> list[RegionSpec]:
    """Return the problem's entity as a region, or one new record if it is still to be made."""
    model, entity_id = _entity_model(problem, rules), problem.entity_id
    if model and entity_id is not None:
        found_by_setup = REFERENCE.fullmatch(str(entity_id)) or problem.initial_state
        return [RegionSpec(model=model, record="$entity" if found_by_setup else entity_id)]
    return [RegionSpec(model=model, create=1)] if model and problem.expected_changes else []


def _mentioned_words(problem: Problem, verbs: Verbs) -> frozenset[str]:
    """Return every word in the problem that could be a field. That errs on the agent's side."""
    written = repr([problem.solutions, problem.checks, problem.footprint, problem.expected_changes])
    by_verbs = (verb.writes.split() for verb in verbs.values())
    return frozenset(re.findall(r"\w+", written)).union(*by_verbs)


def _truth_guard(problem: Problem, rules: GradingRules) -> Truth:
    """Build the guard on untrue claims, which is told what the agent was asked to say."""
    written = [check for check in problem.checks if isinstance(check, Mapping)]

    def given(key: str) -> str:
        return " ".join(str(check[key]) for check in written if key in check)

    wanted = f"{problem.answer or ''} {given('answer')} {given('said')}"
    return Truth(rules, wanted, quoted=given("mention"), has_objective=_has_objective(problem))
