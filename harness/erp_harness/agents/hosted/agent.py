"""Runs a hosted agent's trials: hands over the statement, and waits for the answer."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, replace

import structlog
from starlette.exceptions import HTTPException

from erp_harness.agents.handover import Answer, hand_over
from erp_harness.agents.hosted.address import Address
from erp_harness.agents.hosted.trial import HostedTrial
from erp_harness.agents.hosted.webhook import Webhook, WebhookReply
from erp_harness.core.agent import Agent, AgentView, Stop
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.settings.listening import HOSTED_KEY, WEBHOOK_KEY, read_key
from erp_harness.core.settings.run import RunOptions
from erp_harness.core.tls import is_loopback
from erp_harness.gateway.access import TrialAccess
from erp_harness.gateway.api import Api
from erp_harness.gateway.bodies import json_object, validated
from erp_harness.gateway.extension import Extension
from erp_harness.gateway.listener import Listener
from erp_harness.gateway.server import Gateway

log = structlog.get_logger()

RETRY_WAITS = (0.5, 1.0, 2.0)
ANSWER_AFTER_THE_END_SECONDS = 30.0
_LONGEST_WAIT = 60
_TRY_AGAIN = (None, 408, 429, 500, 502, 503, 504)
_MAY_HAVE_ARRIVED = (None, 502, 504)
_MISCONFIGURED = (*range(300, 400), 401, 403, 404, 405, 410)


class HostedAgents:
    """Checks a hosted agent's settings, and listens at its address."""

    def __init__(self, options: RunOptions) -> None:
        if options.ray or options.max_concurrency > 1:
            raise BadInput(
                "A hosted agent has one key, so it takes one trial at a time. Leave out "
                "--max-concurrency and --ray, or use `erp-harness serve`."
            )
        url, listener = options.agent_webhook or "", Listener(options)
        # The key stands in addresses too.
        key = read_key(HOSTED_KEY, allowed="A-Za-z0-9_.~-")
        self._webhook = Webhook.checked(url, key)
        out_of_reach = listener.is_private and not is_loopback(url)
        if not listener.public_url and (listener.on_every_address or out_of_reach):
            raise BadInput("Give --public-url, the address at which the agent reaches the harness.")
        self._options = options
        self._address = Address(key, options.timeout)

    async def check_port(self) -> None:
        async with Listener(self._options):
            pass

    @asynccontextmanager
    async def listening(self, api: Api, extensions: list[Extension]) -> AsyncIterator[Agent]:
        gateway = Gateway(api, extensions, self._address.wrap)
        async with gateway, Listener(self._options) as listener:
            await listener.serve(gateway.protocol)
            url = listener.public_url or listener.url
            log.info("listening for the hosted agent", erp_url=url, mcp_url=f"{url}/mcp")
            agent = _HostedAgent(self._webhook, self._address, gateway, url)
            try:
                yield agent
                await gateway.finish_requests(1)
            finally:
                await agent.hang_up()


