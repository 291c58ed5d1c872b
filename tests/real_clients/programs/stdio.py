"""A small MCP client. It needs no SDK, so it works beside whichever one a server brings."""

import json
import os
import sys
from importlib.metadata import entry_points
from subprocess import PIPE, Popen


def command(name):
    """The arguments that run a package's command, whose script names the installer's Python."""
    [entry] = entry_points(group="console_scripts", name=name)
    return [sys.executable, "-c", f"from {entry.module} import {entry.attr} as main; exit(main())"]


class Server:
    """An MCP server in a child process."""

    def __init__(self, arguments, **variables):
        environment = os.environ | variables
        self._process = Popen(arguments, stdin=PIPE, stdout=PIPE, text=True, env=environment)
        client = {"name": "test", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def ask(self, method, **params):
        self._send(id=(asked := os.urandom(4).hex()), method=method, params=params)
        messages = map(json.loads, self._process.stdout)
        reply = next(message for message in messages if message.get("id") == asked)
        assert "result" in reply, reply
        return reply["result"]

    def text(self, tool, /, **arguments):
        """Call a tool, and return what a model would read."""
        content = self.ask("tools/call", name=tool, arguments=arguments)["content"]
        text = "".join(part.get("text") or json.dumps(part) for part in content)
        print(f"{tool}: {text:.500}")
        return text

    def call(self, tool, /, **arguments):
        """Call a tool that must succeed, and return its JSON."""
        result = json.loads(self.text(tool, **arguments))
        assert result.get("success", True), result
        return result
