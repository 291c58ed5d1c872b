"""Says in a bookkeeper's words how the sums of an effect differ from a solution's."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import partial

from erp_harness.grading.changes.refs import Ref
from erp_harness.grading.effects.difference import Difference, name_in, title_in
from erp_harness.grading.effects.rules import Effect, Sides
from erp_harness.grading.effects.summary import Key, Sum, WorkSummary

_WORK, _SOLUTION = 0, 1
_MOST_TOLD = 60
_SHORT = 2
"""How many dimensions the short line gives."""


@dataclass
class Total:
    """How much the work and the solution changed one key, and one sum of each."""

    amounts: list[float] = field(default_factory=lambda: [0.0, 0.0])
    examples: list[Sum | None] = field(default_factory=lambda: [None, None])
    before: dict[tuple[Ref, Key], float] = field(default_factory=dict)


@dataclass
class _Result:
    """What one key comes to on each side, with what its documents held before."""

    key: Key
    amounts: list[float]
    examples: list[tuple[Sum, WorkSummary]]


def describe(
    effect: Effect, sides: Sides, totals: Mapping[Key, Total], doubt: bool
) -> Iterator[Difference]:
    """Turn an effect's differing totals into differences that a bookkeeper can read."""
    results = [_result(key, total, sides) for key, total in totals.items()]
    missing = [each for each in results if effect.agrees(each.amounts[_WORK], 0)][:_MOST_TOLD]
    present = [each for each in results if not effect.agrees(each.amounts[_WORK], 0)]
    # A document that was there before is the one that people know.
    present.sort(key=lambda each: not each.examples[_WORK][0].was)
    phrase = partial(_phrase, effect)
    for ours in present[:_MOST_TOLD]:
        twin = _twin(effect, ours, missing)
        if twin:
            missing.remove(twin)
            apart = {at for at, part in enumerate(ours.key) if part != twin.key[at]}
            found = phrase(ours, _WORK, apart | ({0} if any(ours.key[:1]) else set()))
            wanted = phrase(twin, _SOLUTION, apart)
        else:
            amount = ours.amounts[_SOLUTION]
            found = phrase(ours, _WORK, most=_SHORT)
            wanted = (
                "none" if effect.agrees(amount, 0) else effect.format_amount(amount) or "another"
            )
        example, outcome = ours.examples[_WORK]
        yield Difference(
            f"{title_in(outcome, example.source)}: {found}. The solution has {wanted}",
            doubt,
            example.source,
            next((each.calls for each in sides.work.records if each.ref == example.source), ()),
            detail=f"In full: {phrase(ours, _WORK)}",
        )
    for theirs in missing:
        short, whole = (phrase(theirs, _SOLUTION, most=most) for most in (_SHORT, None))
        example, outcome = theirs.examples[_SOLUTION]
        where = f" in {title_in(outcome, example.source)}" if example.was else ""
        yield Difference(f"Missing{where}: {short}", doubt, detail=f"The solution has {whole}")


def _result(key: Key, total: Total, sides: Sides) -> _Result:
    """Add what the documents held before to a total, and pick an example for each side."""
    was = sum(total.before.values())
    known = [(each, side) for each, side in zip(total.examples, sides[:2], strict=True) if each]
    return _Result(key, [was + each for each in total.amounts], [known[0], known[-1]])


def _twin(effect: Effect, ours: _Result, missing: list[_Result]) -> _Result | None:
    """Find what the solution has in place of something that only the work has."""
    if not effect.agrees(ours.amounts[_SOLUTION], 0):
        return None

    def apart(theirs: _Result) -> int:
        return sum(a != b for a, b in zip(ours.key, theirs.key, strict=True))

    amount = ours.amounts[_WORK]
    twins = [
        each
        for each in missing
        if effect.agrees(amount, each.amounts[_SOLUTION])
        or (apart(each) == 1 and amount * each.amounts[_SOLUTION] > 0)
    ]
    return min(twins, key=apart, default=None)


def _phrase(
    effect: Effect,
    result: _Result,
    side: int,
    only: Set[int] | None = None,
    most: int | None = None,
) -> str:
    """Write `200.00 debit booked to 600000 Expenses`, with `only` these dimensions or `most`."""
    (example, outcome), parts = result.examples[side], []
    for at, dimension in enumerate(effect.dimensions):
        value = example.key[at]
        if only is not None and at in only and not value:
            parts.append(f"with no {dimension.name}")
        elif value and (only is None or at in only):
            named = name_in(outcome, value) if dimension.type == "record" else value
            parts.append(dimension.phrase.format(named))
    said = [effect.format_amount(result.amounts[side]), effect.verb, *parts[:most]]
    return " ".join(filter(None, said))
