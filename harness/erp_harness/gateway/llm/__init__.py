"""`llm_url`: OpenAI's and Anthropic's APIs in front of the run's model, whose key stays outside."""
