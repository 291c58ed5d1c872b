import sys
from xmlrpc.client import Fault

import odoolib
from odoolib.tools import AuthenticationError, JsonRPCException
from trial import CARD, CONFIG, DB, HOST, JUNIPER, KEY, LOGIN, PHONE, PORT, card, raises

way = sys.argv[1]
account = {"hostname": HOST, "port": PORT, "database": DB, "login": LOGIN}
account |= {} if way == "default" else {"protocol": way}
refusal = {"default": Fault, "jsonrpc": JsonRPCException, "json2": ValueError}[way]

with raises(AuthenticationError, "Authentication fail"):
    odoolib.get_connection(**account, password="wrong").get_user_context()
odoo = odoolib.get_connection(**account, password=KEY)
odoo.check_login()
assert odoo.get_user_context()["uid"] == CONFIG["uid"]

partners, attachments = odoo.get_model("res.partner"), odoo.get_model("ir.attachment")
[juniper] = partners.search_read(domain=JUNIPER, fields=["name"], context={"active_test": False})
assert juniper["name"] == "Juniper Legal"
with raises(refusal, "not allowed to access"):
    odoo.get_model("ir.config_parameter").search(domain=[])
with raises(refusal, "nmae"):
    partners.search(domain=[["nmae", "=", "x"]])

if way == "json2":
    # Positional arguments need /doc-bearer, which Odoo closes to this role.
    partners.write(ids=[juniper["id"]], vals={"phone": PHONE})
    stored = attachments.create(vals_list=[card(juniper["id"])])
    assert attachments.read(ids=stored, fields=["datas"])["datas"] == CARD
else:
    assert odoo.get_service("db").list() == [DB]
    assert odoo.get_service("common").version()["server_serie"] == "19.0"
    partners.write([juniper["id"]], {"phone": PHONE})
    assert attachments.read(attachments.create(card(juniper["id"])), ["datas"])["datas"] == CARD
