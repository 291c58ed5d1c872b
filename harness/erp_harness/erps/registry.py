"""Finds an ERP's record by its name. The generic ERPs get here what they borrow from Odoo."""

from dataclasses import replace
from functools import cache, partial

from erp_harness.erps.erp import AuditRules, Erp
from erp_harness.erps.generic.client_classes import client_class
from erp_harness.erps.generic.rest import ERPClient
from erp_harness.erps.odoo.api.tools import record_tools
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.tools.schema import NUMBER, TEXT
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.talk.work_so_far import TalkRules
from erp_harness.instances.sandbox.access import SandboxAccess
from erp_harness.problems.steps import Verbs

DEFAULT_ERP = ODOO

# Other ERPs have GUIDs, hashes and numbers with leading zeros.
_ANY_IDS = {"type": "array", "items": {"anyOf": [TEXT, NUMBER]}}
_TALK = ODOO.rules.talk

IN_MEMORY = Erp(
    name="memory",
    server=None,
    api=replace(ODOO.api, tools=record_tools(_ANY_IDS, wizards={})),
    verbs=Verbs(),
    audit=AuditRules(names=ODOO.audit.names),
    # These parts of the guard on talk go by columns and words that other ERPs have too.
    rules=GradingRules(
        talk=TalkRules(
            wrong_figures=_TALK.wrong_figures, columns=_TALK.columns, was_true=_TALK.was_true
        )
    ),
)


def _sql_sandbox() -> SandboxAccess:
    from erp_harness.erps.generic.access import SqlSandbox
    from erp_harness.erps.odoo.server.database import SECRET_TABLES

    return SqlSandbox(SECRET_TABLES)  # The database may be an Odoo's.


def _api_sandbox(client: type[ERPClient]) -> SandboxAccess:
    from erp_harness.erps.generic.access import ApiSandbox

    return ApiSandbox(client)


@cache
def find_erp(name: str) -> Erp:
    """Return the ERP of this name: a built-in one, or an entry point of `erp_harness.erps`."""
    for erp in (ODOO, IN_MEMORY, replace(IN_MEMORY, name="sql", sandbox=_sql_sandbox)):
        if erp.name == name:
            return erp
    return replace(IN_MEMORY, name=name, sandbox=partial(_api_sandbox, client_class(name)))
