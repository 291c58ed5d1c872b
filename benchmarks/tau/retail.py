"""The shop's tools. docs/benchmarks/tau.md lists the oddities that they keep on purpose."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from .domain import Domain, Refused, Row, Schema, list_of, reading_tool, require, text, tool

REASONS = ("no longer needed", "ordered by mistake")

_Swap = tuple[str, str, Row]
"""An item's id, the id of its replacement, and that variant."""


class Retail(Domain):
    files: ClassVar[Mapping[str, str]] = {
        "order": "orders.json",
        "product": "products.json",
        "user": "users.json",
    }
    parameters: ClassVar[Mapping[str, Schema]] = {
        **Domain.parameters,
        "user_id": text("The user's id, like jane_roe_1234."),
        "order_id": text("The order's id with its leading #, like #W1234567."),
        "product_id": text("The id of a product, like 1234567890. It is not an item's id."),
        "email": text("The user's email address."),
        "first_name": text("The user's given name."),
        "last_name": text("The user's family name."),
        "reason": text("Why the order is cancelled.", *REASONS),
        "item_ids": list_of(
            "The ids of the order's items concerned. Repeat an id for each further unit.",
            {"type": "string"},
        ),
        "new_item_ids": list_of(
            "For each entry of item_ids, in the same order, the id of the item that replaces it, "
            "which must be of the same product.",
            {"type": "string"},
        ),
        "payment_method_id": text(
            "The method to charge or to refund, like gift_card_1234567. The user's profile and "
            "the order show the ids."
        ),
        "address1": text("The street and number."),
        "address2": text("The address's second line, such as a suite. It may be empty."),
        "city": text("The city."),
        "state": text("The state's two letters, like NY."),
        "country": text("The country, like USA."),
        "zip": text("The five-digit zip code."),
    }

    @reading_tool
    def find_user_id_by_email(self, email: str) -> str:
        """Look up a user's id by their email address."""
        return self._find_user(lambda user: user["email"].lower() == email.lower())

    @reading_tool
    def find_user_id_by_name_zip(self, first_name: str, last_name: str, zip: str) -> str:
        """Look up a user's id by their name and zip code. Try their email address first, unless
        they do not remember it."""
        return self._find_user(
            lambda user: (
                user["name"]["first_name"].lower() == first_name.lower()
                and user["name"]["last_name"].lower() == last_name.lower()
                and user["address"]["zip"] == zip
            )
        )

    @reading_tool
    def get_order_details(self, order_id: str) -> Row:
        """Read an order: its status, items, address and payments."""
        return self.fetch("order", order_id)

    @reading_tool
    def get_product_details(self, product_id: str) -> Row:
        """Read a product: each of its items, with options, price and availability."""
        return self.fetch("product", product_id)

    @reading_tool
    def list_all_product_types(self) -> dict[str, str]:
        """List the names and ids of the shop's 50 products. Each comes as several items, which
        have ids and options of their own."""
        ids = {product["name"]: product["product_id"] for _, product in self.scan("product")}
        return {name: ids[name] for name in sorted(ids)}

    @tool
    def cancel_pending_order(self, order_id: str, reason: str) -> Row:
        """Cancel an order that is still pending, and refund it: a gift card at once, any other
        method in 5 to 7 business days. First give the user the details and get a clear yes."""
        order = self._order(order_id, "pending", "cancelled")
        require(reason in REASONS, "invalid reason")
        for entry in list(order["payment_history"]):
            self._book(order, "refund", entry["amount"], entry["payment_method_id"])
        order.update(status="cancelled", cancel_reason=reason)
        return order

    @tool
    def modify_pending_order_address(
        self,
        order_id: str,
        address1: str,
        address2: str,
        city: str,
        state: str,
        country: str,
        zip: str,
    ) -> Row:
        """Change where a pending order is sent. First give the user the details and get a clear
        yes."""
        order = self._order(order_id, "pending", "modified")
        order["address"] = _address(address1, address2, city, state, country, zip)
        return order

    @tool
    def modify_user_address(
        self,
        user_id: str,
        address1: str,
        address2: str,
        city: str,
        state: str,
        country: str,
        zip: str,
    ) -> Row:
        """Change a user's default address. First give the user the details and get a clear yes."""
        user = self.fetch("user", user_id)
        user["address"] = _address(address1, address2, city, state, country, zip)
        return user

    @tool
    def modify_pending_order_payment(self, order_id: str, payment_method_id: str) -> Row:
        """Pay for a pending order by another method. First give the user the details and get a
        clear yes."""
        order = self._order(order_id, "pending", "modified")
        method = self._method(order, payment_method_id)
        paid, *others = order["payment_history"]
        require(
            not others and paid["transaction_type"] == "payment",
            "there should be exactly one payment for a pending order",
        )
        require(
            paid["payment_method_id"] != payment_method_id,
            "the new payment method should be different from the current one",
        )
        _require_funds(method, paid["amount"], "the order")
        self._book(order, "payment", paid["amount"], payment_method_id)
        self._book(order, "refund", paid["amount"], paid["payment_method_id"])
        return order

    @tool
    def modify_pending_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> Row:
        """Swap items of a pending order for others of the same product. This works only once for
        an order. First give the user the details and get a clear yes."""
        order = self._order(order_id, "pending", "modified")
        swaps, difference = self._swaps(order, item_ids, new_item_ids)
        _require_funds(self._method(order, payment_method_id), difference, "the new item")
        kind = "payment" if difference > 0 else "refund"
        self._book(order, kind, abs(difference), payment_method_id)
        for old_id, new_id, variant in swaps:
            options = dict(variant["options"])
            _item(order, old_id).update(item_id=new_id, price=variant["price"], options=options)
        order["status"] = "pending (item modified)"
        return order

    @tool
    def exchange_delivered_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> Row:
        """Exchange items of a delivered order for others of the same product. An order can have
        one exchange or one return, no more. First give the user the details and get a clear yes."""
        order = self._order(order_id, "delivered", "exchanged")
        difference = round(self._swaps(order, item_ids, new_item_ids)[1], 2)
        _require_funds(self._method(order, payment_method_id), difference, "the price difference")
        order.update(
            status="exchange requested",
            exchange_items=sorted(item_ids),
            exchange_new_items=sorted(new_item_ids),
            exchange_payment_method_id=payment_method_id,
            exchange_price_difference=difference,
        )
        return order

    @tool
    def return_delivered_order_items(
        self, order_id: str, item_ids: list[str], payment_method_id: str
    ) -> Row:
        """Request the return of items of a delivered order. An email then tells the user how to
        send them back. First give the user the details and get a clear yes."""
        order = self._order(order_id, "delivered", "returned")
        require(
            self._method(order, payment_method_id)["source"] == "gift_card"
            or payment_method_id == order["payment_history"][0]["payment_method_id"],
            "payment method should be either the original payment method or a gift card",
        )
        require(not _lacking(order, item_ids), "some item not found")
        order.update(
            status="return requested",
            return_items=sorted(item_ids),
            return_payment_method_id=payment_method_id,
        )
        return order

    def _find_user(self, matches: Callable[[Mapping[str, Any]], bool]) -> str:
        for user_id, user in self.scan("user"):
            if matches(user):
                return user_id
        raise Refused("user not found")

    def _order(self, order_id: str, status: str, done: str) -> Row:
        order = self.fetch("order", order_id)
        require(order["status"] == status, f"non-{status} order cannot be {done}")
        return order

    def _method(self, order: Row, method_id: str) -> Row:
        wallet: dict[str, Row] = self.fetch("user", order["user_id"])["payment_methods"]
        require(method_id in wallet, "payment method not found")
        return wallet[method_id]

    def _book(self, order: Row, kind: str, amount: float, method_id: str) -> None:
        """Enter a payment or a refund. Only a gift card has a balance that follows."""
        if (method := self._method(order, method_id))["source"] == "gift_card":
            credit = amount if kind == "refund" else -amount
            method["balance"] = round(method["balance"] + credit, 2)
        order["payment_history"].append(
            {"transaction_type": kind, "amount": amount, "payment_method_id": method_id}
        )

    def _swaps(self, order: Row, old: list[str], new: list[str]) -> tuple[list[_Swap], float]:
        """With what they add to the price, unrounded."""
        if lacking := _lacking(order, old):
            raise Refused(f"{lacking[0]} not found")
        require(len(old) == len(new), "the number of items to be exchanged should match")
        swaps, difference = [], 0
        for old_id, new_id in zip(old, new, strict=True):
            item = _item(order, old_id)
            variant = self.fetch("product", item["product_id"])["variants"].get(new_id)
            require(variant and variant["available"], f"new item {new_id} not found or available")
            swaps.append((old_id, new_id, variant))
            # Not `sum`, which rounds otherwise from Python 3.12 on.
            difference += variant["price"] - item["price"]
        return swaps, difference


def _address(*parts: str) -> Row:
    return dict(
        zip(("address1", "address2", "city", "state", "country", "zip"), parts, strict=True)
    )


def _item(order: Row, item_id: str) -> Row:
    items: list[Row] = order["items"]
    return next(item for item in items if item["item_id"] == item_id)


def _lacking(order: Row, item_ids: list[str]) -> list[str]:
    """Those that are named more often than the order has them."""
    ordered = [item["item_id"] for item in order["items"]]
    return [one for one in item_ids if item_ids.count(one) > ordered.count(one)]


def _require_funds(method: Row, amount: float, what: str) -> None:
    if method["source"] == "gift_card":
        require(method["balance"] >= amount, f"insufficient gift card balance to pay for {what}")
