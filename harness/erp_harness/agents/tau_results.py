"""τ-bench's result files: a list of rows, each one trial with its conversation."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import decoded

STOP = "###STOP###"
"""τ-bench's user leaves by saying this."""

MAX_BYTES = 1 << 30
TOOL_OUTPUT = "API output: "


class _ToolCall(BaseModel):
    name: str = Field(validation_alias=AliasPath("function", "name"))
    arguments: str | dict[str, Json] = Field(
        "{}", validation_alias=AliasPath("function", "arguments")
    )


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[dict[str, Json]] | None = None
    tool_calls: list[_ToolCall] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.get("text", "")) for part in self.content)
        return self.content or ""


@dataclass(frozen=True)
class TauStep:
    """One message of the agent, and what it was told in return."""

    message: dict[str, Json]
    tool: str | None
    """None if the agent spoke to the user."""
    arguments: dict[str, Json]
    text: str
    response: dict[str, Json] | None
    reply: str


class TauRow(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    task_id: int | str
    reward: float = Field(ge=0, le=1 + 1e-6)
    trial: NonNegativeInt = 0
    info: dict[str, Json] = {}
    traj: list[dict[str, Json]] = []

    @property
    def problem_id(self) -> str:
        return str(self.task_id)

    @property
    def error(self) -> str | None:
        """The text of the exception that ended the trial, if any. τ-bench scores those as 0."""
        return str(self.info["error"]) if "error" in self.info else None

    @property
    def cut_off(self) -> bool:
        """Whether the trial reached the step limit, and so was never graded."""
        return self.info.get("reward_info", True) is None and self.reward == 0

    @property
    def opening(self) -> str | None:
        messages = map(_Message.model_validate, self.traj)
        return next((message.text for message in messages if message.role == "user"), None)

    def moves(self) -> Iterator[TauStep]:
        """Yield each tool call or message of the agent, with the reply that it got."""
        messages = [_Message.model_validate(raw) for raw in self.traj]
        for position, message in enumerate(messages):
            if message.role != "assistant":
                continue
            following = messages[position + 1 : position + 1 + len(message.tool_calls or [0])]
            for offset, (tool, arguments, text) in enumerate(_actions(message)):
                answered = offset < len(following) and following[offset].role != "assistant"
                if offset and not (answered and following[offset].role == "tool"):
                    break  # τ-bench runs only the first of several calls.
                reply = following[offset].text if answered else ""
                yield TauStep(
                    message={} if offset else self.traj[position],
                    tool=tool,
                    arguments=arguments,
                    text=text,
                    response=self.traj[position + 1 + offset] if answered else None,
                    reply=reply.removeprefix(TOOL_OUTPUT) if tool else reply,
                )


def _actions(message: _Message) -> list[tuple[str | None, dict[str, Json], str]]:
    """Return a message's actions as (tool, arguments, text). Words to the user have no tool."""
    if message.tool_calls:
        return [(call.name, _dict_or_empty(call.arguments), "") for call in message.tool_calls]
    # The act and react strategies write their action into the text.
    _, marker, written = message.text.rpartition("Action:")
    action = _dict_or_empty(written) if marker else {}
    name, arguments = action.get("name"), action.get("arguments")
    if not isinstance(name, str) or not isinstance(arguments, dict):
        return [(None, {}, message.text)]
    if name == "respond":
        return [(None, {}, str(arguments.get("content", "")))]
    return [(name, arguments, "")]


def _dict_or_empty(written: str | dict[str, Json]) -> dict[str, Json]:
    try:
        value = json.loads(written) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def read_rows(path: Path) -> list[TauRow]:
    """Read and check a τ-bench result file. Raises `BadInput` that names the bad row."""
    advice = "Give a run folder or a τ-bench result file."
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than 1 GB. Split it by task.")
        loaded = json.loads(decoded(path.read_bytes()))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. {advice}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid JSON ({error}). {advice}") from None
    if not isinstance(loaded, list) or not loaded:
        raise BadInput(f"{path} holds no list of trials. {advice}")
    rows: dict[tuple[str, int], TauRow] = {}
    for number, raw in enumerate(loaded, 1):
        try:
            row = TauRow.model_validate(raw)
            for message in row.traj:
                _Message.model_validate(message)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the row"
            raise BadInput(
                f"{path}, row {number}: {where}: {first['msg']}. A τ-bench result file is a list"
                " of rows with task_id, reward, trial, info and traj."
            ) from None
        if rows.setdefault((row.problem_id, row.trial), row) is not row:
            raise BadInput(
                f"{path}, row {number}: trial {row.trial} of task {row.task_id} is there twice."
                " If files were joined, give the later one's trials new numbers."
            )
    return list(rows.values())
