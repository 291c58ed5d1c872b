"""Instances that a background process, the keeper, keeps running and lends to commands."""
