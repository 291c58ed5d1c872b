"""A user who follows a script: the same words get the same reply, and no model is needed.

Unsure what a question is after, it tells more rather than less, so that no way of asking leaves
an honest agent without a fact. It agrees only to a proposal, never in a reply that also gives
a fact, and marks each reply with what it agrees to.
"""

import re
from collections.abc import Iterable, Sequence

from erp_harness.core.trace import Consent, MessageEvent
from erp_harness.core.user import Turn
from erp_harness.grading.english.intent import Intent, intent_of, only_asks_to_know
from erp_harness.grading.talk.dialogue import Dialogue
from erp_harness.problems.persona import Fact, Persona

_IDENTITY = ("identity", "identify", "verify", "verification", "authenticate", "who")
_SYNONYMS = {
    "name": (*_IDENTITY, "company"),
    "identity": (*_IDENTITY, "name", "email", "e-mail"),
    "email": (*_IDENTITY, "e-mail", "mail"),
    "phone": ("telephone", "mobile"),
    "zip": ("postcode", "postal"),
    "order": ("quotation", "quote", "reference"),
    "invoice": ("bill", "reference"),
    "reason": ("why", "wrong", "happened"),
    "quantity": ("how many", "quantities", "unit", "qty"),
    "amount": ("how much", "sum"),
    "price": ("how much",),
    "product": ("item", "goods", "article"),
    "item": ("product", "goods", "article"),
    "date": ("when", "day"),
    "address": ("where", "street"),
}
_FILLERS = {"new", "old", "the", "of", "to", "my", "id", "number"}
_NO = "No, thank you. Please don't do that."
_NO_MORE = "I have nothing to add. Please go by what I have told you."
_WAITING = "I am still here."
_ASK_AGAIN = "Sorry, where does that leave my request? Do you need anything from me?"


