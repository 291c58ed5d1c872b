"""Connects to the Docker engine, waits for its blocking client, and removes leftovers."""

import asyncio
import functools
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

import docker
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from erp_harness.core.errors import MachineError
from erp_harness.instances.ownership import OWNER_LABEL, is_abandoned

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


def engine_address() -> str:
    """The engine's address, as the `docker` command finds it: DOCKER_HOST, then the context."""
    if address := os.environ.get("DOCKER_HOST"):
        return address
    # The SDK raises a plain Exception for a context file that it cannot read.
    with suppress(Exception):
        return str(ContextAPI.get_context(os.environ.get("DOCKER_CONTEXT")).Host)
    return "the current Docker context"


@functools.cache
def connect() -> docker.DockerClient:
    """Return the process's one Docker client, which threads may share. Do not close it."""
    try:
        client = docker.from_env(
            timeout=300, max_pool_size=64, use_ssh_client=engine_address().startswith("ssh://")
        )
        client.ping()
    except (DockerException, OSError, ValueError) as error:
        advice = "Start Docker, or choose another engine with `docker context use`"
        if "Permission denied" in str(error):
            advice = "Add your account to the group `docker`"
        # The HTTP libraries wrap the reason in several errors of their own.
        cause: BaseException = error
        while inner := cause.__cause__ or cause.__context__:
            cause = inner
        reason = getattr(cause, "strerror", None) or cause
        raise MachineError(
            f"No Docker engine answers at {engine_address()} ({reason}). {advice}; on "
            "Linux, --runtime local needs none."
        ) from error
    return client


@contextmanager
def engine_errors(doing: str) -> Iterator[None]:
    """Turn a failure of the engine into `MachineError`. `doing` ends "Docker could not …"."""
    try:
        yield
    except (DockerException, OSError) as error:
        reason = getattr(error, "explanation", None) or error
        raise MachineError(f"Docker could not {doing}: {reason}") from error


def in_background(work: Callable[[*Ts], T], *arguments: *Ts) -> asyncio.Future[T]:
    """Run a blocking function in a thread of its own, which cannot delay the process's exit."""
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work(*arguments))
            except BaseException as error:
                result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)


async def ask_engine(doing: str, request: Callable[[docker.APIClient], T]) -> T:
    """Make one request to the engine without blocking. `doing` is as for `engine_errors`."""
    with engine_errors(doing):
        return await in_background(lambda: request(connect().api))


def remove_leftovers() -> list[str]:
    """Remove the containers, volumes and networks of ended processes, and say which."""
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
