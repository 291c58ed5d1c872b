"""Lists, in a bookkeeper's words, the values that a solution requires."""

from collections import defaultdict
from collections.abc import Iterator

from erp_harness.authoring.audit.formats import FixedValues
from erp_harness.authoring.audit.mutants import interleave
from erp_harness.authoring.audit.statement import Statement
from erp_harness.grading.effects.rules import ALL, Effect, Sides
from erp_harness.grading.effects.summary import ChangedRecord, FieldInfo, Key, Sum, WorkSummary
from erp_harness.grading.effects.texts import required_phrases

MOST_LINES = 20


def fixed_values(statement: Statement, index: int) -> FixedValues:
    """List what one solution requires. A long list keeps some lines of every kind."""
    summary = statement.summaries[index]
    left_open = statement.ranges.columns | {n for each in statement.allowed for n in each.fields}
    lines = [
        (effect.name, line)
        for effect in statement.rules.summed
        for line in _describe_sums(effect, summary, statement)
    ]
    values = {record.ref: record.values for record in summary.records}
    for record in summary.records:
        # A line repeats some fields of its document.
        owners = [values.get(owner, {}) for owner in record.owners]
        copied = {c for c, v in record.values.items() if any(o.get(c) == v for o in owners)}
        if line := _describe_record(record, summary, statement, left_open | copied):
            lines.append((record.table, line))
    lines = list({line: (kind, line) for kind, line in lines}.values())
    kept = set(interleave(lines)[:MOST_LINES])
    return FixedValues(
        solution=index + 1,
        fixes=[line for _, line in lines if line in kept],
        unlisted=len(lines) - len(kept),
        left_open=sorted(filter(None, left_open)),
    )


def _describe_sums(effect: Effect, summary: WorkSummary, statement: Statement) -> Iterator[str]:
    """Yield a sentence for each total of one effect that the solution changes."""
    by_key: defaultdict[Key, list[Sum]] = defaultdict(list)
    for each in summary.sums_of(effect.name):
        by_key[each.key].append(each)
    doubtful = effect.doubtful(Sides(summary, summary, statement.told)) if by_key else {ALL}
    if ALL in doubtful:
        return
    hidden, amount = set(doubtful), effect.format_amount
    for at, dimension in enumerate(effect.dimensions):
        if dimension.name == "company" and len({key[at] for key in by_key}) == 1:
            hidden.add(dimension.name)
    was = {key: sum(each.was for each in some) for key, some in by_key.items()}
    now = {key: was[key] + sum(each.amount for each in some) for key, some in by_key.items()}
    remaining = {s.source for key in by_key if not effect.agrees(now[key], 0) for s in by_key[key]}
    for key in (key for key in by_key if not effect.agrees(now[key], was[key])):
        where = [
            dimension.phrase.format(summary.name(part) if dimension.type == "record" else part)
            for dimension, part in zip(effect.dimensions, key, strict=True)
            if part and dimension.name not in hidden
        ]
        what = " ".join(filter(None, [effect.verb, *where]))
        if effect.unit == "presence" and not any(where):
            what = f"{summary.title(by_key[key][0].source)} {what}".strip()
        if effect.unit == "change":
            yield f"{amount(now[key] - was[key])} {what}"
        elif not effect.agrees(now[key], 0):
            earlier = "" if effect.agrees(was[key], 0) else f" (was {amount(was[key])})"
            yield f"{amount(now[key])} {what}{earlier}".strip()
        elif any(each.source not in remaining for each in by_key[key]):
            yield f"No longer {amount(was[key])} {what}"


def _describe_record(
    record: ChangedRecord, summary: WorkSummary, statement: Statement, hidden: set[str]
) -> str | None:
    """Describe a changed record by the values that the solution chose, but not the `hidden`."""
    rules, title = statement.rules, summary.title(record.ref)
    is_document = record.table in rules.documents
    if record.op == "delete":
        return None if is_document and record.owners else f"{title} is deleted"
    parts = []
    for column in sorted(record.chosen - hidden - set(rules.unread.get(record.table, ()))):
        about = summary.fields.get(record.table, {}).get(column)
        value, wording = record.values.get(column), record.wording.get(column, "")
        about = about or FieldInfo(column, "boolean" if isinstance(value, bool) else "json")
        if not record.changed(column) or about.relation in rules.documents:
            continue
        if not (kind := rules.text(record.table, record.kind, column)):
            parts.append(f"{about.label} is {summary.format_value(value, about)}")
        elif (held := required_phrases(kind, wording, statement.told)) is not None:
            quoted = " and ".join(summary.format_value(each, about) for each in held)
            parts.append(f"{about.label} holds {quoted or 'a text in any words'}")
    if record.op == "insert" and not is_document:
        return ": ".join(filter(None, [f"New {title}", ", ".join(parts)]))
    return f"{title}: {', '.join(parts)}" if parts else None
