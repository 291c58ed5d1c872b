import odoorpc
from odoorpc.error import RPCError
from trial import CARD, DB, HOST, JUNIPER, KEY, LOGIN, NOTE, ORDER, PHONE, PORT, card, raises

odoo = odoorpc.ODOO(HOST, port=PORT)
assert (odoo.db.list(), odoo.version) == ([DB], "19.0")
with raises(RPCError, ""):
    odoo.login(DB, LOGIN, "wrong")
odoo.login(DB, LOGIN, KEY)
assert (odoo.env.user.login, odoo.env.lang) == (LOGIN, "en_US")

orders, partners = odoo.env["sale.order"], odoo.env["res.partner"]
order = orders.browse(orders.search(ORDER))
assert {line.order_id.name for line in order.order_line} == {"SO12344"}
with raises(RPCError, "nmae"):
    partners.search([["nmae", "=", "x"]])

juniper = partners.browse(partners.with_context(active_test=False).search(JUNIPER))
juniper.phone = PHONE
juniper.message_post(body=NOTE)
stored = odoo.env["ir.attachment"].create(card(juniper.id))
assert odoo.env["ir.attachment"].read([stored], ["datas"])[0]["datas"] == CARD

# `report.download` is not implemented for Odoo 14 and later, so its users fetch reports by URL.
odoo.json("/web/session/authenticate", {"db": DB, "login": LOGIN, "password": KEY})
assert b"SO12344" in odoo.http(f"report/html/sale.report_saleorder/{order.id}").read()
assert odoo.http(f"web/content/{stored}").read() == bytes(range(256))
assert odoo.logout()
