"""Removes containers, volumes and networks whose owner has ended."""

from typing import Any

from docker.errors import APIError

from erp_harness.instances.docker.engine import connect, engine_errors
from erp_harness.instances.ownership import OWNER_LABEL, is_abandoned


def remove_leftovers() -> list[str]:
    """Says what it removed. It blocks."""
    api = connect().api
    ours: dict[str, Any] = {"label": OWNER_LABEL}
    removed = []
    with engine_errors("list what earlier runs left"):
        found = [
            *(("container", c["Id"][:12], c) for c in api.containers(all=True, filters=ours)),
            *(("volume", v["Name"], v) for v in api.volumes(filters=ours)["Volumes"] or []),
            *(("network", n["Name"], n) for n in api.networks(filters=ours)),
        ]
        for kind, name, details in found:
            if not is_abandoned(details["Labels"][OWNER_LABEL]):
                continue
            try:
                if kind == "container":
                    api.remove_container(name, force=True, v=True)
                elif kind == "volume":
                    api.remove_volume(name)
                else:
                    api.remove_network(name)
            except APIError:
                # It is removing itself, or another sweep has it; the next one sees what remains.
                continue
            removed.append(f"{kind} {name}")
    return removed
