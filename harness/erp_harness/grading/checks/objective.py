"""The check that a plan is feasible and as cheap as can be."""

import math
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.errors import BadInput, WrongOptimum
from erp_harness.core.reader import Reader
from erp_harness.grading.changes.findings import limit_findings
from erp_harness.problems.optimum import Optimum

_Plan = TypeVar("_Plan")
_LEAST_SHARE = 0.01
"""What the dearest feasible plan earns, so that it still ranks above an infeasible one."""


@dataclass(frozen=True)
class Objective(Generic[_Plan]):
    """Passes every feasible plan that costs as little as the proved optimum."""

    name: str
    _: KW_ONLY
    optimum: Optimum
    read: Callable[[Reader], Awaitable[_Plan]]
    """Reads the plan from the ERP. One that equals the plan before the work earns nothing."""
    violations: Callable[[_Plan], Iterable[str]]
    """Gives a sentence for each constraint that the plan breaks."""
    cost: Callable[[_Plan], float]
    """Of a feasible plan, in the units of `optimum.cost`."""
    within: float | None = None
    """How far a cost may be from the optimum. By default, half of the model's unit."""

    def __post_init__(self) -> None:
        if not isinstance(self.optimum, Optimum):
            raise BadInput(f'"{self.name}" needs a proved optimum. Give it what solve() returns.')

    async def observe(self, reader: Reader) -> _Plan:
        return await self.read(reader)

    def judge(self, before: _Plan, after: _Plan, evidence: Evidence) -> CheckResult:
        best = self.optimum.cost
        result = CheckResult(name=self.name, passed=False, expected={"cost": best}, about="record")
        if broken := [Finding(text=text) for text in self.violations(after)]:
            result.kind, result.found, result.findings = (
                "guard",
                "infeasible",
                limit_findings(broken),
            )
            return result
        cost = float(self.cost(after))
        gap = round(cost - best, 9)
        within = self.optimum.unit / 2 if self.within is None else self.within
        if not math.isfinite(cost) or gap < -within:
            raise WrongOptimum(
                f'"{self.name}": a feasible plan costs {cost:,.2f}, but the optimum {best:,.2f}. '
                "Make the model agree with `violations` and `cost`."
            )
        result.passed, result.found = gap <= within, {"cost": cost, "above the optimum": gap}
        if not result.passed:
            text = (
                f"The plan costs {cost:,.2f}, which is {gap:,.2f} above the optimum of {best:,.2f}"
            )
            result.findings = [Finding(text=text)]
            result.share = 0 if after == before else self._share(before, gap)
        return result

    def _share(self, idle: _Plan, gap: float) -> float:
        """Measure the gap against that of doing nothing or, if that is infeasible, the optimum."""
        best = self.optimum.cost
        if any(True for _ in self.violations(idle)):
            closeness = 1 / (1 + gap / max(abs(best), self.optimum.unit))
        else:
            closeness = max(1 - gap / max(float(self.cost(idle)) - best, self.optimum.unit), 0)
        return _LEAST_SHARE + (1 - _LEAST_SHARE) * closeness
