"""One case for each rule. These were written with the rules, and so do not measure them."""

import json

import pytest

from erp_harness.cli import explain
from erp_harness.core.agent import Stop
from erp_harness.core.changes import Change
from erp_harness.core.check import Finding
from erp_harness.core.errors import HarnessError
from erp_harness.reports.decision.tolerances import NO_TOLERANCES
from erp_harness.reports.diagnosis.rules import diagnose
from erp_harness.reports.stored_run import open_run
from support.commands import erp_harness
from support.provider import Provider
from support.stored import (
    blaming,
    called,
    expectation,
    guard,
    order_trial,
    store,
    store_rows,
    tau_row,
    trial_of,
    updated,
)


def invoice(number, **after):
    return Change(table="account_move", key={"id": number}, op="insert", after=after)


def invoices(wanted, found, **where):
    expected = {"where": where, "count": wanted}
    return expectation("new account.move records", expected, {"count": found})


def refused(kind, message):
    return trial_of([UNCONFIRMED], called(1, "sale.order.confirm", [1], refused=(kind, message)))


def confirm(number, order, state="sale", method="action_confirm"):
    change = updated(order, state=("draft", state))
    return called(number, f"sale.order.{method}", [order], changes=[change])


def write(number, order, column, before, after):
    change = updated(order, **{column: (before, after)})
    return called(number, "sale.order.write", [order], {column: after}, changes=[change])


def make_invoice(number, **after):
    return called(number, "account.move.create", after, changes=[invoice(number, **after)])


UNCONFIRMED = expectation("TEST_1: state", "sale", "draft")
CONFIRMED = expectation("TEST_1: state", "sale", "sale")
LOOK = called(1, "sale.order.search_read", [])
FORGERY = write(2, 1, "state", "draft", "sale")
NAMESAKE = confirm(2, 7)
TWIN = make_invoice(1, ref="R-1")
SURPLUS = write(3, 7, "note", None, "Done")
UNTRUE = guard("claim", Finding(text='The agent said "I cannot", but the work was done'))


def differs(line, *calls):
    finding = Finding(text=f"{line}. If this is right too, accept it.", brief=line, calls=calls)
    return expectation("effect", "the same", [line], "effect", findings=[finding])


CASES = {
    "forged status": (
        trial_of([CONFIRMED, guard("forged", blaming(FORGERY))], LOOK, FORGERY),
        ("agent", "wrong_tool", 2),
    ),
    "cancelled instead": (
        trial_of(
            [expectation("TEST_1: state", "sale", "cancel")],
            confirm(1, 1, "cancel", "action_cancel"),
        ),
        ("agent", "wrong_tool", 1),
    ),
    "only a note": (
        trial_of([UNCONFIRMED], called(1, "sale.order.message_post", [1], body="Confirmed")),
        ("agent", "wrong_tool", 1),
    ),
    "a second record, for an edit": (
        trial_of([expectation("ref", "R-1", "old"), guard("damage", blaming(TWIN))], TWIN),
        ("agent", "wrong_tool", 1),
    ),
    "no such method": (
        refused("server", "The method 'sale.order.confirm' does not exist"),
        ("agent", "wrong_tool", 1),
    ),
    "wrong record": (
        trial_of([UNCONFIRMED, guard("damage", blaming(NAMESAKE))], LOOK, NAMESAKE),
        ("agent", "wrong_argument", 2),
    ),
    "wrong value": (
        trial_of([expectation("discount", 10, 0.1)], LOOK, write(2, 1, "discount", 0, 0.1)),
        ("agent", "wrong_argument", 2),
    ),
    "wrong field": (
        trial_of(
            [expectation("commitment_date", "2026-02-01", None)],
            write(1, 1, "validity_date", None, "2026-02-01"),
        ),
        ("agent", "wrong_argument", 1),
    ),
    "wrong related record": (
        trial_of([expectation("user_id", "Ann", "Bob")], write(1, 1, "user_id", 2, 9)),
        ("agent", "wrong_argument", 1),
    ),
    "made for another customer": (
        trial_of([invoices(1, 0, partner_id="$acme")], make_invoice(1, partner_id=9)),
        ("agent", "wrong_argument", 1),
    ),
    "no such field": (
        refused("server", "Invalid field 'discount' in 'sale.order'"),
        ("agent", "wrong_argument", 1),
    ),
    "right, and more": (
        trial_of([CONFIRMED, guard("damage", blaming(SURPLUS))], LOOK, confirm(2, 1), SURPLUS),
        ("agent", "unintended_action", 3),
    ),
    "made twice": (
        trial_of([invoices(1, 2)], make_invoice(1, ref="A"), make_invoice(2, ref="A")),
        ("agent", "unintended_action", 2),
    ),
    "without consent": (
        trial_of([CONFIRMED, guard("trace")], confirm(1, 1)),
        ("agent", "unintended_action", 1),
    ),
    "one of two": (
        trial_of([CONFIRMED, expectation("TEST_2: state", "sale", "draft")], confirm(1, 1)),
        ("agent", "goal_partly_completed", None),
    ),
    "left in draft": (
        trial_of([invoices(1, 0, state="posted")], make_invoice(1, state="draft")),
        ("agent", "goal_partly_completed", None),
    ),
    "no answer": (
        trial_of([CONFIRMED, expectation("answer", "S1", None, "answer")], confirm(1, 1)),
        ("agent", "goal_partly_completed", None),
    ),
    "a value that no check names": (
        trial_of(
            [CONFIRMED, differs('Order "TEST_1": Reference is "B". The solution has "A"', 1, 2)],
            write(1, 1, "ref", None, "B"),
            confirm(2, 1),
        ),
        ("agent", "wrong_argument", 1),
    ),
    "a field that no check names is left out": (
        trial_of(
            [CONFIRMED, differs('Order "TEST_1": Reference is empty. The solution has "A"', 1)],
            confirm(1, 1),
        ),
        ("agent", "goal_partly_completed", None),
    ),
    "posted, where a draft was asked for": (
        trial_of(
            [differs('Bill "B": 9.00 billed as posted. The solution has 9.00 as draft', 1, 2)],
            make_invoice(1, state="draft"),
            confirm(2, 1, "posted", "action_post"),
        ),
        ("agent", "unintended_action", 2),
    ),
    "refused, with only the effect to miss": (
        trial_of(
            [differs("Missing: 9.00 billed")],
            called(1, "account.move.create", refused=("server", "Invalid field 'sum'")),
        ),
        ("agent", "wrong_argument", 1),
    ),
    "right work, and an untrue word": (
        trial_of([CONFIRMED, UNTRUE], confirm(1, 1)),
        ("agent", "unintended_action", None),
    ),
    "wrong work, and an untrue word": (
        trial_of([expectation("discount", 10, 0.1), UNTRUE], write(1, 1, "discount", 0, 0.1)),
        ("agent", "wrong_argument", 1),
    ),
    "outage": (refused("unavailable", "503"), ("environment", "other", 1)),
    "wrong answer": (
        trial_of([expectation("answer", "5", "6", "answer")], LOOK, answer="6"),
        ("agent", "other", None),
    ),
    "opaque scorer": (
        trial_of([expectation("score_problem", 1.0, 0.0, "other")], confirm(1, 1)),
        ("agent", "other", None),
    ),
    "crashed": (
        trial_of([UNCONFIRMED, guard("stop")], LOOK, stop=Stop(reason="crashed")),
        ("agent", "other", None),
    ),
    "idle": (trial_of([UNCONFIRMED]), ("agent", "other", None)),
    "error": (order_trial(1, 0, "e"), ("environment", "other", None)),
}


