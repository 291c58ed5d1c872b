import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import mcp_server_http
from trial import CONFIG, PROBLEM, answer

tools = mcp_server_http(name="erp", url=CONFIG["mcp_url"])
[log] = eval(Task([Sample(PROBLEM)], solver=[use_tools(tools), generate()]), model=sys.argv[1])
assert log.status == "success", log.error
answer(log.samples[0].output.completion)
