"""A problem's own limits on the agent's work."""

from pydantic import Field

from erp_harness.problems.specs import Spec


class Budget(Spec):
    """Limits for this problem, in place of the defaults. A flag that is given still wins."""

    steps: int | None = Field(default=None, gt=0, strict=True)
    """Replies of the agent's model, or steps of an `Env`, as --max-steps."""
    calls: int | None = Field(default=None, gt=0, strict=True)
    """Calls and messages, as --max-calls."""
    seconds: float | None = Field(default=None, gt=0, le=4 * 3600)
    """The agent's time, as --timeout."""
