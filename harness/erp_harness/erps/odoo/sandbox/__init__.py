"""Trials on an Odoo that the harness did not start, undone by snapshots or by the undo log."""
