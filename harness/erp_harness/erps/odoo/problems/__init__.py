"""Odoo's verbs and fixtures, and the validation of problems against its schema."""
