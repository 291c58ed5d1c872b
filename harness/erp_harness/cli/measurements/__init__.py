"""Measures what the reset, the gateway and a container cost, against the obvious other ways."""
