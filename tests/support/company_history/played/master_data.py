"""Stories about accounts, partners, products and settings."""

from datetime import timedelta

from .vendors import LATECOMERS, VENDORS

# Each has the rights of the fixture's role.
_CLERKS = {
    "payables.1": "payables",
    "payables.2": "payables",
    "sales.1": "sales",
    "billing.1": "billing",
    "buyer.1": "buyer",
    "warehouse.1": "warehouse",
    "controller.1": "controller",
}
_ACCOUNTS = {
    "613000": "Office Supplies",
    "613500": "Workshop Consumables",
    "614000": "Cleaning",
    "614500": "Repairs and Maintenance",
    "615000": "Utilities",
    "615500": "Telephone and Internet",
    "616000": "Software Subscriptions",
    "617000": "Insurance",
    "617500": "Professional Fees",
    "618000": "Freight Out",
    "618500": "Freight In",
    "619000": "Vehicle Fuel",
}
CENTRES = {"ADM": "Administration", "WRK": "Workshop", "SHW": "Showroom", "LOG": "Logistics"}
_CUSTOMERS = {
    "clinic": ("Alder Test Clinic", "net_30"),
    "library": ("Birchfield Test Library", "net_45"),
    "coworking": ("Commons Test Coworking", "net_15"),
    "dealer": ("Dunmore Test Office Dealers", "net_45"),
    "architects": ("Eastgate Test Architects", "net_30"),
    "credit_union": ("Fernhill Test Credit Union", "early_discount"),
    "hotel": ("Gable Test Hotel", "net_30"),
    "studio": ("Heron Test Studio", "immediate"),
    "outfitter": ("Inlet Test Outfitters", "net_30"),
    "vet": ("Jasper Test Veterinary", "net_15"),
}
WHOLESALERS = ("dealer", "outfitter", "northgate")
CUSTOMERS = (
    *_CUSTOMERS,
    *("harbor_seattle", "harbor_boston", "maple_books", "maple_bookshop", "brightwater"),
    *("juniper", "northgate", "quarry", "lindenhof"),
)
GOODS = (
    *("desk", "standing_desk", "chair", "chair_plus", "cabinet", "bookcase"),
    *("lamp", "monitor_arm", "whiteboard", "mat", "handbook"),
)


def set_up(office):
    env = office.log_in("admin")
    env["ir.config_parameter"].set_param("ir_attachment.location", "file")
    analytic = env.ref("analytic.group_analytic_accounting")
    env.ref("base.group_user").implied_ids |= analytic
    for login, role in _CLERKS.items():
        groups = env["res.users"].search([("login", "=", role)]).group_ids
        email = f"{login}@larkspur.example"
        name = f"Test Clerk {login.replace('.', ' ').title()}"
        values = {"name": name, "login": email, "email": email, "group_ids": groups.ids}
        office.named[login] = env["res.users"].with_context(no_reset_password=True).create(values)
    for key, (name, terms) in _CUSTOMERS.items():
        add_customer(office, key, name, terms)
    for key, vendor in VENDORS.items():
        if vendor.items and key not in LATECOMERS:
            add_vendor(office, key)
    _count_stock(office, GOODS)
    _set_up_books(office)
    yield from ()


def _set_up_books(office):
    env = office.log_in("controller.1")
    for code, name in _ACCOUNTS.items():
        env["account.account"].create({"code": code, "name": name, "account_type": "expense"})
    office.named |= {account.code: account for account in env["account.account"].search([])}
    for code, name in CENTRES.items():
        office.named[code] = env["test.cost.centre"].create({"code": code, "name": name})
    projects = env.ref("analytic.analytic_plan_projects")
    for name in ("Spring Catalogue", "Standing Desk Mk II", "Showroom Refit"):
        values = {"name": name, "plan_id": projects.id}
        office.named[name] = env["account.analytic.account"].create(values)
    reduced = {"name": "5%", "amount": 5, "tax_group_id": office["reduced_tax_group"].id}
    office.named["tax 5"] = office["purchase_tax"].copy(reduced | {"sequence": 20})
    office.named["tax 15"] = office["purchase_tax"]
    office["draft_invoice"].action_post()
    office["draft_invoice"].journal_id.restrict_mode_hash_table = True


def _count_stock(office, products):
    place = {"location_id": office["stock"].id, "inventory_quantity": 260}
    quants = office.env["stock.quant"].with_context(inventory_mode=True)
    quants.create(
        [{"product_id": office[each].id, **place} for each in products]
    ).action_apply_inventory()


def _add_partner(office, key, name, country, **values):
    address = {"street": f"{office.random.randrange(2, 900)} Sample Street", "city": "Testville"}
    values |= {
        "name": name,
        "is_company": True,
        "email": f"accounts@{key.replace('_', '-')}.example",
    }
    values["country_id"] = office.env.ref(f"base.{country}").id
    office.named[key] = office.env["res.partner"].create(values | address)


def add_customer(office, key, name, terms):
    values = {"customer_rank": 1, "property_payment_term_id": office[terms].id}
    if key in WHOLESALERS:
        values["property_product_pricelist"] = office["wholesale_prices"].id
    _add_partner(office, key, name, "us", **values)


def add_vendor(office, key):
    vendor = VENDORS[key]
    values = {"supplier_rank": 1, "property_supplier_payment_term_id": office[vendor.terms].id}
    _add_partner(office, key, vendor.name, vendor.country, **values)


def add_training_account(office):
    values = {"code": "631000", "name": "Staff Training", "account_type": "expense"}
    office.named["631000"] = office.log_in("controller.1")["account.account"].create(values)
    yield from ()


def add_product(office):
    values = {"name": "Acoustic Desk Screen", "default_code": "SCR-100", "list_price": 135}
    values |= {"is_storable": True, "invoice_policy": "delivery", "standard_price": 58}
    office.named["screen"] = office.log_in("admin")["product.product"].create(values)
    _count_stock(office, ["screen"])
    yield from ()


def change_vendors(office):
    office.log_in("payables.1")
    office["carrier"].property_supplier_payment_term_id = office["net_15"]
    office["stationer"].name = "Clipwell Test Workplace Supply"
    office.changes[office["carrier"].id] = ["changed terms"]
    office.changes[office["stationer"].id] = ["renamed partner"]
    yield from ()


def close_month(office):
    """Lock the month before, and enter today's rate for the euro."""
    env = office.log_in("controller.1")
    rate = {"currency_id": office["eur"].id, "rate": round(office.random.uniform(0.8, 0.88), 4)}
    env["res.currency.rate"].create(rate | {"name": office.today})
    last = office.today.replace(day=1) - timedelta(1)
    office.log_in("admin").company.fiscalyear_lock_date = last
    yield from ()
