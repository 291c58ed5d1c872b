import asyncio
import sys

import litellm
from litellm.experimental_mcp_client import call_openai_tool, load_mcp_tools
from mcp import Client
from trial import CONFIG, PROBLEM, answer


async def main():
    history = [{"role": "user", "content": PROBLEM}]
    async with Client(CONFIG["mcp_url"]) as erp:
        tools = await load_mcp_tools(erp.session, format="openai")
        while True:
            reply = await litellm.acompletion(sys.argv[1], history, tools=tools)
            history.append(message := reply.choices[0].message)
            if not message.tool_calls:
                return message.content
            for call in message.tool_calls:
                result = (await call_openai_tool(erp.session, call)).content[0].text
                history.append({"role": "tool", "tool_call_id": call.id, "content": result})


answer(asyncio.run(main()))
