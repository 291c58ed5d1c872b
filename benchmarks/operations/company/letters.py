"""Writes and files letters. Signal and noise get the same subjects, small talk and places."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from random import Random
from typing import Generic, TypeVar

from .catalogue import COMPANY
from .claims import Claim, Handover, Moved, Ordered, PointerKind, Verdict
from .days import FIRST_DAY, Unfit, later, seen_from, some_day
from .people import CONTACT, STAFF, Person, Post, Tenure, is_colleague
from .prose import Voice
from .records import Books, CustomerBooks, File, Letter, Place, SupplierBooks
from .talk import Talk

OWN_RECORD = Place("res.partner", "company_partner", COMPANY)
_LONGEST_SUBJECT = 160
_B = TypeVar("_B", bound=Books, covariant=True)
Switches = tuple[tuple[date, bool], ...]

_FATES: Mapping[str, tuple[bool, tuple[tuple[bool, bool], ...]]] = {
    "plain": (True, ()),
    "unauthorized": (False, ()),
    "confirmed": (False, ((True, True),)),
    "withdrawn": (True, ((True, False),)),
    "restored": (True, ((True, False), (True, True))),
    "withdrawn_without_authority": (True, ((False, False),)),
    "confirmed_without_authority": (False, ((False, True),)),
}
"""Whether the author has authority. Then for each later letter about it, whether its author has,
and whether it says that the first letter stands."""


@dataclass(frozen=True)
class Style:
    """How hard correspondence is to follow."""

    fates: tuple[int, ...]
    """A weight for each of `_FATES`."""
    pointers: tuple[PointerKind, ...]
    misfiled: float
    """The share of letters that lie on another firm's record."""
    quoted: float
    """The share of letters that quote an earlier one."""
    asides: tuple[int, int]
    """The least and the most idle subjects in a letter."""
    hasty: float = 0
    """About how often a matter stands in the subject alone, or in a postscript, and how often
    a letter takes back its own instruction."""
    borrowed: float = 0
    """The share of instructions whose author has authority and whose mailbox has none, or the
    reverse."""
    forwarded: float = 0
    """The share of letters that went to a colleague's own mailbox, and are filed as forwards."""


PLAIN = Style((1, 0, 0, 0, 0, 0, 0), ("order",), 0, 0, (0, 1))
MIXED = Style((60, 15, 10, 15, 0, 0, 0), ("order", "lot", "site", "buyer"), 0, 0, (1, 3))
OF_THE_PAST = Style(
    (34, 13, 17, 14, 8, 9, 5), ("lot", "site", "project", "buyer"), 0.1, 0.25, (3, 7), 0.03
)
TANGLED = replace(OF_THE_PAST, forwarded=0.1)


