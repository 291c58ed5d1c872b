"""Removes containers, volumes and networks whose owner has ended, and says which. It blocks."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from docker.errors import APIError

from erp_harness.instances.docker.engine import connect, engine_errors
from erp_harness.instances.ownership import OWNER_LABEL, is_abandoned


def remove_leftovers() -> list[str]:
    api = connect().api
    ours: dict[str, Any] = {"label": OWNER_LABEL}
    remove: dict[str, Callable[[str], None]] = {
        "container": partial(api.remove_container, force=True, v=True),
        "volume": api.remove_volume,
        "network": api.remove_network,
    }
    removed = []
    with engine_errors("list what earlier runs left"):
        found = [
            *(("container", c["Id"][:12], c) for c in api.containers(all=True, filters=ours)),
            *(("volume", v["Name"], v) for v in api.volumes(filters=ours)["Volumes"] or []),
            *(("network", n["Name"], n) for n in api.networks(filters=ours)),
        ]
        for kind, name, details in found:
            if is_abandoned(details["Labels"][OWNER_LABEL]):
                # It may be removing itself, or another process may be. The next run tries again.
                with suppress(APIError):
                    remove[kind](name)
                    removed.append(f"{kind} {name}")
    return removed
