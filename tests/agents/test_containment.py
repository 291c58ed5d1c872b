"""What a container's walls hold, and that nothing of it is left."""

import asyncio
import io
import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from erp_harness.core.agent import Stop
from erp_harness.core.errors import BadInput, MachineError
from erp_harness.instances.docker.engine import connect
from erp_harness.instances.ownership import KIND_LABEL, OWNER_LABEL, owner
from support.programs import open_bench

pytestmark = pytest.mark.docker

LIMITS = {"agent_memory": 64, "agent_disk": 8, "agent_processes": 32}


@pytest.fixture(scope="module")
async def bench(tmp_path_factory):
    async with open_bench("docker", tmp_path_factory.mktemp("logs"), **LIMITS) as bench:
        yield bench


def owned(name: str, *kinds: str) -> list[str]:
    api, found = connect().api, []
    for kind in kinds or ("agent", "relay", "workdir"):
        filters = {"label": [f"{OWNER_LABEL}={name}", f"{KIND_LABEL}={kind}"]}
        found += [container["Id"] for container in api.containers(all=True, filters=filters)]
        found += [volume["Name"] for volume in api.volumes(filters=filters)["Volumes"] or []]
    return found


async def test_the_agent_is_not_root_and_has_only_a_loopback(bench):
    await bench.shell("id -u; ls /sys/class/net; grep CapEff /proc/self/status; touch /var/tmp/x")
    assert bench.printed().split() == ["1000", "lo", "CapEff:", "0" * 16]
    assert "Read-only file system" in bench.printed("stderr")


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("python3 -c 'data = bytearray(200_000_000)'", "memory"),
        ("cat /dev/zero > filler; echo DONE > /dev/null", "disk"),
        ("cat /dev/zero > /tmp/filler", "disk"),
        ("python3 -c 'import os\nwhile True: os.fork()' 2>/dev/null", "crashed memory timeout"),
        ("while :; do sleep 600 & done", "crashed timeout"),
    ],
)
async def test_an_agent_that_outgrows_a_limit_fails_and_the_next_trial_runs(bench, script, reason):
    assert (await bench.shell(script, seconds=3)).reason in reason.split()
    assert await bench.shell("echo 1 > answer.txt") == Stop(answer="1")


async def test_files_that_fill_the_memory_are_the_agents_fault(tmp_path):
    async with open_bench("docker", tmp_path, agent_memory=32, agent_disk=128) as bench:
        assert (await bench.shell("cat /dev/zero > /tmp/filler")).reason == "memory"


@pytest.mark.parametrize("kind", ["agent", "relay"])
async def test_a_kill_from_outside_is_not_the_agents_fault(bench, kind):
    trial = await bench.under_way()
    for container in await asyncio.to_thread(owned, owner(), kind):
        await asyncio.to_thread(connect().api.remove_container, container, force=True, v=True)
    with pytest.raises(MachineError, match="stopped from outside"):
        await trial
    assert await bench.shell("echo 1 > answer.txt") == Stop(answer="1")


async def test_an_image_without_a_shell_is_refused(tmp_path):
    api, files, tag = connect().api, io.BytesIO(), f"erp-harness/test-empty:{owner()}"
    with tarfile.open(fileobj=files, mode="w") as tar:
        tar.addfile(tarfile.TarInfo("nothing"))
    api.import_image_from_data(files.getvalue(), *tag.split(":"))
    try:
        async with open_bench("docker", tmp_path, agent_image=tag) as bench:
            with pytest.raises(BadInput, match="needs a /bin/sh"):
                await bench.shell("true")
    finally:
        api.remove_image(tag)


@pytest.mark.parametrize("delay", [0.05, 0.6, None])
async def test_nothing_is_left_after_a_cancel(tmp_path, delay):
    before = set(owned(owner()))
    async with open_bench("docker", tmp_path) as bench:
        if delay is None:
            trial = await bench.under_way()
        else:
            trial = asyncio.create_task(bench.shell("sleep 600"))
            await asyncio.sleep(delay)
        trial.cancel()
        await asyncio.wait([trial])
    assert set(owned(owner())) <= before


HARNESS = """
import asyncio, json, pathlib, sys
from erp_harness.instances.ownership import owner
from support.programs import open_bench

async def main():
    async with open_bench("docker", pathlib.Path(sys.argv[1])) as bench:
        trial = await bench.under_way()
        await asyncio.wait([bench.programs._runner._next[1]])
        print(json.dumps(owner()), flush=True)
        await trial

asyncio.run(main())
"""


async def test_containers_go_by_themselves_when_the_harness_is_killed(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", HARNESS, tmp_path],
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
    ) as harness:
        name = json.loads(await asyncio.to_thread(harness.stdout.readline))
        assert len(owned(name, "agent", "relay")) == 3
        harness.kill()
    async with asyncio.timeout(60):
        while owned(name, "agent", "relay"):
            await asyncio.sleep(0.1)
