import asyncio
import json
import xmlrpc.client
from datetime import datetime

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.responses import JSONResponse

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import Call, CallError, HttpReply, HttpRequest, Reply
from erp_harness.core.errors import InstanceLost
from erp_harness.erps.odoo.client import codec, xml_rpc
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.bodies import MAX_BYTES
from erp_harness.gateway.extension import Extension
from erp_harness.gateway.server import Gateway
from support.doors import RecordingDoor, served

PROTOCOLS = ["xmlrpc", "jsonrpc", "json2"]


@pytest.fixture(scope="module")
async def http():
    async with httpx.AsyncClient(trust_env=False) as client:
        yield client


def bearer(config):
    return {"Authorization": f"Bearer {config['api_key']}"}


async def send(config, call, **changed):
    config = config | changed
    wire = OdooConnection(config["erp_url"], config["db"])
    try:
        return await wire.send(call, config["uid"], config["api_key"])
    finally:
        await wire.aclose()


async def rpc(config, service, method, *args):
    with xmlrpc.client.ServerProxy(f"{config['erp_url']}/xmlrpc/2/{service}") as proxy:
        return await asyncio.to_thread(getattr(proxy, method), *args)


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_the_call_recorded_is_the_call_sent(protocol):
    named = {"vals": {"note": "a\r\n<b>&é", "big": 2**40, "none": None, "rate": 0.1}}
    call = Call(model="sale.order", method="write", kwargs=named, protocol=protocol)
    door = RecordingDoor(Reply([{"id": 1}]))
    async with served(door) as config:
        reply = await send(config, call)
    assert door.calls == [call]
    assert (reply.value, reply.error) == ([{"id": 1}], None)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("kind", ["user", "access", "server", "rate_limit", "unavailable", "lost"])
async def test_a_refusal_keeps_its_kind_in_every_protocol(protocol, kind):
    wait = 2 if kind == "rate_limit" else None
    door = RecordingDoor(Reply(error=CallError(kind=kind, message="No.", retry_after=wait)))
    async with served(door) as config:
        reply = await send(config, Call(model="m", method="write", protocol=protocol))
    assert (reply.error.kind, reply.error.retry_after) == (kind, wait)
    assert len(door.calls) == 1


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("wrong", [{"api_key": "guess"}, {"db": "postgres"}])
async def test_a_wrong_key_or_database_reaches_nothing(protocol, wrong):
    door = RecordingDoor()
    async with served(door) as config:
        reply = await send(config, Call(model="m", method="read", protocol=protocol), **wrong)
    assert reply.error
    assert door.calls == []


async def test_only_the_trials_own_account_logs_in():
    door = RecordingDoor()
    async with served(door, db="acme", username="sales", uid=7, erp_version="18.0") as config:
        key = config["api_key"]
        assert await rpc(config, "common", "authenticate", "acme", "sales", key, {}) == 7
        assert await rpc(config, "common", "login", "acme", "admin", key) is False
        assert await rpc(config, "common", "login", "acme", "admin", "admin") is False
        assert (await rpc(config, "common", "version"))["server_version_info"][0] == 18
        with pytest.raises(xmlrpc.client.Fault, match="Access Denied"):
            await rpc(config, "object", "execute_kw", "acme", 1, key, "res.users", "read", [[1]])
        assert await rpc(config, "db", "list") == ["acme"]
        assert await rpc(config, "db", "server_version") == "18.0"
        assert [await rpc(config, "db", "db_exist", db) for db in ("acme", "x")] == [True, False]
        with pytest.raises(xmlrpc.client.Fault, match="manager is closed"):
            await rpc(config, "db", "drop", "admin", "acme")
    assert door.calls == []


async def test_the_password_logs_in_but_is_no_bearer_token(http):
    async with served(RecordingDoor(), username="sales") as config:
        url, password = config["erp_url"], config["password"]
        assert await rpc(config, "common", "login", "erp", "sales", password) == config["uid"]
        form = {"login": "sales", "password": password, "csrf_token": codec.CSRF_TOKEN}
        assert (await http.post(f"{url}/web/login", data=form)).status_code == 303
        token = bearer({"api_key": password})
        assert (await http.post(f"{url}/json/2/m/f", headers=token)).status_code == 401


