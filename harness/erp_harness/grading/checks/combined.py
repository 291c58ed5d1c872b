"""Several checks that count as one."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Evidence
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.region import Region


@dataclass
class Combined(BuiltInCheck):
    parts: Sequence[BuiltInCheck]
    any_will_do: bool
    name: str | None = None
    exact: bool = False
    """The choice between its parts leaves nothing open in the comparison with the solutions."""

    async def observe(self, reader: Reader) -> Json:
        return await asyncio.gather(*(part.observe(reader) for part in self.parts))

    async def named(self, reader: Reader) -> list[Region]:
        return [region for part in self.parts for region in await part.named(reader)]

    async def allowed(self, reader: Reader) -> list[Region]:
        return [region for part in self.parts for region in await part.allowed(reader)]

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        results = [
            part.judge(earlier, later, evidence)
            for part, earlier, later in zip(self.parts, before, after, strict=True)
        ]
        for decision in (each for result in results for each in result.decisions):
            raise BadInput(
                f'the decision "{decision.name}" stands within another check. Only "end_of_day" '
                "can hold one, so move it out."
            )
        passed = (any if self.any_will_do else all)(result.passed for result in results)
        key, word = ("any_of", " or ") if self.any_will_do else ("all_of", " and ")
        abouts = {result.about for result in results}
        return CheckResult(
            name=self.name or word.join(dict.fromkeys(result.name for result in results)),
            passed=passed,
            expected={key: [result.expected for result in results]},
            found=[result.found for result in results],
            about=abouts.pop() if len(abouts) == 1 else "other",
            findings=[] if passed else [each for result in results for each in result.findings],
        )


def leaves(checks: Sequence[BuiltInCheck]) -> Iterator[BuiltInCheck]:
    """Yield the checks, with each combined one replaced by its parts."""
    for check in checks:
        yield from leaves(check.parts) if isinstance(check, Combined) else [check]