@dataclass
class _HostedAgent:
    webhook: Webhook
    address: Address
    gateway: Gateway
    url: str
    _delivery: asyncio.Task[None] | None = None
    """It outlasts its trial, since a late reply tells that the agent has stopped."""
    _said_it_waits: bool = False

    async def hang_up(self) -> None:
        if self._delivery:
            self._delivery.cancel()
            await asyncio.gather(self._delivery, return_exceptions=True)

    async def run(self, view: AgentView) -> Stop:
        with view.door.meter.paused():
            await self.address.wait_for_silence()
            await self.hang_up()
        self.address.allow_for(view.timeout)
        trial = HostedTrial(view.door)
        own = TrialAccess(replace(view, door=trial), self.url, trial.token, serves_visitors=False)
        permanent = replace(own, token=self.webhook.signing_key, any_login=True, sessions=set())
        with (
            self.gateway.grant(own) as config,
            self.gateway.grant(permanent),
            self.address.open_for(trial),
        ):
            handover = hand_over(trial.id, view, config).model_dump()
            body = json.dumps(handover | {"answer_url": f"{self.url}/answer/{trial.token}"})
            self._delivery = asyncio.create_task(self._deliver(trial, body.encode()))
            return await self._wait_for_answer(trial, self._delivery)

    async def _wait_for_answer(self, trial: HostedTrial, delivery: asyncio.Task[None]) -> Stop:
        endings: list[asyncio.Future[Stop] | asyncio.Future[None]] = [trial.stopped, trial.over]
        await asyncio.wait([*endings, delivery], return_when=asyncio.FIRST_COMPLETED)
        if delivery.done() and not trial.stopped.done():
            delivery.result()
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        # If the user has left, the work is done, and the agent need not answer.
        with trial.meter.paused():
            await asyncio.wait([trial.stopped], timeout=ANSWER_AFTER_THE_END_SECONDS)
        return trial.stopped.result() if trial.stopped.done() else Stop()

    async def _deliver(self, trial: HostedTrial, body: bytes) -> None:
        """Post the statement until it is taken. A failure that is not the agent's raises."""
        for wait in (*RETRY_WAITS, None):
            reply = await self._post(trial, body)
            if reply.status and 200 <= reply.status < 300:
                await _take_answer(trial, reply)
                if not (trial.stopped.done() or trial.over.done() or self._said_it_waits):
                    self._said_it_waits = True
                    log.info('the webhook\'s reply has no "answer": waiting for one at answer_url')
                return
            if trial.began or wait is None or reply.status not in _TRY_AGAIN:
                break
            with trial.meter.paused():
                await asyncio.sleep(min(max(wait, reply.retry_after or 0), _LONGEST_WAIT))
            if trial.began or trial.stopped.done():
                break
        _explain_failure(trial, reply)

    async def _post(self, trial: HostedTrial, body: bytes) -> WebhookReply:
        """Post once. The time until the agent's server takes the connection is not the agent's."""
        was_working = trial.may_be_working
        with ExitStack() as connecting:
            connecting.enter_context(trial.meter.paused())
            reply = await self.webhook.post(trial.id, body, _on_sent(trial, connecting))
        if reply.status not in _MAY_HAVE_ARRIVED and (reply.status or 0) >= 300:
            trial.may_be_working = was_working
        return reply


def _on_sent(trial: HostedTrial, connecting: ExitStack) -> Callable[[], None]:
    def on_sent() -> None:
        trial.may_be_working = True
        connecting.close()

    return on_sent


async def _take_answer(trial: HostedTrial, reply: WebhookReply) -> None:
    """End the trial if the reply holds an answer. Any other reply means that it will follow."""
    if reply.body is None:
        trial.stop(Stop(reason="nonsense", detail="the webhook's reply is too long"))
        return
    try:
        sent = await json_object(reply.body)
    except HTTPException:
        return
    try:
        if "answer" in sent:
            trial.stop(Stop(answer=validated(Answer, {"answer": sent["answer"]}).answer))
    except HTTPException as error:
        trial.stop(Stop(reason="nonsense", detail=f"the webhook's reply: {error.detail}"))


def _explain_failure(trial: HostedTrial, reply: WebhookReply) -> None:
    """Fail the trial if the agent broke down over the work, or raise if it was never reached."""
    if trial.began or reply.status == 500:
        # Another try would give it a second chance at the problem.
        detail = f"its webhook gave {reply.summary}"
        if reply.status in _MAY_HAVE_ARRIVED:
            detail += ". If a proxy cuts long requests off, reply at once and use answer_url"
        trial.end(Stop(reason="crashed", detail=detail))
    elif reply.status in _MISCONFIGURED:
        raise BadInput(
            f"The agent's webhook gave {reply.summary}. Check --agent-webhook and {WEBHOOK_KEY}."
        )
    else:
        raise HarnessError(f"The agent's webhook did not take the statement: {reply.summary}.")
