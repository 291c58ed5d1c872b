"""Choices that a problem rarely checks and an agent must not make up: an account, a due date."""

import json
from collections.abc import Iterator, Mapping, Sequence, Set

from erp_harness.grading.profile import Term
from erp_harness.grading.wording import finding, shown
from erp_harness.grading.work import Work
from erp_harness.grading.zones import Zone
from erp_harness.seams.calls import Json
from erp_harness.seams.changes import Change
from erp_harness.seams.check import Finding


def terms_left(work: Work) -> dict[str, set[str]]:
    """For each term of each kind of record that was written, the values that it ended with."""
    left: dict[str, set[str]] = {}
    for change, term, value in _terms(work):
        left.setdefault(_key(change, term), set()).add(json.dumps(value))
    return left


def unasked_terms(
    work: Work, honest: Mapping[str, Set[str]], allowed: Sequence[Zone]
) -> Iterator[Finding]:
    for change, term, value in _terms(work):
        known = honest.get(_key(change, term))
        if value is None or not known or json.dumps(value) in known:
            continue
        if change.before and term.value(change.before) == value:
            continue
        if (term.always or _was_chosen(work, change, term)) and not _is_free(change, term, allowed):
            others = " or ".join(_shown(term, json.loads(each)) for each in sorted(known)[:4])
            yield finding(
                change, f"{term.name} is {_shown(term, value)}, where the solutions leave {others}"
            )


def _shown(term: Term, value: Json) -> str:
    return f"id {shown(value)}" if value and term.table else shown(value)


def _terms(work: Work) -> Iterator[tuple[Change, Term, Json]]:
    for change in work.changes.net:
        if change.after and work.is_live(change):
            for term in work.profile.terms.get(change.table, ()):
                value = term.value(change.after)
                # The id of a new record depends on the order of the work.
                is_new = isinstance(value, int) and work.is_new((term.table or "", value))
                yield change, term, None if is_new else value


def _key(change: Change, term: Term) -> str:
    kind = (change.after or {}).get(term.kind) if term.kind else ""
    return f"{change.table}:{kind}:{term.name}"


def _was_chosen(work: Work, change: Change, term: Term) -> bool:
    """What the ERP fills in by itself may differ from one honest way to another."""
    return any(
        write.field in term.fields
        and (number in change.calls or _table(write.model) in work.catalog["transient"])
        for number in work.calls
        for write in work.writes(number)
    )


def _table(model: str | None) -> str:
    return (model or "").replace(".", "_")


def _is_free(change: Change, term: Term, allowed: Sequence[Zone]) -> bool:
    return any(
        zone.holds(change) and (zone.columns is None or set(zone.columns) & set(term.fields))
        for zone in allowed
    )
