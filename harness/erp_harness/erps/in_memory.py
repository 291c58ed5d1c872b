"""Benchmarks that bring an ERP of their own, held in memory."""

from erp_harness.core.errors import BadInput
from erp_harness.erps.generic.memory import MockERPClient
from erp_harness.erps.generic.memory_instance import MemoryInstance, MemorySource
from erp_harness.instances.instance import Instance, InstanceSource
from erp_harness.problems.benchmark import BaseBenchmark


def has_memory_erp(benchmark: type[BaseBenchmark]) -> bool:
    """Tell whether a benchmark defines `memory()`, and so runs on an ERP in memory."""
    return benchmark.memory is not BaseBenchmark.memory


def memory_source(benchmark: BaseBenchmark) -> InstanceSource:
    return MemorySource(benchmark.memory)


def share_memory(benchmark: BaseBenchmark, instance: Instance) -> None:
    """Replace a benchmark's own `MockERPClient` attributes by the instance's client.

    Its hooks then see the ERP that the agent works on.
    """
    for name, value in list(vars(benchmark).items()):
        if not isinstance(value, MockERPClient):
            continue
        if not isinstance(instance, MemoryInstance):
            raise BadInput(
                f"{type(benchmark).__name__}.{name} is a MockERPClient, but the agent would work "
                "on Odoo. To run in memory, add a method memory() that returns a new one."
            )
        setattr(benchmark, name, instance.client)
