"""Compares the work with one solution: its effects, its records and their fields."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from erp_harness.grading.changes.refs import Ref
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects import texts
from erp_harness.grading.effects.difference import Difference, name_in, title_in
from erp_harness.grading.effects.fields import FieldComparison
from erp_harness.grading.effects.open_values import (
    OpenValues,
    holds,
    open_allowed,
    opened_by_checks,
)
from erp_harness.grading.effects.pairing import Pairing
from erp_harness.grading.effects.rules import Sides
from erp_harness.grading.effects.summary import ChangedRecord
from erp_harness.grading.effects.sums import compare_sums
from erp_harness.grading.rules import GradingRules

_SENDING = r"\b(send|e-?mail (it|them|the|a|him|her)|mail (it|them|the)|notify)\b"
_ONE = "single|combined|(in|as|with|on|into) one"
_APART = "separate|its own|their own"


@dataclass
class Comparison:
    """How the work differs from one solution, and which of its changes that accounts for."""

    differences: list[Difference] = field(default_factory=list)
    effects_agree: bool = True
    """They are the same, or differ only where the problem leaves them open."""
    expected: set[Ref] = field(default_factory=set)
    """New and deleted records that the solution has something for, or that the effects judge."""
    paired: set[Ref] = field(default_factory=set)
    """New records that were compared with one of the solution's."""
    excused: dict[Ref, set[str]] = field(default_factory=dict)
    """Fields of existing records that no solution changes, and that are only doubts."""
    unasked: dict[Ref, set[str]] = field(default_factory=dict)
    """Such fields that are wrong. They are left to the guard on damage."""
    unexpected: int = 0
    """New records that are left to the guard on damage."""

    @property
    def wrong(self) -> list[Difference]:
        """The differences that fail the trial."""
        return [each for each in self.differences if not each.doubt]

    @property
    def distance(self) -> tuple[int, int]:
        """How far the work is from the solution: its errors, and then all its differences."""
        unasked = sum(map(len, self.unasked.values()))
        return len(self.wrong) + self.unexpected + unasked, len(self.differences)


def compare(
    sides: Sides, rules: GradingRules, allowed: Sequence[Region], cells: Mapping[Ref, Set[str]]
) -> Comparison:
    """Compare the work with one solution. `cells` are the fields that any solution edits."""
    work, solution, _ = sides
    effects, pairing = rules.effects, Pairing.of(work, solution, rules.effects)
    opened = opened_by_checks(work, solution, effects)
    in_effects = opened_by_checks(work, solution, effects)
    open_allowed(in_effects, work, solution, allowed, effects)
    sums = list(compare_sums(sides, pairing, in_effects))
    fields = FieldComparison(sides, pairing, rules, opened, allowed, cells)
    agree = all(each.doubt for each in sums)
    records = _UnpairedRecords(sides, pairing, rules, opened, allowed)
    differences = [*sums, *records.differences(), *fields.run()]
    differences += [*_misnamed(sides, rules), *_unsent(sides)]
    if agree:
        differences += _counts(sides, rules)
    # An open amount or day is no reason for a further document.
    strict = compare_sums(sides, pairing, OpenValues()) if in_effects.any else sums
    expected = records.expected(all(each.doubt for each in strict))
    unexpected = sum(r.op == "insert" and r.ref not in expected for r in pairing.extra)
    return Comparison(
        differences,
        agree,
        expected,
        {pair.work.ref for pair in pairing.pairs if pair.work.op == "insert"},
        fields.excused,
        fields.unasked,
        unexpected,
    )


