"""Turns a job that a person does in a sandbox into a problem file."""
