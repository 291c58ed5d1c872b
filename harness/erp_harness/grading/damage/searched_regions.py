"""The entries of a `footprint` that choose their records by `where`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change, Changes
from erp_harness.core.reader import Reader
from erp_harness.grading.changes.region import Region
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import RegionSpec


@dataclass
class SearchedRegion:
    """Existing records count by how they were before the work, so that no edit brings one in."""

    rules: GradingRules
    spec: RegionSpec
    _settled: tuple[list[Json], list[Json]] | None = None
    """The domain, and the records that matched it at first."""

    async def regions(self, reader: Reader, changes: Changes) -> list[Region]:
        spec, model = self.spec, str(self.spec.model)
        erp = await self.rules.lookup(reader).in_company(None)
        terms = self._settled[0] if self._settled else await erp.search_terms(spec.where or {})
        # Asking for the fields refuses a misspelt one.
        found = await erp.search(model, terms, dict.fromkeys(() if self._settled else spec.fields))
        ids = [row["id"] for row in found["rows"]]
        self._settled = self._settled or (terms, ids)

        def inserted(rows: Iterable[Change]) -> list[Json]:
            new = {c.key.get("id") for c in rows if c.op == "insert" and Region(model).holds(c)}
            return [each for each in ids if each in new]

        regions = []
        if spec.columns != [] or spec.delete:
            existing = [*self._settled[1], *inserted(chain(*changes.by_others.values()))]
            old = await self.rules.regions_of(reader, model, existing, spec.delete)
            regions += [replace(region, columns=spec.columns) for region in old]
        if spec.create:
            # Even with no records, it tells that the model's other new records are unasked.
            new = await self.rules.regions_of(reader, model, inserted(changes.net))
            new = new or [Region(model, {"id": []})]
            regions += [replace(region, columns=[], create=spec.create) for region in new]
        return regions