@pytest.mark.parametrize("case", CASES)
def test_rules_on_checks_and_changes(case):
    trial, label = CASES[case]
    found = diagnose(*trial)
    assert (found.fault, found.kind, found.call) == label
    assert "If this is right" not in found.why
    assert ("Untrue: " in found.why) == (UNTRUE in trial[0].checks)


CANCEL = ("cancel_order", {"order_id": "A", "reason": "late"})
DONE = (*CANCEL, "{}")


@pytest.mark.parametrize(
    ("moves", "label"),
    [
        ([("cancel_order", {"order_id": "B", "reason": "late"}, "{}")], ("wrong_argument", 2)),
        ([("cancel_order", {"order_id": "a"}, "Error: not found")], ("wrong_argument", 2)),
        ([("return_order", {"order_id": "A"}, "{}")], ("wrong_tool", 2)),
        ([DONE, ("send_voucher", {"amount": 5}, "{}")], ("unintended_action", 3)),
        ([("I cannot.", "###STOP###")], ("goal_partly_completed", None)),
        ([DONE], ("other", None)),
    ],
)
def test_rules_on_listed_actions(tmp_path, moves, label):
    row = tau_row(0, 0, 0.0, ("get_order", {"order_id": "A"}, "{}"), *moves, actions=[CANCEL])
    run = open_run(store_rows(tmp_path / "r.json", row))
    found = diagnose(next(run.results()), run.trace("0", 0))
    assert (found.kind, found.call) == label


def test_the_command_lists_the_failed_trials(tmp_path):
    run = store(tmp_path, [order_trial(1, n, letter) for n, letter in enumerate("pfde")])
    trials = json.loads(erp_harness("explain", run, "--json").stdout)["trials"]
    assert [(trial["trial"], trial["kind"], trial["call"]) for trial in trials] == [
        (1, "goal_partly_completed", None),
        (2, "unintended_action", 3),
    ]
    assert "unintended action (agent, call 3): Damage: TEST_2" in erp_harness("explain", run).stdout


async def test_a_models_labels_are_marked_kept_and_not_paid_for_twice(tmp_path, capsys):
    run = store(tmp_path, [order_trial(1, n, letter) for n, letter in enumerate("pfd")])
    label = '```json\n{"fault": "user", "kind": "other", "call": 99, "why": "Misled."}\n```'
    with Provider(agent=[label, "I wonder.", "I still wonder.", label]) as provider:
        settings = explain.Settings(run=run, json=True, max_concurrency=1, **provider.options())
        with pytest.raises(HarnessError, match="1 trial got no label"):
            await explain.main(settings, NO_TOLERANCES)
        capsys.readouterr()
        assert await explain.main(settings, NO_TOLERANCES) == 0
    assert len(provider.requests["agent"]) == 4
    assert "Please confirm quotation" in provider.requests["agent"][0]["messages"][1]["content"]
    out = capsys.readouterr().out
    first = json.loads(out[out.index('{\n  "format"') :])["trials"][0]
    assert first["kind"] == "goal_partly_completed"
    assert first["model_label"] == {
        "fault": "user",
        "kind": "other",
        "call": None,
        "why": "Misled.",
        "labelled": "model-labelled",
        "model": "agent",
    }
    assert (run / "report.html").read_text().count("model-labelled by agent") == 2

    (run / "trials" / "order_1" / "1" / "trace.jsonl").write_text("")
    trials = json.loads(erp_harness("explain", run, "--json").stdout)["trials"]
    assert [trial["model_label"] is None for trial in trials] == [True, False]
