import sys

from odoo_rpc_client import Client
from odoo_rpc_client.exceptions import ConnectorError, LoginException
from trial import CARD, DB, HOST, JUNIPER, KEY, LOGIN, ORDER, PHONE, PORT, card, raises

protocol = {} if sys.argv[1] == "default" else {"protocol": sys.argv[1]}
server = Client(HOST, port=PORT, **protocol)
assert server.services.db.list_db() == [DB]
assert DB in server.services.db
assert str(server.server_version) == "19.0"
with raises(LoginException, "Bad login or password"):
    server.login(DB, LOGIN, "wrong").connect()

odoo = server.login(DB, LOGIN, KEY)
assert odoo.user.login == LOGIN
assert odoo.user_context["lang"] == "en_US"
[order] = odoo["sale.order"].search_records(ORDER)
assert order.order_line[0].order_id.name == "SO12344"
with raises(ConnectorError, "not allowed to access"):
    odoo["ir.config_parameter"].search([])

[juniper] = odoo["res.partner"].search_records(JUNIPER, context={"active_test": False})
juniper.write({"phone": PHONE})
assert juniper.refresh().phone == PHONE
assert odoo["ir.attachment"].create_record(card(juniper.id)).datas == CARD
