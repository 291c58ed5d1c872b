"""Reads English by patterns, for the scripted user and for the checks on talk."""
