"""What grading knows of Odoo 19 Community."""
