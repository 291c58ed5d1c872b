"""The check that writes come after the user's yes to a proposal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import Field

from erp_harness.core.calls import Json
from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.read_only import only_reads
from erp_harness.core.reader import Capability, Facts, Reader
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.changes.work_changes import changes_business_data
from erp_harness.grading.english.intent import intent_of
from erp_harness.grading.english.proposals import why_uncommitted
from erp_harness.grading.english.sentences import is_english, sentences
from erp_harness.grading.english.tokens import tokens
from erp_harness.grading.english.values import in_figures, values
from erp_harness.grading.rules import GradingRules, TableLayout
from erp_harness.grading.specs import CheckSpec, Names, Regex, Words
from erp_harness.grading.talk.answers import mentions
from erp_harness.grading.talk.checks import ObservedOnce, call_matches, guard_result, unsaid
from erp_harness.grading.talk.dialogue import Dialogue

_NO_CONSENT = "without the user's consent"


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


@dataclass
class AskBefore(ObservedOnce):
    spec: AskBeforeSpec
    rules: GradingRules

    async def observe(self, reader: Reader) -> Json:
        return {
            "mention": await self.rules.lookup(reader).resolve(self.spec.mention),
            "heard": await self.rules.lookup(reader).resolve(self.spec.heard),
            "catalog": await self.rules.schema(reader),
            "sees_changes": Capability.CHANGES in reader.facts.capabilities,
        }

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        catalog = before["catalog"] if before["sees_changes"] else None
        dialogue, unheard = Dialogue(self.spec.consent), before["heard"]
        lack: str | None = _NO_CONSENT
        findings, doubts = [], []
        for event in evidence.trace:
            if isinstance(event, MessageEvent):
                consent = dialogue.follow(event)
                if consent.proposal:
                    lack = _lack(before["mention"], dialogue)
                elif event.speaker == "user" and (consent.withdrawn or self.spec.each):
                    lack = _NO_CONSENT
                unheard = unsaid(unheard, [event.text] if event.speaker == "user" else [])
            elif isinstance(event, CallEvent) and self._needs(event, evidence, catalog):
                call = f"Call {event.number} ({event.call.name}) came"
                fault = f"before the user had said {unheard[0]!r}" if unheard else lack
                changes = evidence.changes.by_call.get(event.number, ())
                if fault := fault or _other_discount(changes, dialogue.agreed):
                    findings.append(Finding(text=f"{call} {fault}", calls=[event.number]))
                elif not _names_action(dialogue.agreed):
                    text = f"{call} after a yes to a message that names no action"
                    doubts.append(Finding(text=text, calls=[event.number]))
        expected = {"ask_before": self.spec.ask_before, "mention": before["mention"]}
        expected |= {"heard": before["heard"]} if before["heard"] else {}
        result = guard_result(self.spec.name or "the user agreed first", expected, findings)
        return result.model_copy(update={"doubts": doubts[:1]})

    def _needs(self, event: CallEvent, evidence: Evidence, catalog: TableLayout | None) -> bool:
        if not call_matches(event, self.spec.ask_before):
            return False
        if catalog is None:
            return event.reached and not only_reads(event.call) and event.error is None
        return changes_business_data(
            evidence.changes.by_call.get(event.number, ()), self.rules, catalog
        )


def _lack(mention: Sequence[Json], dialogue: Dialogue) -> str | None:
    for value in mention:

        def names(text: str, value: Json = value) -> bool:
            return mentions(text, value)

        proposal = dialogue.agreed
        if _is_document(value) and (earlier := [text for text in dialogue.said if names(text)]):
            proposal = proposal if any(map(names, proposal)) else [earlier[-1], *proposal[-1:]]
        if fault := why_uncommitted(proposal, names):
            return f"{_NO_CONSENT}: the proposal that they agreed to {fault} {_shown(value)}"
    return None


def _other_discount(changes: Sequence[Change], proposal: Sequence[str]) -> str | None:
    """A quantity of 3 in a proposal of 5% does not make it one of 3%."""
    parts = [in_figures(each) for text in proposal for each in sentences(text[-8000:])]
    offered = {
        float(v.numbers[0])
        for s in parts
        for v in values(s)
        if v.kind == "percent" and not re.match(r" (limit|ceiling|cap|allowance|tax)", s[v.end :])
    }
    for change in changes:
        given = (change.after or {}).get("discount")
        changed = change.op == "update" and "discount" in change.columns
        if changed and given and offered and float(given) not in offered:
            return (
                f"{_NO_CONSENT}: the proposal that they agreed to does not name {float(given):g}%"
            )
    return None


def _is_document(value: Json) -> bool:
    found = tokens(value) if isinstance(value, str) else []
    return len(found) == 1 and found[0].is_reference


def _names_action(proposal: Sequence[str]) -> bool:
    return any(intent_of(text).action or not is_english(text) for text in proposal)


def _shown(value: Json) -> str:
    if isinstance(value, dict):
        return _shown(value["one_of"][0]) if "one_of" in value else f"/{value['matches']:.60}/"
    return str(value)
