"""τ-bench's domains. Most of these need its data, which ERP_HARNESS_TAU_DIR names."""

import json
import os
from pathlib import Path

import pytest

from erp_harness import BadInput, BaseBenchmark, Say, Stop
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.problems.loading import find_benchmark
from support.commands import erp_harness, outcomes_in
from support.provider import Provider, calls
from support.trials import try_agent

BESIDE_THE_CHECKOUT = Path(__file__).parents[3] / "shared" / "tau-bench"


@pytest.fixture(scope="module")
def tau_dir():
    folder = Path(os.environ.get("ERP_HARNESS_TAU_DIR", BESIDE_THE_CHECKOUT))
    if not (folder / "tau_bench").is_dir():
        pytest.skip("needs τ-bench's data: set ERP_HARNESS_TAU_DIR to a clone of it")
    return folder


class Using:
    """Uses tools by name, and says whatever is given as plain text."""

    def __init__(self, *moves):
        self.moves, self.replies = moves, []

    async def run(self, view):
        tools = {tool.name: tool for tool in view.tools}
        for move in self.moves:
            if isinstance(move, str):
                await view.step(Say(move))
            else:
                self.replies.append(await tools[move[0]].run(view, move[1]))
        return Stop()


async def attempt(benchmark, problem, agent, instance=None):
    instance = instance or MemoryInstance(benchmark.memory)
    # try_agent makes the benchmark itself, without arguments.
    alike = type("Alike", (BaseBenchmark,), {"guards": benchmark.guards, "tools": benchmark.tools})
    return (await try_agent(instance, problem, agent, benchmark_class=alike)).result


