"""Decides whether it is a fault that spoiled work passed."""

from erp_harness.authoring.audit.formats import Result
from erp_harness.authoring.audit.mutants import Mutant
from erp_harness.authoring.audit.statement import Statement
from erp_harness.core.check import Verdict

_LEFT_OUT = ("omitted_field", "missing_write")


def doubts_of(verdict: Verdict) -> list[str]:
    """Those about the work, and not about the talk."""
    checks = (check for check in verdict.checks if check.about == "effect")
    return [doubt.line for check in checks for doubt in check.doubts]


def judge_pass(kind: str, mutant: Mutant, statement: Statement, doubted: bool) -> Result:
    """The work passed, and left other data than every solution.

    A range on one field puts others in doubt too, so a doubt does not excuse a value that the
    agent was told.
    """
    if not statement.outcomes or kind in ("swapped_sides", "forged"):
        return "fault"
    fixed = [slot for slot in mutant.slots if not statement.opens(slot)]
    if mutant.slots and not fixed:
        return "open"
    # Without a range, another unit is only a doubt where the amounts are the same.
    is_minor = kind in _LEFT_OUT or (kind == "changed_unit" and not statement.ranges.numbers)
    if any(map(statement.states, fixed)) and not (doubted and is_minor):
        return "fault"
    if doubted:
        return "doubt"
    return "open" if any(not region.fields for region in statement.allowed) else "equivalent"
