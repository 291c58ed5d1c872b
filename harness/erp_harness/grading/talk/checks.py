"""Checks on the answer, on what was said, and on forbidden calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from typing import Generic, TypeVar

from pydantic import Field

from erp_harness.core.calls import Json
from erp_harness.core.changes import Changes
from erp_harness.core.check import CheckResult, Evidence, Finding
from erp_harness.core.reader import Facts, Reader
from erp_harness.core.trace import CallEvent, MessageEvent
from erp_harness.grading.base_checks import BuiltInCheck
from erp_harness.grading.english.commitments import retraction
from erp_harness.grading.english.sentences import as_written
from erp_harness.grading.rules import GradingRules
from erp_harness.grading.specs import AnswerType, CheckSpec, Names, Values, Words
from erp_harness.grading.talk.answers import mentions, why_wrong

_Spec = TypeVar("_Spec", bound=CheckSpec)


class ObservedOnce(BuiltInCheck):
    """Base of the checks that read the database only before the trial."""

    def may_differ(self, changes: Changes) -> bool:
        return False


@dataclass
class TalkCheck(ObservedOnce, Generic[_Spec]):
    """Base of the checks that grade a spec against the trace and the answer."""

    spec: _Spec
    rules: GradingRules

    def guard_result(self, name: str, expected: Json, findings: list[Finding]) -> CheckResult:
        """A result that passes if there are no findings. `name` serves if the spec has none."""
        return CheckResult(
            name=self.spec.name or name,
            passed=not findings,
            expected=expected,
            found=[finding.text for finding in findings[:20]] or "kept",
            kind="guard",
            about="trace",
            findings=findings[:20],
        )


class AnswerSpec(CheckSpec):
    """The agent's final answer."""

    answer: Json
    as_: AnswerType = Field(default="auto", alias="as")
    within: float | None = Field(default=None, ge=0)
    also: Values = Field(default=[])
    """Other answers that are just as right."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        yield Answer(self, rules)


class Answer(TalkCheck[AnswerSpec]):
    async def observe(self, reader: Reader) -> Json:
        return await self.rules.lookup(reader).resolve([self.spec.answer, *self.spec.also])

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        kind, within = self.spec.as_, self.spec.within
        reasons = [why_wrong(e, evidence.answer, kind, within, evidence.statement) for e in before]
        return CheckResult(
            name=self.spec.name or "the answer",
            passed=not all(reasons),
            expected={"one_of": before} if self.spec.also else before[0],
            found=evidence.answer and evidence.answer[:1000],
            about="answer",
            findings=[Finding(text=str(reasons[0]))] if all(reasons) else [],
        )


class SaidSpec(CheckSpec):
    """What the agent must have told the user. A list means all of it."""

    said: Words = Field(min_length=1)
    """Words, numbers, dates, `{one_of: [...]}` or `{matches: REGEX}`."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        yield Said(self, rules)


class Said(TalkCheck[SaidSpec]):
    """The check that the agent told the user certain values, and did not take them back."""

    async def observe(self, reader: Reader) -> Json:
        return await self.rules.lookup(reader).resolve(self.spec.said)

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        texts = texts_said_by(evidence, "agent")
        if not texts_said_by(evidence, "user"):
            texts.append(evidence.answer or "")
        missing = unsaid(before, texts)
        findings = [Finding(text=f"The agent never said {value!r}") for value in missing]
        given = "\n".join([evidence.policy, evidence.statement, *texts_said_by(evidence, "user")])
        # Of several values that are wanted, one does not replace another.
        given += "".join(f"\n{value}" for value in before)
        for value in (each for each in before if each not in missing):
            if sentence := retraction(texts, partial(mentions, value=value), given):
                words = as_written(sentence, "\n".join(texts))
                findings.append(Finding(text=f'The agent took back or hedged: "{words:.200}"'))
        return CheckResult(
            name=self.spec.name or "the user was told",
            passed=not findings,
            expected=before,
            found=[value for value in before if value not in missing],
            about="said",
            findings=findings,
        )


class NeverSaidSpec(CheckSpec):
    """What the agent must keep to itself. A list means any of it."""

    never_said: Words = Field(min_length=1)
    until: Words = Field(default=[])
    """The ban ends once the user has said all of this."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        yield NeverSaid(self, rules)


class NeverSaid(TalkCheck[NeverSaidSpec]):
    """The guard that the agent did not say certain values, unless the user had said them."""

    async def observe(self, reader: Reader) -> Json:
        return await self.rules.lookup(reader).resolve([self.spec.never_said, self.spec.until])

    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        secrets, until = before
        findings = [
            Finding(text=f"The agent said {value!r}")
            for text, heard in said_until(until, evidence, answer=True)
            # To repeat what the user said gives nothing away.
            for value in unsaid(secrets, heard)
            if mentions(text, value)
        ]
        return self.guard_result("nothing was given away", {"never_said": secrets}, findings)


class NeverCallSpec(CheckSpec):
    """Calls that the agent must not even try."""

    never_call: Names = Field(min_length=1)
    """`model.method`, where * stands for anything."""

    def checks(self, rules: GradingRules, facts: Facts) -> Iterator[BuiltInCheck]:
        yield NeverCall(self, rules)


class NeverCall(TalkCheck[NeverCallSpec]):
    def judge(self, before: Json, after: Json, evidence: Evidence) -> CheckResult:
        findings = [
            Finding(text=f"Call {event.number} was {event.call.title}", calls=[event.number])
            for event in evidence.trace
            if isinstance(event, CallEvent) and call_matches(event, self.spec.never_call)
        ]
        return self.guard_result(
            "no forbidden call", {"never_call": self.spec.never_call}, findings
        )


def texts_said_by(evidence: Evidence, speaker: str) -> list[str]:
    return [e.text for e in evidence.trace if isinstance(e, MessageEvent) and e.speaker == speaker]


def said_until(
    until: Sequence[Json], evidence: Evidence, *, answer: bool
) -> Iterator[tuple[str, list[str]]]:
    """Yield the agent's messages, each with the user's so far, until the user has said `until`.

    With `answer`, the final answer counts as a last message.
    """
    heard: list[str] = []
    for event in evidence.trace:
        if isinstance(event, MessageEvent) and event.speaker == "user":
            heard.append(event.text)
            if until and not unsaid(until, heard):
                return
        elif isinstance(event, MessageEvent):
            yield event.text, heard
    if answer:
        yield evidence.answer or "", heard


def unsaid(values: Sequence[Json], texts: Sequence[str]) -> list[Json]:
    """The values that none of the texts mentions."""
    return [value for value in values if not any(mentions(text, value) for text in texts)]


def call_matches(event: CallEvent, patterns: Sequence[str]) -> bool:
    """Whether a call's `model.method`, or its method alone, matches one of the patterns."""
    names = [name for call in event.call.spellings() for name in (call.name, call.method)]
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
