"""Formats text and numbers safely for any report."""

import json
import re
from collections.abc import Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.reports.statistics import Interval

# Control characters, the marks that reorder text, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Escape the control characters that a terminal, a parser or a page would act on."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    """Cut the text to `limit` characters, and say how many were cut."""
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more)"


def one_line(text: str, limit: int = 200) -> str:
    """Put the text on one printable line, clipped to `limit` characters."""
    return printable(clip(" ".join(text.split()), limit))


def as_text(value: Json) -> str:
    """Return a string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def plural(number: int, noun: str) -> str:
    """Write a number with its noun: `1 trial`, `2 trials`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    """Write a share as a percentage, never rounded to 0% or 100%."""
    if share is None:
        return "–"
    # One failure in ten thousand must not read as none.
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def percent_range(interval: Interval | None) -> str:
    return "–" if interval is None else f"{percent(interval[0])} to {percent(interval[1])}"


def rate_limit(share: float) -> str:
    """Write a rate that someone chose, with just its own digits: `98%` or `99.95%`."""
    return f"{share * 100:.6g}%"


def money(amount: float, currency: str = "") -> str:
    """Write an amount with two decimals, or with three if it has them."""
    return f"{amount:,.{2 if round(amount, 2) == amount else 3}f} {currency}".strip()


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{4 if 0 < cost < 1 else 2}f}"


def first_few(items: Sequence[str], limit: int) -> list[str]:
    """Return up to `limit` items, followed by a count of the rest if there are more."""
    rest = len(items) - limit
    return [*items[:limit], f"and {rest} more"] if rest > 0 else list(items)


def decision_counts(counts: Mapping[str, float]) -> str:
    return ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in ("right", "wrong", "omitted"))


def agent_kind(runs_code: bool | None) -> str:
    """Return what follows an agent's name: whether it can run code, if that is known."""
    return {True: " (can run code)", False: " (cannot run code)", None: ""}[runs_code]
