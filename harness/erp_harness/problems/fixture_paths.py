"""Finds the file that a fixture's name stands for."""

from pathlib import Path

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean

_IN_A_FOLDER = ("fixture.yaml", "fixture.py")


def is_backup(name: str) -> bool:
    path = Path(name).expanduser()
    if name in _built_in_files() or any((path / each).is_file() for each in _IN_A_FOLDER):
        return False
    is_steps = path.suffix.lower() in (".yaml", ".yml", ".json", ".py")
    return (path.is_file() and not is_steps) or (path / "dump.sql").is_file()


def is_built_in(name: str) -> bool:
    return name in _built_in_files()


def _built_in_files() -> dict[str, Path]:
    """A built-in benchmark's own company goes by the benchmark's name."""
    of_benchmarks = asset_dir("benchmarks").glob("*/fixture.py")
    files = [*of_benchmarks, *asset_dir("erp_fixtures").glob("*/fixture.yaml")]
    return {path.parent.name: path for path in files}


def fixture_file(name: str, base: Path) -> Path:
    built_in, named = _built_in_files(), base / Path(name).expanduser()
    inside = (named / each for each in (*_IN_A_FOLDER, "dump.sql"))
    for path in (built_in.get(name), named, *inside):
        if path and path.is_file():
            return path.resolve()
    advice = did_you_mean(name, built_in)
    raise BadInput(f'The fixture "{name}" is no file and not built in. {advice}')
