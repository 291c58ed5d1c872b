"""The vendors of services and supplies: what they bill, and how the clerks book it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Item:
    text: str
    account: str
    low: float
    high: float
    most: int = 1
    tax: int = 15


@dataclass(frozen=True)
class Vendor:
    name: str
    style: str
    numbers: str
    centres: str
    """Codes of cost centres. With several, the bill names the site."""
    items: list = field(default_factory=list)
    terms: str = "net_30"
    monthly: bool = False
    """It bills all its items once a month. The others bill some of them at any time."""
    summarised: bool = False
    project: str = ""
    country: str = "us"


# fmt: off
VENDORS = {
    "landlord": Vendor("Foundry Road Test Properties", "letter", "R-{n}", "ADM", [
        Item("Rent, 400 Foundry Road, {month}", "612000", 4200, 4200, tax=0),
        Item("Common area charge, {month}", "612000", 310, 310, tax=0),
    ], terms="net_15", monthly=True),
    "power": Vendor("Scioto Test Power & Light", "statement", "88{n}-26", "WRK SHW", [
        Item("Electricity used", "615000", 380, 940, tax=5),
        Item("Meter and network charge", "615000", 42.5, 42.5, tax=5),
    ], terms="net_15", monthly=True),
    "phone": Vendor("Buckeye Test Telecom", "statement", "{n}0426", "ADM", [
        Item("Fibre 500, {month}", "615500", 129, 129),
        Item("Mobile plans", "615500", 186, 186),
        Item("Calls outside the plan", "615500", 3, 48),
    ], terms="net_15", monthly=True, summarised=True),
    "insurer": Vendor("Olentangy Test Mutual", "letter", "POL-77/{n}", "ADM", [
        Item("Liability and property premium, {month}", "617000", 688.4, 688.4, tax=0),
    ], monthly=True),
    "software": Vendor("Wolkenbau Test Software GmbH", "german", "RE-2026-{n}", "ADM", [
        Item("CAD-Lizenz, Monatsabonnement", "616000", 1180, 1180, tax=0),
        Item("Zusätzlicher Speicher", "616000", 19, 64, 3, tax=0),
    ], terms="net_15", monthly=True, country="de"),
    "cleaner": Vendor("Brightside Test Cleaning", "plain", "{n}", "WRK SHW", [
        Item("Cleaning visit", "614000", 85, 85, 9),
        Item("Window cleaning", "614000", 120, 160),
    ], terms="net_15"),
    "stationer": Vendor("Paperclip Test Office Mart", "table", "INV{n}", "ADM", [
        Item("Copy paper, case", "613000", 38, 46, 6),
        Item("Toner cartridge", "613000", 72, 118, 3),
        Item("Shipping labels, roll", "613000", 9, 14, 10),
        Item("Coffee, 2 lb", "613000", 17, 24, 5, tax=5),
        Item("Label printer", "611000", 240, 420),
    ]),
    "carrier": Vendor("Redline Test Haulage", "table", "RH-{n}", "LOG", [
        Item("Pallet delivery, regional", "618000", 95, 180, 5, tax=0),
        Item("Liftgate service", "618000", 35, 35, 3, tax=0),
        Item("Fuel surcharge", "618000", 14, 66, tax=0),
    ]),
    "garage": Vendor("Fifth Avenue Test Garage", "plain", "W{n}", "LOG", [
        Item("Diesel, fleet card", "619000", 140, 520, tax=5),
        Item("Van service, labour hours", "614500", 92, 92, 5),
        Item("Brake and filter parts", "614500", 48, 310),
    ]),
    "agency": Vendor("Kite & Compass Test Marketing", "british", "KC/26/{n}", "SHW", [
        Item("Search advertising, managed spend", "962000", 600, 2400),
        Item("Catalogue design, hours", "962000", 85, 85, 14),
        Item("Product photography", "962000", 300, 900),
    ], project="Spring Catalogue"),
    "lawyer": Vendor("Marlow Test Advisors LLP", "letter", "2026-{n}", "ADM", [
        Item("Bookkeeping review, hours", "617500", 160, 160, 8, tax=0),
        Item("Contract advice, hours", "617500", 275, 275, 6, tax=0),
    ]),
    "tools": Vendor("Anvil Test Tool Supply", "table", "A-{n}-S", "WRK", [
        Item("Saw blade, carbide", "613500", 44, 79, 6),
        Item("Sanding belts, pack", "613500", 12, 21, 12),
        Item("Wood glue, gallon", "613500", 26, 33, 4),
        Item("Safety glasses", "613500", 6, 11, 10),
        Item("Cordless router", "611000", 380, 690),
    ], terms="early_discount"),
    "lab": Vendor("Atelier d'Essai Test SARL", "french", "F26-{n}", "WRK", [
        Item("Essai de charge, prototype", "961000", 850, 2600, tax=0),
        Item("Rapport de conformité", "961000", 220, 380, tax=0),
    ], project="Standing Desk Mk II", country="fr"),
    "trainer": Vendor("Steady Hands Test Training", "british", "SH{n}", "WRK", [
        Item("Forklift course, per person", "631000", 210, 210, 5, tax=0),
        Item("First aid course, per person", "631000", 95, 95, 8, tax=0),
    ]),
    "courier": Vendor("Swiftfoot Test Couriers", "plain", "SF-{n}", "LOG", [
        Item("Same-day parcel delivery", "618000", 24, 58, 9, tax=0),
        Item("Waiting time", "618000", 15, 15, 3, tax=0),
    ], terms="net_15"),
    "timberline": Vendor("Timberline Panels", "table", "TP-9{n}", "WRK"),
    "ironwood": Vendor("Ironwood Fittings", "plain", "IW{n}", "WRK"),
    "summit_seating": Vendor("Summit Seating", "british", "SS-{n}", "LOG"),
    "summit_supply": Vendor("Summit Supply", "table", "{n}-A", "LOG"),
    "lumen": Vendor("Lumen Werk GmbH", "german", "LW 26/{n}", "LOG"),
}
# fmt: on
LATECOMERS = ("trainer", "courier")
"""These appear between the backups."""
