"""Which certificates to trust, and which addresses need none."""

import ssl
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from erp_harness.core.errors import BadInput

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in _LOOPBACK


@cache
def certificates(ca_file: Path | None = None) -> ssl.SSLContext:
    """Trusts the usual authorities, and those in the file."""
    context = httpx.create_ssl_context()
    try:
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        raise BadInput(f"{ca_file} holds no certificate in PEM: {error}") from None
    return context
