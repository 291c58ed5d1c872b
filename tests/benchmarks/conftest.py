import pytest

from erp_harness.erps.odoo.source import odoo_source


@pytest.fixture(scope="module")
async def company(runtime_options):
    """An instance of the company of `operations`. The first use builds it."""
    instance = await (await odoo_source(runtime_options, "operations")).open()
    yield instance
    await instance.close()
