"""The folder of a derived benchmark, which appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from erp_harness.authoring.recording.problem_file import problem_yaml, to_yaml
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.storage import disk_errors, write_file
from erp_harness.problems.problem import Problem


@dataclass(frozen=True)
class BenchmarkFolder:
    path: Path
    """Where the files are until all are written."""
    target: Path

    def write(self, problem: Problem) -> Path:
        path = self.path / str(problem.family) / f"{problem.problem_id}.yaml"
        write_file(path, problem_yaml(path, problem))
        return path

    def remove(self, family: str, problem_id: str) -> None:
        folder = self.path / family
        (folder / f"{problem_id}.yaml").unlink(missing_ok=True)
        shutil.rmtree(folder / "documents" / problem_id, ignore_errors=True)
        for parent in (folder / "documents", folder):
            with suppress(OSError):
                parent.rmdir()

    def write_settings(self, settings: Json) -> None:
        write_file(self.path / "benchmark.yaml", to_yaml(settings))

    def reach(self, path: Path) -> str:
        """Return how `benchmark.yaml` names a path: from the folder, if the two lie together."""
        path, target = path.expanduser().resolve(), self.target.resolve()
        is_near = any(path.is_relative_to(parent) for parent in target.parents[:-1][:2])
        return os.path.relpath(path, target) if is_near else str(path)


def require_free(target: Path) -> None:
    if target.is_file() or any(target.glob("*")):
        raise BadInput(f"{target} is not an empty folder. Choose another --out.")


@contextmanager
def writing_benchmark(target: Path) -> Iterator[BenchmarkFolder]:
    """Yield a folder that only its owner can open, and that becomes `target` on success."""
    with disk_errors(target):
        parent = target.resolve().parent
        parent.mkdir(parents=True, exist_ok=True)
        path = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=parent))
    try:
        yield BenchmarkFolder(path, target)
        with disk_errors(target):
            path.replace(target.resolve())
    finally:
        shutil.rmtree(path, ignore_errors=True)
