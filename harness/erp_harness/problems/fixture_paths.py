"""Finds the file that a fixture's name stands for."""

from pathlib import Path

from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean


def is_backup(name: str) -> bool:
    path = Path(name).expanduser()
    if name in _built_in_files() or (path / "fixture.yaml").is_file():
        return False
    is_yaml = path.suffix.lower() in (".yaml", ".yml", ".json")
    return (path.is_file() and not is_yaml) or (path / "dump.sql").is_file()


def _built_in_files() -> dict[str, Path]:
    return {path.parent.name: path for path in asset_dir("erp_fixtures").glob("*/fixture.yaml")}


def fixture_file(name: str, base: Path) -> Path:
    built_in, named = _built_in_files(), base / Path(name).expanduser()
    for path in (built_in.get(name), named, named / "fixture.yaml", named / "dump.sql"):
        if path and path.is_file():
            return path.resolve()
    advice = did_you_mean(name, built_in)
    raise BadInput(f'The fixture "{name}" is no file and not built in. {advice}')
