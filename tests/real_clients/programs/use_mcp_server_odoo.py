import sys

from stdio import Server, command
from trial import CARD, JUNIPER, KEY, LOGIN, NOTE, PHONE, URL

# ODOO_YOLO is its mode for an Odoo that lacks its addon. It finds the database by itself.
account = {
    "default": {"ODOO_API_KEY": KEY},
    "password": {"ODOO_USER": LOGIN, "ODOO_PASSWORD": KEY},
}[sys.argv[1]]
odoo = Server(command("mcp-server-odoo"), ODOO_URL=URL, ODOO_YOLO="true", **account)

assert LOGIN in odoo.text("get_current_context")
assert "phone" in odoo.text("get_fields", model="res.partner")
assert odoo.call("aggregate_records", model="sale.order", groupby=["state"])["groups"]
assert "nmae" in odoo.text("search_records", model="res.partner", domain=[["nmae", "=", "x"]])
assert "not allowed to access" in odoo.text("search_records", model="ir.config_parameter")

[found] = odoo.call("search_records", model="res.partner", domain=JUNIPER)["records"]
juniper = {"model": "res.partner", "record_id": found["id"]}
odoo.call("update_record", **juniper, values={"phone": PHONE})
assert PHONE in odoo.text("get_record", **juniper)
odoo.call("post_message", **juniper, body=NOTE)
stored = odoo.call("upload_attachment", **juniper, name="card.bin", data=CARD)
assert "card.bin" in odoo.text("list_record_attachments", **juniper)
assert CARD in str(odoo.ask("resources/read", uri=f"odoo://attachment/{stored['attachment_id']}"))
