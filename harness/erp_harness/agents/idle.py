"""The agent that does nothing. A problem that it passes measures nothing."""

from erp_harness.core.agent import AgentView, Stop


class IdleAgent:
    """An agent that stops at once, and does nothing."""

    async def run(self, view: AgentView) -> Stop:
        return Stop()
