"""Tools for the authors of problems: audit, record and accept."""
