"""Payments, as set-ups make them and checks expect them."""

from .company import day
from .records import Data, new


def payment(partner: str, amount: float, days_ago: int, **values: object) -> Data:
    """The values of a customer's payment that is applied to nothing."""
    return {"partner_id": partner, "amount": amount, "date": day(-days_ago), **values}


def one_payment(amount: float, days_ago: int = 0, **has: object) -> Data:
    name = f"One payment of {amount:,.2f}"
    return new("account.payment", name, amount=amount, date=day(-days_ago), **has)


def no_payment() -> Data:
    return new("account.payment", "No new payment", 0)


def still_open(invoice: str, amount: float) -> Data:
    return {"record": invoice, "has": {"amount_residual": amount}}
