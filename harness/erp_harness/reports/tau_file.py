"""Reads a τ-bench result file as if it were a run folder, and the actions that its tasks list."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from erp_harness.agents.tau_results import TauRow, TauStep, read_rows
from erp_harness.core.agent import Stop
from erp_harness.core.calls import Call, CallError, Json
from erp_harness.core.check import CheckResult
from erp_harness.core.trace import CallEvent, Event, MessageEvent, ModelEvent
from erp_harness.core.usage import Usage
from erp_harness.runs.formats import ProblemInfo, Result, RunInfo

BENCHMARK = "τ-bench"
"""The file does not say which domain it is of."""


_READS = re.compile(
    r"(web_|name_|formatted_)?(get|find|list|search|read|fetch|lookup|describe|check|query)(_.*)?"
    r"|.*_get|has_.*|onchange|exists|calculate|think|respond|transfer_to_human_agents",
    re.IGNORECASE,
)


class Action(BaseModel):
    name: str
    arguments: dict[str, Json] = Field(alias="kwargs")


_ACTIONS = TypeAdapter(list[Action])


def is_read(method: str) -> bool:
    """Guess from its name whether a method only reads, for traces that show no changes."""
    return bool(_READS.fullmatch(method))


def actions_in(value: Json) -> list[Action] | None:
    """Parse the value as a list of actions, or return `None` if it is not one."""
    try:
        return _ACTIONS.validate_python(value)
    except ValidationError:
        return None


def expected_actions(checks: Iterable[CheckResult]) -> list[Action] | None:
    """Return the first list of actions that a check on records expects, if there is one."""
    lists = (actions_in(check.expected) for check in checks if check.about == "record")
    return next((actions for actions in lists if actions is not None), None)


class TauFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        rows = read_rows(path)
        # Numbers first, in their own order.
        rows.sort(key=lambda row: (len(row.problem_id), row.problem_id, row.trial))
        self._rows = {(row.problem_id, row.trial): row for row in rows}

    def info(self) -> RunInfo:
        """Describe the file as a run. The file's name stands for the agent."""
        digests = {row.problem_id: "" for row in self._rows.values()}
        for row in self._rows.values():
            if not digests[row.problem_id] and (task := _dict_at(row.info, "task")):
                encoded = json.dumps(task, sort_keys=True).encode()
                digests[row.problem_id] = hashlib.sha256(encoded).hexdigest()
        return RunInfo(
            benchmark=BENCHMARK,
            agent=self.path.stem,
            started=datetime.fromtimestamp(self.path.stat().st_mtime, UTC),
            num_trials=len({trial for _, trial in self._rows}),
            problems=[ProblemInfo(problem_id=id_, digest=d) for id_, d in digests.items()],
        )

    def results(self) -> Iterator[Result]:
        return map(_row_to_result, self._rows.values())

    def trace(self, problem_id: str, trial: int) -> list[Event]:
        row = self._rows[problem_id, trial]
        events: list[Event] = []
        if (opening := row.opening) is not None:
            events.append(MessageEvent(speaker="user", text=opening))
        calls = 0
        for move in row.moves():
            if move.message:
                events.append(ModelEvent(message=move.message))
            if move.tool is not None:
                calls += 1
                events.append(_call_event(move, calls))
            else:
                events.append(MessageEvent(speaker="agent", text=move.text))
                if move.response:
                    events.append(MessageEvent(speaker="user", text=move.reply))
            if move.response:
                events.append(ModelEvent(message=move.response))
        return events

    def row(self, problem_id: str, trial: int) -> TauRow:
        return self._rows[problem_id, trial]


def _dict_at(value: Json, *path: str) -> dict[str, Json]:
    """Return the dict at this path of keys, or an empty one if there is none."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _was_refused(move: TauStep) -> bool:
    return move.reply.startswith(("Error", "Unknown action"))


def _call_event(move: TauStep, number: int) -> CallEvent:
    event = CallEvent(number=number, call=Call(method=move.tool or "", kwargs=move.arguments))
    if _was_refused(move):
        event.error = CallError(kind="user", message=move.reply)
    else:
        try:
            event.value = json.loads(move.reply)
        except (ValueError, RecursionError):
            event.value = move.reply
    return event


def _row_to_result(row: TauRow) -> Result:
    if row.error is not None:
        return Result(
            problem_id=row.problem_id, trial=row.trial, outcome="error", score=None, error=row.error
        )
    calls = [move for move in row.moves() if move.tool is not None]
    passed = row.reward >= 1 - 1e-6
    cost = row.info.get("user_cost")
    return Result(
        problem_id=row.problem_id,
        trial=row.trial,
        outcome="pass" if passed else "fail",
        score=min(row.reward, 1),
        statement=str(_dict_at(row.info, "task").get("instruction", "")),
        stop=Stop(reason="steps", detail="cut off at the step limit") if row.cut_off else Stop(),
        checks=list(_checks(row, calls, passed)),
        calls=len(calls),
        usage=Usage(cost=None),
        user_usage=Usage(cost=cost if isinstance(cost, int | float) else None),
    )


def _checks(row: TauRow, calls: list[TauStep], passed: bool) -> Iterator[CheckResult]:
    """Rebuild a trial's checks from what the file records: step limit, data and outputs."""
    if row.cut_off:
        name = "The conversation ends within the step limit"
        yield CheckResult(name=name, passed=False, kind="guard", about="stop")
    outputs = _dict_at(row.info, "reward_info", "info", "outputs")
    asked = actions_in(_dict_at(row.info, "task").get("actions"))
    if asked is not None:
        expected = [each.model_dump(by_alias=True) for each in asked if not is_read(each.name)]
        found = [
            {"name": move.tool, "kwargs": move.arguments}
            for move in calls
            if not is_read(move.tool or "") and not _was_refused(move)
        ]
        # Where an output is missing, τ-bench does not record what it made of the data.
        known = all(outputs.values()) and not row.cut_off
        yield CheckResult(
            name="The data ends as the task's actions leave it"
            if known
            else "The writing calls are the task's (the file has no verdict on the data)",
            passed=passed if known else expected == found,
            expected=expected,
            found=found,
            about="record",
        )
    for output, said in outputs.items():
        yield CheckResult(
            name=f"The agent says {output}",
            passed=bool(said),
            expected=output,
            found=output if said else None,
            about="said",
        )
