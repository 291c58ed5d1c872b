"""A tool-calling agent for a container, with nothing but Python's standard library.

    erp-harness run guide --model gpt-6.2-sol \\
        --agent-command "python3 model_agent.py" --agent-files examples/model_agent.py

It takes its tools from `mcp_url` and its model from `llm_url`, so it holds no provider's key.
"""

import json
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

CONFIG = json.loads(Path("erp_config.json").read_text(encoding="utf-8"))
RULES = "You work in a company's ERP through tools. Do what is asked and change nothing else."


def post(url: str, body: dict[str, Any]) -> Any:
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    try:
        # No timeout: the harness may be retrying the provider, and it enforces the time limit.
        with urllib.request.urlopen(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise SystemExit(f"HTTP {error.code}: {error.read().decode()}") from None


def mcp(method: str, **params: Any) -> Any:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    reply = post(CONFIG["mcp_url"], request)
    if "error" in reply:
        raise LookupError(reply["error"]["message"])
    return reply["result"]


def use_tool(name: str, arguments: str) -> str:
    try:
        parsed = json.loads(arguments or "{}")
    except ValueError as error:
        return f"Error: the arguments are not valid JSON ({error})"
    if not isinstance(parsed, dict):
        return "Error: the arguments must be a JSON object"
    try:
        return str(mcp("tools/call", name=name, arguments=parsed)["content"][0]["text"])
    except LookupError as error:  # The model made up a tool.
        return str(error)


def main() -> None:
    client = {"name": "model_agent", "version": "1"}
    server = mcp("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool["name"],
                "description": tool["description"],
                "parameters": tool["inputSchema"],
                "strict": False,
            },
        }
        for tool in mcp("tools/list")["tools"]
    ]
    messages: list[dict[str, Any]] = [
        {"role": "system", "content": f"{RULES}\n\n{server.get('instructions') or ''}".strip()},
        {"role": "user", "content": Path("problem.md").read_text(encoding="utf-8")},
    ]
    while True:
        request = {"model": CONFIG["llm_model"], "messages": messages, "tools": tools}
        message = post(f"{CONFIG['llm_url']}/chat/completions", request)["choices"][0]["message"]
        messages.append(message)
        for call in message.get("tool_calls") or ():
            result = use_tool(call["function"]["name"], call["function"]["arguments"])
            if result == "Finished." or result.endswith("[The user has left.]"):
                return
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        if message.get("tool_calls"):
            continue
        if not CONFIG["user_url"]:
            Path("answer.txt").write_text(message["content"] or "", encoding="utf-8")
            return
        heard = post(CONFIG["user_url"], {"message": message["content"] or ""})
        if heard["done"]:
            return
        messages.append({"role": "user", "content": heard["reply"]})


if __name__ == "__main__":
    main()
