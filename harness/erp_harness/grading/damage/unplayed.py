"""Judges changes beyond the named records where the solutions cannot be played."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change, table_of
from erp_harness.grading.damage.allowed_changes import AllowedChanges, UnaskedChange
from erp_harness.grading.damage.footprint import Outline, place_of
from erp_harness.problems.problem import Step
from erp_harness.problems.steps import Verbs


def methods_of(solutions: Sequence[Sequence[Step]], verbs: Verbs) -> frozenset[str]:
    """Return the ERP's methods that the solutions' steps would call."""
    steps = [step for solution in solutions for step in solution]
    by_verbs = (verbs[key].calls.split() for step in steps for key in step if key in verbs)
    called = (str(step["method"]) for step in steps if "method" in step)
    return frozenset(called).union(*by_verbs)


@dataclass(frozen=True)
class UnplayedSolutions:
    """What is known of solutions that cannot be played on this ERP."""

    methods: frozenset[str]
    outline: Outline | None = None
    """From a run on an ERP that the harness started."""


@dataclass
class UnplayedJudge:
    """Decides whether an unasked change looks like one that an unplayed solution makes."""

    known: UnplayedSolutions
    changes: AllowedChanges

    def classify(self, unasked: UnaskedChange) -> Literal["expected", "doubt"] | None:
        """Return what the change counts as, or `None` if it is damage."""
        change, work, outline = unasked.change, self.changes.work, self.known.outline
        typed = work.entered(change, unasked.columns)
        by_itself = not typed and self._is_by_product(change)
        if outline is None:
            return "doubt" if by_itself and not work.is_sensitive(change) else None
        if by_itself and place_of(change) in outline.rows:
            return "expected" if self._fits(change, outline) else "doubt"
        is_alike = typed <= outline.columns.get(change.table, set()) and self._fits(change, outline)
        return "doubt" if is_alike else None

    def _fits(self, change: Change, outline: Outline) -> bool:
        """Whether the work changed no more rows of this kind than the solutions do."""
        return self._row_counts[place_of(change)] <= outline.rows.get(place_of(change), 0)

    def _is_by_product(self, change: Change) -> bool:
        """Whether the ERP did it by itself, in calls that a solution makes too."""
        calls = self.changes.work.calls_of(change)
        if not calls or (change.op == "delete" and not self._is_line_or_bookkeeping(change)):
            return False
        if change.op == "insert":
            first = calls[min(calls)]
            is_by_hand = first.model == change.model and first.method in ("create", "copy")
            return not is_by_hand and self._is_of_the_work(min(calls), first)
        is_named_kind = any(
            region.is_of(change.table, change.model) for region in self.changes.allowed
        )
        return all(
            self._is_of_the_work(number, call)
            and not (is_named_kind and (change.table, change.key.get("id")) in self._targets(call))
            for number, call in calls.items()
        )

    def _is_line_or_bookkeeping(self, change: Change) -> bool:
        work = self.changes.work
        return change.table in work.rules.bookkeeping or bool(work.owners(change))

    def _is_of_the_work(self, number: int, call: Call) -> bool:
        """Whether a solution calls this method too, and the call is on the problem's records."""
        work, allowed = self.changes.work, self.changes.allowed
        return call.method in self.known.methods and (
            number in self.changes.allowed_calls
            or all(
                work.is_new(row) or any(region.holds_row(*row) for region in allowed)
                for row in self._targets(call)
            )
        )

    def _targets(self, call: Call) -> set[tuple[str, Json]]:
        """The records that a call is made on, or that its dialog was opened on."""
        table = table_of(call.model)
        if table in self.changes.work.schema["transient"]:
            return self._dialogs.get(call.model, set())
        return {
            (table, key) for key in _keys_in(call.args[0] if call.args else call.kwargs.get("ids"))
        }

    @cached_property
    def _dialogs(self) -> dict[str, set[tuple[str, Json]]]:
        """The records on which each model of dialog was opened."""
        opened: dict[str, set[tuple[str, Json]]] = {}
        for call in self.changes.work.calls.values():
            context = call.kwargs.get("context")
            if isinstance(context, Mapping) and (model := context.get("active_model")):
                ids = _keys_in(context.get("active_ids") or context.get("active_id"))
                rows = {(table_of(str(model)), key) for key in ids}
                opened.setdefault(call.model, set()).update(rows)
        return opened

    @cached_property
    def _row_counts(self) -> Counter[str]:
        return Counter(map(place_of, self.changes.work.significant))


def _keys_in(value: Json) -> Iterator[Json]:
    """Yield the record ids in an argument that is one id or a list of them."""
    yield from (k for k in (value if isinstance(value, list) else [value]) if type(k) in (int, str))
