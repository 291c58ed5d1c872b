import sys

from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from trial import CONFIG, PROBLEM, answer

agent = Agent(sys.argv[1], toolsets=[MCPToolset(CONFIG["mcp_url"])])
answer(agent.run_sync(PROBLEM).output)
