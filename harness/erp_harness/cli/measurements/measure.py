"""Takes the timings that the wanted ratios need. The two sides of a ratio take turns."""

from collections.abc import Collection, Mapping
from contextlib import AsyncExitStack

import structlog

from erp_harness.cli.measurements.ratios import RATIOS, RatioName, Timings
from erp_harness.cli.measurements.resets import UnloggedServer, grown_instance, time_undo
from erp_harness.cli.measurements.trials import (
    time_concurrency,
    time_containers,
    time_gateway,
    time_grading,
)
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.source import OdooSource, odoo_source

log = structlog.get_logger()


async def measure(
    options: RuntimeOptions, wanted: Collection[RatioName], rounds: int
) -> tuple[Timings, Mapping[str, str]]:
    """Take the timings for the wanted ratios. Returns them, and the versions of the software."""
    timings = Timings()
    source = await odoo_source(options, "default")
    versions = await _time_resets_and_gateway(source, wanted, timings, rounds)
    if "overhead_over_docker_run" in wanted:
        log.info("timing containers")
        await time_containers(options, timings, rounds)
    if "two_over_one" in wanted:
        log.info("timing one instance against two")
        await time_concurrency(options, timings, rounds)
    if "grading_20k_over_2k" in wanted:
        log.info("timing the grading of many rows")
        await time_grading(source, timings, rounds)
    return timings, versions


async def _time_resets_and_gateway(
    source: OdooSource, wanted: Collection[RatioName], timings: Timings, rounds: int
) -> Mapping[str, str]:
    """Time the resets and the gateway, which share two servers. Returns the versions."""
    async with AsyncExitStack() as exits:
        instance, grown = await source.start(), None
        exits.push_async_callback(instance.close)
        unlogged = await exits.enter_async_context(UnloggedServer.open(source))
        if "undo_10x_over_1x" in wanted:
            log.info("growing a database to ten times its size")
            grown = await grown_instance(source)
            exits.push_async_callback(grown.close)
        for number in range(rounds if any(RATIOS[name].under == "undo" for name in wanted) else 0):
            log.info("timing resets", round=f"{number + 1}/{rounds}")
            await time_undo("undo", instance, timings)
            if grown:
                await time_undo("undo_10x", grown, timings)
            if "restart_over_undo" in wanted:
                await unlogged.time_clone("clone_and_restart", timings, restart=True)
            if "clone_over_undo" in wanted:
                await unlogged.time_clone("clone", timings)
        if "gateway_over_direct" in wanted:
            log.info("timing the gateway")
            await time_gateway(instance, unlogged, timings, rounds)
        return instance.facts.versions
