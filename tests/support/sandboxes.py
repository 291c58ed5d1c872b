"""Whole runs on a sandbox, in this process."""

from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import mkdtemp

from erp_harness import Stop
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.sandboxes import sandbox_access, sandbox_source
from erp_harness.instances.sandbox.safety import KEY, declared_sandbox
from erp_harness.runs.run import choose_folder, run
from support.their_odoo import MAIL_SERVER

EXAMPLES = Path(__file__).parents[2] / "examples" / "other_erps"


class Does:
    """An agent that makes calls, awaits the functions among them, and answers DONE."""

    def __init__(self, *actions):
        self._actions = actions
        self.replies = []

    async def run(self, view):
        for action in self._actions:
            if callable(action):
                await action(view)
            else:
                self.replies.append((await view.step(action)).reply)
        return Stop(answer="DONE")


def with_a_key_only(theirs, problem, tmp_path, monkeypatch):
    """The options of a run of this problem file's text on their Odoo."""
    server = theirs.server
    monkeypatch.setenv(KEY, server.accounts["admin"].key)
    monkeypatch.setenv(f"{KEY}_AGENT", server.accounts["clerk"].key)
    (tmp_path / "problem.yaml").write_text(problem)
    return RunOptions(
        benchmark=str(tmp_path / "problem.yaml"),
        erp_url=server.url,
        erp_db=server.database,
        erp_sandbox=server.database,
        erp_mail_catcher=MAIL_SERVER,
        snapshot_dir=tmp_path / "state",
        runtime="local",
    )


async def results_of(options: RunOptions, **more):
    out = Path(mkdtemp(dir=options.snapshot_dir.parent))
    options = options.model_copy(update={"out": out, **more})
    folder = choose_folder(options)
    await run(options, folder)
    return list(folder.results())


@asynccontextmanager
async def opened(options: RunOptions, **more):
    async with sandbox_source(options.model_copy(update=more)) as source:
        instance = await source.open()
        try:
            yield instance
        finally:
            await instance.close()


def sandbox_of(options):
    return declared_sandbox(options, sandbox_access(options).name(options))
