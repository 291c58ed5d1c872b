"""Attachments and the chatter, through the tools and within the role's rights."""

import json

import httpx
import pytest

from erp_harness import Problem, Stop, spreadsheet
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.plain_tools import ToolsExtension
from erp_harness.gateway.server import Gateway
from erp_harness.gateway.tools.toolbox import Toolbox
from support.trials import try_agent

pytestmark = pytest.mark.odoo

ADVICE = spreadsheet({"Advice": [["INV-7", {"value": 40, "comment": "less freight"}]]})


def note(record, body):
    given = {"body": body, "body_is_html": True, "subtype_xmlid": "mail.mt_note"}
    return {"call": record, "method": "message_post", "kwargs": given}


PROBLEM = Problem(
    "files",
    "Read.",
    "4711",
    role="sales",
    documents={"own.xlsx": ADVICE},
    setup=[
        {"attach": "$juniper", "name": "terms.pdf", "content": "We pay the\nfreight until March."},
        {"attach": "$juniper", "name": "advice.xlsx", "content": ADVICE},
        {"attach": "$quarry", "name": "rates.csv", "content": "freight;9\n" + "x;1\n" * 3000},
        {"attach": "$quarry", "name": "freight.bin", "content": bytes(9)},
        {"attach": "$open_purchase", "name": "secret.txt", "content": "freight", "as": "secret"},
        note("$juniper", "<p>Take 5% off.</p><p>Smith &amp; Sons agree.</p>"),
        note("$quarry", "Take 50 off."),
        note("$open_purchase", "Take 5% off the secret."),
    ],
)


class Reader:
    def __init__(self, odoo):
        self.odoo = odoo

    async def run(self, view):
        async with Gateway(ODOO.api, [ToolsExtension()]) as gateway:
            with gateway.grant_access(view, await gateway.url()) as config:
                async with httpx.AsyncClient(base_url=config["tools_url"], trust_env=False) as http:
                    self.http = http
                    await self.read()
        return Stop(answer="4711")

    async def tool(self, tool, **arguments):
        return (await self.http.post(tool, json=arguments)).json()["text"]

    async def rows(self, tool, **arguments):
        lines = (await self.tool(tool, **arguments)).splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]

    async def read(self):
        found = {row["name"]: row for row in await self.rows("search_attachments", query="FREIGHT")}
        assert list(found) == ["freight.bin", "rates.csv", "advice.xlsx", "terms.pdf"]
        assert found["terms.pdf"]["excerpt"] == "We pay the freight until March."
        [terms] = await self.rows("search_attachments", query='juniper "the freight"')
        model, key, _ = terms["on"]
        assert len(await self.rows("search_attachments", model=model, id=key)) == 2
        rows = '1: ["INV-7", 40]\nComment on B1: "less freight"'
        assert (await self.tool("read_attachment", id=found["advice.xlsx"]["id"])).endswith(rows)
        assert (await self.tool("read_document", name="own.xlsx")).endswith(rows)
        assert (await self.tool("read_attachment", id=found["rates.csv"]["id"])).count("x;") == 3000
        for key in (self.odoo.reader.records["secret"].id, found["freight.bin"]["id"], 10**6):
            assert (await self.tool("read_attachment", id=key)).startswith("Error: ")
        [message] = await self.rows("read_messages", query="5% &")
        assert message["text"] == "Take 5% off.\nSmith & Sons agree."
        assert len(await self.rows("read_messages", query="5%")) == 1
        assert len(await self.rows("read_messages", query="take off", model="res.partner")) == 2
        assert (await self.http.post("read_attachment", json={})).status_code == 400


async def test_create_takes_a_list(odoo):
    class Creator:
        async def run(self, view):
            given = {"model": "res.partner", "values": '[{"name": "Test A"}, {"name": "Test B"}]'}
            return Stop(answer=(await Toolbox(view).call("create", given)).text)

    checks = [{"records": "res.partner", "new": True, "count": 2}]
    result = (await try_agent(odoo, Problem("two", "Add.", checks=checks), Creator())).result
    assert (result.outcome, len(json.loads(result.answer)["ids"])) == ("pass", 2)


async def test_a_role_finds_and_reads_what_it_may_and_nothing_else(odoo):
    trial = await try_agent(odoo, PROBLEM, Reader(odoo))
    assert trial.result.outcome == "pass", trial.result.error
    assert {event.call.model for event in trial.trace} == {"ir.attachment", "mail.message"}
    assert not trial.result.changes
