"""Which stories begin on which days, for each size."""

from datetime import date, timedelta
from itertools import cycle

from . import master_data, money
from .bills import expense
from .office import FIRST
from .purchases import fixture_purchase, purchase
from .sales import fixture_sale, sale
from .vendors import LATECOMERS, VENDORS

_SUPPLIERS = [key for key, vendor in VENDORS.items() if not vendor.items]
_MONTHLY = [key for key, vendor in VENDORS.items() if vendor.monthly]
_OCCASIONAL = [key for key in VENDORS if key not in (*_SUPPLIERS, *_MONTHLY, *LATECOMERS)]
_CHANNELS = ("pdf", "phone", "pdf", "email", "pdf", "pdf", "phone", "quotation", "pdf")

# fmt: off
_ODD_BILLS = [
    ("cleaner", "no attachment"), ("garage", "no attachment"), ("carrier", "no attachment"),
    ("tools", "no attachment"), ("garage", "scan"), ("cleaner", "scan"),
    ("stationer", "reversed for its price"), ("agency", "reversed for its price"),
    ("lawyer", "reversed for its account"), ("carrier", "corrected"),
    ("tools", "reclassified"), ("garage", "reclassified"), ("agency", "reclassified"),
    ("lawyer", "binder"), ("tools", "other centre"), ("agency", "agreed due date"),
    ("garage", "own words"), ("cleaner", "wrong account"), ("stationer", "wrong price"),
    ("carrier", "wrong tax"), ("lawyer", "wrong date"), ("cleaner", "twice"),
    ("stationer", "credited"), ("carrier", "credited"), ("lab", "late"), ("lawyer", "late"),
    ("agency", "held"), ("tools", "early discount"), ("tools", "early discount"),
]
_ODD_PURCHASES = [
    "backorder made", "no backorder", "price differs", "backorder made", "return",
    "freight added", "no backorder", "backorder made",
]
# A twist of the order, and what becomes of its invoice.
_ODD_SALES = [
    ("discount", "paid"), ("", "credit all"), ("backorder made", "bank"), ("", "credit part"),
    ("down payment", "cleared"), ("", "credit paid"), ("freight added", "bank"),
    ("cancelled", ""), ("", "credit return"), ("no backorder", "cleared"), ("", "partial"),
    ("discount", "credit part"), ("", "short wire"), ("assembly", "bank"), ("", "credit all"),
    ("backorder made", ""), ("", "credit paid"), ("discount", "bank"), ("", "credit return"),
    ("", "partial"), ("", "credit part"), ("", "bank"), ("", "credit paid"), ("", "cleared"),
]
# fmt: on


def _on(month, day):
    return date(2026, month, day)


