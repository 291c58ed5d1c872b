"""Flags count over the environment, and that over the settings file."""

import pytest

from erp_harness.cli import explain, run
from erp_harness.cli.main import main
from erp_harness.core.settings.loader import read_settings


@pytest.fixture
def settings_of(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    seen = []

    async def capture(settings):
        seen.append(settings)
        return 0

    monkeypatch.setattr(run, "main", capture)

    def settings_of(*flags, file=None):
        if file is not None:
            (tmp_path / "erp-harness.toml").write_bytes(file)
        return seen[0] if main(["run", *flags]) == 0 else capsys.readouterr().err

    return settings_of


def test_flags_count_over_the_environment_and_that_over_the_file(settings_of, monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_SEED", "2")
    monkeypatch.setenv("ERP_HARNESS_TIMEOUT", "2")
    settings = settings_of("--timeout", "3", file=b"num-trials = 1\nseed = 1\ntimeout = 1\n")
    assert (settings.num_trials, settings.seed, settings.timeout) == (1, 2, 3)


def test_an_agent_named_by_a_flag_replaces_that_of_the_file(settings_of):
    settings = settings_of("--agent", "idle", file=b'agent-command = "./a"\nagent-files = "a"\n')
    assert (settings.agent, settings.agent_command, settings.agent_files) == ("idle", None, [])


def test_a_commands_table_counts_over_the_top_level(settings_of):
    settings = settings_of(file=b"seed = 1\njson = true\n[run]\nseed = 2\ntask-ids = [4, 5]\n")
    assert (settings.seed, settings.task_ids) == (2, ("4", "5"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_as_editors_save_it(settings_of, encoding):
    settings = settings_of(file='NUM_TRIALS = 4\r\n\r\nmodel = "modèle"\r\n'.encode(encoding))
    assert (settings.num_trials, settings.model) == (4, "modèle")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"num-trails = 4", 'Did you mean "num-trials"?'),
        (b"[run]\nnum-trials = 0", "erp-harness.toml: num-trials: Input should be greater than 0"),
        (b"model = gpt", "line 1"),
        pytest.param(b"model = " + b"[" * 5000 + b"]" * 5000, "too deeply", id="lists"),
        pytest.param(b"a." * 5000 + b"a = 1", "too deeply", id="key"),
        pytest.param(b"seed = " + b"9" * 5000, "Lines look like", id="digits"),
        (b"seed = 1\nSEED = 2", "twice"),
    ],
)
def test_a_fault_in_the_file_is_named(settings_of, file, message):
    assert message in settings_of(file=file)


@pytest.mark.parametrize(
    ("flags", "shuffled"),
    [(["--shuffle"], True), (["--shuffle", "1"], True), (["--shuffle", "0"], False), ([], False)],
)
def test_shuffle_takes_a_number_as_in_tau_bench(settings_of, flags, shuffled):
    assert settings_of("guide", *flags).shuffle is shuffled


def test_a_model_meant_for_runs_does_not_make_explain_send_trials_away(monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_MODEL", "gpt-4o")
    assert read_settings(explain.Settings, {"run": "out"}, {"model": "gpt-4o"}).model is None
