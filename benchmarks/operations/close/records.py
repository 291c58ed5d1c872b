"""What a quarter holds for each supplier: orders, contracts, bills, and what they really cost."""

from dataclasses import dataclass, field
from datetime import date

from ..company.catalogue import Product
from ..company.days import month_end
from ..company.people import ACCOUNT_MANAGER, Person
from ..company.records import Letter, Place, Supplier, SupplierBooks
from ..rules.authority import Notes
from .periods import CLOSINGS, END, ENDS, START, days

ACCRUED, PREPAID = "Accrued Expenses", "Prepaid Expenses"
FIRST_VISIT = date(2026, 1, 5)


@dataclass(frozen=True)
class Cost:
    day: date
    cents: float
    known: date = date.min
    """The day of its only trace, if that comes too late for the close of its month."""


@dataclass
class Order:
    product: Product
    quantity: int
    pack: int
    """Pieces to a carton."""
    placed: date
    booked: date
    """The day of its receipt in Odoo."""
    note: str = ""
    receipt_note: str = ""
    name: str = ""

    @property
    def value(self) -> int:
        return self.quantity * self.product.cost


@dataclass(frozen=True)
class Bill:
    """It has one line. With a negative price it is a credit note."""

    day: date
    product: Product
    quantity: int
    price: int
    label: str = ""
    note: str = ""
    order: Order | None = None
    """The order that its line is linked to."""

    @property
    def net(self) -> int:
        return self.quantity * self.price


@dataclass(frozen=True)
class Jotting:
    """A colleague's note in an activity on a bill, or among a contact's internal notes."""

    day: date
    place: Place
    text: str

    @property
    def is_activity(self) -> bool:
        return self.place.model == "account.move"


@dataclass
class Contract:
    """A service's terms, and what happened under them."""

    rate: int
    units: int = 0
    """How many things a monthly charge is for, at the start."""
    weekdays: tuple[int, ...] = ()
    """The days of the regular visits."""
    provisos: list[str] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    """The wording of all terms that decide anything."""
    rates: list[tuple[date, int]] = field(default_factory=list)
    changes: list[tuple[date, int]] = field(default_factory=list)
    """By how much the number of units differs from a day on."""
    unpaid: list[date] = field(default_factory=list)
    extra: list[date] = field(default_factory=list)
    last: date = END
    busy: list[date] = field(default_factory=list)
    """Days that some letter is about, so that no other may be."""
    bookings: list[date] = field(default_factory=list)
    booking_price: int = 0

    def rate_on(self, day: date) -> int:
        return max([(date.min, self.rate), *(e for e in self.rates if e[0] <= day)])[1]

    def running_costs(self) -> list[Cost]:
        costs = []
        for day in (each for each in days(START, self.last) if each not in self.unpaid):
            if self.units:
                units = self.units + sum(by for since, by in self.changes if since <= day)
                costs.append(Cost(day, units * self.rate_on(day) / month_end(day).day))
            elif day in self.extra or (day.weekday() in self.weekdays and day >= FIRST_VISIT):
                costs.append(Cost(day, self.rate_on(day)))
        return costs


@dataclass
class Dealings:
    """The quarter with one supplier. `costs` is the truth, and the rest is what Odoo shows."""

    books: SupplierBooks
    contract: Contract
    orders: list[Order] = field(default_factory=list)
    bills: list[Bill] = field(default_factory=list)
    jottings: list[Jotting] = field(default_factory=list)
    costs: list[Cost] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)
    tasks: list[str] = field(default_factory=list)
    """The jobs that it has done, each of which has a name of its own."""
    is_reserved: bool = False
    """Whether some term covers all its orders, so that none may have a story of its own."""

    def __post_init__(self) -> None:
        self._inherited = len(self.books.letters)

    @property
    def new_letters(self) -> list[Letter]:
        """Those that the company's past does not hold."""
        return self.books.letters[self._inherited :]

    @property
    def supplier(self) -> Supplier:
        return self.books.supplier

    @property
    def key(self) -> str:
        """The set-up's name for the supplier."""
        return f"firm_{self.supplier.number}"

    @property
    def people(self) -> tuple[Person, ...]:
        return self.books.posts[ACCOUNT_MANAGER].people

    @property
    def trade(self) -> str:
        return self.supplier.name.split()[-1].lower()

    @property
    def account(self) -> str:
        return self.supplier.products[0].account or "Expenses"

    def cost(self, first: date, last: date) -> float:
        return sum(each.cents for each in self.costs if first <= each.day <= last)

    def balances(self, end: date) -> dict[str, int]:
        """The debit that the closes must have put on each account by a month's end."""
        known = [e for e in self.costs if e.day <= end and e.known < CLOSINGS[end]]
        billed = sum(each.net for each in self.bills if each.day <= end)
        owed = round(sum(each.cents for each in known)) - billed
        return {self.account: owed, ACCRUED if owed > 0 else PREPAID: -owed} if owed else {}

    def changes(self, end: date) -> dict[str, int]:
        """What one close adds to the balances of the close before it."""
        now = self.balances(end)
        before = self.balances(ENDS[ENDS.index(end) - 1]) if end != ENDS[0] else {}
        return {name: now.get(name, 0) - before.get(name, 0) for name in {**before, **now}}
