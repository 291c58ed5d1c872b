import sys

from stdio import Server, command
from trial import CARD, DB, JUNIPER, KEY, LOGIN, NOTE, PHONE, URL, card

account = {"ODOO_URL": URL, "ODOO_DB": DB, "ODOO_USERNAME": LOGIN, "ODOO_PASSWORD": KEY}
account |= {"ODOO_TRANSPORT": "json2", "ODOO_API_KEY": KEY} if sys.argv[1] == "json2" else {}
odoo = Server(command("odoo-mcp"), ODOO_MCP_ENABLE_WRITES="1", **account)


def change(**write):
    approval = odoo.call("validate_write", **write)["approval"]
    return odoo.call("execute_approved_write", approval=approval, confirm=True)["result"]


assert "19.0" in odoo.text("get_odoo_profile")
assert "phone" in odoo.text("get_model_fields", model="res.partner")
odoo.call("aggregate_records", model="sale.order", group_by=["state"], measures=["amount_total"])
closed = {"model": "ir.config_parameter", "method": "search_count", "args": [[]]}
assert "not allowed to access" in odoo.text("execute_method", **closed)

[juniper] = odoo.call("search_records", model="res.partner", domain=JUNIPER)["result"]
change(model="res.partner", operation="write", record_ids=[juniper["id"]], values={"phone": PHONE})
assert PHONE in odoo.text("read_record", model="res.partner", record_id=juniper["id"])
note = {"model": "res.partner", "record_id": juniper["id"], "body": NOTE}
preview = odoo.call("chatter_post", **note)
odoo.call("chatter_post", **note, approval=preview["approval"], confirm=True)
stored = change(model="ir.attachment", operation="create", values=card(juniper["id"]))
stored = stored[0] if isinstance(stored, list) else stored
assert CARD in odoo.text("read_attachment", attachment_id=stored)
