"""Decides what --agent-files leaves out: secrets, history, benchmarks and earlier results.

Files are told by their names and content, so that every worker of a run decides alike, and other
benchmarks than the one that runs are left out too.
"""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from erp_harness.core.secret_fields import secrets_of_variables
from erp_harness.core.text_files import decoded

_SECRETS = re.compile(
    r"\.env([.-].*|rc)?|.*\.env|\.(aws|azure|docker|gnupg|kube|ssh|netrc|npmrc|pgpass|pypirc)"
    r"|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)",
    re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\n)+[A-Za-z0-9+/]{40}")
_HISTORY = (".git", ".hg", ".svn", ".jj", ".bzr")
# With the copies that editors and `record` leave.
_YAML = re.compile(r".*\.(ya?ml|json)([.~].*)?", re.IGNORECASE)
_PYTHON = re.compile(r".*\.(py([.~].*)?|ipynb)", re.IGNORECASE)
_KEY = r"""(?:^|[\s{,"'])(?:%s)["']?\s*:"""
# A tokenizer's vocabulary has all these words as keys, each with a number.
_NO_NUMBER = r'(?!"\s*:\s*\d+\s*[,}])'
_TASK = re.compile(_KEY % "statement|problem_id|user")
_SOLUTION = re.compile(
    _KEY % f"(?:solutions|checks){_NO_NUMBER}|expected_changes|verification_query"
)
_QUESTION = re.compile(_KEY % f"statement{_NO_NUMBER}|problem_id")
_ANSWER = re.compile(_KEY % "answer")
_BENCHMARK = re.compile(r"class \w+\([^)]{0,200}Benchmark\b|\b(?:ERP)?Problem\(")


@dataclass
class FileFilter:
    private_paths: dict[Path, str]
    """Resolved paths that the run's settings name, with their reasons."""
    command: str = ""
    left_out: dict[Path, str] = field(default_factory=dict)
    """What `allows` has refused, and why."""
    _used_by_benchmarks: set[Path] = field(default_factory=set)

    def allows(self, path: Path, *, named: bool = False) -> bool:
        """Whether the agent may have this path. `named`: the flag names it, not its folder."""
        if reason := self._reason_always(path) or (not named and self._reason_unless_named(path)):
            self.left_out[path] = reason
        return not reason

    def _reason_always(self, path: Path) -> str | None:
        """Return why a path is left out even if it is named, as a shell's * may have done."""
        real = path.resolve()
        if reason := self.private_paths.get(real):
            return reason
        if path.is_dir():
            # The current folder may hold both a benchmark and the agent.
            if real == Path.cwd():
                return None
            if any(map(_is_benchmark, real.glob("benchmark.*"))):
                return "a benchmark"
            return "earlier results" if _holds_results(real) else None
        if path.name == "erp-harness.toml":
            return "the harness's settings"
        if path.name.endswith(".audit.json"):
            return "earlier results"
        return "a benchmark" if path.name.endswith(".calls.jsonl") or _is_benchmark(real) else None

    def _reason_unless_named(self, path: Path) -> str | None:
        """Return why a file is withheld unless the user names it, or `None`."""
        real = path.resolve()
        if any(_SECRETS.fullmatch(each.name) for each in (path, real)) or _holds_key(real):
            return "secrets"
        if {path.name, real.name} & {*_HISTORY}:
            return "version history"
        if path.name == "__pycache__":
            return "compiled files"
        is_run = re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w.-])", self.command)
        return "used by a benchmark" if real in self._used_by_benchmarks and not is_run else None

    def note_benchmark_files(self, files: Iterable[Path]) -> None:
        """Note the modules and data that the benchmarks among a folder's files refer to."""
        pending = [file.resolve() for file in files if file.suffix == ".py" and _is_benchmark(file)]
        while pending:
            for path in set(_referred_to(pending.pop())) - self._used_by_benchmarks:
                self._used_by_benchmarks.add(path)
                pending += [path] if path.suffix == ".py" else []


def _holds_key(file: Path) -> bool:
    """Whether a file holds a private key, or a key from the harness's environment variables."""
    content = _head(file, 20_000)
    own = secrets_of_variables(name for name in os.environ if name.startswith("ERP_HARNESS_"))
    return bool(_PRIVATE_KEY.search(content)) or any(os.fsencode(key) in content for key in own)


def _holds_results(folder: Path) -> bool:
    return any(folder.glob("[0-9]*/trace.jsonl")) or any(
        '"benchmark"' in decoded(_head(folder / name)) for name in ("run.json", "summary.json")
    )


def _is_benchmark(file: Path) -> bool:
    """Whether a file seems to define problems, by its name and its text."""
    if file.name == "benchmark.yaml":
        return True
    if _PYTHON.fullmatch(file.name):
        return "erp_harness" in (text := decoded(_head(file))) and bool(_BENCHMARK.search(text))
    if _YAML.fullmatch(file.name):
        text = decoded(_head(file))
        pairs = ((_TASK, _SOLUTION), (_QUESTION, _ANSWER))
        return any(first.search(text) and second.search(text) for first, second in pairs)
    return False


def _referred_to(source: Path) -> Iterator[Path]:
    """Yield the neighbouring paths that a Python file imports or names in a string."""
    names: list[str] = []
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(decoded(_head(source)))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                names.append(node.value)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None)
                for name in [module] if module else [alias.name for alias in node.names]:
                    names += [top := name.partition(".")[0], f"{top}.py"]
    for name in names:
        with suppress(OSError, ValueError):
            if (path := (source.parent / name).resolve(strict=True)) != source.parent:
                yield path


def _head(file: Path, size: int = 2_000_000) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as opened:
        return opened.read(size)
