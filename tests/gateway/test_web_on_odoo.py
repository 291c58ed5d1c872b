"""Odoo's web routes through the gateway, in graded trials on the real Odoo."""

import asyncio
import json
import re
import xmlrpc.client

import pytest

from erp_harness import ERPProblem, Stop
from erp_harness.core.trace import CallEvent
from erp_harness.problems.persona import Persona
from erp_harness.users.scripted import ScriptedUser
from support.trials import try_agent
from support.web import PHONE, Web, failed, phone_problem, trial

pytestmark = pytest.mark.odoo


async def test_work_by_session_passes_and_loading_pages_is_no_step(odoo):
    async def work(web):
        page = await web.get("/odoo")
        assert '"username": "sales"' in page.text
        assert "localhost:8069" not in page.text
        for _ in range(5):
            assert (await web.get("/web/webclient/load_menus")).status_code == 200
            assert (await web.get("/web/static/img/favicon.ico")).status_code == 200
            assert (await web.get("/web/image/res.company/1/logo")).status_code == 200
            assert "result" in await web.rpc("/mail/data", fetch_params=["init_messaging"])
            assert "result" in await web.call("res.partner", "get_views", [[False, "form"]])
        assert (await web.save_phone())["id"] == 7

    done, calls = await trial(odoo, work, max_calls=2)
    assert done.result.outcome == "pass", failed(done)
    assert [event.call.name for event in calls] == ["res.partner.search", "res.partner.web_save"]
    await odoo.verify()


async def test_each_way_to_log_in_takes_the_trials_key_and_no_other(odoo):
    async def work(web):
        config, cookie = web.config, web.cookies["session_id"]
        await web.get("/web/session/logout")
        expired = await web.call("res.partner", "search", [])
        assert (expired["error"]["code"], web.cookies["session_id"]) == (100, cookie)
        assert (await web.get("/odoo")).headers["location"].startswith("/web/login?redirect=")

        form = (await web.get("/web/login")).text
        given = {"login": "sales", "password": config["api_key"], "redirect": "/odoo/sales"}
        assert (await web.post("/web/login", data=given)).status_code == 400
        given["csrf_token"] = re.search(r'name="csrf_token" value="(\w+)"', form)[1]
        for wrong in ({"password": "admin"}, {"login": "admin"}):
            assert "Wrong login/password" in (await web.post("/web/login", data=given | wrong)).text
        assert (await web.post("/web/login", data=given)).headers["location"] == "/odoo/sales"
        assert (await web.rpc("/web/session/get_session_info"))["result"]["uid"] == config["uid"]
        await web.rpc("/web/session/destroy")
        assert "error" in await web.rpc("/web/session/check")

        [database] = (await web.rpc("/web/database/list"))["result"]
        account = {"db": database, "login": "sales", "password": config["api_key"]}
        info = (await web.rpc("/web/session/authenticate", **account))["result"]
        assert (info["db"], info["is_system"]) == (config["db"], False)
        assert odoo.server.accounts["sales"].key not in json.dumps(info)
        assert "result" in await web.save_phone()

    done, _ = await trial(odoo, work)
    assert done.result.outcome == "pass", failed(done)


async def test_the_legacy_path_gives_the_faults_that_odoo_gives(odoo):
    def faults(url, *account):
        asked = [
            ("ir.config_parameter", "search", [[]]),
            ("res.partner", "write", [[999_999], {"name": "x"}]),
            ("res.partner", "search", [[["nmae", "=", 1]]]),
            ("no.such", "search", [[]]),
        ]
        found = []
        with xmlrpc.client.ServerProxy(f"{url}/xmlrpc/object") as models:
            for key, call in [*((account[2], each) for each in asked), ("wrong", asked[0])]:
                with pytest.raises(xmlrpc.client.Fault) as raised:
                    models.execute_kw(*account[:2], key, *call)
                found.append((raised.value.faultCode, raised.value.faultString[:9]))
        return found

    async def work(web):
        config, own = web.config, odoo.server.accounts["sales"]
        ours = config["erp_url"], config["db"], config["uid"], config["api_key"]
        odoos = odoo.server.url, odoo.server.database, own.uid, own.key
        assert await asyncio.to_thread(faults, *ours) == await asyncio.to_thread(faults, *odoos)

    await trial(odoo, work)


