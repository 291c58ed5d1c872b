"""Finds for each record that the work changed the one of a solution's that it is compared with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from erp_harness.core.calls import Json
from erp_harness.core.changes import Ref
from erp_harness.grading.effects.instructions import words
from erp_harness.grading.effects.rules import EffectRules
from erp_harness.grading.effects.summary import ChangedRecord, WorkSummary

_Feature = tuple[str, str]
_Features = frozenset[_Feature]
"""A record's columns with their values."""
_Index = dict[_Feature, list[int]]
_Group = tuple[list[ChangedRecord], list[ChangedRecord]]
"""The records of one kind: the work's, and the solution's."""
_COMMON = 50
"""A value that more records than this share is not used to look for the most similar one."""
_NAME_WEIGHT = 4


@dataclass(frozen=True)
class Pair:
    work: ChangedRecord
    solution: ChangedRecord
    spare: bool = False
    """One of the two documents is also in another pair, since their numbers differ."""


@dataclass
class Pairing:
    """The work's records matched with a solution's, and those left over on each side."""

    rules: EffectRules
    pairs: list[Pair] = field(default_factory=list)
    missing: list[ChangedRecord] = field(default_factory=list)
    """Records that the solution ends with, and the work does not."""
    extra: list[ChangedRecord] = field(default_factory=list)
    """Records that the work ends with, and the solution does not."""
    _of_work: dict[Ref, str] = field(default_factory=dict)
    _of_solution: dict[Ref, str] = field(default_factory=dict)
    """What each new record is known as, since its id depends on the order of the work."""

    @classmethod
    def of(cls, work: WorkSummary, solution: WorkSummary, rules: EffectRules) -> "Pairing":
        """Pair existing records by id, and new ones by similarity."""
        pairing = cls(rules)
        for outcome, known in ((work, pairing._of_work), (solution, pairing._of_solution)):
            known |= {r.ref: f"{r.table}:new {r.kind}" for r in outcome.records if r.op == "insert"}
        groups = pairing._pair_existing(work, solution)
        for ours, theirs in sorted(groups, key=pairing._order):
            pairing._pair_group(ours, theirs)
        return pairing

    def in_work(self, value: Json) -> Json:
        """Replace the work's new records in a value by names that both sides share."""
        return _replace_refs(value, self._of_work)

    def in_solution(self, value: Json) -> Json:
        return _replace_refs(value, self._of_solution)

    def _pair_existing(self, work: WorkSummary, solution: WorkSummary) -> Iterable[_Group]:
        """Pairs them by id. Returns by kind the new records, and those that one side deleted."""
        groups: dict[tuple[str, str], _Group] = {}
        old = [{r.ref: r for r in side.records if r.op != "insert"} for side in (work, solution)]
        left = [[r for r in side.records if r.op == "insert"] for side in (work, solution)]
        for key, either in (old[0] | old[1]).items():
            ours, theirs = (side.get(key) or _untouched(either) for side in old)
            if "delete" not in (ours.op, theirs.op):
                self.pairs.append(Pair(_whole(ours, theirs), _whole(theirs, ours)))
            elif ours.op != theirs.op:
                left[ours.op == "delete"].append(theirs if ours.op == "delete" else ours)
        for side, records in enumerate(left):
            for record in records:
                groups.setdefault((record.table, record.kind), ([], []))[side].append(record)
        return groups.values()

    def _order(self, group: _Group) -> tuple[bool, bool]:
        """Return a sort key that puts master data before documents, and records before lines."""
        records = [*group[0], *group[1]]
        return records[0].table in self.rules.documents, any(each.owners for each in records)

    def _pair_group(self, ours: list[ChangedRecord], theirs: list[ChangedRecord]) -> None:
        of_ours = [_features(record, self._of_work) for record in ours]
        of_theirs = [_features(record, self._of_solution) for record in theirs]
        candidates = _matches(of_ours, of_theirs)
        matched = {a: b for a, b in candidates if self._may_pair(ours[a], theirs[b])}
        is_document = (ours or theirs)[0].table in self.rules.documents
        for a, b in matched.items():
            self.pairs.append(Pair(ours[a], theirs[b]))
            if not is_document:
                known = theirs[b].ref if theirs[b].op != "insert" else f"{theirs[b].ref} (new)"
                self._of_work[ours[a].ref] = self._of_solution[theirs[b].ref] = known
        taken = set(matched.values())
        extra = [a for a in range(len(ours)) if a not in matched]
        missing = [b for b in range(len(theirs)) if b not in taken]
        self.extra += [ours[a] for a in extra]
        self.missing += [theirs[b] for b in missing]
        if is_document and matched:
            nearest = [*_nearest(extra, of_ours, of_theirs)]
            nearest += [(a, b) for b, a in _nearest(missing, of_theirs, of_ours)]
            spare = [Pair(ours[a], theirs[b], spare=not ours[a].owners) for a, b in nearest]
            self.pairs += [each for each in spare if self._may_pair(each.work, each.solution)]

    def _may_pair(self, ours: ChangedRecord, theirs: ChangedRecord) -> bool:
        """Whether both records are new, or one replaces the other as a line of one document."""
        if ours.op == theirs.op:
            return ours.op == "insert"
        return bool(ours.owners) and self.in_work(ours.owners) == self.in_solution(theirs.owners)


