"""Every released command takes every released flag. Add to this list, and take nothing from it."""

import re
from pathlib import Path

import pytest

from erp_harness import main

# `name` is a switch, `name=` takes a value, `name=...` takes several, and `name=a|b` has choices.
RUNTIME = """
    cache-dir= runtime=auto|docker|local images=auto|pull|build odoo-image= erp-timeout=
    odoo-package= debian-mirror=
"""
FIXTURE = "fixture= addons=... mask=... business-date= allow-missing-files"
SANDBOX = """
    erp= erp-url= erp-db= erp-dsn= erp-sandbox= erp-confine erp-prefix= erp-with-residue
    erp-mail-catcher= erp-watch=... erp-token-url= erp-ca-file= erp-plain-http snapshot-dir=
"""
PROBLEMS = f"""
    env= task-split=train|dev|test task-ids=... start-index= end-index= subset-size= per-family=
    seed= shuffle= shard= problem-seed= tau-dir= {RUNTIME} {FIXTURE} {SANDBOX}
"""
AGENT = """
    agent= trajectories= timeout= max-calls= agent-command= agent-image= agent-files=...
    agent-env=... agent-network=gateway|open agent-memory= agent-disk= agent-processes=
    agent-output=
"""
MODELS = """
    model= model-provider= model-base-url= agent-strategy=tool-calling|react|act|few-shot
    temperature= few-shot-displays-path= user-strategy=llm|react|verify|reflection|human|scripted
    user-model= user-model-provider= user-model-base-url= judge-model= judge-model-provider=
    judge-model-base-url= max-steps= max-reply-tokens= max-trial-tokens= max-trial-cost=
    max-run-steps= max-run-tokens= max-run-cost= model-retries= model-timeout= send-data-to-model
"""
RELEASED = {
    "accept TRIAL": f"benchmark= {RUNTIME} {FIXTURE}",
    "audit BENCHMARK": f"json thorough max-concurrency= out= resume {PROBLEMS}",
    "clean": "cache-dir= drop-cache drop-images",
    "compare BASE NEW": "json markdown shared-only damage=any|beyond-noise|ignore",
    "doctor": f"start {RUNTIME}",
    "down": "cache-dir= force",
    "explain RUN": """
        json task-ids=... model= model-provider= model-base-url= max-concurrency=
        send-data-to-model
    """,
    "export RUN": "format=tau|few-shot out=",
    "init FOLDER": "",
    "list BENCHMARK": f"ids {PROBLEMS}",
    "merge SHARD SHARD": "out=",
    "open TRIAL": f"role= before benchmark= {RUNTIME} {FIXTURE}",
    "record FILE": f"statement= answer= role= problem= task-id= resume {RUNTIME} {FIXTURE}",
    "regrade RUN": f"benchmark= out= max-concurrency= tau-dir= {RUNTIME} {FIXTURE}",
    "report RUN": "json out= redact",
    "restore": f"accept take-over erp-timeout= {SANDBOX}",
    "run BENCHMARK": f"""
        read-only rate-limit= faults=... fault-seconds= num-trials= max-concurrency= ray= retries=
        verify-reset out= log-dir= resume fail-under= {PROBLEMS} {AGENT} {MODELS}
    """,
    "schema problem": "",
    "speed": f"json rounds= only=... {RUNTIME}",
    "up": f"instances= compose= {RUNTIME} {FIXTURE}",
}

each_command = pytest.mark.parametrize(("usage", "flags"), RELEASED.items(), ids=list(RELEASED))


def typed(flag):
    name, takes_value, value = flag.partition("=")
    if not takes_value:
        return [f"--{name}", f"--no-{name}"]
    return [f"--{name}", *(["1", "1"] if value == "..." else [value.split("|")[0] or "1"])]


@each_command
def test_a_command_takes_its_flags(usage, flags, capsys):
    """The one flag that does not exist keeps the command from running."""
    words = [word for flag in flags.split() for word in typed(flag)]
    with pytest.raises(SystemExit) as refusal:
        main([*usage.split(), *words, "--config", "a.toml", "-v", "--verbose", "--absent"])
    assert refusal.value.code == 2
    assert capsys.readouterr().err.endswith("unrecognized arguments: --absent\n")


@each_command
def test_its_help_shows_each_flag_and_each_choice(usage, flags, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    with pytest.raises(SystemExit):
        main([usage.split()[0], "--help"])
    shown = dict(re.findall(r"(?m)^ +--([\w-]+)(.*)", capsys.readouterr().out))
    for flag in [*flags.split(), "config="]:
        name, _, choices = flag.removesuffix("...").partition("=")
        assert set(filter(None, choices.split("|"))) <= set(re.findall(r"[\w-]+", shown[name]))


@each_command
def test_each_flag_is_a_key_of_the_settings_file(usage, flags, capsys):
    names = [flag.partition("=")[0] for flag in flags.split()]
    lines = [f"[{usage.split()[0]}]", *(f'{name} = "?"' for name in [*names, "absent"])]
    Path("erp-harness.toml").write_text("\n".join(lines))
    assert main(usage.split()) == 2
    assert re.findall(r'unknown setting "([\w-]+)"', capsys.readouterr().err) == ["absent"]
