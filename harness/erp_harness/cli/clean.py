"""Remove what ended runs left behind, but no run folder."""

import asyncio

import structlog

from erp_harness.core.errors import MachineError
from erp_harness.core.settings.runtime import CacheOptions
from erp_harness.instances.cache import empty_cache, remove_unfinished_entries
from erp_harness.instances.docker.engine import connect, remove_leftovers
from erp_harness.instances.docker.images import remove_built
from erp_harness.instances.ownership import remove_abandoned_scratch

log = structlog.get_logger()


class Settings(CacheOptions):
    drop_cache: bool = False
    """Also remove templates, seeds and downloads, which take minutes to remake."""

    drop_images: bool = False
    """Also remove unused images that the harness built."""


async def main(settings: Settings) -> int:
    removed = remove_abandoned_scratch() + remove_unfinished_entries(settings.cache_dir)
    try:
        removed += await asyncio.to_thread(_clean_engine, settings)
        if settings.drop_cache:
            removed += empty_cache(settings.cache_dir)
    finally:
        for thing in removed:
            print(f"Removed {thing}")
    if not removed:
        print("Nothing to remove.")
    return 0


def _clean_engine(settings: Settings) -> list[str]:
    """Remove leftovers from Docker, if an engine answers, and return their names."""
    try:
        connect()
    except MachineError:
        if settings.drop_images:
            raise
        log.info("no Docker engine answers, so only folders were looked at")
        return []
    return remove_leftovers() + (remove_built() if settings.drop_images else [])
