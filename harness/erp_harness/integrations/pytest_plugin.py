"""The pytest plugin. pytest loads it in every project, so it imports the harness only when used."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from erp_harness.integrations.sandbox import Sandbox
    from erp_harness.integrations.testing import ProblemTest, WarmInstances

_DOUBT = "erp_doubt"


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "erp(role='clerk', setup=[], fixture='default'): how the erp fixture is prepared",
        "erp_problems(benchmark, **settings): one test for each problem, as erp_problem",
    ):
        config.addinivalue_line("markers", marker)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "erp_problem" not in metafunc.fixturenames:
        return
    from erp_harness.core.errors import HarnessError
    from erp_harness.integrations.testing import problem_ids

    marker = metafunc.definition.get_closest_marker("erp_problems")
    if marker is None:
        pytest.fail("erp_problem needs @pytest.mark.erp_problems(BENCHMARK).", pytrace=False)
    try:
        ids = problem_ids(*marker.args, **marker.kwargs)
    except HarnessError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    metafunc.parametrize("erp_problem", ids, indirect=True)


@pytest.fixture(scope="session")
def _erp_instances() -> Iterator["WarmInstances"]:
    from erp_harness.integrations.testing import WarmInstances

    instances = WarmInstances()
    yield instances
    instances.close()


@pytest.fixture
def erp(request: pytest.FixtureRequest, _erp_instances: "WarmInstances") -> Iterator["Sandbox"]:
    """A real Odoo with the fixture's company, reset after the test."""
    marker = request.node.get_closest_marker("erp")
    with _erp_instances.sandbox(**(marker.kwargs if marker else {})) as sandbox:
        yield sandbox


@pytest.fixture
def erp_problem(
    request: pytest.FixtureRequest, _erp_instances: "WarmInstances", tmp_path: Path
) -> "ProblemTest":
    """One problem of the benchmark in the test's erp_problems marker."""
    marker = request.node.get_closest_marker("erp_problems")

    def on_doubt(line: str) -> None:
        request.node.user_properties.append((_DOUBT, line))

    out = tmp_path / "run"
    return _erp_instances.problem(request.param, out, on_doubt, *marker.args, **marker.kwargs)


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    """List the trials with doubts. Tests' properties carry them, also from xdist's workers."""
    lines = [
        str(value)
        for reports in terminalreporter.stats.values()
        for report in reports
        if getattr(report, "when", None) == "call"
        for name, value in report.user_properties
        if name == _DOUBT
    ]
    if lines:
        terminalreporter.section(f"ERP trials with doubts: {len(lines)}", yellow=True)
        terminalreporter.line("\n".join(lines))
