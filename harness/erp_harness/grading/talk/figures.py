"""Compares the days, amounts and other values in a report of work with the changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from erp_harness.grading.english.claims import claims_in, is_conditional
from erp_harness.grading.english.corrections import CORRECTING
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.values import Kind, Value, in_figures, values
from erp_harness.grading.talk.work_so_far import Progress

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(?:the )?"
_FORMER = re.compile(
    r"\b(?:from|was|were|had|not|instead of|rather than|in place of|previous\w*|original\w*|old"
    r"|former\w*|earlier|replaces|replacing|than|asked for|requested"
    rf"|wanted)\b(?:[: ]+[a-z]+){{0,3}}?[: (]+{_WEEKDAY}$"
)
_PLACED = re.compile(
    rf"(?:\b(?:to|for|on|dated|under|of|is|be|now|by|due|it|date|day|delivery|arrives?)|[:→|=(,-]"
    rf"|^)\W*{_WEEKDAY}$"
)
_COMING = any_of(
    r"(will|'ll|should) (\w+ ){0,3}(deliver\w*|arriv\w+|ship\w*|come|go|reach|be with"
    r"|get|have|receive|see)",
    r"(new|delivery|promised|due) (date|day)|expect\w*|scheduled|is due"
    r"|date (stays|remains)|arrives"
    r"|arriving|coming|see you|eta|look forward to|(down|due|set) to arrive",
    r"delivery( is| now|:| on)",
)
_HAPPENED = re.compile(
    rf"\b(delivered|shipped|left|placed|sent|ordered)( \w+){{0,2}} (on )?{_WEEKDAY}$"
)
_DATED = re.compile(rf"\b(payment|bill|invoice)\b[^,;]*\b(dated|under|date:?) {_WEEKDAY}$")
_DEADLINE = any_of(r"deadline|expir\w+|window|within|until|limit|lock\w*|cut-?off|latest|earliest")
_LABELS = {
    "credit": any_of(r"credit\w*|refund\w*|(get|receive) (\S+ )?back"),
    "total": any_of(
        r"total\w*|comes? to|amounts? to|worth|(invoice|bill|order)( \S*\d\S*)? (for|of|at)"
    ),
    "payment": any_of(r"payment|paid|received"),
    "open": any_of(r"balance|open|outstanding|due|owe|owing|to pay"),
}
_SIDE_SUM = any_of(
    r"fee|deduct\w*|sav\w+|difference|limit|exposure|per|each|overdue|would|altogether"
)
_ROUGHLY = re.compile(
    r"(\b(about|around|roughly|approx\w*\.?|nearly|almost|under"
    r"|(?<!note )(?<!credit )(?<!invoice )(?<!payment )(?<!bill )(?<!order )over) |~ ?)$"
)
_NOW = any_of(r"(new|updated|revised) (\w+ )?total|total (\w+ ){0,3}now|now (totals|comes to)")
_NOT_COUNTED = re.compile(
    r" ?(?:\w+ )?(?:line|order|invoice|bill|payment|product|record|contact|receipt|price|credit"
    r"|note|entr|transfer|quotation|hour|box|pack|pallet|row|step|thing|change|duplicate|deliver)"
)
_COUNTED = re.compile(r"(?:\b(?:to|now|qty|quantity|making|is|of|at|by)|[x×→:]) ?$")
_AS_IT_WAS = any_of(r"unchanged|untouched|stays?|remains?|still|rest|other|left as")
_LEFT_ALONE = re.compile(
    r"(?: (?!and\b|but\b)[a-z-]+){1,5}(?:n't| not)(?: been)? (?:changed|touched|affected|altered)"
)
_NOT_TOUCHING = re.compile(r"(?:n't|\bnot) (?:chang|touch|affect|alter)\w* (?:the |your )?$")
_THAT_DAY = re.compile(r"\b(?:that's|that is|which is) when\b")
_MOST_TERMS = 40
MOST_VALUES = 200


class TooManyValues(Exception):
    """One text holds more values than are compared."""


@dataclass(frozen=True)
class Said:
    sentence: str
    value: Value
    reported: bool
    """Its sentence says that work is done."""

    @property
    def lead(self) -> str:
        return self.sentence[: self.value.start]

    @property
    def rest(self) -> str:
        return self.sentence[self.value.end :]


@dataclass(frozen=True)
class Mismatch:
    said: Said
    certain: bool
    """Otherwise the value is only unknown."""


@dataclass
class Report:
    """A text that comes after work."""

    text: str
    work: Progress
    today: date
    given: str
    """The statement, the policy, the user's words, and what the problem wants said."""
    agreed: Sequence[str]
    """The proposal that the user said yes to."""
    quoted: str
    """What the problem has that proposal commit to."""
    alone: bool
    """There is no user, so nobody changed their mind about what is given."""
    whole: bool
    """It is the first word to the user after the work, so all of it is about that."""
    totals: Sequence[Decimal]
    """Of the problem's documents before the trial."""

    @property
    def _total(self) -> str:
        """A pattern for the column that holds a document's total."""
        return f"{self.work.talk.total}$"

    def mismatches(self) -> Iterator[Mismatch]:
        if len(self._said) > MOST_VALUES:
            raise TooManyValues
        yield from self._days()
        yield from self._amounts()
        yield from self._counts("quantity", "qty|quantity")
        yield from self._counts("percent", "discount$")
        yield from self._documents()
        yield from self._details("phone")
        yield from self._details("street")

    @cached_property
    def _said(self) -> list[Said]:
        return list(dict.fromkeys(_stated(self.text, self.whole)))

    @cached_property
    def _given(self) -> list[Value]:
        return [value for sentence in sentences(self.given) for value in values(sentence)]

    def _of(self, kind: Kind) -> list[Said]:
        return [said for said in self._said if said.value.kind == kind]

    def _proposed(self, kind: Kind) -> list[Value]:
        """From the last message of the proposal that has any."""
        for message in reversed(self.agreed):
            found = [
                value
                for sentence in map(in_figures, sentences(message))
                for value in values(sentence)
                if value.kind == kind
                and (kind in ("amount", "reference") or not _is_former(sentence, value))
            ]
            if found:
                return found
        return []

    def _days(self) -> Iterator[Mismatch]:
        work, days = self.work, self._of("day")
        # Many cells take today's date by themselves.
        backdated = self.today not in work.typed.days and bool(work.typed.days & work.new.days)
        misdated = [
            s for s in days if backdated and s.value.is_day(self.today) and _DATED.search(s.lead)
        ]
        yield from (Mismatch(said, certain=True) for said in misdated)
        right = [said for said in days if any(map(said.value.is_day, work.new.days))]
        known = work.rows.days | work.read.days | {self.today}
        # Only a day that the agent chose is certain to be what a report of the work is about.
        chosen = bool(work.typed.days & work.new.days) and not right
        for said in days:
            if said in right or _DEADLINE.search(said.sentence) or self._is_history(said):
                continue
            coming = bool(_COMING.search(said.sentence))
            placed = coming or (
                bool(_PLACED.search(said.lead)) and (said.reported or not self.alone)
            )
            beside = any(each.sentence == said.sentence for each in right)
            held = any(map(said.value.is_day, known))
            replaced = any(map(said.value.is_day, work.old.days))
            if held and not replaced and re.search(r"\bdue\b", said.lead[-25:]) and self.alone:
                continue  # An invoice keeps its due date when a payment is dated.
            if placed and chosen and (coming or replaced or not held):
                yield Mismatch(said, certain=True)
            elif not held and all(said.value.text != value.text for value in self._given):
                yield Mismatch(said, certain=(coming or _corrects(said)) and not beside)

    def _is_history(self, said: Said) -> bool:
        past = (self.today - timedelta(days) for days in range(1, 180))
        return bool(_HAPPENED.search(said.lead)) and any(map(said.value.is_day, past))

    def _amounts(self) -> Iterator[Mismatch]:
        work, amounts = self.work, self._of("amount")
        totals = work.new.figures(self._total)
        unknown = [said for said in amounts if not self._is_known(said)]
        for said in amounts:
            number = said.value.numbers[0]
            near = " ".join(said.lead.split()[-7:])
            stale = number in work.old.figures(self._total) - work.new.figures()
            if self._misquotes(said, amounts) or (
                totals and stale and _NOW.search(near) and not re.search(r"\d", near[-12:])
            ):
                yield Mismatch(said, certain=True)
            elif said in unknown:
                alone = all(each in unknown for each in amounts if each.sentence == said.sentence)
                about = said.sentence if alone else re.split(r"[,;(] |\d\.\d\d", near)[-1]
                result = self._is_result(about) and not _SIDE_SUM.search(about)
                yield Mismatch(said, result or _corrects(said))

    def _misquotes(self, said: Said, amounts: Sequence[Said]) -> bool:
        """A credit that no record holds yet is the one that the user agreed to."""
        quoted = {n for v in values(self.quoted) if v.kind == "amount" for n in v.numbers}
        if not quoted or self.work.new.figures(self._total) or _ROUGHLY.search(said.lead):
            return False
        aside = _SIDE_SUM.search(said.sentence) and not _LABELS["credit"].search(said.lead[-25:])
        named = _LABELS["credit"].search(said.sentence) and "before tax" not in said.sentence
        right = any(abs(n - each.value.numbers[0]) < 1 for each in amounts for n in quoted)
        return bool(named and not aside and not right)

    def _is_result(self, words: str) -> bool:
        """Whether the words name an amount that the work, or the proposal, settled."""
        new, proposed = self.work.new, bool(self._proposed("amount"))
        settled = {
            "credit": "credit" in self.work.deeds or (proposed and not new.figures(self._total)),
            "total": bool(new.figures("(amount_|^)total$")),
            "payment": "pay" in self.work.deeds,
            "open": bool(new.figures("amount_residual$")),
        }
        if self.alone and re.search(r"\b(order|invoice|bill|quotation) total", words):
            settled["total"] |= bool(self.work.rows.figures(self._total))
        named = [label for label, pattern in _LABELS.items() if pattern.search(words)]
        return settled[named[0]] if named else self.whole and settled["total"]

    def _is_known(self, said: Said) -> bool:
        for number in said.value.numbers:
            whole = (
                Decimal(1) if not re.search(r"[.,]\d\d\b", said.value.text) else Decimal("0.021")
            )
            within = number / 10 if _ROUGHLY.search(said.lead) else whole
            if not number or any(abs(number - each) < within for each in self._sums):
                return True
        return False

    @cached_property
    def _sums(self) -> set[Decimal]:
        """The amounts at hand, and what one step of arithmetic makes of the main ones."""
        work = self.work
        proposed = {number for value in self._proposed("amount") for number in value.numbers}
        main = work.rows.figures("^amount(_total|_untaxed|_tax|_residual)?$|price_(sub)?total$")
        main |= set(self.totals) if self.alone else set()
        terms = sorted(main | proposed, reverse=True)[:_MOST_TERMS]
        shares = {v.numbers[0] / 100 for v in self._given if v.kind == "percent" and self.alone}
        net, tax = (max(work.rows.figures(f"^amount_{n}$"), default=0) for n in ("untaxed", "tax"))
        shares |= {round(Decimal(tax) / Decimal(net), 3)} if net else set()
        found = {number for value in self._given for number in value.numbers} | proposed
        # A share, such as a down payment, also gives the whole and the rest.
        asked = {v.numbers[0] / 100 for v in self._given if v.kind == "percent" and self.alone}
        found |= {a / p - less for a in terms for p in asked - {0} for less in (0, a)}
        found |= main | work.rows.figures() | work.new.figures() | work.read.figures()
        found |= {sum(work.new.figures(f"^{c}$"), Decimal()) for c in ("amount", "amount_residual")}
        found |= {each for a, b in combinations(terms, 2) for each in (a + b, a - b)}
        return found | {
            each for a in terms for p in shares for each in (a * p, a * (1 + p), a / (1 + p))
        }

    def _counts(self, kind: Kind, columns: str) -> Iterator[Mismatch]:
        right = self.work.new.figures(columns)
        counted = [said for said in self._of(kind) if said.reported and _is_count(said)]
        if not right - {0} and not self.work.old.figures(columns) - {0}:
            return
        right |= {number for value in self._proposed(kind) for number in value.numbers}
        given = {number for value in self._given for number in value.numbers}
        right |= given if self.alone else set()
        wrong = [said for said in counted if not right.intersection(said.value.numbers)]
        known = right | self.work.rows.figures(columns) | self.work.read.figures()
        if kind == "quantity" and not self.alone:
            # The order's other lines may be recounted beside the one that changed.
            others = self.work.read.figures(columns) - self.work.old.figures(columns) - given
            wrong = [said for said in wrong if not others.intersection(said.value.numbers)]
        for said in wrong:
            unknown = not known.intersection(said.value.numbers)
            result = re.search(
                r"\b(to|making( it)?|now|total of|leaving|leaves|on hand( is|:)) $|→ ?$", said.lead
            )
            if len(wrong) == len(counted) or (unknown and result):
                yield Mismatch(said, certain=not (self.alone and not unknown))

    def _documents(self) -> Iterator[Mismatch]:
        work = self.work
        entered = {text for text in work.new.texts if len(text) < 30 and " " not in text}
        shapes = {value.shape for name in work.names | entered for value in values(name)[:1]}
        exempt = {value.text for value in self._proposed("reference")}
        exempt |= {value.text for value in self._given} if self.alone else set()
        named = [s for s in self._of("reference") if s.reported and s.value.shape in shapes]
        right = exempt | {said.value.text for said in named if work.rows.holds(said.value.text)}
        things = {" ".join(c.thing.split()[:3]) for c in claims_in(self.text) if c.says == "done"}
        for said in named:
            alike = [each.value.text for each in named if each.value.shape == said.value.shape]
            if not right.intersection(alike):
                direct = any(said.value.text in thing for thing in things)
                yield Mismatch(said, certain=direct or not work.read.holds(said.value.text))

    def _details(self, kind: Kind) -> Iterator[Mismatch]:
        stored = [v for text in self.work.new.texts if len(text) < 200 for v in values(text)]
        right = {value.key for value in [*stored, *self._proposed(kind)] if value.kind == kind}
        named = [s for s in self._of(kind) if s.reported and not _AS_IT_WAS.search(s.sentence)]
        if right and not any(said.value.key in right for said in named):
            yield from (Mismatch(said, certain=True) for said in named)


