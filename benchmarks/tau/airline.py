"""The airline's tools. docs/benchmarks/tau.md lists the oddities that they keep on purpose."""

from collections.abc import Mapping
from datetime import date
from typing import Any, ClassVar

from .domain import (
    Domain,
    Refused,
    Row,
    Schema,
    field,
    list_of,
    reading_tool,
    record,
    require,
    text,
    tool,
)

BAG_FEE = 50
INSURANCE_FEE = 30
NOW = "2024-05-15T15:00:00"
RESERVATION_IDS = ("HATHAT", "HATHAU", "HATHAV")
CERTIFICATE_IDS = ("certificate_3221322", "certificate_3221323", "certificate_3221324")
AIRPORTS = {
    "SFO": "San Francisco",
    "JFK": "New York",
    "LAX": "Los Angeles",
    "ORD": "Chicago",
    "DFW": "Dallas",
    "DEN": "Denver",
    "SEA": "Seattle",
    "ATL": "Atlanta",
    "MIA": "Miami",
    "BOS": "Boston",
    "PHX": "Phoenix",
    "IAH": "Houston",
    "LAS": "Las Vegas",
    "MCO": "Orlando",
    "EWR": "Newark",
    "CLT": "Charlotte",
    "MSP": "Minneapolis",
    "DTW": "Detroit",
    "PHL": "Philadelphia",
    "LGA": "LaGuardia",
}

_DAY = text("The day of departure, as YYYY-MM-DD.")
_PAYMENT_ID = text("The id of a payment method in the user's profile, like gift_card_1234567.")


