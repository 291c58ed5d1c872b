"""Plays steps against an ERP."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar, cast

from erp_harness.core.agent import Observation, Wait
from erp_harness.core.calls import Call, CallError, Json, Reply, Send
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Reader, Record
from erp_harness.problems.documents import pdf
from erp_harness.problems.problem import Problem, Step
from erp_harness.problems.step_syntax import references
from erp_harness.problems.steps import (
    INLINE_REFERENCE,
    REFERENCE,
    Message,
    Pause,
    Play,
    Player,
    Records,
    ReplyLost,
    StepError,
    Typeset,
    Verbs,
    to_json,
)

_T = TypeVar("_T")
_P = TypeVar("_P", bound=Problem)
SayToUser = Callable[[str], Awaitable[str]]
LetTimePass = Callable[[Wait], Awaitable[Observation]]


class StepFailed(BadInput):
    """A step is wrong, or the ERP refused one of its calls."""


@dataclass(frozen=True)
class Played:
    records: dict[str, Record]
    """What the steps named. Several records under one name are `name.0`, `name.1` and so on."""
    answer: str | None = None


async def play(
    steps: Iterable[Step],
    send: Send,
    verbs: Verbs,
    *,
    today: date,
    say: SayToUser | None = None,
    wait: LetTimePass | None = None,
    records: Mapping[str, Record] | None = None,
    external_ids: str | None = None,
) -> Played:
    """Play steps. With `external_ids`, a module's name, named records get ids in that module."""
    player = Player(today, verbs, _player_names(records or {}))
    await _drive(player.play(steps), send, say, wait)
    named = {
        name: value
        for name, value in player.names.items()
        if isinstance(value, Records) and not name.startswith("_")
    }
    if external_ids:
        single = {f"{external_ids}.{name}": one for name, one in named.items() if not one.many}
        await _drive(verbs.give_external_ids(single), send)
    flat = {
        f"{name}.{index}" if value.many else name: Record(model=value.model, id=one)
        for name, value in named.items()
        for index, one in enumerate(value.ids or ())
    }
    return Played(flat, player.answer)


async def resolve(
    value: Json,
    reader: Reader,
    verbs: Verbs,
    today: date | None = None,
    *,
    keep_records: bool = False,
    known: Mapping[str, Record] | None = None,
) -> Json:
    """Replace the references in a value. Records become ids, or with `keep_records` `Records`.

    `known` holds records of the fixture that have been looked up already.
    """

    async def read(call: Call) -> Reply:
        try:
            return Reply(await reader.read(call.model, call.method, *call.args, **call.kwargs))
        except BadInput as error:
            return Reply(error=CallError(kind="user", message=str(error)))

    used = {match["name"] for _, match in references(value)}
    named = {key: each for key, each in reader.records.items() if key.partition(".")[0] in used}
    player = Player(today or reader.facts.today, verbs, _player_names({**(known or {}), **named}))
    resolved = await _drive(player.resolve(value), read)
    return resolved if keep_records else to_json(resolved)


async def resolve_texts(problem: _P, reader: Reader, verbs: Verbs) -> _P:
    """Fill in each `${...}` in a seeded problem's texts for the agent, and in its answer."""

    async def fill(value: Json) -> Json:
        has_reference = isinstance(value, str) and INLINE_REFERENCE.search(value)
        return await resolve(value, reader, verbs) if has_reference else value

    told = {name: getattr(problem, name) for name in ("statement", "answer", "documents", "user")}
    told |= {"evidence": list(problem.evidence)} if problem.evidence else {}
    filled = await map_leaves(told, fill)
    if isinstance(problem.answer, str) and REFERENCE.fullmatch(problem.answer):
        filled["answer"] = await fill(f"${{{problem.answer[1:]}}}")
    return problem if filled == told else replace(problem, **filled)


async def map_leaves(value: Json, convert: Callable[[Json], Awaitable[Json]]) -> Json:
    """Copy nested lists and mappings, and convert every other value in them."""
    if isinstance(value, Mapping):
        return {key: await map_leaves(item, convert) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [await map_leaves(item, convert) for item in value]
    return await convert(value)


def _player_names(records: Mapping[str, Record]) -> dict[str, Json]:
    """Convert `Played.records` back to the names that a `Player` holds."""
    names: dict[str, Json] = {}
    for key, record in records.items():
        name, _, index = key.partition(".")
        ids: Json = (*(names[name].ids if index and name in names else ()), record.id)
        names[name] = Records(record.model, ids, many=bool(index))
    return names


async def _drive(
    playing: Play[_T], send: Send, say: SayToUser | None = None, wait: LetTimePass | None = None
) -> _T:
    """Run a player's generator to its end, sending each request and passing the reply back."""
    try:
        request = next(playing)
        while True:
            if isinstance(request, Message):
                request = playing.send(await say(request.text) if say else "")
                continue
            if isinstance(request, Typeset):
                request = _send_pdf(playing, request.text)
                continue
            if isinstance(request, Pause) and wait is None:
                request = playing.throw(StepError("only a solution can wait, or a fixture's past"))
                continue
            if isinstance(request, Pause) and wait:
                name, reply = "the wait was refused", (await wait(Wait(**request.arguments))).reply
            else:
                call = Call(**vars(request))
                name, reply = call.name, await send(call)
            if reply.error:
                kind = ReplyLost if reply.error.kind == "lost" else StepError
                request = playing.throw(kind(f"{name}: {reply.error.message}"))
            else:
                request = playing.send(reply.value)
    except StopIteration as end:
        return cast(_T, end.value)
    except ValueError as error:
        raise StepFailed(str(error)) from error


def _send_pdf(playing: Play[_T], text: str) -> Json:
    try:
        content = pdf(text)
    except BadInput as error:
        return playing.throw(StepError(str(error)))
    return playing.send(content)
