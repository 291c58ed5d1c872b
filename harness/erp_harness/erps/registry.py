"""Finds an ERP's record by its name. The generic ERPs get here what they borrow from Odoo."""

from dataclasses import replace
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points

from erp_harness.core.errors import BadInput
from erp_harness.erps.erp import AuditRules, Erp, SandboxAccess
from erp_harness.erps.generic.rest import ERPClient
from erp_harness.erps.odoo.api.tools import record_tools
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.tools.schema import INTEGER, TEXT, list_of
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.talk.work_so_far import TalkRules
from erp_harness.problems.steps import Verbs

GROUP = "erp_harness.erps"
_HOME = "erp_harness.erps.generic"
_BUILT_IN = {
    "rest": "rest:ERPClient",
    "sap": "odata:SAPClient",
    "dynamics": "odata:DynamicsClient",
    "oracle-fusion": "oracle:FusionClient",
    "oracle-ebs": "oracle:EBSClient",
}
DEFAULT_ERP = ODOO

# Other ERPs have GUIDs, hashes and numbers with leading zeros.
_ANY_IDS = list_of(TEXT, INTEGER)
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


def _generic_sandbox(client: type[ERPClient] | None = None) -> SandboxAccess:
    from erp_harness.erps.generic.access import ApiSandbox, SqlSandbox
    from erp_harness.erps.odoo.server.database import SECRET_TABLES

    return ApiSandbox(client) if client else SqlSandbox(SECRET_TABLES)  # It may be an Odoo's.


@cache
def find_erp(name: str) -> Erp:
    """Return the ERP of this name: a built-in one, or an entry point of `erp_harness.erps`."""
    for erp in (ODOO, IN_MEMORY, replace(IN_MEMORY, name="sql", sandbox=_generic_sandbox)):
        if erp.name == name:
            return erp
    return replace(IN_MEMORY, name=name, sandbox=partial(_generic_sandbox, client_class(name)))


def client_class(kind: str) -> type[ERPClient]:
    """Load the client class that --erp names: a built-in one, or another package's."""
    known = {point.name: point for point in entry_points(group=GROUP)}
    known |= {n: EntryPoint(n, f"{_HOME}.{place}", GROUP) for n, place in _BUILT_IN.items()}
    if kind not in known:
        raise BadInput(f'--erp: "{kind}" is none of odoo, sql, {", ".join(sorted(known))}.')
    try:
        found = known[kind].load()
    except Exception as error:
        raise BadInput(f"--erp {kind}: {known[kind].value} cannot be loaded: {error}") from error
    if not (isinstance(found, type) and issubclass(found, ERPClient)):
        raise BadInput(f"--erp {kind}: {known[kind].value} must be a subclass of ERPClient.")
    return found
