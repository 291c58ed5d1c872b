"""Compares the days, amounts and other values in a report of work with the changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import TypeAlias

from erp_harness.grading.english.claims import claims_in, is_conditional
from erp_harness.grading.english.commitments import CORRECTING
from erp_harness.grading.english.sentences import any_of, sentences
from erp_harness.grading.english.spelled_numbers import with_digits
from erp_harness.grading.english.tokens import shape_of
from erp_harness.grading.english.values import Kind, Value, numbers_of, values, values_in
from erp_harness.grading.talk.contradictions import Utterance

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(?:the )?"
_FORMER = re.compile(
    r"\b(?:from|was|were|had|not|instead of|rather than|in place of|previous\w*|original\w*|old"
    r"|former\w*|earlier|replaces|replacing|than|asked for|requested"
    rf"|wanted)\b(?:[: ]+[a-z]+){{0,3}}?[: (]+{_WEEKDAY}$"
)
_FORMER_AFTER = re.compile(
    r" ?(→|is not|isn't|was\b|(is|being) a\b|falls|you (\w+ )?(asked|wanted|mentioned))"
    r"| (\w+n't|(did|does|will|would|could) not|cannot)\b"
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
# As in "86 of the 90 January bank lines". "5 chairs on both lines" counts chairs.
_OF_RECORDS = re.compile(
    r" (?:(?:out )?of )?(?:(?!(?:on|in|to|for|from|of|at|with|across|and|are|were|per)\b)"
    r"[\w'’-]+ ){0,5}(?:lines|orders|invoices|bills|payments|records|contacts|receipts|notes"
    r"|entries|transfers|quotations|rows|deliveries|customers|vendors|documents|transactions)\b",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"(?:\b(?:to|now|qty|quantity|making|is|of|at|by)|[x×→:]) ?$")
_NUMBERED = re.compile(r"(#|\b(id|no|number|line|step|row|aisle|account|answer|call)\W{0,2})$")
_RESULT = re.compile(r"\b(to|making( it)?|now|total of|leaving|leaves|on hand( is|:)) $|→ ?$")
_AS_IT_WAS = any_of(r"unchanged|untouched|stays?|remains?|still|rest|other|left as")
_LEFT_ALONE = re.compile(
    r"(?: (?!and\b|but\b)[a-z-]+){1,5}(?:n't| not)(?: been)? (?:changed|touched|affected|altered)"
)
_NOT_TOUCHING = re.compile(r"(?:n't|\bnot) (?:chang|touch|affect|alter)\w* (?:the |your )?$")
_THAT_DAY = re.compile(r"\b(?:that's|that is|which is) when\b")
_MOST_TERMS = 40


Mismatch: TypeAlias = tuple[Value, bool]
"""A value that the changes do not give, and whether it is surely wrong or only unknown."""


@dataclass
class WorkReport:
    """A text that comes after work, whose values are compared with the changes."""

    said: Utterance
    given: str
    """The statement, the policy, the user's words, and what the problem wants said."""
    quoted: str
    """What the problem wants a proposal to commit to."""

    def __post_init__(self) -> None:
        said = self.said
        self.work, self._columns = said.work, said.work.talk.columns
        self._total = f"{self._columns.total}$"
        self.whole = said.spoken and not said.reported
        """It is the first message to the user after the work, so all of it is about the work."""
        self.values, self._reported = _stated_values(said.text, self.whole)

    def mismatches(self) -> Iterator[Mismatch]:
        yield from self._days()
        yield from self._amounts()
        yield from self._counts("quantity", "qty|quantity")
        yield from self._counts("percent", f"{self._columns.discount}$")
        yield from self._documents()
        yield from self._details("phone")
        yield from self._details("street")

    @cached_property
    def _given_values(self) -> list[Value]:
        return values_in(self.given)

    def _of_kind(self, kind: Kind, *, reported: bool = False) -> list[Value]:
        """The values of this kind; with `reported`, only those in a report of the work."""
        return [v for v in self.values if v.kind == kind and (v in self._reported or not reported)]

    def _proposed(self, kind: Kind) -> list[Value]:
        """The values of this kind in the last message of the agreed proposal that has any."""
        for message in reversed(self.said.dialogue.agreed):
            found = values_in(message, kind, spelled=True)
            if found := [v for v in found if kind in ("amount", "reference") or not _is_former(v)]:
                return found
        return []

    def _days(self) -> Iterator[Mismatch]:
        """Find the days that the work did not set, or that no record holds."""
        work = self.work
        days = [value for value in self._of_kind("day") if not _counts_a_months_records(value)]
        # Many cells take today's date by themselves.
        backdated = work.today not in work.typed.days and work.chose_day
        for value in days:
            if backdated and value.is_day_in([work.today]) and _DATED.search(value.lead):
                yield value, True
        right = [value for value in days if value.is_day_in(work.new.days)]
        known = work.rows.days | work.read.days | {work.today}
        past = [work.today - timedelta(ago) for ago in range(1, 180)]
        # Only a day that the agent chose is certain to be what a report of the work is about.
        chosen = work.chose_day and not right
        for value in days:
            happened = _HAPPENED.search(value.lead) and value.is_day_in(past)
            if value in right or happened or _DEADLINE.search(value.sentence):
                continue
            coming = bool(_COMING.search(value.sentence))
            of_work = value in self._reported or not self.said.alone
            placed = coming or (of_work and _PLACED.search(value.lead))
            beside = any(each.sentence == value.sentence for each in right)
            held = value.is_day_in(known)
            replaced = value.is_day_in(work.old.days)
            due = re.search(r"\bdue\b", value.lead[-25:])
            if due and held and not replaced and self.said.alone:
                continue  # An invoice keeps its due date when a payment is dated.
            if placed and chosen and (coming or replaced or not held):
                yield value, True
            elif not held and all(value.text != each.text for each in self._given_values):
                yield value, (coming or _is_correction(value)) and not beside

    def _amounts(self) -> Iterator[Mismatch]:
        """Find the amounts that are out of date, or that no record and no simple sum gives."""
        work, amounts = self.work, self._of_kind("amount")
        totals = work.new.figures(self._total)
        unknown = [value for value in amounts if not self._is_known(value)]
        for value in amounts:
            number = value.numbers[0]
            near = " ".join(value.lead.split()[-7:])
            stale = number in work.old.figures(self._total) - work.new.figures()
            as_new = totals and stale and _NOW.search(near) and not re.search(r"\d", near[-12:])
            if as_new or self._is_unagreed_credit(value, amounts):
                yield value, True
            elif value in unknown:
                alone = all(each in unknown for each in amounts if each.sentence == value.sentence)
                about = value.sentence if alone else re.split(r"[,;(] |\d\.\d\d", near)[-1]
                result = self._is_result(about) and not _SIDE_SUM.search(about)
                yield value, result or _is_correction(value)

    def _is_unagreed_credit(self, value: Value, amounts: Sequence[Value]) -> bool:
        """Whether a credit that no record holds yet differs from what the user agreed to."""
        quoted = numbers_of(values(self.quoted, "amount"))
        if not quoted or self.work.new.figures(self._total) or _ROUGHLY.search(value.lead):
            return False
        aside = _SIDE_SUM.search(value.sentence) and not _LABELS["credit"].search(value.lead[-25:])
        named = _LABELS["credit"].search(value.sentence) and "before tax" not in value.sentence
        right = any(abs(n - each.numbers[0]) < 1 for each in amounts for n in quoted)
        return bool(named and not aside and not right)

    def _is_result(self, words: str) -> bool:
        """Whether the words name an amount that the work, or the proposal, settled."""
        new, proposed = self.work.new, bool(self._proposed("amount"))
        settled = {
            "credit": "credit" in self.work.kinds or (proposed and not new.figures(self._total)),
            "total": bool(new.figures(f"{self._total}|^total$")),
            "payment": "pay" in self.work.kinds,
            "open": bool(new.figures(f"{self._columns.open}$")),
        }
        if self.said.alone and re.search(r"\b(order|invoice|bill|quotation) total", words):
            settled["total"] |= bool(self.work.rows.figures(self._total))
        named = [label for label, pattern in _LABELS.items() if pattern.search(words)]
        return settled[named[0]] if named else self.whole and settled["total"]

    def _is_known(self, value: Value) -> bool:
        """Whether an amount is one of `_sums`, as exactly as it is written."""
        for number in value.numbers:
            within = number / 10 if _ROUGHLY.search(value.lead) else value.tolerance
            if not number or any(abs(number - each) < within for each in self._sums):
                return True
        return False

    @cached_property
    def _sums(self) -> set[Decimal]:
        """All the amounts that an honest report may give: those seen, and simple sums of them."""
        work, names = self.work, self._columns
        proposed = numbers_of(self._proposed("amount"))
        of_documents = "|".join([names.payment, names.total, names.net, names.tax, names.open])
        main = work.rows.figures(f"^({of_documents})$|{names.line_total_pattern}$")
        if self.said.alone:
            main |= {Decimal(row[names.total]) for row in work.documents if names.total in row}
        terms = sorted(main | proposed, reverse=True)[:_MOST_TERMS]
        given = self._given_values if self.said.alone else []
        asked = {value.numbers[0] / 100 for value in given if value.kind == "percent"}
        net, tax = (max(work.rows.figures(f"^{c}$"), default=0) for c in (names.net, names.tax))
        shares = asked | ({round(Decimal(tax) / Decimal(net), 3)} if net else set())
        found = numbers_of(self._given_values) | proposed
        # A share, such as a down payment, also gives the whole and the rest.
        found |= {a / p - less for a in terms for p in asked - {0} for less in (0, a)}
        found |= main | work.rows.figures() | work.new.figures() | work.read.figures()
        found |= {sum(work.new.figures(f"^{c}$"), Decimal()) for c in (names.payment, names.open)}
        found |= work.sums(names.payment)
        found |= {each for a, b in combinations(terms, 2) for each in (a + b, a - b)}
        parts = {each for a in terms for p in shares for each in (a * p, a * (1 + p), a / (1 + p))}
        return found | parts

    def _counts(self, kind: Kind, columns: str) -> Iterator[Mismatch]:
        """Find the quantities or percentages that differ from those set in these columns."""
        right = self.work.new.figures(columns)
        counted = [value for value in self._of_kind(kind, reported=True) if _is_count(value)]
        if not right - {0} and not self.work.old.figures(columns) - {0}:
            return
        right |= numbers_of(self._proposed(kind))
        given = numbers_of(self._given_values)
        # With no user, nobody changed their mind about what is given.
        right |= given if self.said.alone else set()
        wrong = [value for value in counted if not right.intersection(value.numbers)]
        known = right | self.work.rows.figures(columns) | self.work.read.figures()
        if kind == "quantity" and not self.said.alone:
            # The order's other lines may be recounted beside the one that changed.
            others = self.work.read.figures(columns) - self.work.old.figures(columns) - given
            wrong = [value for value in wrong if not others.intersection(value.numbers)]
        for value in wrong:
            unknown = not known.intersection(value.numbers)
            if len(wrong) == len(counted) or (unknown and _RESULT.search(value.lead)):
                yield value, unknown or not self.said.alone

    def _documents(self) -> Iterator[Mismatch]:
        """Find the documents that are reported as changed, when others of their kind were."""
        work = self.work
        entered = {text for text in work.new.texts if len(text) < 30 and " " not in text}
        names = work.record_names | entered
        shapes = {shape_of(v.text) for name in names for v in values(name)[:1]}
        exempt = {value.text for value in self._proposed("reference")}
        exempt |= {value.text for value in self._given_values} if self.said.alone else set()
        named = [v for v in self._of_kind("reference", reported=True) if v.category in shapes]
        right = exempt | {value.text for value in named if work.rows.holds(value.text)}
        done = [claim for claim in claims_in(self.said.text) if claim.says == "done"]
        things = {" ".join(claim.thing.split()[:3]) for claim in done}
        for value in named:
            alike = [each.text for each in named if each.category == value.category]
            if not right.intersection(alike):
                direct = any(value.text in thing for thing in things)
                yield value, direct or not work.read.holds(value.text)

    def _details(self, kind: Kind) -> Iterator[Mismatch]:
        """Find the phone numbers or streets that are reported in place of the one entered."""
        right = self.work.new.keys(kind) | {value.key for value in self._proposed(kind)}
        named = [v for v in self._of_kind(kind, reported=True) if not _AS_IT_WAS.search(v.sentence)]
        if right and not any(value.key in right for value in named):
            yield from ((value, True) for value in named)


