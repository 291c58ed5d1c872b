"""Compares the work with one solution: its effects, its records and their fields."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from erp_harness.core.changes import Ref
from erp_harness.grading.changes.region import Region
from erp_harness.grading.effects import texts
from erp_harness.grading.effects.fields import Context
from erp_harness.grading.effects.mail import compare_mail, sent_instead
from erp_harness.grading.effects.open_values import OpenValues, holds, open_values
from erp_harness.grading.effects.pairing import Pair, Pairing
from erp_harness.grading.effects.rules import CANCELLED, EffectRules, Sides
from erp_harness.grading.effects.summary import ChangedRecord, Difference
from erp_harness.grading.effects.sums import compare_sums
from erp_harness.grading.effects.values import severity_of
from erp_harness.grading.rules import GradingRules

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
    pairing: Pairing = field(default_factory=lambda: Pairing(EffectRules()))
    opened: OpenValues = field(default_factory=OpenValues)

    @property
    def distance(self) -> tuple[int, int]:
        """How far the work is from the solution: its errors, and then all its differences."""
        unasked = sum(map(len, self.unasked.values()))
        wrong = sum(not each.doubt for each in self.differences)
        return wrong + self.unexpected + unasked, len(self.differences)


def compare(
    sides: Sides, rules: GradingRules, allowed: Sequence[Region], cells: Mapping[Ref, Set[str]]
) -> Comparison:
    """Find how the work differs from one solution, and which of its new records are expected.

    `cells` are the fields that any solution edits.
    """
    context, opened = Context(sides, rules, allowed), open_values(sides, rules.effects, allowed)
    pairing = context.pairing
    sums = list(compare_sums(sides, pairing, opened))
    agree = all(each.doubt for each in sums)
    misplaced = [] if opened.everything else list(_in_other_companies(context, agree))
    result = Comparison([*misplaced, *sums, *_unpaired(context)], agree)
    result.pairing, result.opened = pairing, opened
    for pair in pairing.pairs:
        result.differences += _compare_fields(context, pair, cells, result)
    result.differences += _misnamed_lines(context)
    result.differences += compare_mail(context)
    if result.effects_agree:
        result.differences += _document_counts(context)
    # An open amount or day is no reason for a further document.
    if opened.everything or opened.columns:
        sums = list(compare_sums(sides, pairing, OpenValues()))
    result.expected = _expected_records(context, all(each.doubt for each in sums))
    result.paired = {pair.work.ref for pair in pairing.pairs if pair.work.op == "insert"}
    new = {record.ref for record in pairing.extra if record.op == "insert"}
    result.unexpected = len(new - result.expected)
    return result


def _in_other_companies(context: Context, effects_agree: bool) -> Iterator[Difference]:
    """Yield a difference for each new document that the solution makes in another company."""
    work, solution = context.work, context.solution
    used = {(r.table, solution.companies.get(r.ref)) for r in solution.records}
    for pair in context.pairing.pairs:
        ours, theirs = pair.work, pair.solution
        found, wanted = work.companies.get(ours.ref), solution.companies.get(theirs.ref)
        is_new = ours.op == theirs.op == "insert" and not (ours.owners or pair.spare)
        if not (is_new and ours.table in context.documents and found and wanted):
            continue
        # With the same effects and the same companies, two documents were only paired crosswise.
        if found != wanted and not (effects_agree and (ours.table, found) in used):
            text = (
                f"{work.title(ours.ref)} is in the wrong company. The solution has it in {wanted}"
            )
            yield Difference(text, record=ours.ref, calls=ours.calls)


def _compare_fields(
    context: Context, pair: Pair, cells: Mapping[Ref, Set[str]], result: Comparison
) -> Iterator[Difference]:
    """Yield the differences in a pair's fields, and note those that no solution changes."""
    ours, stage = pair.work, context.effects.stage
    is_remark = ours.op == "insert" and ours.table in context.rules.remarks
    is_unasked_remark = is_remark and not context.told.asks(texts.CUES["message"])
    is_cancelled = stage(ours.values) == CANCELLED != stage(pair.solution.values)
    is_optional = pair.spare or is_unasked_remark or (is_cancelled and ours.op == "update")
    for each in context.fields(pair):
        severity = None if each.is_same() else severity_of(each)
        if each.is_left_by_solution() and each.name not in cells.get(ours.ref, ()):
            if severity == "wrong":
                result.unasked.setdefault(ours.ref, set()).add(each.name)
                continue
            if each.is_concerned:
                result.excused.setdefault(ours.ref, set()).add(each.name)
        if severity:
            is_open = context.opened.covers(each.name, each.about.type)
            yield each.difference(doubt=is_optional or is_open or severity == "doubt")


