import asyncio
import json
import sys

from mcp import Client
from openai import OpenAI
from trial import CONFIG, PROBLEM, answer

llm, model = OpenAI(), CONFIG["llm_model"]
history = [{"role": "user", "content": PROBLEM}]


async def chat(run, functions):
    tools = [{"type": "function", "function": function} for function in functions]
    while True:
        message = llm.chat.completions.create(model=model, messages=history, tools=tools)
        history.append(message := message.choices[0].message)
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            result = await run(call.function)
            history.append({"role": "tool", "tool_call_id": call.id, "content": result})


async def responses(run, functions):
    """Streamed, and with the history kept by the server."""
    tools = [{"type": "function", **function} for function in functions]
    turn = {"input": history}
    while True:
        with llm.responses.stream(model=model, tools=tools, **turn) as stream:
            reply = stream.get_final_response()
        results = [
            {
                "type": "function_call_output",
                "call_id": call.call_id,
                "output": await run(call),
            }
            for call in reply.output
            if call.type == "function_call"
        ]
        if not results:
            return reply.output_text
        turn = {"input": results, "previous_response_id": reply.id}


async def main():
    assert [each.id for each in llm.models.list()] == [model]
    async with Client(CONFIG["mcp_url"]) as erp:

        async def run(call):
            return (await erp.call_tool(call.name, json.loads(call.arguments))).content[0].text

        functions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in (await erp.list_tools()).tools
        ]
        answer(await {"chat": chat, "responses": responses}[sys.argv[1]](run, functions))


asyncio.run(main())
