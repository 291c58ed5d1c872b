"""The kinds of agent: a program, Python code, a model, a replay, or the reference solution."""
