import asyncio
import sys

from agents.mcp import MCPServerStreamableHttp
from trial import CONFIG, PROBLEM, answer

from agents import Agent, Runner


async def main():
    async with MCPServerStreamableHttp({"url": CONFIG["mcp_url"]}) as erp:
        agent = Agent("clerk", mcp_servers=[erp])
        if sys.argv[1] == "default":
            result = await Runner.run(agent, PROBLEM)
        else:
            result = Runner.run_streamed(agent, PROBLEM)
            assert [event async for event in result.stream_events()]
        answer(result.final_output)


asyncio.run(main())
