"""The handbook's first chapter as code: whose word counts, and which terms are in force.

The modules in `rules` read only what the role can read, and never the simulation's truth. They
note each fact that they use, and those notes become a problem's evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from ..company.claims import Agreement, Handover, Verdict
from ..company.days import Unfit, spelled, weekday
from ..company.people import Person
from ..company.records import Letter


class Ambiguous(Unfit):
    """Careful readers of the handbook could come to different results."""


@dataclass
class Notes:
    facts: list[str] = field(default_factory=list)

    def add(self, fact: str) -> None:
        if fact not in self.facts:
            self.facts.append(fact)

    def cite(self, letter: Letter, standing: str = "") -> None:
        self.add(cited(letter, standing))


def cited(letter: Letter, standing: str = "") -> str:
    """A line of evidence that gives a letter's source and its words."""
    file = f" in {letter.file.name}" if letter.file else ""
    file += " in the subject" * (letter.subject == letter.gist)
    if letter.borrowed:
        file += f', signed by them but sent as {letter.sender.name} ("{letter.borrowed[1]}")'
    day = f"{weekday(letter.day):.3} {spelled(letter.day)}"
    source = f"{day}, {letter.author.name}{standing}{file}, filed on {letter.place.title}"
    return f'{source}: "{letter.gist}"'


@dataclass
class Authority:
    """Tells from the letters who held a post."""

    post: str
    letters: Sequence[Letter]
    notes: Notes
    first_holder: Person | None = None
    """Whom the handbook names. Another firm's is in its contract."""

    def speakers(self, day: date) -> list[tuple[Person, Letter | None]]:
        """The holder on a day and any deputy, each with the letter that appointed them."""
        holders: list[tuple[date, Person, Letter | None]] = []
        holders += [(date.min, self.first_holder, None)] if self.first_holder else []
        deputies: list[tuple[Person, Letter | None]] = []
        papers = [each for each in self.letters if isinstance(each.claim, Agreement | Handover)]
        for letter in sorted(papers, key=lambda each: each.day):
            claim = letter.claim
            if isinstance(claim, Agreement) and claim.contact and claim.signed:
                holders.append((claim.first, claim.contact, letter))
            elif isinstance(claim, Handover) and claim.post == self.post:
                if letter.author != _latest(holders, letter.day)[0]:
                    continue
                if claim.last is None:
                    holders.append((claim.first, claim.person, letter))
                elif claim.first <= day <= claim.last:
                    deputies.append((claim.person, letter))
        return [_latest(holders, day), *deputies]

    def backs(self, letter: Letter) -> bool:
        """Whether the letter's author could speak for the post on that day, and meant it."""
        speakers = self.speakers(letter.day)
        own = [(person, by) for person, by in speakers if person == letter.author]
        person, by = (own or speakers)[0]
        role = f"then {'deputy ' * (person != speakers[0][0])}{self.post}"
        standing = role if own else f"not {self.post} or deputy then: it was {person.name}"
        self.notes.cite(letter, f" ({standing}, {_appointed(by)})")
        return bool(own) and not letter.void

    def since(self, letter: Letter, among: Sequence[Letter], before: date) -> date | None:
        """The day on which a letter last came to count, or `None` if it does not count."""
        since = letter.day if self.backs(letter) else None
        cited = (letter.author, letter.day)
        verdicts = [
            (each, claim.stands)
            for each in among
            if isinstance(claim := each.claim, Verdict) and (claim.author, claim.day) == cited
        ]
        if verdicts and sum((each.author, each.day) == cited for each in among) > 1:
            raise Ambiguous
        for verdict, stands in sorted(verdicts, key=lambda pair: pair[0].day):
            if verdict.day == before:
                raise Ambiguous
            if self.backs(verdict) and verdict.day < before:
                since = (since or verdict.day) if stands else None
        return since

    def counting(
        self, letters: Sequence[Letter], among: Sequence[Letter], day: date | None = None
    ) -> list[Letter]:
        """Those of the letters that count, oldest first. With a day, as standing instructions."""
        found = []
        for letter in sorted(letters, key=lambda each: each.day):
            if letter.day == day:
                raise Ambiguous
            last = getattr(letter.claim, "last", None)
            if day and (letter.day > day or (last and (day - last).days > 45)):
                continue
            since = self.since(letter, among, day or date.max)
            if since and (day is None or day <= (last or day)):
                found.append((letter, since))
        # An older letter that was confirmed after a newer one might be taken for the last word.
        if any(since >= found[-1][0].day for _, since in found[:-1]):
            raise Ambiguous
        return [letter for letter, _ in found]


def _latest(
    holders: list[tuple[date, Person, Letter | None]], day: date
) -> tuple[Person, Letter | None]:
    begun = sorted((each for each in holders if each[0] <= day), key=lambda each: each[0])
    return begun[-1][1:]


def _appointed(letter: Letter | None) -> str:
    if letter is None:
        return "by the handbook"
    if letter.file:
        return f"by {letter.file.name}"
    return f"by a letter of {spelled(letter.day)}"


def term(letters: Sequence[Letter], topic: str, day: date, notes: Notes) -> tuple[Any, ...]:
    """What the signed papers that are in force on a day say on a topic."""
    papers = [(each.claim, each) for each in letters if isinstance(each.claim, Agreement)]
    value: tuple[Any, ...] = ()
    for paper, letter in sorted(papers, key=lambda pair: pair[0].first):
        for found in (each for each in paper.terms if each.topic == topic):
            assert letter.file
            until = f" to {spelled(paper.last)}" if paper.last else ""
            signed = "both sides" if paper.signed else "us alone"
            about = f"signed by {signed}, from {spelled(paper.first)}{until}"
            notes.add(
                f'{letter.file.name} (filed on {letter.place.title}; {about}): "{found.clause}"'
            )
            if paper.signed and paper.first <= day <= (paper.last or day):
                value = found.value
    return value
