"""The fields that a call's arguments ask for, or search by."""

import re
from collections.abc import Iterator, Mapping

from erp_harness.core.calls import Call, Json
from erp_harness.grading.exposure.replies import NAME, Path, split_path

_GROUPING = ("read_group", "web_read_group", "formatted_read_group", "formatted_read_grouping_sets")
_FIELDS_SECOND = ("read", "search_read", "web_read", "web_search_read", "export_data")
_FIELD_KEYS = ("fields", "specification", "fields_to_export", "groupby", "aggregates")
_DOMAIN_KEYS = ("domain", "args", "having", "search_domain", "category_domain", "filter_domain")
_DOMAIN_AT = {"name_search": 1, "web_name_search": 2}
_ORDER_AT = {"search": 3, "search_read": 4, "web_search_read": 4}
_ALIASED = re.compile(r"\w+:\w+\(([\w.]+)\)")
_DEEPEST = 20


def asked_for(call: Call) -> Iterator[Path]:
    """Yield the fields that a reading call names for its reply."""
    lists = [call.kwargs.get(key) for key in (*_FIELD_KEYS, "grouping_sets")]
    lists += call.args[1:3] if call.method in _GROUPING else []
    lists += call.args[1:2] if call.method in _FIELDS_SECOND else []
    pending: list[tuple[Path, Json]] = [((), each) for each in lists]
    while pending:
        path, value = pending.pop()
        if isinstance(value, str):
            aliased = _ALIASED.fullmatch(value)
            yield (*path, *split_path(aliased[1] if aliased else value))
        elif isinstance(value, list | tuple):
            pending += [(path, item) for item in value]
        elif isinstance(value, Mapping) and len(path) < _DEEPEST:
            for name, inner in value.items():
                yield (*path, str(name))
                if isinstance(inner, Mapping):
                    pending.append(((*path, str(name)), inner.get("fields")))


def searched_by(call: Call) -> Iterator[Path]:
    """Yield the fields in a reading call's conditions and order, whose values a reply hints at."""
    at, order_at = _DOMAIN_AT.get(call.method, 0), _ORDER_AT.get(call.method, len(call.args))
    domains = [*call.args[at : at + 1], *(call.kwargs.get(key) for key in _DOMAIN_KEYS)]
    pending: list[tuple[Path, Json]] = [((), each) for each in domains]
    while pending:
        path, domain = pending.pop()
        for condition in domain if isinstance(domain, list | tuple) else ():
            match condition:
                case [str(name), str(operator), value] if len(path) < _DEEPEST:
                    yield (inner := (*path, *split_path(name)))
                    if "any" in operator:
                        pending.append((inner, value))
                    elif isinstance(value, str):
                        yield (*inner, NAME)
    for order in (*call.args[order_at : order_at + 1], *map(call.kwargs.get, ("order", "orderby"))):
        yield from map(split_path, order.split(",") if isinstance(order, str) else ())
    if call.method in _DOMAIN_AT and (call.kwargs.get("name") or any(call.args[:1])):
        yield (NAME,)
