import asyncio
import sys

from anthropic import AsyncAnthropic
from anthropic.lib.tools.mcp import async_mcp_tool
from mcp import Client
from trial import CONFIG, PROBLEM, answer


async def main():
    async with Client(CONFIG["mcp_url"]) as erp:
        runner = AsyncAnthropic().beta.messages.tool_runner(
            model=CONFIG["llm_model"],
            max_tokens=1024,
            messages=[{"role": "user", "content": PROBLEM}],
            tools=[async_mcp_tool(tool, erp.session) for tool in (await erp.list_tools()).tools],
            stream=sys.argv[1] == "streamed",
        )
        answer((await runner.until_done()).content[-1].text)


asyncio.run(main())
