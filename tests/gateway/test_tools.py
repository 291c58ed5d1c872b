"""The standard tools, as a model uses them."""

import asyncio
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.core.agent import AgentView
from erp_harness.core.calls import CallError, Reply
from erp_harness.core.usage import Meter
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.gateway.tools.pages import PAGE_SIZE, split
from erp_harness.gateway.tools.toolbox import Toolbox
from erp_harness.problems.documents import documents
from erp_harness.problems.problem import Problem
from erp_harness.runs.recorder import Recorder
from support.doors import RecordingDoor


def tools_on(door, **view):
    toolbox = Toolbox(AgentView("test", 0, "", door, erp_tools=ODOO.api.tools, **view))

    async def use(tool, /, **arguments):
        return (await toolbox.call(tool, arguments)).text

    return use


@pytest.fixture
async def use(odoo):
    await odoo.seed(Problem("tools"))
    return tools_on(Recorder(odoo, "clerk", meter=Meter(), max_calls=100))


async def one(use, model, name, *fields):
    return json.loads(await use("search", model=model, domain=[["name", "=", name]], fields=fields))


@pytest.mark.odoo
async def test_an_ordinary_role_finds_models_wizards_fields_and_buttons(use):
    assert "sale.order: Sales Order" in await use("find_models", query="sales orders")
    assert "account.payment.register" in await use("find_models", query="payment")
    described = await use("describe", model="sale.order", query="confirm state")
    assert 'action_confirm() "Confirm" button' in described
    assert "draft|sent|sale|cancel" in described
    assert "create_invoices()" in await use("describe", model="sale.advance.payment.inv")


@pytest.mark.odoo
async def test_a_search_says_how_to_get_the_rest(use):
    first = await use("search", model="res.country", order="code", limit=2, fields=["code"])
    rest = await use("search", model="res.country", order="code", offset=2, fields=["code"])
    assert re.findall(r'"code":"(..)"', first + rest)[:3] == ["AD", "AE", "AF"]
    assert first.endswith("offset=2.]")


@pytest.mark.odoo
async def test_groups_are_counted_and_totalled(use):
    order = await one(use, "sale.order", "SO12345", "amount_untaxed")
    grouped = await use(
        "group",
        model="sale.order.line",
        domain=[["order_id", "=", order["id"]]],
        groupby=["order_id"],
        aggregates=["price_subtotal:sum"],
    )
    assert json.loads(grouped) == {
        "order_id": [order["id"], "SO12345"],
        "price_subtotal:sum": order["amount_untaxed"],
        "__count": 3,
    }


@pytest.mark.odoo
async def test_a_record_is_created_changed_read_and_deleted_under_a_context(use):
    made = await use(
        "create", model="res.partner", values={"name": "Test"}, context={"default_city": "Here"}
    )
    record = {"model": "res.partner", "ids": [json.loads(made)["id"]]}
    await use("write", **record, values={"active": False})
    assert '"city":"Here"' in await use("read", **record, fields=["city"])
    search = {"model": "res.partner", "domain": [["city", "=", "Here"]]}
    assert await use("search", **search) == "No records."
    assert "Test" in await use("search", **search, context={"active_test": False})
    assert await use("delete", **record) == "Deleted."
    assert await use("search", **search, context={"active_test": False}) == "No records."


@pytest.mark.odoo
async def test_a_wizard_can_be_finished_from_what_the_button_returned(use):
    domain = [["move_type", "=", "out_invoice"], ["payment_state", "=", "not_paid"]]
    found = await use("search", model="account.move", domain=[*domain, ["state", "=", "posted"]])
    invoice = {"model": "account.move", "ids": [json.loads(found.splitlines()[0])["id"]]}
    opened = await use("call", **invoice, method="action_register_payment")
    action = json.loads(opened.splitlines()[0])
    wizard = {"model": action["res_model"], "context": action["context"]}
    made = json.loads(await use("create", **wizard, values={}))
    await use("call", **wizard, ids=[made["id"]], method="action_create_payments")
    assert '"amount_residual":0' in await use("read", **invoice, fields=["amount_residual"])


