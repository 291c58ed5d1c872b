"""A run folder. Each trial appears whole or not at all, because it arrives by one rename."""

import json
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.storage import disk_errors, write_file
from erp_harness.core.text_files import numbered_lines
from erp_harness.core.trace import Event
from erp_harness.gateway.tools.toolbox import TOOLS_FILE
from erp_harness.runs.formats import FORMAT, Result, RunInfo, Spent
from erp_harness.runs.stored_options import is_command_digest, program_name, stored_options

_Stored = TypeVar("_Stored")
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_INFO = TypeAdapter(RunInfo)
_RESULT = TypeAdapter(Result)
_SPENT = TypeAdapter(Spent)
_TOOLS = TypeAdapter(list[Json])
DOCUMENTS = "documents"
"""The folder of the documents that reviews show. A staged trial brings its own."""
_UNVERIFIED = "unverified"
_as_json = partial(to_jsonable_python, bytes_mode="base64", fallback=repr)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging = path / ".unfinished"

    @classmethod
    def of_trial(cls, path: Path) -> tuple["RunFolder", Result]:
        """The run that a trial's folder, or its `result.json`, belongs to."""
        trial_dir = (path.parent if path.is_file() else path).resolve()
        if not (trial_dir / "result.json").is_file() or len(trial_dir.parents) < 3:
            raise BadInput(f"{path} is not a trial. Name a folder like RUN/trials/<problem>/0.")
        return cls(trial_dir.parents[2]), _parse(_RESULT, trial_dir / "result.json")

    def exists(self) -> bool:
        return (self.path / "run.json").is_file()

    def info(self) -> RunInfo:
        if not self.exists():
            raise BadInput(f"{self.path} has no run.json. Name the folder that a run printed.")
        info = _parse(_INFO, self.path / "run.json")
        command = info.options.get("agent_command")
        # Format 1 stored the whole command, with any key in it.
        if command and not is_command_digest(command):
            if info.agent == command:
                info.agent = program_name(command, info.options.get("agent_files", ()))
            info.options = stored_options(info.options)
        return info

    def trial_dir(self, problem_id: str, trial: int) -> Path:
        return self.path / "trials" / problem_id / str(trial)

    def result(self, problem_id: str, trial: int) -> Result | None:
        folder = self.trial_dir(problem_id, trial)
        if not (folder / "result.json").is_file():
            return None
        result = _parse(_RESULT, folder / "result.json")
        result.unverified = (folder / _UNVERIFIED).exists()
        if result.attempt > 1:
            attempts = sorted(folder.glob("attempts/*/result.json"))
            result.earlier = [_parse(_SPENT, path) for path in attempts]
        return result

    def results(self) -> Iterator[Result]:
        """Every finished trial, in the order of the run's problems."""
        for problem in self.info().problems:
            yield from self.results_of(problem.problem_id)

    def results_of(self, problem_id: str) -> Iterator[Result]:
        names = (path.name for path in (self.path / "trials" / problem_id).glob("*"))
        for trial in sorted({int(name) for name in names if name.isdecimal()}):
            if result := self.result(problem_id, trial):
                yield result

    def trace(self, problem_id: str, trial: int) -> list[Event]:
        path = self.trial_dir(problem_id, trial) / "trace.jsonl"
        try:
            lines = numbered_lines(path.read_text("utf-8-sig") if path.is_file() else "")
        except UnicodeDecodeError as error:
            raise _damaged_error(path, str(error)) from None
        return [_parse(_EVENT, f"{path}, line {number},", line) for number, line in lines]

    def tools(self, problem_id: str, trial: int) -> list[Json] | None:
        """The tools that the agent's model was offered, if the harness offered them."""
        path = self.trial_dir(problem_id, trial) / TOOLS_FILE
        return _parse(_TOOLS, path) if path.is_file() else None

    def bundle(self, problem_id: str, trial: int) -> bytes | None:
        path = self.trial_dir(problem_id, trial) / "bundle"
        return path.read_bytes() if path.is_file() else None

    def has_bundle(self, problem_id: str, trial: int) -> bool:
        return (self.trial_dir(problem_id, trial) / "bundle").is_file()

    def require_empty(self) -> None:
        if self.path.is_file() or any(self.path.glob("[!.]*")):
            raise BadInput(f"{self.path} is not an empty folder. Choose another --out.")

    @contextmanager
    def writing(self, *, private: bool = False) -> Iterator[None]:
        """Keep other writers out, and clear away what a killed one left unfinished."""
        with disk_errors(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / ".lock", timeout=0)
            try:
                lock.acquire()
            except Timeout:
                raise BadInput(
                    f"Another run is writing to {self.path}. Wait for it, or choose another --out."
                ) from None
        try:
            if private:
                with disk_errors(self.path):
                    self.path.chmod(0o700)
            shutil.rmtree(self._staging, ignore_errors=True)
            yield
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)
            lock.release()
            if not self.exists():
                (self.path / ".lock").unlink(missing_ok=True)
                with suppress(OSError):
                    self.path.rmdir()

    def write_info(self, info: RunInfo) -> None:
        write_file(self.path / "run.json", _json_bytes(info, indent=2))
        if info.own_data:
            with disk_errors(self.path):
                self.path.chmod(0o700)

    def stage(self) -> Path:
        """A new folder in which a trial's files gather until `publish`."""
        staged = self._staging / uuid.uuid4().hex
        with disk_errors(staged):
            staged.mkdir(parents=True)
        return staged

    def copy_trial(self, problem_id: str, trial: int, staged: Path) -> None:
        with disk_errors(staged):
            source = self.trial_dir(problem_id, trial)
            shutil.copytree(source, staged, symlinks=True, dirs_exist_ok=True)

    def publish(
        self, staged: Path, result: Result, trace: Sequence[Event] = (), bundle: bytes | None = None
    ) -> None:
        """Make this the trial's result. One that was there before is kept under `attempts/`."""
        final = self.trial_dir(result.problem_id, result.trial)
        with disk_errors(final):
            if earlier := self.result(result.problem_id, result.trial):
                result.attempt = earlier.attempt + 1
                kept = shutil.copytree(final, self._staging / uuid.uuid4().hex)
                if (kept / "attempts").is_dir():
                    (kept / "attempts").rename(staged / "attempts")
                (staged / "attempts").mkdir(exist_ok=True)
                kept.rename(staged / "attempts" / str(earlier.attempt))
            self.keep_documents(staged)
            shutil.rmtree(staged / DOCUMENTS, ignore_errors=True)
            if bundle is not None:
                (staged / "bundle").write_bytes(bundle)
            (staged / "trace.jsonl").write_bytes(b"".join(map(_json_bytes, trace)))
            _write_result(staged, result)
            final.parent.mkdir(parents=True, exist_ok=True)
            if final.exists():
                final.rename(self._staging / uuid.uuid4().hex)
            staged.rename(final)

    def keep_documents(self, source: Path) -> None:
        """Copy those documents of a staged trial or of another run that this run lacks."""
        with disk_errors(self.path / DOCUMENTS):
            for file in filter(Path.is_file, (source / DOCUMENTS).glob("[!.]*")):
                if not (kept := self.path / DOCUMENTS / file.name).exists():
                    write_file(kept, file.read_bytes())

    def amend(self, result: Result) -> None:
        _write_result(self.trial_dir(result.problem_id, result.trial), result)

    def mark_verified(self, problem_id: str, trial: int) -> None:
        with disk_errors(path := self.trial_dir(problem_id, trial) / _UNVERIFIED):
            path.unlink(missing_ok=True)


