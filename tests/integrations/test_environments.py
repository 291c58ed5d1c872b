"""Benchmarks stepped as environments."""

import itertools
import math
import subprocess
import sys
import time
from pathlib import Path

import pytest

from erp_harness import BadInput, Env, VectorEnv
from erp_harness.core.errors import InstanceDirty, InstanceLost
from erp_harness.erps.generic.memory_instance import MemoryInstance
from support.commands import results_in
from support.training import COUNTER, FIRST, SHOP, confirm


@pytest.fixture
def env(workplace):
    with Env(SHOP, max_steps=3) as env:
        yield env


def test_the_reward_comes_at_the_end_and_each_episode_starts_clean(env):
    for actions, reward in (([confirm(1)], 1), ([], 0), ([confirm(1), confirm(2)], 0)):
        observation, info = env.reset(options=FIRST)
        assert "Confirm order TEST_1." in observation
        assert "write" in {tool["function"]["name"] for tool in info["tools"]}
        assert [env.step(action)[1:4] for action in actions] == [(0, False, False)] * len(actions)
        *_, info = last = env.step("DONE")
        assert last[1:4] == (reward, True, False)
        assert len(info["changes"]) == len(actions)


def test_nonsense_is_answered_and_the_step_limit_truncates(env):
    env.reset(options=FIRST)
    assert 'Did you mean "write"?' in env.step({"name": "wrte"})[0]
    assert "An action is text" in env.step({"tool": "write"})[0]
    assert env.step(confirm(1))[1:4] == (0, False, True)
    with pytest.raises(BadInput, match="Call reset"):
        env.step("DONE")


def test_a_seed_decides_the_problems(env):
    def drawn(seed):
        return [env.reset(seed=seed if n == 0 else None)[1]["problem_id"] for n in range(8)]

    assert drawn(1) == drawn(1) != drawn(2)


def test_a_lost_instance_is_no_reward_at_all_and_is_replaced(env, monkeypatch):
    async def die(*arguments, **keywords):
        raise InstanceLost("Odoo died.")

    env.reset(options=FIRST)
    with monkeypatch.context() as patch:
        patch.setattr(MemoryInstance, "call", die)
        _, reward, _, truncated, info = env.step(confirm(1))
    assert (math.isnan(reward), truncated, info["error"]) == (True, True, "Odoo died.")
    env.reset(options=FIRST)
    env.step(confirm(1))
    assert env.step("DONE")[1] == 1


def test_many_environments_are_apart_and_reset_by_themselves(workplace):
    with VectorEnv(SHOP, 2) as envs:
        envs.reset(options=FIRST)
        assert envs.step([confirm(1), "DONE"])[2].tolist() == [False, True]
        observations, rewards, terminated, *_ = envs.step(["DONE", "ignored"])
    assert (rewards.tolist(), terminated.tolist()) == ([1, 0], [True, False])
    assert "Confirm order" in observations[1]


def test_an_unknown_setting_is_named():
    with pytest.raises(BadInput, match='Did you mean "max_steps"'):
        Env(SHOP, max_step=3)


def test_a_setting_without_effect_is_warned_of_and_stops_no_episode(workplace):
    with pytest.warns(UserWarning, match="`timeout` has no effect"):
        env = Env(SHOP, timeout=0.01)
    with env:
        env.reset(options=FIRST)
        time.sleep(0.05)
        env.step(confirm(1))
        assert env.step("DONE")[1] == 1


@pytest.mark.parametrize(("reward", "expected"), [("pass", 0), ("score", 0.5)])
def test_half_of_the_work_earns_its_score_if_asked(workplace, reward, expected):
    with Env(COUNTER, reward=reward) as env:
        env.reset(options={"problem_id": "both"})
        assert env.step([confirm(1), "DONE"])[1] == expected
        env.reset(options={"problem_id": "both"})
        assert env.step([confirm(1), confirm(7), "DONE"])[1] == 0


def test_an_unknown_reward_is_refused():
    with pytest.raises(BadInput, match='"pass", "score" or "decisions"'):
        Env(SHOP, reward="partial")


def test_a_program_that_never_closes_its_environment_ends_and_keeps_its_episodes(workplace):
    program = (
        "from erp_harness import Env\n"
        f"env = Env({SHOP!r}, out='run')\n"
        f"env.reset(options={FIRST})\n"
        f"env.step([{confirm(1)}, 'DONE'])\n"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    [result] = results_in(Path("run")).values()
    assert (result["outcome"], Path("run/report.html").is_file()) == ("pass", True)


def test_a_policy_does_not_escape_its_reward_by_killing_the_erp(env, monkeypatch):
    real = MemoryInstance.call

    async def call(self, call, role, number=None):
        if call.method == "write" and call.args[0] == [4]:
            raise InstanceLost("Odoo died.")
        return await real(self, call, role, number)

    monkeypatch.setattr(MemoryInstance, "call", call)
    env.reset(options=FIRST)
    _, reward, _, _, info = env.step(confirm(4))
    assert (reward, info["stop"]["reason"]) == (0, "broke_erp")


def test_an_instance_that_was_replaced_for_being_dirty_is_reported(workplace, monkeypatch):
    real, seeds = MemoryInstance.seed, itertools.count()

    async def seed(self, problem):
        if next(seeds) == 0:
            raise InstanceDirty("Something wrote to the database between two trials.")
        return await real(self, problem)

    monkeypatch.setattr(MemoryInstance, "seed", seed)
    with pytest.raises(InstanceDirty, match="rewards are in doubt"), Env(SHOP) as env:
        env.reset(options=FIRST)
