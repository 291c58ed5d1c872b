"""A benchmark on the ERP in memory, and agents for it: whole runs in a fraction of a second."""

import asyncio

from erp_harness import BaseBenchmark, Call, CheckResult, ERPProblem, Finding, MockERPClient, Stop


class Shop(BaseBenchmark):
    name = "shop"
    size = 3

    def memory(self):
        erp = MockERPClient()
        erp.entities = {
            f"order:{n}": {"name": f"TEST_{n}", "state": "draft"} for n in range(1, self.size + 2)
        }
        return erp

    def _load_problems(self):
        return [
            ERPProblem(
                problem_id=f"confirm_{n}",
                statement=f"Confirm order TEST_{n}.",
                family=f"family_{n % 2}",
                entity_type="order",
                entity_id=n,
                expected_changes={"state": "confirmed"},
                solutions=[
                    [
                        {"find": "order", "where": {"name": f"TEST_{n}"}, "as": "order"},
                        {"write": "$order", "values": {"state": "confirmed"}},
                    ]
                ],
            )
            for n in range(1, self.size + 1)
        ]


class Doubting:
    async def observe(self, reader):
        return None

    def judge(self, before, after, evidence):
        doubts = [Finding(text="The note differs. Allow it.", brief="The note differs")]
        return CheckResult(name="notes", passed=True, doubts=doubts)


class DoubtfulShop(Shop):
    """Every trial of the first problem has a doubt."""

    def _load_problems(self):
        problems = super()._load_problems()
        problems[0].checks = [Doubting()]
        return problems


def write(order, **values):
    return Call(model="order", method="write", args=[[order], values])


class Confirmer:
    """Does the work, after whatever `before` does."""

    def __init__(self, before=None):
        self._before = before

    async def run(self, view):
        if self._before:
            await self._before(view)
        await view.step(write(view.config["record_id"], state="confirmed"))
        return Stop()


def slow():
    return Confirmer(lambda view: asyncio.sleep(0.05))


def uneven():
    """Fails the second problem on odd trials."""

    async def slip(view):
        if view.problem_id == "confirm_2" and view.trial % 2:
            await view.step(write(1, name="overwritten"))

    return Confirmer(slip)