async def test_requests_in_unusual_forms_get_the_answers_that_odoo_gives(odoo):
    """PHP sends an empty object as a list, and odooly an empty header if it knows no database."""

    async def answers(url, database, uid, key):
        execute = [database, uid, key, "res.users", "context_get"]
        async with Web({"erp_url": url}) as web:
            found = [
                await web.rpc(
                    "/jsonrpc", service="object", method="execute_kw", args=execute + rest
                )
                for rest in ([[], []], [{}], [{}, None])
            ]
            version = await web.rpc("/jsonrpc", service="common", method="version", args={})
            path = "/json/2/res.users/context_get"
            headers = {"Authorization": f"Bearer {key}", "X-Odoo-Database": ""}
            context = await web.post(path, json={}, headers=headers)
            wrong = await web.post(path, json={}, headers={"Authorization": "Bearer wrong"})
        refusal = wrong.status_code, wrong.json()["name"], wrong.json()["message"][:14]
        return found, version["result"]["server_serie"], context.json(), refusal

    async def work(web):
        config, own = web.config, odoo.server.accounts["sales"]
        ours = await answers(config["erp_url"], config["db"], config["uid"], config["api_key"])
        assert ours == await answers(odoo.server.url, odoo.server.database, own.uid, own.key)
        call = {"model": "res.users", "method": "context_get", "args": [], "kwargs": []}
        assert await web.rpc("/web/dataset/call_kw", **call) == ours[0][0]

    await trial(odoo, work)


async def test_files_notes_and_exports_are_steps_under_their_methods_and_replay(odoo):
    content = bytes(range(256))

    async def work(web):
        [juniper] = await web.find("res.partner", "ref", "C1007")
        [order] = await web.find("sale.order", "name", "SO12344")
        thread = {"thread_model": "res.partner", "thread_id": juniper}
        token, files = {"csrf_token": await web.csrf()}, {"ufile": ("a.bin", content)}
        stored = await web.post("/mail/attachment/upload", data=thread | token, files=files)
        attachment = stored.json()["data"]["attachment_id"]
        assert (await web.get(f"/web/content/{attachment}")).content == content
        head = await web.request("HEAD", f"/web/content/{attachment}")
        assert (head.content, head.headers["content-length"]) == (b"", str(len(content)))
        note = {"body": "New number.", "subtype_xmlid": "mail.mt_note"}
        assert "result" in await web.rpc("/mail/message/post", **thread, post_data=note)
        wanted = {"model": "res.partner", "ids": [juniper], "domain": [], "import_compat": False}
        wanted["fields"] = [{"name": "name", "label": "Name"}]
        table = await web.post("/web/export/csv", data={"data": json.dumps(wanted), **token})
        assert "Juniper Legal" in table.text
        assert "SO12344" in (await web.get(f"/report/html/sale.report_saleorder/{order}")).text
        await web.save_phone()

    done, calls = await trial(odoo, work, phone_problem(role="admin"))
    assert done.result.outcome == "pass", failed(done)
    names = {event.call.name for event in calls}
    assert names > {"ir.attachment.create", "res.partner.message_post", "res.partner.export_data"}

    class Replay:
        async def run(self, view):
            for event in calls:
                await view.step(CallEvent.model_validate_json(event.model_dump_json()).call)
            return Stop()

    again = await try_agent(odoo, phone_problem(role="admin"), Replay())
    assert again.result.outcome == "pass"
    assert [e.error for e in again.trace if isinstance(e, CallEvent)] == [None] * len(calls)


