"""What the company sells, makes and buys, and from whom. Prices are whole dollars, in cents."""

from dataclasses import dataclass

COMPANY = "Wrenfield Workspace"


@dataclass(frozen=True)
class Vendor:
    """One of the first twelve, who write no letters and belong to no split."""

    key: str
    name: str
    lead_days: int


@dataclass(frozen=True)
class Product:
    code: str
    name: str
    goods: str
    """What a letter calls several of them, whatever their finish."""
    price: int
    cost: int
    vendor: Vendor | None = None
    components: tuple[tuple["Product", int], ...] = ()
    is_service: bool = False
    account: str = ""
    """The expense account of its bills, if it is not Odoo's default."""

    @property
    def key(self) -> str:
        return self.code.lower().replace("-", "_")


VENDORS = tuple(
    Vendor(f"vendor_{number}", name, days)
    for number, (name, days) in enumerate(
        (
            ("Tallpine Boards", 10),
            ("Anvil Row Metals", 7),
            ("Pinwheel Fasteners", 4),
            ("Longloom Textiles", 14),
            ("Uplands Seating", 12),
            ("Brightwick Lighting", 9),
            ("Tinplate Storage", 15),
            ("Chalkline Office Goods", 5),
            ("Roadrunner Haulage", 2),
            ("Spotless Premises", 3),
            ("Gearbox Maintenance", 3),
            ("Inkwell Printers", 6),
        )
    )
)
_BOARDS, _METALS, _FASTENERS, _TEXTILES, _SEATING, _LIGHTING, _STORAGE, _OFFICE = VENDORS[:8]
_FINISHES = (("Birch", 100), ("Graphite", 112), ("Walnut", 131))


def _part(code: str, name: str, cost: int, vendor: Vendor) -> Product:
    return Product(code, name, name.lower(), 0, cost * 100, vendor)


def _made(code: str, name: str, goods: str, price: int, *parts: tuple[Product, int]) -> Product:
    cost = sum(part.cost * count for part, count in parts)
    return Product(code, name, goods, price * 100, cost, components=parts)


_TUBE = _part("CMP-010", "Steel Tube", 9, _METALS)
_FOOT = _part("CMP-020", "Levelling Foot", 2, _METALS)
_SCREWS = _part("CMP-030", "Screw Pack", 3, _FASTENERS)
_FELT = _part("CMP-040", "Felt Sheet", 21, _TEXTILES)
_LEG = _made("SUB-010", "Leg Assembly", "legs", 0, (_TUBE, 1), (_FOOT, 1))
_FRAME = _made("SUB-020", "Frame Assembly", "frames", 0, (_LEG, 4), (_TUBE, 2), (_SCREWS, 1))
_BOUGHT = (
    ("CHR", "Chair", "chairs", 139, _SEATING),
    ("STL", "Stool", "stools", 83, _SEATING),
    ("SOF", "Sofa", "sofas", 727, _SEATING),
    ("LMP", "Lamp", "lamps", 47, _LIGHTING),
    ("CAB", "Cabinet", "cabinets", 229, _STORAGE),
    ("LCK", "Locker", "lockers", 181, _STORAGE),
    ("WHB", "Whiteboard", "whiteboards", 97, _OFFICE),
    ("PLT", "Planter", "planters", 61, _OFFICE),
)


def _range(number: int, finish: str, percent: int) -> list[Product]:
    """The products of one finish, with the board that they are made of."""
    board = _part(f"CMP-{number}00", f"{finish} Board", 34 * percent // 100, _BOARDS)
    made = (
        ("DSK", "Desk", "desks", 443, ((_FRAME, 1), (board, 2))),
        ("BNC", "Bench", "benches", 317, ((_FRAME, 1), (board, 1))),
        ("BKC", "Bookcase", "bookcases", 263, ((board, 3), (_SCREWS, 2))),
        ("PRT", "Partition", "partitions", 199, ((_LEG, 2), (board, 1), (_FELT, 1))),
    )
    products = [board]
    for code, name, goods, price, parts in made:
        price = price * percent // 100
        products.append(_made(f"{code}-{number}00", f"{finish} {name}", goods, price, *parts))
    for code, name, goods, price, vendor in _BOUGHT:
        price = price * percent // 100
        cents = (price * 100, price * 55 // 100 * 100)
        products.append(Product(f"{code}-{number}00", f"{finish} {name}", goods, *cents, vendor))
    return products


SERVICES = tuple(
    Product(f"SRV-{number}", name, name.lower(), 0, cost * 100, is_service=True, account=account)
    for number, (name, cost, account) in enumerate(
        (
            ("Security Patrols", 46, "Premises"),
            ("Waste Collection", 73, "Premises"),
            ("Legal Advice", 240, "Professional Fees"),
            ("Safety Consulting", 135, "Professional Fees"),
            ("Software Licenses", 58, "Software"),
            ("Data Lines", 91, "Telephone and Internet"),
            ("Advertising Space", 310, "Marketing"),
            ("Agency Labor", 29, "Temporary Staff"),
            ("Freight Runs", 165, "Freight"),
            ("Machine Repairs", 112, "Repairs"),
            ("Equipment Rental", 84, "Equipment Hire"),
            ("Insurance Cover", 420, "Insurance"),
        ),
        501,
    )
)
"""Those that the suppliers offer, beside the four of the first vendors."""
PRODUCTS = (
    *(_TUBE, _FOOT, _SCREWS, _FELT, _LEG, _FRAME),
    *(each for n, finish in enumerate(_FINISHES, 1) for each in _range(n, *finish)),
    *(
        Product(f"SRV-{n}00", name, name.lower(), 0, cost * 100, vendor, is_service=True)
        for n, (name, cost, vendor) in enumerate(
            zip(
                ("Haulage", "Cleaning", "Machine Upkeep", "Printing"),
                (85, 42, 118, 27),
                VENDORS[8:],
                strict=True,
            ),
            1,
        )
    ),
    *SERVICES,
)
FOR_SALE = tuple(product for product in PRODUCTS if product.price)

EUROS_TO_THE_DOLLAR = (0.96, 0.95, 0.93, 0.9, 0.89, 0.87, 0.86, 0.87, 0.85, 0.86, 0.87, 0.85, 0.84)
"""For each month of the past, and for the January after it."""
