"""Starts the episode server, keeps its verdicts verified, and stops it without losing a result."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from erp_harness.core.errors import InstanceDirty
from erp_harness.core.settings.listening import SERVE_KEY, SHORTEST_KEY, read_key
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.registry import find_erp
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.listener import Listener
from erp_harness.gateway.server import Gateway
from erp_harness.integrations.serving.control import ControlRoutes
from erp_harness.integrations.serving.served import ServedEpisodes
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.problem import Problem
from erp_harness.runs.formats import Result
from erp_harness.runs.open_episode import OpenEpisodes, Storage, open_episodes
from erp_harness.runs.own_data import require_consent_for_outside_agent

VERIFY_SECONDS = 60.0
_LAST_REPLIES_SECONDS = 2


@dataclass(frozen=True)
class EpisodeServer:
    url: str
    episodes: OpenEpisodes
    served: ServedEpisodes

    async def serve_forever(self) -> None:
        """Verify the instances now and then. Raises what makes it pointless to go on."""
        failure, store = self.served.failure, self.episodes.store
        while not (await asyncio.wait([failure], timeout=VERIFY_SECONDS))[0]:
            if store and store.unproven:
                # An instance whose verification was cut short would be left unverified.
                verifying = asyncio.ensure_future(self.episodes.verify())
                try:
                    await asyncio.shield(verifying)
                finally:
                    await verifying
        raise failure.result()


@asynccontextmanager
async def open_server(
    options: RunOptions, storage: Storage, on_result: Callable[[Result], None] = lambda result: None
) -> AsyncIterator[EpisodeServer]:
    """Serve a benchmark's episodes during the block. Those still open at its end are cut off."""

    async def require_consent(benchmark: BaseBenchmark, problems: Sequence[Problem]) -> None:
        require_consent_for_outside_agent(options, benchmark)

    listener = Listener(options)
    key = read_key(SERVE_KEY, shortest=1 if listener.is_private else SHORTEST_KEY)
    async with listener, open_episodes(options, storage, preflight=require_consent) as episodes:
        control, api = (
            ControlRoutes(key, listener.public_url),
            find_erp(episodes.context.facts.erp).api,
        )
        async with Gateway(api, default_extensions(episodes.models), control.wrap) as gateway:
            served = control.served = ServedEpisodes(episodes, gateway, on_result)
            await listener.serve(gateway.protocol)
            try:
                yield EpisodeServer(listener.url, episodes, served)
            finally:
                served.stopping = True
                listener.close()
                await episodes.cut_off_all()
                await gateway.finish_requests(_LAST_REPLIES_SECONDS)
    if episodes.found_dirty:
        raise InstanceDirty("An instance differed from its template. Its verdicts were withdrawn.")
