"""Decides whether an unasked change looks like one that a solution makes which cannot be played."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from erp_harness.core.calls import Call, Json, as_list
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


class UnplayedSolutions(NamedTuple):
    """The methods that unplayed solutions call, and their outline from a run on another ERP."""

    methods: frozenset[str]
    outline: Outline | None = None


class UnplayedJudge:
    def __init__(self, known: UnplayedSolutions, changes: AllowedChanges) -> None:
        self.known, self.changes, self.work = known, changes, changes.work
        self._row_counts = Counter(map(place_of, self.work.significant))
        self._dialogs: defaultdict[str, set[tuple[str, Json]]] = defaultdict(set)
        for call in self.work.calls.values():
            context = call.kwargs.get("context")
            if isinstance(context, Mapping) and (model := context.get("active_model")):
                ids = context.get("active_ids") or context.get("active_id")
                self._dialogs[call.model] |= _row_keys(str(model), ids)

    def classify(self, unasked: UnaskedChange) -> Literal["expected", "doubt"] | None:
        """Return what the change counts as, or `None` if it is damage."""
        change, work, outline = unasked.change, self.work, self.known.outline
        typed = work.entered(change, unasked.columns)
        by_itself = not typed and self._is_by_product(change)
        if outline is None:
            return "doubt" if by_itself and not work.is_sensitive(change) else None
        fits = self._row_counts[place_of(change)] <= outline.rows.get(place_of(change), 0)
        if by_itself and place_of(change) in outline.rows:
            return "expected" if fits else "doubt"
        return "doubt" if fits and typed <= outline.columns.get(change.table, set()) else None

    def _is_by_product(self, change: Change) -> bool:
        """Whether the ERP did it by itself, in calls that a solution makes too."""
        calls = self.work.calls_of(change)
        is_incidental = change.table in self.work.rules.bookkeeping or self.work.owners(change)
        if not calls or (change.op == "delete" and not is_incidental):
            return False
        if change.op == "insert":
            first = calls[min(calls)]
            is_by_hand = first.model == change.model and first.method in ("create", "copy")
            return not is_by_hand and self._is_of_the_work(min(calls), first)
        is_named_kind = any(r.is_of(change.table, change.model) for r in self.changes.allowed)
        return all(
            self._is_of_the_work(number, call)
            and not (is_named_kind and (change.table, change.key.get("id")) in self._targets(call))
            for number, call in calls.items()
        )

    def _is_of_the_work(self, number: int, call: Call) -> bool:
        """Whether a solution calls this method too, and the call is on the problem's records."""
        others = (row for row in self._targets(call) if not self.work.is_new(row))
        is_allowed = all(any(r.contains_row(*row) for r in self.changes.allowed) for row in others)
        is_allowed |= number in self.changes.allowed_calls
        return is_allowed and call.method in self.known.methods

    def _targets(self, call: Call) -> set[tuple[str, Json]]:
        """The records that a call is made on, or that its dialog was opened on."""
        if table_of(call.model) in self.work.schema["transient"]:
            return self._dialogs[call.model]
        return _row_keys(call.model, call.args[0] if call.args else call.kwargs.get("ids"))


def _row_keys(model: str, ids: Json) -> set[tuple[str, Json]]:
    return {(table_of(model), key) for key in as_list(ids) if type(key) in (int, str)}