def _unpaired(context: Context) -> Iterator[Difference]:
    """Yield a difference for each missing or extra record that no effect accounts for."""
    work, pairing, remarks = context.work, context.pairing, context.rules.remarks
    absent = {record.ref for record in pairing.missing}
    for record in pairing.missing:
        if record.op != "insert" or absent.intersection(record.owners):
            continue
        text = f"Missing: the solution adds {context.solution.title(record.ref)}"
        if record.table in remarks or record.kind == "text line":
            if severity := _judge_missing_text(context, record):
                yield Difference(text, severity == "doubt")
        elif record.table not in context.documents:
            yield Difference(text, context.opened.everything)
    new = {r.ref for r in work.records if r.op == "insert"} - {r.ref for r in pairing.extra}
    regions = [r for r in context.allowed if r.create or r.delete or r.columns is None]
    for record in pairing.extra:
        is_free = record.table in context.documents or record.table in remarks
        is_free = is_free or any(holds(region, record) for region in regions)
        if not is_free and (record.op != "insert" or new & set(record.owners)):
            title = (work if record.ref in work.names else context.solution).title(record.ref)
            what = "is not in the solution" if record.op == "insert" else "was not deleted"
            yield Difference(f"{title} {what}", context.opened.everything, record.ref, record.calls)


def _expected_records(context: Context, effects_agree: bool) -> set[Ref]:
    """Return the work's new and deleted records that are no damage.

    A document is unexpected only if the effects differ and the solution has fewer.
    """
    records, pairing, documents = context.work.records, context.pairing, context.documents
    room = Counter(r.table for r in pairing.missing if r.op == "insert" and not r.owners)
    extra = {record.ref for record in pairing.extra if record.table not in documents}
    for record in pairing.extra:
        if record.table in documents and not (effects_agree or record.owners):
            # It may be the solution's document at an earlier stage.
            room[record.table] -= 1
            if room[record.table] < 0:
                extra.add(record.ref)
    gone = {record.ref for record in pairing.missing if record.op != "insert"}
    gone -= {r.ref for r in records if r.table in documents and r.owners}
    return {record.ref for record in records if record.op != "update"} - extra - gone


def _judge_missing_text(context: Context, record: ChangedRecord) -> texts.Severity | None:
    """Judge a missing note, activity or text line. It is wrong if the request asks for it."""
    sort = "message" if record.table in context.rules.remarks else "description"
    written = [text for each in context.work.records[:1000] for text in each.wording.values()]
    mailed = sent_instead(context, record.ref)
    for wording in record.wording.values():
        severity = texts.judge_free_text(sort, mailed or "", wording, context.told, written)
        if severity == "wrong" or (severity and record.kind != "activity"):
            return severity
    if sort == "description" or mailed is not None:
        return None
    return "wrong" if context.told.asks(texts.CUES[sort]) else "doubt"


def _misnamed_lines(context: Context) -> Iterator[Difference]:
    """Yield a difference for each line whose description names another product."""
    work, harmless = context.work, {record.misnamed for record in context.solution.records}
    for line in (r for r in work.records if r.misnamed is not None and r.misnamed not in harmless):
        product = work.name(line.values[context.rules.product_column])
        text = f'the line for {product} is described as "{line.misnamed}"'
        title = work.title(next(iter(line.owners), line.ref))
        yield Difference(f"{title}: {text}", record=line.ref, calls=line.calls)


def _document_counts(context: Context) -> Iterator[Difference]:
    """Compare the numbers of new documents. They are open, unless the request speaks of them."""
    ours, theirs = (
        Counter(
            (r.table, side.label(r.ref))
            for r in side.records
            if r.op == "insert" and not r.owners and r.table in context.documents
        )
        for side in (context.work, context.solution)
    )
    for kind in sorted((ours - theirs) | (theirs - ours)):
        noun = context.effects.nouns.get(kind[0])
        how = _ONE if ours[kind] > theirs[kind] else _APART
        is_asked = noun and context.told.affirmed.asks(rf"\b({how}) (\w+ ){{0,2}}({noun})\b")
        text = f"New documents, {kind[1]}: {ours[kind]}. The solution has {theirs[kind]}"
        yield Difference(text, doubt=not (is_asked and ours[kind] and theirs[kind]))