async def test_dates_and_bytes_are_recorded_as_odoo_reads_them():
    door = RecordingDoor()
    when = datetime.fromisoformat("2026-03-15 10:00:00")
    async with served(door) as config:
        await rpc(config, "object", "execute", "erp", 2, config["api_key"], "m", "f", when, b"hi")
    assert door.calls[0].args == ["2026-03-15 10:00:00", "aGk="]


async def test_without_pages_a_session_makes_calls_and_ends_with_its_trial(http):
    door, params = RecordingDoor(), {"model": "m", "method": "f", "args": [[1]], "kwargs": {}}

    async def post(path, **params):
        return (await http.post(url + path, json={"params": params})).json()

    async with Gateway(ODOO.api) as gateway:
        url = await gateway.url()
        with gateway.grant_access(AgentView("a", 0, "", door), url) as config:
            assert config["web_url"] is None
            account = {"db": "erp", "login": "agent"}
            assert "error" in await post("/web/session/authenticate", **account, password="x")
            info = await post("/web/session/authenticate", **account, password=config["api_key"])
            assert info["result"]["uid"] == config["uid"]
            assert (await post("/web/dataset/call_kw", **params))["result"] is True
            assert (await post("/web/dataset/call_button", **params))["result"] is False
            page = await http.get(url + "/odoo")
            assert (page.status_code, "call_kw" in page.json()["message"]) == (501, True)
        with gateway.grant_access(AgentView("b", 0, "", door), url):
            assert (await post("/web/dataset/call_kw", **params))["error"]["code"] == 100
    assert door.calls == [Call(**params)] * 2


@pytest.mark.parametrize("media", ["multipart/form-data", "multipart/form-data; boundary=b"])
async def test_a_malformed_form_is_refused_with_a_reason(http, media):
    async with served(RecordingDoor()) as config:
        url, headers = config["erp_url"] + "/web/login", {"content-type": media}
        response = await http.post(url, content=b"--b junk", headers=headers)
    assert (response.status_code, "form" in response.json()["message"]) == (400, True)


@pytest.mark.parametrize("path", ["/nothing", "/xmlrpc/2/a/b", "/json/2/a/b/c"])
async def test_an_unknown_route_is_answered_with_the_known_ones(http, path):
    async with served(RecordingDoor()) as config:
        response = await http.post(config["erp_url"] + path, headers=bearer(config))
    assert response.status_code == 404
    assert "/jsonrpc" in response.text


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("POST", "//json/2/m/f", 200),
        ("POST", "/json/2//f", 200),
        ("POST", "/json/2/m/f/", 200),
        ("GET", "/jsonrpc", 404),
        ("GET", "/api/", 404),
        ("DELETE", "/api/m/", 405),
    ],
)
async def test_slashes_and_methods_are_judged_with_a_message(http, method, path, status):
    async with served(RecordingDoor()) as config:
        response = await http.request(method, config["erp_url"] + path, headers=bearer(config))
    assert response.status_code == status
    assert response.json() is True if status == 200 else response.json()["message"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/json/2/m/f", b" " * (MAX_BYTES + 1), 413),
        ("/json/2/m/f", b'{"a":' + b"[" * 100 + b"]" * 100 + b"}", 400),
        ("/json/2/m/f", b"[" * 100_000, 400),
        ("/json/2/m/f", b'{"a": NaN}', 400),
        ("/json/2/m/f", b'{"\\ud800": 1}', 400),
        ("/json/2/m/f", b"[]", 400),
        ("/jsonrpc", b'{"params": []}', 400),
        ("/api/m", b"\xff", 400),
        ("/xmlrpc/2/object", b'<!DOCTYPE a [<!ENTITY b "c">]><methodCall/>', 400),
        ("/xmlrpc/2/object", b"<params><value><int>x</int></value></params>", 400),
    ],
    ids=range(10),
)
async def test_a_body_past_the_limits_is_refused_with_a_reason(http, path, body, status):
    door = RecordingDoor()
    async with served(door) as config:
        response = await http.post(config["erp_url"] + path, content=body, headers=bearer(config))
    assert response.status_code == status
    assert response.json()["message"]
    assert door.calls == door.halts == []


