"""Tells the news about a supply, and notes each telling as evidence."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from random import Random

from ..company.claims import Verdict
from ..company.days import Unfit, later, seen_from, some_day, spelled
from ..company.letters import OWN_RECORD
from ..company.people import ACCOUNT_MANAGER, FIRST_HOLDERS, PURCHASING_MANAGER, STAFF, Person
from ..company.prose import Voice
from ..company.records import Books, File, Item, Letter, Place
from ..rules.authority import Authority, Notes, cited
from .places import colleagues_place, suppliers_paper
from .records import LAST, ON_STATEMENT, SIGNED, Dealings, Job

MISHAPS = ("evening", "outsiders", "unannounced", "litter")
_NUMBERS = "two three four five six seven eight nine ten eleven twelve"
_OF_ANY_THINGS = (
    *("back", "back_undone", "short", "short_undone"),
    *("unworked", "unworked_undone", "lost", "gift"),
)
_DENIALS = ("all wrong", "none of that is so", "dreamt", "muddled", "corridor")
"""Words of those second thoughts that deny a fact. The others drop a plan."""
_UNITS = {
    "Guards": "patrols",
    "Disposal": "collections",
    "Systems": "licenses",
    "Telecom": "lines",
    "Publishing": "advertisements",
    "Carriers": "runs",
    "Rentals": "rental days",
    "Assurance": "policies",
}
Words = Callable[[date | None, bool], str]
"""Gives a sentence for its day of writing, and for whether it must name the supplier."""


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def in_words(count: int) -> str:
    return _NUMBERS.split()[count - 2] if 2 <= count <= 12 else str(count)


def second_thought(say: Voice, number: int, sort: str = "count") -> tuple[int, str]:
    """Another number, and a sentence that turns it into the right one."""
    ways = {"half": number * 2} | ({"twice": number // 2} if number % 2 == 0 else {})
    if sort == "count":
        ways |= {"more": number - 2, "fewer": number + 1}
    way = say.draw.choice([each for each, stated in ways.items() if stated > 1])
    return ways[way], say.sentence(f"ledger_{sort}_{way}")


def units(own: Dealings, item: Item) -> str:
    if own.supplier.is_service:
        return _UNITS.get(own.trade, "hours")
    name = item.product.name.lower()
    return name.replace("foot", "feet") if "foot" in name else f"{name}s"


@dataclass(frozen=True)
class Scene:
    """One supply, among all that goes on."""

    own: Dealings
    job: Job
    everyone: Sequence[Dealings]
    office: Books
    scattered: float
    """How many of the reports lie elsewhere than in the supplier's chatter, from 0 to 1."""
    is_evidence: bool = True

    @property
    def say(self) -> Voice:
        return self.own.pen.say

    @property
    def draw(self) -> Random:
        return self.say.draw

    def pointer(self, day: date | None, named: bool = False) -> str:
        """The supply, as somebody would speak of it on a day, or in a paper of no clear day."""
        job, sort = self.job, "work" if self.own.supplier.is_service else "goods"
        when = (self.draw.random() < 0.8 and day and seen_from(day, job.done)) or job.done
        words = self.say(f"ledger_{sort}", day=when, site=job.site, project=job.project)
        return self.of_firm(words, named)

    def of_firm(self, words: str, named: bool) -> str:
        return self.say("ledger_of_firm", it=words, firm=self.own.supplier.name) if named else words

    def about(self, purpose: str, count: int = 0, things: str = "", **values: object) -> Words:
        """News of the supply, or of `count` things in it: by default, of its first line."""
        job, say = self.job, self.say
        if not things:
            things = units(self.own, job.items[0])
            last = things.split()[-1]
            if sum(units(self.own, each).endswith(last) for each in job.items) == 1:
                things = last if self.draw.random() < 0.7 else things
        is_hard, stated, tail = self.draw.random() < self.scattered, count, ""
        if is_hard and count and self.draw.random() < 0.55:
            stated, tail = second_thought(say, count)
        elif is_hard and "percent" in values and self.draw.random() < 0.35:
            values["percent"], tail = second_thought(say, int(str(values["percent"])), "rate")
        some = say("ledger_count", number=in_words(stated), things=things)
        if is_hard and not tail and purpose in _OF_ANY_THINGS:
            trifles = say("ledger_extras" if job.supplier.is_service else "ledger_trifles")
            more = say("ledger_count", number=in_words(self.draw.randint(2, 12)), things=trifles)
            some = " and ".join(self.draw.sample((some, more), 2)) if trifles != things else some

        def words(day: date | None, named: bool) -> str:
            pointer = self.pointer(day, named)
            what = say("ledger_part", some=some, job=pointer)
            person = self.draw.choice(STAFF).name
            news = say.sentence(f"ledger_{purpose}", job=pointer, what=what, who=person, **values)
            return f"{news} {tail}".strip()

        return words

    def some(self) -> int:
        """A number of the first line's units."""
        return self.draw.randint(2, min(12, self.job.items[0].quantity // 2))

    def last_year(self) -> date:
        """A day between the signing of the price agreements and the holidays."""
        return later(SIGNED, self.draw.randint(1, 25))

    def soon(self, after: date | None = None, within: int = 8) -> date:
        after = after or self.job.done
        return some_day(self.draw, later(after, 1), min(later(after, within), LAST))

    def report(self, words: Words, after: date | None = None, within: int = 8) -> Letter:
        """Let a colleague or one of the supplier's people say what has happened."""
        if self.draw.random() < 0.45:
            return self.letter(words, self.own, after, within)
        return self.note(words, after, within)

    def rumor(self, words: Words, after: date | None = None, within: int = 8) -> Letter:
        """A report that its next sentence denies, in words that idle talk often has too."""
        denials = [e for e in self.say.bank("taken_back") if any(w in e for w in _DENIALS)]

        def denied(day: date | None, named: bool) -> str:
            # After two sentences, it would be unclear how much is denied.
            if ". " in (news := words(day, named)):
                raise Unfit
            return f"{news} {self.say.fill(self.draw.choice(denials))}"

        return replace(self, scattered=0).report(denied, after, within)

    def letter(
        self, words: Words, sender: Dealings, after: date | None = None, within: int = 8
    ) -> Letter:
        post = sender.pen.books.posts[ACCOUNT_MANAGER]
        for _ in range(20):
            day, place = self.soon(after, within), None
            if self.draw.random() < self.scattered * 0.7:
                day, place = suppliers_paper(self.draw, sender, day)
            with suppress(Unfit):
                is_undated = place is not None and place.model == ON_STATEMENT
                gist = words(None if is_undated else day, sender is not self.own)
                return self._file(sender, day, self.draw.choice(post.present(day)), gist, place)
        raise Unfit

    def note(self, words: Words, after: date | None = None, within: int = 8) -> Letter:
        for _ in range(20):
            day, place, named = self.soon(after, within), self.own.supplier.record, False
            if self.draw.random() < self.scattered:
                place, named = colleagues_place(self.draw, self.own, self.job, self.everyone, day)
            with suppress(Unfit):
                return self._file(self.own, day, self.draw.choice(STAFF), words(day, named), place)
        raise Unfit

    def _file(
        self, own: Dealings, day: date, author: Person, gist: str, place: Place | None
    ) -> Letter:
        letter = own.pen.write(day, author, gist, place=place)
        if "." not in letter.place.model:
            own.pen.books.letters.pop()
            letter = replace(letter, subject=self.say("subject"), text=gist, is_postscript=False)
            own.remarks.append(letter)
        return self.cite(letter)

    def notice(self, day: date, gist: str) -> Letter:
        """Let a colleague tell the whole office."""
        for author in self.draw.sample(STAFF, len(STAFF)):
            with suppress(Unfit):
                return self.cite(self.own.pen.write(day, author, gist, place=OWN_RECORD))
        raise Unfit

    def send(self, file: File, after: date, purpose: str = "ledger_enclosed") -> Letter:
        """Let the supplier send a paper."""
        pen = self.own.pen
        for days in (2, 2, 3, 4, 6, 9, 9):
            day = self.soon(after, days)
            author = self.draw.choice(pen.books.posts[ACCOUNT_MANAGER].present(day))
            with suppress(Unfit):
                return pen.write(day, author, self.say.sentence(purpose), file=file)
        raise Unfit

    def decide(
        self,
        words: Words,
        counts: bool | None,
        after: date | None = None,
        ours: bool = False,
    ) -> Letter:
        """Write an instruction that in the end counts or does not, by their manager or by ours."""
        pen, name = self.own.pen, PURCHASING_MANAGER if ours else ACCOUNT_MANAGER
        post, letters = (self.office if ours else pen.books).posts[name], pen.books.letters
        had = len(letters)
        for _ in range(60):
            del letters[had:]
            with suppress(Unfit):
                day = self.soon(after)
                gist, stands = words(day, False), False
                if ". " not in gist and self.draw.random() < 5 * pen.style.hasty:
                    letter = pen.write(day, pen.author(post, day, True), gist, void=True)
                else:
                    letter, switches = pen.instruct(post, day, gist, None, pause=10)
                    stands = switches[-1][1]
                if counts in (None, stands):
                    self._cite_instruction(name, letter, letters[had:])
                    return letter
        del letters[had:]
        raise Unfit

    def _cite_instruction(self, post: str, letter: Letter, among: list[Letter]) -> None:
        books = self.office if post == PURCHASING_MANAGER else self.own.pen.books
        notes, verdicts = Notes(), [e for e in among if isinstance(e.claim, Verdict)]
        authority = Authority(post, books.letters, notes, FIRST_HOLDERS.get(post))
        authority.since(letter, verdicts, date.max)
        self.job.facts += notes.facts * self.is_evidence

    def cite(self, letter: Letter) -> Letter:
        self.job.facts += [cited(letter)] * self.is_evidence
        return letter

    def cite_clause(self, topic: str) -> None:
        clause = self.own.clauses.get(topic)
        said = f'says: "{clause}"' if clause else "has no clause on this."
        self.job.facts.append(f"Its signed price agreement of {spelled(SIGNED)} {said}")