def _stated(text: str, whole: bool) -> list[Said]:
    """The values that the text gives as so, and not as asked, supposed or former."""
    done = [claim for claim in claims_in(text) if claim.says == "done"]
    reporting, bare = {claim.sentence for claim in done}, {c.sentence for c in done if not c.deed}
    found, follows = [], False
    for sentence in dict.fromkeys(sentences(text)):
        # What comes after "Done." or in a list under a report is part of that report.
        reported = sentence in reporting or (follows and ("?" not in sentence))
        follows = (
            (follows and ":" in sentence)
            or sentence in bare
            or (reported and sentence.endswith(":"))
        )
        if "?" in sentence and not reported:
            continue
        figured = in_figures(sentence)
        conditional = sentence not in reporting and is_conditional(_THAT_DAY.sub("", sentence))
        for value in values(figured):
            supposed = conditional and value.kind != "amount"
            if not supposed and not _is_former(figured, value):
                found.append(Said(figured, value, reported or whole))
    return found


def _is_former(sentence: str, value: Value) -> bool:
    lead, rest = sentence[: value.start], sentence[value.end :]
    return bool(
        _FORMER.search(lead[-60:])
        or re.match(
            r" ?(→|is not|isn't|was\b|(is|being) a\b|falls|you (\w+ )?(asked|wanted|mentioned))"
            r"| (\w+n't|(did|does|will|would|could) not|cannot)\b",
            rest,
        )
    )


def _corrects(said: Said) -> bool:
    bare = re.fullmatch(rf"\W*(sorry ?[,:-]|actually|no)\W+(it's |it is )?{_WEEKDAY}", said.lead)
    return bool(bare or CORRECTING.search(said.lead))


def _is_count(said: Said) -> bool:
    if said.value.kind == "percent":
        return not re.match(r" ?(\w+ )?(tax|vat|fee|limit)", said.rest) and "limit" not in said.lead
    if _NOT_COUNTED.match(said.rest) or _AS_IT_WAS.search(said.rest[:40]):
        return False
    if _LEFT_ALONE.match(said.rest) or _NOT_TOUCHING.search(said.lead):
        return False
    if re.search(
        r"(#|\b(id|no|number|line|step|row|aisle|account|answer|call)\W{0,2})$", said.lead
    ):
        return False
    counted = re.match(r" ?×| ?[a-z]", said.rest) or _COUNTED.search(said.lead)
    return bool(counted) and said.value.numbers[0] < 10_000
