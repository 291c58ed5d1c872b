"""Finds the rows behind the parts of the database that a problem names."""

from collections.abc import Sequence
from dataclasses import replace

from erp_harness.core.reader import Reader, Record
from erp_harness.grading.changes.region import Region
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import RegionSpec


async def regions_of_records(
    reader: Reader, rules: GradingRules, records: Sequence[Record], delete: bool = False
) -> list[Region]:
    """Return the regions of these records, and of other rows that hold some of their fields."""
    if not records:
        return []
    model, ids = records[0].model, [record.id for record in records]
    regions = [Region(model, {"id": ids}, delete=delete)]
    if model in rules.delegates:
        link, parent = rules.delegates[model]
        found = await rules.lookup(reader).search(model, [["id", "in", ids]], {link: None})
        parents = [row[link]["id"] for row in found["rows"]]
        regions.append(Region(parent, {"id": parents}, delete=delete))
    return regions


async def resolve_regions(
    reader: Reader, rules: GradingRules, specs: Sequence[RegionSpec]
) -> list[Region]:
    """Find the rows that entries of a problem's `footprint` stand for."""
    lookup, regions = rules.lookup(reader), []
    for spec in specs:
        columns = spec.fields or ([] if spec.create or spec.delete else None)
        records = [] if spec.record is None else await lookup.locate(spec.record, spec.model)
        model = records[0].model if records else str(spec.model)
        if spec.fields or not records:
            # Refuses a misspelt model or field, which would protect nothing.
            await lookup.search(model, [["id", "in", []]], dict.fromkeys(spec.fields))
        found = await regions_of_records(reader, rules, records, spec.delete)
        regions += [replace(region, columns=columns) for region in found]
        models = [] if records else [model, *rules.delegates.get(model, ())[1:]]
        regions += [Region(each, {}, columns, spec.create, spec.delete) for each in models]
    return regions
