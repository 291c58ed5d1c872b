"""Counts the models and the sensitive fields that an agent read and wrote."""
