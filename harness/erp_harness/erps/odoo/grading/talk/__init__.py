"""What the checks on talk know of Odoo's tables."""
