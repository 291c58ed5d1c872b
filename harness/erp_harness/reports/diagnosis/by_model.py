"""A model's opinion of a failed trial. Unlike the rules, it understands the conversation."""

import json
from collections.abc import Iterator

from pydantic import ValidationError

from erp_harness.core.calls import Json
from erp_harness.core.errors import ProviderError
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.models.failures import RequestRejected
from erp_harness.models.model import Message, Model
from erp_harness.models.prompts import prompt
from erp_harness.reports import text
from erp_harness.reports.diagnosis.formats import Diagnosis, ModelLabel
from erp_harness.reports.entry import Entry

_ROOM = 80_000
_MOST_STEPS = 200


async def read_trial(model: Model, entry: Entry) -> ModelLabel:
    """Raises `ProviderError` if the model gives no usable label, even when asked again."""
    messages: list[Message] = [
        {"role": "system", "content": prompt(__file__, "by_model")},
        {"role": "user", "content": text.printable(text.shown(_record(entry)))},
    ]
    numbers = {event.number for event in entry.trace if isinstance(event, CallEvent)}
    for _ in range(2):
        try:
            reply = (await model.complete(messages, temperature=0)).text
        except RequestRejected as refusal:
            raise ProviderError(str(refusal)) from None
        if found := _parse(reply):
            return ModelLabel(
                fault=found.fault,
                kind=found.kind,
                call=found.call if found.call in numbers else None,
                why=text.one_line(found.why, 1000),
                model=model.name,
                evidence=entry.digest,
            )
        messages += [
            {"role": "assistant", "content": reply},
            {"role": "user", "content": "Give only the JSON object, with the values listed."},
        ]
    raise ProviderError(f"{model.name} gave no label that could be read: {text.one_line(reply)}")


def _parse(reply: str) -> Diagnosis | None:
    try:
        found, _ = json.JSONDecoder().raw_decode(reply, max(0, reply.find("{")))
        diagnosis = Diagnosis.model_validate(found)
    except (ValueError, ValidationError, RecursionError):
        return None
    return diagnosis if "fault" in diagnosis.model_fields_set else None


def _record(entry: Entry) -> dict[str, Json]:
    result = entry.result
    steps = list(_steps(entry))
    if len(steps) > _MOST_STEPS:
        half = _MOST_STEPS // 2
        steps = [*steps[:half], f"({len(steps) - _MOST_STEPS} steps left out)", *steps[-half:]]
    return {
        "problem": text.clip(result.statement, 8000),
        "failed_checks": list(text.details(result))[:20],
        "steps": [text.clip(step, _ROOM // len(steps)) for step in steps],
        "answer": result.answer and text.clip(result.answer, 2000),
        "stopped": result.stop and result.stop.reason,
        "rules": entry.diagnosis and text.diagnosis(entry.diagnosis),
    }


def _steps(entry: Entry) -> Iterator[str]:
    for event in entry.trace:
        if isinstance(event, MessageEvent):
            yield f"{event.speaker}: {event.text}"
        elif isinstance(event, CallEvent):
            yield f"call {event.number}: {event.call.name}({text.arguments(event.call)})"
            if event.changes:
                rows = [[change.table, change.before, change.after] for change in event.changes]
                yield f"changed: {text.shown(rows)}"
            yield (
                f"error: {event.error.message}"
                if event.error
                else f"reply: {text.shown(event.value)}"
            )
