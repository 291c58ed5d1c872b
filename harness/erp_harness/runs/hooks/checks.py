"""A benchmark's `score_problem`, and the method that a `verification_query` names, as checks."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from erp_harness.core.calls import Json
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.errors import BadInput, HarnessError, InstanceLost
from erp_harness.core.reader import Reader


@dataclass(frozen=True)
class HookCheck:
    name: str
    hook: Callable[[], Awaitable[Any]]
    answer_file: Path | None = None
    """If given, the hook runs only once this exists, which is after the agent."""

    async def observe(self, reader: Reader) -> Json:
        if self.answer_file and not self.answer_file.exists():
            return {"score": 0, "wrong": None, "discussion": None}
        try:
            return self._read(await self.hook())
        except InstanceLost:
            raise
        except HarnessError as error:
            # Before the agent, the record that the hook looks at may well not exist yet.
            return {"raised": str(error)}

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        if "raised" in after:
            raise HarnessError(after["raised"])
        # The sum of six sixths is a little under 1.
        passed = math.isclose(after["score"], 1)
        notes = [Finding(text=text) for text in (after["wrong"], after["discussion"]) if text]
        return CheckResult(
            name=self.name,
            passed=passed,
            expected=1.0,
            found=1.0 if passed else after["score"],
            share=None if passed else after["score"],
            findings=[] if passed else notes,
        )

    def _read(self, returned: Any) -> Json:
        given: list[Any] = list(returned) if isinstance(returned, tuple | list) else [returned]
        score, wrong, discussion, *_ = [*given, None, None, None]
        if not isinstance(score, Real) or not 0 <= round(float(score), 9) <= 1:
            raise BadInput(
                f"{self.name} returned {returned!r:.200}. It must return "
                "(a score from 0 to 1, what was wrong or None, a discussion or None)."
            )
        return {
            "score": float(score),
            "wrong": str(wrong) if wrong else None,
            "discussion": str(discussion) if discussion else None,
        }