@dataclass
class _UnpairedRecords:
    """Judges the records that only one side ends with."""

    sides: Sides
    pairing: Pairing
    rules: GradingRules
    opened: OpenValues
    allowed: Sequence[Region]

    def differences(self) -> Iterator[Difference]:
        """Yield a difference for each missing or extra record that no effect accounts for."""
        work, solution, _ = self.sides
        absent = {record.ref for record in self.pairing.missing}
        for record in self.pairing.missing:
            if record.op == "insert" and not absent.intersection(record.owners):
                yield from self._missing_differences(record)
        new = {record.ref for record in work.records if record.op == "insert"}
        new -= {record.ref for record in self.pairing.extra}
        for record in self.pairing.extra:
            if self._is_judged(record) and (record.op != "insert" or new & set(record.owners)):
                named = work if record.ref in work.names else solution
                what = "is not in the solution" if record.op == "insert" else "was not deleted"
                text = f"{title_in(named, record.ref)} {what}"
                yield Difference(text, self.opened.everything, record.ref, record.calls)

    def expected(self, effects_agree: bool) -> set[Ref]:
        """Return the work's new and deleted records that are no damage.

        A document is unexpected only if the effects differ and the solution has fewer.
        """
        work, documents = self.sides.work, self.rules.effects.documents
        room = Counter(r.table for r in self.pairing.missing if r.op == "insert" and not r.owners)
        extra = set()
        for record in self.pairing.extra:
            if record.table not in documents:
                extra.add(record.ref)
            elif not (effects_agree or record.owners):
                # It may be the solution's document at an earlier stage.
                room[record.table] -= 1
                if room[record.table] < 0:
                    extra.add(record.ref)
        gone = {record.ref for record in self.pairing.missing if record.op != "insert"}
        gone -= {r.ref for r in work.records if r.table in documents and r.owners}
        records = [record for record in work.records if record.op != "update"]
        return {record.ref for record in records} - extra - gone

    def _is_judged(self, record: ChangedRecord) -> bool:
        """Whether an extra record counts here: it is no document or note, and is not allowed."""
        if record.table in self.rules.effects.documents or record.table in self.rules.remarks:
            return False
        ways = [
            region
            for region in self.allowed
            if region.create or region.delete or region.columns is None
        ]
        return not any(holds(region, record) for region in ways)

    def _missing_differences(self, record: ChangedRecord) -> Iterator[Difference]:
        solution = self.sides.solution
        text = f"Missing: the solution adds {title_in(solution, record.ref)}"
        if record.table in self.rules.remarks or record.kind == "text line":
            if (severity := self._unwritten(record)) is not None:
                yield Difference(text, severity == "doubt")
        elif record.table not in self.rules.effects.documents:
            yield Difference(text, self.opened.everything)

    def _unwritten(self, record: ChangedRecord) -> texts.Severity | None:
        """Judge a missing note, activity or text line. It is wrong if the request asks for it."""
        work, _, told = self.sides
        sort = "message" if record.table in self.rules.remarks else "description"
        written = [text for each in work.records[:1000] for text in each.wording.values()]
        for wording in record.wording.values():
            severity = texts.judge_free_text(sort, "", wording, told, written)
            if severity == "wrong" or (severity and record.kind != "activity"):
                return severity
        if sort == "description":
            return None
        return "wrong" if told.asks(texts.CUES[sort]) else "doubt"


def _misnamed(sides: Sides, rules: GradingRules) -> Iterator[Difference]:
    """Yield a difference for each line whose description names another product."""
    work, solution, _ = sides
    harmless = {record.misnamed for record in solution.records} | {None}
    for line in (record for record in work.records if record.misnamed not in harmless):
        product = name_in(work, line.values[rules.product_column])
        text = f'the line for {product} is described as "{line.misnamed}"'
        title = title_in(work, next(iter(line.owners), line.ref))
        yield Difference(f"{title}: {text}", record=line.ref, calls=line.calls)


def _unsent(sides: Sides) -> Iterator[Difference]:
    """Yield a difference if the solution sends a message and the work sends none."""
    if sum(sides.work.messages.values()) == 0 and sides.solution.messages:
        text = "Missing: the solution sends a message, and the work sends none"
        yield Difference(text, doubt=not sides.told.affirmed.asks(_SENDING))


def _counts(sides: Sides, rules: GradingRules) -> Iterator[Difference]:
    """Yield a difference for each kind of new document of which the sides have other numbers.

    The number of documents is open, unless the request asks for one or for separate ones.
    """
    ours, theirs = (
        Counter(
            (r.table, outcome.labels.get(r.ref) or outcome.labels.get(r.table, r.table))
            for r in outcome.records
            if r.op == "insert" and not r.owners and r.table in rules.effects.documents
        )
        for outcome in (sides.work, sides.solution)
    )
    for kind in sorted(ours | theirs):
        if ours[kind] == theirs[kind]:
            continue
        noun, how = rules.effects.nouns.get(kind[0]), _ONE if ours[kind] > theirs[kind] else _APART
        is_asked = noun and sides.told.affirmed.asks(rf"\b({how}) (\w+ ){{0,2}}({noun})\b")
        text = f"New documents, {kind[1]}: {ours[kind]}. The solution has {theirs[kind]}"
        yield Difference(text, doubt=not (is_asked and ours[kind] and theirs[kind]))
