"""Plays a fixture's steps, moves the clock through its past, and tells how far it has come."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial

from erp_harness.core.agent import Observation, Wait
from erp_harness.core.calls import CallError, Reply, Send
from erp_harness.core.reader import Record
from erp_harness.erps.odoo.problems.fixture import SETS_THE_DAY, Fixture
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.server.managed import ManagedServer, postgres_errors
from erp_harness.instances.postgres.clock import BUSINESS_DATE
from erp_harness.instances.postgres.clock_row import place_clock
from erp_harness.instances.working_days import CannotWait, PastTheLastDay, WorkingDays
from erp_harness.problems.playing import StepFailed, play
from erp_harness.problems.problem import Step
from erp_harness.problems.steps import FIXTURE_MODULE


@dataclass
class FixturePlayer:
    fixture: Fixture
    steps: Sequence[Step]
    _at: int = 0
    _began: float = 0
    _past: tuple[WorkingDays, datetime] | None = None
    """While a past is played, its days and the moment at which the last wait ended."""

    async def play(self, server: ManagedServer, send: Send, named: Mapping[str, Record]) -> None:
        """Play the steps. If one fails, say where it was written, and on which day it failed."""
        self._began = time.monotonic()
        try:
            await play(
                self._counted(),
                send,
                ODOO_VERBS,
                today=BUSINESS_DATE,
                wait=partial(self._wait, server),
                records=named,
                external_ids=FIXTURE_MODULE,
            )
        except StepFailed as error:
            place = self._at < len(self.steps) and self.fixture.place_of(self.steps[self._at])
            cause = re.sub(r"^step \d+", place, str(error)) if place else str(error)
            raise StepFailed(f"on {self._today}, {cause}" if self._past else cause) from error

    def progress(self) -> str:
        if not self._at:
            return ""
        left = (time.monotonic() - self._began) / self._at * (len(self.steps) - self._at)
        day = f", on {self._today}" if self._past else ""
        duration = f"{left / 60:.0f} min" if left > 90 else f"{left:.0f} s"
        return f"step {self._at:,} of {len(self.steps):,}{day}, about {duration} left"

    @property
    def _today(self) -> date:
        return self._past[1].date() if self._past else BUSINESS_DATE

    def _counted(self) -> Iterator[Step]:
        for step in self.steps:
            yield step
            self._at += 1

    async def _wait(self, server: ManagedServer, wait: Wait) -> Observation:
        if self._past and str(wait.until) == str(self._today):
            return Observation(Reply({"today": str(self._today)}))
        try:
            self._past = self._after(wait)
        except CannotWait as refusal:
            return Observation(Reply(error=CallError(kind="user", message=str(refusal))))
        with postgres_errors("to set the clock"):
            async with server.cluster.connect(server.database) as connection:
                await place_clock(connection, self._past[1] if self._past else None)
        return Observation(Reply({"today": str(self._today)}))

    def _after(self, wait: Wait) -> tuple[WorkingDays, datetime] | None:
        if self.steps[self._at].get("as") == SETS_THE_DAY:
            first = date.fromisoformat(str(wait.until))
            days = WorkingDays(first, (BUSINESS_DATE - first).days, self.fixture.timezone)
            return (days, days.opening(1)) if days.count else None
        if self._past is None:
            raise CannotWait('Give the fixture a "start", the day on which its steps begin.')
        days, now = self._past
        try:
            return days, days.end_of_wait(wait, now)
        except PastTheLastDay:
            raise CannotWait(f"The past must end before {BUSINESS_DATE}.") from None
