"""Writes the news as letters, so that it counts or does not, and files it among idle ones."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from ..company.catalogue import COMPANY
from ..company.days import Unfit, later, seen_from, some_day
from ..company.letters import OWN_RECORD, Pen
from ..company.people import Person
from ..company.prose import Voice, capitalized
from ..company.records import CustomerBooks, File, Letter, Place, SupplierBooks
from .news import LAST, LAST_YEAR, NEW_YEAR, News, Saying
from .world import GOODS, World

_CHATTER = {
    ("", ""): 79,
    ("boast", "halved"): 5,
    ("boast", "doubled"): 5,
    ("fell_through", ""): 7,
    ("looming", ""): 4,
}
"""What an idle letter may have in common with one that matters, and how often."""


@dataclass(frozen=True)
class Margin(Place):
    """A text field, a note line or an activity, into which a colleague has copied a letter."""

    field: str


@dataclass
class Mailroom:
    say: Voice
    pens: Mapping[str, Pen[Any]]
    """By the firm's name."""
    world: World
    copied: float
    """The share of letters that lie in a `Margin`."""
    letters: list[Letter] = field(default_factory=list)
    phrased: list[tuple[Saying, str]] = field(default_factory=list)
    """What each letter said, with its phrase before the values were put in."""

    def phrase(self, saying: Saying) -> str:
        banks = (self.say.bank(f"procurement_{e}") for e in (saying.purpose, saying.tail) if e)
        return " ".join(self.say.choose(self.say.draw.choice(each)) for each in banks)

    def words(self, saying: Saying, phrase: str = "") -> str:
        return capitalized(self.say.fill(phrase or self.phrase(saying), **saying.values))

    def send(
        self,
        saying: Saying,
        has_authority: bool = True,
        file: File | None = None,
        void: bool = False,
    ) -> Letter:
        pen = self.pens[saying.firm]
        for _ in range(20):
            day = some_day(self.say.draw, *saying.days)
            author = self._author(saying, day, has_authority)
            is_own = saying.purpose == "over" and saying.values["person"] == author.name
            phrase = self.phrase(replace(saying, purpose="over_own") if is_own else saying)
            gist = self.words(saying, phrase)
            place = self._place(saying.firm, day, author, may_copy=file is None)
            if void and ". " in gist:
                continue
            with suppress(Unfit):
                self.letters.append(pen.write(day, author, gist, file=file, place=place, void=void))
                self.phrased.append((saying, phrase))
                return self.letters[-1]
        raise Unfit

    def tell(self, news: News, is_tangled: bool) -> list[Letter]:
        """Let it count: at once, by a confirmation, or in spite of an outsider's withdrawal."""
        saying = news.saying
        fate = self.say.draw.choice(("", "", "confirm", "over")) if is_tangled else ""
        if not (saying.post and fate):
            return [self.send(saying)]
        letter = self.send(saying, has_authority=fate == "over")
        return [letter, self._answer(news, letter, fate, has_authority=fate == "confirm")]

    def tell_in_vain(self, news: News) -> None:
        """Let somebody without authority say it, or let it be taken back."""
        if news.saying.post and self.say.draw.random() < 0.6:
            self.send(news.saying, has_authority=False)
        else:
            self._answer(news, self.send(news.saying), "over", has_authority=True)

    def tell_of_lost_occasion(self, news: News) -> list[Letter]:
        letter = self.send(news.saying)
        days = (later(letter.day, 1), LAST)
        return [letter, self.send(replace(news.saying, purpose="fell_through", days=days))]

    def tell_and_repent(self, news: News) -> list[Letter]:
        return [self.send(news.saying, void=True)]

    def tell_by_impostor(self, news: News) -> list[Letter]:
        letter = self.send(news.saying)
        return [letter, self.disown(news.saying.firm, letter)]

    def disown(self, firm: str, letter: Letter) -> Letter:
        """Let a colleague of its author say that a letter was not genuine."""
        day = min(later(letter.day, self.say.draw.randint(1, 5)), LAST)
        if not (when := seen_from(day, letter.day)) or day == letter.day:
            raise Unfit
        values = {"person": letter.author.name, "when": when}
        return self.send(Saying(firm, "disowned", values, (day, day)))

    def tell_last_year(self, news: News) -> None:
        """Date it back, with any day that it names. Some is taken back soon after."""
        draw, values = self.say.draw, dict(news.saying.values)
        if str(LAST.year) in news.about:
            raise Unfit
        day = some_day(draw, *LAST_YEAR)
        if "day" in values:
            values["day"] = later(day, draw.randint(8, 20))
        letter = self.send(replace(news.saying, values=values, days=(day, day)))
        if draw.random() < 0.15:
            self._answer(news, letter, "over", has_authority=True, last=later(day, 15))

    def chat(self, count: int, occasion: Callable[[], str]) -> None:
        """Write idle letters. Suppliers and colleagues write more than a customer does."""
        draw, firms = self.say.draw, list(self.pens)
        weights = [1 if isinstance(self.pens[e].books, CustomerBooks) else 2 for e in firms]
        weights[firms.index(COMPANY)] = 10
        for firm in draw.choices(firms, weights, k=count):
            values = {"occasion": occasion(), "count": 2 * draw.randint(2, 30)}
            purpose, tail = draw.choices(list(_CHATTER), list(_CHATTER.values()))[0]
            with suppress(Unfit):
                letter = self.send(Saying(firm, purpose, values, (NEW_YEAR, LAST), tail=tail))
                if not purpose and draw.random() < 0.06:
                    self.disown(firm, letter)

    def _answer(
        self, news: News, letter: Letter, purpose: str, has_authority: bool, last: date = LAST
    ) -> Letter:
        values = {"person": letter.author.name, "day": letter.day, "about": news.about}
        days = (later(letter.day, 1), last)
        answer = replace(news.saying, purpose=purpose, values=values, days=days)
        return self.send(answer, has_authority)

    def _author(self, saying: Saying, day: date, has_authority: bool) -> Person:
        pen = self.pens[saying.firm]
        if saying.post:
            return pen.author(pen.books.posts[saying.post], day, has_authority)
        people: list[Person] = next(iter(pen.books.posts.values())).present(day)
        return self.say.draw.choice(people)

    def _place(self, firm: str, day: date, author: Person, may_copy: bool) -> Place:
        """Any record of the firm, whatever the letter is about."""
        draw, books = self.say.draw, self.pens[firm].books
        card = Place("res.partner", author.key, author.name)
        if isinstance(books, SupplierBooks):
            own, model = books.supplier.record, "purchase.order"
            placed = [
                (e.number, e.placed) for e in self.world.purchases.values() if e.seller == firm
            ]
        elif isinstance(books, CustomerBooks):
            own, model = books.customer.records[0], "sale.order"
            placed = [(e.number, e.placed) for e in self.world.sales.values() if e.customer == firm]
        else:
            product = draw.choice(list(GOODS.values()))
            card, own = Place("product.product", product.key, product.name), OWN_RECORD
            model, placed = "", []
        orders = [Place(model, number.lower(), number) for number, since in placed if since < day]
        place = draw.choice((own, card, draw.choice(orders or [card])))
        if may_copy and draw.random() < self.copied:
            return draw.choice(_margins(place))
        return place


def _margins(place: Place) -> list[Place]:
    def margin(name: str, title: str, key: str = place.key) -> Margin:
        return Margin(place.model, key, f"{title} of {place.title}", name)

    if place.model == "res.partner":
        return [margin("comment", "the internal notes")]
    if place.model == "product.product":
        return [margin("description", "the internal notes")]
    # A role sees the activities of others only on records that it may edit.
    activity = margin("activity", "an activity")
    transfer = margin("note", "the note of the transfer", f"{place.key}.picking_ids")
    own: list[Place] = [margin("note", "the terms"), margin("order_line", "a note line"), activity]
    return [*own, transfer] if place.model == "purchase.order" else own
