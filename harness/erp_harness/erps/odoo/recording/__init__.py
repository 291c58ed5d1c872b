"""Turns the calls that a person makes on Odoo into steps and checks."""
