"""A proxy for Odoo's web pages that logs the calls that they make."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from functools import partial

from aiohttp import ClientError, ClientSession, ClientTimeout, DummyCookieJar, web

from erp_harness.core.calls import Call
from erp_harness.core.changes import Change
from erp_harness.core.errors import DiskError
from erp_harness.core.reader import Facts
from erp_harness.erps.odoo.recording.call_log import CallLog, LoggedCall
from erp_harness.erps.odoo.server.server import WebLogin
from erp_harness.grading.rules import TableLayout

_CALLS = ("/web/dataset/call_kw", "/web/dataset/call_button")
_HOP_HEADERS = ("connection", "keep-alive", "transfer-encoding", "content-length", "expect")
_LARGEST_BODY = 128 * 2**20
# What logging in and looking at pages writes.
_PAGE_TABLES = ("discuss_", "ir_", "mail_", "res_users", "web_", "onboarding_", "res_groups")


def is_persons_work(change: Change, schema: TableLayout) -> bool:
    """Whether a change is the person's work, and not one that the pages make by themselves."""
    # A first login gives the account's contact the browser's time zone.
    is_staff = change.table == "res_partner" and change.key["id"] in schema["staff"]
    return not is_staff and not change.table.startswith(_PAGE_TABLES)


def login_lines(login: WebLogin, facts: Facts) -> list[str]:
    lines = [f"  Web pages: {login.url}", f"  Login:     {login.username}"]
    lines.append(f"  Password:  {login.password}")
    if facts.versions.get("runtime") == "local":
        advice = "the pages need Debian's packages: see docs/reference/runtimes.md."
        lines.append(f"  Without Docker, {advice}")
    return lines


@asynccontextmanager
async def recording_proxy(odoo_url: str, call_log: CallLog) -> AsyncIterator[str]:
    """Run the proxy on loopback, and yield its address. Leaving waits for open requests."""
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
    client: ClientSession, url: str, log: CallLog, request: web.Request
) -> web.Response:
    """Forward one request to Odoo, and log it first if it is a call."""
    if "upgrade" in request.headers:
        return web.Response(status=501, text="Live chat is off while recording.")
    body = await request.read()
    call = _parse_call(body) if request.path.startswith(_CALLS) else None
    # The browser's own Host goes along, so Odoo's redirects lead back here.
    headers, url = _to_forward(request.headers), url + request.rel_url.raw_path_qs
    send = partial(client.request, request.method, url, headers=headers, allow_redirects=False)
    try:
        logging = log.logging_call(LoggedCall(call=call, web=True)) if call else nullcontext()
        async with logging, send(data=body or None) as reply:
            content = await reply.read()
    except (ClientError, DiskError) as error:
        return web.Response(status=502, text=str(error))
    return web.Response(status=reply.status, headers=_to_forward(reply.headers), body=content)


def _to_forward(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in _HOP_HEADERS]


def _parse_call(body: bytes) -> Call | None:
    try:
        params = json.loads(body)["params"]
        return Call(**{name: params[name] for name in ("model", "method", "args", "kwargs")})
    except (ValueError, LookupError, TypeError):
        return None
