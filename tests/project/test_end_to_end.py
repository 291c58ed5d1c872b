"""What the README promises, with the installed command, on the real Odoo."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

from erp_harness.instances.docker.engine import connect
from erp_harness.instances.docker.images import agent_image
from erp_harness.instances.ownership import OWNER_LABEL, labels, owner
from support.commands import COMMAND, erp_harness, outcomes_in, results_in

CHECKOUT = Path(__file__).parents[2]

pytestmark = pytest.mark.odoo


def call(*command, **options):
    subprocess.run([str(part) for part in command], check=True, **options)


def counts(folder):
    return json.loads((folder / "summary.json").read_text())["counts"]


@pytest.mark.parametrize("runtime", [pytest.param("docker", marks=pytest.mark.docker), "local"])
def test_the_reference_agent_passes_all_of_guide_and_the_idle_one_none(runtime, tmp_path):
    total = len(erp_harness("list", "guide", "--ids").stdout.split())
    for agent, outcome in (("reference", "pass"), ("idle", "fail")):
        flags = ["--runtime", runtime, "--agent", agent, "--out", tmp_path / agent]
        done = erp_harness("run", "guide", *flags)
        assert done.returncode == 0, done.stderr
        assert counts(tmp_path / agent) == {"pass": 0, "fail": 0, "error": 0, outcome: total}
    assert {result["score"] for result in results_in(tmp_path / "idle").values()} == {0}


@pytest.mark.docker
@pytest.mark.parametrize(
    "stop",
    [
        signal.SIGTERM,
        pytest.param(signal.SIGINT, marks=pytest.mark.long),
        pytest.param(signal.SIGKILL, marks=pytest.mark.long),
    ],
)
def test_a_stopped_run_leaves_no_container_and_keeps_its_finished_trials(stop, tmp_path):
    arguments = ["run", "guide", "--runtime", "docker", "--num-trials", "20", "--out", tmp_path]
    with subprocess.Popen([COMMAND, *arguments]) as run:
        ours = {"label": f"{OWNER_LABEL}={owner(run.pid)}"}
        while not results_in(tmp_path) and run.poll() is None:
            time.sleep(0.1)
        assert len(connect().api.containers(filters=ours)) >= 3
        run.send_signal(stop)
    for _ in range(300 if stop == signal.SIGKILL else 0):
        if connect().api.containers(all=True, filters=ours):
            time.sleep(0.1)
    assert connect().api.containers(all=True, filters=ours) == []
    assert set(outcomes_in(tmp_path).values()) == {"pass"}


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_it_runs_once_installed_outside_the_checkout(origin, tmp_path):
    """From git, pip installs the dependencies too. The wheel borrows those of the tests."""
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    pip = [tmp_path / "venv/bin/pip", "install", "--quiet"]
    if origin == "git":
        call(*pip, f"git+{CHECKOUT.as_uri()}")
    else:
        call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT)
        call(*pip, "--no-deps", *tmp_path.glob("*.whl"))
        (site,) = tmp_path.glob("venv/lib/*/site-packages")
        (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = "import erp_harness, sys; sys.exit(not erp_harness.__file__.startswith(sys.prefix))"
    call(tmp_path / "venv/bin/python", "-c", where, cwd=tmp_path)
    sample = [] if origin == "git" else ["--task-ids", "discount_001"]
    run = ["run", "guide", *sample, "--agent", "reference", "--fail-under", "1", "--out", "out"]
    call(tmp_path / "venv/bin/erp-harness", *run, cwd=tmp_path)
    assert (tmp_path / "out/report.html").stat().st_size > 0


@pytest.mark.long
@pytest.mark.docker
async def test_the_harness_runs_in_its_image_beside_the_engines_socket(runtime_options, tmp_path):
    certificates = Path("/usr/local/share/ca-certificates").rglob("*.crt")
    arguments = {
        "BASE": await agent_image(runtime_options),
        "CA_CERTIFICATE": "\n".join(path.read_text() for path in certificates),
        "PIP_INDEX_URL": os.environ.get("PIP_INDEX_URL", ""),
    }
    image, _ = connect().images.build(
        path=str(CHECKOUT),
        dockerfile="docker/harness/Dockerfile",
        buildargs={name: value for name, value in arguments.items() if value},
        tag="erp-harness/harness:test",
        forcerm=True,
    )
    mounts = {
        "/var/run/docker.sock": "/var/run/docker.sock",
        runtime_options.cache_dir: "/cache",
        tmp_path: "/workspace",
    }
    connect().containers.run(
        image,
        ["run", "guide", "--end-index", "3", "--images", runtime_options.images, "--out", "out"],
        volumes=[f"{source}:{target}" for source, target in mounts.items()],
        labels=labels("test"),
        remove=True,
    )
    assert counts(tmp_path / "out") == {"pass": 3, "fail": 0, "error": 0}
