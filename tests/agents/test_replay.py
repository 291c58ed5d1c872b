import json
from dataclasses import dataclass, field

import pytest

from erp_harness.agents.replay import load_trajectories
from erp_harness.core.agent import AgentView, Observation, Say, Tool
from erp_harness.core.errors import BadInput
from erp_harness.core.user import User
from support.commands import erp_harness, results_in
from support.stored import called, store, store_rows, tau_row, trial_of


@dataclass
class TalkingDoor:
    user: User | None = None
    actions: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    async def step(self, action):
        self.actions.append(action)
        if not isinstance(action, Say):
            return Observation()
        turn = await self.user.reply(action.text)
        return Observation(text=turn.text, done=turn.done)

    def note(self, message):
        self.notes.append(message)


async def play(path, problem_id="0", trial=0):
    trajectories = load_trajectories(path)
    door = TalkingDoor(trajectories.user(problem_id, trial))

    async def cancel(view, arguments):
        door.actions.append(arguments)
        return "cancelled now"

    view = AgentView(problem_id, trial, "", door, tools=[Tool("cancel", "", {}, cancel)])
    return door, await trajectories.agent(problem_id, trial).run(view)


async def test_a_row_is_played_through_the_tools_and_the_recorded_user(tmp_path):
    moves = [("Which?", "A."), ("cancel", {"id": "A"}, "old"), ("fly", {}, "old")]
    rows = [tau_row(0, 0, 0.0), tau_row(0, 3, 1.0, *moves, ("Done.", "###STOP###"))]
    door, stop = await play(store_rows(tmp_path / "r.json", *rows), trial=3)
    assert door.actions == [Say("Which?"), {"id": "A"}, Say("Done.")]
    replies = [note["content"] for note in door.notes if note["role"] == "tool"]
    assert replies == ["cancelled now", "Unknown action fly"]
    assert (await door.user.open(), stop.reason) == ("Hello.", "finished")


async def test_actions_written_as_text_are_played_too(tmp_path):
    def act(name, **arguments):
        return "Thought:\nSo.\nAction:\n" + json.dumps({"name": name, "arguments": arguments})

    moves = [(act("cancel", id="A"), "API output: old"), (act("respond", content="Done."), "Bye.")]
    door, _ = await play(store_rows(tmp_path / "r.json", tau_row(0, 0, 1.0, *moves)))
    assert door.actions == [{"id": "A"}, Say("Done.")]
    assert door.notes[-1] == {"role": "user", "content": "Bye."}


async def test_a_row_cut_off_at_the_step_limit_stops_for_that_reason(tmp_path):
    row = tau_row(0, 0, 0.0, ("cancel", {}, "old"), cut_off=True)
    _, stop = await play(store_rows(tmp_path / "r.json", row))
    assert stop.reason == "steps"


def test_only_graded_rows_can_be_played(tmp_path):
    crashed = {"task_id": 0, "trial": 1, "reward": 0, "info": {"error": "timed out"}, "traj": []}
    file = store_rows(tmp_path / "r.json", tau_row(0, 2, 1.0), crashed, tau_row(0, 0, 0.0))
    trajectories = load_trajectories(file)
    assert trajectories.trials == {"0": [0, 2]}
    with pytest.raises(BadInput, match="no graded trial 1 of 0"):
        trajectories.agent("0", 1)


async def test_a_replay_without_the_recorded_faults_is_refused(tmp_path):
    spoilt = called(1, "sale.order.create", {}).model_copy(update={"fault": "rate_limit"})
    with pytest.raises(BadInput, match="Call 1 met rate_limit"):
        await play(store(tmp_path, [trial_of([], spoilt)]), "order_1")


def test_a_replayed_run_gives_the_same_verdicts_and_changes(tmp_path, pytestconfig):
    def run(out, *flags):
        env = {"PYTHONPATH": str(pytestconfig.rootpath / "tests")}
        done = erp_harness("run", "support.shop:Shop", "--out", out, *flags, env=env)
        assert done.returncode == 0, done.stderr
        return {key: (r["outcome"], r["changes"]) for key, r in results_in(out).items()}

    first = run(tmp_path / "first", "--agent", "support.shop:uneven", "--num-trials", 2)
    assert {outcome for outcome, _ in first.values()} == {"pass", "fail"}
    assert (
        run(tmp_path / "again", "--agent", "replay", "--trajectories", tmp_path / "first") == first
    )
