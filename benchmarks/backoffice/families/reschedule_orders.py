"""Move the orders promised for some local days, when Odoo stores their times in UTC."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from erp_harness import Draw, Problem

from ..company import TODAY, firms, references
from ..records import Data, basket, create, customer, find, listed, order

_ZONES = {
    "behind_utc": "America/Los_Angeles",
    "ahead_of_utc": "Pacific/Guam",
    "far_behind_utc": "Pacific/Honolulu",
    "clocks_change": "America/Chicago",
}
CASES = tuple(_ZONES)
_CLOCKS_GO_FORWARD = date(2026, 3, 8)


def _stored(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def problem(draw: Draw) -> Problem:
    (firm,), zone = firms(draw, 1), ZoneInfo(_ZONES[draw.case])
    last = TODAY + timedelta(draw.randint(8, 22))
    if draw.case == "clocks_change":
        last = _CLOCKS_GO_FORWARD - timedelta(draw.randint(2, 4))
    first, delay = last - timedelta(draw.randint(1, 3)), timedelta(draw.choice((7, 10, 14)))

    def at(day: date, hour: int) -> datetime:
        return datetime.combine(day, time(hour, draw.choice((0, 30))), zone)

    # In UTC one of the first two falls outside the days, and one of the next two inside.
    promised = {
        "early": at(first, 7),
        "late": at(last, 19),
        "before": at(first - timedelta(1), 20),
        "after": at(last + timedelta(1), 6),
        "quotation": at(first, 13),
    }
    numbers = dict(zip(promised, draw.shuffled(references(draw, "SO", 5)), strict=True))
    orders = {
        key: order("$customer", basket(draw, 1, 1, 4), name=numbers[key], commitment_date=moment)
        for key, moment in zip(promised, map(_stored, promised.values()), strict=True)
    }
    moved = {key: _stored(promised[key] + delay) for key in ("early", "late")}
    steps: list[Data] = []
    for key, moment in moved.items():
        known = {"state": "sale", "commitment_date": _stored(promised[key])}
        steps.append(find("sale.order", key, partner_id__name=firm, **known))
        steps.append({"write": f"${key}", "values": {"commitment_date": moment}})
    return Problem(
        role="service",
        difficulty="medium",
        statement=f"{firm} cannot take deliveries from {first} to {last} inclusive, by the clock "
        f"at their site ({zone}). Postpone the promised delivery date of each of their confirmed "
        f"orders that falls on those days by {delay.days} days, to the same time of day at their "
        "site.\n\nAnswer with the numbers of the orders that you moved, separated by commas.",
        setup=[
            create(draw, "res.partner", customer=customer(firm, tz=zone.key)),
            create(draw, "sale.order", **orders),
            {"confirm": ["$early", "$late", "$before", "$after"]},
        ],
        checks=[
            *({"record": f"${key}", "has": {"commitment_date": to}} for key, to in moved.items()),
            listed(numbers[key] for key in moved),
        ],
        # Odoo leaves the deliveries where they were, and a clerk may move them too.
        footprint={
            "allow": [
                {"record": f"${key}.picking_ids", "fields": ["scheduled_date"]} for key in moved
            ]
        },
        solutions=[[*steps, {"answer": ["$early.name", "$late.name"]}]],
    )
