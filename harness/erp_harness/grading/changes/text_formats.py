"""The forms in which an ERP stores days, times, formatted text and lists."""

import html
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from erp_harness.core.calls import Json

DAY = re.compile(r"\d{4}-\d\d-\d\d")


def parse_time(text: str) -> datetime:
    """Parse a time in ISO format. One without an offset is in UTC."""
    parsed = datetime.fromisoformat(text)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC)


def plain_text(markup: str) -> str:
    """Return the text of some HTML, with single spaces between its words."""
    inline = re.sub(r"</?(?:a|b|i|u|em|strong|span)\b[^<>]*>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", inline)).split())


def leaves(value: Json, kind: type) -> Iterator[Json]:
    """Yield every value of that type in nested lists and mappings, but not the keys."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(item, kind)
    elif isinstance(value, kind):
        yield value
