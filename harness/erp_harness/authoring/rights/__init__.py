"""Finds the smallest group on which a run's passing trials still pass."""
