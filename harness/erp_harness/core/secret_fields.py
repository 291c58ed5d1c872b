"""Tells secrets by the names of the fields and variables that hold them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote

from erp_harness.core.calls import Json

MASKED = "[masked]"

_FIELD = re.compile(
    r"(password|passwd|passphrase|smtp_pass|pwd|secret|token|credentials?|connection_?string"
    r"|(api|private|secret|signature|access)[_ -]?key)(_?(hash|value|c))?\d?$",
    re.IGNORECASE,
)
_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|DSN", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[^/@\s:]*:([^/@\s]+)@")
_SHORTEST_VARIABLE = 8


@lru_cache(maxsize=16384)
def is_secret_name(name: str) -> bool:
    """In any vendor's spelling: `api_key`, `ClientSecret`, `emailpassword`, `USER_PASSWORD`."""
    return bool(_FIELD.search(name))


def is_secret_variable(name: str) -> bool:
    """Whether an environment variable or a flag is named like one that holds a secret."""
    return bool(_VARIABLE.search(name))


def is_secret(name: object, value: Json) -> bool:
    """Whether a field holds a secret that has not been masked yet."""
    is_text = isinstance(value, str) and value != "" and not value.startswith("[masked")
    return is_text and is_secret_name(str(name))


def secrets_in(value: Json) -> Iterator[str]:
    """The texts under secret names, at any depth."""
    pending = [value]
    while pending:
        if isinstance(value := pending.pop(), Mapping):
            for name, item in value.items():
                if isinstance(item, str):
                    # A parameter has its name in `key`.
                    name = value.get("key") if name == "value" else name
                    yield from [item] if is_secret(name, item) else []
                else:
                    pending.append(item)
        elif isinstance(value, list | tuple):
            pending += value


def without_secrets(value: Json, mask: str = MASKED) -> Json:
    """A copy in which the texts under secret names are masked, at any depth."""
    if isinstance(value, list):
        return [without_secrets(item, mask) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: mask if is_secret(name, item) else without_secrets(item, mask)
        for name, item in value.items()
    }


def secrets_of_variables(names: Iterable[str]) -> list[str]:
    """The values of those that are named like secrets, and the passwords in any addresses."""
    found = []
    for name in names:
        value = os.environ.get(name, "")
        found += [value] if is_secret_variable(name) else []
        found += [
            each for text in _PASSWORD_IN_URL.findall(value) for each in (text, unquote(text))
        ]
    return [secret for secret in found if len(secret) >= _SHORTEST_VARIABLE]