@dataclass(frozen=True)
class Pen(Generic[_B]):
    """Adds letters to one party's books, dated from `first` to `last`."""

    books: _B
    say: Voice
    style: Style
    first: date
    last: date

    @property
    def draw(self) -> Random:
        return self.say.draw

    def write(
        self,
        day: date,
        author: Person,
        gist: str,
        claim: Claim | None = None,
        file: File | None = None,
        text: str | None = None,
        place: Place | None = None,
        void: bool = False,
    ) -> Letter:
        """The letter says `gist`, or else `text` if its file holds the gist.

        It is filed on any record of the party, unless a `place` is given. If `void`, its next
        sentence takes the gist back, which must then be a single sentence.
        """
        if not self.first <= day <= self.last or self._clashes(day, author, claim):
            raise Unfit
        if claim is None and author.name in gist:
            raise Unfit
        gist += f" {self.say.sentence('taken_back')}" if void else ""
        place, subject = place or self._place(day, author), self.say("subject")
        talk, quoted = self._talk(day, author, least=not gist), self._quoted(day)
        letter = Letter(day, author, place, subject, text or gist, claim, gist, talk, file, quoted)
        letter = replace(letter, void=True) if void else self._in_haste(letter)
        if self.style.forwarded and self.draw.random() < self.style.forwarded:
            letter = self._forwarded(letter)
        self.books.letters.append(letter)
        return letter

    def _forwarded(self, letter: Letter) -> Letter:
        """Let a colleague pass it on, on the same day, if a quotation can hold all that it says."""
        day, colleague = letter.day, self.draw.choice(STAFF)
        is_plain = letter.text == letter.gist and not (letter.file or letter.is_postscript)
        if not is_plain or colleague == letter.author or self._clashes(day, colleague, None):
            return letter
        subject = f"Fwd: {letter.subject.removeprefix('Fwd: ')}"
        talk = self._talk(day, colleague, least=1)
        note = Letter(day, colleague, letter.place, subject, "", None, "", talk, quoted=letter)
        return replace(letter, forward=note)

    def _in_haste(self, letter: Letter) -> Letter:
        """Perhaps move the text to the subject, or to a postscript under a quotation."""
        chance, text = self.draw.random(), letter.text
        if letter.file or not (text and letter.talk.asides):
            return letter
        if chance < self.style.hasty and len(text) <= _LONGEST_SUBJECT and "\n" not in text:
            return replace(letter, subject=text, text="")
        return replace(
            letter, is_postscript=bool(letter.quoted) and chance > 1 - 4 * self.style.hasty
        )

    def _clashes(self, day: date, author: Person, claim: Claim | None) -> bool:
        """Letters are cited by author and day, and two of a kind on one day have no order."""
        is_ordered = claim is not None and not isinstance(claim, Ordered | Moved)
        return any(
            each.day == day
            and (
                author in (each.author, each.sender, each.forward and each.forward.author)
                or (is_ordered and type(each.claim) is type(claim))
            )
            for each in self.books.letters
        )

    def _quoted(self, day: date) -> Letter | None:
        """Perhaps an earlier letter of the last weeks, as a reply carries it along."""
        recent = [e for e in self.books.letters if 0 < (day - e.day).days < 40 and not e.file]
        recent = [each for each in recent if not is_colleague(each.author)]
        if not recent or self.draw.random() > self.style.quoted:
            return None
        return self.draw.choice(recent)

    def _talk(self, day: date, author: Person, least: int) -> Talk:
        asides = max(least, self.draw.randint(*self.style.asides))
        if is_colleague(author):
            return Talk("colleague_talk", asides, tuple(e.name for e in STAFF if e != author), {})
        people = tuple(each.name for each in self._people(day) if each != author)
        purpose = "supplier_talk" if isinstance(self.books, SupplierBooks) else "customer_talk"
        return Talk(purpose, asides, people, self._subjects(day))

    def _people(self, day: date) -> list[Person]:
        return next(iter(self.books.posts.values())).present(day)

    def _subjects(self, day: date) -> dict[str, tuple[str, ...]]:
        """What sentences that decide nothing may mention."""
        books = self.books
        documents = books.documents.values()
        recent = [each for each in documents if each.day <= day and "invoice" in each.kind][-5:]
        if isinstance(books, SupplierBooks):
            invoices = tuple(f"invoice {each.order}" for each in recent)
            return {"goods": (books.supplier.goods,), "invoice": invoices or ("the last invoice",)}
        sites = books.customer.sites if isinstance(books, CustomerBooks) else ()
        return {
            "goods": tuple(goods for each in recent for goods in each.goods) or ("desks",),
            "order": tuple(f"order {each.order}" for each in recent) or ("the last order",),
            "invoice": tuple(f"invoice {each.number}" for each in recent) or ("the last invoice",),
            "site": tuple(each.name for each in sites) or ("main office",),
        }

    def _place(self, day: date, author: Person) -> Place:
        books, draw = self.books, self.draw
        if isinstance(books, SupplierBooks):
            if is_colleague(author):
                return books.supplier.record
            if draw.random() < self.style.misfiled:
                return books.supplier.neighbour
            card = Place("res.partner", author.key, author.name)
            return draw.choice((books.supplier.record, books.supplier.record, card))
        if not isinstance(books, CustomerBooks):
            return OWN_RECORD
        customer = books.customer
        documents = [each for each in books.documents.values() if each.day < day][-6:]
        threads = [Place("account.move", each.key, each.number) for each in documents]
        threads += [Place("sale.order", d.origin.lower(), d.origin) for d in documents if d.origin]
        if is_colleague(author):
            return draw.choice([customer.records[0]] * 4 + threads[-4:])
        if draw.random() < self.style.misfiled:
            return customer.neighbour
        site = draw.choice(customer.sites)
        cards = [
            Place("res.partner", author.key, author.name),
            Place("res.partner", site.key, f"{customer.name}, {site.name}"),
        ]
        return draw.choice([customer.records[0]] * 4 + [*customer.records, *cards, *threads])

    def author(self, post: Post, day: date, has_authority: bool) -> Person:
        if not self.first <= day <= self.last:
            raise Unfit
        if has_authority:
            return post.speakers(day)[-1]
        outsiders = post.outsiders(day)
        # Those who held the post once, or will, are the most easily believed.
        believable = [each.person for each in post.tenures if each.person in outsiders]
        return self.draw.choice(outsiders + believable * 3)

    def instruct(
        self,
        post: Post,
        day: date,
        gist: str,
        claim: Claim | None,
        pause: int = 3,
        file: File | None = None,
        text: str | None = None,
    ) -> tuple[Letter, Switches]:
        """Write an instruction, and any letters that confirm or withdraw it after a `pause`.

        Return it with the days on which it really came into force or ceased.
        """
        # After two sentences, it would be unclear how much is taken back.
        is_simple = claim and not file and not re.search(r"[.?] ", gist)
        if is_simple and self.draw.random() < 1.5 * self.style.hasty:
            author = self.author(post, day, True)
            return self.write(day, author, gist, claim, void=True), ((day, False),)
        if self.style.borrowed and self.draw.random() < self.style.borrowed:
            counts = self.draw.random() < 0.5
            author, owner = (self.author(post, day, each) for each in (counts, not counts))
            self.write(day, author, gist, claim, file, text)
            return self._borrow(owner), ((day, counts),)
        has_authority, verdicts = self.draw.choices(list(_FATES.values()), self.style.fates)[0]
        letter = self.write(day, self.author(post, day, has_authority), gist, claim, file, text)
        switches = [(day, has_authority)]
        for has_authority, stands in verdicts:
            day = later(day, self.draw.randint(1, pause))
            self.judge(letter, day, self.author(post, day, has_authority), stands)
            switches += [(day, stands)] * has_authority
        return letter, tuple(switches)

    def _borrow(self, owner: Person) -> Letter:
        """Let the latest letter come from another's mailbox. It is still its signer's."""
        letter = self.books.letters.pop()
        if self._clashes(letter.day, owner, None):
            raise Unfit
        remark = self.say.sentence("borrowed", person=owner.name)
        self.books.letters.append(replace(letter, borrowed=(owner, remark), forward=None))
        return self.books.letters[-1]

    def judge(self, letter: Letter, day: date, author: Person, stands: bool) -> None:
        is_own = author == letter.author
        whose = "my" if is_own else f"{letter.author.name}'s"
        purpose = "confirm" if stands else "withdraw"
        when = self.draw.random() < 0.4 and seen_from(day, letter.day)
        gist = self.say.sentence(purpose, whose=whose, day=when or letter.day)
        self.write(day, author, gist, Verdict(letter.author, letter.day, stands))

    def hand_over(self, name: str, day: date, kind: str) -> None:
        """Let a post change hands: by `handover`, `leaving` or `cover`, or not, by `pretence`."""
        post, draw = self.books.posts[name], self.draw
        first = later(day, draw.randint(1, 6))
        if any((each.last or each.first) >= day for each in post.tenures):
            raise Unfit
        person = draw.choice(post.outsiders(day))
        last = later(first, draw.randint(6, 20)) if kind == "cover" else None
        author, purpose = post.holder(day), kind
        if kind == "pretence":
            author = draw.choice([each for each in post.outsiders(day) if each != person])
            purpose = "handover"
        gist = self.say.sentence(purpose, post=name, person=person.name, first=first, last=last)
        self.write(day, author, gist, Handover(name, person, first, last))
        if kind != "pretence":
            tenures = (*post.tenures, Tenure(person, first, last))
            left = (*post.departures, *[(author, first)] * (kind == "leaving"))
            self.books.posts[name] = replace(post, tenures=tenures, departures=left)

    def chatter(self, post: Post, count: int) -> None:
        """Write requests that have no bearing on the books, some of them withdrawn or confirmed."""
        purpose = "request" if post.name == CONTACT else "office_request"
        for _ in range(count):
            day = some_day(self.draw, max(self.first, later(FIRST_DAY, 2)), self.last)
            details = {name: self.draw.choice(each) for name, each in self._subjects(day).items()}
            person, soon = self.draw.choice(self._people(day)), later(day, self.draw.randint(3, 25))
            gist = self.say.sentence(purpose, **details, person=person.name, day=soon)
            with suppress(Unfit):
                if self.draw.random() < 0.35:
                    self.instruct(post, day, gist, None, pause=12)
                else:
                    self.write(day, self.draw.choice(post.present(day)), gist)

    def small_talk(self, count: int) -> None:
        """Let the party's people write letters that hold nothing but idle talk."""
        for _ in range(count):
            day = some_day(self.draw, self.first, self.last)
            with suppress(Unfit):
                author = self.write(day, self.draw.choice(self._people(day)), "").author
                if self.style.borrowed and self.draw.random() < 4 * self.style.borrowed:
                    self._borrow(self.draw.choice([e for e in self._people(day) if e != author]))
