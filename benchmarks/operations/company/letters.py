"""Writes and files letters. Signal and noise get the same subjects, small talk and places."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from random import Random
from typing import Generic, TypeVar

from .catalogue import COMPANY, FOR_SALE
from .claims import Claim, Handover, Moved, Ordered, PointerKind, Verdict
from .days import FIRST_DAY, Unfit, later, seen_from, some_day
from .people import CONTACT, Person, Post, Tenure
from .prose import Voice
from .records import Books, CustomerBooks, File, Letter, Place

OWN_RECORD = Place("res.partner", "company_partner", COMPANY)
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
    """The share of letters that lie on another customer's record."""
    quoted: float
    """The share of idle letters that quote an earlier one."""


PLAIN = Style((1, 0, 0, 0, 0, 0, 0), ("order",), 0, 0)
MIXED = Style((60, 15, 10, 15, 0, 0, 0), ("order", "lot", "site", "buyer"), 0, 0)
TANGLED = Style((34, 13, 17, 14, 8, 9, 5), ("lot", "site", "project", "buyer"), 0.1, 0.25)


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
    ) -> Letter:
        """The letter says `gist`, or else `text` if its file holds the gist."""
        if not self.first <= day <= self.last or self._clashes(day, author, claim):
            raise Unfit
        if claim is None and author.name in gist:
            raise Unfit
        draw, say = self.draw, self.say
        talk = "office_talk" if is_colleague(author) else "small_talk"
        asides = draw.sample(say.bank(talk), draw.choice((0, 1, 1, 2, 2, 3)))
        sentences = [say.fill(aside, **self._details(day, author)) for aside in asides]
        sentences.insert(draw.randint(0, len(sentences)), text or gist)
        closing = f"{say('closing')}\n{author.name}"
        quotation = self._quotation(day) if claim is None else []
        body = "\n".join((say("greeting"), say.run_together(sentences), closing, *quotation))
        place = self._place(day, author)
        letter = Letter(day, author, place, say("subject"), body, claim, gist, file)
        self.books.letters.append(letter)
        return letter

    def _clashes(self, day: date, author: Person, claim: Claim | None) -> bool:
        """Letters are cited by author and day, and two of a kind on one day have no order."""
        is_ordered = claim is not None and not isinstance(claim, Ordered | Moved)
        return any(
            each.day == day
            and (each.author == author or (is_ordered and type(each.claim) is type(claim)))
            for each in self.books.letters
        )

    def _quotation(self, day: date) -> list[str]:
        """Perhaps an earlier letter of the last weeks, as a reply carries it along."""
        recent = [e for e in self.books.letters if 0 < (day - e.day).days < 40 and not e.file]
        recent = [each for each in recent if not is_colleague(each.author)]
        if not recent or self.draw.random() > self.style.quoted:
            return []
        letter = self.draw.choice(recent)
        heading = self.say("quotation", day=letter.day, person=letter.author.name)
        return [heading, f"> {letter.body.splitlines()[1]}"]

    def _details(self, day: date, author: Person | None = None) -> dict[str, object]:
        """Values for sentences that decide nothing."""
        draw, books = self.draw, self.books
        documents = [each for each in books.documents.values() if each.day <= day]
        recent = [each for each in documents if each.kind == "out_invoice"][-5:]
        document = draw.choice(recent) if recent else None
        sites = books.customer.sites if isinstance(books, CustomerBooks) else ()
        post = next(iter(books.posts.values()))
        return {
            "goods": draw.choice(document.goods) if document else draw.choice(FOR_SALE).goods,
            "order": f"order {document.order}" if document else "the next order",
            "invoice": f"invoice {document.number}" if document else "the first invoice",
            "site": draw.choice(sites).name if sites else "main office",
            "person": draw.choice([each for each in post.present(day) if each != author]).name,
            "day": later(day, draw.randint(3, 25)),
        }

    def _place(self, day: date, author: Person) -> Place:
        books, draw = self.books, self.draw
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
        has_authority, verdicts = self.draw.choices(list(_FATES.values()), self.style.fates)[0]
        letter = self.write(day, self.author(post, day, has_authority), gist, claim, file, text)
        switches = [(day, has_authority)]
        for has_authority, stands in verdicts:
            day = later(day, self.draw.randint(1, pause))
            self.judge(letter, day, self.author(post, day, has_authority), stands)
            switches += [(day, stands)] * has_authority
        return letter, tuple(switches)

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
            gist = self.say.sentence(purpose, **self._details(day))
            with suppress(Unfit):
                if self.draw.random() < 0.35:
                    self.instruct(post, day, gist, None, pause=12)
                else:
                    self.write(day, self.draw.choice(post.present(day)), gist)


def is_colleague(person: Person) -> bool:
    return person.key.startswith("staff_")
