"""A trial's work beside the solution's, as text, for a person to review."""

from pydantic import BaseModel


class Row(BaseModel):
    """A field or a line on both sides. A side that lacks it is null."""

    work: list[str] | None
    solution: list[str] | None
    differing: list[int] = []
    """The positions of the cells that differ."""


class ComparedRecord(BaseModel):
    title: str
    fields: dict[str, Row] = {}
    """By label. Each has one cell."""
    columns: list[str] = []
    lines: list[Row] = []
    lines_omitted: int = 0

    @property
    def differs(self) -> bool:
        return any(row.differing for row in (*self.fields.values(), *self.lines))


class Source(BaseModel):
    """A document that the agent was given."""

    name: str
    file: str
    """Its name in the run's folder `documents`."""
    text: str | None
    """Its beginning, or null if it holds no text that can be read."""


class Review(BaseModel):
    solution: int | None = None
    """The number of the nearest solution, from 1. Null if none was played."""
    differences: list[str] = []
    records: list[ComparedRecord] = []
    records_omitted: int = 0
    sources: list[Source] = []
    sources_omitted: int = 0
