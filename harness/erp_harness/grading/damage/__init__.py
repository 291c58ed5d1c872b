"""The guard against changes that the problem did not ask for."""
