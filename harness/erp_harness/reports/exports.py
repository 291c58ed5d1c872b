"""Trials in τ-bench's two formats: result files, and displays for the few-shot strategy."""

import json
from collections.abc import Iterator, Sequence

from erp_harness.agents.tau_results import STOP
from erp_harness.core.calls import Json
from erp_harness.core.trace import CallEvent, Event, MessageEvent, ModelEvent
from erp_harness.reports import text
from erp_harness.reports.actions import actions_in
from erp_harness.reports.sources import Run
from erp_harness.reports.tau_file import TauFile
from erp_harness.runs.formats import Result

Message = dict[str, Json]


def tau_rows(run: Run) -> Iterator[dict[str, Json]]:
    """A reward is 1 or 0, never the score: τ-bench gives no credit for part of a task."""
    problems = [problem.problem_id for problem in run.info().problems]
    numbered = all(id_.isascii() and id_.isdigit() and id_ == str(int(id_)) for id_ in problems)
    task_ids = {id_: int(id_) if numbered else place for place, id_ in enumerate(problems)}
    for result in run.results():
        if isinstance(run, TauFile):
            yield run.row(result.problem_id, result.trial).model_dump()
            continue
        yield {
            "task_id": task_ids[result.problem_id],
            "reward": float(result.outcome == "pass"),
            "info": {"problem_id": result.problem_id, **_info(result)},
            "traj": _conversation(run, result),
            "trial": result.trial,
        }


def few_shot_rows(run: Run) -> Iterator[dict[str, Json]]:
    """The first passed trial of each problem."""
    taken: set[str] = set()
    digests = {problem.problem_id: problem.digest for problem in run.info().problems}
    for result in run.results():
        if result.outcome == "pass" and result.problem_id not in taken:
            taken.add(result.problem_id)
            lines = (line for message in _conversation(run, result) for line in _display(message))
            source = {} if isinstance(run, TauFile) else {"problem": digests[result.problem_id]}
            yield {"messages_display": "\n".join(lines), **source}


def _info(result: Result) -> dict[str, Json]:
    if result.outcome == "error":
        return {"error": result.error or "error", "traceback": ""}
    task: dict[str, Json] = {"instruction": result.statement}
    lists = (actions_in(check.expected) for check in result.checks if check.about == "record")
    if (actions := next((found for found in lists if found is not None), None)) is not None:
        task["actions"] = [action.model_dump(by_alias=True) for action in actions]
    said = [check for check in result.checks if check.about == "said"]
    outputs = {check.expected: check.passed for check in said if isinstance(check.expected, str)}
    task["outputs"] = list(outputs)
    graded = {
        "reward": float(result.outcome == "pass"),
        "info": {"outputs": outputs} if outputs else {},
        "actions": task.get("actions", []),
    }
    cut_off = result.stop is not None and result.stop.reason == "steps"
    return {
        "task": task,
        "user_cost": result.user_usage.cost,
        "reward_info": None if cut_off else graded,
    }


def _conversation(run: Run, result: Result) -> list[Message]:
    """The model's own if there was one, and otherwise one made from the calls and the talk."""
    if isinstance(run, TauFile):
        return run.row(result.problem_id, result.trial).traj
    trace = run.trace(result.problem_id, result.trial)
    if own := [event.message for event in trace if isinstance(event, ModelEvent)]:
        return own
    messages = list(_from_trace(trace))
    if not messages or messages[0]["role"] != "user":
        messages.insert(0, {"role": "user", "content": result.statement})
    if result.answer:
        messages.append({"role": "assistant", "content": result.answer})
    return messages


def _from_trace(trace: Sequence[Event]) -> Iterator[Message]:
    for event in trace:
        if isinstance(event, MessageEvent):
            role = "user" if event.speaker == "user" else "assistant"
            yield {"role": role, "content": event.text}
        elif isinstance(event, CallEvent):
            call, id_ = event.call, f"call_{event.number}"
            arguments = {"args": call.args, **call.kwargs} if call.args else call.kwargs
            function = {"name": call.name, "arguments": json.dumps(arguments)}
            request = {"id": id_, "type": "function", "function": function}
            yield {"role": "assistant", "content": None, "tool_calls": [request]}
            reply = f"Error: {event.error.message}" if event.error else text.shown(event.value)
            yield {"role": "tool", "tool_call_id": id_, "name": call.name, "content": reply}


def _display(message: Message) -> Iterator[str]:
    role = message.get("role")
    if role == "system":
        return
    if content := text.shown(message.get("content") or "").replace(STOP, "").strip():
        yield f"{role}: {content}"
    for request in message.get("tool_calls") or ():
        function = request.get("function", {})
        yield f"{role}: {function.get('name')}({text.shown(function.get('arguments', ''))})"
