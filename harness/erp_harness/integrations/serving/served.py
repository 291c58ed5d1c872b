"""The episodes of a server, by their ids: what each of its routes does."""

import asyncio
import re
import secrets
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

from starlette.exceptions import HTTPException

from erp_harness.agents.handover import Handover, hand_over
from erp_harness.core.agent import Say
from erp_harness.core.errors import BadInput, DiskError
from erp_harness.core.storage import disk_errors
from erp_harness.gateway.access import TrialAccess
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.mcp import McpExtension
from erp_harness.gateway.server import Gateway
from erp_harness.integrations.serving import messages
from erp_harness.models.budget import RunLimitReached
from erp_harness.problems.problem import Problem
from erp_harness.runs.formats import Result
from erp_harness.runs.open_episode import OpenEpisode, OpenEpisodes

ID_FILE = "episode_id.txt"
_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,9})-[0-9a-f]{12}")
_Check = Callable[[], Awaitable[bool]]


class ServedEpisodes:
    """Gives each open episode an id and keys, and finds those that have ended in the run folder.

    An id names its problem's position and its trial, so nothing of an ended one stays in memory.
    """

    def __init__(
        self, episodes: OpenEpisodes, gateway: Gateway, on_result: Callable[[Result], None]
    ) -> None:
        assert episodes.store is not None
        self.failure = asyncio.Future[Exception]()
        """What makes it pointless to go on, such as a full disk."""
        self.stopping = False
        self._episodes, self._store = episodes, episodes.store
        self._gateway = gateway
        self._on_result = on_result
        self._problem_ids = [each.problem_id for each in self._store.folder.info().problems]
        self._positions = {name: position for position, name in enumerate(self._problem_ids)}
        self._open: dict[str, OpenEpisode] = {}

    async def problems(self) -> messages.ProblemList:
        return messages.ProblemList(
            problems=[
                messages.ProblemEntry(
                    problem_id=name,
                    family=problem.family,
                    difficulty=problem.difficulty,
                    graded=self._store.graded[name],
                )
                for name, problem in self._episodes.problems.items()
            ]
        )

    async def listed(self, problem_id: str | None) -> messages.EpisodeList:
        """List the open episodes, or all those of one problem."""
        entries = {name: _open_entry(name, episode) for name, episode in self._open.items()}
        if problem_id is not None:
            self._problem(problem_id)
            entries = {name: e for name, e in entries.items() if e.problem_id == problem_id}
            entries |= await asyncio.to_thread(self._ended_entries, problem_id)
        ordered = sorted(entries.values(), key=lambda entry: (entry.problem_id, entry.trial))
        return messages.EpisodeList(episodes=ordered, room=self._episodes.room)

    async def state(self, identifier: str) -> messages.EpisodeState:
        if episode := self._open.get(identifier):
            return messages.EpisodeState(**dict(_open_entry(identifier, episode)), result=None)
        result = await self._stored(identifier)
        return messages.EpisodeState(**dict(_ended_entry(identifier, result)), result=result)

    async def begin(self, problem_id: str, base_url: str, is_gone: _Check) -> Handover:
        problem = self._problem(problem_id)
        self._require_room()
        return await self._serve(await self._episodes.begin(problem), base_url, is_gone)

    async def fork(self, identifier: str, base_url: str, is_gone: _Check) -> Handover:
        episode = await self._running(identifier)
        self._require_room()
        try:
            copy = await episode.fork()
        except BadInput as error:
            raise HTTPException(409, str(error)) from None
        return await self._serve(copy, base_url, is_gone)

    async def step(self, identifier: str, call: messages.ToolCall) -> messages.Observed:
        episode = await self._running(identifier)
        text = await episode.call_tool(call.name, call.arguments)
        return messages.Observed(observation=text, done=episode.done)

    async def talk(self, identifier: str, message: str) -> messages.Heard:
        episode = await self._running(identifier)
        if episode.view.opening is None:
            raise HTTPException(409, "This problem has no user to talk to.")
        return messages.Heard(reply=(await episode.step(Say(message))).text, done=episode.done)

    async def finish(self, identifier: str, answer: str | None) -> Result:
        """Grade the episode. A repeated request gives the same result, unless its answer is new."""
        answer = answer if answer and answer.strip() else None
        episode = self._open.get(identifier)
        is_first = episode is not None and not episode.ending
        if episode:
            given = (episode.episode.recorder.answer or "").strip()
            if is_first and given and answer and answer.strip() != given:
                raise HTTPException(
                    409, "The agent gave the finish tool another answer. Finish without an answer."
                )
            await episode.finish(answer)
        result = await self._stored(identifier)
        was_finished = result.stop is not None and result.stop.reason == "finished"
        if was_finished and not is_first and answer not in (None, result.answer):
            raise HTTPException(
                409,
                f"The episode was finished with another answer. GET /episodes/{identifier} gives "
                "its result.",
            )
        return result

    def fail(self, error: Exception) -> None:
        if not self.failure.done():
            self.failure.set_result(error)

    def _problem(self, problem_id: str) -> Problem:
        try:
            return self._episodes.problem(problem_id)
        except BadInput as error:
            raise HTTPException(404, str(error)) from None

    def _require_room(self) -> None:
        if self.stopping:
            raise HTTPException(503, "The server is stopping.")
        if self._episodes.room < 1:
            raise HTTPException(
                429,
                f"The server is full: {self._episodes.context.pool.size} episodes are open. Finish "
                "one, or raise --max-concurrency.",
                {"Retry-After": "1"},
            )

    async def _serve(self, episode: OpenEpisode, base_url: str, is_gone: _Check) -> Handover:
        """Give a new episode its id and keys, and start its clock."""
        view = episode.view
        identifier = f"{self._positions[view.problem_id]}-{view.trial}-{secrets.token_hex(6)}"
        own = [*default_extensions(self._episodes.models), McpExtension(episode.toolbox)]
        extensions = {each.name: each for each in own}
        access = TrialAccess(view, base_url, extensions=extensions, serves_visitors=False)
        try:
            # Nobody has seen the episode yet, so it must not expire as anybody's fail.
            if self.stopping or await is_gone():
                raise HTTPException(503, "The server is stopping.")
            with disk_errors(path := episode.log_dir / ID_FILE):
                path.write_text(identifier, "ascii")
            granted = ExitStack()
            config = granted.enter_context(self._gateway.grant(access))
        except BaseException:
            await episode.abandon()
            raise
        episode.episode.recorder.secrets.add(access.token)
        self._open[identifier] = episode
        episode.ended.add_done_callback(partial(self._forget, identifier, granted))
        await episode.start_clock()
        return hand_over(identifier, view, config)

    def _forget(self, identifier: str, granted: ExitStack, ended: asyncio.Future[Result]) -> None:
        granted.close()
        episode = self._open.pop(identifier)
        if isinstance(error := ended.exception(), Exception):
            self.fail(error)
            return
        if isinstance(episode.episode.failure, RunLimitReached | DiskError):
            self.fail(episode.episode.failure)
        self._on_result(ended.result())

    async def _running(self, identifier: str) -> OpenEpisode:
        episode = self._open.get(identifier)
        if episode and not episode.ending:
            return episode
        if episode is None:
            await self._stored(identifier)
        raise HTTPException(409, "The episode has ended. Finishing it gives its result.")

    async def _stored(self, identifier: str) -> Result:
        match = _ID.fullmatch(identifier)
        if match and int(match[1]) < len(self._problem_ids):
            key = self._problem_ids[int(match[1])], int(match[2])
            if self._stored_id(*key) == identifier and (
                result := await asyncio.to_thread(self._store.folder.result, *key)
            ):
                return result
        raise HTTPException(404, "There is no such episode. GET /episodes lists the open ones.")

    def _stored_id(self, problem_id: str, trial: int) -> str | None:
        path = self._store.folder.trial_dir(problem_id, trial) / ID_FILE
        return path.read_text("ascii", "replace") if path.is_file() else None

    def _ended_entries(self, problem_id: str) -> dict[str, messages.EpisodeEntry]:
        return {
            identifier: _ended_entry(identifier, result)
            for result in self._store.folder.results_of(problem_id)
            if (identifier := self._stored_id(problem_id, result.trial))
        }


def _open_entry(identifier: str, episode: OpenEpisode) -> messages.EpisodeEntry:
    return messages.EpisodeEntry(
        id=identifier,
        problem_id=episode.view.problem_id,
        trial=episode.view.trial,
        forked_from=episode.forked_from,
        calls=episode.episode.recorder.calls,
        outcome=None,
    )


def _ended_entry(identifier: str, result: Result) -> messages.EpisodeEntry:
    names = messages.EpisodeEntry.model_fields.keys() - {"id"}
    return messages.EpisodeEntry(id=identifier, **{name: getattr(result, name) for name in names})
