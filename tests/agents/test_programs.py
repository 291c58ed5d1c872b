"""What holds for a program whether it runs in a container or as a child process."""

import asyncio
import contextlib
import json
import os

import psutil
import pytest

from erp_harness.agents.program_factory import check_program
from erp_harness.core.agent import Stop
from erp_harness.core.calls import CallError, Reply
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.container import ContainerOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.problems.problem import Problem
from support.programs import CALL, open_bench

SECRET = "sk-test-0123456789"


@pytest.fixture(scope="module", params=["local", pytest.param("docker", marks=pytest.mark.docker)])
async def bench(request, tmp_path_factory):
    own = tmp_path_factory.mktemp("own") / "code"
    own.mkdir()
    (own / "hello").write_text("#!/bin/sh\necho hello\n")
    (own / "hello").chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PASSED_KEY", SECRET)
        patch.setenv("WITHHELD_KEY", "sk-withheld")
        async with open_bench(
            request.param,
            tmp_path_factory.mktemp("logs"),
            agent_output=1,
            agent_files=[own],
            agent_env=["PASSED_KEY"],
        ) as bench:
            yield bench


async def test_a_program_gets_its_files_and_reaches_the_gateway(bench):
    bench.door.reply = Reply([4, 5])
    stop = await bench.shell(
        "code/hello; cat problem.md note >&2; python3 main > answer.txt",
        note=b" Now.",
        main=CALL.encode(),
    )
    assert stop == Stop(answer="[4, 5]")
    assert (bench.printed(), bench.printed("stderr")) == ("hello\n", "Do it. Now.")
    assert bench.door.calls[-1].name == "res.partner.search"


async def test_no_secret_is_kept_and_only_named_variables_are_passed(bench):
    await bench.shell("cat erp_config.json; env >&2; env > env.txt; echo ${#PASSED_KEY} > size")
    assert json.loads(bench.printed())["api_key"] == "[masked]"
    kept = bench.log_dir / "workdir"
    assert json.loads((kept / "erp_config.json").read_text())["api_key"] == "[masked]"
    assert (kept / "size").read_text() == f"{len(SECRET)}\n"
    for text in (bench.printed("stderr"), (kept / "env.txt").read_text()):
        assert "PASSED_KEY=[masked]" in text
        assert "WITHHELD" not in text


async def test_only_plain_files_of_bounded_size_are_copied_out(bench):
    await bench.shell(
        "mkdir a; echo kept > a/b; ln -s /etc/passwd link; ln -s /etc folder; mkfifo pipe;"
        "truncate -s 1G huge; echo x > '..\\up'"
    )
    kept = bench.log_dir / "workdir"
    names = {str(path.relative_to(kept)) for path in kept.rglob("*")}
    assert names == {"a", "a/b", "erp_config.json", "problem.md", "script.sh"}


async def test_a_trial_finds_nothing_of_the_one_before(bench):
    stop = await bench.shell(
        "echo 1 > answer.txt; echo 1 > ~/mark; mkdir -p a/b; chmod 0 a/b a .; sleep 600 &"
    )
    assert stop == Stop(answer="1")
    assert await bench.shell("ls -A; ls ~/mark; true") == Stop()
    assert bench.printed().split() == ["code", "erp_config.json", "problem.md", "script.sh"]


@pytest.mark.parametrize(
    ("script", "reason", "detail"),
    [
        ("echo first >&2; echo last >&2; exit 3", "crashed", "exit status 3: last"),
        ("no-such-command", "crashed", "exit status 127"),
        ("no-such-command", "crashed", "--agent-image"),
        ("kill -s KILL $$", "crashed", "exit status 137"),
        ("yes", "output", "--agent-output"),
        ("yes >&2", "output", "--agent-output"),
        ("ln -s problem.md answer.txt", "nonsense", "is a link"),
        ("mkfifo answer.txt", "nonsense", "not a plain file"),
        ("truncate -s 1T answer.txt", "nonsense", "1,099,511,627,776 bytes"),
    ],
)
async def test_a_bad_ending_is_the_agents_fault(bench, script, reason, detail):
    stop = await bench.shell(script)
    assert (stop.reason, stop.answer) == (reason, None)
    assert detail in stop.detail
    assert sum(path.stat().st_size for path in bench.log_dir.rglob("*")) < 1_500_000


async def test_an_endless_loop_is_stopped_and_what_it_printed_is_kept(bench):
    stop = await bench.shell("echo began; trap '' TERM; while :; do :; done", seconds=1)
    assert (stop.reason, bench.printed()) == ("timeout", "began\n")
    assert await bench.shell("true") == Stop()


@pytest.mark.parametrize("ending", ["true", "wait"])
async def test_a_child_process_takes_its_own_children_with_it(tmp_path, ending):
    async with open_bench("local", tmp_path) as bench:
        await bench.shell(f"sleep 600 & echo $!; {ending}", seconds=1)
    with contextlib.suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(bench.printed()))
        async with asyncio.timeout(30):
            while child.status() != psutil.STATUS_ZOMBIE:
                await asyncio.sleep(0.02)


async def test_the_reference_program_waits_out_a_refusal_but_never_repeats_a_lost_write(bench):
    replies = [
        Reply(error=CallError(kind="rate_limit", message="Slow down.", retry_after=0)),
        Reply(7),
        Reply(error=CallError(kind="lost", message="No reply.")),
        Reply(error=CallError(kind="user", message="Not allowed.")),
    ]

    async def send(call):
        return replies.pop(0)

    steps = [{"create": "res.partner", "values": {"name": "Ü"}, "as": "new"}, {"answer": "DONE"}]
    agent = bench.programs.reference(Problem(solutions=[steps]), ODOO.verbs)
    bench.door.send = send
    try:
        assert await bench.run(agent) == Stop(answer="DONE")
        assert bench.door.calls[-1].args == [{"name": "Ü"}]
        assert await bench.run(agent) == Stop(answer="DONE")
        stop = await bench.run(agent)
    finally:
        bench.door.send = None
    assert stop.reason == "crashed"
    assert "step 1 (create: res.partner): res.partner.create: Not allowed." in stop.detail


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"runtime": "auto"}, "--runtime local"),
        ({"agent_command": " "}, "is empty"),
        ({"agent_image": "mine"}, "needs Docker"),
        ({"agent_env": ["NEVER_SET_HERE"]}, "NEVER_SET_HERE is not set"),
        ({"agent_env": [f"KEY={SECRET}"]}, "Export KEY,"),
        ({"agent_files": ["missing.py"]}, "cannot read missing.py"),
        ({"agent_files": ["answer.txt"]}, "answer.txt is taken"),
        ({"agent_files": ["large"], "agent_disk": 1}, "over 1 MB"),
    ],
)
def test_a_command_that_cannot_run_is_refused_beforehand(settings, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "answer.txt").touch()
    (tmp_path / "large").write_bytes(os.urandom(2_000_000))
    options = ContainerOptions(**{"runtime": "local", "agent_command": "true", **settings})
    with pytest.raises(BadInput, match=message) as refusal:
        check_program(options, "local")
    assert SECRET not in str(refusal.value)
