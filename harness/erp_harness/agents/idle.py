"""The agent that does nothing. A problem that it passes measures nothing."""

from erp_harness.core.agent import AgentView, Stop


class IdleAgent:
    async def run(self, view: AgentView) -> Stop:
        return Stop()
