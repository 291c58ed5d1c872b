import erppeek
from trial import CARD, DB, JUNIPER, KEY, LOGIN, PHONE, URL, card, raises

with raises(erppeek.Error, "Invalid username or password"):
    erppeek.Client(URL, DB, LOGIN, "wrong")
odoo = erppeek.Client(URL, DB, LOGIN, KEY)
assert (odoo.db.list(), odoo.server_version) == ([DB], "19.0")
with raises(erppeek.Fault, "not allowed to access"):
    odoo.execute("ir.config_parameter", "search_read", [])

[juniper] = odoo.execute("res.partner", "search_read", JUNIPER, ["name"])
odoo.write("res.partner", [juniper["id"]], {"phone": PHONE})
stored = odoo.create("ir.attachment", card(juniper["id"]))
assert odoo.read("ir.attachment", stored, "datas") == CARD
