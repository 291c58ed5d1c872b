"""The routes, clients and flags whose behaviour is Odoo's."""

import json
import os
import re
import shutil
import xmlrpc.client
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from platformdirs import user_cache_path
from ruamel.yaml import YAML

from erp_harness import Env, ERPClient, ERPError, OdooClient
from support.attended import attended, web_session
from support.commands import erp_harness

pytestmark = pytest.mark.odoo
STORED = Path(__file__).parents[1] / "stored_run"
CUSTOMER = {"create": "res.partner", "values": {"name": "Test Customer"}, "as": "customer"}


@pytest.fixture
def http(erp):
    key = {"Authorization": f"Bearer {erp.config['api_key']}"}
    with httpx.Client(
        base_url=erp.config["erp_url"], headers=key, trust_env=False, timeout=120
    ) as http:
        yield http


@pytest.mark.erp(role="sales", fixture="default")
def test_each_of_odoos_protocols_answers_as_the_role(erp, http):
    config = erp.config
    assert (config["erp_version"].split()[0], config["username"]) == ("19.0", "sales")
    assert (config["today"], config["timezone"]) == ("2026-01-20", "UTC")
    db, uid, key = config["db"], config["uid"], config["api_key"]

    def xml_rpc(service, method, *args):
        with xmlrpc.client.ServerProxy(f"{config['erp_url']}/xmlrpc/2/{service}") as proxy:
            return getattr(proxy, method)(*args)

    def json_rpc(service, method, *args):
        params = {"service": service, "method": method, "args": args}
        return http.post("/jsonrpc", json={"jsonrpc": "2.0", "params": params}).json()["result"]

    read, me = (db, uid, key, "res.users", "read"), [{"id": uid, "login": "sales"}]
    for rpc in (xml_rpc, json_rpc):
        assert rpc("common", "version")["server_serie"] == "19.0"
        assert rpc("common", "login", db, "sales", key) == uid
        assert rpc("common", "authenticate", db, "sales", key, {}) == uid
        assert rpc("object", "execute", *read, [uid], ["login"]) == me
        assert rpc("object", "execute_kw", *read, [[uid]], {"fields": ["login"]}) == me
    named = {"ids": [uid], "fields": ["login"]}
    assert http.post("/json/2/res.users/read", json=named).json() == me
    del http.headers["Authorization"]
    assert http.get("/web/version").json()["version_info"][:2] == [19, 0]
    info = http.post("/web/webclient/version_info", json={}).json()["result"]
    assert info["server_version_info"][:2] == [19, 0]
    assert http.post("/json/2/res.users/read", json=named).status_code == 401


def test_the_rest_routes_answer_as_documented(erp, http):
    def names(**query):
        rows = http.get("/api/sale.order", params={"fields": "name", **query}).json()
        return [row["name"] for row in rows]

    drafts = ["SO12343", "SO12344", "SO12345"]
    assert names(state="draft", order="name") == drafts
    assert names(state="draft", order="name desc", offset=1, limit=1) == ["SO12344"]
    assert names(domain=json.dumps([["name", ">", "SO12344"]])) == ["SO12345"]

    order = "/api/sale.order/SO12344"
    found = {"id": erp.sql("SELECT id FROM sale_order WHERE name = $1", "SO12344")[0]["id"]}
    assert http.put(order, json={"origin": "put"}).json() == found
    assert http.patch(order, json={"client_order_ref": "patched"}).json() == found
    assert http.post(f"{order}/action_confirm").json() == {"result": True}
    values = {"state": "sale", "origin": "put", "client_order_ref": "patched"}
    assert http.get(order, params={"fields": ",".join(values)}).json() == found | values

    created = http.post("/api/res.partner", json={"name": "Test A/B"})
    assert created.status_code == 201
    assert http.delete("/api/res.partner/Test A/B").json() == created.json()
    refusals = {
        404: http.get("/api/res.partner/Test A/B"),
        403: http.get("/api/ir.config_parameter"),
        422: http.get("/api/res.partner/Harbor Dental"),
    }
    for status, response in refusals.items():
        assert (response.status_code, "message" in response.json()) == (status, True)


