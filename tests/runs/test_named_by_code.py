"""With no solution and no named record, the benchmark's code tells what may change."""

import pytest

from erp_harness import BaseBenchmark, Call, CheckResult, ERPClient, MockERPClient, Problem, main
from erp_harness.core.errors import CannotJudge
from erp_harness.erps.generic.memory_instance import MemoryInstance
from support.grading import Acting, faults
from support.shop import Shop, write
from support.trials import try_agent

CONFIRM = write(1, state="confirmed")


def delete(*ids, model="order"):
    return Call(model=model, method="unlink", args=[list(ids)])


def scorer(read, direct=False, prepare=None):
    class Scored(Shop):
        def __init__(self, erp_url="", api_key="", **kwargs):
            super().__init__(**kwargs)
            self.erp_client = MockERPClient() if direct else ERPClient(erp_url, api_key)

        def _load_problems(self):
            return [Problem("unnamed", "Do the work.")]

        async def setup_problem(self, problem, *_):
            if prepare:
                await prepare(self.erp_client)

        async def score_problem(self, problem, *_):
            await read(self.erp_client)
            return 1.0

    return Scored


Listing = scorer(lambda erp: erp.list_entities("order"))


def vandal():
    return Acting(delete(2, 3))


async def trial_of(benchmark, *calls, instance=None, **more):
    instance = instance or MemoryInstance(Shop().memory)
    problem = Problem("unnamed", "Do the work.", **more)
    return await try_agent(instance, problem, Acting(*calls), benchmark_class=benchmark)


@pytest.mark.parametrize(
    "benchmark",
    [
        scorer(lambda erp: erp.get_entity("order", 1)),
        scorer(lambda erp: erp.get_entity("order", "TEST_1")),
        scorer(lambda erp: erp.get_entity("order", 1), direct=True),
        scorer(lambda erp: erp.list_entities("order", {"state": "confirmed"})),
        scorer(lambda erp: erp.list_entities("order", {"state": "confirmed"}), direct=True),
    ],
)
async def test_a_record_that_the_scorer_reads_singly_may_change_and_no_other(benchmark):
    assert faults((await trial_of(benchmark, CONFIRM)).result) == []
    result = (await trial_of(benchmark, CONFIRM, delete(2, 3, 4))).result
    assert (result.outcome, result.damaged, len(faults(result))) == ("fail", True, 3)


async def test_a_record_that_the_scorer_seeks_in_vain_may_have_been_deleted():
    benchmark = scorer(lambda erp: erp.get_entity("order", "TEST_2"))
    assert faults((await trial_of(benchmark, delete(2))).result) == []
    assert faults((await trial_of(benchmark, delete(2, 3))).result) == [
        'order "TEST_3": deleted, by call 1'
    ]


@pytest.mark.parametrize("direct", [False, True])
async def test_a_record_that_the_set_up_creates_may_change(direct):
    benchmark = scorer(
        lambda erp: erp.list_entities("order"),
        direct,
        prepare=lambda erp: erp.create_entity("order", {"name": "TEST_NEW"}),
    )
    assert faults((await trial_of(benchmark, write(5, state="confirmed"))).result) == []
    assert (await trial_of(benchmark, CONFIRM)).result.damaged


async def test_a_check_in_python_names_what_it_reads_singly():
    class Confirmed:
        async def observe(self, reader):
            return await reader.read("order", "read", [1])

        def judge(self, before, after, evidence):
            return CheckResult(name="confirmed", passed=after[0]["state"] == "confirmed")

    assert faults((await trial_of(BaseBenchmark, CONFIRM, checks=[Confirmed()])).result) == []
    assert (await trial_of(BaseBenchmark, CONFIRM, delete(2), checks=[Confirmed()])).result.damaged


async def test_a_listing_names_nothing_so_a_change_cannot_be_judged():
    assert (await trial_of(Listing)).result.outcome == "pass"
    assert isinstance((await trial_of(Listing, delete(2))).failure, CannotJudge)
    assert (await trial_of(Listing, delete(2), footprint={"allow": []})).result.damaged


def test_such_a_run_stops_with_the_line_to_add(workplace, capsys):
    here = f"{__file__}:"
    assert main(["run", f"{here}Listing", "--agent", f"{here}vandal", "--out", "run"]) == 2
    assert capsys.readouterr().err.count('footprint={"allow": [{"model": "order"') == 1


@pytest.mark.odoo
async def test_on_odoo_the_work_on_a_record_that_is_read_singly_has_its_side_effects(odoo):
    benchmark = scorer(lambda erp: erp.get_entity("sale.order", "SO12344"))
    await odoo.seed(Problem())
    names = [["name", "in", ["SO12344", "SO12345"]]]
    ours, other = await odoo.reader.read("sale.order", "search", names, order="name")
    confirm = Call(model="sale.order", method="action_confirm", args=[[ours]])
    assert faults((await trial_of(benchmark, confirm, instance=odoo)).result) == []
    trial = await trial_of(
        benchmark, confirm, delete(other, model="sale.order"), instance=odoo, role="admin"
    )
    assert any('"SO12345": deleted' in line for line in faults(trial.result))
