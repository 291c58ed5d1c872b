"""The reference agent as a program: it plays `solution.json` through the gateway, like any other.

It is copied into a container with the step language, so it may import nothing else of ours.
"""

import json
import sys
import time
from datetime import date
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from erp_harness.problems.steps import (
    Message,
    Pause,
    Player,
    Records,
    ReplyLost,
    Request,
    StepError,
    Typeset,
    Verbs,
)

SOLUTION = "solution.json"
ATTEMPTS = 10
"""Of a call that was turned away before it reached the ERP. No other is ever sent again."""


def pause(attempt: int, retry_after: float | None) -> float:
    """Return the seconds to wait before a retry: as the server asked, or else growing."""
    return min(0.1 * 2.0**attempt, 5) if retry_after is None else retry_after


class _Gateway:
    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config
        self._connection = HTTPConnection(urlsplit(config["erp_url"]).netloc)

    def send(self, request: Request | Message | Pause | Typeset) -> Any:
        if isinstance(request, Typeset):
            raise StepError("a solution cannot make a PDF")
        if isinstance(request, Pause):
            waited = self._post(urlsplit(self._config["wait_url"]).path, request.arguments)
            if "error" in waited:
                raise StepError(f"the wait was refused: {waited['error']}")
            return waited
        if isinstance(request, Message):
            url = self._config.get("user_url")
            return self._post(urlsplit(url).path, {"message": request.text})["reply"] if url else ""
        account = [self._config[key] for key in ("db", "uid", "api_key")]
        args = [*account, request.model, request.method, request.args, request.kwargs]
        params = {"service": "object", "method": "execute_kw", "args": args}
        reply = self._post("/jsonrpc", {"jsonrpc": "2.0", "method": "call", "params": params})
        if "error" in reply:
            reason = reply["error"].get("data", reply["error"])["message"]
            raise StepError(f"{request.model}.{request.method}: {' '.join(reason.split())}")
        return reply.get("result")

    def _post(self, path: str, body: Any) -> Any:
        data = json.dumps(body).encode()
        for attempt in range(ATTEMPTS):
            self._connection.request("POST", path, data, {"Content-Type": "application/json"})
            response = self._connection.getresponse()
            reply = response.read()
            if response.status not in (429, 503):
                break
            wait = response.getheader("Retry-After")
            time.sleep(pause(attempt, float(wait) if wait else None))
        if response.status == 504:
            raise ReplyLost("the reply was lost")
        return json.loads(reply)


def main(verbs: Verbs) -> None:
    """Play `solution.json` from the working directory, and write any answer to `answer.txt`."""
    config = json.loads(Path("erp_config.json").read_bytes())
    player = Player(date.fromisoformat(config["today"]), verbs)
    if config.get("record_id") is not None:
        player.names["entity"] = Records(config["entity_type"], (config["record_id"],))
    playing, gateway = player.play(json.loads(Path(SOLUTION).read_bytes())), _Gateway(config)
    try:
        request = next(playing)
        while True:
            try:
                reply = gateway.send(request)
            except StepError as error:
                request = playing.throw(error)
            else:
                request = playing.send(reply)
    except StopIteration:
        pass
    except StepError as error:
        sys.exit(str(error))
    if player.answer is not None:
        Path("answer.txt").write_text(player.answer, "utf-8")