@pytest.mark.erp(role="master_data", setup=[CUSTOMER])
async def test_the_clients_work_on_the_pytest_fixtures_odoo(erp):
    url, db, key = (erp.config[name] for name in ("erp_url", "db", "api_key"))
    customer = erp.ids["customer"]

    rest = ERPClient(url, key)
    products = await rest.get_products()
    assert len(products) == erp.execute("product.product", "search_count", [])
    assert "CHR-100" in {product["default_code"] for product in products}
    found = await rest.request("GET", f"/api/res.partner/{customer}", params={"fields": "name"})
    assert found == {"id": customer, "name": "Test Customer"}
    await rest.aclose()

    odoo = OdooClient(url, db, "master_data", key)
    assert odoo.common.authenticate(db, "master_data", key, {}) == odoo.uid == erp.config["uid"]
    odoo.models.execute_kw(db, odoo.uid, key, "res.partner", "write", [[customer], {"ref": "T1"}])
    assert odoo.read_record("res.partner", customer, ["ref"]) == [{"id": customer, "ref": "T1"}]
    assert odoo.env["res.partner"].search([("ref", "=", "T1")]) == [customer]
    for execute in (odoo.execute, erp.execute):
        with pytest.raises(ERPError) as refusal:
            execute("ir.config_parameter", "search", [])
        assert refusal.value.kind == "access"
    await odoo.aclose()

    (change,) = erp.changes("res.partner")
    assert (change.table, change.key, change.op) == ("res_partner", {"id": customer}, "update")
    assert (change.model, change.label, change.name) == ("res.partner", "Contact", "Test Customer")
    assert (change.before["ref"], change.after["ref"], len(change.calls)) == (None, "T1", 1)


async def test_open_shows_what_the_agent_found_to_the_given_role():
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    trial = "run/trials/confirm_quotation/0"
    async with attended("open", trial, "--before", "--role", "sales") as command:
        async with web_session(command.printed) as call:
            wanted = [["client_order_ref", "=", "JL-204"]]
            (order,) = await call("sale.order", "search_read", wanted, ["state"])
        assert (command.printed["Login"], order["state"]) == ("sales", "draft")
        assert (await command.finish())[0] == 0


async def test_record_writes_the_answer_into_the_problem_and_its_solution():
    statement = "Move Juniper Legal to Macon. Answer with its customer number."
    flags = ["--role", "sales", "--statement", statement, "--answer", "C1007"]
    async with attended("record", "move.yaml", *flags) as command:
        rest = ERPClient(command.printed["API"], command.printed["API key"])
        await rest.update_entity("res.partner", "Juniper Legal", {"city": "Macon"})
        await rest.aclose()
        status, output = await command.finish()
    assert status == 0, output
    problem = YAML(typ="safe").load(Path("move.yaml"))
    assert (problem["answer"], problem["solutions"][0][-1]) == ("C1007", {"answer": "C1007"})


@pytest.fixture
def own_cache(erp, tmp_path):
    """Shares what `erp` has built, but not the developer's warm instances."""
    shared = Path(os.environ.get("ERP_HARNESS_CACHE_DIR") or user_cache_path("erp-harness"))
    for entry in shared.iterdir():
        if entry.name not in ("warm", "claims"):
            (tmp_path / entry.name).symlink_to(entry)
    yield tmp_path
    erp_harness("down", "--force", "--cache-dir", tmp_path)


@pytest.mark.long
def test_up_keeps_several_instances_and_down_stops_one_in_use_only_by_force(own_cache):
    up = erp_harness("up", "--instances", 2, "--cache-dir", own_cache)
    urls = set(re.findall(r"(\S+)/odoo  login", up.stdout))
    assert len(urls) == 2, up

    def answering():
        for url in urls:
            with suppress(httpx.TransportError):
                yield httpx.get(f"{url}/web/version", trust_env=False, timeout=120).status_code

    env = Env("guide", task_ids=["create_004"], cache_dir=own_cache)
    try:
        env.reset()
        assert erp_harness("down", "--cache-dir", own_cache).returncode == 2
        assert list(answering()) == [200, 200]
        assert erp_harness("down", "--force", "--cache-dir", own_cache).returncode == 0
        assert list(answering()) == []
    finally:
        with suppress(Exception):  # Its instance is gone.
            env.close()
