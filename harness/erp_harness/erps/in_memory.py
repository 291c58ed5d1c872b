"""Benchmarks that bring an ERP of their own, held in memory."""

from collections.abc import Callable
from dataclasses import dataclass

from erp_harness.core.errors import BadInput
from erp_harness.erps.generic.memory import MockERPClient
from erp_harness.erps.generic.memory_instance import MemoryInstance
from erp_harness.instances.instance import Instance
from erp_harness.problems.benchmark import BaseBenchmark


def has_memory_erp(benchmark: type[BaseBenchmark]) -> bool:
    return benchmark.memory is not BaseBenchmark.memory


@dataclass(frozen=True)
class MemorySource:
    make: Callable[[], object]

    def capacity(self) -> int:
        return 256

    async def open(self) -> Instance:
        return MemoryInstance(self.make)


def share_memory(benchmark: BaseBenchmark, instance: Instance) -> None:
    """Give a benchmark's hooks the agent's ERP, in place of a `MockERPClient` of their own."""
    for name, value in list(vars(benchmark).items()):
        if not isinstance(value, MockERPClient):
            continue
        if not isinstance(instance, MemoryInstance):
            raise BadInput(
                f"{type(benchmark).__name__}.{name} is a MockERPClient, but the agent would work "
                "on Odoo. To run in memory, add a method memory() that returns a new one."
            )
        setattr(benchmark, name, instance.client)
