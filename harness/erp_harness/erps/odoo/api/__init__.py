"""Odoo's HTTP interface and tools, as the gateway serves them to agents."""
