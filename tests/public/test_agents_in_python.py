"""What an agent in Python is given, and what it may give back."""

import pytest

from erp_harness import Call, Finish, Say, Stop, Tool
from public.tickets import CLOSE, READ, Tickets, one_ticket


def test_the_view_holds_what_a_program_finds_in_its_folder(run):
    views = []

    async def agent(view):
        views.append(view)

    run(agent=agent, benchmark=one_ticket(documents={"letter.txt": "Please hurry."}))
    (view,) = views
    assert view.statement.startswith("Close ticket TEST_1.")
    assert (view.documents, view.config["record_id"]) == ({"letter.txt": b"Please hurry."}, 1)
    assert (view.policy, view.tools) == (None, None)


def test_the_view_holds_the_benchmarks_own_policy_and_tools(run):
    async def close(view, arguments):
        await view.step(Call(model="ticket", method="write", args=[[1], arguments]))
        return "Closed."

    class WithTools(Tickets):
        policy = "Be brief."
        tools = (Tool("close", "Close the ticket.", {"type": "object"}, close),)

    async def agent(view):
        (tool,) = view.tools
        return f"{view.policy} {await tool.run(view, {'state': 'closed'})}"

    result = run(agent=agent, benchmark=WithTools)
    assert (result["outcome"], result["answer"]) == ("pass", "Be brief. Closed.")


def test_a_call_gives_a_value_or_an_error(run):
    replies = []

    async def agent(view):
        for call in (READ, CLOSE):
            replies.append((await view.step(call)).reply)

    run("--read-only", agent=agent)
    read, refused = replies
    assert (read.value, read.error) == (8, None)
    assert (refused.value, refused.error.kind) == (None, "access")
    assert "read-only" in refused.error.message


def test_the_user_replies_until_they_have_left(run):
    heard = []

    async def agent(view):
        heard.append(await view.step(Say("What is the ticket's number?")))
        await view.step(CLOSE)
        heard.append(await view.step(Say("I have closed TEST_1. Goodbye.")))

    user = {"opening": "Close my ticket.", "facts": {"number": "TEST_1."}, "goodbye": "Thanks."}
    assert run(agent=agent, benchmark=one_ticket(user=user))["outcome"] == "pass"
    assert [(each.text, each.done) for each in heard] == [("TEST_1.", False), ("Thanks.", True)]


@pytest.mark.parametrize(
    ("returned", "outcome", "reason", "answer"),
    [
        (None, "pass", "finished", "early"),
        ("late", "pass", "finished", "late"),
        (Stop(answer="late"), "pass", "finished", "late"),
        (Stop(reason="steps"), "fail", "steps", "early"),
    ],
)
def test_the_return_value_is_the_answer_or_a_stop(run, returned, outcome, reason, answer):
    class Agent:
        async def run(self, view):
            await view.step(CLOSE)
            await view.step(Finish("early"))
            return returned

    result = run(agent=Agent)
    assert (result["outcome"], result["stop"]["reason"]) == (outcome, reason)
    assert result["answer"] == answer


@pytest.mark.parametrize(("retries", "outcome", "status"), [(0, "error", 3), (1, "pass", 0)])
def test_halting_ends_the_attempt_in_an_error(run, retries, outcome, status):
    outages = [ConnectionError("The provider is down.")]

    async def agent(view):
        if outages:
            view.door.halt(outages.pop())
        else:
            await view.step(CLOSE)

    result = run("--retries", retries, agent=agent, status=status)
    assert result["outcome"] == outcome
    assert ("The provider is down." in (result["error"] or "")) == (outcome == "error")
