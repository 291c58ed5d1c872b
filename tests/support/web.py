"""Graded trials whose agent is a client of Odoo's web routes."""

import re

import httpx

from erp_harness import ERPProblem, Stop
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.trace import CallEvent
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.extensions import default_extensions
from erp_harness.gateway.server import Gateway
from erp_harness.models.run_models import RunModels
from support.trials import try_agent

PHONE = "+1 555 0100"


def phone_problem(**more):
    juniper = {"find": "res.partner", "where": {"ref": "C1007"}, "as": "juniper"}
    return ERPProblem(
        problem_id="phone",
        statement=f"Change Juniper Legal's phone number to {PHONE}.",
        role=more.pop("role", "sales"),
        checks=[{"records": "res.partner", "where": {"ref": "C1007"}, "has": {"phone": PHONE}}],
        solutions=[[juniper, {"write": "$juniper", "values": {"phone": PHONE}}]],
        **more,
    )


class Web(httpx.AsyncClient):
    """A client of the web routes, as a script would write one."""

    def __init__(self, config):
        super().__init__(base_url=config["erp_url"], trust_env=False, timeout=300)
        self.config = config

    async def rpc(self, path, **params):
        return (await self.post(path, json={"id": 7, "params": params})).json()

    async def call(self, model, method, *args, route="call_kw", **kwargs):
        path = f"/web/dataset/{route}/{model}/{method}"
        return await self.rpc(path, model=model, method=method, args=args, kwargs=kwargs)

    async def find(self, model, field, value):
        return (await self.call(model, "search", [[field, "=", value]]))["result"]

    async def save_phone(self):
        juniper = await self.find("res.partner", "ref", "C1007")
        return await self.call("res.partner", "web_save", juniper, {"phone": PHONE}, {})

    async def csrf(self):
        return re.search(r'csrf_token: "(\w+)"', (await self.get("/odoo")).text)[1]


async def trial(odoo, work, problem=None, **options):
    """Run `work` with a client that has opened `web_url`. Return the trial and its calls."""
    failures = []

    class Agent:
        async def run(self, view):
            async with Gateway(ODOO.api, default_extensions(RunModels(ModelOptions()))) as gateway:
                with gateway.grant_access(view, await gateway.url()) as config:
                    async with Web(config) as web:
                        await web.get(config["web_url"])
                        try:
                            await work(web)
                        except Exception as error:
                            failures.append(error)
            return Stop()

    done = await try_agent(odoo, problem or phone_problem(), Agent(), **options)
    if failures:
        raise failures[0]
    return done, [event for event in done.trace if isinstance(event, CallEvent)]


def failed(done):
    """Return the findings of each check that failed, by its name."""
    checks = [check for check in done.result.checks if not check.passed]
    return {check.name: [finding.text for finding in check.findings] for check in checks}