def _untouched(record: ChangedRecord) -> ChangedRecord:
    """The record as it stands for the side that left it alone."""
    return replace(record, op="update", values=record.before, chosen=set(), wording={}, calls=[])


def _whole(record: ChangedRecord, other: ChangedRecord) -> ChangedRecord:
    """Fill in from `other` the values of a record of which only links changed."""
    if record.before:
        return record
    return replace(record, values=other.before | record.values, before=other.before)


def _replace_refs(value: Json, known: dict[Ref, str]) -> Json:
    if isinstance(value, list):
        items = [_replace_refs(each, known) for each in value]
        return sorted(items) if items != value and all(type(i) is str for i in items) else items
    return known.get(value, value) if isinstance(value, str) else value


def _features(record: ChangedRecord, known: dict[Ref, str]) -> _Features:
    """Return the record's columns and values, in a form that compares across sides."""
    values = {name: str(_replace_refs(value, known)) for name, value in record.values.items()}
    if "name" in values:
        values["name"] = " ".join(words(str(record.values["name"])))
    return frozenset(values.items())


def _matches(ours: Sequence[_Features], theirs: Sequence[_Features]) -> Iterator[tuple[int, int]]:
    """Match indexes one to one: equal records, then the most similar, then the rest in order."""
    equal: defaultdict[_Features, list[int]] = defaultdict(list)
    for b in reversed(range(len(theirs))):
        equal[theirs[b]].append(b)
    matched = {a: equal[each].pop() for a, each in enumerate(ours) if equal.get(each)}
    taken = set(matched.values())
    index = _index_by_feature(theirs, (b for b in range(len(theirs)) if b not in taken))
    scores = [
        (-score, a, b)
        for a, each in enumerate(ours)
        if a not in matched
        for b, score in _similarity_scores(each, index).items()
    ]
    for _, a, b in sorted(scores):
        if a not in matched and b not in taken:
            matched[a] = b
            taken.add(b)
    rest = (b for b in range(len(theirs)) if b not in taken)
    yield from zip([a for a in range(len(ours)) if a not in matched], rest, strict=False)
    yield from matched.items()


def _nearest(
    which: Sequence[int], ours: Sequence[_Features], theirs: Sequence[_Features]
) -> Iterator[tuple[int, int]]:
    """Yield each of these records with the most similar one of the other side, even if taken."""
    index = _index_by_feature(theirs, range(len(theirs))) if which else {}
    for a in which:
        yield from ((a, b) for b, _ in _similarity_scores(ours[a], index).most_common(1))


def _index_by_feature(records: Sequence[_Features], which: Iterable[int]) -> _Index:
    index: defaultdict[_Feature, list[int]] = defaultdict(list)
    for at in which:
        for feature in records[at]:
            index[feature].append(at)
    return {feature: some for feature, some in index.items() if len(some) <= _COMMON}


def _similarity_scores(record: _Features, index: _Index) -> Counter[int]:
    scores = Counter[int]()
    for feature in sorted(record & index.keys()):
        for other in index[feature]:
            scores[other] += _NAME_WEIGHT if feature[0] == "name" else 1
    return scores
