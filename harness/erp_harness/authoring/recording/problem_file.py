"""Writes a recorded problem as YAML that people can read and edit."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from erp_harness.core.calls import Json
from erp_harness.core.storage import write_file
from erp_harness.grading.changes.work_changes import WorkChanges
from erp_harness.problems.problem import Problem, Step

_KEYS = (
    *("problem_id", "family", "difficulty", "weight", "role", "today", "statement", "answer"),
    *("entity_type", "entity_id", "initial_state", "needs_approval_doc", "documents", "setup"),
    *("schedule", "checks", "footprint", "solutions"),
)
_DONE = {"insert": "new", "update": "edited", "delete": "deleted"}


def write_problem(path: Path, problem: Problem, work: WorkChanges) -> None:
    """Write a problem file, ending with a comment on what its solution's `work` changes."""
    write_file(path, problem_yaml(path, problem) + _changes_comment(work))


def problem_yaml(path: Path, problem: Problem) -> str:
    """Return the text of a problem's file at `path`, and write its documents that are files."""
    data = {key: value for key in _KEYS if (value := getattr(problem, key))}
    if problem.weight == 1:
        del data["weight"]
    for name, content in problem.documents.items():
        if isinstance(content, bytes):
            relative = Path("documents", path.stem, name)
            write_file(path.parent / relative, content)
            data["documents"] = {**data["documents"], name: {"file": relative.as_posix()}}
    return to_yaml(data)


def to_yaml(data: Mapping[str, Json], is_unicode: bool = True) -> str:
    document = _styled(data)
    document.fa.set_block_style()
    return _dump_yaml(document, is_unicode)


def solution_yaml(steps: Sequence[Step], is_unicode: bool = True) -> str:
    return _dump_yaml(_styled([list(steps)]), is_unicode)


def _dump_yaml(document: Json, is_unicode: bool = True) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width, yaml.allow_unicode = 4096, is_unicode
    yaml.dump(document, text)
    return text.getvalue()


def _changes_comment(work: WorkChanges) -> str:
    rows = Counter((c.label or "Link", _DONE[c.op]) for c in work.significant)
    lines = [
        f"#   {' '.join(label.split())}: {n} {done}" for (label, done), n in sorted(rows.items())
    ]
    if messages := len(list(work.messages())):
        lines.append(f"#   Messages to the outside: {messages}")
    heading = "# What the solution changes. Work passes if it has the same effect."
    return "\n".join(["", heading, *lines, ""]) if lines else ""


def _styled(value: Json) -> Json:
    """Convert data to YAML nodes, with short lists and mappings on one line."""
    node: Json
    if isinstance(value, Mapping):
        node = CommentedMap((key, _styled(item)) for key, item in value.items())
    elif isinstance(value, list | tuple):
        node = CommentedSeq(map(_styled, value))
    elif isinstance(value, str) and "\n" in value and value.replace("\n", "").isprintable():
        return LiteralScalarString(value)
    else:
        return int(value) if isinstance(value, float) and value.is_integer() else value
    text = str(value).replace("'", "")
    holds_steps = isinstance(value, list | tuple) and "{" in text
    if len(text) <= 80 and "\\n" not in text and not holds_steps:
        node.fa.set_flow_style()
    return node
