"""Protocols, data types, errors and settings, which every other package may use."""
