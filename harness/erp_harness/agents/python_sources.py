"""The files that an agent in Python is made of, found without running them."""

import ast
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

from erp_harness.problems.digest import digest_of
from erp_harness.problems.loading import import_source

_PROMPTS = (".md", ".txt", ".j2", ".jinja", ".jinja2", ".yaml", ".yml", ".toml")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
_HARNESS = Path(__file__).parents[1]


def agent_digest(spec: str) -> str:
    """Hash a Python agent's module, its imports other than libraries, and the prompts it reads."""
    module = import_source(spec.rpartition(":")[0])
    if not getattr(module, "__file__", None):
        return digest_of(spec)
    first = Path(module.__file__ or "").resolve()
    package = sys.modules[module.__name__.partition(".")[0]]
    folders = [Path(folder).resolve() for folder in getattr(package, "__path__", ())]
    # An installed agent's own package counts, but an environment inside a project does not.
    installed = list(filter(_is_library, folders))
    roots = [first.parent, *(Path(entry).resolve() for entry in sys.path)]
    files, waiting = {}, [first]
    while waiting:
        if (file := waiting.pop()) in files:
            continue
        files[file] = file.read_bytes()
        if file.suffix == ".py":
            waiting += [
                found
                for found in _files_used(file, files[file], roots)
                if not found.is_relative_to(_HARNESS)
                and (not _is_library(found) or any(map(found.is_relative_to, installed)))
            ]
    return digest_of(sorted(map(digest_of, files.values())))


def _is_library(file: Path) -> bool:
    """Whether the file is part of Python, or is installed in this or any other environment."""
    return file.is_relative_to(_STANDARD_LIBRARY) or not _INSTALL_FOLDERS.isdisjoint(file.parts)


def _files_used(file: Path, source: bytes, roots: Sequence[Path]) -> Iterator[Path]:
    """Yield the modules that a source file imports, and the prompt files that it reads."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(alias.name.split("."), roots)
        elif isinstance(node, ast.ImportFrom):
            within = file.parents[node.level - 1 : node.level] if node.level else roots
            package = node.module.split(".") if node.module else []
            for alias in node.names:
                yield from _module_files([*package, alias.name], within)
        elif isinstance(node, ast.Call) and (name := _prompt_read_by(node)):
            yield from filter(Path.is_file, (file.parent / name, Path(name).resolve()))


def _module_files(parts: Sequence[str], roots: Sequence[Path]) -> Iterator[Path]:
    """Yield the files that importing a dotted name runs, from the first root that has any."""
    for root in roots:
        paths = [root.joinpath(*parts[:count]) for count in range(1, len(parts) + 1)]
        names = (name for path in paths for name in (f"{path}.py", f"{path}/__init__.py"))
        if found := list(filter(Path.is_file, map(Path, names))):
            yield from found
            return


def _prompt_read_by(call: ast.Call) -> Path | None:
    """Return the file in `open("prompt.md")` or `(HERE / "prompt.md").read_text()`, if any."""
    function = getattr(call.func, "attr", getattr(call.func, "id", None))
    if function not in ("open", "read_text", "read_bytes"):
        return None
    constants = [node for node in ast.walk(call) if isinstance(node, ast.Constant)]
    constants.sort(key=lambda node: (node.lineno, node.col_offset))
    texts = [node.value for node in constants if isinstance(node.value, str)]
    if any(text.strip("bt+") in ("w", "a", "x") for text in texts):
        return None
    last = next((at for at, text in enumerate(texts) if text.endswith(_PROMPTS)), None)
    return None if last is None else Path(*texts[: last + 1])
