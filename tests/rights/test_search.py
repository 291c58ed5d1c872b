"""The search for a group, against a model of how Odoo checks rights."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness import Problem
from erp_harness.authoring.rights.replays import Case, Outcome
from erp_harness.authoring.rights.replies import difference
from erp_harness.authoring.rights.search import Search, representatives
from erp_harness.core.calls import Call, CallError
from erp_harness.core.trace import CallEvent
from erp_harness.erps.odoo.rights.entries import NO_RECORDS, Access, Implied, Rule
from erp_harness.erps.odoo.rights.holdings import Holdings

USER, BILLING, STOCK = map(Implied, ("user", "billing", "stock"))
A, B, C, D, E = (Access(model, "read") for model in "abcde")
MINE, ALL = Rule("c", "read", "[mine]", "Mine"), Rule("c", "read", "[(1, '=', 1)]", "All")
GIVES = {USER: {A}, BILLING: {USER, A, B, C}, STOCK: {USER, A, D}}
ENTRIES = [USER, BILLING, STOCK, A, B, C, D, E, MINE, ALL]
ROLE = Holdings(
    frozenset(ENTRIES),
    {group: frozenset(given) for group, given in GIVES.items()},
    frozenset(),
    frozenset({("e", "c")}),
)


def replay(needs, group):
    """Each need is met by any one of its entries. The replay stops at the first that is not."""
    has, checks = group | ROLE.provided(group), set()
    for alternatives in needs:
        for entry in alternatives:
            checks.add(entry.check)
            if entry in has:
                break
        else:
            return Outcome("refused", frozenset(checks))
    return Outcome(None, frozenset(checks))


@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=2), max_size=4),
        min_size=1,
        max_size=4,
    )
)
def test_every_trial_passes_and_no_entry_can_go(trials):
    # A rule that allows all serves wherever a narrower one does.
    trials = [[[*need, ALL] if MINE in need else need for need in needs] for needs in trials]
    cases = [
        Case(Problem(), number, "clerk", ROLE, replay(needs, ROLE.entries).checks)
        for number, needs in enumerate(trials)
    ]

    async def attempt(case, group):
        outcome = replay(trials[case.trial], group)
        case.checks |= outcome.checks
        return outcome

    search = Search(cases, attempt)
    for case in cases:
        assert asyncio.run(search.add([case])) == {}
    group = search.group
    assert not any(replay(needs, group).difference for needs in trials)
    for entry in group:
        if getattr(entry, "domain", None) != NO_RECORDS:
            assert entry in ROLE.entries
            assert replay(trials[search.needs[entry].case.trial], group - {entry}).difference


@pytest.mark.parametrize("entry", [C, BILLING, E])
def test_a_group_without_the_roles_rules_reaches_no_record_in_place_of_all(entry):
    assert ROLE.group(frozenset({entry})) == {entry, Rule("c", "read", NO_RECORDS)}
    assert ROLE.group(frozenset({entry, MINE})) == {entry, MINE}


def test_trials_that_use_no_further_right_are_not_searched_on():
    uses = [{A.check}] * 100 + [{A.check, B.check}] * 99 + [{C.check}]
    cases = [Case(Problem(), n, "clerk", ROLE, frozenset(used)) for n, used in enumerate(uses)]
    assert [case.trial for case in representatives(cases)] == [100, 199]


def read(value=None, error=None):
    error = error and CallError(kind=error, message="")
    return CallEvent(number=3, call=Call(model="a", method="read"), value=value, error=error)


@pytest.mark.parametrize(
    ("stored", "unconfined", "replayed", "found"),
    [
        (read([1, 2]), [1, 2], read([1]), "call 3 (a.read) gives another reply"),
        (read({"x": 1, "y": 2}), {"x": 1, "y": 2}, read({"x": 1}), "gives another reply"),
        (read({"key": "a", "x": 1}), {"key": "b", "x": 1}, read({"key": "c", "x": 1}), None),
        (read({"key": "a", "x": 1}), {"key": "b", "x": 1}, read({"key": "c", "x": 0}), "reply"),
        (read("2026-01-20 09:00:01"), "2026-01-20 09:00:01", read("2026-01-20 09:00:07"), None),
        (read([]), [], read(error="access"), "call 3 (a.read) is refused"),
        (read(error="access"), None, read([]), "call 3 succeeds"),
    ],
)
def test_a_replay_must_show_the_agent_what_it_saw(stored, unconfined, replayed, found):
    told = difference(stored, unconfined, replayed)
    assert told.endswith(found) if found else told is None
    assert difference(stored, unconfined, replayed, ignored=["a"]) is None
