"""A benchmark in memory, and the names by which a command finds a test's benchmark and agent."""

from erp_harness import BaseBenchmark, Call, ERPProblem, MockERPClient

TICKETS = "public.tickets:Tickets"
READ = Call(model="ticket", method="search_count", args=[[]])
CLOSE = Call(model="ticket", method="write", args=[[1], {"state": "closed"}])


def closing(number, **fields):
    return ERPProblem(
        **{
            "problem_id": f"close_{number}",
            "statement": f"Close ticket TEST_{number}.",
            "family": "odd" if number % 2 else "even",
            "entity_type": "ticket",
            "entity_id": number,
            "expected_changes": {"state": "closed"},
            "solutions": [[{"write": "$entity", "values": {"state": "closed"}}]],
            **fields,
        }
    )


class Tickets(BaseBenchmark):
    name = "tickets"

    def memory(self):
        erp = MockERPClient()
        for number in range(1, 9):
            erp.entities[f"ticket:{number}"] = {"name": f"TEST_{number}", "state": "open"}
        return erp

    def _load_problems(self):
        return [closing(number) for number in range(1, 9)]


def one_ticket(**fields):
    """A benchmark of the first problem alone, with these fields."""

    class OneTicket(Tickets):
        def _load_problems(self):
            return [closing(1, **fields)]

    return OneTicket


async def closer(view):
    await view.step(CLOSE)
    return "DONE"


# The `run` fixture sets these.
Chosen = chosen_agent = None
