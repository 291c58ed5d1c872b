"""Serve episodes over HTTP, for agents that the harness does not start.

Callers send the key in ERP_HARNESS_SERVE_KEY. Ctrl-C or SIGTERM stops it and writes the reports.
"""

import asyncio
import sys
from typing import Annotated

import structlog
from pydantic import PositiveInt

from erp_harness.cli.run import apply_fail_under
from erp_harness.core.settings.base import VerdictNeutral
from erp_harness.core.settings.container import PROGRAM_SETTINGS
from erp_harness.core.settings.run import RunOptions
from erp_harness.integrations.serving.server import open_server
from erp_harness.reports.decision.tolerances import Tolerances
from erp_harness.reports.files import write_reports
from erp_harness.reports.summary import Summary
from erp_harness.reports.terminal import print_decision, print_summary
from erp_harness.runs.formats import Result
from erp_harness.runs.open_episode import Storage
from erp_harness.runs.run import choose_folder

log = structlog.get_logger()


class Settings(RunOptions):
    max_concurrency: Annotated[PositiveInt, VerdictNeutral] = 32
    """Open episodes at once."""


MAIN_FLAGS = ("port", "out", "max_concurrency", "timeout", "task_ids")
REFUSED_FLAGS = {
    **dict.fromkeys(
        (
            *("agent", "agent_strategy", "agent_webhook", "trajectories", "few_shot_displays_path"),
            *PROGRAM_SETTINGS,
        ),
        "it starts no agent, and whoever calls it is one. Use `erp-harness run` for that.",
    ),
    "ray": "its episodes run on this machine. Start a server on each, with --shard.",
}


async def main(settings: Settings, tolerances: Tolerances) -> int:
    """Serve until stopped. Returns 0, unless --fail-under is given and not met."""
    if settings.out:
        # The same command starts it again. Trials are only ever added, so none can be lost.
        settings = settings.model_copy(update={"resume": True})
    folder, summaries = choose_folder(settings), list[Summary]()
    storage = Storage(
        folder, "served", lambda path: summaries.append(write_reports(path, tolerances))
    )
    try:
        async with open_server(settings, storage, _log_result) as server:
            episodes = server.episodes
            print(
                f"Serving {len(episodes.problems)} problems at {server.url}, {episodes.room} "
                f"episodes at a time. Run folder: {folder.path}",
                flush=True,
            )
            try:
                await server.serve_forever()
            except asyncio.CancelledError:
                # For a server, a signal is the ordinary end.
                if task := asyncio.current_task():
                    task.uncancel()
    finally:
        for summary in summaries:
            print_summary(summary, run=folder)
            print_decision(summary, folder.path)
            print(f"\nRun folder: {folder.path}")
    if settings.fail_under is None:
        return 0
    (summary,) = summaries
    if summary.unplayed or summary.missing or summary.counts["error"]:
        needs = "--fail-under needs --num-trials verdicts for every problem, and no error."
        print(needs, file=sys.stderr)
        return 3
    return apply_fail_under(summary, settings.fail_under)


def _log_result(result: Result) -> None:
    cause = result.error or (result.stop and result.stop.detail)
    about = {"problem": result.problem_id, "trial": result.trial, "outcome": result.outcome}
    log.info("an episode has ended", **about, **({"cause": cause} if cause else {}))
