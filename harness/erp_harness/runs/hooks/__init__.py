"""Runs the Python code of a benchmark: its constructor, set-up, scoring and clean-up."""
