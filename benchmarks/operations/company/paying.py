"""The ways in which a customer pays. Each writes its letters, and a bank line with its truth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from .advices import advice_file
from .claims import Advice, Agreement, Claim, NewSender, Pointer, PointerKind, Swap, Waiver
from .customers import AGENTS
from .days import LAST_DAY, Unfit, later, money, seen_from, some_day
from .describing import describe
from .instructions import PRIORITY, REFERENCES, dispute_of
from .letters import Pen
from .people import CONTACT, CREDIT_MANAGER
from .records import (
    ADVANCES,
    BANK_FEES,
    DISCOUNTS,
    WRITE_OFFS,
    BankLine,
    Books,
    Channel,
    CustomerBooks,
    Document,
    File,
    Part,
    Payment,
    Sender,
    originator,
    serial,
)

_QUOTES = ("{number}", "INV{year}-{count}", "INV {year} {count}", "{order}")
_AS_WE_SAY = {"our": "their", "your": "our", "you": "we"}


@dataclass(frozen=True)
class Paying:
    """One customer's payment on one day. The public methods are its variants."""

    pen: Pen[CustomerBooks]
    office: Books
    day: date

    def quoting(self) -> None:
        """The bank's text names the invoices."""
        invoices = self._some_invoices()
        self._receive(self._owed(invoices), quoted=invoices)

    def advised(self) -> None:
        """An advice lists the invoices, in a letter or a file."""
        invoices = self._some_invoices()
        counts = self._list(invoices, invoices)
        self._receive(self._owed(invoices), advised=invoices if counts else None)

    def netted(self) -> None:
        """The bank's text names an invoice, and only the advice tells of a credit note."""
        invoice, documents = self._invoice(), self.pen.books.documents.values()
        notes = [d for d in documents if self._left[d.number] < 0 and d.day < later(self.day, -4)]
        if not (notes := [each for each in notes if each.partner == invoice.partner]):
            raise Unfit
        both = [invoice, self.pen.draw.choice(notes)]
        counts = self._advise(both)
        self._receive(self._owed(both), quoted=[invoice], advised=both if counts else None)

    def redirected(self) -> None:
        """The bank line fits one invoice exactly, and the advice describes another."""
        seeming, meant = self._pair()
        quoted = [seeming] * (self.pen.draw.random() < 0.7)
        counts = self._advise([meant])
        self._receive(self._owed([seeming]), quoted=quoted, advised=[meant] if counts else None)

    def corrected(self) -> None:
        """An advice lists the invoices by number, and a later letter replaces one of them."""
        seeming, meant = self._pair()
        others = self._others(seeming, meant) if meant in self._twins(seeming) else []
        written = later(self.day, -self.pen.draw.randint(1, 3))
        self._list([seeming, *others], [seeming, *others], written)
        day = later(written, self.pen.draw.randint(1, 6))
        old, old_words = describe(self.pen, seeming, day, self._kinds())
        new, new_words = describe(self.pen, meant, day)
        payment, words = self._payment(day)
        gist = self.pen.say.sentence("swap", payment=words, old=old_words, new=new_words)
        named = meant if self._tell(day, gist, Swap(payment, old, new)) else seeming
        self._receive(self._owed([seeming, *others]), advised=[named, *others])

    def annotated(self) -> None:
        """An advice's table lists one invoice, and a note in the same file replaces it."""
        seeming, meant = self._pair()
        others = self._others(seeming, meant) if meant in self._twins(seeming) else []
        counts = self._list([seeming, *others], [meant, *others])
        self._receive(self._owed([seeming, *others]), advised=[meant, *others] if counts else None)

    def silent(self) -> None:
        """Nothing names an invoice. The amount is often exactly that of one."""
        draw, invoices = self.pen.draw, self._open
        if not invoices:
            raise Unfit
        disputed = [each for each in invoices if self._was_disputed(each)]
        amount = self._owed([draw.choice([*invoices, *disputed * 2])])
        if draw.random() < 0.3:
            amount = self._owed(invoices[:2]) * draw.randint(60, 95) // 1_000_000 * 10_000
        self._receive(amount)

    def less_charges(self) -> None:
        """Banks have taken something from a wire."""
        invoice, short = self._invoice(), self.pen.draw.randrange(1200, 4500, 50)
        cap = self.pen.books.agreed("charges", self.day)
        self._short(invoice, short, BANK_FEES if cap and short <= cap[0] else None, "WIRE IN")

    def less_discount(self) -> None:
        """The customer takes a discount, which it may or may not be due."""
        books = self.pen.books
        papers = [each.claim for each in books.letters if isinstance(each.claim, Agreement)]
        offers = [t.value for p in papers for t in p.terms if t.topic == "discount" and t.value]
        recent = [each for each in self._payable if (self.day - each.day).days < 55]
        if not (offers and recent):
            raise Unfit
        invoice, percent = self.pen.draw.choice(recent), offers[-1][0]
        granted = books.agreed("discount", self.day)
        is_due = granted and granted[0] == percent and (self.day - invoice.day).days <= granted[1]
        self._short(invoice, (invoice.total * percent + 50) // 100, DISCOUNTS if is_due else None)

    def less_waiver(self) -> None:
        """The customer keeps something back, and a colleague has said that it may."""
        pen, invoice = self.pen, self._invoice()
        short = pen.draw.randrange(5000, 24_000, 100)
        limit = (short // 2500 + pen.draw.choice((0, 1, 1, 1, 2, 3))) * 2500
        about = pen.draw.choice([invoice] * 4 + self._twins(invoice))
        day = later(self.day, pen.draw.randint(-9, 1))
        pointer, words = describe(pen, about, day)
        words = re.sub(r"\b(our|your|you)\b", lambda word: _AS_WE_SAY[word[0]], words)
        gist = pen.say.sentence("waiver", invoice=words, amount=money(limit))
        post = self.office.posts[CREDIT_MANAGER]
        _, switches = pen.instruct(post, day, gist, Waiver(replace(pointer, words=words), limit))
        is_waived = switches[-1][1] and about == invoice and short <= limit
        self._short(invoice, short, WRITE_OFFS if is_waived else None)

    def twice(self) -> None:
        """An invoice is paid again, while another of the same amount is open."""
        documents = self.pen.books.documents.values()
        paid = [d for d in documents if not self._left[d.number] and self._twins(d)]
        if not paid:
            raise Unfit
        self._receive(paid[-1].total, quoted=paid[-1:])

    def advance(self) -> None:
        """Money for goods that have yet to be invoiced, in the amount of an open invoice."""
        invoice, day = self._invoice(), self._day_of_advice()
        payment, words = self._payment(day)
        gist = self.pen.say.sentence("advance", payment=words, goods=invoice.goods[0])
        counts = self._tell(day, gist, Advice(payment, ()))
        self._receive(self._owed([invoice]), advised=[] if counts else None)

    def by_check(self) -> None:
        invoice = self._invoice()
        self._receive(self._owed([invoice]), quoted=[invoice], channel="CHECK DEPOSIT")

    def returned(self) -> None:
        """The bank takes back the customer's latest check."""
        lines = self.pen.books.lines
        check = lines[-1] if lines else None
        if not check or check.channel != "CHECK DEPOSIT" or later(check.day, 12) < self.day:
            raise Unfit
        part = check.parts[0]
        if len(check.parts) > 1 or part.kind != "document" or self._left[part.target]:
            raise Unfit
        back = (replace(part, amount=-part.amount),)
        lines.append(
            BankLine(self.day, -check.amount, "RETURNED CHECK", check.reference, parts=back)
        )

    def registered(self) -> None:
        """A clerk has registered the check already, and an invoice of its amount is still open."""
        invoice, books = self._pair()[0], self.pen.books
        received = later(self.day, -self.pen.draw.randint(1, 2))
        if books.customer.currency != "USD" or self._left[invoice.number] != invoice.total:
            raise Unfit
        payment = Payment(self._reference, received, invoice)
        books.payments.append(payment)
        parts = (Part("payment", payment.memo, invoice.total),)
        line = BankLine(self.day, invoice.total, "CHECK DEPOSIT", payment.check, parts=parts)
        books.lines.append(replace(line, name=books.customer.name))

    def through_new_agent(self) -> None:
        """An unknown ID sends an open invoice's amount. A notice may say whose it is."""
        pen, amount = self.pen, self._owed([self._invoice()])
        number = 2000 + pen.books.customer.number * 500 + self.day.toordinal() % 500
        sender, is_theirs = Sender(pen.draw.choice(AGENTS), originator(number)), False
        if pen.books.customer.currency != "USD":
            raise Unfit
        if pen.draw.random() < 0.75:
            grouped = f"{sender.id[:4]} {sender.id[4:]}"
            gist = pen.say.sentence("new_sender", firm=sender.name, id=grouped)
            day = some_day(pen.draw, pen.first, later(self.day, -1))
            is_theirs = self._tell(day, gist, NewSender(sender.id))
        line = BankLine(self.day, amount, "ACH CREDIT", self._reference, sender.name, sender.id)
        parts = self._truth(amount, None) if is_theirs else ()
        pen.books.lines.append(replace(line, parts=parts))

    def announced(self) -> None:
        """An advice for a payment that will come only after the statement."""
        coming = replace(self, day=later(self.pen.last, self.pen.draw.randint(1, 4)))
        coming._advise([self._invoice()], self.day)

    @cached_property
    def _left(self) -> dict[str, int]:
        return self.pen.books.open_amounts()

    @cached_property
    def _open(self) -> list[Document]:
        documents = self.pen.books.documents.values()
        return [each for each in documents if self._left[each.number] > 0 and each.day <= self.day]

    @cached_property
    def _payable(self) -> list[Document]:
        """What the customer might pay by name. The past leaves late disputes to the problems."""
        books, is_late = self.pen.books, date(2025, 9, 1) <= self.day <= LAST_DAY
        return [
            each
            for each in self._open
            if later(each.day, 5) <= self.day
            and not books.agreed(dispute_of(each.number), self.day)
            and not (is_late and each.day.month >= 8 and self._was_disputed(each))
        ]

    @property
    def _reference(self) -> str:
        return serial(self.pen.books.customer.number, self.day)

    def _was_disputed(self, invoice: Document) -> bool:
        return any(a.topic == dispute_of(invoice.number) for a in self.pen.books.arrangements)

    def _owed(self, documents: Sequence[Document]) -> int:
        return sum(self._left[each.number] for each in documents)

    def _invoice(self) -> Document:
        if not self._payable:
            raise Unfit
        return self.pen.draw.choice(self._payable[: 1 if self.day <= LAST_DAY else None])

    def _some_invoices(self) -> list[Document]:
        invoice = self._invoice()
        return [invoice, *self._others(invoice, *self._twins(invoice))]

    def _others(self, *taken: Document) -> list[Document]:
        others = [each for each in self._payable if each not in taken]
        return others[: self.pen.draw.random() < 0.3]

    def _twins(self, invoice: Document) -> list[Document]:
        return [d for d in self._payable if d != invoice and self._left[d.number] == invoice.total]

    def _pair(self) -> tuple[Document, Document]:
        """An invoice, and another that could take its money: one of the same amount if possible."""
        with_twin = [each for each in self._payable if self._twins(each)]
        seeming = self.pen.draw.choice(with_twin) if with_twin else self._invoice()
        larger = [d for d in self._payable if self._left[d.number] > self._left[seeming.number]]
        if not (others := self._twins(seeming) or larger):
            raise Unfit
        return seeming, self.pen.draw.choice(others)

    def _kinds(self) -> tuple[PointerKind, ...]:
        return ("number",) if self.pen.draw.random() < 0.3 else self.pen.style.pointers

    def _payment(self, written: date | None = None) -> tuple[date | str, str]:
        """How a letter refers to this payment. Given the letter's day, perhaps with no date."""
        say, chance = self.pen.say, self.pen.draw.random()
        if chance < 0.15:
            return self._reference, say("payment_by_reference", reference=self._reference)
        if written and chance < 0.55 and (when := seen_from(written, self.day)):
            return self.day, say("payment_nearby", when=when)
        return self.day, say("payment_by_day", day=self.day)

    def _day_of_advice(self) -> date:
        return later(self.day, self.pen.draw.choice((-4, -3, -2, -2, -1, -1, 1, 2)))

    def _tell(
        self, day: date, gist: str, claim: Claim, file: File | None = None, text: str | None = None
    ) -> bool:
        """Send a letter that somebody may confirm or withdraw. Return whether it stands."""
        post = self.pen.books.posts[CONTACT]
        return self.pen.instruct(post, day, gist, claim, file=file, text=text)[1][-1][1]

    def _advise(self, documents: Sequence[Document], day: date | None = None) -> bool:
        """Describe an invoice, and perhaps a credit note, in a letter."""
        day = day or self._day_of_advice()
        pointers, words = zip(*(describe(self.pen, each, day) for each in documents), strict=True)
        payment, about = self._payment(day)
        purpose = "advice_netted" if documents[-1].total < 0 else "advice"
        gist = self.pen.say.sentence(purpose, payment=about, invoices=words[0], credit=words[-1])
        return self._tell(day, gist, Advice(payment, pointers))

    def _list(
        self, listed: Sequence[Document], meant: Sequence[Document], day: date | None = None
    ) -> bool:
        """List invoices by number. A note replaces the first if another is meant.

        Given a day, the accounts contact writes it, and it stands.
        """
        pen, is_certain = self.pen, day is not None
        day, (payment, about) = day or self._day_of_advice(), self._payment()
        pointers, note = [Pointer("number", each.number) for each in listed], ""
        if meant[0] != listed[0]:
            pointers[0], words = describe(pen, meant[0], day)
            note = pen.say.sentence("row_replaced", old=listed[0].number, new=words)
        numbers = " and ".join(each.number for each in listed)
        gist, file, text = pen.say.sentence("advice", payment=about, invoices=numbers), None, None
        if note or pen.draw.random() < 0.5:
            rows = [(each.number, self._left[each.number]) for each in listed]
            file = advice_file(pen.say, pen.books.customer.name_on(day), about, rows, note)
            gist = f"[An advice for {about}, which lists {numbers}.] {note}".strip()
            text = pen.say.sentence("advice_enclosed")
        claim = Advice(payment, tuple(pointers))
        if not is_certain and pen.draw.random() < 0.4:
            return self._tell(day, gist, claim, file, text)
        pen.write(day, pen.author(pen.books.posts[CONTACT], day, True), gist, claim, file, text)
        return True

    def _short(
        self, invoice: Document, short: int, account: str | None, channel: Channel = "ACH CREDIT"
    ) -> None:
        books, owed = self.pen.books, self._left[invoice.number]
        if books.agreed("strict", self.day) or books.agreed(REFERENCES, self.day):
            account = None
        self._receive(owed - short, quoted=[invoice], channel=channel)
        if account:
            parts = (Part("document", invoice.number, owed), Part("account", account, -short))
            books.lines[-1] = replace(books.lines[-1], parts=parts)

    def _receive(
        self,
        amount: int,
        quoted: Sequence[Document] = (),
        advised: Sequence[Document] | None = None,
        channel: Channel | None = None,
    ) -> None:
        books, draw = self.pen.books, self.pen.draw
        customer = books.customer
        named = advised
        if named is None and quoted and not books.agreed(REFERENCES, self.day):
            named = quoted
        parts = self._truth(amount, named)
        is_whole = [self._left.get(part.target) for part in parts] == [amount]
        if amount <= 0 or (customer.currency != "USD" and (channel or not is_whole)):
            raise Unfit
        is_wire = customer.currency != "USD" or draw.random() < 0.25
        channel = channel or ("WIRE IN" if is_wire else "ACH CREDIT")
        sender = self._sender(channel)
        pattern = draw.choice(_QUOTES)
        memo = " ".join(
            pattern.format(
                number=d.number, year=d.day.year, count=int(d.number[-5:]), order=d.order
            )
            for d in quoted
        )
        line = BankLine(self.day, amount, channel, self._reference, sender.name, sender.id, memo)
        books.lines.append(replace(line, currency=customer.currency, parts=parts))

    def _sender(self, channel: Channel) -> Sender:
        customer = self.pen.books.customer
        if channel == "CHECK DEPOSIT":
            return Sender(customer.name_on(self.day), "")
        alias = customer.alias
        if alias is None or self.day < customer.alias_from:
            return customer.sender
        # The clerks asked who was behind an agent's first transfer. An agent has only their books.
        is_known = any(each.sender == alias.id for each in self.pen.books.lines)
        return alias if is_known or self.day <= LAST_DAY else customer.sender

    def _truth(self, amount: int, named: Sequence[Document] | None) -> tuple[Part, ...]:
        """Where the money really belongs, by the arrangements that really apply."""
        if self.pen.books.agreed("strict", self.day):
            named = self._open
        elif named is None:
            named = self._by_arrangement(amount)
        else:
            named = sorted(named, key=lambda each: (each.total > 0, each.number))
        parts = []
        for document in named:
            if share := min(amount, self._left[document.number]):
                parts.append(Part("document", document.number, share))
                amount -= share
        return (*parts, *[Part("account", ADVANCES, amount)] * (amount > 0))

    def _by_arrangement(self, amount: int) -> list[Document]:
        books = self.pen.books
        invoices = [d for d in self._open if not books.agreed(dispute_of(d.number), self.day)]
        match books.agreed(PRIORITY, self.day):
            case ("newest", _):
                return invoices[::-1]
            case ("site_first", site):
                there = [each for each in invoices if books.labels[each.order, "site"] == site]
                return there + [each for each in invoices if each not in there]
            case ("oldest", _):
                return invoices
        return sorted(invoices, key=lambda each: self._left[each.number] != amount)