def _spread(office, stories, first, last):
    """Begin the stories at even distances, in an order that the seed decides."""
    stories = office.random.sample(stories, len(stories))
    for number, story in enumerate(stories):
        office.start(story, first + timedelta((last - first).days * number // len(stories)))


def plan(office, size):
    office.start(master_data.set_up(office), FIRST, hour=8)
    for month in range(2, 7):
        office.start(master_data.close_month(office), _on(month, 10), hour=8)
    office.start(master_data.add_training_account(office), _on(5, 4), hour=8)
    office.start(master_data.add_product(office), _on(5, 6), hour=8)
    office.start(master_data.change_vendors(office), _on(5, 15), hour=8)
    {"small": _small, "full": _full}[size](office)


def _small(office):
    for month in (2, 3):
        for key in ("stationer", "software", "garage", "power"):
            office.start(expense(office, key, "every item"), _on(month, 12))
    for story, day in [
        (sale(office, "clinic", "pdf", fate="bank"), _on(2, 3)),
        (money.bank_fee(office), _on(2, 26)),
        (purchase(office, "timberline"), _on(2, 9)),
        (sale(office, "juniper", "phone", fate="cleared"), _on(3, 23)),
        (sale(office, "hotel", "pdf", fate="bank", lead=5), _on(3, 30)),
        (purchase(office, "summit_supply", lead=5), _on(3, 30)),
        (expense(office, "stationer"), _on(4, 7)),
        (expense(office, "software"), _on(4, 14)),
        (expense(office, "garage", "reclassified"), _on(4, 16)),
        (sale(office, "dealer", "pdf", fate="credit part"), _on(4, 20)),
        (money.settle(office, "to_pay", 1, 0), _on(4, 23)),
        (money.bank_fee(office), _on(4, 28)),
        (expense(office, "power", "reversed for its price"), _on(5, 5)),
        (expense(office, "trainer"), _on(5, 12)),
        (expense(office, "stationer", "wrong account"), _on(5, 20)),
        (expense(office, "garage", "no attachment"), _on(6, 3)),
        (expense(office, "power", "scan"), _on(6, 12)),
        (purchase(office, "timberline", "no backorder"), _on(6, 8)),
        (sale(office, "newcomer", "pdf", "new product", lead=9), _on(6, 25)),
    ]:
        office.start(story, day)


def _full(office):
    for month in range(2, 7):
        for number, key in enumerate(_MONTHLY):
            twist = "direct debit" if key == "phone" else ""
            office.start(expense(office, key, twist), _on(month, 7 + 3 * number))
        office.start(money.bank_fee(office), _on(month, 26))
        office.start(money.settle(office, "to_collect", 1, 0), _on(month, 24))
        for day in (11, 25):
            office.start(money.settle(office, "to_pay", 6 if month < 4 else 3, 1), _on(month, day))
    office.start(money.unexplained_deposit(office), _on(6, 24))
    _full_payables(office)
    _full_sales(office)


def _full_payables(office):
    def bills(keys, twist=""):
        return [expense(office, key, twist) for key in keys]

    def purchases(twists):
        return [purchase(office, next(suppliers), twist) for twist in twists]

    suppliers = cycle(_SUPPLIERS)
    office.start(fixture_purchase(office), _on(1, 28))
    _spread(office, bills(_OCCASIONAL, "every item"), _on(1, 26), _on(2, 20))
    _spread(office, bills(_OCCASIONAL * 2), _on(2, 20), _on(3, 31))
    _spread(office, purchases([""] * 5), _on(1, 26), _on(3, 16))
    office.start(expense(office, "agency", "held"), _on(3, 30))
    for key, lead in (("timberline", 2), ("ironwood", 7), ("summit_supply", 9)):
        office.start(purchase(office, key, lead=lead), _on(3, 26))
    _spread(office, [expense(office, *odd) for odd in _ODD_BILLS], _on(4, 1), _on(6, 4))
    _spread(office, bills(_OCCASIONAL * 2), _on(4, 1), _on(6, 4))
    _spread(office, bills([*_OCCASIONAL, "stationer", "carrier"] * 2), _on(6, 1), _on(6, 30))
    _spread(office, bills([*LATECOMERS * 2, "courier"]), _on(5, 7), _on(6, 30))
    _spread(office, purchases(_ODD_PURCHASES), _on(4, 1), _on(6, 4))
    _spread(office, purchases([""] * 12), _on(4, 3), _on(6, 30))


def _full_sales(office):
    def sales(kinds):
        return [sale(office, next(customers), next(channels), *kind) for kind in kinds]

    # Only plain stories go to these, whose euros or early discounts would change the others.
    apart = ("lindenhof", "brightwater", "credit_union")
    customers = cycle(key for key in master_data.CUSTOMERS if key not in apart)
    channels = cycle(_CHANNELS)
    office.start(fixture_sale(office), _on(2, 10))
    before = [("", fate) for fate in ("bank", "cleared", "credit part", "paid", "bank", "", "")]
    before = [*sales(before), sale(office, "brightwater", "pdf", fate="early discount")]
    _spread(office, before, _on(1, 22), _on(3, 2))
    _spread(office, sales([("", "bank"), ("", "paid"), ("", "")]), _on(3, 16), _on(3, 24))
    for key in ("northgate", "clinic"):
        office.start(sale(office, key, "pdf", lead=6), _on(3, 27))
    office.start(sale(office, "hotel", "quotation"), _on(3, 30))
    odd = [sale(office, key, "pdf", fate="early discount") for key in apart[1:]]
    odd += [sale(office, "lindenhof", "pdf", fate="paid"), *sales(_ODD_SALES)]
    _spread(office, odd, _on(4, 1), _on(5, 28))
    new = [sale(office, key, "pdf", "new product") for key in ("newcomer", "dealer")]
    _spread(office, [*new, sale(office, "newcomer", "email")], _on(5, 11), _on(6, 22))
    _spread(office, sales([("", "")] * 9), _on(5, 28), _on(6, 24))
    _spread(office, sales([("", "")] * 5), _on(6, 25), _on(6, 30))
