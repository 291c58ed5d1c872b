"""Adds a solution to a problem file, and leaves every byte that it need not change."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML, events

from erp_harness.authoring.recording.problem_file import solution_yaml, to_yaml
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import decoded_exactly
from erp_harness.problems.origin import Origin
from erp_harness.problems.problem import Step
from erp_harness.problems.yaml_file import read_yaml

_KEY = "solutions"


class CannotAdd(BadInput):
    """The file is laid out so that the solution has to be added by hand."""


@dataclass
class _Node:
    """A YAML value with its position in the text."""

    event: Json
    end: int
    """Where its last value or closing bracket ends in the text."""
    children: list["_Node"] = field(default_factory=list)

    @property
    def is_flow(self) -> bool:
        return bool(getattr(self.event, "flow_style", False))


def with_solution(
    origin: Origin, steps: Sequence[Step], remark: str, checks: Mapping[int, Json] = {}
) -> bytes:
    """Return the content of the problem's file with one more solution. Nothing is written.

    `checks` take the places of the problem's checks at those positions.
    """
    content = origin.file.read_bytes()
    text, encoding = decoded_exactly(content)
    documents = [each.data for each in read_yaml(origin.file)]
    # The parser must see what the loader sees, at the same positions.
    plain = re.sub(r"(?m)^```\w*|[\xa0\x1a]", lambda found: " " * len(found[0]), text)
    stream = YAML(typ="safe", pure=True).parse(plain)
    parsed = (_parse_node(event, stream) for event in stream if isinstance(event, events.NodeEvent))
    roots = [root for root in parsed if root.children]
    line = origin.lines[origin.start] - 1
    number = max(at for at, root in enumerate(roots) if root.event.start_mark.line <= line)
    problem, data = roots[number], documents[number]
    for index in origin.start:
        problem, data = problem.children[int(index)], data[index]
    is_unicode = "utf" in encoding.lower()
    at, addition = _insertion(text, problem, steps, remark, is_unicode)
    edits = [(at, at, addition), *_replacements(origin, text, problem, checks, is_unicode)]
    newline = re.search(r"\r\n?|\n|$", text)
    byte_order_mark = content[: len(content) - len(text.encode(encoding))]
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new.replace("\n", (newline and newline[0]) or "\n") + text[end:]
    edited = byte_order_mark + text.encode(encoding)
    if checks:
        data["checks"] = [checks.get(at, check) for at, check in enumerate(data["checks"])]
    data[_KEY] = [*(data.get(_KEY) or ()), list(steps)]
    with tempfile.TemporaryDirectory(prefix="erp-harness-") as scratch:
        (path := Path(scratch, "problem.yaml")).write_bytes(edited)
        try:
            read_back = [each.data for each in read_yaml(path)]
        except BadInput as error:
            raise CannotAdd(f"With the solution, the file could not be read: {error}") from None
    if read_back != documents:
        raise CannotAdd(
            f"{origin.at()}: solutions or checks are shared or merged through an anchor."
        )
    return edited


def _replacements(
    origin: Origin, text: str, problem: _Node, checks: Mapping[int, Json], is_unicode: bool
) -> Iterator[tuple[int, int, str]]:
    """Yield where each of these checks begins and ends in the text, and its new text."""
    entries = zip(problem.children[::2], problem.children[1::2], strict=True)
    written = next((value for key, value in entries if key.event.value == "checks"), None)
    for at, check in checks.items():
        if written is None or not written.children:
            raise CannotAdd(f"{origin.at()}: the checks are shared or merged through an anchor.")
        start, end = written.children[at].event.start_mark, written.children[at].end
        block = _indented(to_yaml(check, is_unicode), start.column).strip()
        new = json.dumps(check, ensure_ascii=not is_unicode) if written.is_flow else block
        yield start.index, end, new + "\n" * (text[end - 1] in "\r\n")


def _insertion(
    text: str, problem: _Node, steps: Sequence[Step], remark: str, is_unicode: bool
) -> tuple[int, str]:
    """Return where in the text to insert the solution, and what, in the problem's own style."""
    keys, values = problem.children[::2], problem.children[1::2]
    found = [v for k, v in zip(keys, values, strict=True) if k.event.value == _KEY]
    flow = json.dumps(list(steps), ensure_ascii=not is_unicode)
    if found and found[0].is_flow:
        items = found[0].children
        return (items[-1].end, f", {flow}") if items else (found[0].end - 1, flow)
    if problem.is_flow:
        return values[-1].end, f', "{_KEY}": [{flow}]'
    block = f"# {' '.join(remark.split()).encode('ascii', 'replace').decode()}\n"
    block += solution_yaml(steps, is_unicode)
    indent = keys[0].event.start_mark.column
    if not found:
        return _insertion_below(text, problem.end, f"{_KEY}:\n{_indented(block, 2)}", indent)
    if not found[0].children:
        return _insertion_below(text, found[0].end, block, indent + 2)
    start = found[0].event.end_mark
    return _insertion_below(text, found[0].end, block, start.column - (text[start.index] != "-"))


def _insertion_below(text: str, end: int, lines: str, indent: int) -> tuple[int, str]:
    """Return where and what to insert, so that the lines follow the line of offset `end`."""
    lines = _indented(lines, indent)
    if text[end - 1] in "\r\n":
        return end, lines
    rest = re.compile(r"[^\r\n\x1a]*(\r\n?|\n)?").match(text, end)
    assert rest is not None
    return rest.end(), lines if rest[1] else f"\n{lines}"


def _indented(lines: str, indent: int) -> str:
    return re.sub(r"(?m)^(?=.)", " " * indent, lines)


def _parse_node(event: Json, stream: Iterator[Json]) -> _Node:
    node = _Node(event, event.end_mark.index)
    if isinstance(event, events.CollectionStartEvent):
        while not isinstance(inner := next(stream), events.CollectionEndEvent):
            node.children.append(_parse_node(inner, stream))
        node.end = inner.end_mark.index if node.is_flow else node.children[-1].end
    return node
