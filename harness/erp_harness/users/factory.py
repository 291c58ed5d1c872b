"""Makes the simulated user that a problem and --user-strategy ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

from erp_harness.core.trace import MessageEvent
from erp_harness.core.usage import Meter
from erp_harness.core.user import OutOfTurns, Turn, User
from erp_harness.models.run_models import RunModels
from erp_harness.problems.persona import Fact, Persona, persona_of
from erp_harness.problems.problem import Problem
from erp_harness.users.human import HumanUser
from erp_harness.users.llm import LlmUser, ReactUser, ReflectionUser, VerifyUser
from erp_harness.users.scripted import ScriptedUser

_PLAYED_BY_MODELS = {
    "llm": LlmUser,
    "react": ReactUser,
    "verify": VerifyUser,
    "reflection": ReflectionUser,
}
_OCCASIONS = {
    "confirmation": "When asked to confirm, do not, but say",
    "refusal": "When refused, say",
    "done": "When that has been dealt with, say",
}


def make_user(models: RunModels, problem: Problem, meter: Meter) -> User | None:
    if (persona := persona_of(problem)) is None:
        return None
    strategy = models.user_strategy(problem.problem_id, persona)
    if strategy == "scripted":
        return LimitedUser(ScriptedUser(persona), persona.max_turns)
    instruction = persona.instruction or _instruction_from_script(persona)
    if strategy == "human":
        return HumanUser(problem.problem_id, instruction)
    played = _PLAYED_BY_MODELS[strategy](models.user, instruction, meter)
    return LimitedUser(played, persona.max_turns)


@dataclass
class LimitedUser:
    """Wraps a user, and raises `OutOfTurns` when the agent sends more than `max_turns` messages."""

    user: User
    max_turns: int
    turns: int = 0

    async def open(self) -> str:
        return await self.user.open()

    async def resume(self, messages: Sequence[MessageEvent]) -> None:
        self.turns = sum(message.speaker == "agent" for message in messages)
        await self.user.resume(messages)

    async def reply(self, text: str) -> Turn:
        self.turns += 1
        if self.turns > self.max_turns:
            raise OutOfTurns(f"more than {self.max_turns} messages to the user (max_turns)")
        return await self.user.reply(text)


def _instruction_from_script(persona: Persona) -> str:
    lines = [f"Begin with: {persona.opening}", *_fact_lines(persona.facts)]
    for twist in persona.then:
        lines += [f"Next, once. {_OCCASIONS[twist.when]}: {twist.say}", *_fact_lines(twist.facts)]
    if persona.confirm is False:
        lines.append("Turn down anything else that is offered.")
    else:
        lines.append("Otherwise, when asked to confirm what you want, agree.")
    if persona.declines:
        lines.append(f"Turn down any offer of: {', '.join(persona.declines)}.")
    return "\n".join(lines)


def _fact_lines(facts: dict[str, Fact]) -> list[str]:
    return [f"- Only if asked ({name}): {fact.say}" for name, fact in facts.items()]
