"""Reads YAML as people mean it, within limits, and remembers the line of every value.

Only `true`, `false`, `null` and plainly written numbers are anything but text. So `no`, `0123`,
`+15550100`, `12:30` and dates stay as they were typed, and no tag can run code.
"""

import copy
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import read_text, strip_code_fences
from erp_harness.problems.origin import Origin, Place

MAX_BYTES = 2_000_000
MAX_VALUES = 500_000
MAX_CHARACTERS = 20_000_000
MAX_DEPTH = 40

_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,17})\.[0-9]+([eE][-+]?[0-9]{1,2})?")
_NUMBER_SIGN = re.compile(r"[ \t]+(#\S*[0-9]\S*)")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


@dataclass
class _Node:
    line: int
    value: "str | list[_Node] | dict[str, _Node]"
    plain: bool = False

    def __post_init__(self) -> None:
        """Measure the node as it will be once every alias is replaced."""
        items = self.value.values() if isinstance(self.value, dict) else self.value
        children = [] if isinstance(items, str) else list(items)
        self.size: int = 1 + sum(child.size for child in children)
        self.characters: int = sum(child.characters for child in children)
        if isinstance(self.value, str):
            self.characters = len(self.value)
        elif isinstance(self.value, dict):
            self.characters += sum(map(len, self.value))
        self.depth: int = max((child.depth + 1 for child in children), default=0)


@dataclass
class Document:
    """One YAML document: its data, and where and how each value was written."""

    data: Json
    origin: Origin
    typed: dict[Place, str]
    """How each number and truth value was spelt, by its place in the whole document."""

    def spelling(self, *place: str | int) -> str | None:
        """Return how the number or truth value at a place was typed, such as `1500.00`."""
        return self.typed.get((*self.origin.start, *place))


def read_yaml(path: Path) -> list[Document]:
    """Read the documents of a YAML file, without the empty ones."""
    try:
        text = read_text(path, MAX_BYTES, "Split it into several files.")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    documents = []
    for root in _Parser(path, strip_code_fences(unicodedata.normalize("NFC", text))).roots():
        lines: dict[Place, int] = {}
        typed: dict[Place, str] = {}
        if (data := _to_data(root, (), lines, typed)) is not None:
            documents.append(Document(data, Origin(path, lines), typed))
    return documents


def require_one_document(documents: list[Document], path: Path) -> Document:
    if len(documents) != 1:
        raise BadInput(f"{path} must hold one YAML document, and holds {len(documents)}.")
    return documents[0]


class _Parser:
    """Builds nodes from YAML events, and refuses tags, repeated keys and oversized files."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._stream: Iterator[events.Event] = YAML(typ="safe", pure=True).parse(text)
        self._anchors: dict[str, _Node] = {}
        self._values = self._characters = 0

    def roots(self) -> list[_Node]:
        """Parse each document. A syntax error raises `BadInput` with its line."""
        try:
            return [self._parse_node(e, 0) for e in self._stream if isinstance(e, events.NodeEvent)]
        except MarkedYAMLError as error:
            unclosed = any(word in (error.context or "") for word in ("quoted", "simple key"))
            mark = error.context_mark if unclosed else error.problem_mark or error.context_mark
            advice = 'Check the indentation, and put text that holds ": ", "{" or "#" in quotes.'
            if re.match(r" *\t", [*self._text.split("\n"), ""][mark.line]):
                advice = "Indent with spaces, not tabs."
            raise self._error(mark.line + 1, f"not YAML: {error.problem}. {advice}") from None
        except (YAMLError, AssertionError) as error:
            line = self._text.count("\n", 0, getattr(error, "position", 0)) + 1
            raise self._error(line, f"not YAML: {str(error).splitlines()[0]}") from None

    def _error(self, line: int, text: str) -> BadInput:
        return BadInput(f"{self._path}:{line}: {text}")

    def _add_size(self, line: int, values: int, characters: int) -> None:
        """Add to the file's size with its aliases replaced, and stop as soon as it is too large."""
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            advice = "Use fewer aliases, or split it into several files."
            raise self._error(line, f"the file unfolds to over {limits}. {advice}")

    def _parse_node(self, event: Json, depth: int) -> _Node:
        line = event.start_mark.line + 1
        aliased = self._anchors.get(event.anchor) if isinstance(event, events.AliasEvent) else None
        if depth + (aliased.depth if aliased else 0) > MAX_DEPTH:
            raise self._error(line, f"values are nested more than {MAX_DEPTH} deep.")
        if aliased:
            self._add_size(line, aliased.size, aliased.characters)
            return aliased
        if isinstance(event, events.AliasEvent):
            raise self._error(line, f"no &{event.anchor} comes before. Quote any text.")
        self._add_size(line, 1, len(getattr(event, "value", "")))
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._error(line, f"the tag {event.tag} is not supported. Quote any text.")
        if isinstance(event, events.ScalarEvent):
            # JSON spells a character beyond U+FFFF as two escapes.
            text = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            node = _Node(line, text, plain=not event.style and event.tag is None)
            cut = _NUMBER_SIGN.match(self._text, event.end_mark.index)
            if cut and node.plain and isinstance(_scalar(text), str):
                advice = 'Put the text in quotes, or begin a comment with "# ".'
                raise self._error(line, f'"{cut[1]}" would be dropped as a comment. {advice}')
        elif isinstance(event, events.SequenceStartEvent):
            node = _Node(line, list(self._parse_children(depth)))
        else:
            node = _Node(line, self._mapping(self._parse_children(depth), event.flow_style))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _parse_children(self, depth: int) -> Iterator[_Node]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield self._parse_node(event, depth + 1)

    def _mapping(self, children: Iterator[_Node], in_braces: bool) -> dict[str, _Node]:
        """Pair up alternating keys and values, and apply `<<` merges."""
        own: dict[str, _Node] = {}
        sources: list[dict[str, _Node]] = []
        for key, item in zip(children, children, strict=True):
            self._values -= 1  # A key is no value.
            if not isinstance(key.value, str):
                raise self._error(key.line, "a key must be text. Put text with braces in quotes.")
            if key.value in own:
                raise self._error(key.line, f'"{key.value}" is given twice. Remove one.')
            if in_braces and item.plain and item.value == "":
                advice = "Inside braces, text with a comma needs quotes, and 1,500 is written 1500."
                raise self._error(key.line, f'"{key.value}" has no value. {advice}')
            if key.plain and key.value == "<<":
                for source in item.value if isinstance(item.value, list) else [item]:
                    if not isinstance(source.value, dict):
                        raise self._error(key.line, "<< merges mappings only.")
                    sources.append(source.value)
            else:
                own[key.value] = copy.copy(item)
                own[key.value].line = key.line
        return {name: node for part in (*sources[::-1], own) for name, node in part.items()}


def _to_data(node: _Node, place: Place, lines: dict[Place, int], typed: dict[Place, str]) -> Json:
    """Convert a node to plain data, and note each value in `lines` and `typed`."""
    lines[place] = node.line
    if isinstance(node.value, str):
        value = _scalar(node.value) if node.plain else node.value
        if isinstance(value, int | float):
            typed[place] = node.value
        return value
    if isinstance(node.value, list):
        return [_to_data(item, (*place, at), lines, typed) for at, item in enumerate(node.value)]
    return {key: _to_data(item, (*place, key), lines, typed) for key, item in node.value.items()}


def _scalar(text: str) -> Json:
    """Read unquoted text as a number, `true`, `false` or `null` if it plainly is one."""
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _WORDS.get(text.lower(), text)
