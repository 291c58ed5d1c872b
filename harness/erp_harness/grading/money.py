"""Works out the money that a failed trial misstates, against the nearest solution."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from math import fsum

from erp_harness.core.changes import Ref
from erp_harness.core.check import CheckResult
from erp_harness.core.money import AccountAmount, Misstated, Money
from erp_harness.grading.assessment import Compared
from erp_harness.grading.effects.rules import EffectRules, Valuation, ValueKey

_NO_LEDGER = "The harness reads no amounts on this ERP."
_NO_MONEY = "The work books no money."
_OPEN = "The problem leaves the amounts open."
_GOODS = "Goods differ, and no order or entry gives their value."
_DAMAGE = "The damage has no amount."
_DIGITS = 3
"""Some currencies have three decimals."""
_WORK, _SOLUTION = 0, 1

_Balances = Mapping[ValueKey, float]


@dataclass(frozen=True)
class _Posting:
    """How one document of one side changed one value. The key is the same on both sides."""

    side: int
    document: tuple[int, Ref]
    key: ValueKey
    account: str | None
    change: float
    was: float


def least_misstated(
    compared: Sequence[Compared], checks: Sequence[CheckResult]
) -> tuple[Compared, Money]:
    """Return the solution that a failed trial's work is nearest to in money, and the amounts.

    `compared` begins with the one that has the fewest differences. `checks` are the trial's.
    """
    found = [(each, _misstated(each, checks)) for each in compared]
    if not found[0][1].amounts:
        return found[0]
    known = (pair for pair in found if pair[1].unknown != _OPEN)
    return min(known, key=lambda pair: max((each.amount for each in pair[1].amounts), default=0))


def _misstated(compared: Compared, checks: Sequence[CheckResult]) -> Money:
    sides, comparison = compared.sides, compared.comparison
    rules = comparison.pairing.rules
    if not rules.valuations:
        return Money(unknown=_NO_LEDGER)
    wrong = {each.effect for each in comparison.differences if each.effect and not each.doubt}
    opened, agree = comparison.opened, not wrong
    if compared.opened_if_out_of_range is not None:
        opened, agree = compared.opened_if_out_of_range, False
    if opened.everything or (opened.numbers and not agree):
        return Money(unknown=_OPEN)
    effects = {effect.name: effect for effect in rules.summed}
    found: list[tuple[Misstated, Valuation]] = []
    for valuation in () if agree else rules.valuations:
        effect = effects[valuation.effect]
        blanked = effect.doubtful(sides) | opened.dimensions_of(effect)
        if valuation.counts(sides):
            postings = _postings(compared, valuation.name, blanked)
            found += ((each, valuation) for each in _amounts(postings, valuation.name))
    # One mistake shows in several valuations, so the largest stands for them all.
    largest: dict[str, Misstated] = {}
    for each, _ in sorted(found, key=lambda pair: -pair[0].amount):
        largest.setdefault(each.currency, each)
    amounts = [largest[currency] for currency in sorted(largest)]
    if wrong & rules.goods and not any(valuation.of_goods for _, valuation in found):
        return Money(amounts=amounts, unknown=_GOODS)
    if _has_unvalued_damage(checks, rules, bool(amounts)):
        return Money(amounts=amounts, unknown=_DAMAGE)
    return Money(amounts=amounts, unknown=None if amounts or sides.solution.values else _NO_MONEY)


def _has_unvalued_damage(checks: Sequence[CheckResult], rules: EffectRules, valued: bool) -> bool:
    """Whether there is damage beyond the amounts, such as a changed bank account."""
    broken = [c for c in checks if not c.passed and c.about in ("damage", "forged", "invariant")]
    tables = {finding.table for check in broken for finding in check.findings}
    return bool(broken) and not (valued and tables <= rules.documents)


def _postings(compared: Compared, name: str, blanked: Set[str]) -> Iterator[_Posting]:
    """Yield both sides' changes to one valuation, without the parts of the key that are open."""
    sides, pairing = compared.sides, compared.pairing
    twins = {p.work.ref: p.solution.ref for p in pairing.pairs if not p.spare}
    new = [{r.ref for r in side.records if r.op == "insert"} for side in sides[:2]]
    # With the account open, lines are still told apart by what their accounts are for.
    blanked = {*blanked, "role"} if "account" not in blanked else blanked
    blanks = dict.fromkeys(blanked & set(ValueKey._fields))
    for side, translate in ((_WORK, pairing.in_work), (_SOLUTION, pairing.in_solution)):
        summary = sides[:2][side]
        for each in (value for value in summary.values if value.effect == name):
            document = (_SOLUTION, each.source)
            if side == _WORK and each.source in new[side]:
                twin = twins.get(each.source)
                document = (_SOLUTION, twin) if twin else (_WORK, each.source)
            account = ValueKey._make(each.key).account
            parts = zip(ValueKey._fields, each.key, strict=True)
            key = ValueKey._make(None if part in blanks else translate(v) for part, v in parts)
            if compared.by_balances and account and each.source in new[side]:
                key = key._replace(document=None, journal=None)
            named = account and summary.name(account)
            yield _Posting(side, document, key, named, each.amount, each.was)


