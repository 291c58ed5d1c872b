"""A team's own kind, as the manual shows it."""

from erp_harness import Kind, ProblemDraft, Skip


class NewCompanies(Kind):
    name = "new_companies"
    model = "res.partner"
    done = (("is_company", "=", True),)
    role = "master_data"

    async def write(self, draft: ProblemDraft) -> None:
        if draft.record["supplier_rank"]:
            raise Skip("it is a vendor")
        name = draft.text(draft.record["name"])
        draft.statement = f'Add the company "{draft.record["name"]}" to our contacts.'
        draft.solution.add({"create": "res.partner", "values": {"name": name, "is_company": True}})
