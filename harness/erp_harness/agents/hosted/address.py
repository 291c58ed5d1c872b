"""A hosted agent's permanent address: takes its answers, and refuses its calls between trials."""

import asyncio
import hmac
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import structlog
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from erp_harness.agents.handover import Answer
from erp_harness.agents.hosted.trial import HostedTrial
from erp_harness.core.agent import Stop
from erp_harness.core.errors import BadInput
from erp_harness.gateway.access import bearer_token
from erp_harness.gateway.bodies import json_object, json_response, read_body, validated

log = structlog.get_logger()

SILENCE_AFTER_AN_ANSWER = 1.0
SHORTEST_SILENCE_WITHOUT_ONE = 30.0


class _NamedAnswer(Answer):
    id: str | None = None


class Address:
    """Stands in front of the gateway, and keeps one trial's calls from reaching the next.

    A call with the permanent key does not say which trial it is meant for. So the next trial waits
    until such calls have ceased, and longer if the agent never said that it was done.
    """

    def __init__(self, key: str, timeout: float) -> None:
        self._key = key
        self.allow_for(timeout)
        self._trial: HostedTrial | None = None
        """The running trial, or else the last."""
        self._last_heard = 0.0

    def allow_for(self, timeout: float) -> None:
        """Note the time that the next trial has, for which its agent may go on after the end."""
        self._long_silence = max(SHORTEST_SILENCE_WITHOUT_ONE, timeout)

    def wrap(self, gateway: ASGIApp) -> ASGIApp:
        return partial(self._serve, gateway)

    async def wait_for_silence(self) -> None:
        """Wait until the next trial may begin. Raises `BadInput` if the agent goes on calling."""
        if self._unanswered:
            log.warning(
                "waiting until the hosted agent answers its last trial, or is silent",
                seconds=self._long_silence,
            )
        # Before the first trial too, since an earlier run may have left the agent working.
        self._last_heard = self._last_heard or time.monotonic()
        limit = time.monotonic() + self._long_silence
        while time.monotonic() < self._last_heard + self._silence_needed:
            if self._last_heard > limit:
                raise BadInput(
                    f"The hosted agent is still calling, {self._long_silence:g} s after its trial. "
                    "Stop it, or its calls would count in the next trial."
                )
            await asyncio.sleep(0.02)

    @contextmanager
    def open_for(self, trial: HostedTrial) -> Iterator[None]:
        """Pass calls on, from when the trial's statement is sent until the agent stops."""
        self._trial = trial
        try:
            yield
        finally:
            trial.stopped.cancel()
            self._last_heard = time.monotonic()

    @property
    def _unanswered(self) -> bool:
        return self._trial is not None and self._trial.may_be_working

    @property
    def _open(self) -> bool:
        return self._trial is not None and self._unanswered and not self._trial.stopped.done()

    @property
    def _silence_needed(self) -> float:
        return self._long_silence if self._unanswered else SILENCE_AFTER_AN_ANSWER

    async def _serve(self, gateway: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        route, _, token = scope["path"].strip("/").partition("/")
        request, app = Request(scope, receive), gateway
        try:
            if route == "answer":
                app = await self._take_answer(request, token)
            elif not self._open:
                app = await self._refuse(request)
        except ClientDisconnect:
            return
        except HTTPException as error:
            app = json_response({"message": error.detail}, error.status_code)
        await app(scope, receive, send)

    async def _refuse(self, request: Request) -> Response:
        sent = [request.scope["raw_path"], *(value for _, value in request.headers.raw)]
        if any(self._key.encode() in part for part in (*sent, await read_body(request))):
            self._last_heard = time.monotonic()
        # Not 503, after which a client would try again until it reached the next trial.
        return json_response({"message": "No trial is running. Wait for the webhook."}, 403)

    async def _take_answer(self, request: Request, token: str) -> Response:
        given, trial = (token or bearer_token(request)).encode(), self._trial
        by_trial = trial is not None and hmac.compare_digest(given, trial.token.encode())
        if not by_trial and not hmac.compare_digest(given, self._key.encode()):
            raise HTTPException(401, "Send the agent's key, or use the latest answer_url.")
        if request.method != "POST":
            raise HTTPException(405, 'POST a JSON object like {"answer": "DONE"}.')
        body = validated(_NamedAnswer, await json_object(await read_body(request)))
        if not by_trial and body.id is None:
            raise HTTPException(400, "Send the webhook's `id` too, to say which trial is meant.")
        if trial is None or trial is not self._trial or body.id not in (None, trial.id):
            raise HTTPException(409, "That trial is over.")
        if not self._open:
            self._last_heard = time.monotonic()
        trial.stop(stop := Stop(answer=body.answer))
        if not trial.ended_with(stop):
            raise HTTPException(409, "That trial is over.")
        return json_response({"id": trial.id})
