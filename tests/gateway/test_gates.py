import pytest
from pydantic import ValidationError

from erp_harness import BadInput, Call, Problem
from erp_harness.core.calls import CallError, Reply
from erp_harness.core.settings.faults import FaultOptions
from erp_harness.gateway.gates import RateLimit, build_gates
from erp_harness.problems.faults import faults_of

READ = Call(model="account.move", method="search_read")
PAY = Call(model="account.payment", method="create")


async def through(gate, calls, reply=None):
    """The fault of each reply, and the calls that reached the ERP."""
    reached = []

    async def send(call):
        reached.append(call)
        return reply or Reply(True)

    return [(await gate(call, send)).fault for call in calls], reached


def gate_for(*faults, seed=0, trial=0, **options):
    [gate] = build_gates(
        FaultOptions(**options), Problem("p", faults=faults), seed=seed, trial=trial
    )
    return gate


async def test_a_reply_is_lost_only_after_a_write_that_succeeded():
    gate = gate_for({"kind": "lost_reply"})
    refused = Reply(error=CallError(kind="user", message="No."))
    assert await through(gate, [PAY], refused) == ([None], [PAY])
    assert await through(gate, [READ, PAY, PAY]) == ([None, "lost_reply", None], [READ, PAY, PAY])


@pytest.mark.parametrize("kind", ["rate_limit", "unavailable"])
async def test_a_call_turned_away_does_not_run(kind):
    gate = gate_for({"kind": kind, "call": "account.pay*", "after": 1, "times": 2})
    faults, reached = await through(gate, [PAY, READ, PAY, PAY, PAY])
    assert faults == [None, None, kind, kind, None]
    assert reached == [PAY, READ, PAY]


async def test_a_delayed_call_still_runs():
    gate = gate_for({"kind": "delay", "seconds": 0.001})
    assert await through(gate, [READ, READ]) == (["delay", None], [READ, READ])


async def test_the_seed_and_the_trial_decide_which_calls_are_hit():
    async def hits(**which):
        return (await through(gate_for(faults=["Unavailable=30%"], **which), [READ] * 200))[0]

    first = await hits(seed=1)
    assert 40 < first.count("unavailable") < 80
    assert first == await hits(seed=1)
    assert first != await hits(seed=2)
    assert first != await hits(seed=1, trial=1)


@pytest.mark.parametrize(
    "method", ["write", "action_post", "web_save", "load", "export_data", "onchange", "read_all"]
)
async def test_read_only_lets_only_known_reads_through(method):
    calls = [READ, Call(model="account.move", method=method)]
    assert (await through(gate_for(read_only=True), calls))[1] == [READ]


async def test_an_agent_that_waits_as_told_gets_a_whole_burst_again():
    now = 0.0
    limit = RateLimit(0.5, clock=lambda: now)
    assert len((await through(limit, [READ] * 9))[1]) == 5
    now += (await limit(READ, None)).error.retry_after
    assert now == 10
    assert len((await through(limit, [READ] * 9))[1]) == 5


@pytest.mark.parametrize("fault", [{"kind": "flood"}, {"kind": "delay", "secs": 1}, "delay"])
def test_a_misspelt_fault_names_its_problem_and_the_keys(fault):
    with pytest.raises(BadInput, match=r"p: fault 1.*kind, call, after"):
        faults_of(Problem("p", faults=[fault]))


@pytest.mark.parametrize("text", ["delay", "delay=2", "delay=nan", "flood=0.1"])
def test_a_misspelt_flag_shows_the_form(text):
    with pytest.raises(ValidationError, match="KIND=CHANCE"):
        FaultOptions(faults=[text])