async def test_a_token_dies_with_its_trial_and_opens_no_other():
    first, second = RecordingDoor(), RecordingDoor()
    call = Call(model="m", method="read")
    async with Gateway(ODOO.api) as gateway:
        url = await gateway.url()
        with gateway.grant_access(AgentView("a", 0, "", first), url) as old:
            assert (await send(old, call)).error is None
        with gateway.grant_access(AgentView("b", 0, "", second), url):
            assert (await send(old, call)).error.kind == "access"
    assert (first.calls, second.calls) == ([call], [])


async def test_a_relay_needs_no_port():
    async with Gateway(ODOO.api) as gateway:
        reader, writer = await gateway.connect()
        writer.write(b"GET /web/version HTTP/1.1\r\nHost: erp\r\nConnection: close\r\n\r\n")
        response = await reader.read()
        writer.close()
    assert json.loads(response.partition(b"\r\n\r\n")[2])["version"] == "19.0"


@pytest.mark.parametrize("series", ["18.0", "19.0"])
async def test_the_server_version_leaves_out_the_edition_as_odoo_does(http, series):
    async with served(RecordingDoor(), erp_version=f"{series} Community") as config:
        version = await rpc(config, "common", "version")
        web = (await http.get(config["erp_url"] + "/web/version")).json()
    assert version["server_version"] == version["server_serie"] == web["version"] == series
    assert config["erp_version"] == f"{series} Community"


async def test_a_failure_of_ours_halts_the_trial_and_is_not_shown():
    lost = InstanceLost("postgres://secret")

    async def broken(call):
        raise lost

    door = RecordingDoor(send=broken)
    async with served(door) as config:
        reply = await send(config, Call(model="m", method="read"))
    assert door.halts == [lost]
    assert "secret" not in reply.error.message


class Echo(Extension):
    name = "echo"

    async def respond(self, view, request):
        return JSONResponse([view.problem_id, request.scope["path"], await request.json()])


async def test_an_extension_is_reached_with_the_token_only(http):
    door = RecordingDoor()
    async with served(door, [Echo()]) as config:
        plain = config["erp_url"] + "/echo"
        assert (await http.post(config["echo_url"] + "/a", json=1)).json() == ["test", "/a", 1]
        assert (await http.post(plain, json=2, headers=bearer(config))).json() == ["test", "/", 2]
        assert (await http.post(plain, json=3)).status_code == 401
        assert door.halts == []
        assert (await http.post(config["echo_url"], content=b"{")).status_code == 500
    assert len(door.halts) == 1


text = st.text(st.characters(min_codepoint=32, max_codepoint=0xD7FF) | st.sampled_from("\r\n\t"))
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(values)
def test_any_json_value_survives_xml_rpc(value):
    assert xml_rpc.load(xml_rpc.dump_request("f", [value])) == ([value], "f")


@pytest.mark.parametrize(
    ("status", "page", "reason"),
    [
        (400, "<h1>Bad Request</h1>\n<p>Session expired (invalid CSRF token)</p>", "invalid CSRF"),
        (
            500,
            "<p>{&#34;message&#34;: &#34;Odoo Server Error&#34;, &#34;data&#34;:"
            " {&#34;message&#34;: &#34;You may not export.&#34;}}</p>",
            "HTTP 500. You may not export.",
        ),
    ],
)
def test_the_trace_keeps_the_reason_on_an_error_page(status, page, reason):
    call = Call(method="POST /x", protocol="http", request=HttpRequest(method="POST", target="/x"))
    reply = codec.decode(call, HttpReply(status, page.encode(), {"content-type": "text/html"}))
    assert reason in reply.error.message
