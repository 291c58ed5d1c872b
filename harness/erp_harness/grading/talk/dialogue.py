"""Follows a trace, and tells what each of the user's messages agreed to."""

import re
from collections.abc import Sequence

from erp_harness.core.trace import Consent, MessageEvent
from erp_harness.grading.english.proposals import Proposals
from erp_harness.grading.english.replies import agrees, stops


class Dialogue:
    def __init__(self, yes: str | None = None) -> None:
        """`yes` is a regular expression for agreement in another language."""
        self._yes = yes
        self._proposals = Proposals()
        self.heard: list[str] = []
        self.agreed: Sequence[str] = ()
        """The messages of the latest proposal that got a yes."""

    @property
    def said(self) -> Sequence[str]:
        return self._proposals.messages

    def follow(self, message: MessageEvent) -> Consent:
        if message.speaker == "agent":
            self._proposals.hear(message.text)
            return Consent()
        self.heard.append(message.text)
        consent = message.consent if message.consent and not self._yes else self._read(message.text)
        if consent.proposal:
            self.agreed = [self.said[n - 1] for n in consent.proposal if 0 < n <= len(self.said)]
        return consent

    def _read(self, reply: str) -> Consent:
        """For a model's or a person's reply, and a trace that was stored without marks."""
        proposals = self._proposals
        if self._yes:
            yes = bool(re.search(self._yes, reply, re.IGNORECASE))
        else:
            yes = agrees(reply) and proposals.can_be_agreed()
        if yes:
            return Consent(proposal=tuple(proposals.numbers()))
        return Consent(withdrawn=stops(reply) or proposals.is_open())
