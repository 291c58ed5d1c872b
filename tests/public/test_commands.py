"""The commands beside `run`, where they need no Odoo."""

import json
import threading
import time
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest

from erp_harness import main
from public import tickets
from public.loopback import serving
from public.tickets import TICKETS, Tickets
from support.commands import erp_harness
from support.provider import Provider

SCHEMAS = Path(__file__).parents[2] / "schemas"
BUILT = "erp-harness/odoo:0123456789ab"


class Engine:
    """Stands in for Docker, so that no real image is removed. It has one of ours, and another."""

    def __init__(self):
        self.images = [BUILT, "postgres:17"]
        self.asked = False

    def answer(self, request, _):
        self.asked = True
        path = unquote(request.path).partition("?")[0]
        if request.command == "DELETE":
            self.images.remove(path.partition("/images/")[2])
        elif path.endswith("/version"):
            return 200, {"ApiVersion": "1.41", "Version": "20.10", "Os": "linux"}
        elif path.endswith("/images/json"):
            return 200, [{"RepoTags": [image]} for image in self.images]
        elif "/images/" in path:
            return 404, {"message": "No such image"}
        elif path.endswith("/volumes"):
            return 200, {"Volumes": []}
        return 200, []


@pytest.fixture
def engine(monkeypatch):
    """For commands in processes of their own, since a process keeps its first engine."""
    engine = Engine()
    with serving(engine.answer) as address:
        monkeypatch.setenv("DOCKER_HOST", f"tcp://{address}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            monkeypatch.delenv(name, raising=False)
        yield engine


@pytest.fixture
def failed_run():
    assert main(["run", TICKETS, "--agent", "idle", "--end-index", "3", "--out", "run"]) == 0
    return "run"


def test_version_prints_the_installed_one(capsys):
    with pytest.raises(SystemExit) as ended:
        main(["--version"])
    assert (ended.value.code, capsys.readouterr().out) == (0, f"{version('erp-harness')}\n")


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("problem", {"statement": "Do it.", "difficulty": "easy"}, {"difficulty": "tricky"}),
        ("benchmark", {"name": "mine", "role": "sales"}, {"rolle": "sales"}),
        ("fixture", {"extends": "default", "modules": ["crm"]}, {"modules": 3}),
    ],
)
def test_schema_prints_the_published_schema_of_a_kind_of_file(output_of, kind, right, wrong):
    schema = json.loads(output_of("schema", kind))
    assert schema == json.loads((SCHEMAS / f"{kind}.schema.json").read_bytes())
    jsonschema.validate(right, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**right, **wrong}, schema)


def test_schema_is_of_problems_by_default_and_refuses_other_kinds(output_of, capsys):
    assert output_of("schema") == output_of("schema", "problem")
    assert main(["schema", "agent"]) == 2
    assert "'problem', 'benchmark' or 'fixture'" in capsys.readouterr().err


def test_clean_drops_the_cache_and_our_images_only_when_asked(engine):
    entry, mine = Path("cache/templates/0123456789abcdef"), Path("cache/templates/notes.txt")
    entry.mkdir(parents=True)
    mine.touch()

    def left_after(*flags):
        done = erp_harness("clean", *flags)
        assert (done.returncode, engine.asked) == (0, True), done
        return entry.exists(), mine.exists(), engine.images

    assert left_after() == (True, True, [BUILT, "postgres:17"])
    assert left_after("--drop-images") == (True, True, ["postgres:17"])
    engine.images.append(BUILT)
    assert left_after("--drop-cache") == (False, True, ["postgres:17", BUILT])


@pytest.mark.parametrize(("images", "pulled"), [("pull", True), ("build", False)])
def test_doctor_says_where_images_will_come_from(engine, images, pulled):
    said = erp_harness("doctor", "--runtime", "docker", "--images", images).stdout
    assert ("pulled as odoo:19" in said, "built from Debian" in said) == (pulled, not pulled)


def test_doctor_takes_odoo_from_the_given_mirror_and_hides_its_login(capsys):
    mirror = "https://me:secret@mirror.example/debian"
    main(["doctor", "--runtime", "local", "--debian-mirror", mirror])
    assert "will come from https://mirror.example/debian/\n" in capsys.readouterr().out


def test_explain_is_narrowed_by_task_ids(failed_run, output_of):
    def explained(*flags):
        trials = json.loads(output_of("explain", failed_run, "--json", *flags))["trials"]
        return [trial["problem_id"] for trial in trials]

    assert explained() == ["close_1", "close_2", "close_3"]
    assert explained("--task-ids", "close_1", "*3") == ["close_1", "close_3"]


def test_explain_has_its_model_read_max_concurrency_trials_at_a_time(failed_run, output_of):
    reading, counts, two_at_once = [], [], threading.Event()

    def label(request):
        reading.append(request)
        counts.append(len(reading))
        if len(reading) > 1:
            two_at_once.set()
        two_at_once.wait(30)
        time.sleep(0.2)  # Leaves a third request the time to arrive.
        reading.pop()
        return '{"fault": "agent", "kind": "other", "call": null, "why": "It did nothing."}'

    with Provider(agent=[label]) as provider:
        output_of("explain", failed_run, *provider.flags(), "--max-concurrency", 2)
    assert (len(counts), max(counts)) == (3, 2)


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("command", ["audit", "regrade"])
def test_max_concurrency_is_the_number_of_instances(command, count, output_of, monkeypatch):
    used = set()

    class Counted(Tickets):
        async def setup_problem(self, problem, problem_data_dir, container_name):
            used.add(self)

    monkeypatch.setattr(tickets, "Chosen", Counted)
    problems = ["public.tickets:Chosen", "--end-index", 4]
    output_of("run", *problems, "--agent", "idle", "--out", "run")
    used.clear()
    output_of(command, *(problems if command == "audit" else ["run"]), "--max-concurrency", count)
    assert len(used) == count
