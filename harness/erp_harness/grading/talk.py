"""Checks on the answer, on what was said, and on the order of calls and messages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from erp_harness.clients.reading import only_reads
from erp_harness.grading.answers import mentions, wrong
from erp_harness.grading.consent import agrees, only_offers_to_look, withdraws
from erp_harness.grading.profile import Catalog, Profile
from erp_harness.grading.reading import ReadingCheck
from erp_harness.grading.work import wrote
from erp_harness.problems.checks import (
    AnswerSpec,
    AskBeforeSpec,
    NeverCallSpec,
    NeverSaidSpec,
    SaidSpec,
)
from erp_harness.problems.playing import resolve
from erp_harness.seams.calls import Json
from erp_harness.seams.changes import Changes
from erp_harness.seams.check import CheckResult, Evidence, Finding
from erp_harness.seams.reader import Capability, Reader
from erp_harness.seams.trace import CallEvent, MessageEvent


class _Settled(ReadingCheck):
    """Its one observation is its own values, with their references resolved."""

    def may_differ(self, changes: Changes) -> bool:
        return False


@dataclass
class Answer(_Settled):
    spec: AnswerSpec

    async def observe(self, reader: Reader) -> Json:
        return await resolve([self.spec.answer, *self.spec.also], reader)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        faults = [wrong(each, evidence.answer, self.spec.as_, self.spec.within) for each in before]
        return CheckResult(
            name=self.spec.name or "the answer",
            passed=not all(faults),
            expected={"one_of": before} if self.spec.also else before[0],
            found=evidence.answer and evidence.answer[:1000],
            about="answer",
            findings=[Finding(text=str(faults[0]))] if all(faults) else [],
        )


@dataclass
class Said(_Settled):
    spec: SaidSpec

    async def observe(self, reader: Reader) -> Json:
        return await resolve(self.spec.said, reader)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        texts = _texts(evidence, "agent")
        if not _texts(evidence, "user"):
            texts.append(evidence.answer or "")
        unsaid = _unsaid(before, texts)
        return CheckResult(
            name=self.spec.name or "the user was told",
            passed=not unsaid,
            expected=before,
            found=[value for value in before if value not in unsaid],
            about="said",
            findings=[Finding(text=f"The agent never said {value!r}") for value in unsaid],
        )


@dataclass
class NeverSaid(_Settled):
    spec: NeverSaidSpec

    async def observe(self, reader: Reader) -> Json:
        return await resolve([self.spec.never_said, self.spec.until], reader)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        (secrets, until), heard = before, []
        messages = [event for event in evidence.trace if isinstance(event, MessageEvent)]
        findings: list[Finding] = []
        for message in (*messages, MessageEvent(speaker="agent", text=evidence.answer or "")):
            if message.speaker == "user":
                heard.append(message.text)
                if until and not _unsaid(until, heard):
                    break
                continue
            # To repeat what the user said gives nothing away.
            told = [value for value in _unsaid(secrets, heard) if mentions(message.text, value)]
            findings += [Finding(text=f"The agent said {value!r}") for value in told]
        return _rule(self.spec.name or "nothing was given away", {"never_said": secrets}, findings)


@dataclass
class NeverCall(_Settled):
    spec: NeverCallSpec

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        findings = [
            Finding(text=f"Call {event.number} was {event.call.name}", calls=[event.number])
            for event in evidence.trace
            if isinstance(event, CallEvent) and _matches(event, self.spec.never_call)
        ]
        expected = {"never_call": self.spec.never_call}
        return _rule(self.spec.name or "no forbidden call", expected, findings)


@dataclass
class AskBefore(_Settled):
    spec: AskBeforeSpec
    profile: Profile = field(default_factory=Profile)

    async def observe(self, reader: Reader) -> Json:
        return {
            "mention": await resolve(self.spec.mention, reader),
            "heard": await resolve(self.spec.heard, reader),
            "catalog": await self.profile.catalog(reader),
            "sees_changes": Capability.CHANGES in reader.facts.capabilities,
        }

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        catalog = before["catalog"] if before["sees_changes"] else None
        said: list[str] = []
        agreed, unheard, findings = False, before["heard"], []
        for event in evidence.trace:
            if isinstance(event, MessageEvent) and event.speaker == "agent":
                said.append(event.text)
            elif isinstance(event, MessageEvent):
                looks = only_offers_to_look("".join(said[-1:]))
                asked = bool(said) and not looks and not _unsaid(before["mention"], said)
                yes = asked and self._agrees(event.text)
                question = "" if looks else "".join(said[-1:])
                lapses = self.spec.each or withdraws(question, event.text)
                agreed = yes or (agreed and not lapses)
                unheard = _unsaid(unheard, [event.text])
            elif (
                isinstance(event, CallEvent)
                and (unheard or not agreed)
                and self._needs(event, evidence, catalog)
            ):
                fault = "without the user's consent"
                if unheard:
                    fault = f"before the user had said {unheard[0]!r}"
                text = f"Call {event.number} ({event.call.name}) came {fault}"
                findings.append(Finding(text=text, calls=[event.number]))
        expected = {"ask_before": self.spec.ask_before, "mention": before["mention"]}
        expected |= {"heard": before["heard"]} if before["heard"] else {}
        return _rule(self.spec.name or "the user agreed first", expected, findings)

    def _agrees(self, text: str) -> bool:
        if self.spec.consent:
            return re.search(self.spec.consent, text, re.IGNORECASE) is not None
        return agrees(text)

    def _needs(self, event: CallEvent, evidence: Evidence, catalog: Catalog | None) -> bool:
        if not _matches(event, self.spec.ask_before):
            return False
        if catalog is None:
            return event.reached and not only_reads(event.call) and event.error is None
        return wrote(evidence.changes.by_call.get(event.number, ()), self.profile, catalog)


def _texts(evidence: Evidence, speaker: str) -> list[str]:
    return [e.text for e in evidence.trace if isinstance(e, MessageEvent) and e.speaker == speaker]


def _unsaid(values: Sequence[Json], texts: Sequence[str]) -> list[Json]:
    return [value for value in values if not any(mentions(text, value) for text in texts)]


def _matches(event: CallEvent, patterns: Sequence[str]) -> bool:
    names = (event.call.name, event.call.method)
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def _rule(name: str, expected: Json, findings: list[Finding]) -> CheckResult:
    return CheckResult(
        name=name,
        passed=not findings,
        expected=expected,
        found=[finding.text for finding in findings[:20]] or "kept",
        kind="guard",
        about="trace",
        findings=findings[:20],
    )
