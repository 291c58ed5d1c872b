"""Checks on what the agent says: its answer, its claims, its proposals and what it gives away."""
