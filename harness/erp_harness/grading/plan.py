"""Turns what a problem says into the checks that grade it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.check import Check
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Capability, Facts
from erp_harness.core.used_records import UsedRecords
from erp_harness.erps.odoo.grading import discount
from erp_harness.erps.odoo.grading.forgery import Forgery
from erp_harness.erps.odoo.grading.guide import real_fields
from erp_harness.erps.odoo.grading.invariants import Invariants
from erp_harness.erps.odoo.grading.profile import ODOO
from erp_harness.erps.odoo.problems.verbs import FIELDS_WRITTEN
from erp_harness.grading.assessment import Assessor
from erp_harness.grading.combined import Combined, OwnCheck, leaves
from erp_harness.grading.damage import Damage
from erp_harness.grading.footprint import Footprint
from erp_harness.grading.given import told_of
from erp_harness.grading.named_by_code import NotedCheck
from erp_harness.grading.outline import Outline
from erp_harness.grading.queries import SqlCheck
from erp_harness.grading.records import (
    FieldCheck,
    Gone,
    RecordsCheck,
    Reported,
    Search,
    Subject,
    Unchanged,
)
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.same_effect import SameEffect
from erp_harness.grading.talk import Answer
from erp_harness.grading.talk_plan import talk_check, talk_guards
from erp_harness.grading.unplayed import Unplayed, methods_of
from erp_harness.problems import checks as specs
from erp_harness.problems.checks import CheckSpec, Region, parse_check, parse_footprint
from erp_harness.problems.problem import Problem, entity_of
from erp_harness.problems.seeding import MODEL_ALIASES
from erp_harness.problems.steps import WHOLE

_QUERY = re.compile(r"(\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with|values)\b", re.I | re.DOTALL)
_NEW_ID = re.compile(r"[A-Z]+_NEW")


def is_query(text: str) -> bool:
    return bool(_QUERY.match(text))


def profile_of(facts: Facts) -> GradingRules:
    return ODOO if facts.erp == "odoo" else GradingRules()


def checks_for(
    problem: Problem,
    *,
    guards: bool,
    facts: Facts,
    footprint: Footprint | None,
    outline: Outline | None = None,
    scored: bool = False,
    singled: UsedRecords | None = None,
) -> list[Check]:
    """The checks of one trial.

    With `scored`, the benchmark has a scorer of its own, to which `answer`, `expected_changes`
    and `verification_query` are left. `singled` gets the records that its hooks look at.
    `outline` stands in for the footprint where the solutions cannot be played.
    """
    try:
        return _planned(
            problem, guards, facts, footprint, outline, scored, singled or UsedRecords()
        )
    except BadInput as error:
        raise BadInput(f"{problem.problem_id}: {error}") from None


def own_checks(problem: Problem, facts: Facts, scored: bool) -> list[OwnCheck]:
    """Those that the problem states, bar the ones in Python."""
    written = [parse_check(each) for each in problem.checks if isinstance(each, Mapping)]
    own = [] if scored else list(_expected_changes(problem, facts))
    own += [check for spec in written for check in _checks(spec, facts)]
    if not scored:
        own += _verification(problem, facts)
    if not scored and problem.answer not in (None, "") and not _looks_at_answer(own):
        own.append(Answer(specs.AnswerSpec(answer=problem.answer)))
    return own


def _planned(
    problem: Problem,
    guards: bool,
    facts: Facts,
    footprint: Footprint | None,
    outline: Outline | None,
    scored: bool,
    singled: UsedRecords,
) -> list[Check]:
    own = own_checks(problem, facts, scored)
    in_python = [each for each in problem.checks if not isinstance(each, Mapping)]
    if not guards:
        return [*own, *in_python]
    opaque = scored or in_python or getattr(problem, "verification_query", None)
    damage = _damage(problem, facts, footprint, own, bool(opaque), singled)
    if problem.solutions and footprint is None:
        damage.unplayed = Unplayed(methods_of(problem.solutions), outline)
    if damage.assessor.singled:
        in_python = [NotedCheck(check, singled) for check in in_python]
    effect = [SameEffect(damage.assessor)] if footprint and footprint.outcomes else []
    odoo: list[Check] = [Invariants(), Forgery()] if facts.erp == "odoo" else []
    return [*own, *in_python, *effect, damage, *odoo, *talk_guards(problem, profile_of(facts))]


def _checks(spec: CheckSpec, facts: Facts) -> Iterator[OwnCheck]:
    match spec:
        case specs.RecordSpec():
            wanted = {**dict.fromkeys([spec.reported] if spec.reported else []), **spec.has}
            subject = Subject(spec.record, spec.model, wanted)
            yield from (FieldCheck(subject, path, spec.name) for path in spec.has)
            yield from [Reported(subject, spec.reported)] if spec.reported else []
        case specs.RecordsSpec():
            search = Search(spec)
            yield RecordsCheck(search)
            yield from [Reported(search, spec.reported)] if spec.reported else []
        case specs.GoneSpec():
            wanted = {"active": None} if spec.or_archived else {}
            yield Gone(Subject(spec.gone, spec.model, wanted), spec.or_archived, spec.name)
        case specs.UnchangedSpec():
            wanted = dict.fromkeys(spec.fields)
            yield Unchanged(Subject(spec.unchanged, spec.model, wanted), spec.name)
        case specs.SqlSpec():
            yield _sql(spec, facts)
        case specs.AnyOfSpec():
            ways = [_as_one(list(_checks(each, facts))) for each in spec.any_of]
            yield Combined(ways, any_will_do=True, name=spec.name)
        case specs.AllOfSpec():
            parts = [check for each in spec.all_of for check in _checks(each, facts)]
            yield Combined(parts, any_will_do=False, name=spec.name)
        case _:
            yield talk_check(spec, profile_of(facts))


def _as_one(parts: Sequence[OwnCheck]) -> OwnCheck:
    return parts[0] if len(parts) == 1 else Combined(parts, any_will_do=False)


def _looks_at_answer(checks: Sequence[OwnCheck]) -> bool:
    return any(isinstance(check, Answer | Reported) for check in leaves(checks))


def _sql(spec: specs.SqlSpec, facts: Facts, answer: str | None = None) -> SqlCheck:
    if Capability.SQL not in facts.capabilities:
        raise BadInput(
            "a check is written in SQL, and this ERP gives no access to its database. "
            "Check records instead, or leave this problem out."
        )
    return SqlCheck(spec, answer)


def _verification(problem: Problem, facts: Facts) -> Iterator[OwnCheck]:
    """Anything but SQL is the name of a method of the benchmark."""
    query = getattr(problem, "verification_query", None)
    if query and is_query(query):
        number = problem.answer if re.search(r"\d", str(problem.answer or "")) else None
        yield _sql(specs.SqlSpec(sql=query, name="verification_query"), facts, number)


def _entity(problem: Problem, facts: Facts) -> tuple[str | None, str | int | None]:
    model, entity_id = entity_of(problem)
    return MODEL_ALIASES.get(model or "", model) if facts.erp == "odoo" else model, entity_id


def _expected_changes(problem: Problem, facts: Facts) -> Iterator[OwnCheck]:
    expected: dict[str, Json] = dict(getattr(problem, "expected_changes", None) or {})
    model, entity_id = _entity(problem, facts)
    if not expected or not model:
        return
    odoo = facts.erp == "odoo"
    if entity_id is None:
        has = real_fields(model, expected) if odoo else expected
        reported = "id" if _NEW_ID.fullmatch(str(problem.answer)) else None
        spec = specs.RecordsSpec(records=model, new=True, count=1, reported=reported)
        yield from _checks(spec.model_copy(update={"has": has}), facts)
        return
    if odoo and model == "sale.order" and isinstance(expected.get("discount"), int | float):
        lines = Subject(entity_id, model, discount.PATHS, is_entity=True)
        yield discount.OrderDiscount(lines, expected.pop("discount"))
    has = real_fields(model, expected) if odoo else expected
    subject = Subject(entity_id, model, has, is_entity=True)
    yield from (FieldCheck(subject, path) for path in has)


def _damage(
    problem: Problem,
    facts: Facts,
    footprint: Footprint | None,
    own: Sequence[OwnCheck],
    opaque: bool,
    singled: UsedRecords,
) -> Damage:
    """`opaque` checks are code, which does not tell what records it is about."""
    spec = parse_footprint(problem.footprint)
    model, entity_id = _entity(problem, facts)
    opaque |= any(isinstance(check, SqlCheck) for check in leaves(own))
    names = any(isinstance(check, FieldCheck | RecordsCheck | Gone) for check in leaves(own))
    regions = []
    if model and entity_id is not None and opaque:
        found_by_setup = WHOLE.fullmatch(str(entity_id)) or problem.initial_state
        regions = [Region(model=model, record="$entity" if found_by_setup else entity_id)]
    elif model and opaque and getattr(problem, "expected_changes", None):
        regions = [Region(model=model, create=1)]
    unnamed = opaque and not (footprint or names or regions or spec.allow)
    unplayed = problem.solutions and not footprint and not opaque
    whole = any(not (region.fields or region.create or region.delete) for region in spec.allow)
    mentioned = _mentioned(problem) if unplayed and not whole else None
    told = told_of(problem, facts.today)
    assessor = Assessor(
        profile_of(facts), spec, footprint, own, regions, told, singled if unnamed else None
    )
    needs_names = unnamed and "allow" not in (problem.footprint or {})
    return Damage(assessor, problem.problem_id if needs_names else None, mentioned)


def _mentioned(problem: Problem) -> frozenset[str]:
    """Every word that could be a field, which errs on the side of the agent."""
    expected = getattr(problem, "expected_changes", None)
    written = repr([problem.solutions, problem.checks, problem.footprint, expected])
    return frozenset(re.findall(r"\w+", written)) | FIELDS_WRITTEN
