"""The type of an exception says who is at fault. Its message names the cause and the next step."""

from collections.abc import Mapping

from erp_harness.core.calls import CallError


class HarnessError(Exception):
    """Something that the agent is not to blame for: a trial it ends has the outcome `error`."""

    exit_status = 3


class BadInput(HarnessError):
    """A flag, file or benchmark that cannot be used as it is. Trying again will not help."""

    exit_status = 2


class BrokenSolution(BadInput):
    """A problem's solution cannot be played. Its trials end in `error`, and the others run."""


class BundleMisfit(BadInput):
    """A trial's bundle needs other data than the instance has."""


class CannotJudge(BadInput):
    """A problem gives nothing by which to tell damage from its work."""


class WrongOptimum(HarnessError):
    """A feasible plan costs less than the problem's optimum, so the problem is at fault."""


class MachineError(HarnessError):
    """Docker, the disk or a download failed, or the ERP could not start."""


class InstanceLost(MachineError):
    """The ERP died or hung, and must be replaced."""


class InstanceDirty(InstanceLost):
    """The database is not what it should be after a reset, so earlier verdicts are in doubt."""


class ProviderError(HarnessError):
    """A model provider or a simulated user failed, retries included."""


class DiskError(MachineError):
    """A file cannot be written, so going on would only lose results."""


class ERPError(HarnessError):
    """The ERP refused a request, or did not answer. After `lost`, a write may have happened."""

    def __init__(
        self, error: CallError, status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(error.message)
        self.error = error
        self.kind = error.kind
        self.status = status
        self.headers = headers or {}

    @property
    def transient(self) -> bool:
        """The same request may well succeed a moment later."""
        return self.kind in ("rate_limit", "unavailable", "lost")
