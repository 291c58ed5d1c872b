"""Start Odoo as a trial left it, and print a login."""

from pathlib import Path
from typing import Annotated

from erp_harness.cli.shared_options import ReplayOptions
from erp_harness.core.errors import BadInput
from erp_harness.core.keyboard import enter_pressed
from erp_harness.core.reader import Facts
from erp_harness.core.settings.base import NotShared, Positional
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.instances.instance import ADMIN
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.loading import find_benchmark
from erp_harness.runs.context import benchmark_target
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.own_data import with_settings_of
from erp_harness.runs.regrade import require_same_erp


class Settings(ReplayOptions):
    trial: Annotated[Path, Positional]
    """A trial's folder."""

    role: Annotated[str, NotShared] = ADMIN
    """The account to log in as."""

    before: Annotated[bool, NotShared] = False
    """Show the state before the agent's work."""


async def main(settings: Settings) -> int:
    from erp_harness.erps.odoo.source import odoo_source  # Imports Docker's SDK.

    run, result = RunFolder.of_trial(settings.trial)
    info, bundle = run.info(), run.bundle(result.problem_id, result.trial)
    if info.versions.get("erp") != ODOO.name or bundle is None:
        cause = "has no bundle" if bundle is None else "did not run on Odoo"
        raise BadInput(f"The trial {cause}. The run's report.html shows what it changed.")
    options = settings.run_options(info)
    try:
        benchmark = find_benchmark(benchmark_target(options))
    except BadInput as error:
        if not options.fixture:
            advice = "If the benchmark has moved, name it with --benchmark."
            raise BadInput(f"{error}\n{advice}") from None
        benchmark = BaseBenchmark
    fixture = options.fixture or benchmark.fixture
    source = await odoo_source(with_settings_of(benchmark, options), fixture)
    # Never one that `up` keeps, which other commands would have to wait for.
    instance = await source.start()
    try:
        require_same_erp(info, instance.facts)
        await instance.replay(bundle, trial=not settings.before)
        login = await instance.web_login(settings.role)
        moment = "found" if settings.before else "left"
        print(f"Odoo as the agent {moment} it in {result.problem_id}/{result.trial}:")
        print_login(login.url, login.username, login.password, instance.facts)
        if times := [e.time for e in run.trace(result.problem_id, result.trial) if e.time]:
            print(f"In Odoo, today is {(times[0] if settings.before else times[-1]).date()}.")
        if instance.facts.template != info.versions.get("template"):
            print("The template has changed: records that the trial left alone are today's.")
        print("Nothing that you change is kept. Press Enter to close it.", flush=True)
        await enter_pressed()
    finally:
        await instance.close()
    return 0


def print_login(url: str, username: str, password: str, facts: Facts) -> None:
    print(f"  Web pages: {url}\n  Login:     {username}\n  Password:  {password}")
    if facts.versions.get("runtime") == "local":
        print("  Without Docker, the pages need Debian's packages: see docs/reference/runtimes.md.")
