import pytest, time
from dataclasses import replace
from erp_harness.erps.odoo.source import odoo_source
from support.grading import faults, graded
from support.operations import Operations
from support.procurement import *
pytestmark = [pytest.mark.odoo, pytest.mark.long, pytest.mark.timeout(7200)]
@pytest.fixture(scope="module")
async def company(runtime_options):
    instance = await (await odoo_source(runtime_options, "operations")).open()
    yield instance
    await instance.close()
async def test_ref(company):
    p = replace(family.posed(story_of(1), "hard"), problem_id="x")
    t=time.time()
    r = await graded(company, p, p.solutions[0], benchmark_class=Operations)
    print(time.time()-t, r.decisions)
    assert (faults(r), r.outcome) == ([], "pass")
