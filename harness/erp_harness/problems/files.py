"""Problem files, and the `benchmark.yaml` that may stand beside them."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictInt, StrictStr, WithJsonSchema

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.problems.derivation import Derivation
from erp_harness.problems.origin import Origin
from erp_harness.problems.problem import ERPProblem
from erp_harness.problems.specs import Spec, parse
from erp_harness.problems.yaml_file import Document, read_yaml

MAX_DOCUMENT_BYTES = 20_000_000
MAX_PROBLEM_BYTES = 200_000_000

_Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
_Read = Callable[[Path], bytes]
_TEXT_KEYS = ("problem_id", "statement", "answer", "answer_discussion", "family", "version", "name")


def _iso_day(given: Json) -> date:
    try:
        return date.fromisoformat(str(given))
    except ValueError:
        raise ValueError(f"write the day as 2026-03-04, with the year first, not {given}") from None


class DocumentFile(Spec):
    """A document for the agent that is kept in a file of its own."""

    file: str
    """A path from the problem file, within its folder."""


class ProblemFile(Spec):
    """One piece of work, with its set-up, its checks and its solutions."""

    problem_id: _Text | None = None
    """Letters, digits and _ . - only. For a file of one problem, by default the file's name."""
    statement: _Text = ""
    """What the agent is asked. It must hold all that the checks require."""
    answer: _Text | None = None
    """What the agent must answer."""
    answer_discussion: _Text | None = None
    """Why that is right. The agent never sees it."""
    role: str | None = None
    """The account that the agent acts as. By default, the benchmark's."""
    family: _Text | None = None
    """Reports group problems by it."""
    difficulty: Literal["easy", "medium", "hard"] | None = None
    weight: float = Field(default=1, gt=0, allow_inf_nan=False)
    """How many documents of the real volume it stands for, if the problems are a sample."""
    today: Annotated[date, BeforeValidator(_iso_day)] | None = None
    """The day on which it is set up and worked on. By default, the company's business date."""
    entity_type: str | None = None
    """The model of the record that the problem is about."""
    entity_id: StrictStr | StrictInt | None = None
    """That record's name, external id or id."""
    initial_state: dict[str, Json] | None = None
    """Values that the record is given after `setup`."""
    expected_changes: dict[str, Json] | None = None
    """Values that the record must have in the end."""
    verification_query: str | None = None
    """SQL whose value must equal the answer, or be true."""
    needs_approval_doc: bool = False
    """Give the agent an approval.pdf."""
    setup: list[Json] = Field(default=[])
    """Steps that the administrator plays before the agent begins."""
    documents: dict[str, Json] = Field(default={})
    """Files for the agent: text, or `{file: PATH}`. Text under a .pdf name becomes a PDF."""
    checks: list[Json] = Field(default=[])
    solutions: list[Json] = Field(default=[])
    """Honest ways to do the work, each a list of steps. The reference agent plays the first."""
    footprint: dict[str, Json] | None = None
    """Widens or narrows what the solutions showed may change."""
    user: dict[str, Json] | None = None
    """The simulated user."""
    faults: list[Json] = Field(default=[])
    """What the gateway does to calls on purpose."""
    schedule: dict[str, Json] | None = None
    """The days that the problem spans, and what happens in them without the agent."""
    budget: dict[str, Json] | None = None
    """Its own limits of `steps`, `calls` and `seconds`."""
    evidence: list[str] = Field(default=[])
    """Where the facts behind each exception are. Only --give-evidence shows it to the agent."""
    schema_: str | None = Field(default=None, alias="$schema", exclude=True)
    """For editors."""


class BenchmarkFile(Spec):
    """What all the problems of a folder share."""

    name: _Text | None = None
    """By default, the folder's."""
    description: str = ""
    version: _Text = "1"
    """Recorded with every run."""
    fixture: str = "default"
    """A built-in fixture, or a file's path from here. By default, any fixture/fixture.yaml."""
    role: str = "clerk"
    """The role for problems that name none."""
    policy: str | None = None
    """Written rules that the agent is given with every problem."""
    derived: Derivation | None = None
    """Written by `derive`."""


def read_problems(path: Path | str) -> list[ERPProblem]:
    """Read the problems of a YAML file: one, a list of them, or several YAML documents."""
    path = Path(path)
    found = []
    for document in read_yaml(path):
        if not isinstance(document.data, list):
            found.append(document)
            continue
        for index, item in enumerate(document.data):
            if item is not None:
                found.append(Document(item, document.origin.within(index), document.typed))
    if not found:
        raise BadInput(f"{path} holds no problem. `erp-harness init` writes one to start from.")
    default_id = path.stem if len(found) == 1 else None
    read = cache(Path.read_bytes)  # Problems that name one document share its bytes.
    return [_parse_problem(each, default_id, read) for each in found]


def with_texts_as_typed(document: Document) -> Json:
    """Return a mapping without its empty keys. Where text is due, `1500.00` stays as typed."""
    if not isinstance(document.data, Mapping):
        return document.data
    return {
        key: (document.spelling(key) or value) if key in _TEXT_KEYS else value
        for key, value in document.data.items()
        if value is not None or key not in {*ProblemFile.model_fields, *BenchmarkFile.model_fields}
    }


def _parse_problem(document: Document, default_id: str | None, read: _Read) -> ERPProblem:
    origin, data = document.origin, with_texts_as_typed(document)
    if isinstance(data, dict) and isinstance(data.get("entity_id"), float):
        data["entity_id"] = document.spelling("entity_id")
    spec = parse(ProblemFile, data, origin)
    if not (problem_id := spec.problem_id or default_id):
        raise origin.error('"problem_id" is missing.')
    if spec.solutions and all(isinstance(step, Mapping) for step in spec.solutions):
        rule = '"solutions" is a list of solutions, each a list of steps.'
        raise origin.error(f'{rule} Begin the first step of each with "- - ".', "solutions")
    given = {}
    for name, content in spec.documents.items():
        typed = document.spelling("documents", name) or content
        given[name] = _read_document(typed, origin.within("documents", name), read)
    if sum(map(len, given.values())) > MAX_PROBLEM_BYTES:
        size = f"the documents hold over {MAX_PROBLEM_BYTES:,} bytes."
        raise origin.error(f"{size} Give only those that the work needs.", "documents")
    fields = {**spec.model_dump(), "problem_id": problem_id, "documents": given}
    return ERPProblem(**fields, origin=origin)


def _read_document(content: Json, origin: Origin, read: _Read) -> str | bytes:
    """Return a document's own text, or the bytes of the file that `{file: PATH}` names."""
    if isinstance(content, str):
        return content
    folder = origin.file.parent.resolve()
    path = (folder / parse(DocumentFile, content, origin).file.replace("\0", "")).resolve()
    # A downloaded benchmark must not be able to hand this machine's files to an agent.
    if not path.is_relative_to(folder):
        raise origin.error(f"{path} is outside {folder}. Copy it into that folder.")
    if not path.is_file():
        raise origin.error(f"there is no file {path}.")
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise origin.error(f"{path} is larger than {MAX_DOCUMENT_BYTES:,} bytes.")
    try:
        return read(path)
    except OSError as error:
        raise origin.error(f"cannot read {path}: {error.strerror}.") from None
