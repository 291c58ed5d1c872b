"""Installs Odoo, and runs it in Docker or as a child process."""
