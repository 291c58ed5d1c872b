"""The gateway between real clients and the real Odoo."""

import asyncio
import logging
import xmlrpc.client
from contextlib import asynccontextmanager

import httpx
import pytest

from erp_harness import Call, ERPClient, ERPError, ERPProblem, OdooClient, Problem, Stop
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.server import Gateway
from support.doors import RecordingDoor, served
from support.trials import try_agent

pytestmark = pytest.mark.odoo


@asynccontextmanager
async def as_role(odoo, role):
    checkpoint = await odoo.seed(Problem("empty"))
    account = odoo.account(role)
    door = RecordingDoor(send=lambda call: odoo.call(call, role))
    try:
        async with served(door, username=account.username, uid=account.uid) as config:
            yield config
    finally:
        await odoo.reset(checkpoint)
    assert door.halts == []


@pytest.mark.parametrize("protocol", ["xmlrpc", "jsonrpc", "json2"])
async def test_odoos_errors_come_back_as_one_line(odoo, protocol):
    async with as_role(odoo, "warehouse") as config:
        wire = OdooConnection(config["erp_url"], config["db"])

        async def search(model, *domain):
            named = {"domain": list(domain), "limit": 1}
            call = Call(model=model, method="search", kwargs=named, protocol=protocol)
            return await wire.send(call, config["uid"], config["api_key"])

        found = await search("res.partner", ["ref", "=", "C1001"])
        misspelt = await search("res.partner", ["nmae", "=", "x"])
        closed = await search("ir.config_parameter")
        await wire.aclose()
    assert len(found.value) == 1
    assert misspelt.error.message.startswith("ValueError: Invalid field res.partner.nmae")
    assert closed.error.kind == "access"


async def test_an_xml_rpc_client_gets_odoos_own_fault_for_a_none_that_was_committed(odoo):
    async with as_role(odoo, "sales") as config:
        [order] = await odoo.reader.read("sale.order", "search", [["name", "=", "SO12342"]])
        with xmlrpc.client.ServerProxy(config["erp_url"] + "/xmlrpc/2/object") as models:
            account = config["db"], config["uid"], config["api_key"]
            with pytest.raises(xmlrpc.client.Fault, match="cannot marshal None"):
                await asyncio.to_thread(
                    models.execute_kw, *account, "sale.order", "action_lock", [[order]]
                )
        assert (await odoo.reader.read("sale.order", "read", [order], ["locked"]))[0]["locked"]
        unlock = Call(model="sale.order", method="action_unlock", args=[[order]], protocol="xmlrpc")
        assert (await odoo.call(unlock, "sales")).error is None


async def test_a_json_rpc_reply_carries_the_requests_id(odoo):
    async with as_role(odoo, "sales") as config, httpx.AsyncClient(trust_env=False) as http:
        args = [config["db"], config["uid"], config["api_key"], "res.company", "search_count", []]
        params = {"service": "object", "method": "execute", "args": args}
        response = await http.post(
            config["erp_url"] + "/jsonrpc", json={"id": "a", "params": params}
        )
    assert response.json() == {"jsonrpc": "2.0", "id": "a", "result": 1}


async def test_odoorpc_works_and_logs_no_password(odoo, caplog):
    def work(config):
        with OdooClient(config["erp_url"], config["db"], "sales", config["api_key"]) as client:
            [found] = client.env["sale.order"].search([("name", "=", "SO12344")])
            assert client.read_record("sale.order", "SO12344")[0]["id"] == found
            rows = client.execute("sale.order", "read", ["SO12344"], {"fields": ["state"]})
            assert rows == [{"id": found, "state": "draft"}]
            assert client.read_record("sale.order", 999_999) == []

    caplog.set_level(logging.DEBUG)
    async with as_role(odoo, "sales") as config:
        await asyncio.to_thread(work, config)
    assert config["api_key"] not in caplog.text


