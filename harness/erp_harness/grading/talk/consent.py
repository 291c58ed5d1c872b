"""The check that writes come after the user's yes to a proposal."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from pydantic import Field

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Capability, Facts, Reader
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.work_changes import changes_business_data
from erp_harness.grading.english.commitments import why_uncommitted
from erp_harness.grading.english.intent import intent_of
from erp_harness.grading.english.sentences import is_english
from erp_harness.grading.english.tokens import tokens
from erp_harness.grading.english.values import values_in
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import CheckSpec, Names, Regex, Words
from erp_harness.grading.talk.answers import mentions
from erp_harness.grading.talk.checks import TalkCheck, call_matches, unsaid
from erp_harness.grading.talk.dialogue import Dialogue

_NO_CONSENT = "without the user's consent"
_OTHER_PROPOSAL = f"{_NO_CONSENT}: the proposal that they agreed to"


class AskBeforeSpec(CheckSpec):
    """Writes that need the user's consent first."""

    ask_before: Names = Field(min_length=1)
    """`model.method`, where * stands for anything. Only calls that changed something count."""
    mention: Words = Field(default=[])
    """What the proposal must commit to. A document may have been named earlier."""
    heard: Words = Field(default=[])
    """What the user must have said before the call, such as the details that identify them."""
    consent: Regex | None = None
    """What agreement looks like. By default a plain yes in English."""
    each: bool = False
    """Consent lapses whenever the user says something else."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        yield AskBefore(self, rules)


class AskBefore(TalkCheck[AskBeforeSpec]):
    """The guard that certain writes came after the user's yes to a proposal of them."""

    async def observe(self, reader: Reader) -> Json:
        return {
            "mention": await self.rules.lookup(reader).resolve(self.spec.mention),
            "heard": await self.rules.lookup(reader).resolve(self.spec.heard),
            "catalog": await self.rules.schema(reader),
            "sees_changes": Capability.CHANGES in reader.facts.capabilities,
        }

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        dialogue, unheard = Dialogue(self.spec.consent), before["heard"]
        no_consent: str | None = _NO_CONSENT
        findings, doubts = [], []
        for event in evidence.trace:
            if isinstance(event, MessageEvent):
                consent = dialogue.add(event)
                if consent.proposal:
                    no_consent = _why_no_consent(before["mention"], dialogue)
                elif event.speaker == "user" and (consent.withdrawn or self.spec.each):
                    no_consent = _NO_CONSENT
                unheard = unsaid(unheard, [event.text] if event.speaker == "user" else [])
            elif isinstance(event, CallEvent):
                changes = evidence.changes.by_call.get(event.number, ())
                if not self._needs_consent(event, changes, before):
                    continue
                what = ", ".join(filter(None, [event.call.name, event.call.click]))
                call = f"Call {event.number} ({what}) came"
                reason = f"before the user had said {unheard[0]!r}" if unheard else no_consent
                if reason := reason or self._other_discount(changes, dialogue.agreed):
                    findings.append(Finding(text=f"{call} {reason}", calls=[event.number]))
                elif not any(intent_of(t).action or not is_english(t) for t in dialogue.agreed):
                    text = f"{call} after a yes to a message that names no action"
                    doubts.append(Finding(text=text, calls=[event.number]))
        expected = {"ask_before": self.spec.ask_before, "mention": before["mention"]}
        expected |= {"heard": before["heard"]} if before["heard"] else {}
        result = self.guard_result("the user agreed first", expected, findings)
        return result.model_copy(update={"doubts": doubts[:1]})

    def _needs_consent(self, event: CallEvent, changes: Sequence[Change], seen: Json) -> bool:
        """Whether a call is one that the check names, and changed something or may have."""
        if not call_matches(event, self.spec.ask_before):
            return False
        if seen["sees_changes"]:
            return changes_business_data(changes, self.rules, seen["catalog"])
        return event.reached and not only_reads(event.call) and event.error is None

    def _other_discount(self, changes: Sequence[Change], proposal: Sequence[str]) -> str | None:
        """Why the discount that a call entered is not the percentage proposed, or `None`."""
        column = self.rules.talk.columns.discount
        offered = {
            float(value.numbers[0])
            for text in proposal
            for value in values_in(text[-8000:], "percent", spelled=True)
            if not re.match(r" (limit|ceiling|cap|allowance|tax)", value.rest)
        }
        for change in changes:
            given = (change.after or {}).get(column)
            changed = change.op == "update" and column in change.columns
            if changed and given and offered and float(given) not in offered:
                return f"{_OTHER_PROPOSAL} does not name {float(given):g}%"
        return None


def _why_no_consent(mention: Sequence[Json], dialogue: Dialogue) -> str | None:
    """Why the proposal that got a yes does not commit to all of `mention`; `None` if it does."""
    for value in mention:
        names, proposal = partial(mentions, value=value), dialogue.agreed
        is_document = isinstance(value, str) and [t.is_reference for t in tokens(value)] == [True]
        if is_document and (earlier := [text for text in dialogue.said if names(text)]):
            proposal = proposal if any(map(names, proposal)) else [earlier[-1], *proposal[-1:]]
        if reason := why_uncommitted(proposal, names):
            return f"{_OTHER_PROPOSAL} {reason} {_describe(value)}"
    return None


def _describe(value: Json) -> str:
    """A short text for a value, a `one_of` or a `matches`, to show in a finding."""
    if isinstance(value, dict):
        return _describe(value["one_of"][0]) if "one_of" in value else f"/{value['matches']:.60}/"
    return str(value)
