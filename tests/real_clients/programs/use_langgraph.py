import asyncio
import sys

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from trial import CONFIG, PROBLEM, answer


async def main():
    erp = MultiServerMCPClient({"erp": {"url": CONFIG["mcp_url"], "transport": "http"}})
    graph = create_agent(sys.argv[1], await erp.get_tools())
    state = await graph.ainvoke({"messages": [("user", PROBLEM)]})
    answer(state["messages"][-1].text)


asyncio.run(main())
