"""Takes the secrets that a trial has met out of all that is stored of it."""

import asyncio
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from erp_harness.core.secret_fields import MASKED, is_secret, secrets_in, secrets_of_variables
from erp_harness.core.settings.listening import HOSTED_KEY, SERVE_KEY, WEBHOOK_KEY
from erp_harness.core.storage import disk_errors
from erp_harness.core.trace import CallEvent, Event
from erp_harness.runs.episode import Episode
from erp_harness.runs.formats import Result

# A shorter one is masked only under its own name, since it may be part of any text.
_SHORTEST = 6
# So few are quicker to search for one by one.
_FEW = 50
# Readers go by these, so they stay even if a password happens to spell one.
_STRUCTURE = frozenset(
    {"about", "coverage", "family", "kind", "method", "model", "op", "outcome", "problem_id"}
    | {"actor", "how", "protocol", "reason", "speaker", "table"}
)


async def without_secret_values(
    episode: Episode, result: Result, trace: Sequence[Event]
) -> tuple[Result, Sequence[Event]]:
    """Mask those of --agent-env, outside agents' keys and a sandbox's records, in files too."""
    variables = [*episode.config.options.agent_env, SERVE_KEY, HOSTED_KEY, WEBHOOK_KEY]
    secrets = {*secrets_of_variables(variables), *episode.recorder.secrets}
    if sandbox := episode.instance.facts.is_sandbox:
        calls = [(e.call.args, e.call.kwargs) for e in trace if isinstance(e, CallEvent)]
        secrets.update(secrets_in([calls, episode.before]))
    elif not secrets:
        return result, trace
    values = _SecretMasker(secrets, by_name=sandbox)
    await asyncio.to_thread(values.mask_files, episode.workdir.parent)
    return await asyncio.to_thread(lambda: (values.masked(result), values.masked(list(trace))))


class _SecretMasker:
    def __init__(self, secrets: Collection[str], *, by_name: bool) -> None:
        """With `by_name`, any field that is named like a secret is masked too."""
        long = (secret for secret in secrets if len(secret) >= _SHORTEST)
        forms = {form for each in long for form in (each, json.dumps(each)[1:-1])}
        self._forms: dict[str, list[str]] = {}
        """By their beginnings, so that many secrets take no longer to find than one."""
        for form in sorted(forms, key=len, reverse=True):
            self._forms.setdefault(form[:_SHORTEST], []).append(form)
        self._by_name = by_name

    def mask_files(self, folder: Path) -> None:
        """Mask what the agent printed, and the files that it left."""
        with disk_errors(folder):
            for file in filter(Path.is_file, folder.rglob("*") if self._forms else ()):
                text = file.read_bytes().decode(errors="surrogateescape")
                file.write_bytes(self._mask_text(text).encode(errors="surrogateescape"))

    def _mask_text(self, text: str) -> str:
        if len(self._forms) < _FEW and not any(start in text for start in self._forms):
            return text
        parts, done = [], 0
        for at in range(len(text)):
            for form in self._forms.get(text[at : at + _SHORTEST], ()):
                if at >= done and text.startswith(form, at):
                    parts += [text[done:at], MASKED]
                    done = at + len(form)
        return "".join([*parts, text[done:]])

    def masked(self, value: Any) -> Any:
        match value:
            case str() if self._forms:
                return self._mask_text(value)
            case BaseModel():
                free = {name: self.masked(item) for name, item in value if name not in _STRUCTURE}
                return value.model_copy(update=free)
            case list():
                return [self.masked(item) for item in value]
            case dict():
                return {
                    name: MASKED if self._by_name and is_secret(name, item) else self.masked(item)
                    for name, item in value.items()
                }
        return value
