"""Turns the work that a company did between two states of its Odoo into problems."""
