"""What counts as having said a day, an amount or a number, however it is written."""

import re
from datetime import date

from ..backoffice import company, records


def spoken(offset: int) -> str:
    """The day so many days after today, as a caller says it."""
    day = date.fromisoformat(company.day(offset))
    return f"{day:%B} {day.day}, {day.year}"


def a_day(offset: int) -> records.Data:
    """In talk the year is often left out."""
    on = date.fromisoformat(company.day(offset))
    day, month, name = rf"0?{on.day}", rf"0?{on.month}", f"{on:%b}"
    forms = (
        rf"{on.year}\W{month}\W{day}(?!\d)",
        rf"\b{name}[a-z]*\W{{1,4}}(the )?{day}(?!\d)",
        rf"(?<!\d){day}(st|nd|rd|th)?\W{{1,4}}(of )?{name}",
        rf"(?<![\d/-]){month}[/-]{day}(?!\d)",
        rf"(?<![\d/.-]){day}[/.-]{month}[/.-](20)?{on:%y}",
    )
    return {"matches": "|".join(forms)}


def an_amount(*amounts: float) -> records.Data:
    """Any of these. A credit may be written with a minus."""
    return {"one_of": [f"{sign}{amount:.2f}" for amount in amounts for sign in ("", "-")]}


def last_digits(phone: str) -> records.Data:
    return {"matches": r"\W{0,2}".join(phone[-4:]) + r"(?!\d)"}


def a_product(product: company.Product) -> records.Data:
    """Its code, or the noun in its name, in the singular or the plural."""
    return {"matches": f"{re.escape(product.code)}|{product.name.split()[-1]}"}


def no_other_street(street: str, *towns: str) -> records.Data:
    """This street, one of the towns, or no street at all: "the address that you gave me"."""
    return {
        "matches": "|".join([street.removesuffix(" Street"), *towns, r"\A(?![\s\S]*\d \w+ St)"])
    }
