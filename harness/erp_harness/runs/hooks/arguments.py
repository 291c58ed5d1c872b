"""Fills in a benchmark's constructor by the names of its parameters."""

import inspect
from collections.abc import Mapping
from typing import Any

from erp_harness.core.errors import BadInput
from erp_harness.problems.benchmark import BaseBenchmark

CONNECTION = {
    "erp_url": "erp_url",
    "url": "erp_url",
    "base_url": "erp_url",
    "api_key": "api_key",
    "password": "api_key",
    "db": "db",
    "database": "db",
    "username": "username",
    "login": "username",
    "dsn": "dsn",
}
"""From a parameter's name to the part of the connection that it is given."""

_Parameter = inspect.Parameter


def parameters(benchmark_class: type[BaseBenchmark]) -> set[str]:
    """List the constructor's parameters, and those of its parents that `**kwargs` reaches."""
    found: set[str] = set()
    for ancestor in benchmark_class.__mro__[:-1]:
        if "__init__" not in vars(ancestor):
            continue
        own = list(inspect.signature(vars(ancestor)["__init__"]).parameters.values())[1:]
        # A class that takes a connection hands it on to its parent by itself.
        connected = not CONNECTION.keys().isdisjoint(found)
        for parameter in own:
            named = parameter.kind in (_Parameter.POSITIONAL_OR_KEYWORD, _Parameter.KEYWORD_ONLY)
            if named and not (connected and parameter.name in CONNECTION):
                found.add(parameter.name)
        if all(parameter.kind != _Parameter.VAR_KEYWORD for parameter in own):
            break
    return found


def fill(
    benchmark_class: type[BaseBenchmark], given: Mapping[str, Any], connection: Mapping[str, Any]
) -> dict[str, Any]:
    arguments = {}
    for name in parameters(benchmark_class):
        if name in given:
            arguments[name] = given[name]
        elif CONNECTION.get(name, "") in connection:
            arguments[name] = connection[CONNECTION[name]]
        elif name in CONNECTION:
            # Its default would be some other ERP than the one that the agent works on.
            raise BadInput(
                f"{benchmark_class.__name__} takes {name!r}, but this ERP's database cannot be "
                "reached. Use the API instead: erp_url and api_key."
            )
    return arguments
