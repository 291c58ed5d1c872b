"""A decision's figures in words, for the pages and the terminal."""

from collections.abc import Iterable

from erp_harness.core.money import Money
from erp_harness.reports.decision.formats import Process
from erp_harness.reports.formatting import first_few, money, plural, rate_limit

VERDICTS = {
    "no_go": "No-go",
    "more_cases": "More cases needed",
    "go_with_review": "Go with review",
    "go": "Go",
}
_MOST_CURRENCIES = 2


def name(process: str | None) -> str:
    return process or "(no family)"


def verdict(process: Process) -> str:
    if process.verdict != "more_cases":
        return VERDICTS.get(process.verdict or "", "–")
    if process.more_cases:
        return f"Needs {plural(process.more_cases, 'more case')}"
    return "Unfinished" if process.unresolved else "Too close to call"


def limits(process: Process) -> str:
    """Write the pass rates that are needed, such as `98% / 90%`."""
    if (tolerance := process.tolerance) is None:
        return "–"
    return " / ".join(map(rate_limit, filter(None, (tolerance.go, tolerance.go_with_review))))


def money_limit(process: Process) -> str:
    limit = process.tolerance.money_per_1000 if process.tolerance else None
    if not isinstance(limit, dict):
        return "" if limit is None else money(limit)
    return ", ".join(first_few([money(*each[::-1]) for each in limit.items()], _MOST_CURRENCIES))


def per_1000(process: Process) -> list[str]:
    """Write the money misstated in 1,000 documents, with a line for each currency."""
    if process.money_per_1000 is None:
        return ["–"]
    return _amounts(process.money_per_1000.items(), is_partial=bool(process.unvalued))


def misstated(found: Money) -> list[str]:
    amounts = ((each.currency, each.amount) for each in found.amounts)
    return _amounts(amounts, is_partial=bool(found.unknown))


def _amounts(amounts: Iterable[tuple[str, float]], *, is_partial: bool) -> list[str]:
    lines = ["≥ " * is_partial + money(amount, currency) for currency, amount in amounts]
    return first_few(lines, _MOST_CURRENCIES) or ["unknown" if is_partial else money(0)]


def where(found: Money) -> str:
    """Say where a failure's amounts are: the accounts, or else the kind of document."""
    places = []
    for each in found.amounts:
        accounts = ", ".join(first_few([account.account for account in each.accounts], 3))
        is_plain = each.basis == "ledger" or not accounts
        places.append((accounts or each.basis) if is_plain else f"{each.basis}: {accounts}")
    return " · ".join(filter(None, [*places, found.unknown]))
