"""`derive`: makes a benchmark of the work that a company did between two of its states."""
