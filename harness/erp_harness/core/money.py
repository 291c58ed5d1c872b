"""The money that a trial misstates. docs/how-to/decide.md defines it."""

from pydantic import BaseModel


class AccountAmount(BaseModel):
    account: str
    amount: float
    """What is missing from it, or is in it wrongly or under the wrong partner, month or item."""
    net: float
    """Its balance less the solution's. A debit is positive."""


class Misstated(BaseModel):
    """The amount in one currency, which is that of a company's books."""

    currency: str
    amount: float
    basis: str
    """Where the difference is, such as `ledger`, `open items` or `orders`."""
    accounts: list[AccountAmount] = []


class Money(BaseModel):
    """With no amounts and nothing unknown, the trial misstates nothing."""

    amounts: list[Misstated] = []
    unknown: str | None = None
    """Why no amount can be given, for the failure or for a part of it. It names no record."""
