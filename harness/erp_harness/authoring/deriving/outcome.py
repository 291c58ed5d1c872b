"""What `derive` kept and skipped, and how it says so."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from erp_harness.erps.odoo.history.catalogue import BUILT_IN, Work
from erp_harness.erps.odoo.history.steps import Skip


@dataclass
class Derived:
    kinds: list[str]
    work: list[Work]
    """All that was done between the states."""
    kept: dict[Work, int] = field(default_factory=dict)
    """With their weights."""
    skipped: dict[Work, Skip] = field(default_factory=dict)
    written_sources: set[Work] = field(default_factory=set)
    """Those whose document was written from the clerk's record."""
    with_open_values: set[Work] = field(default_factory=set)

    def counts(self) -> Iterator[tuple[str, int, int, int]]:
        """Yield each kind with how much of its work was found, kept and skipped."""
        tallies = [
            Counter(w.kind.name for w in some) for some in (self.work, self.kept, self.skipped)
        ]
        for name in self.kinds:
            yield name, tallies[0][name], tallies[1][name], tallies[2][name]

    def reasons(self) -> list[tuple[tuple[str, str], int]]:
        """Count the skipped work by kind and reason, the commonest first."""
        return Counter((w.kind.name, skip.reason) for w, skip in self.skipped.items()).most_common()

    def not_tested(self) -> list[str]:
        """Say what a run of the problems tells nothing about, without any record's text."""
        said = [
            f"{name}: {skipped:,} of the {found:,} pieces of work gave no problem."
            for name, found, _, skipped in self.counts()
            if skipped
        ]
        for some, text in (
            (self.written_sources, "have a document written from the clerk's record, not its own"),
            (self.with_open_values, "leave a value open, such as an account with no precedent"),
        ):
            if count := len(some & self.kept.keys()):
                said.append(f"{count:,} of the {len(self.kept):,} problems {text}.")
        kept = {work.kind.name for work in self.kept}
        if absent := [
            name for name in {**BUILT_IN, **dict.fromkeys(self.kinds)} if name not in kept
        ]:
            said.append(f"There are no problems of these kinds: {', '.join(absent)}.")
        return [*said, *(f"{kind}: {n:,} skipped, as {why}." for (kind, why), n in self.reasons())]

    def skipped_lines(self) -> Iterator[str]:
        for work in (work for work in self.work if work in self.skipped):
            yield " ".join(
                f"{work.kind.name}: {work.label} (id {work.id}): {self.skipped[work]}".split()
            )
