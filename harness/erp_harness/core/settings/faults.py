"""The settings that make the gateway refuse or disturb calls on purpose."""

from typing import Literal, TypeAlias, get_args

from pydantic import Field, field_validator

from erp_harness.core.settings.base import Options

FaultKind: TypeAlias = Literal["rate_limit", "unavailable", "delay", "lost_reply"]


class FaultOptions(Options, title="Gateway"):
    read_only: bool = False
    """Refuse every call that could write."""
    rate_limit: float | None = Field(None, ge=0.001, allow_inf_nan=False)
    """Calls per second per trial. Further calls get 429."""
    faults: list[str] = Field([])
    """Disturb random calls, as in `lost_reply=0.1`. The other kinds are `rate_limit`, `unavailable`
    and `delay`."""
    fault_seconds: float = Field(1, ge=0, le=3600)
    """The delay or Retry-After of --faults."""

    @field_validator("faults")
    @classmethod
    def _normalize_faults(cls, faults: list[str]) -> list[str]:
        """Validate each fault, and give it one spelling."""
        return [f"{kind}={chance}" for kind, chance in map(parse_fault, faults)]


def parse_fault(text: str) -> tuple[FaultKind, float]:
    """Parse `KIND=CHANCE`, where the chance is a share or a percentage, or raise `ValueError`."""
    name, _, chance = text.lower().partition("=")
    kinds: tuple[FaultKind, ...] = get_args(FaultKind)
    try:
        kind = kinds[kinds.index(name.strip().replace("-", "_"))]
        share = float(chance[:-1]) / 100 if chance.endswith("%") else float(chance)
        if 0 <= share <= 1:
            return kind, share
    except ValueError:
        pass
    raise ValueError(
        f"{text!r} is not KIND=CHANCE, with one of {', '.join(kinds)} and a chance from 0 to 1"
    )
