"""Make a benchmark of the work that was done between two backups."""

import sys
import time
from datetime import timedelta
from itertools import count
from shlex import quote
from typing import TYPE_CHECKING

from erp_harness.core.settings.derive import DeriveOptions
from erp_harness.reports.formatting import one_line, plural

if TYPE_CHECKING:
    from erp_harness.erps.odoo.history.catalogue import Work
    from erp_harness.erps.odoo.history.steps import Skip

Settings = DeriveOptions
MAIN_FLAGS = ("out", "kinds", "sample", "addons", "mask")
REFUSED_FLAGS = {
    "fixture": "name the two states as its arguments.",
    "business_date": "each problem runs on the day on which its work was done.",
}


async def main(settings: Settings) -> int:
    from erp_harness.authoring.deriving.session import SKIPPED_FILE, derive  # Imports Docker's SDK.

    tried, ended = count(1), list[float]()

    def progress(work: "Work", skip: "Skip | None", waiting: int) -> None:
        ended[1:] = [time.monotonic()]
        done = next(tried)
        left = timedelta(seconds=round((ended[-1] - ended[0]) / max(done - 1, 1) * waiting))
        line = f"[{done}] {'skipped' if skip else 'kept   '} {work.kind.name}: {work.label}"
        when = f"  ({left} left)" if left else ""
        print(
            one_line(line) + when + (f"\n    {one_line(str(skip))}" if skip else ""),
            file=sys.stderr,
        )

    derived = await derive(settings, progress)
    print(f"{'Kind':<16}{'Work':>8}{'Problems':>10}{'Skipped':>9}")
    for name, found, kept, skipped in derived.counts():
        print(f"{name:<16}{found:>8,}{kept:>10,}{skipped:>9,}")
    if derived.skipped:
        print(f"\nSkipped ({settings.out / SKIPPED_FILE} names each):")
    for (kind, reason), number in derived.reasons():
        print(f"{number:>6,} {kind}: {one_line(reason)}")
    wrote = plural(len(derived.kept), "problem")
    print(f"\nWrote {wrote} to {settings.out}, which only you can open.")
    print(f"To run an agent on them:\n  erp-harness run {quote(str(settings.out))} --agent …")
    return 0
