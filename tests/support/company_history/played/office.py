"""What all stories share: the calendar, the clerks' accounts, and the list of work done."""

import heapq
import random
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import count

from odoo import SUPERUSER_ID, api

from .labels import MEANINGS

FIRST, EARLIER, LATER = date(2026, 1, 21), date(2026, 3, 31), date(2026, 6, 30)
_HOLIDAYS = {date(2026, 2, 16), date(2026, 5, 25), date(2026, 6, 19)}
_AMOUNTS = {"account.payment": "amount", "account.bank.statement.line": "amount"}


def working_day(day, later=0):
    """The first working day from `day` on, or the one so many `later`."""
    days = (day + timedelta(number) for number in count())
    working = (each for each in days if each.weekday() < 5 and each not in _HOLIDAYS)
    return next(each for number, each in enumerate(working) if number == later)


@dataclass
class Piece:
    kind: str
    record: object
    day: date
    by: str
    labels: list
    note: str = ""
    related: list = field(default_factory=list)
    printed: dict | None = None
    """The file's name, and the number, date and total that the document shows, attached or not."""

    def followed_by(self, other, label):
        self.labels.append(label)
        self.related.append(other.record)
        other.related.append(self.record)


class Office:
    def __init__(self, cursor, seed):
        self.random = random.Random(seed)
        self.root = self.env = api.Environment(cursor, SUPERUSER_ID, {})
        self.named, self.work, self.changes = {}, [], {}
        self.to_pay, self.to_collect = [], []
        self.now = datetime.combine(FIRST, time(), UTC)
        self._steps, self._order, self._numbers = [], count(), {}

    def __getitem__(self, name):
        """A record of the master data or of the fixture, as the present clerk sees it."""
        return (self.named.get(name) or self.root.ref(f"fixture.{name}")).with_env(self.env)

    @property
    def today(self):
        return self.now.date()

    def start(self, story, day, hour=None):
        minutes = self.random.randrange(9 * 60, 16 * 60) if hour is None else hour * 60
        moment = datetime.combine(working_day(day), time(), UTC) + timedelta(minutes=minutes)
        moment = max(moment, self.now + timedelta(minutes=5))
        heapq.heappush(self._steps, (moment, next(self._order), story))

    def moments_until(self, end):
        while self._steps and self._steps[0][0] <= end:
            yield self._steps[0][0]

    def take_step(self):
        self.now, _, story = heapq.heappop(self._steps)
        wait = next(story, None)
        self.save()
        self.root.invalidate_all()
        if wait is not None:
            self.start(story, working_day(self.today, wait))

    def save(self):
        """End a request, as a click does. Odoo tracks no change to a record that is still new."""
        self.root.cr.commit()

    def log_in(self, clerk):
        """Work on with this clerk's rights. Returns the environment."""
        self.save()
        user = self.named.get(clerk) or self.root.ref("base.user_admin")
        self.env = self.root(user=user.id, context={"lang": "en_US", "tz": "UTC"}, su=False)
        self.env.transaction.default_env = self.env
        return self.env

    def next_number(self, series):
        """A partner's next document number. It has other customers, so some are left out."""
        last = self._numbers.get(series) or self.random.randrange(1000, 8000)
        self._numbers[series] = last + self.random.randrange(3, 60)
        return self._numbers[series]

    def upload(self, name, content, record=None):
        owner = {"res_model": record._name, "res_id": record.id} if record else {}
        return self.env["ir.attachment"].create({"name": name, "raw": content, **owner})

    def attach(self, record, name, content):
        """Attach a file to a note in the record's chatter."""
        self.write_note(record, "", attachment_ids=self.upload(name, content, record).ids)

    def write_note(self, record, body, **values):
        values = {"message_type": "comment", "subtype_xmlid": "mail.mt_note"} | values
        record.with_env(self.env).message_post(body=body, **values)

    def open_dialog(self, model, records, **values):
        context = {"active_model": records._name, "active_ids": records.ids}
        return self.env[model].with_context(**context, active_id=records.ids[0]).create(values)

    def did(self, kind, record, *labels, **details):
        """Note a piece of work. Only those after the earlier backup are part of the truth."""
        labels = [*labels, *self.changes.get(record.partner_id.id, ())]
        piece = Piece(kind, record, self.today, self.env.user.login, labels, **details)
        if self.today > EARLIER:
            self.work.append(piece)
        return piece

    def note_precedents(self):
        billed = [("move_type", "=", "in_invoice"), ("parent_state", "=", "posted")]
        lines = self.root["account.move.line"].search(billed)
        self._precedents = {(line.partner_id.id, line.account_id.id) for line in lines}
        self.save()

    def describe(self, piece):
        """A piece of work as the later backup holds it. `amount` is in `currency`, with tax."""
        record = piece.record.with_env(self.root)
        # A bank line or a manual entry may name its partner only on its items.
        partner = record.partner_id or record.line_ids.partner_id
        money = record._name != "stock.picking"
        labels = sorted({*piece.labels, *self._evident_labels(piece.kind, record)}) or ["ordinary"]
        assert set(labels) <= set(MEANINGS), labels
        return {
            "kind": piece.kind,
            "model": record._name,
            "id": record.id,
            "number": record.name,
            "day": piece.day,
            "by": piece.by,
            "partner": partner.name or None,
            "partner_id": partner.id or None,
            "amount": round(record[_AMOUNTS.get(record._name, "amount_total")], 2)
            if money
            else None,
            "currency": record.currency_id.name if money else None,
            "labels": labels,
            "note": piece.note,
            "printed": piece.printed,
            "related": [{"model": each._name, "id": each.id} for each in piece.related],
        }

    def _evident_labels(self, kind, record):
        def new(records):
            return any(each.create_date.date() > EARLIER for each in records)

        currency = record.currency_id.name if "currency_id" in record else "USD"
        found = {
            "begun before": not new(record),
            "new partner": new(record.partner_id),
            "foreign currency": currency != "USD",
        }
        for lines in ("order_line", "invoice_line_ids", "move_ids"):
            if lines in record:
                found["new product"] = new(record[lines].product_id)
        if kind == "payment":
            # Odoo takes the discount unasked, also for one bill of a grouped payment.
            gain = record.company_id.account_journal_early_pay_discount_gain_account_id
            loss = record.company_id.account_journal_early_pay_discount_loss_account_id
            found["early discount"] = record.move_id.line_ids.account_id & (gain | loss)
        if kind == "bill":
            accounts = record.invoice_line_ids.filtered(lambda line: not line.product_id).account_id
            pairs = {(record.partner_id.id, account.id) for account in accounts}
            found["account has no precedent"] = not pairs <= self._precedents
            found["new account"] = new(accounts)
        return [label for label, applies in found.items() if applies]
