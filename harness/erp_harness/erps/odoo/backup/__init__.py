"""A backup of a team's own Odoo, made into a template."""
