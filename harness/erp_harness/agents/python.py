"""An agent written in Python, which runs in the harness's own process, and its digest."""

import ast
import asyncio
import inspect
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from erp_harness.core.agent import Agent, AgentView, Stop
from erp_harness.core.errors import BadInput
from erp_harness.core.storage import write_file
from erp_harness.gateway.server import Gateway
from erp_harness.problems.digest import digest_of
from erp_harness.problems.loading import import_source

_PROMPTS = (".md", ".txt", ".j2", ".jinja", ".jinja2", ".yaml", ".yml", ".toml")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
_HARNESS = Path(__file__).parents[1]


class _NotAnAgent(BadInput):
    """The factory made something that cannot run."""


@dataclass(frozen=True)
class _PythonAgent:
    factory: Callable[..., Any]
    gateway: Gateway | None

    async def run(self, view: AgentView) -> Stop:
        gateway = self.gateway
        access = gateway.grant_access(view, await gateway.url()) if gateway else nullcontext()
        with access as config:
            try:
                outcome = await self._run_agent(replace(view, config=config or view.config))
                if isinstance(outcome, Stop):
                    return outcome
                return Stop(answer=None if outcome is None else str(outcome))
            except (_NotAnAgent, KeyboardInterrupt, GeneratorExit):
                raise
            except BaseException as error:
                # Failures of ours halt the trial, and never reach the agent as exceptions.
                task = asyncio.current_task()
                if isinstance(error, asyncio.CancelledError) and task and task.cancelling():
                    raise
                return _crash_stop(error, view, config["api_key"] if config else None)

    async def _run_agent(self, view: AgentView) -> object:
        if inspect.iscoroutinefunction(self.factory):
            return await self.factory(view)
        agent = self.factory()
        if not inspect.iscoroutinefunction(getattr(agent, "run", None)):
            raise _NotAnAgent(
                f"--agent: the factory returned a {type(agent).__name__}. Return an object that "
                "has `async def run(self, view)`."
            )
        return await agent.run(view)


def python_agent(spec: str, gateway: Gateway | None = None) -> Agent:
    """Load the agent that `module_or_file:name` names: a factory, or an `async def (view)`.

    Each trial calls a factory anew. With a gateway, `view.config` is all of `erp_config.json`.
    """
    source, _, name = spec.rpartition(":")
    if (factory := getattr(import_source(source), name, None)) is None:
        raise BadInput(f'--agent: {source} has no "{name}". Name a class or function of it.')
    try:
        inspect.signature(factory).bind(*[None] * inspect.iscoroutinefunction(factory))
    except (TypeError, ValueError) as error:
        raise BadInput(
            f"--agent {spec} must be a class or a function without arguments that makes an agent, "
            f"or an `async def` that takes the view ({error})."
        ) from error
    return _PythonAgent(factory, gateway)


def _crash_stop(error: BaseException, view: AgentView, token: str | None) -> Stop:
    """Save an agent's traceback with its token masked, and return a `crashed` stop."""

    def shown(lines: list[str]) -> str:
        text = "".join(lines).encode(errors="backslashreplace").decode()
        return text.replace(token, "[masked]") if token else text

    if view.log_dir:
        write_file(view.log_dir / "stderr.txt", shown(traceback.format_exception(error)))
    try:
        message = str(error)
    except Exception:
        message = "(its message cannot be shown)"
    return Stop(reason="crashed", detail=shown([f"{type(error).__name__}: {message}"])[:500])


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
