"""Checks at start-up that a server's clocks and database role are as the harness needs them."""

from datetime import datetime, timedelta

import structlog

from erp_harness.core.calls import Call
from erp_harness.core.errors import MachineError
from erp_harness.erps.odoo.client.connection import OdooConnection
from erp_harness.erps.odoo.server.database import ODOO_ROLE
from erp_harness.erps.odoo.server.server import Server
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.instances.postgres.clock import Clock
from erp_harness.instances.postgres.cluster import Cluster

log = structlog.get_logger()

_FACTS = """
    SELECT now(), (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) AS superuser,
        split_part(current_setting('server_version'), ' ', 1) AS postgres,
        (SELECT latest_version FROM ir_module_module WHERE name = 'base') AS base,
        EXISTS (SELECT FROM ir_module_module WHERE name = 'web_enterprise' AND state = 'installed')
            AS enterprise
"""
# The default of this field is the time on Odoo's own clock, and asking for it writes nothing.
_TIME = Call(model="ir.cron", method="default_get", args=[["nextcall"]])
# An engine's virtual machine can lag a little behind the harness's.
_TOLERANCE = timedelta(minutes=10)


async def self_test(server: Server, cluster: Cluster, clock: Clock) -> dict[str, str]:
    """Check a new server, and return its versions of Odoo and Postgres. Odoo loads its database."""
    async with cluster.connect(server.database, ODOO_ROLE) as connection:
        [facts] = await connection.fetch(_FACTS)
    if facts["superuser"]:
        raise MachineError("Odoo's database role is a superuser, so it could alter the undo log.")
    _require_on_time("Postgres", facts["now"], clock)
    _require_on_time("Odoo", await _odoo_time(server), clock)
    series = ".".join(facts["base"].split(".")[:2])
    odoo = f"{series} {'Enterprise' if facts['enterprise'] else 'Community'}"
    if series != ODOO_19.series or facts["enterprise"]:
        log.warning(
            f"only Odoo {ODOO_19.series} Community was tried; audit your problems", found=odoo
        )
    return {"odoo": odoo, "postgres": facts["postgres"]}


async def _odoo_time(server: Server) -> datetime:
    connection, admin = OdooConnection(server.url, server.database), server.accounts["admin"]
    try:
        reply = await connection.send(_TIME, admin.uid, admin.key)
    finally:
        await connection.aclose()
    if reply.error:
        raise MachineError(f"Odoo refused its first call: {reply.error.message}")
    return datetime.fromisoformat(f"{reply.value['nextcall']}Z")


def _require_on_time(name: str, shown: datetime, clock: Clock) -> None:
    if abs(shown - clock.now()) > _TOLERANCE:
        raise MachineError(
            f"{name}'s clock shows {shown:%F %R} and should show {clock.now():%F %R} UTC. "
            "Check that the Docker engine's machine has the right time."
        )
