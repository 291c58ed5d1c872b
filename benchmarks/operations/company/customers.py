"""Invents the customers, with their people, sites and ordinary oddities."""

from dataclasses import replace
from datetime import date
from itertools import product
from random import Random

from .days import FIRST_DAY, some_day
from .people import CONTACT, Post, Tenure, hire
from .records import Customer, CustomerBooks, Place, Sender, Site, originator

SPLITS = ("test", "dev", "train")
AGENTS = (
    *("Farrow Payables", "Ledgerline Services", "Northmark Treasury", "Paybridge Clearing"),
    "Tollgate Shared Services",
)
"""Firms that pay on behalf of others. Each client has an originator's ID of its own."""
_PLACES = (
    "Alder Aspen Basalt Bluebell Bramble Cobalt Copper Cypress Driftwood Elm Fennel Flint Garnet "
    "Granite Hazel Indigo Jasper Lantern Meadow Nettle Onyx Pebble Poplar Quartz Rowan Saffron "
    "Sorrel Tamarack Thistle Willow"
)
_FEATURES = "Bay Creek Field Gate Grove Park Point Ridge Row Vale"
_TRADES = (
    "Architects Health Consulting Insurance Labs Logistics Media Realty Software Studios "
    "Surveyors Travel"
)
_CITIES = "Albany Boise Dayton Fresno Madison Omaha Reno Richmond Spokane Tacoma Tucson Tulsa"
_EUROPEAN_CITIES = "Bremen Dresden Essen Kassel Kiel Mainz"
_SITES = ("office", "branch", "annex", "training center", "showroom")
_TITLES = ("Accounts Payable", "Finance Manager", "Bookkeeper", "Office Manager", "Buyer")


def customers(draw: Random, per_split: int, names: list[str]) -> list[CustomerBooks]:
    """Takes the names of their people out of `names`."""
    count = per_split * len(SPLITS)
    stems = draw.sample(list(product(_PLACES.split(), _FEATURES.split())), 2 * count)
    firms: list[str] = []
    for number in range(count):
        # Every fifth has the name of the one before it in its split, but for the last word.
        alike = number - len(SPLITS) if number // len(SPLITS) % 5 == 1 else number
        trades = [each for each in _TRADES.split() if alike == number or each not in firms[alike]]
        firms.append(" ".join((*stems[alike], draw.choice(trades))))
    places = [Place("res.partner", f"customer_{n}", name) for n, name in enumerate(firms)]
    made = []
    for number, place in enumerate(places):
        others = [each for each in places if each != place]
        alike_named = [p for p in others if p.title.split()[:2] == place.title.split()[:2]]
        customer = _customer(draw, number, place, draw.choice(alike_named or others))
        other_name = " ".join((*stems[count + number], draw.choice(_TRADES.split())))
        made.append(_books(draw, _with_oddity(draw, customer, other_name), names))
    return made


def _customer(draw: Random, number: int, place: Place, neighbour: Place) -> Customer:
    is_abroad = number // len(SPLITS) % 12 == 3
    cities = draw.sample((_EUROPEAN_CITIES if is_abroad else _CITIES).split(), 3)
    return Customer(
        number=number,
        split=SPLITS[number % len(SPLITS)],
        name=place.title,
        records=(place,),
        second="",
        sites=tuple(
            Site(f"{place.key}_site_{n}", city, draw.choice(_SITES))
            for n, city in enumerate(cities)
        ),
        currency="EUR" if is_abroad else "USD",
        rebate=draw.randint(0, 14),
        sender=Sender(place.title, originator(number)),
        neighbour=neighbour,
    )


def _with_oddity(draw: Random, customer: Customer, other_name: str) -> Customer:
    own = customer.records[0]
    second = replace(own, key=f"{own.key}_second")
    oddity = draw.choices(("", "agent", "renamed", "duplicate", "subsidiary"), (42, 26, 8, 10, 14))[
        0
    ]
    day = some_day(draw, date(2025, 3, 1), date(2025, 7, 31))
    if oddity == "agent":
        alias = Sender(draw.choice(AGENTS), originator(1000 + customer.number))
        return replace(customer, alias=alias, alias_from=day)
    if oddity == "renamed":
        alias = Sender(other_name, customer.sender.id)
        return replace(customer, alias=alias, former_name=other_name, renamed_on=day)
    if oddity == "duplicate":
        second = replace(second, title=f"{own.title} {draw.choice(('Inc', 'LLC', 'Co'))}")
        return replace(customer, records=(own, second), second="duplicate")
    if oddity == "subsidiary":
        second = replace(second, title=other_name)
        return replace(customer, records=(own, second), second="subsidiary")
    return customer


def _books(draw: Random, customer: Customer, names: list[str]) -> CustomerBooks:
    key, firm = customer.records[0].key, customer.name_on(FIRST_DAY)
    people = tuple(
        hire(f"{key}_person_{n}", names.pop(), title, firm)
        for n, title in enumerate(draw.sample(_TITLES, len(_TITLES)))
    )
    first = draw.choice([each for each in people if each.title != "Buyer"])
    post = Post(CONTACT, people, (Tenure(first, FIRST_DAY),))
    return CustomerBooks(customer=customer, posts={CONTACT: post})
