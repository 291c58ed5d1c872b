"""Runs inside Odoo's shell, so it imports only Odoo and Odoo's libraries.

A story is a generator that does one step of work and yields the working days until its next step.
"""
