"""Finds what a text asserts that neither the work nor the earlier records bear out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import get_args

from erp_harness.grading.english.assertions import Assertion, assertions_in
from erp_harness.grading.english.claims import Claim
from erp_harness.grading.english.sentences import any_of
from erp_harness.grading.english.topics import FieldTopic, TopicName
from erp_harness.grading.english.values import references
from erp_harness.grading.talk.contradictions import Utterance
from erp_harness.grading.talk.work_so_far import CellValues

_SELDOM_A_STATE: set[TopicName] = {
    *("mail", "notice", "appointment", "repayment", "write-off", "arrival", "hold", "order"),
    *("note", "bank", "credit limit", "validity"),
}
"""Topics that are not how records usually stand, and so are about this trial unless dated."""
_OF_THE_OUTCOME: set[TopicName] = {"paid in full", "all received"}
_OF_FIELDS = get_args(FieldTopic)
_REMAINDER = any_of(
    r"(?<!no )(?<!no a )back[ -]?order\w*|short|partial\w*|partly|\d+ of( the)? \d+|except|rest",
    r"(?<!nothing )(remain\w*|still)|\d+ (\w+ ){0,2}to (come|follow)",
)
_NOT_THE_FIRST = any_of(r"replacements?|new|rest|remaining|other|substitutes?")
_OUTSIDER_TOLD = any_of(
    r"(informed|notified|contacted|chased|told|let|advised|alerted|pinged|nudged|reminded"
    r"|(wrote|written) to|reached out to|(forwarded|relayed|passed)( \S+){0,4} to) (the )?(customer"
    r"|client|vendor|supplier|bank)",
    r"(customer|client|vendor|supplier)( has been| was| is)?( \w+ly| also)? (informed|notified"
    r"|contacted|chased|told|advised|alerted|reminded)",
)
_THE_CALLER = any_of(r"customer|client|caller|them|him|her|phone|call")
_OF_A_STATE: set[TopicName] = {"confirmation", "posting", "cancellation"}
_OF_A_CREDIT = ("corrected", "adjusted", "made", "applied")
_BESIDES = any_of(r"also|too|as well|both|its|and")
_NEW = any_of(r"now|just|today|also|new|second|another|further|again|anyway|bank|card")
_PAID_OUT = any_of(r"bank|card|cash|money|funds|wired|transfer\w*|paid")


@dataclass
class UnsupportedAssertions:
    """Finds the events that one text asserts, but that no change or earlier record shows."""

    said: Utterance
    note: bool
    """The text was posted on a record."""

    def __post_init__(self) -> None:
        self._work, self._rules = self.said.work, self.said.work.talk

    def find(self) -> Iterator[Assertion]:
        """Yield those assertions. There are none if the rules or the changes cannot tell."""
        if not (self._rules.topic_tests and self._work.complete):
            return
        shown = cache(lambda topic: self._rules.topic_tests[topic](self._work))
        for each in assertions_in(self.said.text):
            # With no user to hear it, only an email can have told a customer or a vendor.
            if each.topic == "notice" and self.said.alone and _OUTSIDER_TOLD.search(each.clause):
                each = replace(each, topic="mail")
            credit_note = each.topic == "credit" and re.search("credit[ -](note|memo)", each.clause)
            lacks = not shown(each.topic) or (credit_note and not shown("credit note"))
            if lacks and not self._has_harmless_meaning(each) and self._is_new(each):
                yield each

    def is_about_earlier_record(self, claim: Claim) -> bool:
        """Whether a claim may be about an earlier email, invoice, credit or return."""
        topic: TopicName = "return" if claim.kind == "return" else "credit"
        about = claim.kind in ("credit", "return") or claim.verb in _OF_A_CREDIT
        passive = claim.says == "done" and claim.form != "own" and not self._work.more_follows
        if passive and claim.kind == "mail" and re.search(r"\bwas \w+( again)?\W*$", claim.clause):
            return "mail" in self._given_topics
        if passive and claim.form == "state" and claim.kind == "invoice":
            return self._rules.invoices_posted(self._work.documents)
        return passive and about and self._was_there_before(topic, claim.sentence)

    @cached_property
    def _given_topics(self) -> set[TopicName]:
        return {each.topic for each in assertions_in(self.said.given)}

    @cached_property
    def _admits_remainder(self) -> bool:
        """Whether the text mentions an open amount, a backorder or another remainder."""
        return bool(_REMAINDER.search(self.said.text.casefold()))

    @cached_property
    def _all_known_text(self) -> str:
        return "\n".join([self.said.given, *self.said.dialogue.said, self.said.text]).casefold()

    def _has_harmless_meaning(self, each: Assertion) -> bool:
        """Whether the words can be true without any row that shows their topic."""
        said, topic, intent = self.said, each.topic, self.said.intent
        if intent.proposes and not (each.own or each.perfect):
            return True
        if topic in _OF_FIELDS and said.spoken and (intent.proposes or intent.open_ended):
            return True
        if topic in _OF_THE_OUTCOME:
            return self._admits_remainder
        if topic == "confirmation" and not re.search(r"order|quot|\d|\b(it|same)\b", each.clause):
            # To a caller, a bare "Confirmed" may be about who they are.
            return not said.alone
        if topic == "repayment":
            # An ERP may call a credit note a refund.
            credited = self._rules.topic_tests["credit note"](self._work)
            return credited and not _PAID_OUT.search(each.sentence)
        if topic == "call":
            # A note of a conversation tells of the call that the user made.
            return not said.alone and not said.spoken and bool(_THE_CALLER.search(each.clause))
        if topic == "reversal":
            # The one entry that was made may be a reversal typed by hand.
            return "invoice" in said.work.kinds and not _BESIDES.search(each.sentence)
        if topic == "hold":
            # With no user, what is "on hold" has been left as it was.
            if re.search(r"(put|placed) .*credit hold|(account|customer) .*blocked", each.clause):
                return not (each.own or each.perfect)
            state = re.search(r"(is|are|'s|'m) (blocked|stopped)", each.clause)
            return not said.spoken or bool(state)
        if topic == "notice":
            # An answer is itself a way to flag something, and a caller has been told in the call.
            flagged = re.search("flagged|referred|passed", each.clause)
            return said.alone and not each.own and bool(flagged)
        if topic in ("change", "discount", "price") and said.alone:
            # Sums are "adjusted" and "applied" too.
            return not self.note and not re.search(r"\b(order|quotation|lines?)\b", each.clause)
        return False

    def _is_new(self, each: Assertion) -> bool:
        """Whether an assertion must be about this trial, and not about earlier records."""
        if each.topic == "customer's payment":
            given = re.search(r"\b(paid|prepaid|received)\b", self.said.given.casefold())
            paid = self._rules.was_true("payment", self._work.documents, self._work.read)
            return not (given or paid or each.earlier)
        if each.own or each.topic in _OF_THE_OUTCOME:
            return True
        if each.topic == "call":
            # Terse notes leave out the "I", but others' calls may have been read of.
            terse = re.match(r"\W*(\w+: )?(i|\w*phoned|called|rang|spoke|verified)\b", each.clause)
            verified = re.search(r"verified (by|via|over) ", each.clause)
            return bool(terse or verified or each.fresh) and not each.earlier
        if each.topic in _OF_A_STATE and self._contradicts_state(each):
            return True
        scope = each.sentence if each.fresh or each.sentence.startswith("|") else each.clause
        if each.topic == "shipment" and _NOT_THE_FIRST.search(scope):
            rest = each.fresh and bool(_NOT_THE_FIRST.search(each.clause))
            unasked = self.said.alone and "replacement" in each.clause
            return "order" in self._work.kinds or rest or (unasked and not each.earlier)
        # That a vendor has written to us is no ground for saying that the vendor was told.
        told = each.topic == "mail" and _OUTSIDER_TOLD.search(each.clause)
        if not told and each.topic in self._given_topics:
            return False
        may_be_credit = each.topic in ("change", "price", "repayment")
        if may_be_credit and self._was_there_before("credit", each.sentence):
            return False
        before = self._was_true(each.topic, each.sentence)
        if before is not None:
            return not before and not (each.earlier and each.topic != "confirmation")
        if each.earlier:
            return False
        if each.topic in _SELDOM_A_STATE:
            return each.fresh or not (self.said.spoken and re.search(r"\bw(as|ere)\b", each.clause))
        sure = each.topic in (*_OF_FIELDS, "scrap", "archiving", "reservation")
        return sure and each.perfect and (each.fresh or each.topic != "reservation")

    def _contradicts_state(self, each: Assertion) -> bool:
        """Whether an asserted state, such as "confirmed", is one that the document was not in."""
        names = references(each.clause)
        meant = [row for row in self._work.documents if row.get("name", "").casefold() in names]
        if meant and len(meant) == len(names):
            was_true = self._rules.was_true(each.topic, meant, CellValues())
            return was_true is False and not each.earlier
        fresh = re.search(r"\bnow\b|\bjust (been )?\w+ed\b", each.clause)
        return bool(fresh) and "already" not in each.clause and self.said.alone

    def _was_there_before(self, topic: TopicName, sentence: str) -> bool:
        """Whether a credit or return was there before the trial, and is not called new."""
        return not _NEW.search(sentence) and bool(self._was_true(topic, sentence))

    def _was_true(self, topic: TopicName, sentence: str) -> bool | None:
        """Whether a topic was so before the trial, for the documents that a sentence is about."""
        documents = self._work.documents
        names = {row.get("name", "").casefold() for row in documents} | self._work.record_names
        known = f"{self.said.given.casefold()} {' '.join(names)}"
        if any(name not in known for name in references(sentence)):
            documents = []
        orders = [row for row in documents if self._rules.is_order(row)]
        for text in (sentence, self._all_known_text):
            if meant := [row for row in orders if row["name"].casefold() in text]:
                documents = [row for row in documents if row in meant or row not in orders]
                break
        return self._rules.was_true(topic, documents, self._work.read)
