"""Stop the instances that `up` started."""

from erp_harness.core.settings.runtime import CacheOptions


class Settings(CacheOptions):
    force: bool = False
    """Stop them even while in use."""


async def main(settings: Settings) -> int:
    from erp_harness.erps.odoo.warm.control import stop_warm_instances

    count = await stop_warm_instances(settings.cache_dir, force=settings.force)
    print(f"Stopped {count} instance{'s' * (count > 1)}." if count else "Nothing was running.")
    return 0
