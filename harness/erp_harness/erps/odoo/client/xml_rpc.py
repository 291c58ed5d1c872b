"""XML-RPC documents to and from JSON values."""

import base64
import xmlrpc.client
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from defusedxml.xmlrpc import DefusedExpatParser

from erp_harness.core.calls import Json


class _Int64Marshaller(xmlrpc.client.Marshaller):
    dispatch = dict(xmlrpc.client.Marshaller.dispatch)  # noqa: RUF012

    def dump_long(self, value: int, write: Callable[[str], object]) -> None:
        tag = "int" if xmlrpc.client.MININT <= value <= xmlrpc.client.MAXINT else "i8"
        write(f"<value><{tag}>{value}</{tag}></value>")

    dispatch[int] = dump_long  # type: ignore[assignment]


def _dump_xml(tag: str, content: Sequence[Json] | xmlrpc.client.Fault, head: str = "") -> bytes:
    values = content if isinstance(content, xmlrpc.client.Fault) else tuple(content)
    # A parser would read a bare carriage return as a line feed.
    body = _Int64Marshaller(allow_none=True).dumps(values).replace("\r", "&#13;")
    return f'<?xml version="1.0"?>\n<{tag}>{head}{body}</{tag}>\n'.encode(errors="replace")


def dump_request(method: str, params: Sequence[Json]) -> bytes:
    return _dump_xml("methodCall", params, f"<methodName>{method}</methodName>")


def dump_response(value: Json | xmlrpc.client.Fault) -> bytes:
    return _dump_xml("methodResponse", value if isinstance(value, xmlrpc.client.Fault) else [value])


def load(document: bytes) -> tuple[list[Json], str | None]:
    """Parse the parameters and the method's name. Raises `Fault`, or `ValueError` if malformed."""
    target = xmlrpc.client.Unmarshaller(use_builtin_types=True)
    parser = DefusedExpatParser(target, forbid_dtd=True)
    try:
        parser.feed(document)
        parser.close()
        return _as_json(list(target.close())), target.getmethodname()
    except xmlrpc.client.Fault:
        raise
    except Exception as error:  # The standard library's reader raises nearly every kind.
        raise ValueError(f"not an XML-RPC document ({type(error).__name__}: {error})") from error


def _as_json(value: Any) -> Json:
    match value:
        case list():
            return [_as_json(item) for item in value]
        case dict():
            return {str(key): _as_json(item) for key, item in value.items()}
        case datetime():
            return value.isoformat(" ", "seconds")
        case bytes():
            return base64.b64encode(value).decode()
        case Decimal():
            return float(value)
    return value
