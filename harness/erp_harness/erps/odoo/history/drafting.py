"""Lets a kind write the problem for one piece of work."""

from dataclasses import dataclass
from datetime import date

from erp_harness.erps.odoo.history.catalogue import Work
from erp_harness.erps.odoo.history.documents import DocumentSetup
from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.state import Row
from erp_harness.erps.odoo.history.states import States
from erp_harness.erps.odoo.history.steps import Skip, Steps
from erp_harness.instances.instance import Instance
from erp_harness.problems.problem import Problem
from erp_harness.problems.step_syntax import escaped


@dataclass(frozen=True)
class Drafted:
    problem: Problem
    comparisons: list[Row]
    """Named checks that hold if the solution gives what the clerk's work gave."""

    @property
    def has_written_source(self) -> bool:
        """Whether its document was written from the clerk's record, for lack of the real one."""
        return any(isinstance(content, str) for content in self.problem.documents.values())


@dataclass(frozen=True)
class Drafter:
    states: States
    instance: Instance
    """On the earlier state."""
    role: str | None
    """Takes the place of each kind's own."""
    masked: bool

    async def draft(self, work: Work, differs: frozenset[str] = frozenset()) -> Drafted:
        """Write the problem, or raise `Skip`. `differs` is that of `ProblemDraft`."""
        kind, states = work.kind, self.states
        record = await states.later.get(kind.model, work.id, *filter(None, [kind.dated]))
        company = await self._company(record)
        states = states.in_company(company["id"]) if company else states
        moment, name = await kind.moment(states, record), company.get("name")
        today = self._day(moment, record.get(kind.dated))
        setup = DocumentSetup(states, name, moment=moment, today=today, work=(kind.model, work.id))
        draft = ProblemDraft(
            states, record, kind.role, setup, Steps(states, name), differs, self.masked
        )
        await kind.write(draft)
        role = self.role or draft.role
        if company:
            self._move_role(draft, role, company)
        allow = [{"model": model, "fields": fields} for model, fields in draft.left_open.items()]
        problem = Problem(
            work.problem_id,
            escaped(draft.statement),
            family=kind.name,
            role=role,
            today=today,
            documents={draft.source.name: escaped(draft.source.content)} if draft.source else {},
            setup=setup.steps,
            checks=draft.checks,
            footprint={"allow": allow} if allow else None,
            solutions=[draft.solution.steps],
        )
        return Drafted(problem, draft.comparisons)

    def _day(self, moment: str, dated: str | None) -> date:
        """Return the day of the work, but none before its document's or the earlier state's."""
        days = [self.states.day_of(moment), self.instance.facts.on(None).today]
        if dated:
            is_time = " " in dated
            days.append(self.states.day_of(dated) if is_time else date.fromisoformat(dated))
        return max(days)

    async def _company(self, record: Row) -> Row:
        """Return the record's company as the earlier state has it, or `{}` if there is only one."""
        if len(self.states.later.companies) == 1 or not record.get("company_id"):
            return {}
        if not (company := await self.states.old("res.company", record["company_id"])):
            raise Skip("its company is not in the earlier state")
        return company

    def _move_role(self, draft: ProblemDraft, role: str, company: Row) -> None:
        """Make the work's company the role's own."""
        user = {"find": "res.users", "where": {"id": self.instance.account(role).uid}}
        values = {"company_ids": [[4, company["id"]]], "company_id": company["id"]}
        name = draft.setup.free_name("role")
        draft.setup.steps += [{**user, "as": name}, {"write": f"${name}", "values": values}]
        draft.statement += f" The work is that of the company {company['name']}."
