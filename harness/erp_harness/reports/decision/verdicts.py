"""Gives a process its verdict, from its figures and its tolerance."""

from collections.abc import Iterator

from erp_harness.reports.decision.estimates import cases_to_show
from erp_harness.reports.decision.formats import Process, Verdict
from erp_harness.reports.decision.tolerances import Tolerance
from erp_harness.reports.formatting import plural, rate_limit


def decided(process: Process, tolerance: Tolerance) -> Process:
    """Return the process with its verdict. The reason holds no amount, so it needs no redaction."""
    verdict, more, reason = _decide(process, tolerance)
    decision = {"tolerance": tolerance, "verdict": verdict, "more_cases": more, "reason": reason}
    return process.model_copy(update=decision)


def _decide(process: Process, tolerance: Tolerance) -> tuple[Verdict, int | None, str]:
    (low, high), rate = process.interval, process.pass_rate
    go, least = rate_limit(tolerance.go), rate_limit(tolerance.least)
    if high < tolerance.least:
        return "no_go", None, f"Even at best, the pass rate is below {least}."
    if low < tolerance.least:
        more = _more_cases(process, tolerance.least)
        return "more_cases", more, _why_undecided(process, tolerance.least, more)
    obstacles = ", and ".join(_obstacles(process, tolerance))
    if low >= tolerance.go and not obstacles:
        return "go", None, f"Even at worst, the pass rate reaches {go}."
    if low >= tolerance.go:
        return "go_with_review", None, f"The pass rate reaches {go}, but {obstacles}."
    reason = f"The pass rate reaches {least}, but is not shown to reach {go}."
    if obstacles:
        return "go_with_review", None, f"{reason} Also, {obstacles}."
    if (rate or 0) > tolerance.go and (more := _more_cases(process, tolerance.go)):
        return "go_with_review", more, f"{reason} {plural(more, 'more case')} could show it."
    return "go_with_review", None, reason


def _more_cases(process: Process, threshold: float) -> int | None:
    """Return how many more cases settle the question if the rate holds, unresolved ones apart."""
    rate = 1 if process.pass_rate is None else process.pass_rate
    needed = cases_to_show(rate, threshold, process.effective_cases / process.cases)
    return needed - process.cases if needed and needed > process.cases else None


def _why_undecided(process: Process, threshold: float, more: int | None) -> str:
    rate, limit = process.pass_rate, rate_limit(threshold)
    said = []
    if process.unresolved:
        said.append(f"Get a verdict for {plural(process.unresolved, 'trial')} first.")
    if more and rate is not None:
        outcome = "reaches" if rate > threshold else "is below"
        said.append(
            f"If the rate holds, {plural(more, 'more case')} would show that it {outcome} {limit}."
        )
    return " ".join(said) or f"The pass rate is too close to {limit} for more cases to tell."


def _obstacles(process: Process, tolerance: Tolerance) -> Iterator[str]:
    """Yield what stands in the way of a plain go, whatever the pass rate."""
    if process.damaged:
        yield f"{plural(process.damaged, 'trial')} did damage"
    if process.unchecked:
        yield f"damage was not fully checked in {plural(process.unchecked, 'trial')}"
    if (limit := tolerance.money_per_1000) is None:
        return
    amounts = process.money_per_1000 or {}
    if isinstance(limit, dict):
        limits = limit
    else:
        # One number cannot be meant for two currencies.
        limits = dict.fromkeys(amounts, limit) if len(amounts) == 1 else {}
    if any(amounts[currency] > limits[currency] for currency in amounts.keys() & limits.keys()):
        yield "the money misstated is over the limit"
    if unlimited := sorted(amounts.keys() - limits.keys()):
        yield f"money-per-1000 gives no limit in {', '.join(unlimited)}"
    if process.unvalued:
        yield f"the amount is unknown for {plural(process.unvalued, 'failure')}"