def test_replaying_gpt_4o_gives_the_published_rewards_and_replies(tau_dir, tmp_path):
    file = tau_dir / "historical_trajectories" / "gpt-4o-airline.json"
    replay = ("--agent", "replay", "--trajectories", file, "--tau-dir", tau_dir)
    done = erp_harness("run", "airline", *replay, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    rows = {(str(row["task_id"]), row["trial"]): row for row in json.loads(file.read_bytes())}
    published = {key: "pass" if row["reward"] else "fail" for key, row in rows.items()}
    assert len(published) == 200
    assert outcomes_in(tmp_path / "run") == published

    differing, calls = [], 0
    for (task, trial), row in rows.items():
        trace = tmp_path / "run" / "trials" / task / str(trial) / "trace.jsonl"
        ours = [json.loads(line).get("message", {}) for line in trace.read_bytes().splitlines()]
        replies = ([m for m in side if m.get("role") == "tool"] for side in (row["traj"], ours))
        for recorded, replayed in zip(*replies, strict=True):
            calls += 1
            if recorded["content"] != replayed["content"]:
                differing.append(recorded["name"])
                # The data has renamed this field since the recording.
                assert recorded["content"].replace('"province"', '"state"') == replayed["content"]
    assert (calls, differing) == (1164, ["get_user_details"] * 120)


@pytest.mark.parametrize(
    ("domain", "split", "tasks"),
    [("airline", "test", 50), ("retail", "test", 115), ("retail", "dev", 20)],
)
async def test_each_tasks_own_actions_pass(tau_dir, domain, split, tasks):
    benchmark = find_benchmark(domain)(split=split, tau_dir=tau_dir)
    assert [problem.problem_id for problem in benchmark.problems] == [*map(str, range(tasks))]
    instance = MemoryInstance(benchmark.memory)
    for problem in benchmark.problems:
        data, *outputs = problem.checks
        agent = Using(
            *(check.output for check in outputs), *((a.name, a.kwargs) for a in data.actions)
        )
        result = await attempt(benchmark, problem, agent, instance)
        assert result.outcome == "pass", result
    await instance.verify()


async def test_ids_of_digits_and_of_letters_can_be_searched_in_order(tau_dir):
    instance = MemoryInstance(find_benchmark("airline")(tau_dir=tau_dir).memory)
    ids = await instance.read("reservation", "search", [], order="id")
    assert (type(ids[0]), type(ids[-1])) == (int, str)


ORDER = {
    "user_id": "test_user",
    "status": "pending",
    "items": [{"item_id": "11", "product_id": "1", "price": 10.1, "options": {}}],
    "payment_history": [
        {"transaction_type": "payment", "amount": 10.1, "payment_method_id": "gift_card_1"}
    ],
}
DATA = {
    "orders": {"#W1": ORDER, "#W2": ORDER},
    "products": {"1": {"variants": {"12": {"price": 30.2, "available": True, "options": {}}}}},
    "users": {
        "test_user": {"payment_methods": {"gift_card_1": {"source": "gift_card", "balance": 5}}}
    },
}
CANCEL = ("cancel_pending_order", {"order_id": "#W1", "reason": "no longer needed"})
TASKS = f"""
from tau_bench.types import Action, Task
raise SystemExit("this file was executed")
TASKS_TEST = [
    Task(instruction="Cancel.", actions=[Action(name={CANCEL[0]!r}, kwargs={CANCEL[1]!r})],
         outputs=["1010"]),
]
"""


@pytest.fixture
def tiny(tmp_path):
    """The retail folder of a made-up clone."""
    folder = tmp_path / "tau_bench" / "envs" / "retail"
    (folder / "data").mkdir(parents=True)
    (folder / "wiki.md").write_text("Be kind.")
    (folder / "tasks_test.py").write_text(TASKS)
    for name, rows in DATA.items():
        (folder / "data" / f"{name}.json").write_text(json.dumps(rows))
    return folder


def retail(tiny, **arguments):
    return find_benchmark("retail")(tau_dir=tiny.parents[2], **arguments)


@pytest.mark.parametrize(
    ("moves", "finding"),
    [
        ([CANCEL, "That is 1,010 cents."], None),
        ([CANCEL, CANCEL, "1010"], None),
        ([CANCEL], ""),
        (["1010"], "order #W1: should have been changed"),
        (["1010", ("transfer_to_human_agents", {"summary": ""}), CANCEL], "order #W1: should have"),
        (
            ["1010", (CANCEL[0], {**CANCEL[1], "reason": "ordered by mistake"})],
            'cancel_reason is "ordered by mistake", and should be "no longer needed"',
        ),
        (
            ["1010", CANCEL, (CANCEL[0], {**CANCEL[1], "order_id": "#W2"})],
            "payment_methods.gift_card_1.balance is 25.2, and should be 15.1",
        ),
    ],
)
async def test_the_reward_needs_the_same_data_and_the_outputs(tiny, moves, finding):
    benchmark = retail(tiny)
    result = await attempt(benchmark, benchmark.problems[0], Using(*moves))
    assert (result.outcome, result.score) == (("pass", 1) if finding is None else ("fail", 0))
    assert (finding or "") in " ".join(result.checks[0].found)


@pytest.mark.parametrize(
    ("expression", "reply"),
    [
        (" (120 - 35.5) * 2 / 3", "56.33"),
        ("-7 // 2 + 2 ** 3", "4.0"),
        ("1 / 0", "Error: division by zero"),
        ("9**9**9", "Error: the result is too large"),
        ("abs(1)", "Error: invalid characters in expression"),
    ],
)
async def test_calculate_does_arithmetic_and_nothing_else(tiny, expression, reply):
    benchmark, agent = retail(tiny), Using(("calculate", {"expression": expression}))
    await attempt(benchmark, benchmark.problems[0], agent)
    assert agent.replies == [reply]


async def test_a_number_of_another_type_is_a_change_as_in_the_originals_hash(tau_dir):
    benchmark = find_benchmark("airline")(tau_dir=tau_dir)
    problem = next(p for p in benchmark.problems if len(p.checks) == 1 and not p.checks[0].changed)
    erp = benchmark.memory()
    name, booked = next(
        (name, booked)
        for name, booked in erp.scan("reservation")
        if booked["payment_history"][0]["payment_id"].startswith("credit_card")
    )
    same = {
        "reservation_id": name,
        "nonfree_baggages": booked["nonfree_baggages"],
        "payment_id": booked["payment_history"][0]["payment_id"],
    }
    for kind, outcome in ((int, "pass"), (float, "fail")):
        bags = {**same, "total_baggages": kind(booked["total_baggages"])}
        agent = Using(("update_reservation_baggages", bags))
        assert (await attempt(benchmark, problem, agent)).outcome == outcome


def test_the_reference_and_idle_agents_need_no_model(tiny, tmp_path):
    for agent, outcome in (("reference", "pass"), ("idle", "fail")):
        flags = ("--agent", agent, "--out", tmp_path / agent)
        done = erp_harness(
            "run", "--env", "retail", *flags, env={"ERP_HARNESS_TAU_DIR": str(tmp_path)}
        )
        assert done.returncode == 0, done.stderr
        assert outcomes_in(tmp_path / agent) == {("0", 0): outcome}


def test_tau_benchs_own_command_line_runs_a_model_against_a_simulated_user(tiny, tmp_path):
    flags = "--agent-strategy tool-calling --env retail --user-strategy llm --max-concurrency 10"
    scripts = {"agent": [calls(CANCEL), "1010 cents."], "user": ["Cancel #W1.", "###STOP###"]}
    with Provider(**scripts) as provider:
        places = ("--tau-dir", tmp_path, "--out", tmp_path / "run")
        done = erp_harness("run", *flags.split(), *provider.flags(), *places)
    assert done.returncode == 0, done.stderr
    assert outcomes_in(tmp_path / "run") == {("0", 0): "pass"}
    first = provider.requests["agent"][0]
    assert [message["content"] for message in first["messages"]] == ["Be kind.", "Cancel #W1."]
    assert len(first["tools"]) == 16


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tasks_test.py", "T = [Task(instruction=open('x').read())]", "line 1 is code"),
        ("tasks_test.py", "T = [Task(instruction='x')]", "0.actions: Field required"),
        ("tasks_test.py", "T = [", "Cannot read .*tasks_test.py"),
        ("data/users.json", "[]", "Cannot read .*users.json"),
    ],
)
def test_a_damaged_clone_is_named(tiny, name, content, message):
    (tiny / name).write_text(content)
    with pytest.raises(BadInput, match=message):
        _ = retail(tiny).problems


def test_a_missing_clone_or_split_says_what_to_do(tiny):
    for folder in (None, tiny):
        with pytest.raises(BadInput, match="git clone"):
            find_benchmark("retail")(tau_dir=folder)
    with pytest.raises(BadInput, match=r'no "dev" tasks\. It has: test'):
        _ = retail(tiny, split="dev").problems
