"""Steps for the company's settings, accounts, contacts and products."""

from collections.abc import Iterator

from ..company.catalogue import COMPANY, EUROS_TO_THE_DOLLAR, PRODUCTS, VENDORS, Product
from ..company.days import FIRST_DAY
from ..company.history import Company
from ..company.people import ACCOUNT_MANAGER, CONTACT, STAFF, Person, domain
from ..company.records import ADVANCES, BANK_FEES, DISCOUNTS, WRITE_OFFS, Customer, originator
from ..company.spending import EXPENSE_ACCOUNTS
from .events import QUIETLY, Step, account_key

_NEW_ACCOUNTS = (
    (ADVANCES, "212500", "liability_current"),
    (WRITE_OFFS, "644000", "expense"),
    *((name, code, "expense") for name, code in EXPENSE_ACCOUNTS.items()),
)
_KNOWN = {
    "company": "base.main_company",
    "company_partner": "base.main_partner",
    "usd": "base.USD",
    "sales_tax": "account.1_sale_tax_template",
    "purchase_tax": "account.1_purchase_tax_template",
    "receivable": "account.1_receivable",
    "payable": "account.1_payable",
    "net_30": "account.account_payment_term_30days",
    "warehouse": "stock.warehouse0",
}


def settings_steps() -> Iterator[Step]:
    yield from ({"find": f"$ref({xmlid})", "as": name} for name, xmlid in _KNOWN.items())
    address = {"street": "1 Test Works Road", "city": "Columbus", "zip": "43215"}
    layout = {"external_report_layout_id": "$ref(web.external_layout_standard)"}
    own = {"name": COMPANY, "email": f"office@{domain(COMPANY)}", "stock_text_confirmation": False}
    yield {"write": "$company", "values": {**own, **address, **layout}}
    # Without this group the administrator may not create statement lines.
    books = [[4, "$ref(account.group_account_user)"]]
    admin = {"tz": "UTC", "notification_type": "inbox", "group_ids": books}
    yield {"write": "$ref(base.user_admin)", "values": admin}
    addresses = [[4, "$ref(account.group_delivery_invoice_address)"]]
    yield {"write": "$ref(base.group_user)", "values": {"implied_ids": addresses}}
    yield {"write": "$ref(base.EUR)", "values": {"active": True}, "as": "eur"}
    rates = [
        {"name": f"{FIRST_DAY.year + month // 12}-{month % 12 + 1:02}-01", "rate": rate}
        for month, rate in enumerate(EUROS_TO_THE_DOLLAR)
    ]
    shared = {"currency_id": "$eur", "company_id": "$company"}
    yield {"create": "res.currency.rate", "values": shared, "each": rates}
    yield {"find": "account.journal", "where": {"type": "bank"}, "as": "bank"}
    yield {"find": "$bank.default_account_id", "as": "bank_account"}
    for name in (BANK_FEES, DISCOUNTS, "Rent", "Salary Expenses", "Capital"):
        yield {"find": "account.account", "where": {"name": name}, "as": account_key(name)}
    accounts = {
        account_key(name): {"name": name, "code": code, "account_type": kind}
        for name, code, kind in _NEW_ACCOUNTS
    }
    yield {"create": "account.account", "each": accounts}
    capital = {"journal_id": "$bank", "date": str(FIRST_DAY), "payment_ref": "OPENING BALANCE"}
    booked = {"amount": 2_500_000, "counterpart_account_id": "$account_capital"}
    yield {"call": "account.bank.statement.line", "method": "create", "args": [capital | booked]}


def contact_steps(company: Company) -> Iterator[Step]:
    firms = {vendor.key: _seller(vendor.name) for vendor in VENDORS}
    people = {each.key: _person(each, "company_partner") for each in STAFF}
    accounts = {}
    for own in company.suppliers:
        key, number = own.supplier.record.key, own.supplier.bank_account
        firms[key] = _seller(own.supplier.name)
        people |= {each.key: _person(each, key) for each in own.posts[ACCOUNT_MANAGER].people}
        accounts[f"{key}_account"] = {"partner_id": f"${key}", "acc_number": number}
    for books in company.customers:
        customer, key = books.customer, books.customer.records[0].key
        firms |= _records(customer)
        people |= {each.key: _person(each, key) for each in books.posts[CONTACT].people}
        people |= {
            site.key: {
                "name": site.name,
                "city": site.city,
                "type": "delivery",
                "parent_id": f"${key}",
            }
            for site in customer.sites
        }
    yield {"create": "res.partner", "each": firms, "context": QUIETLY}
    yield {"create": "res.partner", "each": people, "context": QUIETLY}
    trusted = {"allow_out_payment": True}
    yield {"create": "res.partner.bank", "values": trusted, "each": accounts, "context": QUIETLY}
    for key, file in company.vendor_contracts.items():
        yield {"attach": f"${key}", "name": file.name, "content": file.content}


def _firm(name: str, country: str = "us") -> Step:
    email = f"office@{domain(name)}"
    return {"name": name, "is_company": True, "email": email, "country_id": f"$ref(base.{country})"}


def _seller(name: str) -> Step:
    return {**_firm(name), "supplier_rank": 1, "property_supplier_payment_term_id": "$net_30"}


def _records(customer: Customer) -> dict[str, Step]:
    records = {}
    for at, place in enumerate(customer.records):
        name = place.title if at else customer.name_on(FIRST_DAY)
        taxpayer = 500_000 + 2 * customer.number + (at and customer.second == "subsidiary")
        records[place.key] = {
            **_firm(name, "us" if customer.currency == "USD" else "de"),
            "vat": f"TEST-{originator(taxpayer)}",
            "city": customer.sites[at].city,
            "customer_rank": 1,
            "property_payment_term_id": "$net_30",
        }
    return records


def _person(person: Person, firm: str) -> Step:
    about = {"name": person.name, "function": person.title, "email": person.email}
    return {**about, "parent_id": f"${firm}"}


def product_steps() -> Iterator[Step]:
    each = {product.key: _product(product) for product in PRODUCTS}
    yield {"create": "product.product", "each": each, "context": QUIETLY}
    prices = [
        {**_template(p), "partner_id": f"${p.vendor.key}", "price": p.cost / 100}
        | {"delay": p.vendor.lead_days}
        for p in PRODUCTS
        if p.vendor
    ]
    yield {"create": "product.supplierinfo", "each": prices}
    boms = [
        {
            **_template(product),
            "bom_line_ids": [
                {"product_id": f"${part.key}", "product_qty": count}
                for part, count in product.components
            ],
        }
        for product in PRODUCTS
        if product.components
    ]
    yield {"create": "mrp.bom", "each": boms, "context": QUIETLY}
    counting = {"inventory_mode": True}
    yield {
        "create": "stock.quant",
        "values": {"location_id": "$warehouse.lot_stock_id", "inventory_quantity": 150},
        "each": [{"product_id": f"${each.key}"} for each in PRODUCTS if not each.is_service],
        "context": counting,
        "as": "_stock",
    }
    yield {"call": "$_stock", "method": "action_apply_inventory", "context": counting}


def _template(product: Product) -> Step:
    return {"product_tmpl_id": f"${product.key}.product_tmpl_id"}


def _product(product: Product) -> Step:
    return {
        "default_code": product.code,
        "name": product.name,
        "list_price": product.price / 100,
        "standard_price": product.cost / 100,
        "sale_ok": bool(product.price),
        "purchase_ok": not product.components,
        "property_account_expense_id": bool(product.account) and f"${account_key(product.account)}",
        "type": "service" if product.is_service else "consu",
        "is_storable": not product.is_service,
    }
