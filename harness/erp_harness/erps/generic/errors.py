"""What a client raises."""

from collections.abc import Mapping

from erp_harness.core.calls import CallError
from erp_harness.core.errors import HarnessError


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
