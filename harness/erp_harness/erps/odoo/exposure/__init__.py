"""Which of Odoo's data is sensitive, and what its pages read."""
