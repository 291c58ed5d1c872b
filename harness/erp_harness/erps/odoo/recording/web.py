"""Stands in front of Odoo's web pages, and puts the calls that they make on the tape."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from aiohttp import ClientError, ClientSession, ClientTimeout, DummyCookieJar, web

from erp_harness.core.calls import Call
from erp_harness.core.errors import DiskError
from erp_harness.core.reader import Facts
from erp_harness.erps.odoo.recording.call_log import CallLog, LoggedCall
from erp_harness.erps.odoo.server.credentials import WebLogin

_CALLS = ("/web/dataset/call_kw", "/web/dataset/call_button")
_OF_ONE_HOP = ("connection", "keep-alive", "transfer-encoding", "content-length", "expect")
_LARGEST_BODY = 128 * 2**20


def login_lines(login: WebLogin, facts: Facts) -> list[str]:
    lines = [f"  Web pages: {login.url}", f"  Login:     {login.username}"]
    lines.append(f"  Password:  {login.password}")
    if facts.versions.get("runtime") == "local":
        lines.append(
            "  Without Docker, the pages need Debian's packages: see docs/reference/runtimes.md."
        )
    return lines


@asynccontextmanager
async def recording_proxy(odoo_url: str, call_log: CallLog) -> AsyncIterator[str]:
    """Gives its address, on loopback. Leaving waits for the requests that are under way."""
    async with ClientSession(
        cookie_jar=DummyCookieJar(),
        auto_decompress=False,
        skip_auto_headers=("Accept-Encoding", "Content-Type"),
        timeout=ClientTimeout(total=None),
    ) as client:
        application = web.Application(client_max_size=_LARGEST_BODY)
        application.router.add_route("*", "/{path:.*}", partial(_relay, client, odoo_url, call_log))
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()


async def _relay(
    client: ClientSession, url: str, call_log: CallLog, request: web.Request
) -> web.Response:
    if "upgrade" in request.headers:
        return web.Response(status=501, text="Live chat is off while recording.")
    body = await request.read()
    try:
        async with AsyncExitStack() as stack:
            if request.path.startswith(_CALLS) and (call := _call_in(body)):
                await stack.enter_async_context(
                    call_log.logging_call(LoggedCall(call=call, web=True))
                )
            # The browser's own Host goes along, so Odoo's redirects lead back here.
            async with client.request(
                request.method,
                url + request.rel_url.raw_path_qs,
                headers=_passed_on(request.headers),
                data=body or None,
                allow_redirects=False,
            ) as reply:
                content = await reply.read()
    except (ClientError, DiskError) as error:
        return web.Response(status=502, text=str(error))
    return web.Response(status=reply.status, headers=_passed_on(reply.headers), body=content)


def _passed_on(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in _OF_ONE_HOP]


def _call_in(body: bytes) -> Call | None:
    try:
        params = json.loads(body)["params"]
        return Call(**{name: params[name] for name in ("model", "method", "args", "kwargs")})
    except (ValueError, LookupError, TypeError):
        return None
