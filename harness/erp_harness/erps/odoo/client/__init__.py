"""Sends calls to Odoo."""
