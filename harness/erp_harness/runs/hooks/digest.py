"""A digest of a benchmark's hooks and of what they use, but not of its list of problems."""

import inspect
import os
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.digest import digest_of

_HOOKS_ASIDE = ("__init__", "_load_problems", "memory")
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
_OURS = Path(__file__).parents[1]


def methods_digest(benchmark: type[BaseBenchmark]) -> str:
    """Hash the source of a benchmark's methods, and of the user's code that they use.

    Those that only make the problems are left out, or editing one problem would change all.
    """
    classes = [
        kind for kind in benchmark.__mro__[:-1] if not kind.__module__.startswith("erp_harness.")
    ]
    members = [
        (name, getattr(member, "__func__", getattr(member, "fget", member)))
        for kind in classes
        for name, member in vars(kind).items()
    ]
    methods = [(name, each) for name, each in members if isinstance(each, FunctionType)]
    making = {
        name for own, each in methods if own in _HOOKS_ASIDE for name in _names_in(each.__code__)
    }
    waiting = [each for name, each in methods if name not in (*_HOOKS_ASIDE, *making)]
    found: dict[str, str] = {}
    seen: set[object] = set()
    while waiting:
        if (function := inspect.unwrap(waiting.pop())) in seen:
            continue
        seen.add(function)
        found[_source_text(function)] = ""
        for name, value in _objects_used_by(function, members):
            if isinstance(value, FunctionType) and not _is_library(value, function):
                waiting.append(value)
            elif isinstance(value, type) and not _is_library(value, function):
                found[_source_text(value)] = ""
            elif name.lstrip("_").isupper() and _is_plain_data(value):
                found[f"{function.__qualname__}: {name}"] = digest_of(value)
    return digest_of(found)


def _objects_used_by(
    function: FunctionType, members: list[tuple[str, object]]
) -> Iterator[tuple[str, object]]:
    names = set(_names_in(function.__code__))
    yield from ((name, member) for name, member in members if name in names)
    for name in names & function.__globals__.keys():
        yield name, (value := function.__globals__[name])
        if isinstance(value, ModuleType) and not _is_library(value, function):
            yield from ((inner, getattr(value, inner)) for inner in names & vars(value).keys())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _source_text(code: FunctionType | type) -> str:
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return code.__qualname__


def _is_plain_data(value: object) -> bool:
    if isinstance(value, dict | list | tuple | set | frozenset):
        return all(map(_is_plain_data, value.values() if isinstance(value, dict) else value))
    if isinstance(value, str):  # An address or a key from the environment is no part of the code.
        return value not in os.environ.values()
    return value is None or isinstance(value, int | float)


def _is_library(code: FunctionType | ModuleType | type, user: FunctionType) -> bool:
    """Whether the code is installed, and in another package than the function that uses it."""
    module = inspect.getmodule(code)
    if module is None or not getattr(module, "__file__", None):
        return True
    if module.__name__.partition(".")[0] == user.__module__.partition(".")[0]:
        return False
    return any(map(Path(module.__file__ or "").is_relative_to, (*_LIBRARIES, _OURS)))
