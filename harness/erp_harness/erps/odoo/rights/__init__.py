"""Odoo's groups: what a role holds, a smaller group in its place, and that as an addon."""
