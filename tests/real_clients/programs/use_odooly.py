import sys

import odooly
from trial import CARD, CONFIG, DB, JUNIPER, KEY, LOGIN, NOTE, ORDER, PHONE, URL, card, raises

connect = {
    "default": lambda key: odooly.Client(URL, DB, LOGIN, key),
    "key": lambda key: odooly.Client(URL, DB, LOGIN, key),
    "no-database": lambda key: odooly.Client(URL, user=LOGIN, password=key),
    "jsonrpc": lambda key: odooly.Client(f"{URL}/jsonrpc", DB, LOGIN, key),
    "json2": lambda key: odooly.Client(URL, DB, LOGIN, api_key=key),
}[sys.argv[1]]

with raises((odooly.Error, odooly.ServerError), "Invalid"):
    connect("wrong")
odoo = connect(KEY if sys.argv[1] in ("json2", "key") else CONFIG["password"])
env = odoo.env
assert (odoo.database.list(), odoo.server_version) == ([DB], "19.0")
assert (env.user.login, env.lang) == (LOGIN, "en_US")
assert "sale.order" in env.models("sale")
assert env["sale.order"].get(ORDER).order_line[0].order_id.name == "SO12344"
assert env["res.partner"].field("phone")["type"] == "char"
with raises(odooly.ServerError, "nmae"):
    env["res.partner"].search_count(["nmae = x"])

juniper = env["res.partner"].with_context(active_test=False).get(JUNIPER)
juniper.phone = PHONE
juniper.message_post(body=NOTE)
stored = env["ir.attachment"].create(card(juniper.id))
assert stored.ensure_one().datas == CARD
if sys.argv[1] == "default":
    env.session_destroy()
