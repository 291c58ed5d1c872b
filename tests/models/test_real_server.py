"""llama.cpp serves a small model. It solves nothing, but no trial may end in `error`."""

import shutil
import socket
import subprocess

import anthropic
import httpx
import openai
import pytest
from tenacity import retry, stop_after_delay, wait_fixed

from erp_harness.core.agent import Stop
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from support.modelled import try_in_shop

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(
        not shutil.which("llama-server"),
        reason="llama-server is not on PATH. Install llama.cpp, from conda-forge for example.",
    ),
]
QUESTION = [{"role": "user", "content": "What is the capital of France?"}]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The options of a run with the served model."""
    from support.gguf_model import write_model

    write_model(path := tmp_path_factory.mktemp("llama") / "small.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", path, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--offline", "--threads", "1", "--parallel", "1", "--ctx-size", "4096"]
    url = f"http://127.0.0.1:{port}"

    @retry(stop=stop_after_delay(120), wait=wait_fixed(0.2), reraise=True)
    def wait_until_loaded():
        httpx.get(f"{url}/health", trust_env=False).raise_for_status()

    with subprocess.Popen(command) as server:
        try:
            wait_until_loaded()
            yield {"model": "small", "model_base_url": f"{url}/v1", "max_reply_tokens": 24}
        finally:
            server.kill()


@pytest.mark.parametrize("strategy", ["tool-calling", "react"])
async def test_the_built_in_agent_is_graded(served, strategy):
    result = (await try_in_shop(agent_strategy=strategy, max_steps=2, **served)).result
    assert (result.outcome, result.error, result.usage.model_calls) == ("fail", None, 2)
    assert 0 < result.usage.cached_tokens < result.usage.input_tokens


async def test_a_full_context_fails_the_trial(served):
    result = (await try_in_shop(statement="Confirm it. " * 3000, **served)).result
    assert (result.outcome, result.stop.reason) == ("fail", "context")


async def by_chat(url):
    async with openai.AsyncOpenAI(base_url=url, api_key="none") as client:
        reply = await client.chat.completions.create(model="any", messages=QUESTION, temperature=0)
    return reply.choices[0].message.content


async def by_stream(url):
    async with openai.AsyncOpenAI(base_url=url, api_key="none") as client:
        chunks = await client.chat.completions.create(
            model="any", messages=QUESTION, temperature=0, stream=True
        )
        return "".join([c.delta.content or "" async for chunk in chunks for c in chunk.choices])


async def by_responses(url):
    async with openai.AsyncOpenAI(base_url=url, api_key="none") as client:
        return (
            await client.responses.create(model="any", input=QUESTION, temperature=0)
        ).output_text


async def by_messages(url):
    async with anthropic.AsyncAnthropic(base_url=url, api_key="none") as client:
        reply = await client.messages.create(
            model="any", messages=QUESTION, max_tokens=24, extra_body={"temperature": 0}
        )
    return reply.content[0].text


@pytest.mark.parametrize("ask", [by_chat, by_stream, by_responses, by_messages])
async def test_an_sdk_behind_llm_url_gets_the_models_answer(served, ask):
    class Program:
        def __init__(self, models):
            self._models = models

        async def run(self, view):
            async with Gateway(ODOO.api, default_extensions(self._models)) as gateway:
                with gateway.grant_access(view, await gateway.url()) as config:
                    return Stop(answer=await ask(config["llm_url"]))

    result = (await try_in_shop(agent=Program, **served)).result
    assert (result.error, result.usage.model_calls) == (None, 1)
    assert "Paris" in result.answer
