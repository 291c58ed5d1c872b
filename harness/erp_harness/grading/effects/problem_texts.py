"""Collects the texts from which an agent can know what a problem wants."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import cache

from erp_harness.core.calls import Json
from erp_harness.grading.effects.instructions import Instructions
from erp_harness.problems.document_text import Unreadable, document_text
from erp_harness.problems.problem import Problem

_LEAST_WORDS = 5
"""A text of the set-up with so many words is a note that the agent may read, and no mere value."""


def told_of(problem: Problem, today: date) -> Instructions:
    """Collect the agent's instructions: the problem's statement, documents and set-up notes."""

    @cache
    def documents() -> list[str]:
        texts = list(_notes(list(problem.setup)))
        for name, content in problem.documents.items():
            with suppress(Unreadable):
                texts.append(content if isinstance(content, str) else document_text(name, content))
        return texts

    return Instructions(problem.statement, documents, today)


def _notes(value: Json) -> Iterator[str]:
    """Yield the texts in the set-up's steps that are long enough to be notes."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _notes(item)
    elif isinstance(value, str) and len(value.split()) >= _LEAST_WORDS:
        yield value