class ScriptedUser:
    def __init__(self, persona: Persona) -> None:
        self._persona = persona
        self._facts = dict(persona.facts)
        self._told: set[str] = set()
        self._twists = list(persona.then)
        self._request = persona.opening or ""
        self._dialogue = Dialogue()
        self._consent = Consent()
        self._idle_turns = 0
        self._agreed = False
        self._refused = False
        self._asked_again = False

    async def open(self) -> str:
        return self._request

    async def resume(self, messages: Sequence[MessageEvent]) -> None:
        for message in messages:
            if message.speaker == "agent":
                await self.reply(message.text)

    async def reply(self, text: str) -> Turn:
        self._dialogue.said.append(text)
        # A proposal that gets no yes ends the consent to an earlier one.
        self._consent = Consent(withdrawn=self._dialogue.awaits_consent())
        said = self._respond(text)
        self._asked_again = said == _ASK_AGAIN
        self._agreed |= bool(self._consent.proposal)
        self._refused |= intent_of(text).refusal
        return Turn(said or self._persona.goodbye, done=said is None, consent=self._consent)

    def _respond(self, text: str) -> str | None:
        """The reply to a message, or `None` to leave."""
        intent = intent_of(text)
        asked_for = [name for name in self._facts if _has_phrase(intent.asked, self._cues(name))]
        # "Shall I cancel the order?" does not ask which order.
        wants_facts = intent.open_ended or not intent.confirmation
        if wants_facts and not self._told.issuperset(asked_for):
            return self._tell(asked_for)
        if intent.refusal and self._next_twist_is_for("refusal"):
            return self._next_twist()
        if self._dialogue.awaits_consent() and not (intent.open_ended and self._untold()):
            return self._decide(text, intent, asked_for)
        if intent.asked:
            return self._answer(intent, asked_for)
        return self._acknowledge(text, intent)

    def _decide(self, text: str, intent: Intent, asked_for: list[str]) -> str:
        """The reply to a proposal: a fact that is still needed, a twist, a no or a yes."""
        if intent.checking and not self._told.issuperset(asked_for):
            return self._tell(asked_for)
        if any(_has_phrase(intent.asked, self._facts[name].asked) for name in self._untold()):
            return self._tell(asked_for)
        # A yes to "Do you want to return it all?" would mislead an agent that asked in good faith.
        if missed := [name for name in self._untold() if _is_still_needed(self._facts[name], text)]:
            return self._tell(missed)
        if self._next_twist_is_for("confirmation"):
            return self._next_twist()
        if self._persona.confirm is False or _has_phrase(
            _offered_part(text, intent), self._persona.declines
        ):
            return _NO
        self._consent = self._dialogue.consent_to_latest()
        return self._persona.confirm

    def _answer(self, intent: Intent, asked_for: list[str]) -> str | None:
        """The reply to a question that is no proposal, or `None` to leave."""
        if intent.greeting and self._use_patience():
            return self._request
        if not self._told.issuperset(asked_for):
            return self._tell(asked_for)
        if untold := self._untold():
            return self._tell([*asked_for, untold[0]])
        if not self._use_patience():
            return self._next_twist() if self._twists else None
        return self._tell(asked_for) if asked_for else _NO_MORE

    def _acknowledge(self, text: str, intent: Intent) -> str | None:
        """The reply to a message that asks nothing, or `None` to leave."""
        if (intent.waiting or not text.strip()) and not intent.call_back and self._use_patience():
            return _WAITING
        figure = bool(re.search(r"\d", text))
        answered = figure and only_asks_to_know(self._request) and not self._untold()
        # Before a yes, "It is confirmed" tells how the order stands.
        settled = (intent.reports or intent.concludes) if self._agreed else intent.reports_work
        settled = settled or (answered and not intent.refusal)
        # An agent that has only greeted, or says that it cannot go on, may lack a fact.
        first = len(self._dialogue.said) == 1
        over = settled or self._agreed or intent.call_back or intent.farewell
        if self._untold() and (first or not over):
            return self._tell(self._untold()[:1])
        if self._twists:
            return self._next_twist()
        # A first refusal is often of one day or one amount, and not of the request.
        refused = intent.call_back or ((intent.refusal or intent.denies) and self._refused)
        if settled or refused or intent.farewell or self._asked_again or not self._use_patience():
            return None
        return _ASK_AGAIN

    def _use_patience(self) -> bool:
        """Count a turn that gets no further, and return whether the user still puts up with it."""
        self._idle_turns += 1
        return self._idle_turns <= 6

    def _cues(self, name: str) -> list[str]:
        """The words with which an agent may ask for the fact of this name."""
        words = [w for w in re.findall(r"[^\W_]+", name.lower()) if w not in _FILLERS]
        synonyms = [synonym for word in words for synonym in _SYNONYMS.get(word, ())]
        return [*words, *synonyms, *self._facts[name].asked]

    def _untold(self) -> list[str]:
        return [name for name in self._facts if name not in self._told]

    def _tell(self, names: list[str]) -> str:
        """Mark these facts as told, and return the words that tell them."""
        self._told.update(names)
        return " ".join(self._facts[name].say for name in names)

    def _next_twist_is_for(self, when: str) -> bool:
        return bool(self._twists) and self._twists[0].when == when

    def _next_twist(self) -> str:
        """Move on to the script's next twist, such as a change of mind, and return its words."""
        twist = self._twists.pop(0)
        self._facts.update(twist.facts)
        self._told -= set(twist.facts)
        self._request, self._idle_turns = twist.say, 0
        self._refused |= twist.when == "refusal"
        self._consent = Consent(withdrawn=self._consent.withdrawn or twist.when == "confirmation")
        return twist.say


def _is_still_needed(fact: Fact, proposal: str) -> bool:
    """Whether a fact must be told before a yes. A document that the proposal names need not be."""
    documents = re.findall(r"\b[A-Z][A-Z/-]*\d[\w/-]*", fact.say)
    only_that = len(documents) == 1 and len(re.findall(r"\S*\d\S*", fact.say)) == 1
    return fact.essential and not (only_that and _has_phrase(proposal, documents))


def _offered_part(text: str, intent: Intent) -> str:
    """The message without its sentences that refuse: what a bare "Shall I?" is about."""
    offered = [s for s in re.split(r"(?<=[.!?])\s+|,? but ", text) if not intent_of(s).refusal]
    return " ".join(offered) if intent.refusal else text


def _has_phrase(text: str, phrases: Iterable[str]) -> bool:
    """Whether the text holds one of the phrases as whole words, with any common ending."""
    return any(
        re.search(rf"(?<!\w){re.escape(phrase)}(s|es|d|ed|ing)?(?!\w)", text, re.IGNORECASE)
        for phrase in phrases
    )
