"""What a kind of work is, and the draft in which it writes one problem."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import ClassVar

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.history.documents import DocumentSetup
from erp_harness.erps.odoo.history.source import Source, attached_files, readable
from erp_harness.erps.odoo.history.state import Row, State
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.history.steps import Skip, Steps
from erp_harness.problems.step_syntax import escaped


@dataclass
class ProblemDraft:
    """One problem as a kind writes it. Ids are those of the later state."""

    states: States
    record: Row
    """The clerk's record, as the later state has it."""
    role: str
    setup: DocumentSetup
    solution: Steps
    differs: frozenset[str] = frozenset()
    """In a second draft, the comparisons in which the first solution differed from the clerk."""
    masked: bool = False
    """Whether --mask has emptied the attached files."""
    statement: str = ""
    source: Source | None = None
    checks: list[Row] = field(default_factory=list)
    comparisons: list[Row] = field(default_factory=list)
    left_open: dict[str, list[str]] = field(default_factory=dict)

    @property
    def earlier(self) -> State:
        return self.states.earlier

    @property
    def later(self) -> State:
        return self.states.later

    @property
    def today(self) -> date:
        return self.setup.today

    async def find(self, model: str, id: int) -> str:
        """Return the solution's reference to master data. The set-up creates it if it is new."""
        if not await self.states.old(model, id) or model == "res.currency":
            await self.setup.record(model, id)
        return await self.solution.find(model, id)

    async def find_all(self, model: str, ids: Iterable[int]) -> list[str]:
        return [await self.find(model, each) for each in ids]

    async def attachments(self) -> list[Source]:
        """Return the record's attached files that hold text, without Odoo's own printouts."""
        files = await attached_files(self.later, *self.setup.work)
        return await readable(self.later, files, str(self.record.get("name") or ""))

    @staticmethod
    def text(value: Json) -> Json:
        """Return a record's text for a step, in which a `$` would begin a reference."""
        return escaped(value)

    def leave_open(self, model: str, *fields: str) -> None:
        """Let these fields have any value, since nothing tells the agent the clerk's."""
        self.left_open[model] = list(dict.fromkeys([*self.left_open.get(model, []), *fields]))

    def compare(self, name: str, check: Mapping[str, Json]) -> None:
        """Add a check that the solution gives what the clerk's work gave. It is not stored."""
        self.comparisons.append({**check, "name": name})


class Kind:
    """A kind of work, such as entering bills. A subclass says which records are its results."""

    name: ClassVar[str] = ""
    """The problems' family."""
    model: ClassVar[str] = ""
    done: ClassVar[Sequence[Json]] = ()
    """A domain. A record that matches it in the later state alone is one piece of work."""
    role: ClassVar[str] = "clerk"
    partner: ClassVar[str] = "partner_id"
    amount: ClassVar[str] = "amount_total"
    """A sample is drawn across this field and `partner`, if the model has them."""
    dated: ClassVar[str] = ""
    """A date field. The problem runs no earlier than on that day."""

    async def moment(self, states: States, record: Row) -> str:
        """Return when the work was done, as Odoo writes a time."""
        return str(record["create_date"])

    async def write(self, draft: ProblemDraft) -> None:
        """Fill in the draft, or raise `Skip`."""
        raise NotImplementedError(f"{type(self).__name__} must define `async def write(draft)`")


async def require_new(draft: ProblemDraft) -> None:
    """Skip work whose record is in the earlier state already, where it would give it away."""
    if await draft.states.old(*draft.setup.work):
        raise Skip("it was begun before the earlier state")
