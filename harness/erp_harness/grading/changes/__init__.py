"""Filters the rows that a trial changed, and names parts of the database."""
