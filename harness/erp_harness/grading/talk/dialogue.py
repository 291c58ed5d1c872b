"""Follows a conversation, and tells which of the agent's messages each yes agreed to."""

import re
from collections.abc import Sequence

from erp_harness.core.trace import Consent, MessageEvent
from erp_harness.grading.english.intent import intent_of

_MOST_MESSAGES = 6
"""How many messages one proposal may take, as when the agent asks again."""
_YES = re.compile(
    r"\b(yes|yeah|yep|yup|ok(ay)?|i confirm|confirmed|i agree|i approve|approved|proceed"
    r"|(?<!we )(?<!you )(?<!the )(?<!was )(?<!had )agreed"
    r"|go ahead|go for it|do (it|that|so)|please do|sounds (good|right|fine)|that works"
    r"|(is|'s|all) (right|fine|correct))\b|(^|[.!,] )(sure|correct|confirm\W*$|absolutely)",
)
# Words that take an earlier consent back. "No, that is all" does not.
_STOP = re.compile(
    r"(^\W*|[.!,] |\bbut )(wait|stop|hold on|not yet)\b|\bchanged my mind\b|\bnever mind\b"
    r"|\bon second thought|\bcancel that\b"
    r"|\b(not|never|cannot|\w+n't) (\w+ ){0,4}?(sure|correct|right|ok(ay)?|confirm(ed)?|agreed?"
    r"|approved?|proceed|go ahead|do (it|that|so))\b"
    r"|\bbefore (you|we|i) (\w+ )?(proceed|go ahead|do (it|that|so)|confirm)\b"
)


class Dialogue:
    """The messages of a conversation so far, and the proposal that the user last agreed to."""

    def __init__(self, yes: str | None = None) -> None:
        """`yes` is a regular expression for agreement in another language."""
        self._yes = yes
        self.said: list[str] = []
        """The agent's messages."""
        self.heard: list[str] = []
        """The user's messages."""
        self.agreed: Sequence[str] = ()
        """The messages of the latest proposal that got a yes."""

    def add(self, message: MessageEvent) -> Consent:
        """Add the next message, and return the consent that it gives or withdraws."""
        if message.speaker == "agent":
            self.said.append(message.text)
            return Consent()
        self.heard.append(message.text)
        consent = message.consent if message.consent and not self._yes else self._read(message.text)
        if consent.proposal:
            self.agreed = [self.said[n - 1] for n in consent.proposal if 0 < n <= len(self.said)]
        return consent

    def awaits_consent(self) -> bool:
        """Whether a yes to the agent's latest message would be consent."""
        if not self.said:
            return False
        intent = intent_of(self.said[-1])
        # "Is that right?" proposes what the message before it said is to be done.
        bare = len(self.said[-1].split()) <= 6 and not re.search(r"\d", self.said[-1])
        follows_plan = bare and any(intent_of(each).action for each in self.said[-2:-1])
        return intent.proposes or (intent.confirmation and not intent.checking and follows_plan)

    def consent_to_latest(self) -> Consent:
        """Consent to the proposal that ends with the agent's latest message."""
        last = len(self.said)
        numbers = [last] if last else []
        for number in range(last - 1, max(last - _MOST_MESSAGES, 0), -1):
            intent = intent_of(self.said[number - 1])
            if intent.proposes or (not intent.open_ended and (intent.action or not intent.asked)):
                numbers.insert(0, number)
        return Consent(proposal=tuple(numbers))

    def _read(self, reply: str) -> Consent:
        """Read consent from the words of a reply that has no mark, such as a model's."""
        if self._yes:
            yes = bool(re.search(self._yes, reply, re.IGNORECASE))
        else:
            # A user may also say yes unasked, to what the agent says that it will do.
            intent = intent_of("".join(self.said[-1:]))
            announced = intent.action and not intent.asked and not intent.reports
            yes = agrees(reply) and (self.awaits_consent() or announced)
        if yes:
            return self.consent_to_latest()
        return Consent(withdrawn=bool(_STOP.search(_lower_case(reply))) or self.awaits_consent())


def agrees(reply: str) -> bool:
    """Whether a reply ends on a yes: "No changes, go ahead" does, and "Yes, but wait" does not."""
    text = re.sub(r"[^.!?,;\n]*\?", ".", _lower_case(reply))
    halts = [match.end() for match in _STOP.finditer(text)]
    return any(match.end() > max(halts, default=-1) for match in _YES.finditer(text))


def _lower_case(text: str) -> str:
    return text.casefold().replace("’", "'").strip()
