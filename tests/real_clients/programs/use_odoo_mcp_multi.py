import subprocess

from stdio import Server, command
from trial import CARD, DB, JUNIPER, KEY, PHONE, URL, card

profile = ["--name", "trial", "--url", URL, "--database", DB, f"--api-key={KEY}"]
subprocess.run([*command("odoo-mcp"), "add-profile", *profile], check=True)
odoo = Server([*command("odoo-mcp"), "run"])

assert "19.0" in odoo.text("get_version")
assert "phone" in odoo.text("list_fields", model="res.partner")
assert "not allowed to access" in odoo.text("search_read", model="ir.config_parameter")

[juniper] = odoo.call("search_read", model="res.partner", domain=JUNIPER, fields="name")["records"]
odoo.call("write", model="res.partner", ids=[juniper["id"]], values={"phone": PHONE})
odoo.call("create", model="ir.attachment", values=card(juniper["id"]))
assert CARD in odoo.text(
    "search_read", model="ir.attachment", domain=[["name", "=", "card.bin"]], fields="datas"
)