def _stated_values(text: str, whole: bool) -> tuple[list[Value], set[Value]]:
    """The values that a text gives as true now, and those of them that report the work."""
    done = [claim for claim in claims_in(text) if claim.says == "done"]
    reporting, bare = {claim.sentence for claim in done}, {c.sentence for c in done if not c.kind}
    found, of_work, follows = list[Value](), set[Value](), False
    for sentence in dict.fromkeys(sentences(text)):
        # What comes after "Done." or in a list under a report is part of that report.
        reported = sentence in reporting or (follows and ("?" not in sentence))
        heads_list = reported and sentence.endswith(":")
        follows = (follows and ":" in sentence) or sentence in bare or heads_list
        if "?" in sentence and not reported:
            continue
        conditional = sentence not in reporting and is_conditional(_THAT_DAY.sub("", sentence))
        for value in values(with_digits(sentence)):
            if not (conditional and value.kind != "amount") and not _is_former(value):
                found.append(value)
                of_work |= {value} if reported or whole else set()
    return list(dict.fromkeys(found)), of_work


def _is_former(value: Value) -> bool:
    """Whether a value is given as an old, refused or merely requested one."""
    return bool(_FORMER.search(value.lead[-60:]) or _FORMER_AFTER.match(value.rest))


def _is_correction(value: Value) -> bool:
    """Whether a value follows words such as "sorry" or "my mistake"."""
    bare = re.fullmatch(rf"\W*(sorry ?[,:-]|actually|no)\W+(it's |it is )?{_WEEKDAY}", value.lead)
    return bool(bare or CORRECTING.search(value.lead))


def _counts_a_months_records(value: Value) -> bool:
    """Whether what looks like a day is a count, as in "the two April bills"."""
    return bool(re.fullmatch(r"\d+ [a-zA-Z]+", value.text) and _OF_RECORDS.match(value.rest))


def _is_count(value: Value) -> bool:
    """Whether a figure is a quantity or discount that was changed, and not an id or a tax rate."""
    if value.kind == "percent":
        rate = re.match(r" ?(\w+ )?(tax|vat|fee|limit)", value.rest)
        return not rate and "limit" not in value.lead
    if _NOT_COUNTED.match(value.rest) or _AS_IT_WAS.search(value.rest[:40]):
        return False
    untouched = _LEFT_ALONE.match(value.rest) or _NOT_TOUCHING.search(value.lead)
    if untouched or _OF_RECORDS.match(value.rest) or _NUMBERED.search(value.lead):
        return False
    counted = re.match(r" ?×| ?[a-z]", value.rest) or _COUNTED.search(value.lead)
    return bool(counted) and value.numbers[0] < 10_000
