"""The agent that --model and --agent-strategy name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from erp_harness.agents.strategies.act import Act, React
from erp_harness.agents.strategies.conversation import Conversation
from erp_harness.agents.strategies.few_shot import FewShot, load_examples
from erp_harness.agents.strategies.tool_calling import ToolCalling
from erp_harness.core.agent import Agent, AgentView, Stop
from erp_harness.models.run_models import RunModels


@dataclass(frozen=True)
class ModelAgent:
    begin: Callable[[AgentView], Conversation]

    async def run(self, view: AgentView) -> Stop:
        return await self.begin(view).run()


def model_agent(models: RunModels) -> Agent:
    strategy = models.options.agent_strategy or "tool-calling"
    if strategy == "few-shot":
        examples = load_examples(models.options.few_shot_displays_path)
        return ModelAgent(partial(FewShot, models, examples=examples))
    strategies: dict[str, Callable[[RunModels, AgentView], Conversation]] = {
        "tool-calling": ToolCalling,
        "react": React,
        "act": Act,
    }
    return ModelAgent(partial(strategies[strategy], models))