@pytest.mark.odoo
async def test_a_wizard_that_has_done_its_work_is_not_said_to_open(use):
    twin = {"model": "res.partner", "values": {"name": "Twin"}}
    twins = [json.loads(await use("create", **twin))["id"] for _ in range(2)]
    wizard = {
        "model": "base.partner.merge.automatic.wizard",
        "context": {"active_model": "res.partner", "active_ids": twins},
    }
    made = json.loads(await use("create", **wizard, values={}))
    said = await use("call", **wizard, ids=[made["id"]], method="action_merge")
    assert said.startswith("OK. The wizard did its work")
    assert (await one(use, "res.partner", "Twin"))["id"] in twins


@pytest.mark.odoo
async def test_an_action_is_cut_down_to_the_records_that_it_opens(use):
    buyer = await one(use, "res.partner", "Juniper Legal")
    service = await one(use, "product.product", "Space Planning")
    values = {"partner_id": buyer["id"], "order_line": [[0, 0, {"product_id": service["id"]}]]}
    order = json.loads(await use("create", model="sale.order", values=values))["id"]
    await use("call", model="sale.order", ids=[order], method="action_confirm")
    wizard = {"model": "sale.advance.payment.inv"}
    made = json.loads(await use("create", **wizard, values={"sale_order_ids": [[4, order]]}))
    said = await use("call", **wizard, ids=[made["id"]], method="create_invoices")
    row = json.loads(await use("read", model="sale.order", ids=[order], fields=["invoice_ids"]))
    assert json.loads(said.removeprefix("OK, which opens ")) == {
        "name": "Invoices",
        "res_model": "account.move",
        "res_id": row["invoice_ids"][0],
    }


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("search", {"model": "sale.order", "fields": ["discount"]}, "discount"),
        ("search", {"model": "account.invoice"}, "account.invoice"),
        ("describe", {"model": "nothing"}, "nothing"),
        ("call", {"model": "sale.order", "ids": [1], "method": "confirm"}, "confirm"),
        ("call", {"model": "sale.order", "method": "action_confirm"}, "ids"),
        ("write", {"model": "res.groups", "ids": [1], "values": {"name": "x"}}, "not allowed"),
    ],
)
async def test_a_refusal_is_one_line_that_names_the_cause(use, tool, arguments, named):
    said = await use(tool, **arguments)
    assert said.startswith("Error: ")
    assert named in said
    assert "\n" not in said


async def test_a_long_result_comes_in_pages_without_the_call_being_repeated():
    door = RecordingDoor(Reply("x" * (PAGE_SIZE + 100) + "END"))
    use = tools_on(door)
    first = await use("call", model="m", method="long")
    assert first.endswith("[Page 1 of 2. Next: more(result=1, page=2)]")
    assert "END" in await use("more", result=1, page=2)
    assert (await use("more", result=1, page=3)).startswith("Error")
    assert len(door.calls) == 1


@given(st.lists(st.integers(0, 2 * PAGE_SIZE), max_size=6))
def test_pages_lose_nothing_and_fit(lengths):
    text = "\n".join("x" * length for length in lengths)
    assert "".join(split(text)) == text
    assert max(map(len, split(text))) <= PAGE_SIZE


async def test_a_lost_reply_is_reported_and_never_retried():
    door = RecordingDoor(Reply(error=CallError(kind="lost", message="No reply came.")))
    assert await tools_on(door)("create", model="m", values={}) == "Error: No reply came."
    assert len(door.calls) == 1


async def test_null_and_json_in_text_are_forgiven_but_a_misspelt_parameter_is_not():
    door = RecordingDoor(Reply([]))
    use = tools_on(door)
    await use("search", model="m", domain='[["a", "=", 1]]', limit=None)
    assert "'filter' was unexpected" in await use("search", model="m", filter=[])
    assert [call.args for call in door.calls] == [[[["a", "=", 1]]]]


@pytest.mark.odoo
async def test_a_list_of_records_is_created_in_one_call_or_not_at_all(use):
    both = [{"name": "Test A"}, {"name": "Test B"}]
    refused = await use("create", model="res.partner", values=[both[0], {"nothing": 1}])
    assert refused.startswith("Error")
    made = json.loads(await use("create", model="res.partner", values=json.dumps(both)))
    assert made == {"ids": [(await one(use, "res.partner", v["name"]))["id"] for v in both]}