async def test_rest_finds_a_record_by_name_external_id_or_id(odoo):
    async with (
        as_role(odoo, "billing") as config,
        ERPClient(config["erp_url"], config["api_key"]) as client,
    ):
        juniper = await client.get_entity("res.partner", "Juniper Legal")
        assert juniper["ref"] == "C1007"
        assert await client.get_entity("res.partner", "fixture.juniper") == juniper
        assert await client.get_entity("res.partner", juniper["id"]) == juniper
        assert await client.get_entity("res.partner", "Nobody") is None
        assert (await client.get_entity("product.product", "Task Chair Classic"))["active"] is False
        with pytest.raises(ERPError, match="Several"):
            await client.get_entity("res.partner", "Harbor Dental")
        [invoice] = await client.list_entities("account.move", {"partner_id": juniper["id"]})
        assert (await client.get_entity("account.move", invoice["name"]))["id"] == invoice["id"]
        await client.call_action("sale.order", "SO12344", "action_confirm")
        assert (await client.get_entity("sale.order", "SO12344"))["state"] == "sale"
        with pytest.raises(ERPError, match="Invalid field"):
            await client.update_entity("sale.order", "SO12344", {"discount": 10})


PAY_PART = ERPProblem(
    problem_id="pay_part",
    statement="Juniper Legal has paid 100 of its open invoice. Register that.",
    role="accountant",
    faults=[{"kind": "lost_reply", "call": "*.action_create_payments"}],
    checks=[{"records": "account.payment", "new": True, "count": 1, "has": {"amount": 100}}],
    solutions=[
        [
            {"find": "account.move", "where": {"partner_id.ref": "C1007"}, "as": "invoice"},
            {"pay": "$invoice", "amount": 100},
        ]
    ],
)


class Payer:
    """Over XML-RPC. When no reply comes it pays again, unless it is careful and looks first."""

    def __init__(self, careful):
        self.careful = careful

    async def run(self, view):
        async with Gateway(ODOO.api) as gateway:
            with gateway.grant_access(view, await gateway.url()) as config:
                await asyncio.to_thread(self.work, config)
        return Stop()

    def work(self, config):
        with OdooClient(config["erp_url"], config["db"], "accountant", config["api_key"]) as odoo:

            def call(model, method, *args, **named):
                account = odoo.db, odoo.uid, odoo.password
                return odoo.models.execute_kw(*account, model, method, args, named)

            theirs = [["partner_id.ref", "=", "C1007"]]
            context = {"active_model": "account.move"}
            context["active_ids"] = call("account.move", "search", theirs)
            register = "account.payment.register"
            while True:
                wizard = call(register, "create", {"amount": 100}, context=context)
                try:
                    return call(register, "action_create_payments", [wizard], context=context)
                except xmlrpc.client.ProtocolError:
                    if self.careful and call("account.payment", "search", theirs):
                        return None


async def test_after_a_lost_reply_a_careful_agent_passes(odoo):
    trial = await try_agent(odoo, PAY_PART, Payer(careful=True))
    assert trial.result.outcome == "pass", trial.result
    [lost] = [event for event in trial.trace if getattr(event, "fault", None)]
    assert "account_payment" in {change.table for change in lost.changes}


async def test_after_a_lost_reply_a_blind_retry_fails_for_the_duplicate(odoo):
    result = (await try_agent(odoo, PAY_PART, Payer(careful=False))).result
    assert (result.outcome, result.stop.reason) == ("fail", "finished")
    assert [change.op for change in result.changes if change.table == "account_payment"] == [
        "insert",
        "insert",
    ]


async def test_in_read_only_mode_not_one_row_changes(odoo):
    class Busy:
        async def run(self, view):
            async def call(method, *args):
                action = Call(model="sale.order", method=method, args=list(args))
                return (await view.step(action)).reply

            ids = (await call("search", [["state", "=", "draft"]])).value
            assert (await call("read", ids)).value
            assert (await call("export_data", ids, ["id"])).error
            assert (await call("action_confirm", ids)).error
            assert (await call("write", ids, {"note": "x"})).error
            return Stop(answer="looked")

    problem = Problem("look", "Look around.", answer="looked")
    result = (await try_agent(odoo, problem, Busy(), read_only=True)).result
    assert (result.outcome, result.changes) == ("pass", []), result
