"""The checks on records that a problem can state. `kinds.py` lists every kind of check."""
