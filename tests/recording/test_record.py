"""`erp-harness record`, with a person who works through the API or makes a page's calls."""

import signal
from unittest.mock import AsyncMock

import httpx
import pytest

from erp_harness.cli.main import main
from erp_harness.core.calls import Call
from erp_harness.erps.odoo.recording.call_log import CallLog
from erp_harness.problems.files import read_problems
from support.attended import attended, web_session
from support.commands import erp_harness

LOCAL = ("--runtime", "local")


def api_of(printed):
    async def call(model, method, **kwargs):
        async with httpx.AsyncClient(trust_env=False, timeout=300) as client:
            reply = await client.post(
                f"{printed['API']}/json/2/{model}/{method}",
                headers={"Authorization": f"Bearer {printed['API key']}"},
                json=kwargs,
            )
        return reply.json()

    return call


def verbs(problem):
    return [next(iter(step)) for step in problem.solutions[0]]


@pytest.mark.odoo
async def test_work_survives_a_kill_and_ctrl_c_and_becomes_a_sound_problem(tmp_path):
    file = tmp_path / "sale.yaml"
    statement = (
        "Sell Juniper Legal 3 hours of SRV-200 under the reference $today, and invoice them."
    )
    command = ("record", file, "--role", "billing", "--statement", statement, *LOCAL)
    async with attended(*command) as first:
        call = api_of(first.printed)
        (juniper,) = await call("res.partner", "search", domain=[["name", "=", "Juniper Legal"]])
        (hour,) = await call("product.product", "search", domain=[["default_code", "=", "SRV-200"]])
        # This fails, and uses up an id that the solution's order will have.
        await call("sale.order", "create", vals_list=[{"partner_id": 10**6}])
        line = [0, 0, {"product_id": hour, "product_uom_qty": 3}]
        values = {"partner_id": juniper, "client_order_ref": "$today", "order_line": [line]}
        orders = await call("sale.order", "create", vals_list=[values])
        await call("sale.order", "action_confirm", ids=orders)
        await first.finish(signal.SIGKILL)
    assert "--resume" in erp_harness(*command).stderr

    async with attended(*command, "--resume") as second:
        call = api_of(second.printed)
        active = {"active_model": "sale.order", "active_ids": orders}
        dialog = await call("sale.advance.payment.inv", "create", vals_list=[{}], context=active)
        await call("sale.advance.payment.inv", "create_invoices", ids=dialog, context=active)
        (order,) = await call("sale.order", "read", ids=orders, fields=["invoice_ids"])
        await call("account.move", "action_post", ids=order["invoice_ids"])
        status, output = await second.finish(signal.SIGINT)
    assert status == 0, output

    print(file.read_text())
    (problem,) = read_problems(file)
    assert verbs(problem) == ["find", "find", "create", "call", "wizard", "call"]
    new = {check["records"]: check for check in problem.checks if "new" in check}
    assert problem.solutions[0][2]["values"]["client_order_ref"] == "$$today"
    assert new["sale.order"]["where"] == {"state": "sale"}
    assert new["account.move"]["where"]["commercial_partner_id"] == "$juniper"
    assert new["account.move"]["sum"] == {"amount_total": 345}
    assert list(tmp_path.iterdir()) == [file]
    audit = erp_harness("audit", file, *LOCAL, cwd=tmp_path)
    assert audit.returncode == 0, audit


@pytest.mark.odoo
async def test_a_form_is_cut_down_to_what_was_entered_on_a_given_set_up(tmp_path):
    file = tmp_path / "discount.yaml"
    start = ("--problem", "guide", "--task-id", "discount_001")
    async with attended("record", file, *start, *LOCAL) as command:
        async with web_session(command.printed) as call:
            domain = [["order_id.name", "=", "SO12345"]]
            lines = await call("sale.order.line", "search_read", domain, ["order_id", "price_unit"])
            edits = [[1, n["id"], {"discount": 10, "price_unit": n["price_unit"]}] for n in lines]
            order, values = lines[0]["order_id"][:1], {"order_line": edits}
            await call(
                "sale.order", "web_save", order, values, specification={}, context={"tz": "UTC"}
            )
        status, output = await command.finish()
    assert status == 0, output

    print(file.read_text())
    (problem,) = read_problems(file)
    assert (problem.role, problem.answer, problem.entity_id) == ("sales", "DONE", "SO12345")
    write = problem.solutions[0][-2]
    assert [edit[2] for edit in write["values"]["order_line"]] == [{"discount": 10}] * len(lines)
    assert all(isinstance(edit[1], str) for edit in write["values"]["order_line"])
    assert [check["has"] for check in problem.checks] == [{"amount_total": 1759.5}]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["job.yaml"], "--statement"),
        (["job.txt", "--statement", "Do it."], "cannot be a problem file"),
        (["a job.yaml", "--statement", "Do it."], "an id names a folder"),
        (["there.yaml", "--statement", "Do it."], "exists"),
        (["job.yaml", "--statement", "Do it.", "--resume"], "Leave out --resume"),
        (["job.yaml", "--problem", "guide"], "--task-id discount_001"),
    ],
)
def test_what_would_spoil_a_recording_is_refused_before_the_work(
    arguments, advice, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "there.yaml").write_text("statement: Mine.")
    assert main(["record", *arguments]) == 2
    assert advice in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["there.yaml"]


async def test_a_tape_that_a_crash_cut_off_keeps_its_whole_calls(tmp_path):
    call_log = CallLog(tmp_path / "job.calls.jsonl")
    for method in ("write", "search", "onchange", "action_confirm"):
        await call_log.gate(Call(model="sale.order", method=method), AsyncMock())
    call_log.path.write_bytes(call_log.path.read_bytes() + b'{"format": 1, "ca')
    again = CallLog(call_log.path)
    again.load()
    assert [entry.call.method for entry in again.entries] == ["write", "action_confirm"]
    assert call_log.path.read_bytes().endswith(b"}\n")
