"""Models at the end of their life: the manual names none, and the first check warns of one."""

import re
from datetime import date
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from erp_harness.core.settings.model import ModelOptions
from erp_harness.models.litellm_import import load_litellm
from erp_harness.models.preflight import check_models, retirement_notice
from erp_harness.models.run_models import RunModels
from support.provider import Provider

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"""(?i)model(?: = |[ =])["']?([\w./-]*(?:gpt-|claude-|gemini-)[\w.-]*\w)""")
CATALOGUE = {
    "old": {"deprecation_date": "2030-01-01", "successor_model": "middle"},
    "middle": {"deprecation_date": "2030-03-01", "successor_model": "new"},
    "loop": {"deprecation_date": "2030-01-01", "successor_model": "loop"},
    "new": {},
}


async def test_every_model_in_an_example_is_known_and_has_no_end_date():
    catalogue = (await load_litellm()).model_cost
    patterns = ("README.md", "Makefile", "docs/**/*.md", "examples/*.*", "harness/**/*.py")
    files = [path for pattern in patterns for path in ROOT.glob(pattern)]
    names = {name for path in files for name in EXAMPLE.findall(path.read_text())}
    assert len(names) >= 2
    assert not {name for name in names if "deprecation_date" in catalogue[name]}


@pytest.mark.parametrize(
    ("name", "today", "notice"),
    [
        ("old", "2029-01-01", None),
        ("old", "2029-11-01", "old will be retired on 2030-01-01. Its successor is middle."),
        ("a/old", "2030-02-01", "a/old was retired on 2030-01-01. Its successor is new."),
        ("loop", "2030-02-01", "loop was retired on 2030-01-01. Choose a newer one."),
        ("unknown", "2030-02-01", None),
    ],
)
def test_the_notice_names_the_day_and_a_successor_that_stays(name, today, notice):
    model = RunModels(ModelOptions(model=name)).agent
    assert retirement_notice(CATALOGUE, model, date.fromisoformat(today)) == notice


async def test_the_first_check_warns_of_a_retired_model(monkeypatch):
    entry = {"deprecation_date": "2020-01-01", "successor_model": "newer"}
    monkeypatch.setitem((await load_litellm()).model_cost, "aged", entry)
    with Provider(aged=["unused"]) as provider, capture_logs() as logs:
        await check_models(RunModels(ModelOptions(**provider.options(model="aged"))))
    assert "aged was retired on 2020-01-01. Its successor is newer." in str(logs)
