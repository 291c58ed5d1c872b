"""The `Erp` record for Odoo."""

from pathlib import Path

from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.erp import Erp, RightsRules, SandboxAccess, ServerFactory
from erp_harness.erps.odoo.api.routes import ODOO_API
from erp_harness.erps.odoo.audit_rules import ODOO_AUDIT
from erp_harness.erps.odoo.grading.rules import ODOO_RULES
from erp_harness.erps.odoo.problems.fixture import FixtureFile, fixture_names
from erp_harness.erps.odoo.problems.seeding import odoo_seed_steps
from erp_harness.erps.odoo.problems.validation import validate
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.rights.confinement import Confinement
from erp_harness.erps.odoo.rights.reading import read_groups
from erp_harness.instances.instance import InstanceSource


async def _load_source(options: RuntimeOptions, fixture: str) -> InstanceSource:
    from erp_harness.erps.odoo.source import odoo_source  # Imports Docker's SDK.

    return await odoo_source(options, fixture)


async def _series(options: RuntimeOptions, fixture: str) -> str:
    from erp_harness.erps.odoo.choosing import version_to_start  # Imports Docker's SDK.

    return (await version_to_start(options, fixture)).series


def _load_sandbox() -> SandboxAccess:
    from erp_harness.erps.odoo.sandbox.access import OdooSandbox

    return OdooSandbox()


ODOO = Erp(
    name="odoo",
    server=ServerFactory(
        _load_source,
        fixture_names,
        FixtureFile,
        Path(__file__).parent / "problems" / "starter",
        _series,
    ),
    api=ODOO_API,
    verbs=ODOO_VERBS,
    rules=ODOO_RULES,
    sandbox=_load_sandbox,
    seed_steps=odoo_seed_steps,
    validate=validate,
    audit=ODOO_AUDIT,
    rights=RightsRules(read_groups, Confinement.of),
    example_model="sale.order",
)
