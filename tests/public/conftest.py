"""These tests pin what the manual shows, and so import nothing below `erp_harness`."""

import itertools
import os
from pathlib import Path

import pytest

from erp_harness import main
from public import tickets
from support.commands import results_in

OF_THIS_MACHINE = ("ERP_HARNESS_RUNTIME", "ERP_HARNESS_IMAGES", "ERP_HARNESS_CACHE_DIR")


@pytest.fixture(autouse=True)
def empty_folder(request, tmp_path, monkeypatch):
    """With no settings of the developer's. Only tests on Odoo get the real cache."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("ERP_HARNESS_") and name not in OF_THIS_MACHINE:
            monkeypatch.delenv(name)
    if not request.node.get_closest_marker("odoo"):
        monkeypatch.setenv("ERP_HARNESS_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def run(monkeypatch):
    """Runs a benchmark's first problem into `run1`, `run2` and so on, and gives its result."""
    numbers = itertools.count(1)

    def run(*flags, agent=None, benchmark=tickets.Tickets, status=0):
        monkeypatch.setattr(tickets, "Chosen", benchmark)
        monkeypatch.setattr(tickets, "chosen_agent", agent)
        named = ["--agent", "public.tickets:chosen_agent"] if agent else []
        out = Path(f"run{next(numbers)}")
        arguments = ["public.tickets:Chosen", "--end-index", 1, "--out", out, *named, *flags]
        assert main(["run", *map(str, arguments)]) == status
        (result,) = results_in(out).values()
        return result

    return run


@pytest.fixture
def output_of(capsys):
    """What a command that succeeds prints."""

    def output_of(*arguments):
        capsys.readouterr()
        assert main([str(argument) for argument in arguments]) == 0
        return capsys.readouterr().out

    return output_of
