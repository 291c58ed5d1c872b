"""When a wait ends, and which waits are refused."""

from datetime import UTC, date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness import Wait
from erp_harness.instances.working_days import CannotWait, WorkingDays

DAYS = WorkingDays(date(2026, 1, 20), 3, "America/New_York")
ZONES = ["UTC", "Europe/Berlin", "America/Los_Angeles", "Pacific/Auckland", "Asia/Kolkata"]


@pytest.mark.parametrize(
    ("now", "wait", "end"),
    [
        ("09:00", Wait(), "2026-01-21 09:00"),
        ("09:00", Wait(hours=1.5, minutes=5), "2026-01-20 10:35"),
        ("14:00", Wait(days=2), "2026-01-22 14:00"),
        ("09:00", Wait(until="9:30"), "2026-01-20 09:30"),
        ("09:00", Wait(until="2026-01-22"), "2026-01-22 09:00"),
        ("09:00", Wait(until=date(2026, 1, 21)), "2026-01-21 09:00"),
        ("09:00", Wait(until=datetime.fromisoformat("2026-01-21 11:00")), "2026-01-21 11:00"),
        ("09:00", Wait(until="2026-01-21T11:00"), "2026-01-21 11:00"),
        ("09:00", Wait(until="2026-01-21 03:00"), "2026-01-21 09:00"),
        ("09:00", Wait(until="22:00"), "2026-01-20 18:00"),
        ("18:00", Wait(hours=1), "2026-01-21 09:00"),
    ],
)
def test_a_wait_ends_within_working_hours(now, wait, end):
    ended = DAYS.end_of_wait(wait, DAYS.at(1, time.fromisoformat(now)))
    assert f"{ended:%Y-%m-%d %H:%M}" == end


@pytest.mark.parametrize(
    ("wait", "why"),
    [
        (Wait(days=3), "The work ends on Thursday, 2026-01-22 18:00"),
        (Wait(days=1e308, hours=1e308), "The work ends"),
        (Wait(days=10**400), "The work ends"),
        (Wait(until="9999-12-31 23:59"), "The work ends"),
        (Wait(until="0001-01-01"), "already"),
        (Wait(until="08:00"), "It is Tuesday, 2026-01-20 09:00 already"),
        (Wait(days=-1), "not negative"),
        (Wait(hours=float("nan")), "must be numbers"),
        (Wait(days="1"), "must be numbers"),
        (Wait(days=1, until="12:00"), "either"),
        *((Wait(until=text), "Write until as") for text in ("", "tomorrow", "2026-02-30", "25:00")),
        (Wait(until="2026-01-21T10:00:00Z"), "in the company's time zone"),
    ],
)
def test_a_wait_that_cannot_be_had_is_refused_with_the_reason(wait, why):
    with pytest.raises(CannotWait, match=why):
        DAYS.end_of_wait(wait, DAYS.opening(1))


@given(
    st.dates(date(2026, 1, 1), date(2026, 12, 31)),
    st.sampled_from(ZONES),
    st.lists(st.integers(0, 3000), max_size=12),
)
def test_time_only_goes_forward_and_the_date_is_the_same_in_utc(first, zone, lengths):
    days = WorkingDays(first, 30, zone)
    now = days.opening(1)
    for minutes in lengths:
        earlier, now = now, days.end_of_wait(Wait(minutes=minutes), now)
        assert earlier < now
        assert now.date() == now.astimezone(UTC).date()
