"""Finds the earlier work from which an agent could learn how a line is booked."""

from collections.abc import Sequence

from erp_harness.erps.odoo.history.state import Row
from erp_harness.grading.effects.instructions import words
from erp_harness.grading.english.tokens import MONTHS

_CALENDAR = {*MONTHS, *(month[:3] for month in MONTHS)}
_ALIKE = 0.5
"""The share of their words that two labels must have in common."""
_DECIDING = 3
"""How many of the newest lines alike must agree."""


def label_words(label: object) -> set[str]:
    """Return a label's words, without those that change from month to month."""
    found = words(label) if isinstance(label, str) else []
    return {word for word in found if not word.isdecimal() and word not in _CALENDAR}


def alike(line: Row, earlier: Sequence[Row], label: str = "name") -> list[Row]:
    """Return the newest of the earlier lines that have this one's product or the nearest label."""
    own = label_words(line[label])

    def likeness(other: Row) -> float:
        if line.get("product_id") and line["product_id"] == other.get("product_id"):
            return 1
        theirs = label_words(other[label])
        return len(own & theirs) / len(own | theirs) if own else 0

    best = max(map(likeness, earlier), default=0)
    return [each for each in earlier if likeness(each) == best >= _ALIKE][:_DECIDING]


def agrees(line: Row, earlier: Sequence[Row], field: str) -> bool:
    """Whether there are earlier lines, and all have this one's value of the field."""
    return bool(earlier) and all((each[field] or None) == (line[field] or None) for each in earlier)
