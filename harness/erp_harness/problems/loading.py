"""Finds the benchmark that a command names."""

import hashlib
import importlib
import inspect
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.suggestions import did_you_mean
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.files import BenchmarkFile, read_problems, with_texts_as_typed
from erp_harness.problems.fixture_paths import fixture_file
from erp_harness.problems.problem import Problem
from erp_harness.problems.specs import parse
from erp_harness.problems.yaml_file import read_yaml, require_one_document

_SETTINGS = "benchmark.yaml"
_CODE = "benchmark.py"
_OWN_FIXTURE = "fixture/fixture.yaml"
_NOT_PROBLEMS = {"benchmark", "fixture", "erp-harness"}
_NOT_SEARCHED = {"documents", "fixture", "fixtures", "runs", "node_modules", "venv"}


def builtin_names() -> list[str]:
    return sorted(_built_in_paths())


def _built_in_paths() -> dict[str, Path]:
    """Map each built-in benchmark's name to its folder, or to its `<name>_benchmark.py`."""
    root = asset_dir("benchmarks")
    folders = [file.parent for name in (_CODE, _SETTINGS) for file in root.glob(f"*/{name}")]
    files = {file.name.removesuffix(f"_{_CODE}"): file for file in root.glob(f"*/*_{_CODE}")}
    return {**{folder.name: folder for folder in folders}, **files}


def find_benchmark(target: str) -> type[BaseBenchmark]:
    """Load a benchmark by built-in name, problem file, folder, Python file or `module:Class`."""
    path = _built_in_paths().get(target) or Path(target).expanduser()
    if path.is_dir():
        return _benchmark_of_folder(path)
    if path.is_file() and path.name == _SETTINGS:
        return _benchmark_of_folder(path.parent)
    if path.is_file() and path.suffix == ".py":
        return _benchmark_class(_import_file(path), None, target)
    if path.is_file():
        return benchmark_of_file(path)
    source, _, name = target.rpartition(":")
    if source and name.isidentifier():
        return _benchmark_class(import_source(source), name, source)
    advice = did_you_mean(target, builtin_names())
    raise BadInput(f'"{target}" is no built-in benchmark, file, folder or module:Class. {advice}')


def import_source(source: str) -> ModuleType:
    """Import a Python file, or a module, which is looked for in the current directory too."""
    is_file = source.endswith(".py") or "/" in source
    return _import_file(Path(source).expanduser()) if is_file else _import(source)


def _import_file(path: Path) -> ModuleType:
    """Import a Python file with its folder as a package, so that `from . import` works."""
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    folder = path.resolve().parent
    # The built-in benchmarks are one package together, so that they can share a company.
    own = folder.is_relative_to(asset_dir("benchmarks"))
    root = asset_dir("benchmarks") if own else folder
    package = f"_erp_benchmark_{hashlib.sha256(bytes(root)).hexdigest()[:12]}"
    if package not in sys.modules:
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = module_from_spec(spec)
    if "." in path.stem:
        raise BadInput(f"Python cannot import {path}. Rename it, leaving only the dot of .py.")
    name = ".".join([package, *folder.relative_to(root).parts, path.stem])
    return _import(name, None if own else folder, str(path))


def _import(name: str, folder: Path | None = Path(), shown: str | None = None) -> ModuleType:
    """Import a module, searching `folder` too. A failure becomes `BadInput` with its line."""
    # Last, so that a user's `json.py` cannot take the place of a library.
    if folder and str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))
    importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        own_frames = [frame for frame in frames if not re.search(r"importlib\b", frame.filename)]
        where = f" ({own_frames[-1].filename}:{own_frames[-1].lineno})" if own_frames else ""
        problem = f"{type(error).__name__}: {error}{where}"
        raise BadInput(f"{shown or name} cannot be imported: {problem}") from error


def _benchmark_class(module: ModuleType, name: str | None, shown: str) -> type[BaseBenchmark]:
    """Return the module's benchmark class of that name, or without a name its only one."""
    found = {key: value for key, value in vars(module).items() if inspect.isclass(value)}
    classes = {key: value for key, value in found.items() if issubclass(value, BaseBenchmark)}
    if name is None:
        own = [key for key, value in classes.items() if value.__module__ == module.__name__]
        if len(own) != 1:
            which = f"Name one, as in {shown}:{own[0]}" if own else "Define one"
            raise BadInput(f"{shown} defines {len(own)} subclasses of BaseBenchmark. {which}.")
        name = own[0]
    if name not in classes:
        advice = did_you_mean(name, classes)
        raise BadInput(f'{shown} has no subclass of BaseBenchmark "{name}". {advice}')
    return classes[name]


def _benchmark_of_folder(folder: Path) -> type[BaseBenchmark]:
    if (folder / _CODE).is_file():
        return _benchmark_class(_import_file(folder / _CODE), None, str(folder / _CODE))
    settings = _read_settings(folder)
    fixture = fixture_file(settings.fixture, folder)
    files = [file for file in _problem_files(folder) if file.resolve() != fixture]
    if not files:
        advice = "`erp-harness init` starts a benchmark."
        raise BadInput(f"{folder} holds no problem files (.yaml) and no {_CODE}. {advice}")
    return _benchmark_of_files(settings, folder, folder.resolve().name, files)


def benchmark_of_file(file: Path) -> type[BaseBenchmark]:
    """Make a benchmark of one problem file, with the nearest `benchmark.yaml`'s settings."""
    folders = [file.parent, *file.resolve().parents[1:3]]
    folder = next((each for each in folders if (each / _SETTINGS).is_file()), file.parent)
    return _benchmark_of_files(_read_settings(folder), folder, file.stem, [file])


def _problem_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "_", "~")):
            continue
        if path.is_dir() and not path.is_symlink() and path.name not in _NOT_SEARCHED:
            yield from _problem_files(path)
        elif path.suffix.lower() in (".yaml", ".yml") and path.stem not in _NOT_PROBLEMS:
            yield path


def _read_settings(folder: Path) -> BenchmarkFile:
    if (folder / "benchmark.yml").is_file():
        raise BadInput(f"Rename {folder / 'benchmark.yml'} to {_SETTINGS}.")
    documents = read_yaml(folder / _SETTINGS) if (folder / _SETTINGS).is_file() else []
    settings = BenchmarkFile()
    if documents:
        document = require_one_document(documents, folder / _SETTINGS)
        settings = parse(BenchmarkFile, with_texts_as_typed(document), document.origin)
    if "fixture" not in settings.model_fields_set and (folder / _OWN_FIXTURE).is_file():
        return settings.model_copy(update={"fixture": _OWN_FIXTURE})
    return settings


def _benchmark_of_files(
    settings: BenchmarkFile, folder: Path, default_name: str, files: Sequence[Path]
) -> type[BaseBenchmark]:
    file = fixture_file(settings.fixture, folder)
    built_in = file.is_relative_to(asset_dir("erp_fixtures"))

    class FileBenchmark(BaseBenchmark):
        __doc__ = settings.description
        name = settings.name or default_name
        version = settings.version
        fixture = file.parent.name if built_in else str(file)
        role = settings.role
        policy = settings.policy
        derived = settings.derived and settings.derived.in_folder(folder)

        def _load_problems(self) -> Sequence[Problem]:
            return [problem for each in files for problem in read_problems(each)]

    return FileBenchmark
