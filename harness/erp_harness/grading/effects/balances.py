"""Compares the ledger by its balances at each month's end and its open items, on any route."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from erp_harness.core.changes import Ref, table_in
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects.comparison import Comparison, compare
from erp_harness.grading.effects.open_values import OpenValues
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rules import CANCELLED, Effect, LedgerRules, Sides
from erp_harness.grading.effects.summary import Difference, Sum, WorkSummary
from erp_harness.grading.effects.sums import compare_sums
from erp_harness.grading.rules import GradingRules

_NEW = "new documents"


def compare_balances(
    sides: Sides,
    rules: GradingRules,
    allowed: Sequence[Region],
    cells: Mapping[Ref, Set[str]],
    within: float | None,
) -> Comparison:
    """Compare all else as usual. Any new entry is expected, since the balances judge it."""
    ledger = rules.effects.ledger
    assert ledger is not None
    work, solution = (_without_ledger(side, ledger) for side in sides[:2])
    # An allowed entry is no damage, but it must not open the amounts.
    allowed = [region for region in allowed if not any(map(region.is_of, ledger.tables))]
    result = compare(Sides(work, solution, sides.told), rules, allowed, cells)
    others = (d for d in result.differences if not (d.allow and _is_in(ledger, d.record or "")))
    effects = [replace(each, within=within, primary=True) for each in _effects(ledger)]
    pairing = Pairing.of(work, solution, replace(rules.effects, summed=effects))
    result.differences = [*_differences(sides, ledger, pairing), *others]
    result.expected |= {ref for ref in _new_records(sides.work) if _is_in(ledger, ref)}
    return result


def _is_in(ledger: LedgerRules, record: Ref) -> bool:
    return table_in(record) in ledger.tables


def _new_records(summary: WorkSummary) -> set[Ref]:
    return {record.ref for record in summary.records if record.op == "insert"}


def _without_ledger(summary: WorkSummary, ledger: LedgerRules) -> WorkSummary:
    """Leave out the ledger's sums and its new and deleted rows. Edits may still be damage."""
    left_out = {ledger.booked.name, ledger.open.name, *ledger.by_route}
    sums = [each for each in summary.sums if each.effect not in left_out]
    sums = [each for each in sums if not (each.effect == CANCELLED and _is_in(ledger, each.source))]
    records = [r for r in summary.records if r.op == "update" or not _is_in(ledger, r.ref)]
    return replace(summary, sums=sums, records=records)


def _effects(ledger: LedgerRules) -> Iterator[Effect]:
    sentence = ledger.booked.sentence.replace("on {day:day}", "by the end of {day:day}")
    yield replace(ledger.booked, sentence=sentence)
    yield ledger.open


def _differences(sides: Sides, ledger: LedgerRules, pairing: Pairing) -> Iterator[Difference]:
    at = [each.type for each in ledger.booked.dimensions].index("day")
    booked = [side.sums_of(ledger.booked.name) for side in sides[:2]]
    months = sorted({str(each.key[at])[:7] for sums in booked for each in sums})

    def coarse(summary: WorkSummary, sums: Sequence[Sum]) -> WorkSummary:
        balances = [
            replace(each, key=(*each.key[:at], month, *each.key[at + 1 :]), was=0)
            for each in sums
            for month in months
            if month >= str(each.key[at])[:7]
        ]
        new = _new_records(summary)
        items = [
            replace(each, key=(_NEW, *each.key[1:])) if each.source in new else each
            for each in summary.sums_of(ledger.open.name)
        ]
        return replace(summary, sums=[*balances, *items])

    work, solution = map(coarse, sides[:2], booked)
    return compare_sums(Sides(work, solution, sides.told), pairing, OpenValues())
