"""Whether a replayed call gave the agent what it got in the trial."""

import re
from collections.abc import Collection

from erp_harness.core.calls import Json
from erp_harness.core.read_only import only_reads
from erp_harness.core.trace import CallEvent

# These describe the ERP. If the agent went on to use what one no longer lists, that call fails.
_DESCRIPTIONS = ("fields_get", "get_views", "get_available_models")
_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d(\.\d+)?")


def difference(
    stored: CallEvent, unconfined: Json, replayed: CallEvent, ignored: Collection[str] = ()
) -> str | None:
    """Say how a replayed call differs from the stored one, in words that hold no record's value.

    `unconfined` is what a replay with the role's own rights gave. Where even that differs, as a
    random token does, any value will do. Reads of the `ignored` models may give anything.
    """
    call, (before, now) = stored.call, (e.error and e.error.kind for e in (stored, replayed))
    if call.model in ignored and only_reads(call):
        return None
    name = f"call {stored.number}" + (f" ({call.name})" if call.model and not before else "")
    if before != now:
        return f"{name} {'succeeds' if not now else 'is refused' if now == 'access' else 'fails'}"
    is_page = call.request is not None and isinstance(stored.value, str)
    if call.method in _DESCRIPTIONS or is_page or _alike(stored.value, unconfined, replayed.value):
        return None
    return f"{name} gives another reply"


def _alike(stored: Json, unconfined: Json, replayed: Json) -> bool:
    values = (stored, unconfined, replayed)
    if all(isinstance(each, dict) for each in values) and stored.keys() == unconfined.keys():
        same_keys = stored.keys() == replayed.keys()
        return same_keys and all(_alike(*(each[key] for each in values)) for key in stored)
    if all(isinstance(each, list | tuple) for each in values) and len(stored) == len(unconfined):
        return len(stored) == len(replayed) and all(map(_alike, *values))
    stored, unconfined, replayed = (
        _TIME_OF_DAY.sub("", each) if isinstance(each, str) else each for each in values
    )
    is_random = stored != unconfined and type(unconfined) is type(replayed)
    return bool(
        replayed in (stored, unconfined) or (is_random and _same_size(unconfined, replayed))
    )


def _same_size(one: Json, other: Json) -> bool:
    return not isinstance(one, list | dict) or len(one) == len(other)
