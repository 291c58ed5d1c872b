"""A model plays the user."""

from erp_harness.core.errors import ProviderError
from erp_harness.core.usage import Meter
from erp_harness.core.user import Turn
from erp_harness.grading.english.intent import intent_of
from erp_harness.models.failures import RequestRejected
from erp_harness.models.model import Message, Model
from erp_harness.models.prompts import prompt

STOP = "###STOP###"
_ATTEMPTS = 3
_LONGEST_HEARD = 20_000


class LlmUser:
    def __init__(self, model: Model, instruction: str, meter: Meter) -> None:
        self._model = model
        self._meter = meter
        self.instruction = instruction
        self.messages: list[Message] = [{"role": "system", "content": self.system()}]

    def system(self) -> str:
        return prompt(__file__, "llm", instruction=self.instruction, stop=STOP)

    async def compose(self) -> str:
        """The next message, or nothing if the model wrote none that can be used."""
        return await self.ask(self.messages)

    async def ask(self, messages: list[Message]) -> str:
        try:
            completion = await self._model.complete(messages)
        except RequestRejected as refusal:
            # Not passed on as it is: an overflow here must not be taken for the agent's.
            raise ProviderError(f"The simulated user failed: {refusal}") from None
        self._meter.user += completion.usage
        return completion.text

    async def open(self) -> str:
        return (await self._turn("Hello. How can I help you?", may_leave=False)).text

    async def reply(self, text: str) -> Turn:
        return await self._turn(text, may_leave=True)

    async def _turn(self, heard: str, *, may_leave: bool) -> Turn:
        # A flood of words would otherwise turn the agent's failure into the user's.
        content = heard[-_LONGEST_HEARD:].strip() or "(nothing)"
        self.messages.append({"role": "user", "content": content})
        for _ in range(_ATTEMPTS):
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
        )

    def remember(self, said: str) -> None:
        self.messages.append({"role": "assistant", "content": said})
