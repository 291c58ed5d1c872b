"""People, and who among them holds a post on a given day."""

from dataclasses import dataclass
from datetime import date
from itertools import product
from random import Random

from .catalogue import COMPANY

CONTACT = "accounts contact"
CREDIT_MANAGER = "credit manager"
CHIEF_ACCOUNTANT = "chief accountant"
PURCHASING_MANAGER = "purchasing manager"
ACCOUNT_MANAGER = "account manager"

_FIRST_NAMES = (
    "Addison Alex Ari Avery Bailey Blair Cameron Carey Casey Charlie Dakota Dana Devon Drew Eden "
    "Ellis Emery Finley Frankie Gale Harper Hayden Indy Jamie Jesse Jordan Jules Kai Kendall Kim "
    "Lane Lee Logan Marley Morgan Noel Oakley Parker Pat Quinn Reese Remy Riley Robin Rory Sage "
    "Sam Shay Sidney Taylor Toni Val"
)
_LAST_NAMES = (
    "Demo Demoson Draftly Dummett Example Exemplar Fakewell Fictus Mockford Mockley Notreal "
    "Placeholder Sample Sampleton Specimen Stubbs Testerly Testwell Trialson Unreal"
)


@dataclass(frozen=True)
class Person:
    key: str
    name: str
    title: str
    email: str


@dataclass(frozen=True)
class Tenure:
    person: Person
    first: date
    last: date | None = None
    """Only a deputy has a last day. A holder stays until the next one begins."""


@dataclass(frozen=True)
class Post:
    """The truth about who holds a post, among the people of one firm."""

    name: str
    people: tuple[Person, ...]
    tenures: tuple[Tenure, ...]
    departures: tuple[tuple[Person, date], ...] = ()

    def holder(self, day: date) -> Person:
        begun = [each for each in self.tenures if each.last is None and each.first <= day]
        return max(begun, key=lambda each: each.first).person

    def speakers(self, day: date) -> list[Person]:
        deputies = [t.person for t in self.tenures if t.last and t.first <= day <= t.last]
        return [self.holder(day), *deputies]

    def present(self, day: date) -> list[Person]:
        gone = [person for person, left in self.departures if left <= day]
        return [person for person in self.people if person not in gone]

    def outsiders(self, day: date) -> list[Person]:
        speakers = self.speakers(day)
        return [person for person in self.present(day) if person not in speakers]


def names(draw: Random) -> list[str]:
    """Every name that the company can use, in a random order. No two people share one."""
    every = [" ".join(pair) for pair in product(_FIRST_NAMES.split(), _LAST_NAMES.split())]
    return draw.sample(every, len(every))


def hire(key: str, name: str, title: str, firm: str) -> Person:
    return Person(key, name, title, f"{name.lower().replace(' ', '.')}@{domain(firm)}")


def domain(firm: str) -> str:
    return f"{'-'.join(firm.lower().split())}.example"


def is_colleague(person: Person) -> bool:
    return person.key.startswith("staff_")


STAFF = tuple(
    hire(f"staff_{number}", name, title, COMPANY)
    for number, (name, title) in enumerate(
        (
            ("Morgan Mockup", "Finance"),
            ("Casey Standin", "Finance"),
            ("Riley Testcase", "Finance"),
            ("Jordan Proxy", "Finance"),
            ("Avery Pretend", "Finance"),
            ("Quinn Makebelieve", "Purchasing"),
            ("Harper Dryrun", "Purchasing"),
            ("Logan Prototype", "Warehouse"),
            ("Sidney Rehearsal", "Production"),
            ("Robin Trial", "Sales"),
            ("Dana Template", "Sales"),
        )
    )
)
FIRST_HOLDERS = {CREDIT_MANAGER: STAFF[0], CHIEF_ACCOUNTANT: STAFF[1], PURCHASING_MANAGER: STAFF[5]}
"""Those of our own posts, whom the handbook names."""
