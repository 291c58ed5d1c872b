"""Tells secrets by the names of the fields and variables that hold them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote

from erp_harness.core.calls import Json

MASKED = "[masked]"
MASKED_ANEW = "[masked, changed]"

_WORDS = "password|passwd|passphrase|secret|token|credentials?"
# A field's name must end in a whole word, since `key` and `passport` are ordinary fields.
_FIELD = re.compile(
    rf"({_WORDS}|smtp_pass|pwd|connection_?string"
    r"|(api|private|secret|signature|access)[_ -]?key)(_?(hash|value|c))?\d?$",
    re.IGNORECASE,
)
_VARIABLE = re.compile(f"{_WORDS}|key|pass|auth|dsn", re.IGNORECASE)
_IN_TEXT = re.compile(
    r"(://[^/@\s:]*:)(?P<password>[^/\s]+)(?=@)"  # The password in an address,
    r"|(https?://)[^/@\s:]+(?=@)"  # or a token in its place.
    rf"|((?:{_WORDS}|key|sig|code) ?= ?)('[^']*'|[^\s&]+)",
    re.IGNORECASE,
)
_SHORTEST_VARIABLE = 8


@lru_cache(maxsize=16384)
def is_secret_name(name: str) -> bool:
    """Whether a field is named like a secret: `api_key`, `ClientSecret`, `emailpassword`."""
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
        for password in filter(None, (match["password"] for match in _IN_TEXT.finditer(value))):
            found += [password, unquote(password)]
    return [secret for secret in found if len(secret) >= _SHORTEST_VARIABLE]


def mask_text(text: str) -> str:
    """Put *** for the environment's secrets, passwords in addresses, and values like `key=…`."""
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST_VARIABLE and is_secret_variable(name):
            text = text.replace(value, "***")
    return _IN_TEXT.sub(lambda match: f"{match[1] or match[3] or match[4]}***", text)
