"""Parts of the database that a problem names, to let them change or to protect them."""

from collections.abc import Sequence

from erp_harness.core.reader import Reader, Record
from erp_harness.grading.changes.region import Region
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import RegionSpec


async def regions_of_records(
    reader: Reader,
    profile: GradingRules,
    records: Sequence[Record],
    columns: Sequence[str] | None = None,
    delete: bool = False,
) -> list[Region]:
    """Some records keep part of their fields in a row of another model."""
    if not records:
        return []
    model, ids = records[0].model, [record.id for record in records]
    zones = [Region(model, {"id": ids}, columns, delete=delete)]
    if model in profile.delegates:
        link, parent = profile.delegates[model]
        rows = (await profile.lookup(reader).search(model, [["id", "in", ids]], {link: None}))[
            "rows"
        ]
        zones.append(
            Region(parent, {"id": [row[link]["id"] for row in rows]}, columns, delete=delete)
        )
    return zones


async def resolve_region(reader: Reader, profile: GradingRules, region: RegionSpec) -> list[Region]:
    columns = region.fields or ([] if region.create or region.delete else None)
    records = (
        []
        if region.record is None
        else await profile.lookup(reader).locate(region.record, region.model)
    )
    model = records[0].model if records else str(region.model)
    if region.fields or not records:
        # Refuses a misspelt model or field, which would protect nothing.
        await profile.lookup(reader).search(model, [["id", "in", []]], dict.fromkeys(region.fields))
    if records:
        return await regions_of_records(reader, profile, records, columns, region.delete)
    models = [model, *profile.delegates.get(model, ())[1:]]
    return [Region(each, {}, columns, region.create, region.delete) for each in models]
