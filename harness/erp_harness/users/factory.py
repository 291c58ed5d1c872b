"""The user that a problem and --user-strategy call for."""

from erp_harness.core.usage import Meter
from erp_harness.core.user import User
from erp_harness.models.run_models import RunModels
from erp_harness.problems.persona import Fact, Persona, persona_of
from erp_harness.problems.problem import Problem
from erp_harness.users.human import HumanUser
from erp_harness.users.limited import LimitedUser
from erp_harness.users.llm import LlmUser
from erp_harness.users.react import ReactUser
from erp_harness.users.reflection import ReflectionUser
from erp_harness.users.scripted import ScriptedUser
from erp_harness.users.verify import VerifyUser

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
    instruction = persona.instruction or _retold(persona)
    if strategy == "human":
        return HumanUser(problem.problem_id, instruction)
    played = _PLAYED_BY_MODELS[strategy](models.user, instruction, meter)
    return LimitedUser(played, persona.max_turns)


def _retold(persona: Persona) -> str:
    """The script as an instruction."""
    lines = [f"Begin with: {persona.opening}", *_known(persona.facts)]
    for twist in persona.then:
        lines += [f"Next, once. {_OCCASIONS[twist.when]}: {twist.say}", *_known(twist.facts)]
    if persona.confirm is False:
        lines.append("Turn down anything else that is offered.")
    else:
        lines.append("Otherwise, when asked to confirm what you want, agree.")
    if persona.declines:
        lines.append(f"Turn down any offer of: {', '.join(persona.declines)}.")
    return "\n".join(lines)


def _known(facts: dict[str, Fact]) -> list[str]:
    return [f"- Only if asked ({name}): {fact.say}" for name, fact in facts.items()]
