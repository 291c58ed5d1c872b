"""Odoo's client libraries and MCP servers, unchanged, in graded trials on the real Odoo."""

import pytest

from erp_harness import ERPProblem
from support.web import PHONE

pytestmark = [pytest.mark.long, pytest.mark.odoo, pytest.mark.docker]


def problem(role):
    juniper = {"find": "res.partner", "where": {"ref": "C1007"}, "as": "juniper"}
    card = {"name": "card.bin", "res_model": "res.partner"}
    values = {**card, "res_id": "$juniper", "raw": "x" * 256}
    return ERPProblem(
        problem_id="card",
        statement=f"Change Juniper Legal's phone number to {PHONE}, and attach their card.",
        role=role,
        checks=[
            {"records": "res.partner", "where": {"ref": "C1007"}, "has": {"phone": PHONE}},
            {"records": "ir.attachment", "where": card, "has": {"file_size": 256}},
        ],
        solutions=[
            [
                juniper,
                {"write": "$juniper", "values": {"phone": PHONE}},
                {"create": "ir.attachment", "values": values},
            ]
        ],
    )


@pytest.mark.parametrize(
    ("client", "way", "protocol"),
    [
        ("odoo_client_lib", "default", "xmlrpc"),
        ("odoo_client_lib", "jsonrpc", "jsonrpc"),
        ("odoo_client_lib", "json2", "json2"),
        ("odoo_rpc_client", "default", "xmlrpc"),
        ("odoo_rpc_client", "json-rpc", "jsonrpc"),
        ("odooly", "default", "call_kw"),
        ("odooly", "key", "json2"),
        ("odooly", "no-database", "call_kw"),
        ("odooly", "jsonrpc", "jsonrpc"),
        ("odooly", "json2", "json2"),
        ("odoorpc", "default", "jsonrpc"),
        ("erppeek", "default", "xmlrpc"),
        ("aio_odoorpc", "default", "jsonrpc"),
        ("mcp_server_odoo", "default", "json2"),
        ("mcp_server_odoo", "password", "xmlrpc"),
        ("odoo_mcp", "default", "xmlrpc"),
        ("odoo_mcp", "json2", "json2"),
        ("odoo_mcp_multi", "default", "json2"),
    ],
)
async def test_a_client_of_odoo_passes(passes, client, way, protocol):
    # odoorpc's `browse` reads every field of a record, which Odoo allows only an administrator.
    trial = await passes(client, way, problem("admin" if client == "odoorpc" else "sales"))
    calls = [event.call for event in trial.trace if event.kind == "call"]
    assert [call.protocol for call in calls if call.name == "res.partner.write"] == [protocol]
