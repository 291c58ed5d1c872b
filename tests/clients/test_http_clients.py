import asyncio
import gzip
import xmlrpc.client
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from erp_harness import BadInput, ERPClient, ERPError, MockERPClient, OdooClient
from erp_harness.core.calls import Call, CallError, Reply
from erp_harness.core.errors import InstanceLost
from erp_harness.core.retry_after import retry_after
from erp_harness.erps.generic import http as http_clients
from erp_harness.erps.generic.entity_calls import serve
from erp_harness.erps.odoo.client.codec import from_fault
from erp_harness.erps.odoo.client.connection import OdooConnection
from support.doors import RecordingDoor, served


@asynccontextmanager
async def scripted(*statuses):
    """Answers with each status in turn, then with 200. "drop" closes the connection."""
    seen, script = [], list(statuses)

    async def handle(request):
        seen.append((request.raw_path, request.transport.get_extra_info("peername")))
        status = script.pop(0) if script else 200
        if status == "drop":
            request.transport.abort()
            status = 200
        return web.json_response({"id": 1}, status=status, headers={"Retry-After": "0"})

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    async with TestServer(app) as server, ERPClient(str(server.make_url("")), "key") as client:
        yield client, seen


async def test_a_read_is_retried_until_it_succeeds():
    async with scripted(429, 503, "drop") as (client, seen):
        assert await client.get_entity("order", 1) == {"id": 1}
    assert len(seen) == 4


async def test_a_read_is_given_up_in_the_end():
    async with scripted(*[429] * 20) as (client, seen):
        with pytest.raises(ERPError, match="GET /api/order/1: HTTP 429"):
            await client.get_entity("order", 1)
    assert len(seen) == http_clients.ATTEMPTS


@pytest.mark.parametrize("failure", [429, 500, 503, 504, "drop"])
async def test_a_write_is_sent_once_whatever_comes_back(failure):
    async with scripted(failure) as (client, seen):
        with pytest.raises(ERPError):
            await client.update_entity("order", 1, {"state": "paid"})
    assert len(seen) == 1


async def test_requests_share_a_connection_and_ids_stay_inside_their_path():
    async with scripted() as (client, seen):
        await client.get_entity("invoice", "INV/2026/1?x#y")
        await client.get_entity("invoice", 2)
        with pytest.raises(BadInput):
            await client.delete_entity("invoice", "..")
    assert seen[0][0] == "/api/invoice/INV%2F2026%2F1%3Fx%23y"
    assert seen[0][1] == seen[1][1]


async def test_the_wire_takes_a_broken_connection_for_a_lost_instance():
    async with scripted("drop") as (client, seen):
        wire = OdooConnection(client.url, "erp")
        with pytest.raises(InstanceLost, match=r"order\.write"):
            await wire.send(Call(model="order", method="write"), 2, "key")
        outside = await wire.send(Call(model="..", method="x", protocol="json2"), 2, "key")
        await wire.aclose()
    assert outside.error.kind == "user"
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("2", 2), ("-1", 0), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("inf", None)],
)
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert retry_after(header) == seconds


def test_a_traceback_becomes_its_last_exception():
    text = (
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nKeyError: 1\n\n'
        'Traceback (most recent call last):\n  File "b.py", line 2, in g\n    run()\n    ^^^^^\n'
        "psycopg2.errors.DataError: bad input\nLINE 1: SELECT\n"
    )
    error = from_fault(xmlrpc.client.Fault(1, text))
    assert error.message == "DataError: bad input LINE 1: SELECT"


async def test_entities_are_created_listed_changed_and_deleted_through_the_gateway():
    erp = MockERPClient()
    erp.entities = {f"item:{n}": {"name": f"N/{n}", "even": n % 2 == 0} for n in range(1, 451)}
    erp.entities["order:SO1"] = {"state": "draft"}
    door = RecordingDoor(send=lambda call: serve(erp, call))
    async with served(door) as config, ERPClient(config["erp_url"], config["api_key"]) as client:
        assert len(await client.list_entities("item")) == 450
        assert len(await client.list_entities("item", {"even": False})) == 225
        assert (await client.create_entity("item", {"name": "N/7"}))["id"] == 451
        with pytest.raises(ERPError, match=r"Several item records .*\[7, 451\]"):
            await client.get_entity("item", "N/7")
        await client.delete_entity("item", "N/8")
        assert await client.get_entity("item", 8) is None
        await client.update_entity("order", "SO1", {"state": "sent"})
    assert erp.entities["order:SO1"] == {"state": "sent"}


async def test_the_odoo_client_repeats_reads_and_never_writes():
    async def every_other_one_fails(call):
        if len(door.calls) % 2:
            return Reply(error=CallError(kind="unavailable", message="Busy.", retry_after=0))
        return Reply([1])

    def work(config):
        with pytest.raises(BadInput, match="refused 'agent'"):
            OdooClient(config["erp_url"], "erp", "agent", "wrong")
        with OdooClient(config["erp_url"], "erp", "agent", config["api_key"]) as client:
            assert client.execute("order", "search", []) == [1]
            with pytest.raises(ERPError):
                client.execute("order", "write", [1], {"note": "x"})

    door = RecordingDoor(send=every_other_one_fails)
    async with served(door) as config:
        await asyncio.to_thread(work, config)
    assert [call.method for call in door.calls] == ["search", "search", "write"]


@pytest.mark.parametrize("packed", [False, True])
async def test_a_reply_past_the_limit_is_an_error_that_says_what_to_do(packed):
    body = b" " * (65 << 20) + b"{}"
    body = gzip.compress(body, 1) if packed else body

    async def handle(request):
        return web.Response(body=body, headers={"Content-Encoding": "gzip"} if packed else {})

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    async with TestServer(app) as server, ERPClient(str(server.make_url("")), "key") as client:
        with pytest.raises(ERPError, match="over 64 MiB"):
            await client.update_entity("order", 1, {})
        wire = OdooConnection(str(server.make_url("")), "erp")
        reply = await wire.send(Call(model="ir.attachment", method="search_read"), 2, "key")
        await wire.aclose()
    assert "Ask for fewer records" in reply.error.message
