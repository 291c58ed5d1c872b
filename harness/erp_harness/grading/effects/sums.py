"""Compares the effects of the work with a solution's, and describes how they differ."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from erp_harness.core.changes import Ref
from erp_harness.grading.effects.open_values import OpenValues
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rules import ALL, Effect, Sides
from erp_harness.grading.effects.summary import Difference, Key, Sum, WorkSummary

_WORK, _SOLUTION = 0, 1
_MOST_TOLD = 60
_SHORT = 2
"""How many dimensions the short line gives."""


def compare_sums(sides: Sides, pairing: Pairing, opened: OpenValues) -> Iterator[Difference]:
    """Yield the differences, effect by effect, without those that follow from earlier ones."""
    reported: set[bool] = set()
    for effect in pairing.rules.summed:
        found = list(_EffectComparison(effect, sides, pairing).differences(opened))
        if effect.quiet:
            found = [each for each in found if not each.doubt]
        if found and (effect.primary or not reported & {False, found[0].doubt}):
            reported.add(found[0].doubt)
            yield from (replace(each, effect=effect.name) for each in found)


@dataclass
class _Total:
    """How much the work and the solution changed one key of an effect, and one sum of each."""

    key: Key
    changes: list[float] = field(default_factory=lambda: [0.0, 0.0])
    examples: dict[int, Sum] = field(default_factory=dict)
    before: dict[tuple[Ref, Key], float] = field(default_factory=dict)

    @cached_property
    def ends(self) -> list[float]:
        """What the key comes to on each side, with what its documents held before."""
        return [sum(self.before.values()) + each for each in self.changes]

    def differing_dimensions(self, other: "_Total") -> set[int]:
        return {at for at, part in enumerate(self.key) if part != other.key[at]}


class _EffectComparison:
    def __init__(self, effect: Effect, sides: Sides, pairing: Pairing) -> None:
        self.effect, self.sides = effect, sides
        self._translators = (pairing.in_work, pairing.in_solution)
        self._sums = [
            [(tuple(map(translate, each.key)), each) for each in side.sums_of(effect.name)]
            for side, translate in zip(sides[:2], self._translators, strict=True)
        ]

    def differences(self, opened: OpenValues) -> Iterator[Difference]:
        """Yield the wrong sums or, if there are none, those that differ only where it is open."""
        effect, exact = self.effect, self._differing()
        if not exact:
            return
        doubtful = effect.doubtful(self.sides) | opened.dimensions_of(effect)
        wrong = [] if ALL in doubtful else self._differing(doubtful, self._optional_values())
        ignored = {f(each) for each in effect.ignored(self.sides) for f in self._translators}
        wrong = [total for total in wrong if ignored.isdisjoint(total.key)]
        if opened.numbers:
            # Another amount is open, but one key in place of another is still wrong.
            alone = [[t for t in wrong if effect.agrees(t.changes[side], 0)] for side in (1, 0)]
            wrong = list({t.key: t for t in chain(*alone)}.values()) if all(alone) else []
        yield from self._describe(wrong or exact, doubt=not wrong)

    def _differing(
        self, doubtful: Set[str] = frozenset(), optional: Set[str] = frozenset()
    ) -> list[_Total]:
        """Return the totals that differ once these dimensions and first values are blanked."""
        totals: dict[Key, _Total] = {}
        for side in (_WORK, _SOLUTION):
            for key, each in self._sums[side]:
                key = (None, *key[1:]) if optional & {*key[:1]} else key
                parts = zip(self.effect.dimensions, key, strict=True)
                key = tuple(None if of.name in doubtful else part for of, part in parts)
                total = totals.setdefault(key, _Total(key))
                total.changes[side] += each.amount
                total.examples[side] = each
                total.before[each.source, each.key] = each.was
        return [total for total in totals.values() if not self.effect.agrees(*total.changes)]

    def _optional_values(self) -> set[str]:
        """Return the values of the first dimension that one side may have and the other lack."""
        values = [{part for key, _ in side for part in key[:1]} for side in self._sums]
        return {
            value
            for side in (_WORK, _SOLUTION)
            for value in values[side] - values[1 - side]
            if value and None in values[1 - side]
            if self.effect.optional(self.sides, value if side else "")
        }

    def _describe(self, totals: Sequence[_Total], doubt: bool) -> Iterator[Difference]:
        effect, phrase = self.effect, self._phrase
        missing = [each for each in totals if effect.agrees(each.ends[_WORK], 0)][:_MOST_TOLD]
        present = [each for each in totals if not effect.agrees(each.ends[_WORK], 0)]
        # A document that was there before is the one that people know.
        present.sort(key=lambda each: not self._example(each, _WORK)[0].was)
        for ours in present[:_MOST_TOLD]:
            found, wanted = phrase(ours, _WORK, most=_SHORT), "none"
            if not effect.agrees(ours.ends[_SOLUTION], 0):
                wanted = effect.format_amount(ours.ends[_SOLUTION]) or "another"
            elif twin := self._counterpart(ours, missing):
                missing.remove(twin)
                apart = ours.differing_dimensions(twin)
                found = phrase(ours, _WORK, apart | ({0} if any(ours.key[:1]) else set()))
                wanted = phrase(twin, _SOLUTION, apart)
            example, summary = self._example(ours, _WORK)
            text = f"{summary.title(example.source)}: {found}. The solution has {wanted}"
            calls = next((r.calls for r in self.sides.work.records if r.ref == example.source), ())
            yield Difference(text, doubt, example.source, calls, f"In full: {phrase(ours, _WORK)}")
        for theirs in missing:
            short, whole = (phrase(theirs, _SOLUTION, most=most) for most in (_SHORT, None))
            example, summary = self._example(theirs, _SOLUTION)
            where = f" in {summary.title(example.source)}" if example.was else ""
            yield Difference(f"Missing{where}: {short}", doubt, detail=f"The solution has {whole}")

    def _example(self, total: _Total, side: int) -> tuple[Sum, WorkSummary]:
        """Return a sum of this side, or else of the other, with the summary that names it."""
        side = side if side in total.examples else 1 - side
        return total.examples[side], self.sides[:2][side]

    def _counterpart(self, ours: _Total, missing: list[_Total]) -> _Total | None:
        """Find what the solution has in place of something that only the work has."""
        amount = ours.ends[_WORK]
        twins = [
            each
            for each in missing
            if self.effect.agrees(amount, each.ends[_SOLUTION])
            or (len(ours.differing_dimensions(each)) == 1 and amount * each.ends[_SOLUTION] > 0)
        ]
        return min(twins, key=lambda each: len(ours.differing_dimensions(each)), default=None)

    def _phrase(
        self, total: _Total, side: int, only: Set[int] | None = None, most: int | None = None
    ) -> str:
        """Write `200.00 debit booked to 600000 Expenses`, with `only` or `most` dimensions."""
        (example, summary), parts = self._example(total, side), []
        for at, dimension in enumerate(self.effect.dimensions):
            value = example.key[at]
            if only is not None and at in only and not value:
                parts.append(f"with no {dimension.name}")
            elif value and (only is None or at in only):
                named = summary.name(value) if dimension.type == "record" else value
                parts.append(dimension.phrase.format(named))
        said = [self.effect.format_amount(total.ends[side]), self.effect.verb, *parts[:most]]
        return " ".join(filter(None, said))