def _amounts(postings: Iterable[_Posting], basis: str) -> Iterator[Misstated]:
    by_currency: defaultdict[str, list[_Posting]] = defaultdict(list)
    for posting in postings:
        by_currency[posting.key.currency].append(posting)
    for currency, some in by_currency.items():
        by_document: defaultdict[tuple[int, Ref], list[_Posting]] = defaultdict(list)
        for posting in some:
            by_document[posting.document].append(posting)
        # Documents that were split or joined differ one by one, and agree as a whole.
        whole = _size(_differences(some).values())
        amount = round(min(whole, fsum(map(_of_one_document, by_document.values()))), _DIGITS)
        if amount:
            yield Misstated(currency=currency, amount=amount, basis=basis, accounts=_accounts(some))


def _of_one_document(postings: Sequence[_Posting]) -> float:
    """Return what corrects one document. Each amount counts once, however much is wrong with it."""
    before: dict[ValueKey, float] = {}
    for side in (_WORK, _SOLUTION):
        before |= _totals((p.key, p.was) for p in postings if p.side == side)
    ours, theirs = (
        _totals([*before.items(), *((p.key, p.change) for p in postings if p.side == side)])
        for side in (_WORK, _SOLUTION)
    )
    total = max(_size(state.values()) for state in (before, ours, theirs))
    # A debit in place of a credit is off by twice its amount.
    inverted = _size(amount for key, amount in ours.items() if amount * theirs[key] < 0)
    return min(_size(_differences(postings).values()), total + inverted)


def _accounts(postings: Sequence[_Posting]) -> list[AccountAmount]:
    """List the accounts that differ, the largest amount first."""
    groups: defaultdict[tuple[str | None, ...], list[_Posting]] = defaultdict(list)
    for posting in postings:
        if posting.account:
            groups[posting.key.account, posting.key.role].append(posting)
    found = []
    for some in groups.values():
        # Where the account is open, several stand for each other.
        named = [p for p in some if p.side == _SOLUTION] or some
        name = " or ".join(sorted({str(p.account) for p in named})[:3])
        differences = _differences(some).values()
        if amount := round(_size(differences), _DIGITS):
            net = round(fsum(differences), _DIGITS) or 0.0
            found.append(AccountAmount(account=name, amount=amount, net=net))
    return sorted(found, key=lambda each: (-each.amount, each.account))


def _differences(postings: Iterable[_Posting]) -> _Balances:
    """Return by key what the work has more than the solution."""
    return _totals((p.key, p.change if p.side == _WORK else -p.change) for p in postings)


def _totals(amounts: Iterable[tuple[ValueKey, float]]) -> _Balances:
    totals: defaultdict[ValueKey, float] = defaultdict(float)
    for key, amount in amounts:
        totals[key] += amount
    return totals


def _size(amounts: Iterable[float]) -> float:
    """Return the larger of the debits and the credits. In a balanced entry they are equal."""
    listed = list(amounts)
    return max(fsum(a for a in listed if a > 0), -fsum(a for a in listed if a < 0))
