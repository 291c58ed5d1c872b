"""Frees the ids of a bundle's new records on a template that has gained records since.

The template's later records get the negatives of their ids, and a star after a document number
that the trial uses too. The trial's own ids and numbers, which its trace and its answer hold, stay
as they were, and its ids stay above those of all that was there before.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence

from erp_harness.core.errors import BundleMisfit
from erp_harness.instances.postgres.fitting import ForeignKeys, images_where
from erp_harness.instances.postgres.segments import Segment, SegmentContents
from erp_harness.instances.undo import images
from erp_harness.instances.undo.images import quoted
from erp_harness.instances.undo.log import UndoLog
from erp_harness.instances.undo.states import Redo, RedoWrite

# Their ids also stand in JSON or in the names of Postgres's sequences, where no query finds them.
_IDS_IN_TEXT = """
    SELECT replace(relation, '.', '_') FROM public.ir_model_fields
    WHERE company_dependent AND ttype = 'many2one'
    UNION VALUES ('account_analytic_account'), ('ir_sequence'), ('ir_sequence_date_range')
"""
_MODEL_COLUMNS = ("res_model", "model")


async def freeing_ids(segments: Sequence[Segment], log: UndoLog, keys: ForeignKeys) -> Segment:
    writes = [write for segment in segments for write in segment.writes]
    taken = {}
    for relation, first in _lowest_new_ids(writes, log).items():
        query = f"SELECT id FROM ONLY {relation} WHERE id >= $1"
        if rows := await log.connection.fetch(query, first):
            taken[relation] = [id_ for (id_,) in rows]
    fixed = {table for (table,) in await log.connection.fetch(_IDS_IN_TEXT)}
    for layout in (log.layouts[relation] for relation in taken):
        if layout.table in fixed or "parent_path" in layout.columns:
            raise BundleMisfit(f"The ids of its new rows in {layout.table} are taken.")
    moved: dict[tuple[str, str], set[str]] = defaultdict(set)
    async for relation, column, found in _rows_with_ids(taken, log, keys):
        for image in found:
            moved[relation, image].add(column)
    names = {(table, log.layouts[table].fields(new).get("name")) for table, _, new in writes}
    renumbered: list[RedoWrite] = []
    for (relation, image), columns in moved.items():
        fields = log.layouts[relation].fields(image)
        fields |= {column: f"-{fields[column]}" for column in columns}
        name = fields.get("name") or ""
        # A document's number, such as WH/OUT/00006, ends in a digit.
        if "id" in columns and name[-1:].isdigit() and (relation, name) in names:
            fields["name"] = f"{name}*"
        renumbered.append((relation, image, images.join(list(fields.values()))))
    return Segment(SegmentContents(redo=Redo(writes=renumbered)))


def _lowest_new_ids(writes: Sequence[RedoWrite], log: UndoLog) -> dict[str, int]:
    first: dict[str, int] = {}
    seen = set()
    for relation, old, new in writes:
        if (id_ := log.layouts[relation].id_of(old or new or "")) is not None:
            if old is None and (relation, id_) not in seen:
                first[relation] = min(id_, first.get(relation, id_))
            seen.add((relation, id_))
    return first


async def _rows_with_ids(
    taken: Mapping[str, Sequence[int]], log: UndoLog, keys: ForeignKeys
) -> AsyncIterator[tuple[str, str, list[str]]]:
    """Yield each relation and column that holds one of the taken ids, with the rows that do."""
    for relation, layout in log.layouts.items():
        for column, target in {**keys.get(relation, {}), "id": relation}.items():
            if target in taken:
                yield relation, column, await images_where(log, relation, column, taken[target])
        # Messages, followers, attachments and external ids name a model and an id.
        model = next((column for column in _MODEL_COLUMNS if column in layout.columns), None)
        if model and dict(zip(layout.columns, layout.types, strict=True)).get("res_id") == "int4":
            query = (
                f"SELECT (t.*)::text FROM ONLY {relation} t WHERE res_id = ANY($1::bigint[])"
                f" AND replace(t.{quoted(model)}::text, '.', '_') = $2"
            )
            for target, ids in taken.items():
                rows = await log.connection.fetch(query, ids, log.layouts[target].table)
                yield relation, "res_id", [image for (image,) in rows]
