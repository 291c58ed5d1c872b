"""Users who are played by a model: one class for each --user-strategy."""

import re
from collections.abc import Sequence

from erp_harness.core.errors import ProviderError
from erp_harness.core.trace import MessageEvent
from erp_harness.core.usage import Meter
from erp_harness.core.user import Turn
from erp_harness.grading.english.intent import intent_of
from erp_harness.models.failures import RequestRejected, UnusableReply
from erp_harness.models.model import Model
from erp_harness.models.prompts import prompt
from erp_harness.models.replies import Message

STOP = "###STOP###"
_GREETING = "Hello. How can I help you?"
_ATTEMPTS = 3
_DRAFTS = 3
_LONGEST_HEARD = 20_000
_RESPONSE = re.compile(r"\**User Response\**:\**", re.IGNORECASE)
_THOUGHT = re.compile(r"\bThought\**:", re.IGNORECASE)


class LlmUser:
    """A simulated user whose messages a model writes, from an instruction."""

    def __init__(self, model: Model, instruction: str, meter: Meter) -> None:
        self._model = model
        self._meter = meter
        self._fault = ""
        self.instruction = instruction
        self.messages: list[Message] = [{"role": "system", "content": self.system_prompt()}]

    def system_prompt(self) -> str:
        return prompt(__file__, "llm", instruction=self.instruction, stop=STOP)

    async def compose(self) -> str:
        """Write the next message. It is empty if the model wrote nothing usable."""
        return await self.ask(self.messages)

    async def ask(self, messages: list[Message]) -> str:
        """Return the model's reply, or nothing if it is unusable. The usage is the user's."""
        try:
            completion = await self._model.complete(messages)
        except UnusableReply as reply:
            self._meter.user += reply.usage
            self._fault = f" {reply}"
            return ""
        except RequestRejected as refusal:
            # Not passed on as it is: an overflow here must not be taken for the agent's.
            raise ProviderError(f"The simulated user failed: {refusal}") from None
        self._meter.user += completion.usage
        if completion.finish_reason == "length":
            # It may be the first half of a thought, with what the agent must not hear.
            self._fault = " Its reply was cut off (--max-reply-tokens)."
            return ""
        return completion.text

    async def open(self) -> str:
        return (await self._turn(_GREETING, may_leave=False)).text

    async def resume(self, messages: Sequence[MessageEvent]) -> None:
        self._hear(_GREETING)
        for message in messages:
            if message.speaker == "agent":
                self._hear(message.text)
            else:
                self.remember(message.text or STOP)

    async def reply(self, text: str) -> Turn:
        return await self._turn(text, may_leave=True)

    async def _turn(self, heard: str, *, may_leave: bool) -> Turn:
        """Reply to the agent's message, trying again if the model writes nothing usable."""
        self._hear(heard)
        self._fault = ""
        for attempt in range(_ATTEMPTS):
            # Asked in the same words, a model that has fallen silent stays silent.
            reminder = f"\n\n{prompt(__file__, 'silent', stop=STOP)}" if attempt else ""
            self.messages[0] = {"role": "system", "content": self.system_prompt() + reminder}
            written = await self.compose()
            said = written.replace(STOP, "").strip()
            leaving = STOP in written and may_leave
            if said or leaving:
                self.remember(said or STOP)
                # Models tend to answer "Shall I?" with "Yes" and hang up before anything is done.
                intent = intent_of(heard)
                awaited = intent.asked or intent.waiting or intent.proposes
                return Turn(said, done=leaving and not (said and awaited))
        raise ProviderError(
            f"The simulated user ({self._model.name}) wrote nothing usable in {_ATTEMPTS} attempts."
            + self._fault
        )

    def _hear(self, heard: str) -> None:
        # A very long message would otherwise turn the agent's failure into the user's.
        content = heard[-_LONGEST_HEARD:].strip() or "(nothing)"
        self.messages.append({"role": "user", "content": content})

    def remember(self, said: str) -> None:
        """Add the user's own message to the history that the model sees."""
        self.messages.append({"role": "assistant", "content": said})


class ReactUser(LlmUser):
    """A user whose model writes a thought before each message. The agent never sees it."""

    _thought = ""

    def system_prompt(self) -> str:
        return f"{super().system_prompt()}\n\n{prompt(__file__, 'react')}"

    async def compose(self) -> str:
        written = await super().compose()
        self._thought, *responses = _RESPONSE.split(written)
        if responses:
            return _THOUGHT.split(responses[0])[0].strip()
        self._thought = ""
        if _THOUGHT.search(written):
            return STOP if written.endswith(f"\n{STOP}") else ""
        return written

    def remember(self, said: str) -> None:
        super().remember(f"{self._thought}User Response:\n{said}")


class VerifyUser(LlmUser):
    """A user whose model drafts each message again until a review accepts it."""

    async def compose(self) -> str:
        for _ in range(_DRAFTS - 1):
            if (draft := await super().compose()) and await self.accepts(draft):
                return draft
        return await super().compose()

    async def accepts(self, draft: str) -> bool:
        """Ask the model whether a draft follows the instruction."""
        verdict = re.search(r"\b(true|false)\b", (await self.review(draft, "verify")).lower())
        return verdict is not None and verdict[1] == "true"

    async def review(self, draft: str, question: str) -> str:
        """Ask the model about a draft. `question` names the file that holds the question."""
        # To the model that plays the user, the agent's messages are the "user" ones.
        speakers = {"user": "Assistant", "assistant": "Person"}
        lines = [f"{speakers[each['role']]}: {each['content']}" for each in self.messages[1:]]
        texts = {"instruction": self.instruction, "transcript": "\n".join(lines), "draft": draft}
        asked = prompt(__file__, question)
        content = prompt(__file__, "review", stop=STOP, question=asked, **texts)
        return await self.ask([{"role": "user", "content": content}])


class ReflectionUser(VerifyUser):
    """A user whose model rewrites a rejected draft once, with advice on what was wrong."""

    async def compose(self) -> str:
        draft = await self.ask(self.messages)
        if not draft or await self.accepts(draft):
            return draft
        advice = await self.review(draft, "reflection")
        system = f"{self.system_prompt()}\n\nAdvice for your next message: {advice}"
        second = await self.ask([{"role": "system", "content": system}, *self.messages[1:]])
        return second if second and await self.accepts(second) else draft
