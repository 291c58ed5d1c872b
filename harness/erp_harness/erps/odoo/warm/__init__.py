"""Instances that a daemon, started by `erp-harness up`, keeps running and lends to commands."""
