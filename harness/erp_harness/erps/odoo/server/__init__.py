"""A real Odoo and Postgres that the harness starts itself."""