def _write_result(folder: Path, result: Result) -> None:
    """Write `result.json` and its marker, so that a kill leaves no verdict falsely verified."""
    with disk_errors(folder):
        if result.unverified:
            (folder / _UNVERIFIED).touch()
        write_file(folder / "result.json", _json_bytes(result, indent=2))
        if not result.unverified:
            (folder / _UNVERIFIED).unlink(missing_ok=True)


def _json_bytes(model: BaseModel, indent: int | None = None) -> bytes:
    # An agent can send half of a surrogate pair, which UTF-8 cannot carry.
    text = json.dumps(model.model_dump(), indent=indent, ensure_ascii=False, default=_as_json)
    return (text + "\n").encode("utf-8", "replace")


def _parse(adapter: TypeAdapter[_Stored], path: Path | str, line: str | None = None) -> _Stored:
    """Read the file at `path`, or one line that was read there."""
    try:
        data = json.loads(line or Path(path).read_bytes())
        written = data.get("format") if isinstance(data, dict) else None
        if isinstance(written, int) and written > FORMAT:
            raise BadInput(f"{path} has format {written}. Upgrade erp-harness to read it.")
        return adapter.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    except ValueError as error:
        cause = str(error)
    raise _damaged_error(path, cause)


def _damaged_error(path: Path | str, cause: str) -> BadInput:
    return BadInput(f"{path} is damaged ({cause}). Restore it, or delete it and use --resume.")
