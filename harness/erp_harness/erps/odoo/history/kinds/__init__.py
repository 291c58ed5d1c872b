"""The built-in kinds of work, one in each file."""
