"""Compares the effects of the work with those of a solution."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.grading.effects.difference import Difference
from erp_harness.grading.effects.open_values import OpenValues
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rules import ALL, Effect, Sides
from erp_harness.grading.effects.summary import Key, Sum
from erp_harness.grading.effects.totals import Total, describe


def compare_sums(sides: Sides, pairing: Pairing, opened: OpenValues) -> Iterator[Difference]:
    """Yield the differences between the two sides' sums, effect by effect."""
    by_effect: defaultdict[str, tuple[list[Sum], list[Sum]]] = defaultdict(lambda: ([], []))
    for side, outcome in enumerate(sides[:2]):
        for each in outcome.sums:
            by_effect[each.effect][side].append(each)
    reported: set[bool] = set()
    for effect in (each for each in pairing.rules.summed if each.name in by_effect):
        found = list(_EffectComparison(effect, sides, pairing, by_effect[effect.name]).run(opened))
        if effect.quiet:
            found = [each for each in found if not each.doubt]
        if found and (effect.primary or not reported & {False, found[0].doubt}):
            reported.add(found[0].doubt)
            yield from found


@dataclass
class _EffectComparison:
    """Compares the two sides' sums of one effect."""

    effect: Effect
    sides: Sides
    pairing: Pairing
    sums: tuple[list[Sum], list[Sum]]

    def run(self, opened: OpenValues) -> Iterator[Difference]:
        """Yield the wrong sums or, if there are none, those that differ only where it is open."""
        exact = self._differing(lambda side, key: key)
        if not exact:
            return
        doubtful = self._doubtful_dimensions(opened)
        wrong = {} if ALL in doubtful else self._differing(self._blurring(doubtful))
        ignored = self.effect.ignored(self.sides)
        ignored = {
            f(each) for each in ignored for f in (self.pairing.in_work, self.pairing.in_solution)
        }
        wrong = {key: total for key, total in wrong.items() if ignored.isdisjoint(key)}
        if opened.numbers:
            wrong = self._replaced(wrong)
        yield from describe(self.effect, self.sides, wrong or exact, doubt=not wrong)

    def _doubtful_dimensions(self, opened: OpenValues) -> Set[str]:
        names = {
            opened.dimensions.get(column, column.removesuffix("_id")) for column in opened.columns
        }
        days = {each.name for each in self.effect.dimensions if opened.days and each.type == "day"}
        return {ALL} if opened.everything else {*names, *days, *self.effect.doubtful(self.sides)}

    def _sums_with_shared_keys(self, side: int) -> Iterator[tuple[Key, Sum]]:
        translate = self.pairing.in_solution if side else self.pairing.in_work
        return ((tuple(map(translate, each.key)), each) for each in self.sums[side])

    def _differing(self, blur: Callable[[int, Key], Key]) -> dict[Key, Total]:
        """Add up each side's sums by their key after `blur`, and return the totals that differ."""
        totals: defaultdict[Key, Total] = defaultdict(Total)
        for side in (0, 1):
            for key, each in self._sums_with_shared_keys(side):
                total = totals[blur(side, key)]
                total.amounts[side] += each.amount
                total.examples[side] = each
                total.before[each.source, each.key] = each.was
        return {
            key: total for key, total in totals.items() if not self.effect.agrees(*total.amounts)
        }

    def _blurring(self, doubtful: Set[str]) -> Callable[[int, Key], Key]:
        """Return a function that blanks doubtful dimensions and one-sided optional values."""
        dimensions, keys = (
            self.effect.dimensions,
            [[k for k, _ in self._sums_with_shared_keys(n)] for n in (0, 1)],
        )
        dropped: list[set[Json]] = []
        for at, dimension in enumerate(dimensions):
            values = [{key[at] for key in side} for side in keys]
            dropped.append(
                {
                    value
                    for side in (0, 1)
                    for value in values[side] - values[1 - side]
                    if value and dimension.optional and None in values[1 - side]
                    if dimension.optional(self.sides, value if side else "")
                }
            )
        return lambda side, key: tuple(
            None if dimension.name in doubtful or part in gone else part
            for dimension, part, gone in zip(dimensions, key, dropped, strict=True)
        )

    def _replaced(self, totals: dict[Key, Total]) -> dict[Key, Total]:
        """Keep the totals where one key replaces another, and not only the amount differs."""
        alone = [
            {key: t for key, t in totals.items() if self.effect.agrees(t.amounts[1 - side], 0)}
            for side in (0, 1)
        ]
        return alone[0] | alone[1] if all(alone) else {}