@pytest.mark.odoo
async def test_a_method_that_returns_nothing_says_so_but_an_answer_of_false_is_kept(use):
    buyer = await one(use, "res.partner", "Juniper Legal")
    line = [0, 0, {"name": "Test", "price_unit": 5}]
    values = {"move_type": "out_invoice", "partner_id": buyer["id"], "invoice_line_ids": [line]}
    made = json.loads(await use("create", model="account.move", values=values))
    invoice = {"model": "account.move", "ids": [made["id"]]}
    for method, state in (("action_post", "posted"), ("button_draft", "draft")):  # False, None
        assert (await use("call", **invoice, method=method)).endswith("returned nothing.")
        assert state in await use("read", **invoice, fields=["state"])
    asked = await use("call", model="res.groups", ids=[1], method="has_access", args='["unlink"]')
    assert asked == "OK, returned false"


@pytest.mark.parametrize("value", [0, "", [], {}, True])
async def test_an_empty_result_of_a_button_is_still_a_result(value):
    said = await tools_on(RecordingDoor(Reply(value)))("call", model="m", method="action_count")
    assert said == f"OK, returned {json.dumps(value)}"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", {"domain": ["!", ["a", "any", [["b", "in", [1, None]]]]], "context": {"c": 1}}),
        ("create", {"values": {"name": "1", "lines": [[0, 0, {"a": None}]]}}),
        ("create", {"values": [{"name": "é"}, {}]}),
        ("write", {"ids": [1], "values": {"note": '{"stays": "text"}'}}),
        ("call", {"method": "m", "ids": [1], "args": [{"a": [1]}], "kwargs": {"b": False}}),
    ],
)
async def test_lists_and_objects_make_the_same_call_as_their_json_text(tool, arguments):
    door = RecordingDoor(Reply([]))
    texts = {name: v if isinstance(v, str) else json.dumps(v) for name, v in arguments.items()}
    for form in (arguments, texts):
        assert not (await tools_on(door)(tool, model="m", **form)).startswith("Error")
    assert door.calls[0] == door.calls[1]


@pytest.mark.parametrize("nothing", [None, "", " ", "null"])
async def test_what_strict_mode_makes_a_model_fill_in_counts_as_not_given(nothing):
    door = RecordingDoor()
    filled = dict.fromkeys(["ids", "args", "kwargs", "context"], nothing)
    await tools_on(door)("call", model="m", method="run", **filled)
    assert [(call.args, call.kwargs) for call in door.calls] == [([], {})]


@pytest.mark.parametrize("values", ["{'a': True}", "", "null", "5", "[1]", '{"a": 1e999}', "{}{}"])
async def test_text_that_holds_no_values_is_refused_by_name_and_nothing_is_sent(values):
    door = RecordingDoor()
    said = await tools_on(door)("create", model="m", values=values)
    assert said.startswith("Error: create: values")
    assert not door.calls


async def test_documents_are_read_as_text():
    files = documents(Problem(documents={"bill.pdf": "Total 1,234.50"}))
    files |= {"a.csv": "é;1".encode("utf-16"), "b.csv": "é;1".encode("cp1252"), "c": b"\x89\0"}
    use = tools_on(RecordingDoor(), documents=files)
    assert "Total 1,234.50" in await use("read_document", name="bill.pdf")
    assert {await use("read_document", name=name) for name in ("a.csv", "b.csv")} == {"é;1"}
    assert (await use("read_document", name="c")).startswith("Error")
    assert "bill.pdf" in await use("read_document", name="/etc/passwd")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@given(st.data())
def test_no_arguments_make_a_tool_raise(data):
    door = RecordingDoor(Reply(error=CallError(kind="user", message="No.")))
    toolbox = Toolbox(
        AgentView("test", 0, "", door, documents={"a": b"a"}, erp_tools=ODOO.api.tools)
    )
    tool = data.draw(st.sampled_from(list(toolbox.tools.values())))
    optional = dict.fromkeys(tool.parameters["properties"], JSON)
    arguments = data.draw(st.fixed_dictionaries({}, optional=optional) | JSON)
    assert asyncio.run(toolbox.call(tool.name, arguments)).text
