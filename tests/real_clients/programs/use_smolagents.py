import sys

import smolagents
from trial import CONFIG, PROBLEM, answer

with smolagents.MCPClient({"url": CONFIG["mcp_url"]}) as tools:
    model = smolagents.OpenAIModel(CONFIG["llm_model"])
    answer(getattr(smolagents, sys.argv[1])(tools, model).run(PROBLEM))
