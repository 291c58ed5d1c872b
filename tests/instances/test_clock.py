from datetime import UTC, date, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from erp_harness.instances.postgres.clock import BUSINESS_DATE, Clock, business_hours


@given(st.dates(date(2020, 1, 1), date(2035, 1, 1)), st.timezone_keys(allow_prefix=False))
def test_business_hours_lie_on_the_date_both_in_utc_and_in_the_company(today, timezone):
    opens, closes = business_hours(today, timezone)
    populated = opens - timedelta(hours=1)
    zones = (UTC, ZoneInfo(timezone))
    assert {at.astimezone(zone).date() for at in (populated, closes) for zone in zones} == {today}
    assert closes - opens >= timedelta(hours=6)


def test_a_clock_expires_before_the_date_changes():
    opens, closes = business_hours(BUSINESS_DATE, "America/New_York")
    assert not Clock.showing(opens, closes).ends_within(hours=1)
    assert Clock.showing(closes - timedelta(minutes=30), closes).ends_within(hours=1)
