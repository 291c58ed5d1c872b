"""Invents the suppliers, with their people and what they sell."""

from itertools import product
from random import Random

from .catalogue import PRODUCTS, SERVICES, Product
from .customers import SPLITS
from .days import FIRST_DAY
from .people import ACCOUNT_MANAGER, Post, Tenure, hire
from .records import Place, Supplier, SupplierBooks, originator

_PLACES = (
    "Amber Badger Beacon Bracken Chestnut Clover Coral Dapple Ember Ferry Foxglove Gable Heather "
    "Hollow Ivory Kiln Larch Marble Otter Pewter Quill Russet Slate Tinder Umber Vesper"
)
_FEATURES = "Brook Bridge Cross Ford Hill Lane Mill Wharf"
_OF_SERVICES = (
    "Guards Disposal Counsel Advisers Systems Telecom Publishing Staffing Carriers Engineering "
    "Rentals Assurance"
)
_OF_GOODS = (
    ("Timber", "boards", ("Board",)),
    ("Panels", "boards", ("Board",)),
    ("Veneers", "boards", ("Board",)),
    ("Metalworks", "metal parts", ("Tube", "Foot")),
    ("Steel", "metal parts", ("Tube", "Screw")),
    ("Hardware", "fittings", ("Tube", "Foot", "Screw")),
    ("Fittings", "fittings", ("Foot", "Screw", "Felt")),
    ("Fabrics", "felt sheets", ("Felt",)),
    ("Seating", "seats", ("Chair", "Stool", "Sofa")),
    ("Furnishers", "chairs and lamps", ("Chair", "Stool", "Lamp")),
    ("Casework", "cabinets and lockers", ("Cabinet", "Locker")),
    ("Interiors", "accessories", ("Lamp", "Whiteboard", "Planter")),
)
"""The last word of a name, what letters call the goods, and words in their products' names."""
_TITLES = ("Sales", "Credit Control", "Dispatch", "Customer Service")


def suppliers(draw: Random, names: list[str]) -> list[SupplierBooks]:
    """Each split has one of every trade. Takes the names of their people out of `names`."""
    trades: list[tuple[str, str, tuple[Product, ...]]]
    trades = [(w, p.goods, (p,)) for w, p in zip(_OF_SERVICES.split(), SERVICES, strict=True)]
    trades += [(word, goods, _named(kinds)) for word, goods, kinds in _OF_GOODS]
    own = [(trade, split) for trade in draw.sample(trades, len(trades)) for split in SPLITS]
    stems = draw.sample(list(product(_PLACES.split(), _FEATURES.split())), len(own))
    for number in range(len(SPLITS), len(own), 4):
        # These have the name of the one before them in their split, but for the last word.
        stems[number] = stems[number - len(SPLITS)]
    places = [
        Place("res.partner", f"supplier_{number}", " ".join((*stems[number], trade[0])))
        for number, (trade, _) in enumerate(own)
    ]
    made = []
    for number, ((_, goods, products), split) in enumerate(own):
        account, neighbour = f"TEST-{originator(700_000 + number)}", places[number - len(SPLITS)]
        supplier = Supplier(number, split, places[number], products, goods, account, neighbour)
        made.append(_books(draw, supplier, names))
    return made


def _named(kinds: tuple[str, ...]) -> tuple[Product, ...]:
    return tuple(each for each in PRODUCTS if each.vendor and set(kinds) & set(each.name.split()))


def _books(draw: Random, supplier: Supplier, names: list[str]) -> SupplierBooks:
    people = tuple(
        hire(f"{supplier.record.key}_person_{n}", names.pop(), title, supplier.name)
        for n, title in enumerate(draw.sample(_TITLES, len(_TITLES)))
    )
    post = Post(ACCOUNT_MANAGER, people, (Tenure(draw.choice(people), FIRST_DAY),))
    return SupplierBooks(supplier=supplier, posts={ACCOUNT_MANAGER: post})