class Airline(Domain):
    today = date.fromisoformat(NOW[:10])
    files: ClassVar[Mapping[str, str]] = {
        "flight": "flights.json",
        "reservation": "reservations.json",
        "user": "users.json",
    }
    parameters: ClassVar[Mapping[str, Schema]] = {
        **Domain.parameters,
        "user_id": text("The user's id, like jane_roe_1234."),
        "reservation_id": text("The reservation's six-character id, like AB12CD."),
        "origin": text("The IATA code of the airport where the trip starts, like BOS."),
        "destination": text("The IATA code of the airport that the trip goes to, like DEN."),
        "date": _DAY,
        "flight_type": text("Whether the trip returns.", "one_way", "round_trip"),
        "cabin": text("The cabin on every flight.", "basic_economy", "economy", "business"),
        "flights": list_of(
            "Every flight of the whole trip, in order, including any that does not change.",
            record(flight_number=text("Like HAT123."), date=_DAY),
        ),
        "passengers": list_of(
            "Everyone who travels.",
            record(
                first_name=text("Given name."),
                last_name=text("Family name."),
                dob=text("Date of birth, as YYYY-MM-DD."),
            ),
        ),
        "payment_methods": list_of(
            "How the price is split.",
            record(payment_id=_PAYMENT_ID, amount=field("number", "Dollars paid this way.")),
        ),
        "payment_id": _PAYMENT_ID,
        "total_baggages": field("integer", "All the checked bags on the reservation."),
        "nonfree_baggages": field("integer", "How many of those bags are paid for."),
        "insurance": text("Whether travel insurance is bought.", "yes", "no"),
        "amount": field("number", "The certificate's value in dollars."),
    }

    @reading_tool
    def list_all_airports(self) -> Mapping[str, str]:
        """List every airport's code and city."""
        return AIRPORTS

    @reading_tool
    def get_reservation_details(self, reservation_id: str) -> Row:
        """Read a reservation."""
        return self.fetch("reservation", reservation_id, "user not found")

    @reading_tool
    def search_direct_flight(self, origin: str, destination: str, date: str) -> list[Row]:
        """Find the nonstop flights between two airports on a day, with seats and prices."""
        return [
            _offer(flight, date)
            for flight in self._flights("origin", origin)
            if flight["destination"] == destination and _is_open(flight, date)
        ]

    @reading_tool
    def search_onestop_flight(self, origin: str, destination: str, date: str) -> list[list[Row]]:
        """Find pairs of connecting flights between two airports on a day, with seats and prices."""
        arriving, pairs = self._flights("destination", destination), []
        for first in self._flights("origin", origin):
            lands = first["scheduled_arrival_time_est"]
            onward = f"2024-05-{int(date[-2:]) + 1}" if "+1" in lands else date
            pairs += [
                # After a night flight, the second leg still shows the first day's seats and prices.
                [_offer(first, date) | {"date": date}, _offer(second, date) | {"date": onward}]
                for second in arriving
                if second["origin"] == first["destination"]
                and lands <= second["scheduled_departure_time_est"]
                and _is_open(first, date)
                and _is_open(second, onward)
            ]
        return pairs

    @tool
    def book_reservation(
        self,
        user_id: str,
        origin: str,
        destination: str,
        flight_type: str,
        cabin: str,
        flights: list[Row],
        passengers: list[Row],
        payment_methods: list[Row],
        total_baggages: int,
        nonfree_baggages: int,
        insurance: str,
    ) -> Row:
        """Make a new reservation and take its payment."""
        user = self.fetch("user", user_id)
        legs = [leg | self._fare(leg, cabin, len(passengers)) for leg in flights]
        each = sum(leg["price"] for leg in legs) + (INSURANCE_FEE if insurance == "yes" else 0)
        price = each * len(passengers) + BAG_FEE * nonfree_baggages
        _take_payments(user["payment_methods"], payment_methods, price)
        free = (name for name in RESERVATION_IDS if f"reservation:{name}" not in self.entities)
        reservation_id = next(free, RESERVATION_IDS[-1])
        user["reservations"].append(reservation_id)
        self.entities[f"reservation:{reservation_id}"] = reservation = {
            "reservation_id": reservation_id,
            "user_id": user_id,
            "origin": origin,
            "destination": destination,
            "flight_type": flight_type,
            "cabin": cabin,
            "flights": legs,
            "passengers": passengers,
            "payment_history": payment_methods,
            "created_at": NOW,
            "total_baggages": total_baggages,
            "nonfree_baggages": nonfree_baggages,
            "insurance": insurance,
        }
        return reservation

    @tool
    def cancel_reservation(self, reservation_id: str) -> Row:
        """Cancel a reservation, all its flights together."""
        reservation = self.fetch("reservation", reservation_id)
        reservation["payment_history"] += [
            {"payment_id": payment["payment_id"], "amount": -payment["amount"]}
            for payment in reservation["payment_history"]
        ]
        reservation["status"] = "cancelled"
        return reservation

    @tool
    def update_reservation_flights(
        self, reservation_id: str, cabin: str, flights: list[Row], payment_id: str
    ) -> Row:
        """Replace a reservation's flights or their cabin, and charge or refund the difference."""
        reservation = self.fetch("reservation", reservation_id)
        held = reservation["flights"] if cabin == reservation["cabin"] else []
        seats = len(reservation["passengers"])
        legs = [leg | (_held_fare(leg, held) or self._fare(leg, cabin, seats)) for leg in flights]
        difference = sum(leg["price"] for leg in legs) - sum(
            leg["price"] for leg in reservation["flights"]
        )
        self._charge(reservation, payment_id, difference * seats)
        reservation["flights"] = legs
        return reservation

    @tool
    def update_reservation_baggages(
        self, reservation_id: str, total_baggages: int, nonfree_baggages: int, payment_id: str
    ) -> Row:
        """Set a reservation's checked bags, and charge for the paid ones that are added."""
        reservation = self.fetch("reservation", reservation_id)
        added = max(0, nonfree_baggages - reservation["nonfree_baggages"])
        self._charge(reservation, payment_id, BAG_FEE * added)
        reservation.update(total_baggages=total_baggages, nonfree_baggages=nonfree_baggages)
        return reservation

    @tool
    def update_reservation_passengers(self, reservation_id: str, passengers: list[Row]) -> Row:
        """Replace the details of a reservation's passengers."""
        reservation = self.fetch("reservation", reservation_id)
        seats = len(reservation["passengers"])
        require(len(passengers) == seats, "number of passengers does not match")
        reservation["passengers"] = passengers
        return reservation

    @tool
    def send_certificate(self, user_id: str, amount: float) -> str:
        """Give a user a travel certificate. Use it with care."""
        wallet = self.fetch("user", user_id)["payment_methods"]
        for name in CERTIFICATE_IDS:
            if name not in wallet:
                wallet[name] = {"source": "certificate", "amount": amount, "id": name}
                return f"Certificate {name} added to user {user_id} with amount {amount}."
        raise Refused("no more certificates can be sent to this user")

    def _flights(self, end: str, airport: str) -> list[Mapping[str, Any]]:
        return [flight for _, flight in self.scan("flight") if flight[end] == airport]

    def _fare(self, leg: Row, cabin: str, seats: int) -> Row:
        number = leg["flight_number"]
        flight = self.fetch("flight", number, f"flight {number} not found")
        day = flight["dates"].get(leg["date"])
        require(day, f"flight {number} not found on date {leg['date']}")
        require(
            day["status"] == "available", f"flight {number} not available on date {leg['date']}"
        )
        require(day["available_seats"][cabin] >= seats, f"not enough seats on flight {number}")
        return _terms({**flight, "price": day["prices"][cabin]})

    def _charge(self, reservation: Row, payment_id: str, amount: float) -> None:
        method = self.fetch("user", reservation["user_id"])["payment_methods"].get(payment_id)
        require(method, "payment method not found")
        require(
            method["source"] != "certificate", "certificate cannot be used to update reservation"
        )
        if method["source"] == "gift_card":
            require(method["amount"] >= amount, "gift card balance is not enough")
            method["amount"] -= amount
        if amount:
            reservation["payment_history"].append({"payment_id": payment_id, "amount": amount})


def _is_open(flight: Mapping[str, Any], day: str) -> bool:
    return day in flight["dates"] and flight["dates"][day]["status"] == "available"


def _offer(flight: Mapping[str, Any], day: str) -> Row:
    timetable = {name: value for name, value in flight.items() if name != "dates"}
    return {**timetable, **flight["dates"][day]}


def _terms(leg: Row) -> Row:
    return {name: leg[name] for name in ("price", "origin", "destination")}


def _held_fare(leg: Row, held: list[Row]) -> Row | None:
    """A flight that stays on a reservation keeps the price that was paid for it."""
    for old in held:
        if old["flight_number"] == leg["flight_number"] and old["date"] == leg["date"]:
            return _terms(old)
    return None


def _take_payments(wallet: dict[str, Row], payments: list[Row], price: float) -> None:
    for payment in payments:
        name, amount = payment["payment_id"], payment["amount"]
        require(name in wallet, f"payment method {name} not found")
        if wallet[name]["source"] in ("gift_card", "certificate"):
            require(
                wallet[name]["amount"] >= amount, f"not enough balance in payment method {name}"
            )
    paid = sum(payment["amount"] for payment in payments)
    require(
        paid == price, f"payment amount does not add up, total price is {price}, but paid {paid}"
    )
    for payment in payments:
        method = wallet[payment["payment_id"]]
        if method["source"] == "certificate":
            del wallet[payment["payment_id"]]
        elif method["source"] == "gift_card":
            method["amount"] -= payment["amount"]
