"""A running Odoo with access to its database, where the undo log isolates trials."""
