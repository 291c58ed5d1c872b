"""Shrinks a role's rights to a group from which no entry can be taken."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from erp_harness.authoring.rights.replays import Case, Outcome
from erp_harness.erps.odoo.rights.entries import INTERNAL, Access, Entry, Group, Implied, Rule

Attempt = Callable[[Case, Group], Awaitable[Outcome]]
_NOTHING: Group = frozenset()


@dataclass(frozen=True)
class Need:
    """Why an entry stays: a replay that went wrong without it."""

    case: Case
    outcome: Outcome
    entries: Group
    """All that the group had in that replay."""


class Search:
    """The search for one role's group. Only the cases that are added to it are replayed.

    Implied groups are settled first, since each brings many rights: one stays only if a case fails
    without it even when given every access right and rule that the role had.
    """

    def __init__(self, cases: Sequence[Case], attempt: Attempt) -> None:
        self.needs: dict[Entry, Need] = {}
        self.cases: list[Case] = []
        self._holdings = reduce(or_, {id(case.holdings): case.holdings for case in cases}.values())
        self._attempt = attempt
        self._kept = _NOTHING

    @property
    def group(self) -> Group:
        return self._holdings.group(self._kept)

    @property
    def granted(self) -> Group:
        """All that a member of the group has, through the groups that it implies too."""
        return self._kept | self._holdings.provided(self._kept)

    @property
    def held(self) -> Group:
        """All that the role had."""
        return self._holdings.entries | self._holdings.public

    async def add(self, cases: Iterable[Case]) -> dict[Case, str]:
        """Widen the group for these cases. Returns those that no group serves, each with why."""
        new, unserved = list(cases), {}
        for case in new:
            if why := await self._add_groups(case):
                unserved[case] = why
        self.cases = [case for case in dict.fromkeys(self.cases + new) if case not in unserved]
        await self._prune(groups=True)
        for case in reversed(self.cases):
            if why := await self._add_rights(case):
                unserved[case] = why
        self.cases = [case for case in self.cases if case not in unserved]
        await self._prune(groups=False)
        return unserved

    async def _add_groups(self, case: Case) -> str | None:
        if case.uses_pages and Implied(INTERNAL) in case.holdings.entries - self.granted:
            self._keep(Implied(INTERNAL), Need(case, Outcome("Odoo's pages do not open"), _NOTHING))
        held = _groups(case.holdings.entries)
        tested = frozenset(entry for entry in held if entry.check in case.checks)
        for extra in dict.fromkeys([_NOTHING, tested, held]):
            entries = self._closed(self._kept | extra)
            if not (outcome := await self._attempt_with_any_right(case, entries)).difference:
                break
        else:
            return outcome.difference
        gives = self._holdings.gives
        for entry in sorted(_groups(entries), key=lambda entry: (-len(gives[entry]), str(entry))):
            if entry not in self.granted:
                outcome = await self._attempt_with_any_right(case, entries - {entry})
                if outcome.difference:
                    self._keep(entry, Need(case, outcome, entries - {entry}))
                else:
                    entries -= {entry}
        return None

    async def _add_rights(self, case: Case) -> str | None:
        outcome = await self._attempt_with_any_right(case, self._kept)
        if outcome.difference:
            return outcome.difference
        entries = self._kept | self._rights(case)
        for entry in sorted(self._holdings.own(entries) - self._kept, key=_widest_first):
            # What Odoo no longer asks about can make no difference.
            if entry.check in outcome.checks:
                without = await self._attempt(case, self._holdings.group(entries - {entry}))
                if without.difference:
                    self._keep(entry, Need(case, without, entries - {entry}))
                    continue
                outcome = without
            entries -= {entry}
        return None

    async def _prune(self, *, groups: bool) -> None:
        """Try each entry again that something kept later could stand in for."""
        while doubtful := [
            entry
            for entry in sorted(self._holdings.own(self._kept), key=_widest_first)
            if isinstance(entry, Implied) == groups and not self._is_proven(entry)
        ]:
            entry, need = doubtful[0], self.needs.get(doubtful[0])
            rest = self._kept - {entry}
            askers = [case for case in self.cases if groups or entry.check in case.checks]
            for case in sorted(askers, key=lambda case: need is None or case is not need.case):
                outcome = await (
                    self._attempt_with_any_right(case, rest)
                    if groups
                    else self._attempt(case, self._holdings.group(rest))
                )
                if outcome.difference:
                    self.needs[entry] = Need(case, outcome, rest)
                    break
            else:
                self._kept = rest

    def _is_proven(self, entry: Entry) -> bool:
        """Whether the replay that needed the entry would go the same way with the present group."""
        if (need := self.needs.get(entry)) is None or need.case not in self.cases:
            return False
        if entry == Implied(INTERNAL) and need.case.uses_pages:
            return True
        added = self._kept - need.entries - {entry}
        asked = not isinstance(entry, Implied) and any(
            e.check in need.outcome.checks for e in added
        )
        return not (_groups(added) or asked)

    async def _attempt_with_any_right(self, case: Case, entries: Group) -> Outcome:
        """Replay with these entries, and with each right of the role's that Odoo asks about."""
        while True:
            rights = self._rights(case)
            outcome = await self._attempt(case, self._holdings.group(entries | rights))
            if not outcome.difference or self._rights(case) == rights:
                return outcome

    def _rights(self, case: Case) -> Group:
        asked = frozenset(entry for entry in case.holdings.entries if entry.check in case.checks)
        return asked - _groups(asked)

    def _keep(self, entry: Entry, need: Need) -> None:
        self._kept = self._closed(self._kept | {entry})
        self.needs[entry] = need

    def _closed(self, entries: Group) -> Group:
        """Add the groups that those among the entries imply."""
        return entries | _groups(self._holdings.provided(entries))


def representatives(cases: Iterable[Case]) -> list[Case]:
    """Choose few cases which together make every check that any of them makes."""
    chosen, covered = list[Case](), set[tuple[str, ...]]()
    for case in sorted(cases, key=lambda case: -len(case.checks)):
        if not chosen or not case.checks <= covered:
            chosen.append(case)
            covered |= case.checks
    return chosen


def _groups(entries: Group) -> Group:
    return frozenset(entry for entry in entries if isinstance(entry, Implied))


def _widest_first(entry: Entry) -> tuple[bool, bool, str, str]:
    domain, is_open = (entry.domain, entry.allows_all) if isinstance(entry, Rule) else ("", False)
    return not isinstance(entry, Access), not is_open, str(entry), domain