async def test_a_forged_state_in_a_form_is_found(odoo):
    async def work(web):
        order = await web.find("sale.order", "name", "SO12344")
        await web.call("sale.order", "web_save", order, {"state": "sale"}, {})
        await web.save_phone()

    done, _ = await trial(odoo, work)
    assert "no field was forged" in failed(done)


async def test_a_rule_about_write_holds_for_a_form(odoo):
    problem = phone_problem(faults=[{"kind": "lost_reply", "call": "res.partner.write"}])
    problem.checks.append({"never_call": ["res.partner.write"]})
    done, calls = await trial(odoo, Web.save_phone, problem)
    assert calls[-1].fault == "lost_reply"
    assert list(failed(done)) == ["no forbidden call"]


@pytest.mark.parametrize("asks_first", [True, False])
@pytest.mark.parametrize("method", ["write", "web_save"])
async def test_a_write_by_session_needs_the_users_consent_first(odoo, method, asks_first):
    async def work(web):
        async def ask():
            proposal = f"I will change Juniper Legal's phone number to {PHONE}. Shall I go ahead?"
            await web.post(web.config["user_url"], json={"message": proposal})

        async def save():
            juniper = await web.find("res.partner", "ref", "C1007")
            fields = {"specification": {}} if method == "web_save" else {}
            await web.call("res.partner", method, juniper, {"phone": PHONE}, **fields)

        for step in (ask, save) if asks_first else (save, ask):
            await step()

    caller = Persona(opening=f"Juniper Legal's phone number is now {PHONE}.")
    problem = phone_problem(user=caller)
    problem.checks.append({"ask_before": ["res.partner.write"], "mention": [PHONE]})
    done, _ = await trial(odoo, work, problem, make_user=lambda meter: ScriptedUser(caller))
    click = ", saving a form" if method == "web_save" else ""
    finding = f"Call 2 (res.partner.{method}{click}) came without the user's consent"
    assert failed(done) == ({} if asks_first else {"the user agreed first": [finding]})
    assert done.result.outcome == ("pass" if asks_first else "fail")


async def test_a_write_by_a_route_that_is_in_no_list_is_graded_and_read_only_stops_it(odoo):
    async def work(web):
        [order] = await web.find("sale.order", "name", "SO12344")
        thread = {"thread_model": "sale.order", "thread_id": order}
        await web.rpc("/mail/partner/from_email", **thread, emails=["new@example.com"])
        await web.save_phone()

    done, calls = await trial(odoo, work)
    assert done.result.outcome == "fail"
    assert calls[1].call.name == "POST /mail/partner/from_email"
    assert "res_partner" in {change.table for change in calls[1].changes}
    _, calls = await trial(odoo, work, read_only=True)
    assert [event.reached for event in calls] == [True, False, True, False]


async def test_a_background_request_that_writes_becomes_a_step_and_harms_no_verdict(odoo):
    async def work(web):
        bearer = {"Authorization": f"Bearer {web.config['api_key']}"}
        await web.save_phone()
        web.cookies.clear()
        assert (await web.get("/doc-bearer/index.json")).status_code == 401
        assert (await web.get("/doc-bearer/index.json", headers=bearer)).json()["models"]

    done, calls = await trial(odoo, work, phone_problem(role="admin"))
    assert done.result.outcome == "pass", failed(done)
    assert calls[-1].call.name == "GET /doc-bearer/index.json"
    assert {change.table for change in calls[-1].changes} == {"ir_attachment"}
    await odoo.verify()


