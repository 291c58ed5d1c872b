"""What the digest of a Python agent depends on."""

import pytest

from erp_harness.agents.python import agent_digest


@pytest.mark.parametrize(
    ("folder", "counts"),
    [
        ("project/.venv/lib/site-packages", False),
        ("usr/lib/dist-packages", False),
        ("shared", True),
    ],
)
def test_the_digest_covers_imported_code_unless_it_is_installed(
    tmp_path, monkeypatch, folder, counts
):
    imported = tmp_path / folder / "imported.py"
    imported.parent.mkdir(parents=True)
    imported.write_text("VERSION = 1")
    monkeypatch.syspath_prepend(imported.parent)
    agent = tmp_path / "project" / "agent.py"
    agent.parent.mkdir(exist_ok=True)
    agent.write_text("async def run(view):\n    import imported\n")
    before = agent_digest(f"{agent}:run")
    imported.write_text("VERSION = 2")
    assert (agent_digest(f"{agent}:run") != before) == counts


def test_the_digest_of_an_installed_agent_covers_its_own_package(tmp_path, monkeypatch):
    package = tmp_path / "site-packages" / "installed_agent"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("async def run(view):\n    from . import plan\n")
    (package / "plan.py").write_text("VERSION = 1")
    monkeypatch.syspath_prepend(package.parent)
    before = agent_digest("installed_agent:run")
    (package / "plan.py").write_text("VERSION = 2")
    assert agent_digest("installed_agent:run") != before