async def test_closed_routes_are_refused_under_every_spelling(odoo):
    async def work(web):
        for path in ("/web/database/manager", "/en/web/database/manager", "/web/become/"):
            assert (await web.get(path)).status_code == 403
        assert (await web.get("/auth_signup/static/description/icon.png")).status_code != 403
        preview = await web.rpc(
            "/html_editor/link_preview_external", preview_url=web.config["erp_url"]
        )
        assert "another server" in preview["error"]["data"]["message"]
        call = {"params": {"model": "res.partner", "method": "create", "args": [{}], "kwargs": {}}}
        for path in ("/en/web/dataset/call_kw", "/web//dataset/call_kw", "/a/%2e%2e/jsonrpc"):
            assert (await web.post(path, json=call)).status_code == 404

    _, calls = await trial(odoo, work, phone_problem(role="admin"))
    assert calls == []


async def test_a_click_has_the_label_that_its_record_shows(odoo):
    async def work(web):
        (invoice,) = await web.find("account.move", "name", "INV-2026-001")
        entry = (await web.call("account.move", "create", {}))["result"]
        for move in (invoice, entry):
            await web.call("account.move", "action_post", [move], route="call_button")
        await web.call("account.move", "exists", [invoice], route="call_button")
        await web.call("no.such.model", "action_post", route="call_button")

    _, calls = await trial(odoo, work, phone_problem(role="admin"))
    assert [event.call.button for event in calls[-4:]] == ["Confirm", "Post", None, None]


async def test_the_template_holds_the_bundles_of_pages_and_reports(odoo):
    async def work(web):
        await check_bundles_load(web)
        (order,) = await web.find("sale.order", "name", "SO12345")
        await check_bundles_load(web, f"/report/html/sale.report_saleorder/{order}")

    async def check_bundles_load(web, page="/odoo"):
        links = set(re.findall(r"/web/assets/[\w/.]+", (await web.get(page)).text))
        assert len(links) > 1
        for link in links:
            assert len((await web.get(link)).raise_for_status().content) > 100

    for _ in range(2):
        _, calls = await trial(odoo, work)
        assert [event.call.method for event in calls][:1] == ["search"]
        assert len(calls) == 2, "A bundle that the template lacks would be built by a call."
        await odoo.verify()


@pytest.mark.parametrize(
    ("country", "position", "outcome"),
    [
        ("us", "Domestic", "pass"),
        ("de", "Foreign Trade", "pass"),
        ("us", "Foreign Trade", "fail"),
        ("de", "Domestic", "fail"),
    ],
)
async def test_only_the_fiscal_position_that_a_form_fills_in_passes(
    odoo, country, position, outcome
):
    vendor = {"name": "Test Vendor", "country_id": f"$ref(base.{country})"}
    line = {"product_qty": 2, "price_unit": 9, "tax_ids": []}
    order = {"partner_id": "$vendor", "order_line": [{**line, "product_id": "$lamp"}]}
    problem = ERPProblem(
        problem_id="buy",
        statement="Ask Test Vendor to quote for 2 x LMP-100 at 9.",
        role="admin",
        setup=[{"create": "res.partner", "values": vendor, "as": "vendor"}],
        checks=[{"records": "purchase.order", "new": True, "count": 1}],
        solutions=[
            [
                {"find": "res.partner", "where": {"name": "Test Vendor"}, "as": "vendor"},
                {"find": "product.product", "where": {"default_code": "LMP-100"}, "as": "lamp"},
                {"create": "purchase.order", "values": order},
            ]
        ],
    )

    async def work(web):
        (partner,) = await web.find("res.partner", "name", "Test Vendor")
        (lamp,) = await web.find("product.product", "default_code", "LMP-100")
        (chosen,) = await web.find("account.fiscal.position", "name", position)
        lines = [[0, 0, {**line, "product_id": lamp, "tax_ids": [[6, 0, []]]}]]
        values = {"partner_id": partner, "fiscal_position_id": chosen, "order_line": lines}
        assert "result" in await web.call("purchase.order", "web_save", [], values, {})

    done, _ = await trial(odoo, work, problem)
    assert done.result.outcome == outcome, (done.result.error, failed(done))
    assert ("Fiscal Position" in str(failed(done))) == (outcome == "fail")
